package stock

import (
	"math"

	"inventory-mcp/app/extended/domain"
	"inventory-mcp/app/extended/forecast"
)

// MaxProjectedDays is the number of calendar days within which a run-out date or a coverage is given.
const MaxProjectedDays = 366

// Projection is an item's stock from its last recorded use into the future. Every estimate of
// the stock, its days of cover, its run-out date and its reorder point is derived from it.
// It is not safe for concurrent use.
type Projection struct {
	Calendar *BusinessCalendar
	Item     domain.Item
	History  UseHistory
	LeadTime LeadTime
	// Receipts are the open orders that are due today or later, by date.
	Receipts []ScheduledReceipt
	// OnOrder includes Receipts, Overdue, and the orders with no due date.
	OnOrder, Overdue domain.Decimal
	// OrderedToday is the part of OnOrder that was ordered today, for the earliest delivery.
	OrderedToday domain.Decimal
	// Proposed is the quantity of the orders that await approval.
	Proposed    domain.Decimal
	EarliestDue domain.Date

	lastObservedDate domain.Date
	bookLots         []forecast.Lot
	model            forecast.Model

	// initializeState computes the remaining fields on first use.
	isStarted  bool
	forecaster forecast.Forecaster
	origins    []origin
	onHand     float64
	// todayShare is the share of today's forecast demand that is still to come, and todayPlanned is the rest of its planned demand.
	todayShare, todayPlanned float64
	timeline                 timeline
}

// ScheduledReceipt is the quantity that is due on one date. It serves the demand of that date.
type ScheduledReceipt struct {
	Due      domain.Date
	Quantity domain.Decimal
}

// origin is a past instant, and the supply since then if the stock at that instant is the book quantity or zero.
// Unserved demand is lost, so the true stock is the maximum, over the origins, of supply less the demand since.
type origin struct {
	// supply is net of planned demand.
	supply float64
	// unrecorded is the forecast of the days between the instant and now.
	unrecorded forecast.Period
}

func (o origin) getExpectedStock() float64 { return o.supply - o.unrecorded.Mean }

func (p *Projection) initializeState() {
	if p.isStarted {
		return
	}
	p.forecaster = p.trainForecaster()
	p.isStarted = true
	bookStock := p.History.Last.Stock.Float()
	p.onHand = max(0, bookStock)
	p.origins = []origin{{supply: p.onHand}}
	if p.forecaster != nil && p.History.Last.Known && p.lastObservedDate < p.Calendar.LastCompleteDay {
		p.estimateUnrecordedUse(bookStock)
	}
	if today := p.Calendar.Today; today > p.Calendar.LastCompleteDay {
		// What is recorded today is taken from the forecast first, and then from the planned demand.
		recorded, expected := 0.0, p.forecastDate(today).Mean
		if balances := p.History.listBalancesAfter(today - 1); len(balances) > 0 && balances[0].Date == today {
			recorded = p.sumRecordedDemand(&balances[0])
		}
		if expected > recorded {
			p.todayShare = 1 - recorded/expected
		}
		p.todayPlanned = max(0, p.History.sumPlannedDemand(today-1, today)-max(0, recorded-expected))
	}
	p.timeline.resetState(p, p.Receipts)
}

// estimateUnrecordedUse sets origins and onHand for the days after lastObservedDate. The origins are
// now, the close of lastObservedDate, and the start of the later day that implies the most stock.
func (p *Projection) estimateUnrecordedUse(bookStock float64) {
	var unrecorded forecast.Period
	var planned, recorded float64
	newOrigin := func(netSupply float64) origin {
		// Recorded demand is in the book stock already, and must not be subtracted twice.
		return origin{netSupply + min(recorded, unrecorded.Mean+planned) - planned, unrecorded}
	}
	var receiptOrigin origin
	balances := p.History.balances
	index := len(balances) - 1
	for date := p.Calendar.Horizon; date > p.lastObservedDate; date-- {
		isComplete := date <= p.Calendar.LastCompleteDay
		if isComplete {
			unrecorded, planned = unrecorded.Add(p.forecastDate(date), 1), planned+p.History.sumPlannedDemand(date-1, date)
		}
		if index < 1 || balances[index].Date != date {
			continue
		}
		if isComplete {
			recorded += p.sumRecordedDemand(&balances[index])
		}
		// A count on the first unrecorded day replaces the earlier stock, so the difference would not be a supply.
		if balances[index].CountedOn != date {
			if candidate := newOrigin(bookStock - balances[index-1].Stock.Float()); candidate.getExpectedStock() > receiptOrigin.getExpectedStock() {
				receiptOrigin = candidate
			}
		}
		index--
	}
	p.origins = []origin{newOrigin(bookStock), {}}
	if receiptOrigin != (origin{}) {
		p.origins = append(p.origins, receiptOrigin)
	}
	p.onHand = max(0, p.origins[0].getExpectedStock(), receiptOrigin.getExpectedStock())
	if bookStock == math.Trunc(bookStock) && p.forecaster.GetDistribution(unrecorded).IsInteger {
		p.onHand = math.Round(p.onHand)
	}
}

func (p *Projection) sumRecordedDemand(balance *domain.DailyBalance) float64 {
	return (balance.GetNetUse() + balance.Shortfall).Float() + p.History.getRecurringWaste(balance)
}

