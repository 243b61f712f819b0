// Package i18n turns message keys and their arguments into English or Spanish text.
//
// The text is in locales/LANGUAGE/SUBJECT.json, and the key of each message is
// "SUBJECT.name". A text is a format string whose verbs are %v, %q or an indexed
// form such as %[2]v. An object with the members "one" and "other" selects a
// plural form by the first argument.
package i18n

// Message is a catalog key with its arguments. The zero value is the empty text.
//
// An argument is a string, an integer, an error, or a Localizer such as another Message.
type Message struct {
	Key  string
	Args []any
}

// Localizer is a value whose text depends on the language.
type Localizer interface {
	Localize(printer *Printer) string
}

// NewMessage returns the message for key.
func NewMessage(key string, args ...any) Message { return Message{Key: key, Args: args} }

// NewValueMessage returns a message that consists of value alone, such as a user's text or a quantity.
func NewValueMessage(value any) Message { return NewMessage("format.value", value) }

// IsZero reports whether m is the empty text.
func (m Message) IsZero() bool { return m.Key == "" }

// Localize returns the text of m in the printer's language.
func (m Message) Localize(printer *Printer) string { return printer.Format(m.Key, m.Args...) }

// String returns the English text.
func (m Message) String() string { return m.Localize(English) }

// MarshalText returns the English text. Printer.GetJSONOptions selects another language.
func (m Message) MarshalText() ([]byte, error) { return []byte(m.String()), nil }
