package replenishment

import (
	"cmp"
	"context"

	"inventory-mcp/app/extended/domain"
	"inventory-mcp/app/extended/stock"
)

const (
	// DefaultChartDays is the number of past calendar days in a chart.
	DefaultChartDays = 90
	maxChartPoints   = 200
	chartDaysAhead   = 14
	// bandTailProbability is the probability outside the band on each side.
	bandTailProbability = 0.05
)

// Chart is an item's stock history and its projection.
type Chart struct {
	// Line holds the advice, with the reorder point and the run-out date.
	Line  PlanLine    `json:"advice"`
	Today domain.Date `json:"today"`
	// Step is the number of calendar days in a point of Past.
	Step int `json:"step_days"`
	// Past is oldest first, and has at most 200 points.
	Past []ChartPoint `json:"past"`
	// Ahead starts with today, and is empty if the stock or the use is unknown.
	Ahead []BandPoint `json:"ahead"`
}

// ChartPoint summarizes the Step days that end on Date.
type ChartPoint struct {
	Date domain.Date `json:"date"`
	// Stock is at the close of Date, and Lowest is the lowest close. Both are nil while the stock is unknown.
	Stock        *domain.Decimal  `json:"stock,omitempty"`
	Lowest       *domain.Decimal  `json:"lowest,omitempty"`
	Used         domain.Statistic `json:"used"`
	Received     domain.Statistic `json:"received"`
	Shortfall    domain.Statistic `json:"shortfall"`
	ShortageDays int              `json:"shortage_days"`
}

// BandPoint is the stock expected at the close of a day, if nothing more is
// ordered. It lies from Low to High with a probability of 90%.
type BandPoint struct {
	Date     domain.Date      `json:"date"`
	Expected domain.Statistic `json:"expected"`
	Low      domain.Statistic `json:"low"`
	High     domain.Statistic `json:"high"`
	// Due is the quantity of the receipts that are due on Date.
	Due domain.Decimal `json:"due,omitzero"`
}

// GetChart returns the chart of the last dayCount calendar days, or of DefaultChartDays if dayCount is zero.
func (s *Service) GetChart(ctx context.Context, name string, dayCount int) (Chart, error) {
	dayCount = cmp.Or(dayCount, DefaultChartDays)
	if err := stock.ValidateWindow(dayCount); err != nil {
		return Chart{}, err
	}
	return stock.QueryItem(ctx, s.stock, name, func(view *stock.View, item domain.Item) (Chart, error) {
		return view.ProjectItem(item, stock.ForecastWindow, func(projection *stock.Projection) (Chart, error) {
			advisor := advisor{projection}
			chart := Chart{Line: *advisor.buildPlanLine(), Today: view.Calendar.Today, Step: 1, Past: []ChartPoint{}, Ahead: advisor.computeBand()}
			firstEntryDate := projection.History.Last.Since
			if firstEntryDate == 0 || firstEntryDate > chart.Today {
				return chart, nil
			}
			err := chart.loadPast(view, item.ID, max(firstEntryDate, chart.Today-domain.Date(dayCount)+1)) //nolint:gosec // ValidateWindow bounds dayCount.
			return chart, err
		})
	})
}

// loadPast sets Step and Past for the dates from from through Today.
func (c *Chart) loadPast(view *stock.View, itemID int64, from domain.Date) error {
	closing, err := view.GetLastDailyBalance(itemID, from-1)
	if err != nil {
		return err
	}
	balances, err := view.ListDailyBalances(itemID, from, c.Today)
	c.Step = int(c.Today-from)/maxChartPoints + 1
	var point ChartPoint
	for date := from; date <= c.Today; date++ {
		if len(balances) > 0 && balances[0].Date == date {
			closing, balances = balances[0], balances[1:]
			point.Used += domain.Statistic(closing.GetNetUse().Float())
			point.Received += domain.Statistic(closing.Received.Float())
			point.Shortfall += domain.Statistic(closing.Shortfall.Float())
			if closing.Shortfall > 0 {
				point.ShortageDays++
			}
		}
		point.Date, point.Stock = date, closing.Quantity()
		if closing.Known && (point.Lowest == nil || closing.Stock < *point.Lowest) {
			point.Lowest = point.Stock
		}
		if int(c.Today-date)%c.Step == 0 {
			c.Past, point = append(c.Past, point), ChartPoint{}
		}
	}
	return err
}

func (a advisor) computeBand() []BandPoint {
	band := []BandPoint{}
	if !a.HasForecast() || !a.IsStockKnown() {
		return band
	}
	var previousDue domain.Decimal
	// lostDemand is for the low and the high bound. Lost demand does not reduce a later delivery.
	var lostDemand [2]float64
	for date := a.Calendar.Today; date <= a.Calendar.Today+chartDaysAhead; date++ {
		day := a.GetDay(date)
		var bounds [2]float64
		for index, level := range [2]float64{1 - bandTailProbability, bandTailProbability} {
			_, demand := a.GetDemandQuantile([]stock.CoverageEnd{{Date: date, Weight: 1}}, level)
			balance := a.GetOnHand() + day.Due.Float() - day.Expired - demand
			lostDemand[index] = max(lostDemand[index], -balance)
			bounds[index] = balance + lostDemand[index]
		}
		band = append(band, BandPoint{
			Date: date, Expected: domain.Statistic(day.Stock), Due: day.Due - previousDue,
			Low: domain.Statistic(min(bounds[0], day.Stock)), High: domain.Statistic(max(bounds[1], day.Stock)),
		})
		previousDue = day.Due
	}
	return band
}
