package domain

import (
	"cmp"
	"math/bits"
)

// Valuation is an item's moving average cost. It is kept as the ratio of two
// exact sums, so that a cost per unit is never rounded before it is multiplied.
type Valuation struct {
	// BasisCost is the cost of BasisQuantity. BasisQuantity is zero while no cost is known.
	BasisCost, BasisQuantity Decimal
	// HasReceipt is true once a receipt has entered the average. Until then, each count takes the item's cost.
	HasReceipt bool
}

// NewValuation returns the valuation at unitCost, which has no cost if unitCost is nil.
func NewValuation(unitCost *Decimal) Valuation {
	if unitCost == nil {
		return Valuation{}
	}
	return Valuation{BasisCost: *unitCost, BasisQuantity: One}
}

// HasCost reports whether a cost is known.
func (v Valuation) HasCost() bool { return v.BasisQuantity > 0 }

// GetValue returns quantity at the average cost, to six places, or zero if no cost is known.
func (v Valuation) GetValue(quantity Decimal) Decimal {
	if !v.HasCost() {
		return 0
	}
	return multiplyAndDivide(quantity, v.BasisCost, v.BasisQuantity)
}

// updateAverage updates the average with movement, and returns the movement's cost.
func (v *Valuation) updateAverage(movement Movement, stockBefore, stockAfter Decimal, itemCost *Decimal) Decimal {
	if itemCost != nil && (!v.HasCost() || movement.Kind == KindCount && !v.HasReceipt) {
		*v = NewValuation(itemCost)
	}
	if movement.Kind != KindReceipt {
		return v.GetValue(movement.Quantity)
	}
	unitCost := cmp.Or(movement.UnitCost, itemCost)
	if unitCost == nil || movement.Quantity == 0 {
		return v.GetValue(movement.Quantity)
	}
	receipt := NewValuation(unitCost)
	cost := receipt.GetValue(movement.Quantity)
	if stockBefore > 0 && v.HasCost() {
		receipt = Valuation{BasisCost: addClamped(v.GetValue(stockBefore), cost), BasisQuantity: stockAfter}
	}
	*v, v.HasReceipt = receipt, true
	return cost
}

// multiplyAndDivide returns value × numerator / denominator, rounded half away from zero and
// clamped to ±MaxDecimal. numerator must not be negative, and denominator must be positive.
//
//nolint:gosec // Every operand is non-negative, and the quotient is clamped.
func multiplyAndDivide(value, numerator, denominator Decimal) Decimal {
	high, low := bits.Mul64(uint64(value.Abs()), uint64(numerator))
	low, carry := bits.Add64(low, uint64(denominator)/2, 0)
	result := MaxDecimal
	if high += carry; high < uint64(denominator) {
		quotient, _ := bits.Div64(high, low, uint64(denominator))
		result = Decimal(min(quotient, uint64(MaxDecimal)))
	}
	if value < 0 {
		return -result
	}
	return result
}

func addClamped(a, b Decimal) Decimal { return min(a+b, MaxDecimal) }
