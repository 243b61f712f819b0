package stock

import (
	"slices"

	"inventory-mcp/app/extended/domain"
	"inventory-mcp/app/extended/forecast"
)

// ProjectedDay is the expected state at the close of one date. All fields but Stock are totals from now.
type ProjectedDay struct {
	Demand  forecast.Period
	Planned float64
	Due     domain.Decimal
	// Expired is the quantity that has expired unused.
	Expired  float64
	Unserved float64
	Stock    float64
}

// timeline applies expected demand, receipts and expiry to the stock, one calendar day at a time and on demand.
type timeline struct {
	projection *Projection
	// receipts are those that are due after the last of days.
	receipts []ScheduledReceipt
	lots     forecast.LotQueue
	// days starts with today.
	days []ProjectedDay
}

func (t *timeline) resetState(projection *Projection, receipts []ScheduledReceipt) {
	*t = timeline{projection: projection, receipts: receipts, lots: projection.newLotQueue(), days: t.days[:0]}
}

// newLotQueue returns the lots of the estimated stock. The unrecorded use is spread evenly over its days.
func (p *Projection) newLotQueue() forecast.LotQueue {
	lots := forecast.NewLotQueue(p.bookLots)
	if unrecordedUse := lots.Total - p.onHand; unrecordedUse > 0 && p.GetEstimate().HasUnrecordedUse {
		for date := p.lastObservedDate + 1; date <= p.Calendar.LastCompleteDay; date++ {
			lots.RemoveQuantity(unrecordedUse/float64(p.Calendar.LastCompleteDay-p.lastObservedDate), int(date), false)
		}
	}
	if missing := p.onHand - lots.Total; len(p.bookLots) == 0 || missing > 1e-6 {
		lots.AddLot(forecast.Lot{Quantity: missing})
	}
	return lots
}

// getDay returns a pointer that is valid until the next call.
func (t *timeline) getDay(date domain.Date) *ProjectedDay {
	index := int(date - t.projection.Calendar.Today)
	for len(t.days) <= index {
		t.appendDay()
	}
	return &t.days[index]
}

func (t *timeline) appendDay() {
	p := t.projection
	date := p.Calendar.Today + domain.Date(len(t.days)) //nolint:gosec // The dates of advice are bounded.
	var day ProjectedDay
	share, planned := p.todayShare, p.todayPlanned
	if len(t.days) > 0 {
		day, share, planned = t.days[len(t.days)-1], 1, p.History.sumPlannedDemand(date-1, date)
	}
	if len(t.receipts) > 0 && t.receipts[0].Due == date {
		t.lots.AddLot(forecast.Lot{Quantity: t.receipts[0].Quantity.Float(), LastDay: int(GetShelfLifeEnd(&p.Item, date))})
		day.Due, t.receipts = day.Due+t.receipts[0].Quantity, t.receipts[1:]
	}
	// An expiry can cause a shortage only from the next day with demand.
	if (len(p.bookLots) > 0 || p.Item.ShelfLifeDays != nil) && (len(t.days) == 0 || planned > 0 || p.Calendar.IsOpen(date)) {
		day.Expired += t.lots.RemoveExpired(int(date))
	}
	demand := p.forecastDate(date)
	day.Demand, day.Planned = day.Demand.Add(demand, share), day.Planned+planned
	day.Unserved += t.lots.ServeDemand(share*demand.Mean + planned)
	day.Stock = t.lots.Total
	t.days = append(t.days, day)
}

// findShortage returns the first date with unserved demand, or zero if there is none within MaxProjectedDays.
func (t *timeline) findShortage() domain.Date {
	today := t.projection.Calendar.Today
	for date := today; date <= today+MaxProjectedDays; date++ {
		if t.getDay(date).Unserved > 0 {
			return date
		}
	}
	return 0
}

