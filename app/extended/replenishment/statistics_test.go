package replenishment_test

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"inventory-mcp/app/extended/domain"
	"inventory-mcp/app/extended/ledger"
	"inventory-mcp/app/extended/replenishment"
	"inventory-mcp/tests/ledgertest"
)

func getDaysOfCover(t *testing.T, shop *ledgertest.Fixture, name string) float64 {
	t.Helper()
	stock, err := shop.Stock.GetStock(t.Context(), name)
	require.NoError(t, err)
	require.NotNil(t, stock.DaysOfCover)
	return float64(*stock.DaysOfCover)
}

func TestTextbookMatchesSampleTable(t *testing.T) {
	shop := newBakery(t)
	table, err := os.ReadFile("testdata/bakery_textbook.txt")
	require.NoError(t, err)
	for _, row := range strings.Split(strings.TrimSpace(string(table)), "\n")[1:] {
		var sku, level string
		var days int
		_, err := fmt.Sscan(row, &sku, &days, &level)
		require.NoError(t, err)
		use, err := shop.Stock.GetConsumption(t.Context(), sku, days)
		require.NoError(t, err)
		advice, err := shop.Replenishment.GetReorderPoint(t.Context(), sku,
			replenishment.ReorderOptions{Method: replenishment.MethodTextbook, Days: &days, ServiceLevel: new(ledgertest.ParseDecimal(level))})
		require.NoError(t, err)
		assert.Equal(t, row, strings.TrimSpace(fmt.Sprintln(sku, days, level, use.ValidDays, use.DailyMean, use.DailyStdDev,
			advice.ReorderPoint.Round(1), advice.SafetyStock.Round(1), advice.ReorderPointPacks)))
	}
}

func TestTextbookMatchesSampleOverFullHistory(t *testing.T) {
	shop := newBakery(t)
	// Stock, days of cover, shortage days, safety stock, reorder point, its packs, and whether to order.
	for sku, expected := range map[string]string{
		"H25": "140 3.7 10 16.22 92.51 4 false", "M10": "11 2.5 7 3.27 16.11 2 true",
		"AZ50": "2 0.2 6 4.49 22.52 1 true", "CP25": "16 2.5 5 7.03 39.12 2 true",
	} {
		use, err := shop.Stock.GetConsumption(t.Context(), sku, 365)
		require.NoError(t, err)
		a, err := shop.Replenishment.GetReorderPoint(t.Context(), sku, replenishment.ReorderOptions{Method: replenishment.MethodTextbook, Days: new(365)})
		require.NoError(t, err)
		assert.Equal(t, expected+"\n", fmt.Sprintln(a.Stock, a.DaysOfCover, use.ShortageDays, a.SafetyStock, a.ReorderPoint, a.ReorderPointPacks, *a.OrderNow))
	}
}

func TestDaysOfCoverUsesDailyTotals(t *testing.T) {
	shop := ledgertest.New(t, goodFriday)
	shop.ImportSheet(ledgertest.NewMovementsSheet(slices.Repeat(formatUses("flour", 10, getDate(0), newConstantUse(9.5)), 4)...))
	shop.Record(domain.KindCount, "flour", "140", "")
	assert.InDelta(t, 3.7, getDaysOfCover(t, shop, "flour"), 0)
}

func TestDaysWithoutAUseCountAsZero(t *testing.T) {
	shop := ledgertest.New(t, goodFriday)
	shop.AddItem("yeast", "lead_time_days", "2")
	shop.ImportSheet(ledgertest.NewMovementsSheet(formatUses("yeast", 70, getDate(0), func(date domain.Date) float64 {
		if date.Weekday() == time.Monday {
			return 14
		}
		return 0
	})...))
	shop.Record(domain.KindCount, "yeast", "28", "")
	assert.Equal(t, "14", getStock(t, shop, "yeast").AverageDaysOfCover.String())
	advice := getRecommendation(t, shop, "yeast")
	assert.False(t, *advice.OrderNow)
	assert.InDelta(t, int(advice.RunsOut-getDate(0)), getDaysOfCover(t, shop, "yeast"), 1)
	assert.InDelta(t, 14, int(advice.RunsOut-getDate(0)), 4)
}