// forecastDate returns the zero period for a closed day, or if there is no forecaster.
func (p *Projection) forecastDate(date domain.Date) forecast.Period {
	if p.forecaster == nil || !p.Calendar.IsOpen(date) {
		return forecast.Period{}
	}
	return p.forecaster.ForecastDay(p.Calendar.GetCalendarDay(date))
}

// HasForecast reports whether the history is sufficient for a forecast.
func (p *Projection) HasForecast() bool { return len(p.History.Days) >= MinWindow }

// IsStockKnown reports whether the item has a book stock.
func (p *Projection) IsStockKnown() bool { return p.History.Last.Known }

// GetOnHand returns the expected stock now, which is never negative.
func (p *Projection) GetOnHand() float64 {
	p.initializeState()
	return p.onHand
}

// GetEstimate returns the fields that accompany the book stock.
func (p *Projection) GetEstimate() Estimate {
	if !p.HasForecast() {
		return Estimate{}
	}
	estimate := Estimate{RecordedThrough: p.History.RecordedThrough}
	if p.IsStockKnown() {
		estimate.EstimatedQuantity = new(domain.Statistic(p.GetOnHand()))
		estimate.HasUnrecordedUse = p.GetOnHand() != max(0, p.History.Last.Stock.Float())
	}
	return estimate
}

// HasObservedHoliday reports whether the forecast has learned from a day with key.
func (p *Projection) HasObservedHoliday(key forecast.HolidayKey) bool {
	p.initializeState()
	return !p.History.IsInferred && p.HasForecast() && p.model.HasObservedHoliday(key)
}

// GetDay returns the projection at the close of date, which is today or later.
func (p *Projection) GetDay(date domain.Date) ProjectedDay {
	p.initializeState()
	return *p.timeline.getDay(date)
}

// CoverageEnd is a date through which stock may have to last, with the probability of that case.
type CoverageEnd struct {
	Date   domain.Date
	Weight float64
	Time   TimeOfDay
}

// TimeOfDay is the time at which a CoverageEnd's date ends.
type TimeOfDay uint8

// The times of day.
const (
	AtClose TimeOfDay = iota
	AtCurrentTime
	// AtDelivery is after forecast.ShareBeforeDelivery of the day's demand. The expected
	// demand, which is then a lower bound on the quantile, still includes the whole day.
	AtDelivery
)

// GetDemandQuantile returns the expected demand from now until ends, and the stock that covers that demand
// with probability level. The stock also covers the error of GetOnHand. It requires HasForecast.
func (p *Projection) GetDemandQuantile(ends []CoverageEnd, level float64) (expected, quantile float64) {
	p.initializeState()
	quantile = math.Inf(1)
	isBoundedByMean := false
	components := make([]forecast.MixtureComponent, len(ends))
	for _, origin := range p.origins {
		expected = 0
		for index, end := range ends {
			day := p.GetDay(end.Date)
			if end.Time == AtCurrentTime && end.Date > p.Calendar.Today {
				day.Demand = day.Demand.Add(p.forecastDate(end.Date), -p.todayShare)
			}
			expected += end.Weight * (day.Demand.Mean + day.Planned)
			if end.Time == AtDelivery {
				day.Demand, isBoundedByMean = day.Demand.Add(p.forecastDate(end.Date), forecast.ShareBeforeDelivery-1), true
			}
			components[index] = forecast.MixtureComponent{
				Distribution: p.forecaster.GetDistribution(origin.unrecorded.Add(day.Demand, 1)), Weight: end.Weight, Offset: day.Planned,
			}
		}
		quantile = min(quantile, forecast.GetMixtureQuantile(components, level)+(p.onHand-origin.supply))
	}
	if isBoundedByMean {
		quantile = max(quantile, components[0].RoundQuantity(expected))
	}
	return expected, max(0, quantile)
}

// GetShortageRisk returns the probability that the stock and the receipts cover the
// total demand through date, and the expected shortfall. It requires HasForecast.
func (p *Projection) GetShortageRisk(date domain.Date) (coverProbability, shortfall float64) {
	day := p.GetDay(date)
	shortfall = math.Inf(1)
	for _, origin := range p.origins {
		demand := p.forecaster.GetDistribution(origin.unrecorded.Add(day.Demand, 1))
		// The expired quantity is part of onHand, which may exceed what this origin supplies.
		supply := origin.supply + day.Due.Float() - min(day.Expired, max(0, origin.getExpectedStock())+day.Due.Float()) - day.Planned
		if demand.Mean > 0 || supply >= 0 {
			coverProbability = max(coverProbability, demand.GetProbability(supply))
		}
		shortfall = min(shortfall, demand.GetExpectedShortfall(supply))
	}
	return min(coverProbability, p.getProbabilityAfterExpiry(date)), shortfall
}

// getProbabilityAfterExpiry returns the probability that what remains after the last expiry covers the demand
// from then through date, or 1 if nothing expires. A low demand before an expiry leaves no more stock after it.
func (p *Projection) getProbabilityAfterExpiry(date domain.Date) float64 {
	last := p.GetDay(date)
	for eve := date - 1; eve >= p.Calendar.Today && last.Expired > 0; eve-- {
		if before := p.GetDay(eve); before.Expired < last.Expired {
			supply := before.Stock - (last.Expired - before.Expired) + (last.Due - before.Due).Float() - (last.Planned - before.Planned)
			return p.forecaster.GetDistribution(last.Demand.Add(before.Demand, -1)).GetProbability(supply)
		}
	}
	return 1
}
