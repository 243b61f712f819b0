package forecast

import "math"

// quantityTolerance is half the resolution of a stored quantity. A smaller difference is floating-point error.
const quantityTolerance = 5e-7

// Packaging is the unit in which an item is ordered.
type Packaging struct {
	// PackSize is greater than zero.
	PackSize float64
	// UsualPacks is zero if the item has no usual order.
	UsualPacks int
}

// CountPacks returns the smallest number of packs that hold quantity.
func (p Packaging) CountPacks(quantity float64) int {
	return int(max(0, min(math.Ceil((quantity-quantityTolerance)/p.PackSize*(1-1e-12)), math.MaxInt64/2)))
}

// GetOrderPacks returns the packs that raise position to reorderPoint, and at least UsualPacks.
// It returns zero if position is not below reorderPoint.
func (p Packaging) GetOrderPacks(position, reorderPoint float64) int {
	if packs := p.CountPacks(reorderPoint - position); packs > 0 {
		return max(packs, p.UsualPacks)
	}
	return 0
}

// LimitPacks returns packs, reduced to those that fit in usableQuantity, which is what can be used within
// the shelf life. If none fits it returns one pack, or zero if isDeliveryDue is true for the same arrival.
func (p Packaging) LimitPacks(packs int, usableQuantity float64, isDeliveryDue bool) int {
	limit := math.Floor((usableQuantity*(1+relativeTolerance) + quantityTolerance) / p.PackSize)
	if !isDeliveryDue {
		limit = max(limit, 1)
	}
	return int(max(0, min(float64(packs), limit)))
}
