package i18n

import (
	"encoding/json/v2"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

var spanishPrinter = NewPrinter(LanguageSpanish, "")

func TestFormatSelectsPluralFormsAndDoesNotGroupDigits(t *testing.T) {
	assert.Equal(t, "1 open day", English.Format("format.open_days", 1))
	assert.Equal(t, "12345 open days", English.Format("format.open_days", int64(12345)))
	assert.Equal(t, "0 días de apertura", spanishPrinter.Format("format.open_days", 0))
}

func TestFormatKeepsVerbsInArgumentsAsText(t *testing.T) {
	assert.Equal(t, "100%v ${x} and %d", JoinWithAnd([]string{"100%v ${x}", "", "%d"}).String())
}

func TestFormatNumberFollowsLanguageAndCountry(t *testing.T) {
	assert.Equal(t, "1234.5", NewPrinter(LanguageEnglish, "DE").FormatNumber("1234.5"))
	assert.Equal(t, "1234,5", spanishPrinter.FormatNumber("1234.5"))
	assert.Equal(t, "1234.5", NewPrinter(LanguageSpanish, "MX").FormatNumber("1234.5"))
}

func TestJSONOptionsTranslateNestedMessages(t *testing.T) {
	encoded, err := json.Marshal([]Message{JoinWithOr([]string{"a", "b", "c"})}, spanishPrinter.GetJSONOptions())
	require.NoError(t, err)
	assert.JSONEq(t, `["a, b o c"]`, string(encoded))
}

func TestMatchLanguageFallsBackToEnglish(t *testing.T) {
	assert.Equal(t, LanguageSpanish, MatchLanguage("es-MX,es;q=0.9,en;q=0.5"))
	assert.Equal(t, LanguageEnglish, MatchLanguage("de"))
	assert.Equal(t, LanguageEnglish, MatchLanguage(""))
}

func TestCollatorSortsAccentedNamesWithTheirLetter(t *testing.T) {
	names := []string{"Zest", "Éclair", "apple"}
	English.NewCollator().SortStrings(names)
	assert.Equal(t, []string{"apple", "Éclair", "Zest"}, names)
}
