package sheetparse

import (
	"slices"
	"strings"
	"unicode"

	"inventory-mcp/app/extended/cellparse"
	"inventory-mcp/app/extended/domain"
	"inventory-mcp/app/extended/sheetparse/keywords"
	"inventory-mcp/app/extended/tabular"
	"inventory-mcp/app/services"
)

func countFunc[T any](values []T, predicate func(T) bool) (count int) {
	for _, value := range values {
		if predicate(value) {
			count++
		}
	}
	return count
}

// isMostly reports whether predicate holds for three quarters of values, which tolerates a total row or a typing error.
func isMostly(values []string, predicate func(string) bool) bool {
	return len(values) > 0 && 4*countFunc(values, predicate) >= 3*len(values)
}

func countDistinct(values []string) int {
	return len(slices.Compact(slices.Sorted(slices.Values(values))))
}

func countNonEmpty(cells []string) int {
	return countFunc(cells, func(cell string) bool { return tabular.TrimCell(cell) != "" })
}

func countNumbers(cells []string) int {
	return countFunc(cells, func(cell string) bool { return isNumber(tabular.TrimCell(cell)) })
}

// getTrimmedCell returns the text of column, which may be noColumn or past the end of row.
func getTrimmedCell(row tabular.Row, column int) string {
	if column < 0 || column >= len(row.Cells) {
		return ""
	}
	return tabular.TrimCell(row.Cells[column])
}

func isSameText(a, b string) bool {
	return services.FoldName(domain.CollapseWhitespace(a)) == services.FoldName(domain.CollapseWhitespace(b))
}

func hasDigit(text string) bool { return strings.ContainsFunc(text, unicode.IsDigit) }

// isNumber reports whether text is a number, with or without a unit or a currency.
func isNumber(text string) bool {
	if !hasDigit(text) {
		return false
	}
	_, err := cellparse.ParseNumber(text, cellparse.Point)
	return err == nil
}

func isUnitlessNumber(text string) bool {
	number, err := cellparse.ParseNumber(text, cellparse.Point)
	return err == nil && number.Unit == ""
}

func isMoney(text string) bool {
	number, err := cellparse.ParseNumber(text, cellparse.Point)
	return err == nil && (number.HasCurrency || number.Unit == "%")
}

// isRoundedNumber reports whether text is in the scientific notation that a spreadsheet uses for a long number, such as 5E+17.
func isRoundedNumber(text string) bool {
	index := strings.IndexByte(text, '+')
	return index > 1 && (text[index-1] == 'E' || text[index-1] == 'e') && cellparse.IsAllDigits(text[index+1:]) && isUnitlessNumber(text[:index-1])
}

// isMissingValue reports whether text is empty, a dash, or a word such as "n/a".
func isMissingValue(text string) bool {
	return text == "" || !hasDigit(text) && (strings.Trim(text, "'-–—?$€£. ") == "" || keywords.MissingValue.Matches(text))
}

func isDate(text string) bool {
	_, err := cellparse.ParseDate(text, cellparse.DMY, false)
	return err == nil
}

func isTimeOfDay(text string) bool {
	_, _, err := cellparse.ParseTimeOfDay(text)
	return err == nil
}

func isBoolean(text string) bool { return keywords.True.Matches(text) || keywords.False.Matches(text) }

func isKindWord(text string) bool { return keywords.MatchKind(text, false).Kind != 0 }

// isCode reports whether text has the form of a code such as A-100: ASCII with a digit and no space.
func isCode(text string) bool {
	return hasDigit(text) && !strings.ContainsFunc(text, func(r rune) bool { return r == ' ' || r > unicode.MaxASCII })
}

// isRowCounter reports whether values start with 1, 2, 3.
func isRowCounter(values []string) bool {
	for i, value := range values[:min(len(values), 5)] {
		if number, err := cellparse.ParseNumericCell(value); err != nil || number != domain.Decimal(i+1)*domain.One {
			return false
		}
	}
	return true
}
