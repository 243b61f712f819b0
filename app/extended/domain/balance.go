package domain

// Balance is an item's stock after some of its entries.
type Balance struct {
	// Stock is zero unless Known.
	Stock Decimal
	Known bool
	// Since is the date of the first entry, or zero before it.
	Since Date
}

// Apply updates the balance with an effective movement.
func (b *Balance) Apply(movement Movement) {
	if b.Since == 0 {
		b.Since = movement.At.Date()
		// A history that begins with a use does not determine the earlier stock.
		b.Known = movement.Kind == KindReceipt || movement.Kind == KindAdjustment
	}
	if movement.Kind == KindCount {
		b.Stock, b.Known = movement.Quantity, true
	} else if b.Known {
		b.Stock += movement.GetStockDelta()
	}
}

// Quantity returns the stock, or nil if it is unknown.
func (b Balance) Quantity() *Decimal {
	if !b.Known {
		return nil
	}
	return &b.Stock
}

// DailyBalance holds an item's totals of one day. It is derived from the
// journal, and exists only for dates with an effective entry.
type DailyBalance struct {
	Date Date
	// Balance and Valuation are at the close of the day.
	Balance
	Valuation
	Used, Shortfall, Received, Returned, Wasted Decimal
	// WastedExpired is the part of Wasted whose reason is ReasonExpired.
	WastedExpired Decimal
	// Shrinkage is the book stock less the counted stock, summed over the day's counts.
	Shrinkage Decimal
	// The costs of the day's receipts, uses and waste. They omit movements with no known cost.
	ReceivedCost, UsedCost, WasteCost Decimal
	// UseDayCount is the number of days so far, including this one, with a use above zero.
	UseDayCount int32
	// CountedOn and LastUsedOn are the dates of the latest count and of the latest use above zero, or zero.
	CountedOn, LastUsedOn Date
	// HasUse is also true for a use of zero.
	HasUse bool
	// HasExpiry is true once any receipt or count has stated an expiry date.
	HasExpiry bool
}

// Next returns the opening state of a later date.
func (d *DailyBalance) Next(date Date) DailyBalance {
	return DailyBalance{
		Date: date, Balance: d.Balance, Valuation: d.Valuation,
		UseDayCount: d.UseDayCount, CountedOn: d.CountedOn, LastUsedOn: d.LastUsedOn, HasExpiry: d.HasExpiry,
	}
}

// GetNetUse returns the day's use less its returns, and at least zero.
func (d *DailyBalance) GetNetUse() Decimal { return max(0, d.Used-d.Returned) }

// Add updates the day with its next effective movement. itemCost is the item's cost at that time, or nil.
func (d *DailyBalance) Add(movement Movement, itemCost *Decimal) error {
	stockBefore, wasKnown := d.Stock, d.Known
	d.Apply(movement)
	cost := d.updateAverage(movement, stockBefore, d.Stock, itemCost)
	d.HasExpiry = d.HasExpiry || movement.Expires != 0
	switch movement.Kind {
	case KindUse:
		if movement.Quantity > 0 && d.LastUsedOn != d.Date {
			d.UseDayCount, d.LastUsedOn = d.UseDayCount+1, d.Date
		}
		d.HasUse = true
		d.Used, d.Shortfall, d.UsedCost = d.Used+movement.Quantity, d.Shortfall+movement.Shortfall, addClamped(d.UsedCost, cost)
	case KindReceipt:
		d.Received, d.ReceivedCost = d.Received+movement.Quantity, addClamped(d.ReceivedCost, cost)
	case KindReturn:
		d.Returned += movement.Quantity
	case KindWaste:
		d.Wasted, d.WasteCost = d.Wasted+movement.Quantity, addClamped(d.WasteCost, cost)
		if movement.Reason == ReasonExpired {
			d.WastedExpired += movement.Quantity
		}
	case KindCount:
		if wasKnown {
			d.Shrinkage += stockBefore - movement.Quantity
		}
		d.CountedOn = d.Date
	case KindAdjustment, KindUndo:
	}
	if max(d.Stock.Abs(), d.Used, d.Shortfall, d.Received, d.Returned, d.Wasted, d.Shrinkage.Abs()) > MaxDecimal {
		return NewInputError("value.daily_total_over_limit", d.Date)
	}
	return nil
}
