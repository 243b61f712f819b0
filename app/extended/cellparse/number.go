// Package cellparse parses numbers, dates and times in the notations of people and programs.
// Each result reports the convention that its text requires, so that the caller can select one for a column.
package cellparse

import (
	"cmp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/currency"
	"golang.org/x/text/width"

	"inventory-mcp/app/extended/domain"
)

// DecimalSeparator separates a number's integer and fractional parts. The empty value means unknown.
type DecimalSeparator string

// The decimal separators.
const (
	Point DecimalSeparator = "point"
	Comma DecimalSeparator = "comma"
)

// Number is a parsed numeric cell.
type Number struct {
	Value domain.Decimal
	// DetectedSeparator is set if the text is valid with only that decimal separator.
	DetectedSeparator DecimalSeparator
	// Ambiguous reports whether the two decimal separators give different values.
	Ambiguous bool
	// HasCurrency reports whether the text has a currency symbol or code.
	HasCurrency bool
	// Unit is any other word after the number.
	Unit string
}

// ParseNumber parses a number with an optional sign, grouping separators, and currency
// or unit. assumed applies only to ambiguous text such as 1,375.
func ParseNumber(text string, assumed DecimalSeparator) (Number, error) {
	if number, isPlain := parsePlainNumber(text, assumed); isPlain {
		return number, nil
	}
	newError := func() (Number, error) {
		return Number{}, domain.NewInputError("cell.not_a_number", TruncateText(text))
	}
	const maxLength = 100
	if len(text) > maxLength {
		return newError()
	}
	before, digits, after := cutDigits(punctuationReplacer.Replace(width.Fold.String(text)))
	number, negative, ok := parseAffixes(before, after)
	if !ok || digits == "" {
		return newError()
	}
	if plainNumber, isPlain := parsePlainNumber(digits, assumed); isPlain {
		if plainNumber.HasCurrency, plainNumber.Unit = number.HasCurrency, number.Unit; negative {
			plainNumber.Value = -plainNumber.Value
		}
		return plainNumber, nil
	}
	digits, exponent, isScientific := strings.Cut(strings.ToLower(digits), "e")
	pointReading, fitsPoint := removeGrouping(digits, ".", ",")
	commaReading, fitsComma := removeGrouping(digits, ",", ".")
	switch {
	case !fitsPoint && !fitsComma:
		return newError()
	case !fitsComma:
		number.DetectedSeparator = Point
	case !fitsPoint:
		number.DetectedSeparator, pointReading = Comma, commaReading
	case isScientific && strings.Contains(digits, ","): // A mantissa has no grouping separator.
		pointReading = commaReading
	case pointReading != commaReading && !isScientific:
		number.Ambiguous = true
		if assumed == Comma {
			pointReading = commaReading
		}
	}
	if isScientific {
		pointReading += "e" + exponent
	}
	value, err := domain.ParseDecimal(pointReading)
	if number.Value = value; negative {
		number.Value = -value
	}
	return number, err
}

// ParseNumericCell parses the text of a cell that its file stores as a number.
func ParseNumericCell(text string) (domain.Decimal, error) {
	if number, isPlain := parsePlainNumber(text, Point); isPlain {
		return number.Value, nil
	}
	return domain.ParseDecimal(text)
}

// parsePlainNumber is the fast path for digits with at most one separator, such as 12, -3.5 and 1,375.
func parsePlainNumber(text string, assumed DecimalSeparator) (number Number, isPlain bool) {
	digits, negative := strings.CutPrefix(text, "-")
	const maxLength, maxPlaces = 12, 6
	if digits == "" || len(digits) > maxLength {
		return Number{}, false
	}
	scale := domain.One
	for i := range len(digits) {
		c, decimalPlaces := digits[i], len(digits)-1-i
		if isDigit(c) {
			number.Value = number.Value*10 + domain.Decimal(c-'0')
			continue
		}
		if c != '.' && c != ',' || number.DetectedSeparator != "" || decimalPlaces == 0 || decimalPlaces > maxPlaces {
			return Number{}, false
		}
		if number.DetectedSeparator = Point; c == ',' {
			number.DetectedSeparator = Comma
		}
		// Before three digits, the separator could also be a grouping separator.
		number.Ambiguous = decimalPlaces == 3 && i >= 1 && i <= 3 && digits[0] != '0'
		if !number.Ambiguous || number.DetectedSeparator == cmp.Or(assumed, Point) {
			for range decimalPlaces {
				scale /= 10
			}
		}
	}
	if number.Ambiguous {
		number.DetectedSeparator = ""
	}
	if number.Value *= scale; negative {
		number.Value = -number.Value
	}
	return number, true
}

var punctuationReplacer = strings.NewReplacer("\u00a0", " ", "\u202f", " ", "\u2009", " ", "’", "'", "−", "-", "–", "-", "▲", "-", "△", "-")

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

