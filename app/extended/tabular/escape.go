package tabular

import (
	"slices"
	"strings"
	"unicode/utf8"

	"inventory-mcp/app/extended/cellparse"
)

// errorValues are the error values of spreadsheets. A CSV file has them in the language of the
// program that saved it: English, Spanish, Portuguese, French, German, Italian or Dutch.
var errorValues = strings.Fields(`#N/A #REF! #VALUE! #NAME? #DIV/0! #NUM! #NULL! #SPILL! #CALC! #ERROR!
	#N/D #¡REF! #¡VALOR! #¿NOMBRE? #¡DIV/0! #¡NUM! #¡NULO! #VALOR! #NOME? #NÚM! #NULO! #VALEUR! #NOM? #NOMBRE! #NUL!
	#NV #BEZUG! #WERT! #ZAHL! #RIF! #VALORE! #N/B #VERW! #WAARDE! #NAAM? #DEEL/0! #GETAL!`)

func isErrorValue(text string) bool {
	text = TrimCell(text)
	return text != "" && text[0] == '#' && slices.Contains(errorValues, text)
}

// getTextFormat returns the format of a CSV or XLSX cell that is stored as text.
func getTextFormat(text string) cellFormat {
	if isErrorValue(text) {
		return cellFormat{cellType: cellUnreadable}
	}
	return cellFormat{}
}

// escapeFormula prefixes an apostrophe to text that would otherwise be run as a formula or read as an error value.
func escapeFormula(format, text string) string {
	if requiresEscape(format, text) || UnescapeFormula(format, text) != text {
		return "'" + text
	}
	return text
}

// UnescapeFormula removes the apostrophe that Write adds to text. In CSV, it also
// removes the notations '007 and ="007", with which other programs keep leading zeros.
func UnescapeFormula(format, text string) string {
	if text == "" || text[0] != '\'' && text[0] != '=' || format != CSV && format != XLSX {
		return text
	}
	if code, found := strings.CutPrefix(text, `="`); found && format == CSV {
		if code, found = strings.CutSuffix(code, `"`); found && !strings.Contains(code, `"`) {
			return code
		}
	}
	unprefixed := strings.TrimLeft(text, "'")
	if unprefixed != text && (requiresEscape(format, unprefixed) || format == CSV && cellparse.IsAllDigits(unprefixed)) {
		return text[1:]
	}
	return text
}

// requiresEscape ignores formulas in XLSX, where a text cell is never evaluated.
func requiresEscape(format, text string) bool {
	return isErrorValue(text) || format == CSV && hasFormulaPrefix(text)
}

func hasFormulaPrefix(text string) bool {
	if text != "" && (text[0] == '\t' || text[0] == '\r') {
		return true
	}
	firstRune, _ := utf8.DecodeRuneInString(strings.TrimSpace(text))
	return strings.ContainsRune("=+-@＝＋－＠", firstRune)
}
