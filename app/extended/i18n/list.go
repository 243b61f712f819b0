package i18n

import "strings"

// list is a sequence of values with a separator between them. Empty values are omitted.
type list[T any] struct {
	values    []T
	separator string
	// conjunctionKey, if set, joins the last value to the others.
	conjunctionKey string
}

// Join returns values with separator between them, and omits empty values.
func Join[T any](values []T, separator string) Message { return newList(values, separator, "") }

// JoinSentences returns sentences separated by spaces, and omits zero messages.
func JoinSentences(sentences ...Message) Message { return Join(sentences, " ") }

// JoinWithAnd returns values in the form "a, b and c".
func JoinWithAnd[T any](values []T) Message { return newList(values, ", ", "format.and") }

// JoinWithOr returns values in the form "a, b or c".
func JoinWithOr[T any](values []T) Message { return newList(values, ", ", "format.or") }

func newList[T any](values []T, separator, conjunctionKey string) Message {
	if len(values) == 0 {
		return Message{}
	}
	return NewValueMessage(list[T]{values, separator, conjunctionKey})
}

func (l list[T]) Localize(printer *Printer) string {
	parts := make([]string, 0, len(l.values))
	for _, value := range l.values {
		if text := printer.FormatValue(value); text != "" {
			parts = append(parts, text)
		}
	}
	if last := len(parts) - 1; l.conjunctionKey != "" && last > 0 {
		return printer.Format(l.conjunctionKey, strings.Join(parts[:last], l.separator), parts[last])
	}
	return strings.Join(parts, l.separator)
}
