package chart_test

import (
	"regexp"
	"slices"
	"strconv"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"inventory-mcp/app/extended/domain"
	"inventory-mcp/app/extended/replenishment"
	"inventory-mcp/app/extended/web/chart"
)

const friday domain.Date = 20546

func newSeries(stocks ...domain.Decimal) replenishment.Chart {
	series := replenishment.Chart{Today: friday, Step: 1}
	for i, stock := range stocks {
		series.Past = append(series.Past, replenishment.ChartPoint{Date: friday - domain.Date(len(stocks)-1-i), Stock: &stock, Lowest: &stock})
	}
	return series
}

func TestCoordinatesAndTicksFollowTheValues(t *testing.T) {
	series := newSeries(2000*domain.One, 0, 1000*domain.One)
	series.Line.ReorderPoint = new(domain.Statistic(500))
	actual := chart.NewStockChart(series)
	assert.Equal(t, "M71.43,0.00 85.71,100.00 100.00,50.00", actual.LinePath)
	assert.Equal(t, "75.00%", actual.ReorderPoint.Y.String())
	labelsByY := map[chart.Percent]string{}
	for _, tick := range actual.YTicks {
		labelsByY[tick.Y] = tick.Label.String()
	}
	assert.Equal(t, map[chart.Percent]string{100: "0", 75: "500", 50: "1k", 25: "1.5k", 0: "2k"}, labelsByY)
	assert.Equal(t, "3 Apr", actual.XTicks[len(actual.XTicks)-1].Label.String())
}

func TestEveryCoordinateIsInsideThePlot(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		stock := rapid.Map(rapid.Int64Range(-int64(domain.MaxDecimal), int64(domain.MaxDecimal)), func(n int64) domain.Decimal { return domain.Decimal(n) })
		actual := chart.NewStockChart(newSeries(rapid.SliceOfN(stock, 1, 200).Draw(t, "stocks")...))
		for _, text := range regexp.MustCompile(`[^M ,z]+`).FindAllString(actual.AreaPath, -1) {
			coordinate, err := strconv.ParseFloat(text, 64)
			require.NoError(t, err)
			require.InDelta(t, 50, coordinate, 50)
		}
		require.InDelta(t, 4.5, len(actual.YTicks), 2.5)
		require.InDelta(t, 3.5, len(actual.XTicks), 1.5)
		require.True(t, slices.ContainsFunc(actual.YTicks, func(tick chart.Marker) bool { return tick.IsBaseline }))
	})
}