func TestNoteDoesNotAffectStatistics(t *testing.T) {
	shop := newSteadyShop(t, "100").WithToday("2026-04-04")
	_, err := shop.Ledger.RecordMovement(t.Context(), ledger.MovementRequest{Name: "oil", Kind: domain.KindUse, Quantity: 38 * domain.One, Note: "faltaron 20"})
	require.NoError(t, err)
	use, err := shop.Stock.GetConsumption(t.Context(), "oil", 28)
	require.NoError(t, err)
	assert.Equal(t, "11", use.DailyMean.String())
	assert.Zero(t, use.ShortageDays)
}

func TestTooLittleUseGivesNoStatistics(t *testing.T) {
	for name, uses := range map[string][]string{"none": nil, "one": {"3"}, "zeros": {"0", "0", "0"}} {
		t.Run(name, func(t *testing.T) {
			shop := ledgertest.New(t, goodFriday)
			shop.AddItem("salt", "lead_time_days", "2")
			shop.Record(domain.KindReceipt, "salt", "10", "2026-03-01")
			for i, use := range uses {
				shop.Record(domain.KindUse, "salt", use, getDate(i-5).String())
			}
			stock, err := shop.Stock.GetStock(t.Context(), "salt")
			require.NoError(t, err)
			assert.Nil(t, stock.DaysOfCover)
			_, err = shop.Stock.GetConsumption(t.Context(), "salt", 28)
			requireErrorCode(t, "not_enough_history", err)
			_, err = shop.Replenishment.GetReorderPoint(t.Context(), "salt", replenishment.ReorderOptions{})
			requireErrorCode(t, "not_enough_history", err)
			_, err = shop.Replenishment.GetCoverage(t.Context(), "salt", getDate(1).String())
			requireErrorCode(t, "not_enough_history", err)
			_, err = shop.Replenishment.SimulateItem(t.Context(), "salt", replenishment.SimulateOptions{})
			requireErrorCode(t, "not_enough_history", err)
			_, err = shop.Replenishment.ComparePolicies(t.Context(), "salt", replenishment.PolicyOverrides{})
			requireErrorCode(t, "not_enough_history", err)
			_, err = shop.Replenishment.ScoreForecast(t.Context())
			requireErrorCode(t, "not_enough_history", err)
		})
	}
}

func TestUnobservedDaysAreExcludedFromHistory(t *testing.T) {
	shop := newSteadyShop(t, "100").WithToday(getDate(17).String())
	shop.ImportSheet(ledgertest.NewMovementsSheet(formatUses("oil", 3, getDate(17), newConstantUse(10))...))
	assert.InDelta(t, 7, getDaysOfCover(t, shop, "oil"), 0)
	advice := getRecommendation(t, shop, "oil")
	assert.Equal(t, "30", advice.ReorderPoint.String())
	assert.False(t, advice.Stale)
}

func TestOldDataIsMarkedStale(t *testing.T) {
	shop := newSteadyShop(t, "20")
	afterThreeDays := getRecommendation(t, shop.WithToday(getDate(3).String()), "oil")
	assert.False(t, afterThreeDays.Stale)
	assert.Contains(t, afterThreeDays.Reason.String(), "recorded through Friday 3 April")
	assert.False(t, getRecommendation(t, withDate(shop, 60), "oil").Stale)

	typed := ledgertest.NewWithFlour(t, goodFriday)
	recordDaily(t, typed, 10, getDate(0), ledger.MovementRequest{Name: "flour", Kind: domain.KindUse, Quantity: domain.One})
	assert.False(t, getRecommendation(t, withDate(typed, 3), "flour").Stale)
	assert.True(t, getRecommendation(t, withDate(typed, 4), "flour").Stale)

	later := shop.WithToday("2027-04-03")
	assert.Contains(t, getRecommendation(t, later, "oil").Reason.String(), "stale: it ends on 3 April 2026")
	assert.True(t, getPlan(t, later).Orders[0].Stale)
	assert.True(t, getCoverage(t, later, "oil", getDate(366)).Stale)
}

