// Package web serves the owner's page. It is rendered on the server, works without
// scripts and loads nothing from other origins. A handler parses its input, calls
// a service method and presents the result.
//
// Each subject has a Go file that registers its routes, templates in templates/,
// styles in static/screens/, and a catalog file i18n/locales/LANGUAGE/web_SUBJECT.json.
package web

import (
	"context"
	"fmt"
	"log/slog"
	"net/http"
	"time"

	"inventory-mcp/app/extended"
	"inventory-mcp/app/extended/auth"
	"inventory-mcp/app/extended/i18n"
	"inventory-mcp/app/httpserver"
)

// DefaultAddr accepts connections only from this computer.
const DefaultAddr = "127.0.0.1:8001"

// shutdownTimeout is short because browsers open connections that they never use, and shutdown waits for those.
const shutdownTimeout = 500 * time.Millisecond

const contentSecurityPolicy = "default-src 'none'; script-src 'self'; connect-src 'self'; style-src 'self'; img-src 'self'; " +
	"form-action 'self'; base-uri 'none'; frame-ancestors 'none'"

// Config holds the page's dependencies and addresses.
type Config struct {
	Services *extended.Services
	Tokens   *auth.TokenService
	Sessions *auth.SessionService
	// LedgerPath locates the call log.
	LedgerPath      string
	Addr, PublicURL string
	// Banner, unless zero, is shown on every screen.
	Banner i18n.Message
	// Now returns the real time, even if the ledger's clock is stopped.
	Now func() time.Time
	// Announce shows a sign-in link to the user who started the page.
	Announce func(link string)
}

// server holds the state of one running page.
type server struct {
	Config
	// writeContext ends when the server stops. Actions run under it, so a client's disconnection cannot cancel a write.
	writeContext  context.Context
	site          *httpserver.Site
	signInCodes   *signInCodeStore
	announcedLink announcedLink
	formKeys      *formKeyRegistry
	uploads       *uploadStore
	renderers     rendererCache
	// routes holds every route that requires a session, and screens only the screens among them.
	routes, screens *http.ServeMux
}

// Serve announces a sign-in link, and serves the page until ctx is cancelled.
func Serve(ctx context.Context, config Config) error {
	site, err := httpserver.NewSite(config.Addr, config.PublicURL)
	if err != nil {
		return err
	}
	if site.IsExposed() && config.PublicURL == "" {
		return fmt.Errorf("--addr %s is open to other computers: also give --public-url, the address that they will use", config.Addr)
	}
	listener, err := site.Listen()
	if err != nil {
		return err
	}
	defer listener.Close()
	if config.PublicURL != "" {
		slog.Info("listening", "addr", listener.Addr().String())
	}
	if !site.IsLocal() && !site.IsHTTPS() {
		slog.Warn("--public-url is not HTTPS, so others on the network can read the page and take over a session")
	}
	s := &server{
		Config: config, writeContext: ctx, site: site, signInCodes: newSignInCodeStore(config.Now),
		formKeys: newFormKeyRegistry(), uploads: &uploadStore{}, routes: http.NewServeMux(), screens: http.NewServeMux(),
	}
	defer s.uploads.removeAll()
	handler := addSecurityHeaders(site.CheckHostAndOrigin(httpserver.AllowCrossOriginLinks, site.StripPrefix(s.newRouter())))
	s.announceSignInLink()
	return httpserver.Serve(ctx, listener, handler, shutdownTimeout)
}

func addSecurityHeaders(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		header := w.Header()
		header.Set("Content-Security-Policy", contentSecurityPolicy)
		header.Set("Cross-Origin-Opener-Policy", "same-origin")
		header.Set("Cross-Origin-Resource-Policy", "same-origin")
		header.Set("Referrer-Policy", "same-origin")
		header.Set("X-Content-Type-Options", "nosniff")
		header.Set("Cache-Control", "no-store")
		next.ServeHTTP(w, r)
	})
}
