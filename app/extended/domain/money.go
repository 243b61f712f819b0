package domain

import "inventory-mcp/app/extended/i18n"

// Money is an exact sum of money, in millionths. It is rounded once, to two places, when it is shown.
type Money Decimal

// Add returns the sum, clamped to ±MaxDecimal so that it cannot overflow.
func (m Money) Add(other Money) Money {
	return max(-Money(MaxDecimal), min(m+other, Money(MaxDecimal)))
}

// Round returns the sum rounded half away from zero to two places.
func (m Money) Round() Decimal {
	const cent = One / 100
	return multiplyAndDivide(Decimal(m), 1, cent) * cent
}

// String returns the rounded sum with two decimal places.
func (m Money) String() string { return m.Round().AsUnitPrice().String() }

// Localize is String with the language's decimal separator.
func (m Money) Localize(printer *i18n.Printer) string {
	return m.Round().AsUnitPrice().Localize(printer)
}

// JSONType returns the type's name in a JSON schema.
func (Money) JSONType() string { return "number" }

// MarshalJSON returns the rounded sum.
func (m Money) MarshalJSON() ([]byte, error) { return m.Round().MarshalJSON() }