func TestUseIsInferredFromCounts(t *testing.T) {
	shop := ledgertest.New(t, goodFriday)
	shop.AddItem("napkins", "lead_time_days", "2")
	shop.Record(domain.KindCount, "napkins", "100", getDate(-10).String())
	shop.Record(domain.KindReceipt, "napkins", "50", getDate(-6).String())
	shop.Record(domain.KindCount, "napkins", "80", "")
	use, err := shop.Stock.GetConsumption(t.Context(), "napkins", 28)
	require.NoError(t, err)
	assert.Equal(t, "7", use.DailyMean.String())
	assert.True(t, use.UseInferred)

	advice := getRecommendation(t, shop, "napkins")
	assert.Equal(t, "21", advice.ExpectedUse.String())
	assert.Greater(t, float64(*advice.SafetyStock), 10.0, "one interval cannot show that use is steady")
	assert.Contains(t, advice.Reason.String(), "inferred")
	assert.False(t, *advice.OrderNow)

	// The book stock is still 80, and the estimated use of eight more days is 56.
	later := shop.WithToday(getDate(8).String())
	afterEightDays := getRecommendation(t, later, "napkins")
	assert.Equal(t, "24", afterEightDays.EstimatedStock.String())
	assert.True(t, *afterEightDays.OrderNow)
	assert.Greater(t, afterEightDays.ReorderPoint, advice.ReorderPoint)
	coverage := getCoverage(t, later, "napkins", getDate(14))
	assert.False(t, coverage.Enough)
	assert.True(t, coverage.UseInferred)
	assert.True(t, getPlan(t, later).Orders[0].UseInferred)
}

func TestSparseUsesDoNotPreventInference(t *testing.T) {
	shop := ledgertest.New(t, goodFriday)
	shop.AddItem("napkins", "lead_time_days", "2")
	shop.Record(domain.KindCount, "napkins", "250", getDate(-22).String())
	shop.Record(domain.KindUse, "napkins", "2", getDate(-20).String())
	shop.Record(domain.KindCount, "napkins", "180", getDate(-12).String())
	shop.Record(domain.KindUse, "napkins", "2", getDate(-10).String())
	shop.Record(domain.KindCount, "napkins", "110", getDate(-2).String())
	shop.Record(domain.KindUse, "napkins", "4", "")
	advice := getRecommendation(t, shop, "napkins")
	assert.True(t, advice.UseInferred)
	assert.Equal(t, "21", advice.ExpectedUse.String())
	assert.Equal(t, "96", advice.EstimatedStock.String())
}

func TestSingleCorrectingCountIsNotUse(t *testing.T) {
	shop := newSteadyShop(t, "1000")
	for day, count := range []string{"90", "79"} {
		shop = shop.WithToday(getDate(day + 1).String())
		shop.Record(domain.KindUse, "oil", "10", "")
		shop.Record(domain.KindCount, "oil", count, "")
	}
	assert.Equal(t, "30", getRecommendation(t, shop, "oil").ReorderPoint.String())
}

func TestLongGapIsNotZeroDemand(t *testing.T) {
	shop := newSteadyShop(t, "30").WithToday(getDate(200).String())
	shop.Record(domain.KindUse, "oil", "10", "")
	assert.InDelta(t, 2, getDaysOfCover(t, shop, "oil"), 0)
	assert.Equal(t, "30", getRecommendation(t, shop, "oil").ReorderPoint.String())
}
