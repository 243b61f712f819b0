package web

import (
	"fmt"
	"net/http"
	"strings"
	"sync"
	"time"

	"rsc.io/qr"

	"inventory-mcp/app/extended/i18n"
)

func (s *server) registerSignInRoutes(public *http.ServeMux) {
	public.Handle("GET /sign-in", s.withPageRequest(s.signIn))
	public.Handle("POST /sign-in", s.withPageRequest(s.signIn))
	public.Handle("GET /join", s.withPageRequest(s.showJoin))
	public.Handle("POST /new-link", s.withPageRequest(s.requestSignInLink))
	s.handleRequest("POST /invite", func(page *pageRequest) { s.serveScreen(page, s.createInvitation) })
	s.handleRequest("POST /sign-out", s.signOut)
	s.handleRequest("POST /sign-out-everywhere", s.signOutEverywhere)
}

// announcedLink is the last sign-in code that Config.Announce received.
type announcedLink struct {
	mutex       sync.Mutex
	code        string
	announcedAt time.Time
}

// announceSignInLink passes a valid link to Config.Announce. Any client may request
// that, so it invalidates no unused link and repeats one at most once a minute.
func (s *server) announceSignInLink() {
	link := &s.announcedLink
	link.mutex.Lock()
	defer link.mutex.Unlock()
	if !s.signInCodes.isValid(link.code) {
		link.code = s.signInCodes.issueCode()
	} else if s.Now().Sub(link.announcedAt) < time.Minute {
		return
	}
	link.announcedAt = s.Now()
	s.Announce(s.site.GetURL("/sign-in?code=" + link.code))
}

type signInView struct {
	// IsLinkInvalid is set if the opened link is used or expired, and IsLinkPrinted after a request for a new one.
	IsLinkInvalid, IsLinkPrinted bool
	// InvitationCode is a valid code that the user has not submitted yet.
	InvitationCode string
}

func (s *server) renderSignIn(page *pageRequest, status int, data signInView) {
	s.renderView(page, status, view{Template: "sign_in", Title: i18n.NewMessage("web_sign_in.title"), Data: data})
}

func (s *server) signIn(page *pageRequest) {
	if page.request.Method == http.MethodHead { // A link checker must not consume the code.
		return
	}
	var secret string
	wasValid, err := s.signInCodes.redeemCode(page.GetQuery("code"), func() (err error) {
		if secret, err = s.Sessions.CreateSession(page.ctx); err == nil {
			s.setSessionCookie(page.writer, secret)
		}
		return err
	})
	if !wasValid {
		secret, err = s.findSession(page.request)
	}
	switch {
	case err != nil:
		s.serveError(page, err)
	case secret == "":
		s.renderSignIn(page, http.StatusUnauthorized, signInView{IsLinkInvalid: true})
	default:
		page.redirectTo("/")
	}
}

func (s *server) requestSignInLink(page *pageRequest) {
	s.announceSignInLink()
	page.redirectTo("/?printed")
}

// showJoin asks for a click before it consumes the code, because chat applications fetch links to preview them.
func (s *server) showJoin(page *pageRequest) {
	if code := page.GetQuery("code"); s.signInCodes.isValid(code) {
		s.renderSignIn(page, http.StatusOK, signInView{InvitationCode: code})
		return
	}
	s.signIn(page)
}

type invitationView struct {
	Link            string
	LifetimeMinutes int
	IsLocal         bool
	// QRPath is the SVG path of the link's QR code, which is QRSize modules wide.
	QRPath string
	QRSize int
}

func (s *server) createInvitation(*pageRequest) (view, error) {
	const margin = 4
	link := s.site.GetURL("/join?code=" + s.signInCodes.issueCode())
	code, err := qr.Encode(link, qr.M)
	if err != nil {
		return view{}, err
	}
	var path strings.Builder
	for i := range code.Size * code.Size {
		if x, y := i%code.Size, i/code.Size; code.Black(x, y) {
			fmt.Fprintf(&path, "M%d %dh1v1h-1z", x+margin, y+margin)
		}
	}
	return view{Template: "invitation", Title: i18n.NewMessage("web_sign_in.invite"), Tab: "settings", Data: invitationView{
		Link: link, LifetimeMinutes: int(signInCodeLifetime.Minutes()), IsLocal: s.site.IsLocal(), QRPath: path.String(), QRSize: code.Size + 2*margin,
	}}, nil
}
