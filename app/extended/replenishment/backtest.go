package replenishment

import (
	"context"
	"sync"

	"inventory-mcp/app/extended/domain"
	"inventory-mcp/app/extended/forecast"
	"inventory-mcp/app/extended/i18n"
	"inventory-mcp/app/extended/stock"
)

// warmUpDayCount is the number of days that every policy observes before a replay starts.
const warmUpDayCount = 7

var policyNames = [...]string{"by_eye", string(MethodTextbook), string(MethodForecast)}

// Comparison is the result of replaying an item's history under each reorder policy.
type Comparison struct {
	DataBasis
	Today        domain.Date    `json:"today,omitzero"`
	Since        domain.Date    `json:"since"`
	Through      domain.Date    `json:"through"`
	Days         int            `json:"days"`
	LeadTimeDays int            `json:"lead_time_days"`
	DeliveryDays []string       `json:"delivery_days,omitempty"`
	ReviewDays   int            `json:"review_days"`
	ServiceLevel domain.Decimal `json:"service_level"`
	// Policies are by_eye, textbook and forecast, in that order.
	Policies []PolicyResult `json:"policies"`
	// RecordedShortageDays and RecordedUnserved are from the ledger, for the same days.
	RecordedShortageDays int              `json:"recorded_shortage_days"`
	RecordedUnserved     domain.Statistic `json:"recorded_unserved"`
	Summary              i18n.Message     `json:"summary"`
}

// PolicyResult is the outcome of one policy.
type PolicyResult struct {
	Policy       string           `json:"policy" enum:"by_eye,textbook,forecast"`
	ShortageDays int              `json:"shortage_days"`
	Unserved     domain.Statistic `json:"unserved"`
	AverageStock domain.Statistic `json:"average_stock"`
	Orders       int              `json:"orders"`
	ExtraStock   domain.Statistic `json:"extra_stock" description:"Average stock held beyond that of by_eye."`
	// Expired is the quantity that passed the item's shelf life unused.
	Expired domain.Statistic `json:"expired,omitzero"`
}

// ComparePolicies replays the history of the item with name, with no look-ahead.
// It may return an error with the code of MissingHistory or MissingLeadTime.
func (s *Service) ComparePolicies(ctx context.Context, name string, overrides PolicyOverrides) (Comparison, error) {
	if err := overrides.validateRanges(); err != nil {
		return Comparison{}, err
	}
	return stock.Query(ctx, s.stock, newProjectionQuery(name, stock.MaxWindow, overrides.replayHistory))
}

// CompareAllItems is ComparePolicies for every item that is not archived.
func (s *Service) CompareAllItems(ctx context.Context, overrides PolicyOverrides) (BatchResult[Comparison], error) {
	if err := overrides.validateRanges(); err != nil {
		return BatchResult[Comparison]{}, err
	}
	return s.evaluateAllItems(ctx, stock.MaxWindow, overrides.replayHistory)
}

// replayBuffers are reused from one item to the next.
type replayBuffers struct {
	history  []forecast.Day
	dates    []domain.Date
	schedule []forecast.ScheduledDay
	model    forecast.Model
}

var replayBufferPool = sync.Pool{New: func() any { return new(replayBuffers) }}