// cutDigits splits text before its first digit and after its last.
func cutDigits(text string) (before, digits, after string) {
	const digitCharacters = "0123456789"
	first, last := strings.IndexAny(text, digitCharacters), strings.LastIndexAny(text, digitCharacters)
	if first < 0 {
		return text, "", ""
	}
	// The point belongs to the number in "$.50", and to the currency in "Rs.50".
	if first > 0 && (text[first-1] == '.' || text[first-1] == ',') {
		if r, _ := utf8.DecodeLastRuneInString(text[:first-1]); !unicode.IsLetter(r) && r != '/' {
			first--
		}
	}
	return text[:first], text[first : last+1], text[last+1:]
}

// parseAffixes parses the sign and the currency or unit around a number's digits.
func parseAffixes(before, after string) (number Number, negative, ok bool) {
	// "12,-" and "12/-" are whole amounts, not negative ones.
	for _, wholeAmountSuffix := range []string{",-", ".-", "/-", "."} {
		after = strings.TrimPrefix(after, wholeAmountSuffix)
	}
	// In "6-pack", and in the "1-Feb" that a spreadsheet makes of 1/2, the hyphen is not a minus sign.
	if word, hasHyphen := strings.CutPrefix(after, "-"); hasHyphen && word != "" && isLetter(word[0]) {
		return number, false, false
	}
	signCount := strings.Count(before+after, "-")
	if strings.Contains(before, "(") && strings.Contains(after, ")") {
		signCount++
		before, after = strings.Replace(before, "(", "", 1), strings.Replace(after, ")", "", 1)
	}
	before, after = strings.Trim(before, " +-'"), strings.Trim(after, " -")
	switch {
	case signCount > 1 || before != "" && !isCurrency(before):
		return number, false, false
	case after == "" || isCurrency(after) && (before != "" || !isAlsoUnit(after)):
		number.HasCurrency = before+after != ""
	case before == "" && isUnit(after):
		number.Unit = after
	default:
		return number, false, false
	}
	return number, signCount == 1, true
}

var currencyWords = strings.Fields(`kr zł zl kč ft lei rs rp rm s/ bs gs q r n ksh tsh ush fr sfr tl dh da tk php
	円 元 원 đ руб грн euro euros pesos dollars reais soles`)

func isCurrency(word string) bool {
	word = strings.ToLower(strings.TrimRight(word, ". "))
	// A symbol may have letters, as in R$ and US$. The cent symbol is rejected, because it changes the scale.
	letters := strings.TrimFunc(word, func(r rune) bool { return unicode.Is(unicode.Sc, r) && r != '¢' || r == ' ' })
	if letters != word {
		return len(letters) <= 3 && !strings.ContainsFunc(letters, func(r rune) bool { return !unicode.IsLetter(r) })
	}
	_, err := currency.ParseISO(word)
	return err == nil || slices.Contains(currencyWords, word)
}

// isAlsoUnit reports whether a currency code is more likely a unit of measure.
func isAlsoUnit(word string) bool {
	return slices.Contains([]string{"kgs", "cup", "ft", "bam", "gs"}, strings.ToLower(strings.TrimSuffix(word, ".")))
}

func isUnit(word string) bool {
	isMultiplier := slices.Contains([]string{"k", "mil", "mio", "thousand", "million", "e", "千", "万"}, strings.ToLower(word))
	isMonth := monthsByWord[strings.ToLower(strings.TrimSuffix(word, "."))] > 0 && !strings.EqualFold(word, "set")
	return word == "%" || !isMultiplier && !isMonth && !strings.ContainsFunc(strings.TrimSuffix(word, "."), func(r rune) bool { return !unicode.IsLetter(r) })
}

// removeGrouping rewrites digits with a decimal point and no grouping separators.
// It reports false if the groups are invalid for the separators decimal and thousands.
func removeGrouping(digits, decimal, thousands string) (string, bool) {
	whole, fraction, _ := strings.Cut(digits, decimal)
	groups := []string{whole}
	if index := strings.IndexAny(whole, thousands+" '"); index >= 0 {
		groups = strings.Split(whole, whole[index:index+1])
		first, middle, last := groups[0], groups[1:len(groups)-1], groups[len(groups)-1]
		// The Indian notation has groups of two digits above the thousands.
		isInvalidGroup := func(group string) bool { return len(group) != 3 && (len(group) != 2 || whole[index] != ',') }
		if first == "" || len(first) > 3 || first[0] == '0' || len(last) != 3 || slices.ContainsFunc(middle, isInvalidGroup) {
			return "", false
		}
	}
	whole = strings.Join(groups, "")
	return "0" + whole + "." + fraction + "0", IsAllDigits(whole + fraction)
}

// IsAllDigits reports whether the text is one or more ASCII digits.
func IsAllDigits(text string) bool {
	for i := range len(text) {
		if !isDigit(text[i]) {
			return false
		}
	}
	return text != ""
}

// TruncateText returns text as one line of at most 80 characters, for quoting in a message.
func TruncateText(text string) string {
	const maxLength = 80
	if len(text) > maxLength*utf8.UTFMax {
		text = strings.ToValidUTF8(text[:maxLength*utf8.UTFMax], "")
	}
	if runes := []rune(domain.CollapseWhitespace(text)); len(runes) > maxLength {
		return string(runes[:maxLength]) + "…"
	}
	return domain.CollapseWhitespace(text)
}
