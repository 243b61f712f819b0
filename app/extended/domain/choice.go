package domain

import (
	"errors"
	"slices"
	"strings"

	"inventory-mcp/app/extended/i18n"
)

// Choice is one value of an import option that resolves a refusal.
type Choice struct {
	// Option is the option's name, such as "kind", "map" or "date-order".
	Option string `json:"option"`
	// Value is empty for an option that takes none, such as "replace".
	Value string `json:"value,omitempty"`
	// IsPlaceholder reports that Value only shows the syntax, as FROM..TO does, and the user must supply it.
	IsPlaceholder bool `json:"is_placeholder,omitzero"`
	// Label describes the effect of the choice, for a button. It may be zero.
	Label i18n.Message `json:"label,omitzero"`
}

// Localize returns the choice as a flag that is safe to paste into a shell or, in the page's variant, as its label.
func (c Choice) Localize(printer *i18n.Printer) string {
	label := c.Label
	if label.IsZero() {
		label = i18n.NewValueMessage(strings.TrimSpace(c.Option + " " + c.Value))
	}
	return printer.Format("sheet.choice", strings.TrimSpace(c.Option+" "+quoteShellWord(c.Value)), label)
}

// quoteShellWord quotes value unless it consists of characters that no shell interprets.
func quoteShellWord(value string) string {
	switch {
	case strings.Trim(strings.ToLower(value), "abcdefghijklmnopqrstuvwxyz0123456789_.-") == "", isEmptyMapping(value):
		return value
	case strings.ContainsAny(value, "\"$`\\!"):
		return "'" + strings.ReplaceAll(value, "'", `'\''`) + "'"
	}
	return `"` + value + `"`
}

// isEmptyMapping reports whether value has the form FIELD=.
func isEmptyMapping(value string) bool {
	return strings.TrimLeft(value, "abcdefghijklmnopqrstuvwxyz_") == "="
}

// ChoiceError is a refusal that any one of Choices resolves. It wraps an Error.
type ChoiceError struct {
	Cause   *Error
	Choices []Choice
}

// WithChoices returns e wrapped in a ChoiceError, or e itself if choices is empty.
func (e *Error) WithChoices(choices ...Choice) error {
	if len(choices) == 0 {
		return e
	}
	return &ChoiceError{Cause: e, Choices: choices}
}

func (e *ChoiceError) Error() string { return e.Cause.Error() }

func (e *ChoiceError) Unwrap() error { return e.Cause }

// GetChoices returns the choices of the ChoiceError in err's chain, or nil if there is none.
func GetChoices(err error) []Choice {
	if choiceErr, ok := errors.AsType[*ChoiceError](err); ok {
		return choiceErr.Choices
	}
	return nil
}

func appendNewChoices(choices, added []Choice) []Choice {
	for _, choice := range added {
		if !slices.ContainsFunc(choices, func(c Choice) bool { return c.Option == choice.Option && c.Value == choice.Value }) {
			choices = append(choices, choice)
		}
	}
	return choices
}
