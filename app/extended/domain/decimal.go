// Package domain defines the ledger's types: decimals, dates, items, entries,
// orders, proposals and errors, with their validation.
package domain

import (
	"math"
	"regexp"
	"strconv"
	"strings"

	"github.com/shopspring/decimal"
)

// Decimal is an exact quantity or sum of money, in millionths.
type Decimal int64

const (
	decimalPlaces = 6
	// One is the Decimal 1.
	One Decimal = 1_000_000
	// MaxQuantity bounds any one quantity, of either sign.
	MaxQuantity = 1_000_000_000 * One
	// MaxDecimal bounds money and totals. The sum of two cannot overflow.
	MaxDecimal = 1000 * MaxQuantity
)

var maxBigDecimal = MaxDecimal.ToBigDecimal()

// ParseDecimal parses a number with a decimal point, and rounds it to six places.
func ParseDecimal(text string) (Decimal, error) {
	// The bounds on length and exponent keep the rounding below cheap.
	const maxLength, maxExponent = 64, 400
	if len(text) > maxLength {
		return 0, NewInputError("value.number_too_long", maxLength)
	}
	number, err := decimal.NewFromString(text)
	if err != nil || number.Exponent() > maxExponent || number.Exponent() < -maxExponent {
		return 0, NewInputError("value.not_a_number", text)
	}
	if number.Abs().GreaterThan(maxBigDecimal) {
		return 0, NewInputError("value.number_over_limit", text)
	}
	return Decimal(number.Shift(decimalPlaces).Round(0).IntPart()), nil
}

var ambiguousCommaPattern = regexp.MustCompile(`^[-+]?[1-9]\d{0,2},\d{3}$`)

// ParseTypedDecimal parses one number that a person typed, with a decimal point or comma.
func ParseTypedDecimal(text string) (Decimal, error) {
	text = strings.TrimSpace(text)
	withPoint := strings.Replace(text, ",", ".", 1)
	if ambiguousCommaPattern.MatchString(text) {
		return 0, NewInputError("value.ambiguous_number", text, strings.Replace(text, ",", "", 1), withPoint)
	}
	if strings.Count(withPoint, ".") > 1 || strings.Contains(withPoint, ",") {
		return 0, NewInputError("value.thousands_separator", text)
	}
	return ParseDecimal(withPoint)
}

// NewDecimal rounds value to six places, and clamps it to ±MaxDecimal.
func NewDecimal(value float64) Decimal {
	return Decimal(math.Round(max(-float64(MaxDecimal), min(value*float64(One), float64(MaxDecimal)))))
}

// Float returns an approximation for statistics.
func (a Decimal) Float() float64 { return float64(a) / float64(One) }

// ToBigDecimal returns the exact value, for products that would overflow a Decimal.
func (a Decimal) ToBigDecimal() decimal.Decimal { return decimal.New(int64(a), -decimalPlaces) }

// Multiply returns the product to six places, and whether it is within ±MaxDecimal.
func (a Decimal) Multiply(other Decimal) (product Decimal, fits bool) {
	exact := a.ToBigDecimal().Mul(other.ToBigDecimal())
	return Decimal(exact.Shift(decimalPlaces).Round(0).IntPart()), exact.Abs().LessThanOrEqual(maxBigDecimal)
}

// Abs returns the absolute value.
func (a Decimal) Abs() Decimal { return max(a, -a) }

func (a Decimal) String() string { return string(a.appendTo(nil)) }

// FormatWithUnit returns the English text of WithUnit.
func (a Decimal) FormatWithUnit(unit string) string {
	return strings.TrimSpace(a.String() + " " + unit)
}

func (a Decimal) appendTo(text []byte) []byte {
	if a < 0 {
		text = append(text, '-')
	}
	text = strconv.AppendInt(text, int64(a.Abs()/One), 10)
	fraction := a.Abs() % One
	if fraction != 0 {
		text = append(text, '.')
	}
	for divisor := One / 10; fraction != 0; divisor /= 10 {
		text = append(text, "0123456789"[fraction/divisor])
		fraction %= divisor
	}
	return text
}

// JSONType returns the type's name in a JSON schema.
func (Decimal) JSONType() string { return "number" }

// MarshalJSON returns an exact JSON number.
func (a Decimal) MarshalJSON() ([]byte, error) { return a.appendTo(nil), nil }

// UnmarshalJSON parses a number or a quoted number, because hosts send both.
func (a *Decimal) UnmarshalJSON(data []byte) (err error) {
	*a, err = ParseDecimal(strings.Trim(string(data), `"`))
	return err
}
