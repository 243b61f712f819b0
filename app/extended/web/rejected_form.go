package web

import (
	"errors"
	"maps"
	"net/http"
	"net/url"
	"slices"

	"inventory-mcp/app/extended/domain"
	"inventory-mcp/app/extended/i18n"
)

// rejectedForm is a submitted form that was not executed, with its values and either errors or warnings.
type rejectedForm struct {
	// Path is the path of the form's action, and ActionURL the URL to which it was posted.
	Path, ActionURL string
	Errors          []*formError
	// Warnings are the questions of a confirmationError.
	Warnings     []i18n.Message
	status       int
	values       url.Values
	firstInputID string
}

// formError is one reason why a form was rejected.
type formError struct {
	// Message stands alone, and Detail beside the label of Input.
	Message, Detail i18n.Message
	// Input is set when the screen renders the input that caused the error.
	Input *input
	field domain.Field
}

func newRejectedForm(page *pageRequest, values url.Values, err error) *rejectedForm {
	form := &rejectedForm{
		Path: page.request.URL.Path, ActionURL: page.server.site.Prefix + page.request.URL.RequestURI(),
		values: values, status: http.StatusUnprocessableEntity,
	}
	if confirmation, ok := errors.AsType[*confirmationError](err); ok {
		form.Warnings = confirmation.warnings
		return form
	}
	for _, cause := range flattenErrors(err) {
		message, status := describeError(page, cause)
		entry := &formError{Message: message, Detail: message}
		if coded, ok := errors.AsType[*domain.Error](cause); ok {
			if entry.field = coded.Field; !coded.Detail.IsZero() {
				entry.Detail = coded.Detail
			}
		}
		if entry.field == "" || form.findError(entry.field) == nil {
			form.Errors = append(form.Errors, entry)
		}
		if status != http.StatusUnprocessableEntity {
			form.status = status
		}
	}
	return form
}

// flattenErrors returns the leaves of a tree built by errors.Join.
func flattenErrors(err error) (leaves []error) {
	joined, isJoined := err.(interface{ Unwrap() []error })
	if !isJoined {
		return []error{err}
	}
	for _, child := range joined.Unwrap() {
		leaves = append(leaves, flattenErrors(child)...)
	}
	return leaves
}

func (f *rejectedForm) findError(field domain.Field) *formError {
	for _, entry := range f.Errors {
		if entry.field == field {
			return entry
		}
	}
	return nil
}

// GetConfirmedValues returns the submitted values, without the form key, and with the warnings marked as accepted.
func (f *rejectedForm) GetConfirmedValues() url.Values {
	values := maps.Clone(f.values)
	values.Del(formKeyField)
	values[confirmedField] = slices.Clone(values[confirmedField])
	for _, warning := range f.Warnings {
		values.Add(confirmedField, getWarningDigest(warning))
	}
	return values
}

// GetCorrectionURL returns the URL that declines a confirmation: the rejected form's first input, if the screen has one.
func (p *pageRequest) GetCorrectionURL() string {
	if p.Rejected.firstInputID != "" {
		return "#" + p.Rejected.firstInputID
	}
	return p.BuildURL()
}
