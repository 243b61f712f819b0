package importer

import (
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"inventory-mcp/app/extended/domain"
)

// A wrong match in a movements file changes the wrong stock, so most words must agree. In an
// items file it is a rename that the report lists, so half of the words are enough.
const (
	strictNameSimilarity  = 0.51
	lenientNameSimilarity = 0.5
)

// getNameSimilarity returns the share of the words of the shorter name that the other name has, from 0 to 1.
func getNameSimilarity(a, b string) float64 {
	shorter, longer := splitWords(a), splitWords(b)
	if strings.Join(shorter, "") == strings.Join(longer, "") {
		return 1
	}
	if len(shorter) > len(longer) {
		shorter, longer = longer, shorter
	}
	sharedCount := 0
	for _, word := range shorter {
		if slices.ContainsFunc(longer, func(other string) bool { return isSameWord(word, other) }) {
			sharedCount++
		}
	}
	return float64(sharedCount) / float64(max(1, len(shorter)))
}

func splitWords(name string) []string {
	return strings.FieldsFunc(domain.RemoveAccents(name), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
}

// isSameWord reports whether a and b are equal, one abbreviates the other, or they differ by one edit.
func isSameWord(a, b string) bool {
	const minAbbreviationLength, minMisspelledLength = 3, 5
	if len(a) > len(b) {
		a, b = b, a
	}
	prefixLength := 0
	for prefixLength < len(a) && a[prefixLength] == b[prefixLength] {
		prefixLength++
	}
	if prefixLength == len(a) {
		return len(a) == len(b) || len(a) >= minAbbreviationLength
	}
	suffix := b[prefixLength+1:]
	return len(a) >= minMisspelledLength && (suffix == a[prefixLength:] || suffix == a[prefixLength+1:])
}

var roundedNumberPattern = regexp.MustCompile(`^\d(?:[.,](\d+))?e\+(\d+)$`)

// isRoundedNumber reports whether a SKU key is in a spreadsheet's scientific notation, such as 5.01235e+12.
func isRoundedNumber(sku string) bool {
	return strings.Contains(sku, "+") && roundedNumberPattern.MatchString(sku)
}

// isDamagedSKU reports whether a spreadsheet can have made the key damaged from original, by dropping leading zeros or by rounding.
func isDamagedSKU(damaged, original string) bool {
	if !isRoundedNumber(damaged) {
		return len(damaged) < len(original) && strings.TrimLeft(damaged, "0") == strings.TrimLeft(original, "0")
	}
	match := roundedNumberPattern.FindStringSubmatch(damaged)
	exponent, _ := strconv.Atoi(match[2])
	rounded, _ := strconv.ParseFloat(strings.Replace(damaged, ",", ".", 1), 64)
	exact, err := strconv.ParseFloat(strings.Replace(original, ",", ".", 1), 64)
	return err == nil && math.Abs(exact-rounded) <= math.Pow10(exponent-len(match[1]))/2
}
