package web

import (
	"bytes"
	"errors"
	"html/template"
	"log/slog"
	"net/http"
	"strings"

	"inventory-mcp/app/extended/domain"
	"inventory-mcp/app/extended/i18n"
)

// screenHandler loads the data of one screen.
type screenHandler func(*pageRequest) (view, error)

// view names a template and its data.
type view struct {
	// Template is the name of a file in templates/, without its extension. The file defines "content".
	Template string
	// Title is a string or an i18n.Localizer.
	Title any
	// Tab is the navigation tab to highlight. A view without a tab has no navigation.
	Tab  string
	Data any
	// DraftFormID, if set, is the HTML id of a form that the tabs submit, with their path in the field "next".
	DraftFormID string
	// RedirectPath, if set, is the screen to show instead.
	RedirectPath string
}

// templateData is the value of "." in a screen's template and in the layout.
type templateData struct {
	*pageRequest
	view
	Banner i18n.Message
	Notice notice
	// Content is the rendered screen, for the layout.
	Content template.HTML
}

// tab is one entry of the main navigation. IconPath is an SVG path for a view box of 24 by 24.
type tab struct{ Name, Path, IconPath string }

// ListTabs returns the main navigation.
func (templateData) ListTabs() []tab {
	return []tab{
		{"today", "/", "M12 8a4 4 0 100 8 4 4 0 000-8zM12 2v2M12 20v2M2 12h2M20 12h2M5 5l1.4 1.4M17.6 17.6L19 19M5 19l1.4-1.4M17.6 6.4L19 5"},
		{"stock", "/stock", "M3 13h8v8H3zM13 13h8v8h-8zM8 3h8v8H8z"},
		{"reports", "/reports", "M4 20V10M10 20V4M16 20v-7M2 20h20"},
		{"import", "/import", "M12 3v12M7 10l5 5 5-5M4 16v4h16v-4"},
		{"activity", "/activity", "M2 12h5l3-8 4 16 3-8h5"},
		{"settings", "/settings", "M3 6h18M3 12h18M3 18h18M8 3v6M16 9v6M10 15v6"},
	}
}

var errPageNotFound = domain.NewNoAnswer("not_found", "web.page_not_found")

func (s *server) serveScreen(page *pageRequest, handler screenHandler) {
	screen, err := handler(page)
	switch {
	case err != nil:
		s.serveError(page, err)
	case page.Rejected != nil && screen.RedirectPath != "": // A redirect would look like success.
		s.serveError(page, domain.NewInputError("web.screen_changed"))
	case page.Rejected != nil:
		s.renderView(page, page.Rejected.status, screen)
	case screen.RedirectPath != "":
		page.redirectTo(setQuery(screen.RedirectPath, noticeParameter, page.GetQuery(noticeParameter)))
	default:
		s.renderView(page, http.StatusOK, screen)
	}
}

func (s *server) serveError(page *pageRequest, err error) {
	message, status := describeError(page, err)
	if _, isMissing := domain.AsNoAnswer(err); isMissing {
		status = http.StatusNotFound
	}
	s.renderView(page, status, view{Template: "error", Title: i18n.NewMessage("web.error_title"), Tab: "none", Data: message})
}

// describeError returns the message of a domain error. Any other error may hold internal details, and is only logged.
func describeError(page *pageRequest, err error) (message i18n.Message, status int) {
	if coded, ok := errors.AsType[*domain.Error](err); ok && coded.Code == codeTooLarge {
		return coded.Message, http.StatusRequestEntityTooLarge
	} else if ok {
		return coded.Message, http.StatusUnprocessableEntity
	}
	if page.ctx.Err() == nil {
		slog.Error("request failed", "route", page.request.Pattern, "error", err)
	}
	return i18n.NewMessage("web.internal_error"), http.StatusInternalServerError
}

// renderView writes nothing until the whole document is rendered. It renders the screen
// before the layout, whose list of errors links to the inputs that the screen created.
func (s *server) renderView(page *pageRequest, status int, screen view) {
	data := templateData{pageRequest: page, view: screen, Banner: s.Banner}
	if screen.Tab != "" {
		data.Notice = s.formKeys.popNotice(page.GetQuery(noticeParameter))
	}
	var content strings.Builder
	var document bytes.Buffer
	templates, err := page.renderer.getTemplates(screen.Template)
	if err == nil {
		err = templates.ExecuteTemplate(&content, "content", data)
	}
	if err == nil {
		data.Content = template.HTML(content.String()) //nolint:gosec // html/template has escaped the content.
		err = templates.ExecuteTemplate(&document, "layout", data)
	}
	if err != nil {
		message, status := describeError(page, err)
		http.Error(page.writer, message.Localize(page.printer), status)
		return
	}
	page.writer.Header().Set("Content-Type", "text/html; charset=utf-8")
	page.writer.WriteHeader(status)
	_, _ = document.WriteTo(page.writer) // It fails only if the client has disconnected.
}
