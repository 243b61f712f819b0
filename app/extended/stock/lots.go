package stock

import (
	"cmp"
	"iter"
	"slices"

	"inventory-mcp/app/extended/domain"
	"inventory-mcp/app/extended/forecast"
)

// iterateMovements yields the item's effective movements before the journal position before, newest first.
func (v *View) iterateMovements(itemID int64, before domain.Movement) iter.Seq2[domain.Movement, error] {
	const firstPageSize, maxPageSize = 16, 1024
	return func(yield func(domain.Movement, error) bool) {
		for pageSize := firstPageSize; ; pageSize = min(2*pageSize, maxPageSize) {
			page, err := v.ListMovements(itemID, before, pageSize)
			if err != nil {
				yield(domain.Movement{}, err)
				return
			}
			for _, before = range page {
				if before.IsEffective() && !yield(before, nil) {
					return
				}
			}
			if len(page) < pageSize {
				return
			}
		}
	}
}

// GetShelfLifeEnd returns the last date on which stock that arrives on date can be used, or zero if the item has no shelf life.
func GetShelfLifeEnd(item *domain.Item, date domain.Date) domain.Date {
	if item.ShelfLifeDays == nil {
		return 0
	}
	return date + domain.Date(*item.ShelfLifeDays) //nolint:gosec // It is at most domain.MaxShelfLifeDays.
}

// maxReplayedDays is the number of calendar days of movements that deriveLots replays.
const maxReplayedDays = 28

// deriveLots divides the book stock in last into lots, oldest first. It replays the recent movements since the
// last count, in which a use does not take from an expired lot. Such a lot remains until it is wasted or counted.
func (v *View) deriveLots(item *domain.Item, last *domain.DailyBalance) ([]forecast.Lot, error) {
	var recentMovements []domain.Movement
	openingStock, replayStart := last.Stock, v.GetJournalEnd()
	for movement, err := range v.iterateMovements(item.ID, replayStart) {
		if err != nil {
			return nil, err
		}
		if movement.Kind == domain.KindCount || movement.At.Date() <= last.Date-maxReplayedDays {
			break
		}
		recentMovements, openingStock, replayStart = append(recentMovements, movement), openingStock-movement.GetStockDelta(), movement
	}
	openingLots, err := v.deriveOpeningLots(item, openingStock, replayStart)
	queue := forecast.NewLotQueue(openingLots)
	for _, movement := range slices.Backward(recentMovements) {
		if delta := movement.GetStockDelta().Float(); delta > 0 {
			queue.AddLot(forecast.Lot{Quantity: delta, LastDay: int(getExpiryDate(item, movement))})
		} else {
			queue.RemoveQuantity(-delta, int(movement.At.Date()), movement.Kind != domain.KindUse)
		}
	}
	// The queue exceeds the book stock if that has been negative.
	queue.RemoveQuantity(max(0, queue.Total-last.Stock.Float()), int(last.Date), true)
	return queue.ListLots(), err
}

// getExpiryDate returns the movement's own expiry date, or else the end of the shelf life from its date.
func getExpiryDate(item *domain.Item, movement domain.Movement) domain.Date {
	return cmp.Or(movement.Expires, GetShelfLifeEnd(item, movement.At.Date()))
}

// deriveOpeningLots divides bookStock, as of the journal position before, into lots. It consists of the latest
// receipts. A count that states an expiry date applies it to all that it counted. Stock that no receipt explains
// dates from the count that introduced it.
func (v *View) deriveOpeningLots(item *domain.Item, bookStock domain.Decimal, before domain.Movement) (lots []forecast.Lot, err error) {
	remaining, remainderExpiry := bookStock, domain.Date(0)
	for movement, err := range v.iterateMovements(item.ID, before) {
		if err != nil {
			return nil, err
		}
		if remaining <= 0 {
			break
		}
		expiry := getExpiryDate(item, movement)
		if movement.Kind == domain.KindReceipt || movement.Kind == domain.KindAdjustment && movement.Quantity > 0 {
			quantity := min(remaining, movement.Quantity)
			lots, remaining = append(lots, forecast.Lot{Quantity: quantity.Float(), LastDay: int(expiry)}), remaining-quantity
		}
		if movement.Kind != domain.KindCount {
			continue
		}
		// What exceeds this count appeared later, in a later count or as a return.
		if counted := max(movement.Quantity, 0); remaining > counted {
			lots, remaining = append(lots, forecast.Lot{Quantity: (remaining - counted).Float(), LastDay: int(max(remainderExpiry, expiry))}), counted
		}
		if remainderExpiry = expiry; movement.Expires != 0 {
			break
		}
	}
	if remaining > 0 {
		lots = append(lots, forecast.Lot{Quantity: remaining.Float(), LastDay: int(remainderExpiry)})
	}
	slices.Reverse(lots)
	return lots, nil
}
