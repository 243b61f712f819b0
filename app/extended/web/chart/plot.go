// Package chart computes the geometry of the page's SVG charts. Every coordinate is a
// percentage of the plot area, so a chart fits any width while its labels keep their size.
package chart

import (
	"fmt"
	"math"
	"strconv"

	"inventory-mcp/app/extended/domain"
	"inventory-mcp/app/extended/i18n"
)

// Percent is a distance from the plot's left or top edge.
type Percent float64

func (p Percent) String() string { return fmt.Sprintf("%.2f%%", float64(p)) }

// Marker is a labelled position.
type Marker struct {
	X, Y  Percent
	Label i18n.Message
	// IsBaseline marks the tick of the value 0.
	IsBaseline bool
}

// Axes holds the ticks of a chart.
type Axes struct{ XTicks, YTicks []Marker }

// plot maps dates and values to coordinates. maxValue is a multiple of tickStep.
type plot struct {
	firstDate, lastDate          domain.Date
	tickStep, minValue, maxValue float64
}

func newPlot(firstDate, lastDate domain.Date, minValue, maxValue float64) plot {
	if maxValue <= minValue {
		maxValue = minValue + 1
	}
	step := roundUpStep((maxValue - minValue) / 5)
	return plot{firstDate: firstDate, lastDate: lastDate, tickStep: step, minValue: minValue, maxValue: step * math.Ceil(maxValue/step)}
}

// roundUpStep returns the smallest number of the form 1, 2 or 5 times a power of ten that is at least step.
func roundUpStep(step float64) float64 {
	power := math.Pow(10, math.Floor(math.Log10(step)))
	for _, factor := range []float64{1, 2, 5} {
		if factor*power >= step {
			return factor * power
		}
	}
	return 10 * power
}

func (p plot) getX(date domain.Date) Percent {
	return 100 * Percent(date-p.firstDate) / Percent(p.lastDate-p.firstDate)
}

func (p plot) getY(value float64) Percent {
	return Percent(100 * (p.maxValue - value) / (p.maxValue - p.minValue))
}

func (p plot) formatPoint(date domain.Date, value float64) string {
	return fmt.Sprintf("%.2f,%.2f", float64(p.getX(date)), float64(p.getY(value)))
}

// formatBar returns the path of a bar that covers dayCount days through date.
func (p plot) formatBar(date domain.Date, dayCount int, value float64) string {
	width := 0.8 * float64(dayCount) * float64(p.getX(p.firstDate+1))
	return fmt.Sprintf("M%sh%.2fV%.2fh%.2fz", p.formatPoint(date, value), -width, float64(p.getY(0)), width)
}

// newAxes returns at most five date ticks, one of them on anchorDate and, where they fit, whole weeks apart.
func (p plot) newAxes(anchorDate domain.Date) (axes Axes) {
	for index := int(math.Ceil(p.minValue / p.tickStep)); index <= int(math.Round(p.maxValue/p.tickStep)); index++ {
		value := float64(index) * p.tickStep
		axes.YTicks = append(axes.YTicks, Marker{Y: p.getY(value), Label: i18n.NewValueMessage(compactNumber(value)), IsBaseline: index == 0})
	}
	const maxTicks, week = 5, 7
	dayCount, style := p.lastDate-p.firstDate, domain.DateShort
	step := dayCount/maxTicks + 1
	if step > week/2 {
		step = (step + week - 1) / week * week
	}
	if dayCount > 300 {
		style = "web_chart.month_tick"
	}
	for date := anchorDate - (anchorDate-p.firstDate)/step*step; date <= p.lastDate; date += step {
		axes.XTicks = append(axes.XTicks, Marker{X: p.getX(date), Label: date.Format(style)})
	}
	return axes
}

// compactNumber prints with an SI prefix, so that it fits the margin of a chart on a phone.
type compactNumber float64

func (n compactNumber) Localize(printer *i18n.Printer) string {
	value, suffix := float64(n), ""
	for _, prefix := range []string{"k", "M", "G", "T"} {
		if math.Abs(value) >= 1000 {
			value, suffix = value/1000, prefix
		}
	}
	return printer.FormatNumber(strconv.FormatFloat(value, 'g', 4, 64)) + suffix
}
