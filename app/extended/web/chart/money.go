package chart

import (
	"slices"
	"strings"

	"inventory-mcp/app/extended/domain"
	"inventory-mcp/app/extended/reports"
)

// The most points that a money chart draws. A longer period has several days in each point.
const (
	maxLinePoints = 120
	maxBars       = 60
)

// MoneyChart is a sum of money over time. Its paths are for a view box of 100 by 100.
type MoneyChart struct {
	Axes
	// IsEmpty is set if every value is zero.
	IsEmpty                      bool
	DaysPerPoint                 int
	Points                       []MoneyPoint
	LinePath, AreaPath, BarsPath string
}

// MoneyPoint is the value for the DaysPerPoint days through Date.
type MoneyPoint struct {
	Date  domain.Date
	Value domain.Money
}

func (p MoneyPoint) getFloat() float64 { return domain.Decimal(p.Value).Float() }

// NewValueChart returns a line of the closing stock value. days must not be empty.
func NewValueChart(days []reports.DailyTotals) MoneyChart {
	chart, plot := newMoneyChart(days, maxLinePoints, func(group []reports.DailyTotals) domain.Money { return group[len(group)-1].StockValue })
	first, last := chart.Points[0], chart.Points[len(chart.Points)-1]
	points := []string{plot.formatPoint(plot.firstDate, first.getFloat())}
	for _, point := range chart.Points {
		points = append(points, plot.formatPoint(point.Date, point.getFloat()))
	}
	chart.LinePath = "M" + strings.Join(points, " ")
	chart.AreaPath = chart.LinePath + " " + plot.formatPoint(last.Date, 0) + " " + plot.formatPoint(plot.firstDate, 0) + "z"
	return chart
}

// NewWasteChart returns bars of the cost of waste. days must not be empty.
func NewWasteChart(days []reports.DailyTotals) MoneyChart {
	chart, plot := newMoneyChart(days, maxBars, func(group []reports.DailyTotals) (sum domain.Money) {
		for _, day := range group {
			sum = sum.Add(day.WasteCost)
		}
		return sum
	})
	var bars strings.Builder
	for _, point := range chart.Points {
		if point.Value != 0 {
			bars.WriteString(plot.formatBar(point.Date, min(chart.DaysPerPoint, int(point.Date-plot.firstDate)), point.getFloat()))
		}
	}
	chart.BarsPath = bars.String()
	return chart
}

// newMoneyChart groups days from the last one backwards into at most maxPoints points, in whole weeks if one day each is too many.
func newMoneyChart(days []reports.DailyTotals, maxPoints int, aggregate func([]reports.DailyTotals) domain.Money) (MoneyChart, plot) {
	chart := MoneyChart{DaysPerPoint: 1}
	if len(days) > maxPoints {
		chart.DaysPerPoint = ((len(days)-1)/(maxPoints*daysPerWeek) + 1) * daysPerWeek
	}
	var minValue, maxValue float64
	for end := len(days); end > 0; end -= chart.DaysPerPoint {
		point := MoneyPoint{days[end-1].Date, aggregate(days[max(0, end-chart.DaysPerPoint):end])}
		chart.Points, minValue, maxValue = append(chart.Points, point), min(minValue, point.getFloat()), max(maxValue, point.getFloat())
	}
	slices.Reverse(chart.Points)
	lastDate := days[len(days)-1].Date
	plot := newPlot(days[0].Date-1, lastDate, minValue, maxValue)
	chart.Axes, chart.IsEmpty = plot.newAxes(lastDate), minValue == maxValue
	return chart, plot
}