func (o PolicyOverrides) replayHistory(projection *stock.Projection) (Comparison, error) {
	advisor := o.newAdvisor(projection)
	if dayCount := len(advisor.History.Days); dayCount < 2*warmUpDayCount {
		return Comparison{}, domain.NewNoAnswer(string(MissingHistory), "advice.replay_needs_history", advisor.Item.Name, 2*warmUpDayCount, dayCount)
	}
	if !advisor.LeadTime.IsKnown() {
		return Comparison{}, MissingLeadTime.newError(advisor.Item)
	}
	days := advisor.History.Days[warmUpDayCount:]
	comparison := Comparison{
		DataBasis: advisor.getDataBasis(), Today: advisor.Calendar.Today, Since: days[0].Date, Through: days[len(days)-1].Date, Days: len(days),
		LeadTimeDays: advisor.LeadTime.Distribution.GetMedian(), DeliveryDays: advisor.LeadTime.DeliveryDays.Names(),
		ReviewDays: advisor.Calendar.GetReviewDays(advisor.LeadTime), ServiceLevel: advisor.getServiceLevel(),
	}
	for _, day := range days {
		if day.Shortfall > 0 {
			comparison.RecordedShortageDays++
			comparison.RecordedUnserved += domain.Statistic(day.Shortfall)
		}
	}
	buffers, _ := replayBufferPool.Get().(*replayBuffers)
	defer replayBufferPool.Put(buffers)
	buffers.history = advisor.appendObservations(buffers.history[:0])
	advisor.buildSchedule(buffers, comparison.LeadTimeDays, comparison.ReviewDays)
	buffers.model.Reset()
	serviceLevel := comparison.ServiceLevel.Float()
	policies := []forecast.Policy{forecast.NewMeanDemandPolicy(), forecast.NewTextbookPolicy(serviceLevel), forecast.NewForecastPolicy(&buffers.model, serviceLevel)}
	results := forecast.ComparePolicies(buffers.history, warmUpDayCount, policies, forecast.BacktestConfig{
		Packaging: advisor.getPackaging(), Calendar: buffers.schedule, ReviewDays: comparison.ReviewDays,
		Minimum: advisor.getMinimum(), HasDeliveryDays: advisor.LeadTime.DeliveryDays != 0,
	})
	for index, result := range results {
		comparison.Policies = append(comparison.Policies, PolicyResult{
			Policy: policyNames[index], ShortageDays: result.ShortageDayCount, Unserved: domain.Statistic(result.Unserved),
			AverageStock: domain.Statistic(result.AverageStock), Orders: result.DeliveryCount,
			ExtraStock: domain.Statistic(result.AverageStock - results[0].AverageStock), Expired: domain.Statistic(result.Expired),
		})
	}
	comparison.Summary = advisor.explainComparison(&comparison)
	return comparison, nil
}

func (a advisor) appendObservations(observations []forecast.Day) []forecast.Day {
	for index := range a.History.Days {
		observations = append(observations, a.History.Days[index].ToObservation(a.Calendar))
	}
	return observations
}

// buildSchedule sets the dates and the schedule of buffers: the history, and the open days that its last order can cover.
func (a advisor) buildSchedule(buffers *replayBuffers, leadDays, reviewDays int) {
	const maxDeliveryWaitDays = 7
	dates := buffers.dates[:0]
	for _, day := range a.History.Days {
		dates = append(dates, day.Date)
	}
	for range reviewDays + leadDays + maxDeliveryWaitDays {
		dates = append(dates, a.Calendar.AddOpenDays(dates[len(dates)-1], 1))
	}
	for lastExpiry := stock.GetShelfLifeEnd(&a.Item, dates[len(dates)-1]); dates[len(dates)-1] < lastExpiry; {
		dates = append(dates, a.Calendar.AddOpenDays(dates[len(dates)-1], 1))
	}
	// advanceIndex returns the last index, from index on, whose date is not after date.
	advanceIndex := func(index int, date domain.Date) int {
		for index+1 < len(dates) && dates[index+1] <= date {
			index++
		}
		return index
	}
	buffers.dates, buffers.schedule = dates, buffers.schedule[:0]
	var day forecast.ScheduledDay
	for index, date := range dates {
		leadEndIndex := min(index+leadDays, len(dates)-1)
		day.CalendarDay, day.ArrivalIndex = a.Calendar.GetCalendarDay(date), advanceIndex(leadEndIndex, a.LeadTime.FindDeliveryDay(dates[leadEndIndex]))
		day.IsDeliveryDay = a.LeadTime.DeliveryDays.Has(day.Weekday)
		if a.Item.ShelfLifeDays != nil {
			day.ExpiryIndex = advanceIndex(max(day.ExpiryIndex, 1), stock.GetShelfLifeEnd(&a.Item, date))
		}
		buffers.schedule = append(buffers.schedule, day)
	}
}

func (a advisor) explainComparison(comparison *Comparison) i18n.Message {
	meanDemand, textbook, forecastResult := comparison.Policies[0], comparison.Policies[1], comparison.Policies[2]
	formatExtraStock := func(other PolicyResult) i18n.Message {
		extraStock := float64(forecastResult.AverageStock - other.AverageStock)
		if extraStock < 0 {
			return i18n.NewMessage("advice.quantity_less", a.formatQuantity(-extraStock))
		}
		return i18n.NewMessage("advice.quantity_more", a.formatQuantity(extraStock))
	}
	summary := i18n.NewMessage("advice.replay_summary", i18n.NewMessage("format.open_days", comparison.Days),
		meanDemand.ShortageDays, textbook.ShortageDays, forecastResult.ShortageDays,
		formatExtraStock(meanDemand), formatExtraStock(textbook), forecastResult.Orders, meanDemand.Orders, textbook.Orders)
	if a.History.IsInferred {
		return i18n.JoinSentences(summary, i18n.NewMessage("advice.replay_inferred"))
	}
	return summary
}
