package i18n

import (
	"encoding/json/jsontext"
	"encoding/json/v2"
	"errors"
	"fmt"
	"strings"
	"sync"

	"golang.org/x/text/collate"
	"golang.org/x/text/language"
	"golang.org/x/text/message"
	"golang.org/x/text/number"
)

// Language is a supported language's ISO 639-1 code. The empty value means that none was selected.
type Language string

// The supported languages.
const (
	LanguageEnglish Language = "en"
	LanguageSpanish Language = "es"
)

// Languages lists the supported languages, the default first.
var Languages = []Language{LanguageEnglish, LanguageSpanish}

// MatchLanguage returns the supported language that best fits an Accept-Language header.
func MatchLanguage(acceptLanguage string) Language {
	_, index := language.MatchStrings(language.NewMatcher([]language.Tag{language.English, language.Spanish}), acceptLanguage)
	return Languages[index]
}

// Printer formats messages in one language. It is safe for concurrent use.
type Printer struct {
	language Language
	tag      language.Tag
	variant  string
	// load defers the parsing of the catalog until the first message is formatted.
	load func() *locale
}

// locale is a loaded catalog with the number format of one region.
type locale struct {
	printer          *message.Printer
	keys             map[string]bool
	decimalSeparator string
}

// English is the default printer.
var English = NewPrinter(LanguageEnglish, "")

// NewPrinter returns a printer for lang, or for English if lang is not supported.
// countryCode, which may be empty, selects regional number formats such as the decimal point of es-MX.
func NewPrinter(lang Language, countryCode string) *Printer {
	if lang != LanguageSpanish {
		lang, countryCode = LanguageEnglish, ""
	}
	tag := language.Make(strings.TrimSuffix(string(lang)+"-"+countryCode, "-"))
	return &Printer{language: lang, tag: tag, load: sync.OnceValue(func() *locale {
		messages := catalogs[lang]()
		return &locale{
			printer:          message.NewPrinter(language.Make(string(lang)), message.Catalog(messages.builder)),
			keys:             messages.keys,
			decimalSeparator: strings.Trim(message.NewPrinter(tag).Sprint(1.5), "15"),
		}
	})}
}

// WithVariant returns a printer that prefers the key "KEY@variant" where the catalog has one.
// The page uses it for the messages whose default text names a command or a flag.
func (p *Printer) WithVariant(variant string) *Printer {
	clone := *p
	clone.variant = "@" + variant
	return &clone
}

// GetLanguage returns the printer's language.
func (p *Printer) GetLanguage() Language { return p.language }

// HasMessage reports whether the catalog has key, or has it in the printer's variant.
func (p *Printer) HasMessage(key string) bool {
	keys := p.load().keys
	return keys[key] || keys[key+p.variant]
}

// Format returns the text for key with args. The empty key gives the empty text.
func (p *Printer) Format(key string, args ...any) string {
	if key == "" {
		return ""
	}
	locale := p.load()
	if p.variant != "" && locale.keys[key+p.variant] {
		key += p.variant
	}
	values := make([]any, len(args))
	for i, arg := range args {
		switch arg.(type) {
		case int, int32, int64:
			// An integer stays a number so that it can select a plural form. IDs must not be grouped.
			values[i] = number.Decimal(arg, number.NoSeparator())
		default:
			values[i] = p.FormatValue(arg)
		}
	}
	return locale.printer.Sprintf(key, values...)
}

// FormatValue returns the text of one message argument. For an error, that is
// the text of the first Localizer in its chain, or else the error's own text.
func (p *Printer) FormatValue(value any) string {
	switch value := value.(type) {
	case string:
		return value
	case Localizer:
		return value.Localize(p)
	case error:
		if localizer := Localizer(nil); errors.As(value, &localizer) {
			return localizer.Localize(p)
		}
	}
	return fmt.Sprint(value)
}

// FormatNumber replaces the decimal point in digits with the language's decimal separator.
func (p *Printer) FormatNumber(digits string) string {
	return strings.Replace(digits, ".", p.load().decimalSeparator, 1)
}

// NewCollator returns the language's sort order for names. A collator is not safe for concurrent use.
func (p *Printer) NewCollator() *collate.Collator { return collate.New(p.tag) }

// GetJSONOptions returns options that encode every Message in the printer's language.
func (p *Printer) GetJSONOptions() json.Options {
	return json.WithMarshalers(json.MarshalToFunc(func(encoder *jsontext.Encoder, m Message) error {
		return encoder.WriteToken(jsontext.String(m.Localize(p)))
	}))
}
