package web

import (
	"fmt"
	"html/template"
	"slices"
	"strings"

	"inventory-mcp/app/extended/domain"
	"inventory-mcp/app/extended/i18n"
)

// form is an HTML form that is about to be rendered. The path of its action identifies it on a screen.
type form struct {
	Key string
	// Rejected is not nil if this is the form that the user has just submitted.
	Rejected     *rejectedForm
	page         *pageRequest
	path, anchor string
}

// NewForm returns the form for the action whose path is the concatenation of pathParts.
func (p *pageRequest) NewForm(pathParts ...any) form {
	path := joinPathParts(pathParts...)
	result := form{Key: p.formKey, page: p, path: path}
	if p.Rejected != nil && p.Rejected.Path == path {
		result.Rejected = p.Rejected
	}
	return result
}

func joinPathParts(parts ...any) string {
	var path strings.Builder
	for _, part := range parts {
		fmt.Fprint(&path, part)
	}
	return path.String()
}

// WithAnchor returns a form after which the screen opens at the element whose id is the concatenation of idParts.
func (f form) WithAnchor(idParts ...any) form {
	f.anchor = "#" + joinPathParts(idParts...)
	return f
}

// GetActionURL returns the URL to which the form is posted.
func (f form) GetActionURL() string {
	return f.page.server.site.Prefix + setQuery(f.path, sourceParameter, f.page.buildPath()+f.anchor)
}

// IsChecked reports whether the checkbox with name and value is checked: as submitted, or else as initial says.
func (f form) IsChecked(name, value string, initial bool) bool {
	if f.Rejected != nil {
		return slices.Contains(f.Rejected.values[name], value)
	}
	return initial
}

// input is a form control with its label.
type input struct {
	ID, Name, Value string
	// Label, Hint and Unit are strings or i18n.Localizer values.
	Label, Hint, Unit any
	// Error is the zero message unless the submitted value was rejected.
	Error i18n.Message
	// Type is the type attribute, or "textarea". Mode is the inputmode attribute.
	Type, Mode string
	// Options, if not empty, make the control a select element.
	Options []option
	// IsRestorable lets the browser restore typed text when the user navigates back.
	IsRestorable bool
	// IsTracked adds a hidden field that holds OriginalValue.
	IsTracked     bool
	OriginalValue string
}

// option is one choice of a select element. Label is a string or an i18n.Localizer.
type option struct {
	Value string
	Label any
}

// NewInput returns the control called name, whose default label is the catalog's field.NAME@web.
// It holds value, or the submitted text if the form was rejected.
func (f form) NewInput(name string, value any) *input {
	text := f.page.formatInputValue(value)
	control := &input{ID: "form" + strings.ReplaceAll(f.path, "/", "-") + "-" + name, Name: name, Label: domain.Field(name), Type: "text", Value: text, OriginalValue: text}
	if f.Rejected == nil {
		return control
	}
	if f.Rejected.firstInputID == "" {
		f.Rejected.firstInputID = control.ID
	}
	if values := f.Rejected.values; values.Has(name) || values.Has(originalValuePrefix+name) {
		control.Value, control.OriginalValue = values.Get(name), values.Get(originalValuePrefix+name)
	}
	if entry := f.Rejected.findError(domain.Field(name)); entry != nil {
		control.Error, entry.Input = entry.Detail, control
	}
	return control
}

func (p *pageRequest) formatInputValue(value any) string {
	switch value := dereferencePointer(value).(type) {
	case nil:
		return ""
	case domain.Decimal:
		return p.formatInputNumber(value.String())
	default:
		return fmt.Sprint(value)
	}
}

// withOptions appends options, and makes the control a select element.
func (i *input) withOptions(options ...option) *input {
	i.Options = append(i.Options, options...)
	return i
}

// withCurrentOption adds the current value to options that lack it, so that submitting the form does not change it.
func (i *input) withCurrentOption() *input {
	if slices.ContainsFunc(i.Options, func(candidate option) bool { return candidate.Value == i.Value }) {
		return i
	}
	return i.withOptions(option{i.Value, i.Value})
}

// withTracking makes the form send the value that was rendered, for submission.isChanged.
func (i *input) withTracking() *input {
	i.IsTracked = true
	return i
}

// inputFunctions modify an input in a template pipeline.
var inputFunctions = template.FuncMap{
	"withLabel":    func(label any, i *input) *input { i.Label = label; return i },
	"withHint":     func(hint any, i *input) *input { i.Hint = hint; return i },
	"withUnit":     func(unit any, i *input) *input { i.Unit = unit; return i },
	"withOptions":  func(options []option, i *input) *input { return i.withOptions(options...) },
	"withTracking": (*input).withTracking,
	"asDecimal":    func(i *input) *input { i.Mode = "decimal"; return i },
	"asInteger":    func(i *input) *input { i.Mode = "numeric"; return i },
	"asDate":       func(i *input) *input { i.Type = "date"; return i },
	"asTextarea":   func(i *input) *input { i.Type = "textarea"; return i },
}
