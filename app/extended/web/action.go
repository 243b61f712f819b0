package web

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"net/url"

	"inventory-mcp/app/extended/domain"
	"inventory-mcp/app/extended/i18n"
)

const maxFormBytes = 1 << 20

const codeTooLarge = "too_large"

// actionHandler executes a submitted form. If it returns an error, the form's
// screen is shown again with the submitted values, and the result is ignored.
type actionHandler func(context.Context, *submission) (actionResult, error)

// actionResult says what to show after an action has succeeded.
type actionResult struct {
	notice
	// nextPath is the screen to show. The default is the screen from which the form was sent.
	nextPath string
}

// notice is the confirmation that is shown once, on the screen that follows an action.
type notice struct {
	Text i18n.Message
	// Undo, if not nil, adds an Undo button.
	Undo *undoRequest
	// CopyText, if not zero, is text for the user to copy, under the heading CopyTitle.
	CopyTitle, CopyText i18n.Message
	// IsSticky keeps the notice in view when the screen opens at an anchor.
	IsSticky bool
}

// undoRequest is the action that reverses another, with the form values that it needs.
type undoRequest struct {
	Path   string
	Values url.Values
}

// newActionResult returns a result whose notice is the message for key.
func newActionResult(key string, args ...any) actionResult {
	return actionResult{Text: i18n.NewMessage(key, args...)}
}

// serveAction runs handler once and redirects, or shows the form's screen again with the errors.
func (s *server) serveAction(page *pageRequest, handler actionHandler, requiresKey bool) {
	form, err := parseSubmission(page)
	key := form.Get(formKeyField)
	if !requiresKey {
		key = page.formKey
	}
	var nextPath string
	if err == nil {
		nextPath, err = s.formKeys.runOnce(key, page.request.URL.Path, form.Encode(), func() (actionResult, error) {
			result, err := handler(s.writeContext, form)
			result.IsSticky = result.nextPath == "" && form.source.Fragment != ""
			result.nextPath = cmp.Or(result.nextPath, form.source.String())
			return result, err
		})
	}
	if err != nil {
		s.serveRejectedForm(page, form.Values, err)
		return
	}
	page.redirectTo(nextPath)
}

func parseSubmission(page *pageRequest) (*submission, error) {
	page.request.Body = http.MaxBytesReader(page.writer, page.request.Body, maxFormBytes)
	err := page.request.ParseForm()
	form := &submission{Values: page.request.PostForm, page: page, id: page.getPathID(), source: page.getSourceURL()}
	if _, isTooLarge := errors.AsType[*http.MaxBytesError](err); isTooLarge {
		return form, domain.NewError(codeTooLarge, "web.form_too_large")
	} else if err != nil {
		return form, domain.NewInputError("web.form_unreadable")
	}
	return form, nil
}

// serveRejectedForm renders the screen named by the request's sourceParameter, with values and the errors in err.
func (s *server) serveRejectedForm(page *pageRequest, values url.Values, err error) {
	screenRequest := page.request.Clone(context.WithValue(page.ctx, rejectedFormContextKey{}, newRejectedForm(page, values, err)))
	screenRequest.Method, screenRequest.URL, screenRequest.Body = http.MethodGet, page.getSourceURL(), http.NoBody
	s.screens.ServeHTTP(page.writer, screenRequest)
}