// GetRunOutDate returns the first date on which the expected demand exceeds the stock and the receipts.
// It returns zero if the stock or the demand is unknown, or that date is over MaxProjectedDays away.
func (p *Projection) GetRunOutDate() domain.Date {
	if !p.HasForecast() || !p.IsStockKnown() {
		return 0
	}
	today := p.GetDay(p.Calendar.Today)
	if today.Stock == 0 && today.Due == 0 && p.onHand <= today.Expired && p.GetDay(p.Calendar.Today+7).Demand.Mean > 0 {
		return p.Calendar.Today
	}
	return p.timeline.findShortage()
}

// GetDaysOfCover returns the open days that the stock on hand lasts without any receipt,
// rounded to one decimal place. It returns nil if the stock is unknown or there is no demand.
func (p *Projection) GetDaysOfCover() *domain.Statistic {
	if !p.HasForecast() || !p.IsStockKnown() {
		return nil
	}
	p.initializeState()
	withoutReceipts := &p.timeline
	if len(p.Receipts) > 0 {
		withoutReceipts = &timeline{}
		withoutReceipts.resetState(p, nil)
	}
	shortageDate := withoutReceipts.findShortage()
	last := withoutReceipts.days[len(withoutReceipts.days)-1]
	var dayCount float64
	switch {
	case shortageDate != 0:
		var previous ProjectedDay
		if last = *withoutReceipts.getDay(shortageDate); shortageDate > p.Calendar.Today {
			previous = *withoutReceipts.getDay(shortageDate - 1)
		}
		unservedShare := last.Unserved / (last.Demand.Mean + last.Planned - previous.Demand.Mean - previous.Planned)
		dayCount = last.Demand.DayCount - min(unservedShare, 1)*(last.Demand.DayCount-previous.Demand.DayCount)
		// Where ordinary use alone ends the stock, the textbook's figure is kept if it falls on the same day.
		if average := p.GetAverageDaysOfCover(DefaultWindow); average != nil && last.Expired+last.Planned == 0 && !p.History.HasRecurringWaste &&
			float64(*average) >= previous.Demand.DayCount && float64(*average) < last.Demand.DayCount {
			return average
		}
	default:
		// Beyond the projection only the average applies. It is nil for an item that is no longer used.
		average := p.GetAverageDaysOfCover(DefaultWindow)
		if average == nil {
			return nil
		}
		dayCount = max(float64(*average), last.Demand.DayCount)
	}
	return new(domain.Statistic(dayCount).Round(1))
}

// GetAverageDaysOfCover returns the textbook's figure: the stock on hand divided by the mean
// use of the last dayCount days without a shortage. It returns nil if either is unknown or the use is zero.
func (p *Projection) GetAverageDaysOfCover(dayCount int) *domain.Statistic {
	summary, isSufficient := p.History.SummarizeUse(dayCount)
	if !isSufficient || summary.Mean <= 0 || !p.IsStockKnown() {
		return nil
	}
	return new(domain.Statistic(p.GetOnHand() / summary.Mean).Round(1))
}

// GetExpiry returns the earliest expiry date of the stock on hand, and the quantity of that stock that is
// expected to expire unused. It returns zeros if no stock has an expiry date.
func (p *Projection) GetExpiry() (earliest domain.Date, unused float64) {
	if !slices.ContainsFunc(p.bookLots, func(lot forecast.Lot) bool { return lot.LastDay != 0 }) {
		return 0, 0
	}
	p.initializeState()
	var withoutReceipts timeline
	withoutReceipts.resetState(p, nil)
	earliest = domain.Date(withoutReceipts.lots.GetEarliestExpiry()) //nolint:gosec // It was converted from a date.
	lastDate := p.Calendar.Today
	// Without a forecast, only the stock that has expired already is known to be unused.
	for p.HasForecast() && lastDate < p.Calendar.Today+MaxProjectedDays && withoutReceipts.getDay(lastDate).Stock > 0 {
		lastDate++
	}
	return earliest, withoutReceipts.getDay(lastDate).Expired
}
