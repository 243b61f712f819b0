package replenishment_test

import (
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"inventory-mcp/app/extended/domain"
	"inventory-mcp/app/extended/purchasing"
	"inventory-mcp/app/extended/replenishment"
	"inventory-mcp/app/extended/stock"
	"inventory-mcp/tests/ledgertest"
)

func TestBacktestTradesStockForFewerShortages(t *testing.T) {
	comparison, err := newBakery(t).Replenishment.ComparePolicies(t.Context(), "H25", replenishment.PolicyOverrides{})
	require.NoError(t, err)
	meanDemand, textbook, forecast := comparison.Policies[0], comparison.Policies[1], comparison.Policies[2]
	assert.Greater(t, meanDemand.ShortageDays, textbook.ShortageDays)
	assert.Greater(t, textbook.ShortageDays, forecast.ShortageDays)
	assert.Greater(t, forecast.ExtraStock, textbook.ExtraStock)
	assert.Zero(t, meanDemand.ExtraStock)
	assert.Equal(t, 40, comparison.Days)
}

func TestSimulationMatchesTextbookValues(t *testing.T) {
	shop := ledgertest.New(t, goodFriday)
	shop.AddItem("flour", "lead_time_days", "2")
	// These alternating days have a mean of 38 and a sample deviation of 6.
	shop.ImportSheet(ledgertest.NewMovementsSheet(formatUses("flour", 28, getDate(0), func(date domain.Date) float64 {
		return 38 + float64(date%2*2-1)*6*math.Sqrt(27.0/28)
	})...))
	simulation, err := shop.Replenishment.SimulateItem(t.Context(), "flour", replenishment.SimulateOptions{Seed: 1})
	require.NoError(t, err)
	assert.Equal(t, 10_000, simulation.Cycles)
	risk := simulation.Levels[3]
	require.Equal(t, domain.DefaultServiceLevel, risk.ServiceLevel)
	assert.Equal(t, "89.96", risk.ReorderPoint.String())
	assert.Equal(t, "112.57", risk.CorrectedPoint.String())
	assert.InDelta(t, 0.05, float64(risk.RiskFixed), 0.01)
	assert.InDelta(t, 0.24, float64(risk.RiskVarying), 0.01)
	assert.InDelta(t, 0.11, float64(risk.RiskCorrected), 0.01)
	assert.InDelta(t, 0.05, float64(risk.RiskMixture), 0.01)

	repeated, err := shop.Replenishment.SimulateItem(t.Context(), "flour", replenishment.SimulateOptions{Seed: 1})
	require.NoError(t, err)
	assert.Equal(t, simulation, repeated)
	for _, options := range []replenishment.SimulateOptions{{Cycles: -1}, {Cycles: replenishment.MaxCycles + 1}, {LateShare: new(math.NaN())}} {
		_, err = shop.Replenishment.SimulateItem(t.Context(), "flour", options)
		require.ErrorContains(t, err, "must be from")
	}
}

func TestScoreIsCalibratedOnGeneratedDemand(t *testing.T) {
	shop := ledgertest.New(t, goodFriday)
	shop.ImportSheet(ledgertest.GenerateSheet(10, 200, 2, goodFriday))
	shop.AddItem("blank")
	score, err := shop.Replenishment.ScoreForecast(t.Context())
	require.NoError(t, err)
	assert.Equal(t, 10, score.Items)
	assert.GreaterOrEqual(t, score.ShortHistoryCoverage, 0.93)
	for _, coverage := range score.Coverage {
		assert.InDelta(t, coverage.Level, coverage.Forecast, 0.03)
	}
}

func TestChartShowsHistoryAndProjection(t *testing.T) {
	shop := newBakery(t)
	placeOrder(t, shop, purchasing.CreateOrderRequest{Name: "H25", Packs: 6, Due: getDate(10)})
	chart, err := shop.Replenishment.GetChart(t.Context(), "H25", 0)
	require.NoError(t, err)
	require.Len(t, chart.Past, 54)
	assert.Equal(t, "140", chart.Past[53].Stock.String())
	shortages := 0
	for _, point := range chart.Past {
		shortages += point.ShortageDays
	}
	assert.Equal(t, 10, shortages)

	assert.Equal(t, replenishment.BandPoint{Date: getDate(0), Expected: 140, Low: 140, High: 140}, chart.Ahead[0])
	assert.Less(t, chart.Ahead[3].Low, chart.Ahead[3].Expected)
	assert.Greater(t, chart.Ahead[3].High, chart.Ahead[3].Expected)
	assert.Zero(t, chart.Ahead[9].Expected.Round(6))
	assert.InDelta(t, 150-40, float64(chart.Ahead[10].Expected), 5, "lost demand must not reduce the delivery")
}

func TestLongChartPreservesTotals(t *testing.T) {
	shop := ledgertest.New(t, goodFriday)
	shop.ImportSheet(ledgertest.NewMovementsSheet(formatUses("oil", 1500, getDate(0), newConstantUse(2))...))
	chart, err := shop.Replenishment.GetChart(t.Context(), "oil", stock.MaxWindow)
	require.NoError(t, err)
	assert.LessOrEqual(t, len(chart.Past), 200)
	var used domain.Statistic
	for _, point := range chart.Past {
		used += point.Used
		assert.Nil(t, point.Stock)
	}
	assert.Equal(t, "3000", used.String())
	assert.Empty(t, chart.Ahead)
}
