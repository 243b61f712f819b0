package chart

import (
	"slices"
	"strings"

	"inventory-mcp/app/extended/domain"
	"inventory-mcp/app/extended/i18n"
	"inventory-mcp/app/extended/replenishment"
)

const daysPerWeek = 7

// StockChart is an item's stock over time. Its paths are for a view box of 100 by 100.
type StockChart struct {
	Axes
	IsEmpty bool
	// HasOnlyUse is set if the stock was never known.
	HasOnlyUse bool
	// BarsPath shows use on the dates when stock is unknown.
	BarsPath                                   string
	LinePath, AreaPath, ExpectedPath, BandPath string
	Receipts, DueDeliveries, Shortages         []Marker
	// CurrentStock and ReorderPoint may be nil.
	CurrentStock, ReorderPoint *Marker
	TodayX                     Percent
	UpcomingDays               []UpcomingDay
}

// UpcomingDay is one bar of the expected closing stock in the coming week.
type UpcomingDay struct {
	Weekday  i18n.Message
	Day      int
	Expected domain.Statistic
	Top      Percent
	// IsAtRisk is set if the low end of the forecast range is 0.
	IsAtRisk bool
}

// NewStockChart computes the chart of series.
func NewStockChart(series replenishment.Chart) StockChart {
	if len(series.Past) == 0 {
		return StockChart{IsEmpty: true}
	}
	chart := StockChart{HasOnlyUse: !slices.ContainsFunc(series.Past, func(point replenishment.ChartPoint) bool { return point.Stock != nil })}
	builder := stockChartBuilder{&chart, newStockPlot(series, chart.HasOnlyUse), series}
	chart.Axes, chart.TodayX = builder.newAxes(series.Today), builder.getX(series.Today)
	builder.addUse()
	if !chart.HasOnlyUse {
		builder.addStock()
		builder.addForecast()
		builder.addUpcomingDays()
	}
	return chart
}

func newStockPlot(series replenishment.Chart, hasOnlyUse bool) plot {
	values := []float64{0}
	for _, point := range series.Past {
		if point.Stock == nil {
			values = append(values, float64(point.Used))
		} else {
			values = append(values, point.Stock.Float(), point.Lowest.Float())
		}
	}
	lastDate := series.Today
	for _, point := range series.Ahead {
		values, lastDate = append(values, float64(point.High)), point.Date
	}
	if point := series.Line.ReorderPoint; point != nil && !hasOnlyUse {
		values = append(values, float64(*point))
	}
	firstDate := min(series.Past[0].Date-domain.Date(series.Step), lastDate-daysPerWeek) //nolint:gosec // Step is a few days.
	return newPlot(firstDate, lastDate, slices.Min(values), slices.Max(values))
}

type stockChartBuilder struct {
	*StockChart
	plot
	series replenishment.Chart
}

// newMarker returns a marker at value whose label is the message for key with date and quantity.
func (b stockChartBuilder) newMarker(date domain.Date, value float64, key string, quantity domain.Statistic) Marker {
	return Marker{X: b.getX(date), Y: b.getY(value), Label: i18n.NewMessage(key, date.Format(domain.DateShortWithDay), quantity.WithUnit(b.series.Line.Unit))}
}

func (b stockChartBuilder) addUse() {
	var bars strings.Builder
	for _, point := range b.series.Past {
		if point.Stock == nil && point.Used > 0 {
			bars.WriteString(b.formatBar(point.Date, b.series.Step, float64(point.Used)))
		}
		if point.ShortageDays > 0 {
			b.Shortages = append(b.Shortages, b.newMarker(point.Date, 0, "web_chart.marker_shortage", point.Shortfall))
		}
	}
	b.BarsPath = bars.String()
}

func (b stockChartBuilder) addStock() {
	var points []string
	var firstKnownDate, lastKnownDate domain.Date
	for _, point := range b.series.Past {
		if point.Stock == nil {
			continue
		}
		if lastKnownDate = point.Date; firstKnownDate == 0 {
			firstKnownDate = point.Date
		}
		// A point that aggregates several days also shows their minimum.
		if *point.Lowest < *point.Stock {
			points = append(points, b.formatPoint(max(firstKnownDate, point.Date-1), point.Lowest.Float()))
		}
		stock := point.Stock.Float()
		points = append(points, b.formatPoint(point.Date, stock))
		b.CurrentStock = new(b.newMarker(point.Date, stock, "web_chart.marker_stock", domain.Statistic(stock)))
		if point.Received > 0 {
			b.Receipts = append(b.Receipts, b.newMarker(point.Date, stock, "web_chart.marker_received", point.Received))
		}
	}
	b.LinePath = "M" + strings.Join(points, " ")
	b.AreaPath = b.LinePath + " " + b.formatPoint(lastKnownDate, 0) + " " + b.formatPoint(firstKnownDate, 0) + "z"
	if point := b.series.Line.ReorderPoint; point != nil {
		b.ReorderPoint = &Marker{Y: b.getY(float64(*point))}
	}
}

func (b stockChartBuilder) addForecast() {
	if len(b.series.Ahead) == 0 {
		return
	}
	var expected, high, low []string
	for _, point := range b.series.Ahead {
		expected = append(expected, b.formatPoint(point.Date, float64(point.Expected)))
		high = append(high, b.formatPoint(point.Date, float64(point.High)))
		low = append(low, b.formatPoint(point.Date, float64(point.Low)))
		if point.Due > 0 {
			b.DueDeliveries = append(b.DueDeliveries, b.newMarker(point.Date, float64(point.Expected), "web_chart.marker_due", domain.Statistic(point.Due.Float())))
		}
	}
	slices.Reverse(low)
	b.ExpectedPath = "M" + strings.Join(expected, " ")
	b.BandPath = "M" + strings.Join(slices.Concat(high, low), " ") + "z"
}

func (b stockChartBuilder) addUpcomingDays() {
	maxExpected := domain.Statistic(1e-9)
	for _, point := range b.series.Ahead {
		if point.Date > b.series.Today && point.Date <= b.series.Today+daysPerWeek {
			maxExpected = max(maxExpected, point.Expected)
			b.UpcomingDays = append(b.UpcomingDays, UpcomingDay{
				Weekday: point.Date.Format(domain.DateWeekdayShort), Day: point.Date.StartOfDay().Time().Day(), Expected: point.Expected, IsAtRisk: point.Low <= 0,
			})
		}
	}
	for i, day := range b.UpcomingDays {
		b.UpcomingDays[i].Top = Percent(100 - 100*day.Expected/maxExpected)
	}
}
