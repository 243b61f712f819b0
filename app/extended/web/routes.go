package web

import (
	"net/http"
)

// newRouter registers every subject's routes. All but the sign-in routes and the assets require a session.
func (s *server) newRouter() http.Handler {
	s.registerActivityRoutes()
	s.registerBackupRoutes()
	s.registerCountRoutes()
	s.registerDemandRoutes()
	s.registerExportRoutes()
	s.registerImportRoutes()
	s.registerItemRoutes()
	s.registerItemLifecycleRoutes()
	s.registerMovementRoutes()
	s.registerOrderRoutes()
	s.registerProposalRoutes()
	s.registerReportRoutes()
	s.registerSettingsRoutes()
	s.registerStockRoutes()
	s.registerSupplierRoutes()
	s.registerTodayRoutes()
	s.handleScreen("/", s.showUnknownPath)

	public := http.NewServeMux()
	s.registerSignInRoutes(public)
	public.HandleFunc("GET /static/{name}", serveAsset)
	public.Handle("/", s.requireSession(s.routes))
	return public
}

// handleScreen routes GET requests for pattern to handler. A rejected form can be shown on any such screen.
func (s *server) handleScreen(pattern string, handler screenHandler) {
	serve := s.withPageRequest(func(page *pageRequest) { s.serveScreen(page, handler) })
	s.routes.Handle("GET "+pattern, serve)
	s.screens.Handle("GET "+pattern, serve)
}

// handleAction routes the URL-encoded forms that are posted to pattern to handler, at most once for each rendered form.
// The pattern must not be that of a screen.
func (s *server) handleAction(pattern string, handler actionHandler) {
	s.handleRequest("POST "+pattern, func(page *pageRequest) { s.serveAction(page, handler, true) })
}

// handleIdempotentAction is handleAction for a handler that is safe to repeat.
// It needs no form key, so it also accepts a form that was rendered before a restart.
func (s *server) handleIdempotentAction(pattern string, handler actionHandler) {
	s.handleRequest("POST "+pattern, func(page *pageRequest) { s.serveAction(page, handler, false) })
}

// handleRequest routes pattern, which includes the method, to a handler that writes its own response.
func (s *server) handleRequest(pattern string, handler func(*pageRequest)) {
	s.routes.Handle(pattern, s.withPageRequest(handler))
}

// showUnknownPath redirects the public URL without its trailing slash, and the URL
// of an action, which the address bar shows after a form was rejected.
func (s *server) showUnknownPath(page *pageRequest) (view, error) {
	if page.request.URL.Path == s.site.Prefix || page.query.Has(sourceParameter) {
		return view{RedirectPath: page.getSourceURL().String()}, nil
	}
	return view{}, errPageNotFound
}
