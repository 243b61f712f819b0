package web

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"net/http"

	"inventory-mcp/app/extended/auth"
)

// getCookieName depends on the page's URL, because browsers share cookies among the ports of a host.
func (s *server) getCookieName() string {
	return fmt.Sprintf("owner_%.4x", sha256.Sum256([]byte(s.site.GetURL("/"))))
}

// setSessionCookie uses SameSite=Lax, because a browser withholds a Strict cookie after a link from a mail or a chat.
// Another site cannot post with it, and no GET request changes stock. An empty secret deletes the cookie.
func (s *server) setSessionCookie(w http.ResponseWriter, secret string) {
	maxAge := int(auth.SessionLifetime.Seconds())
	if secret == "" {
		maxAge = -1
	}
	http.SetCookie(w, &http.Cookie{ //nolint:gosec // Secure is set whenever the page uses HTTPS.
		Name: s.getCookieName(), Value: secret, Path: cmp.Or(s.site.Prefix, "/"), MaxAge: maxAge,
		HttpOnly: true, Secure: s.site.IsHTTPS(), SameSite: http.SameSiteLaxMode,
	})
}

// findSession returns the secret of the request's active session, or "" if it has none.
func (s *server) findSession(r *http.Request) (secret string, err error) {
	const maxCookies = 4 // A browser sends one cookie of a name for each matching path.
	cookies := r.CookiesNamed(s.getCookieName())
	for _, cookie := range cookies[:min(len(cookies), maxCookies)] {
		if isActive, err := s.Sessions.IsSessionActive(r.Context(), cookie.Value); isActive || err != nil {
			return cookie.Value, err
		}
	}
	return "", nil
}

// requireSession serves the sign-in screen to a request that has no active session.
func (s *server) requireSession(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		secret, err := s.findSession(r)
		if secret != "" && err == nil {
			next.ServeHTTP(w, r)
			return
		}
		w.Header().Set("Connection", "close") // The body of an unauthenticated request is not read.
		page, _ := s.newPageRequest(w, r)     // Only the language is needed.
		if err != nil {
			s.serveError(page, err)
			return
		}
		s.renderSignIn(page, http.StatusUnauthorized, signInView{IsLinkPrinted: page.query.Has("printed")})
	})
}

func (s *server) signOut(page *pageRequest) {
	secret, err := s.findSession(page.request)
	s.finishSignOut(page, cmp.Or(err, s.Sessions.EndSession(s.writeContext, secret)))
}

func (s *server) signOutEverywhere(page *pageRequest) {
	s.signInCodes.revokeAll()
	s.finishSignOut(page, s.Sessions.EndAllSessions(s.writeContext))
}

func (s *server) finishSignOut(page *pageRequest, err error) {
	if err != nil {
		s.serveError(page, err)
		return
	}
	s.setSessionCookie(page.writer, "")
	page.redirectTo("/")
}
