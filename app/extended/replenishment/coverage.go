package replenishment

import (
	"context"
	"math"

	"inventory-mcp/app/extended/domain"
	"inventory-mcp/app/extended/i18n"
	"inventory-mcp/app/extended/stock"
)

// maxStatedProbability is the highest probability that a reason gives as a number.
const maxStatedProbability = 0.99

// Coverage states whether an item's stock lasts through a date.
type Coverage struct {
	DataBasis
	Today             domain.Date      `json:"today,omitzero"`
	Until             domain.Date      `json:"until"`
	Enough            bool             `json:"enough" description:"The probability reaches the item's service level."`
	Probability       domain.Statistic `json:"probability" description:"Of not running short on any day through until."`
	ExpectedUse       domain.Statistic `json:"expected_use"`
	ExpectedShortfall domain.Statistic `json:"expected_shortfall"`
	DeliveriesDue     domain.Decimal   `json:"deliveries_due" description:"Counted: due by until, and not overdue."`
	ServiceLevel      domain.Decimal   `json:"service_level"`
	Reason            i18n.Message     `json:"reason"`
	InventoryPosition
}

// GetCoverage returns whether the item with name lasts through the close of until, which has a form that
// BusinessCalendar.ParseUpcomingDate accepts. It may return an error with the code of MissingStock or MissingHistory.
func (s *Service) GetCoverage(ctx context.Context, name, until string) (Coverage, error) {
	return stock.QueryCached(ctx, s.stock, stock.CacheKey{Topic: "coverage until " + until, Subject: name}, func(view *stock.View) (Coverage, error) {
		date, err := view.Calendar.ParseUpcomingDate(until)
		if err != nil {
			return Coverage{}, domain.Field("until").WrapError(err)
		}
		if today := view.Calendar.Today; date < today || date > today+stock.MaxProjectedDays {
			return Coverage{}, domain.NewInputError("advice.until_out_of_range", today, today+stock.MaxProjectedDays, date)
		}
		return newProjectionQuery(name, stock.ForecastWindow, func(projection *stock.Projection) (Coverage, error) {
			return advisor{projection}.computeCoverage(date)
		})(view)
	})
}

func (a advisor) computeCoverage(until domain.Date) (Coverage, error) {
	switch {
	case !a.IsStockKnown():
		return Coverage{}, MissingStock.newError(a.Item)
	case !a.HasForecast():
		return Coverage{}, MissingHistory.newError(a.Item)
	}
	// The stock has a local minimum on the day before each receipt, and on until.
	// Treating those risks as independent gives a lower bound on the probability.
	probability, shortfall := a.GetShortageRisk(until)
	for _, receipt := range a.Receipts {
		if receipt.Due > a.Calendar.Today && receipt.Due <= until {
			dayProbability, dayShortfall := a.GetShortageRisk(receipt.Due - 1)
			probability, shortfall = probability*dayProbability, max(shortfall, dayShortfall)
		}
	}
	lastDay, probabilityLimit := a.GetDay(until), a.getProbabilityLimit(until)
	coverage := Coverage{
		DataBasis: a.getDataBasis(), Today: a.Calendar.Today, Until: until,
		Enough: probability >= a.getServiceLevel().Float(), Probability: domain.Statistic(min(probability, probabilityLimit)).Round(3),
		ExpectedUse: domain.Statistic(lastDay.Demand.Mean + lastDay.Planned), ExpectedShortfall: domain.Statistic(shortfall).Round(3),
		DeliveriesDue: lastDay.Due, ServiceLevel: a.getServiceLevel(), InventoryPosition: a.getInventoryPosition(),
	}
	coverage.Reason = a.explainCoverage(&coverage, formatProbability(probability, probabilityLimit))
	return coverage, nil
}

// getProbabilityLimit returns the highest probability that the data supports, and at least the service level.
// By the rule of succession, n observations cannot show that an event is rarer than 1 in n + 2.
func (a advisor) getProbabilityLimit(until domain.Date) float64 {
	limit := 1 - 1/float64(a.History.CountObservations()+2)
	if _, unobservedHolidays := a.listHolidays(until); len(unobservedHolidays) > 0 || a.getStaleDate() != 0 || a.CountSkippedDays() > staleOpenDays {
		limit = 0
	} else if limit > maxStatedProbability && !a.History.IsInferred && !a.GetEstimate().HasUnrecordedUse {
		return 1
	}
	return max(min(limit, maxStatedProbability), a.getServiceLevel().Float())
}

// formatProbability rounds probability down to a whole percentage, and never states certainty.
func formatProbability(probability, limit float64) i18n.Message {
	percentage := i18n.NewMessage("format.percent", int(math.Floor(min(probability, limit, maxStatedProbability)*100+1e-9)))
	switch {
	case probability > limit:
		return i18n.NewMessage("advice.probability_at_least", percentage)
	case probability > maxStatedProbability:
		return i18n.NewMessage("advice.probability_over", percentage)
	case probability < 1-maxStatedProbability:
		return i18n.NewMessage("advice.probability_under")
	}
	return percentage
}

func (a advisor) explainCoverage(coverage *Coverage, probability i18n.Message) i18n.Message {
	supply := a.describeStock()
	if coverage.DeliveriesDue > 0 {
		supply = i18n.NewMessage("advice.supply_plus", supply, i18n.NewMessage("advice.quantity_due", coverage.DeliveriesDue.WithUnit(a.Item.Unit)))
	}
	if expired := a.GetDay(coverage.Until).Expired; expired > 0 {
		supply = i18n.NewMessage("advice.supply_less_expired", supply, a.formatQuantity(expired))
	}
	analysis := i18n.NewMessage("advice.coverage_analysis", supply, coverage.ExpectedUse.WithUnit(a.Item.Unit), a.formatDate(coverage.Until), probability)
	verdict := i18n.NewMessage("advice.coverage_no", analysis, coverage.ExpectedShortfall.WithUnit(a.Item.Unit))
	if coverage.Enough {
		verdict = i18n.NewMessage("advice.coverage_yes", analysis)
	} else if coverage.Probability >= 0.5 {
		verdict = i18n.NewMessage("advice.coverage_probably", analysis)
	}
	sentences := a.newSentences(verdict)
	if coverage.RunsOut <= coverage.Until {
		sentences.addGapWarning(coverage.RunsOut, 0)
	}
	if excluded := a.OnOrder - a.sumDueAfter(0) + a.Proposed; excluded > 0 {
		sentences.addSentence("advice.excludes_uncertain_orders", excluded.WithUnit(a.Item.Unit))
	}
	sentences.addDemandNotes(coverage.Until)
	sentences.addDataNotes(true)
	return sentences.joinSentences()
}
