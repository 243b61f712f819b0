package forecast

import "slices"

// Lot is a quantity with one expiry.
type Lot struct {
	Quantity float64
	// LastDay is the last day on which the lot can be used, in the caller's numbering. Zero means no expiry.
	LastDay int
}

func (l Lot) isExpired(day int) bool { return l.LastDay != 0 && l.LastDay < day }

// LotQueue is stock that is used first in, first out. The zero value is empty.
type LotQueue struct {
	lots []Lot
	// Total is the quantity of all lots.
	Total float64
}

// NewLotQueue returns a queue with a copy of lots, which are oldest first.
func NewLotQueue(lots []Lot) (queue LotQueue) {
	for _, lot := range lots {
		queue.AddLot(lot)
	}
	return queue
}

// AddLot appends the newest lot.
func (q *LotQueue) AddLot(lot Lot) {
	if lot.Quantity <= 0 {
		return
	}
	q.Total += lot.Quantity
	if lastIndex := len(q.lots) - 1; lastIndex >= 0 && q.lots[lastIndex].LastDay == lot.LastDay {
		q.lots[lastIndex].Quantity += lot.Quantity
	} else {
		q.lots = append(q.lots, lot)
	}
}

// ServeDemand removes demand from the oldest lots, and returns the part that exceeds the stock.
func (q *LotQueue) ServeDemand(demand float64) (unserved float64) {
	if demand >= q.Total {
		if demand > q.Total*(1+relativeTolerance) {
			unserved = demand - q.Total
		}
		q.lots, q.Total = q.lots[:0], 0
		return unserved
	}
	q.Total -= demand
	for len(q.lots) > 1 && q.lots[0].Quantity <= demand {
		demand -= q.lots[0].Quantity
		q.lots = q.lots[1:]
	}
	if len(q.lots) > 0 {
		q.lots[0].Quantity -= demand
	}
	return 0
}

// RemoveQuantity removes quantity on day, oldest first. It takes from the expired lots
// before the others if expiredFirst is true, and else only once the others are empty.
func (q *LotQueue) RemoveQuantity(quantity float64, day int, expiredFirst bool) {
	for _, takesExpired := range [2]bool{expiredFirst, !expiredFirst} {
		for index := range q.lots {
			if lot := &q.lots[index]; lot.isExpired(day) == takesExpired {
				removed := min(quantity, lot.Quantity)
				lot.Quantity, q.Total, quantity = lot.Quantity-removed, q.Total-removed, quantity-removed
			}
		}
	}
	q.lots = slices.DeleteFunc(q.lots, func(lot Lot) bool { return lot.Quantity < quantityTolerance })
}

// ListLots returns the lots, oldest first. The result is valid until the queue changes.
func (q *LotQueue) ListLots() []Lot { return q.lots }

// RemoveExpired removes the lots whose LastDay is before day, and returns their quantity.
func (q *LotQueue) RemoveExpired(day int) (expired float64) {
	keptCount := 0
	for _, lot := range q.lots {
		if lot.isExpired(day) {
			expired += lot.Quantity
		} else {
			q.lots[keptCount] = lot
			keptCount++
		}
	}
	if q.lots, q.Total = q.lots[:keptCount], max(0, q.Total-expired); keptCount == 0 {
		q.Total = 0
	}
	return expired
}

// GetEarliestExpiry returns the smallest LastDay of the lots, or zero if none expires.
func (q *LotQueue) GetEarliestExpiry() int {
	earliest := 0
	for _, lot := range q.lots {
		if lot.LastDay != 0 && (earliest == 0 || lot.LastDay < earliest) {
			earliest = lot.LastDay
		}
	}
	return earliest
}
