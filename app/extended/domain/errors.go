package domain

import (
	"errors"

	"inventory-mcp/app/extended/i18n"
)

// CodeInvalidInput is the code of an error in a request's values.
const CodeInvalidInput = "invalid_input"

// Error is a failure whose cause a user may see. Any other error may hold
// internal details, and reaches only the log and the command line.
type Error struct {
	// Code is stable across releases and languages, and is safe to log.
	Code    string       `json:"error"`
	Message i18n.Message `json:"message"`
	// Field is the input that caused the error, if there is one.
	Field Field `json:"-"`
	// Detail is Message without the name of the field, for display beside an input. It may be zero.
	Detail i18n.Message `json:"-"`
	// NoAnswer marks a valid question that has no answer, such as an unknown
	// product. A tool returns it as an ordinary result, not as a tool error.
	NoAnswer bool `json:"-"`
	// Suggestions and Candidates are names to try next. Nil omits them.
	Suggestions []string    `json:"suggestions,omitzero"`
	Candidates  []Candidate `json:"candidates,omitzero"`
}

// Candidate is one of several items that a name could mean.
type Candidate struct {
	Name string `json:"name"`
	SKU  string `json:"sku,omitempty"`
}

// NewError returns an error with code and the message for key.
func NewError(code, key string, args ...any) *Error {
	return &Error{Code: code, Message: i18n.NewMessage(key, args...)}
}

// NewInputError returns an error with CodeInvalidInput.
func NewInputError(key string, args ...any) *Error { return NewError(CodeInvalidInput, key, args...) }

// NewNoAnswer returns an error with NoAnswer set.
func NewNoAnswer(code, key string, args ...any) *Error {
	return &Error{Code: code, Message: i18n.NewMessage(key, args...), NoAnswer: true}
}

// NewError returns an input error for the field. The message for key is a
// predicate, such as "must not be negative", which the field's name precedes.
func (f Field) NewError(key string, args ...any) error {
	return f.newDetailedError("format.field_predicate", i18n.NewMessage(key, args...))
}

// WrapError returns err as an input error of the field, or nil if err is nil.
func (f Field) WrapError(err error) error {
	if err == nil {
		return nil
	}
	return f.newDetailedError("format.field_cause", i18n.NewValueMessage(err))
}

func (f Field) newDetailedError(key string, detail i18n.Message) *Error {
	return &Error{Code: CodeInvalidInput, Message: i18n.NewMessage(key, f, detail), Field: f, Detail: detail}
}

// Localize returns the field's name as files and tools spell it, or its label if the printer's variant has one.
func (f Field) Localize(printer *i18n.Printer) string {
	if key := "field." + string(f); printer.HasMessage(key) {
		return printer.Format(key)
	}
	return string(f)
}

// WithField returns a copy of e that belongs to field.
func (e *Error) WithField(field Field) *Error {
	clone := *e
	clone.Field = field
	return &clone
}

// Error returns the English text.
func (e *Error) Error() string { return e.Message.String() }

// Localize returns the text in the printer's language.
func (e *Error) Localize(printer *i18n.Printer) string { return e.Message.Localize(printer) }

// GetCode returns the code of the Error in err's chain, or "" if there is none.
func GetCode(err error) string {
	if coded, ok := errors.AsType[*Error](err); ok {
		return coded.Code
	}
	return ""
}

// AsNoAnswer returns the Error in err's chain if it has NoAnswer set.
func AsNoAnswer(err error) (*Error, bool) {
	coded, ok := errors.AsType[*Error](err)
	return coded, ok && coded.NoAnswer
}
