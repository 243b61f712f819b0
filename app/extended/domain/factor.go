package domain

import (
	"cmp"
	"math/big"
	"strings"

	"github.com/shopspring/decimal"
)

// Factor is an exact positive ratio between two units. The zero value is 1.
type Factor struct{ ratio *big.Rat }

// ParseFactor parses a decimal number such as 0.001, or a fraction such as 1/12.
func ParseFactor(text string) (Factor, error) {
	numeratorText, denominatorText, isFraction := strings.Cut(text, "/")
	if !isFraction {
		denominatorText = "1"
	}
	numerator, numeratorErr := ParseTypedDecimal(numeratorText)
	denominator, denominatorErr := ParseTypedDecimal(denominatorText)
	if err := cmp.Or(numeratorErr, denominatorErr); err != nil {
		return Factor{}, FieldFactor.WrapError(err)
	}
	if numerator <= 0 || denominator <= 0 {
		return Factor{}, FieldFactor.NewError("value.not_positive")
	}
	return NewFactor(int64(numerator), int64(denominator)), nil
}

// NewFactor returns numerator/denominator. Both must be positive.
func NewFactor(numerator, denominator int64) Factor {
	return Factor{big.NewRat(numerator, denominator)}
}

func (f Factor) getRatio() *big.Rat { return cmp.Or(f.ratio, big.NewRat(1, 1)) }

// GetTerms returns the numerator and the denominator of a parsed factor, in lowest terms.
func (f Factor) GetTerms() (numerator, denominator int64) {
	return f.getRatio().Num().Int64(), f.getRatio().Denom().Int64()
}

// Invert returns 1/f.
func (f Factor) Invert() Factor { return Factor{new(big.Rat).Inv(f.getRatio())} }

// Multiply returns the factor of converting by f and then by other.
func (f Factor) Multiply(other Factor) Factor {
	return Factor{new(big.Rat).Mul(f.getRatio(), other.getRatio())}
}

// Scale returns value × f rounded to six places. A result past MaxDecimal is clamped to just past it.
func (f Factor) Scale(value Decimal) Decimal {
	if f.ratio == nil || value == 0 {
		return value
	}
	product := new(big.Rat).Mul(f.ratio, new(big.Rat).SetInt64(int64(value)))
	limit := decimal.NewFromInt(int64(MaxDecimal + 1))
	return Decimal(decimal.Max(limit.Neg(), decimal.Min(limit, decimal.NewFromBigRat(product, 0))).IntPart())
}

// ScaleReversibly is Scale for a value that an earlier conversion may have rounded. It returns the number
// with the fewest digits that converts back to value, so that 10 × 1/12 × 12 is 10 and not 9.999996.
func (f Factor) ScaleReversibly(value Decimal) Decimal {
	scaled, inverse := f.Scale(value), f.Invert()
	for step := One; step > 1; step /= 10 {
		if rounded := (scaled + step/2) / step * step; inverse.Scale(rounded) == value {
			return rounded
		}
	}
	return scaled
}
