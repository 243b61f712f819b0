package web

import (
	"context"
	"net/http"
	"net/url"
	"path"
	"slices"
	"strconv"
	"strings"
	"time"

	"inventory-mcp/app/extended/domain"
	"inventory-mcp/app/extended/i18n"
)

// sourceParameter is the query parameter of an action's URL that holds the screen from which the form was sent.
const sourceParameter = "from"

// pageRequest is one HTTP request with the ledger's date, settings and language. Templates call its exported methods.
type pageRequest struct {
	server   *server
	writer   http.ResponseWriter
	request  *http.Request
	ctx      context.Context
	query    url.Values
	settings domain.Settings
	renderer *renderer
	printer  *i18n.Printer
	// formKey is the single-use key of every form in the response.
	formKey string
	Today   domain.Date
	// Rejected is the submitted form that the screen shows again, or nil.
	Rejected *rejectedForm
}

type rejectedFormContextKey struct{}

// withPageRequest adapts handler to net/http, and serves the error screen if the ledger cannot be read.
func (s *server) withPageRequest(handler func(*pageRequest)) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		page, err := s.newPageRequest(w, r)
		// Signing in and the settings need no date, so they can repair a stored time zone that does not load.
		canRepair := domain.GetCode(err) == "unknown_time_zone" && slices.Contains([]string{"/sign-in", "/new-link", "/settings", "/settings/save"}, r.URL.Path)
		if err != nil && !canRepair {
			s.serveError(page, err)
			return
		}
		handler(page)
	})
}

// newPageRequest returns a request that can render a response even if err is not nil.
func (s *server) newPageRequest(w http.ResponseWriter, r *http.Request) (page *pageRequest, err error) {
	page = &pageRequest{server: s, writer: w, request: r, ctx: r.Context(), query: r.URL.Query(), formKey: s.formKeys.issueKey()}
	page.Rejected, _ = r.Context().Value(rejectedFormContextKey{}).(*rejectedForm)
	if page.settings, err = s.Services.Catalog.GetSettings(page.ctx); err == nil {
		page.Today, err = s.Services.Stock.GetToday(page.ctx)
	}
	page.selectLanguage()
	return page, err
}

// selectLanguage uses the ledger's language, or else the best match for Accept-Language.
func (p *pageRequest) selectLanguage() {
	language := p.settings.Language
	if language == "" {
		language = i18n.MatchLanguage(p.request.Header.Get("Accept-Language"))
	}
	p.renderer = p.server.renderers.getRenderer(renderConfig{language, p.settings.Country, p.Today, p.server.site.Prefix})
	p.printer = p.renderer.printer
}

// GetQuery returns the value of a query parameter.
func (p *pageRequest) GetQuery(name string) string { return p.query.Get(name) }

// BuildURL returns the URL of this screen with changes applied. See setQuery.
func (p *pageRequest) BuildURL(changes ...string) string {
	return p.server.site.Prefix + p.buildPath(changes...)
}

// buildPath is BuildURL without the site's prefix.
func (p *pageRequest) buildPath(changes ...string) string {
	return setQuery(p.request.URL.RequestURI(), append([]string{noticeParameter, ""}, changes...)...)
}

// getPathID returns the path's {id} wildcard, or 0, which no record has, if it is not an integer.
func (p *pageRequest) getPathID() int64 {
	id, _ := strconv.ParseInt(p.request.PathValue("id"), 10, 64)
	return id
}

// getSourceURL returns the screen named by sourceParameter.
func (p *pageRequest) getSourceURL() *url.URL { return parseLocalURL(p.query.Get(sourceParameter)) }

// extendDeadlines lifts the server's timeouts for a request that transfers or processes a whole file.
func (p *pageRequest) extendDeadlines() {
	deadline, controller := time.Now().Add(time.Hour), http.NewResponseController(p.writer) //nolint:forbidigo // A socket deadline needs the real clock.
	// If these calls fail, the default timeouts apply.
	_ = controller.SetReadDeadline(deadline)
	_ = controller.SetWriteDeadline(deadline)
}

// redirectTo sends the browser to target, a path without the site's prefix.
func (p *pageRequest) redirectTo(target string) {
	http.Redirect(p.writer, p.request, p.server.site.Prefix+target, http.StatusSeeOther) //nolint:gosec // Callers pass a route, or a result of parseLocalURL.
}

// parseLocalURL keeps only the path, query and fragment of text, so the result cannot name another host.
func parseLocalURL(text string) *url.URL {
	parsed, err := url.Parse(text)
	if err != nil {
		return &url.URL{Path: "/"}
	}
	return &url.URL{Path: path.Clean("/" + parsed.Path), RawQuery: parsed.Query().Encode(), Fragment: parsed.Fragment}
}

// setQuery returns target with changes, which are pairs of name and value. An empty value removes the parameter.
func setQuery(target string, changes ...string) string {
	parsed := parseLocalURL(target)
	query := parsed.Query()
	for i := 0; i+1 < len(changes); i += 2 {
		if query.Set(changes[i], changes[i+1]); changes[i+1] == "" {
			query.Del(changes[i])
		}
	}
	parsed.RawQuery = query.Encode()
	return parsed.String()
}

// getItemPath returns the path of the screen of the item with ref.
func getItemPath(ref string) string { return "/items/" + strings.TrimPrefix(ref, domain.RefPrefix) }

func getItemRef(id int64) string { return domain.Item{ID: id}.Ref() }
