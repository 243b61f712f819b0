package replenishment_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"inventory-mcp/app/extended/catalog"
	"inventory-mcp/app/extended/domain"
	"inventory-mcp/app/extended/i18n"
	"inventory-mcp/app/extended/importer"
	"inventory-mcp/app/extended/ledger"
	"inventory-mcp/app/extended/replenishment"
	"inventory-mcp/tests/ledgertest"
)

// The offsets from goodFriday of a Sunday and of the Saturday after it.
const (
	sunday       = 2
	nextSaturday = 8
)

// newWeeklyShop has 60 of "oil" on sunday, and imported uses with a daily mean of 10 through that day.
func newWeeklyShop(t *testing.T, use func(domain.Date) float64) *ledgertest.Fixture {
	t.Helper()
	shop := ledgertest.New(t, getDate(sunday).String())
	shop.AddItem("oil", "unit", "l", "lead_time_days", "2")
	shop.ImportSheet(ledgertest.NewMovementsSheet(formatUses("oil", 140, getDate(sunday), use)...))
	shop.Record(domain.KindCount, "oil", "60", "")
	return withDate(shop, nextSaturday)
}

func getAlternatingUse(date domain.Date) float64 { return float64(7 + 6*(date/3%2)) }

func TestUnrecordedUseIsSubtractedFromStock(t *testing.T) {
	shop := newWeeklyShop(t, newConstantUse(10))
	stock := getStock(t, shop, "oil")
	assert.Equal(t, "60", stock.Quantity.String())
	assert.Equal(t, "0", stock.EstimatedQuantity.String())
	assert.Equal(t, getDate(sunday), stock.RecordedThrough)
	assert.Equal(t, getDate(nextSaturday), stock.Today)
	line := getPlan(t, shop).Orders[0]
	assert.Equal(t, 30, line.Packs)
	assert.False(t, line.Stale)
	assert.Contains(t, line.Reason.String(), "recorded through Sunday 5 April. The books show 60 l, and an estimated 60 l")
	assert.Contains(t, line.Reason.Localize(i18n.NewPrinter(i18n.LanguageSpanish, "")), "registrado hasta el domingo 5 de abril")
	assert.Equal(t, 30, getPlan(t, withDate(shop, 30)).Orders[0].Packs, "lost demand must not be ordered")

	morning := withLiveClock(shop, getDate(nextSaturday).String()+" 07:00")
	assert.Equal(t, "10", getStock(t, morning, "oil").EstimatedQuantity.String())
	assert.Equal(t, "20", getCoverage(t, morning, "oil", getDate(nextSaturday+1)).ExpectedUse.String())
}

func TestCountEndsUnrecordedUse(t *testing.T) {
	shop := newWeeklyShop(t, newConstantUse(10))
	shop.Record(domain.KindCount, "oil", "80", getDate(nextSaturday-2).String()+" 07:00")
	assert.Equal(t, "50", getStock(t, shop, "oil").EstimatedQuantity.String(), "a morning count precedes its day's use")
	shop.Record(domain.KindCount, "oil", "60", "")
	assert.Equal(t, "60", getStock(t, shop, "oil").EstimatedQuantity.String())
	assert.Empty(t, getPlan(t, shop).Orders)
}

func TestReceiptAfterEstimatedShortageIsNotReducedByLostDemand(t *testing.T) {
	shop := withDate(newWeeklyShop(t, newConstantUse(10)), nextSaturday+5)
	shop.Record(domain.KindReceipt, "oil", "100", getDate(nextSaturday+4).String())
	assert.Equal(t, "80", getStock(t, shop, "oil").EstimatedQuantity.String())
	assert.True(t, getCoverage(t, shop, "oil", getDate(nextSaturday+13)).Enough)
	assert.False(t, getCoverage(t, shop, "oil", getDate(nextSaturday+14)).Enough)
}

func TestUseTypedForAnotherItemCoversNothing(t *testing.T) {
	shop := newWeeklyShop(t, newConstantUse(10))
	shop.AddItem("milk")
	recordDaily(t, shop, 20, getDate(nextSaturday), ledger.MovementRequest{Name: "milk", Kind: domain.KindUse, Quantity: domain.One})
	coverage := getCoverage(t, shop, "oil", getDate(nextSaturday+7))
	assert.Equal(t, "70", coverage.ExpectedUse.String())
	assert.False(t, coverage.Enough)
}

func TestSmallTypedUseDoesNotCoverUnimportedDays(t *testing.T) {
	shop := newWeeklyShop(t, newConstantUse(10))
	shop.Record(domain.KindUse, "oil", "2", getDate(nextSaturday-1).String())
	assert.Equal(t, "10", getStock(t, withDate(shop, nextSaturday-1), "oil").EstimatedQuantity.String())
	recordDaily(t, shop, 5, getDate(nextSaturday-1), ledger.MovementRequest{Name: "oil", Kind: domain.KindUse, Quantity: 8 * domain.One})
	assert.Equal(t, getDate(nextSaturday-1), getStock(t, shop, "oil").RecordedThrough)
}

func TestCountsBeforeNextImportDoNotSwitchToInference(t *testing.T) {
	shop := withDate(newSteadyShop(t, "5000"), 6)
	shop.Record(domain.KindCount, "oil", "100", getDate(2).String())
	shop.Record(domain.KindCount, "oil", "60", "")
	assert.Equal(t, "30", getRecommendation(t, shop, "oil").ReorderPoint.String())
}

func TestSkippedWeekIsReported(t *testing.T) {
	shop := withDate(newSteadyShop(t, "500"), 14)
	shop.ImportSheet(ledgertest.NewMovementsSheet(formatUses("oil", 7, getDate(14), newConstantUse(10))...))
	assert.Contains(t, getCoverage(t, shop, "oil", getDate(15)).Reason.String(), "recorded on 7 recent open days")
}

func TestExpiredLotDoesNotServeLaterUse(t *testing.T) {
	shop := newSteadyShop(t, "0")
	recordMovements(t, shop,
		ledger.MovementRequest{Name: "oil", Kind: domain.KindReceipt, Quantity: 200 * domain.One, Expires: getDate(1)},
		ledger.MovementRequest{Name: "oil", Kind: domain.KindReceipt, Quantity: 60 * domain.One, Expires: getDate(30)})
	later := withDate(shop, 6)
	assert.Equal(t, getDate(8), getStock(t, shop, "oil").RunsOut)
	assert.Equal(t, getDate(8), getStock(t, later, "oil").RunsOut)
	later.ImportSheet(ledgertest.NewMovementsSheet(formatUses("oil", 6, getDate(6), newConstantUse(10))...))
	assert.Equal(t, getDate(8), getStock(t, later, "oil").RunsOut)
	recordMovements(t, later, ledger.MovementRequest{Name: "oil", Kind: domain.KindWaste, Quantity: 190 * domain.One, Reason: domain.ReasonExpired})
	assert.Equal(t, getDate(30), getStock(t, later, "oil").Expires)
}

func TestPlannedDemandIsOrderedWithoutHistory(t *testing.T) {
	shop := ledgertest.NewWithFlour(t, goodFriday)
	shop.Record(domain.KindCount, "flour", "5", "")
	assert.Len(t, getPlan(t, shop).InsufficientData, 1)
	_, err := shop.Catalog.AddDemand(t.Context(), catalog.DemandRequest{Name: "flour", Quantity: 50 * domain.One, Date: getDate(2)})
	require.NoError(t, err)
	assert.Contains(t, getPlan(t, shop).Orders[0].Reason.String(), "(50 kg): you have 5 kg, below the planned demand of 50 kg")
}

func TestWeeklyTotalsAreSpreadOverTheirDays(t *testing.T) {
	shop := ledgertest.New(t, getDate(sunday).String())
	var lines []string
	for week := range 8 {
		lines = append(lines, getDate(sunday-7*week).String()+",oil,use,70")
	}
	_, err := shop.Importer.ImportSheet(t.Context(), ledgertest.NewMovementsSheet(lines...), importer.Options{})
	require.Error(t, err)
	_, err = shop.Importer.ImportSheet(t.Context(), ledgertest.NewMovementsSheet(lines...), importer.Options{Dates: importer.DatesPeriodEnd})
	require.NoError(t, err)
	shop.Record(domain.KindCount, "oil", "15", "")
	for _, until := range []string{"saturday", "Sat", "sábado", "SABADO", getDate(nextSaturday).String()} {
		coverage, err := shop.Replenishment.GetCoverage(t.Context(), "oil", until)
		require.NoError(t, err)
		assert.False(t, coverage.Enough)
		assert.InDelta(t, 60, float64(coverage.ExpectedUse), 0.01)
	}
	_, err = shop.Replenishment.GetCoverage(t.Context(), "oil", "soon")
	requireErrorCode(t, domain.CodeInvalidInput, err)
}

func TestUnrecordedUseAddsSafetyStock(t *testing.T) {
	shop := newWeeklyShop(t, getAlternatingUse)
	withDate(shop, sunday).Record(domain.KindReceipt, "oil", "100", "")
	assert.Greater(t, *getRecommendation(t, shop, "oil").SafetyStock, *getRecommendation(t, withDate(shop, sunday), "oil").SafetyStock)
}

func TestProbabilityIsLimitedByEvidence(t *testing.T) {
	getReason := func(shop *ledgertest.Fixture, dayOffset int) string {
		return getCoverage(t, withDate(shop, dayOffset), "oil", getDate(dayOffset+1)).Reason.String()
	}
	shop := newWeeklyShop(t, getAlternatingUse)
	withDate(shop, sunday).Record(domain.KindReceipt, "oil", "5000", "")
	assert.Contains(t, getReason(shop, sunday), "is over 99%")
	assert.Contains(t, getReason(shop, nextSaturday), "is at least 99%")
	assert.Contains(t, getReason(shop, 100), "is at least 95%")
	assert.Contains(t, getReason(newSteadyShop(t, "5000"), 0), "is at least 96%")
}

func TestAllAnswersAgreeOnRunOutDate(t *testing.T) {
	shop := newShopWithSaturdayPeak(t)
	shop.Record(domain.KindReceipt, "flour", "155", "")
	stock := getStock(t, shop, "flour")
	chart, err := shop.Replenishment.GetChart(t.Context(), "flour", 0)
	require.NoError(t, err)
	dayCount := int(stock.RunsOut - getDate(0))
	assert.Equal(t, 6, dayCount)
	assert.InDelta(t, float64(dayCount)-0.5, float64(*stock.DaysOfCover), 0.5)
	assert.Equal(t, "3.7", getStock(t, newBakery(t), "H25").DaysOfCover.String())
	assert.Equal(t, stock.DaysOfCover, chart.Line.DaysOfCover)
	assert.Positive(t, float64(chart.Ahead[dayCount-1].Expected))
	assert.Zero(t, chart.Ahead[dayCount].Expected)
	assert.Greater(t, float64(getCoverage(t, shop, "flour", stock.RunsOut-1).Probability), 0.5)
	assert.Less(t, float64(getCoverage(t, shop, "flour", stock.RunsOut).Probability), 0.5)
}

func TestExpiringStockIsNotCover(t *testing.T) {
	shop := newSteadyShop(t, "0")
	recordMovements(t, shop, ledger.MovementRequest{Name: "oil", Kind: domain.KindReceipt, Quantity: 200 * domain.One, Expires: getDate(3)})
	assert.True(t, getCoverage(t, shop, "oil", getDate(3)).Enough)
	coverage := getCoverage(t, shop, "oil", getDate(15))
	assert.False(t, coverage.Enough)
	assert.Equal(t, "120", coverage.ExpectedShortfall.String())
	assert.Equal(t, "170", coverage.ExpiringUnused.String())
	assert.Equal(t, "3", coverage.DaysOfCover.String())
	assert.Equal(t, getDate(3), coverage.Expires)
	assert.Equal(t, 10, *getRecommendation(t, withDate(shop, 1), "oil").SuggestedPacks)
}

func TestLowDemandDoesNotExtendExpiredStock(t *testing.T) {
	shop := withDate(newWeeklyShop(t, getAlternatingUse), sunday)
	recordMovements(t, shop, ledger.MovementRequest{Name: "oil", Kind: domain.KindCount, Quantity: 200 * domain.One, Expires: getDate(sunday + 5)})
	assert.True(t, getCoverage(t, shop, "oil", getDate(sunday+5)).Enough)
	assert.Zero(t, getCoverage(t, shop, "oil", getDate(sunday+6)).Probability)
}

func TestOldestLotIsUsedFirst(t *testing.T) {
	shop := newSteadyShop(t, "0", "shelf_life_days", "10")
	recordMovements(t, shop, ledger.MovementRequest{Name: "oil", Kind: domain.KindCount, Quantity: 15 * domain.One, Expires: getDate(4)})
	shop.Record(domain.KindReceipt, "oil", "500", "")
	assert.Equal(t, getDate(4), getStock(t, shop, "oil").Expires)
	later := withDate(shop, 2)
	assert.Equal(t, getDate(10), getStock(t, later, "oil").Expires)
	later.Record(domain.KindCount, "oil", "490", "")
	assert.Equal(t, getDate(10), getStock(t, later, "oil").Expires, "a count without a date must not renew the stock")
	assert.Equal(t, getDate(11), getStock(t, later, "oil").RunsOut)
}

func TestPlannedDemandIsOrderedAheadAndExcludedFromHistory(t *testing.T) {
	shop := newSteadyShop(t, "100")
	_, err := shop.Catalog.AddDemand(t.Context(), catalog.DemandRequest{Name: "oil", Quantity: 150 * domain.One, Date: getDate(3)})
	require.NoError(t, err)
	assert.Equal(t, 80, *getRecommendation(t, shop, "oil").SuggestedPacks)
	assert.Equal(t, "180", getCoverage(t, shop, "oil", getDate(3)).ExpectedUse.String())

	later := withDate(shop, 3)
	later.Record(domain.KindReceipt, "oil", "200", getDate(2).String())
	assert.Equal(t, "120", getStock(t, later, "oil").EstimatedQuantity.String())
	later.ImportSheet(ledgertest.NewMovementsSheet(append(formatUses("oil", 2, getDate(2), newConstantUse(10)), getDate(3).String()+",oil,use,160")...))
	assert.Equal(t, "30", getRecommendation(t, later, "oil").ReorderPoint.String())
}

func TestRecurringWasteCountsAsDemand(t *testing.T) {
	for _, testCase := range []struct {
		reason   string
		dayCount int
		isEnough bool
	}{{"damaged", 28, false}, {"", 12, false}, {"", 11, true}, {domain.ReasonExpired, 28, true}} {
		shop := newSteadyShop(t, "0")
		recordDaily(t, shop, testCase.dayCount, getDate(0), ledger.MovementRequest{Name: "oil", Kind: domain.KindWaste, Quantity: 3 * domain.One, Reason: testCase.reason})
		shop.Record(domain.KindCount, "oil", "31", "")
		assert.Equal(t, testCase.isEnough, getCoverage(t, shop, "oil", getDate(3)).Enough, testCase)
	}
}

func TestReturnReducesDemand(t *testing.T) {
	shop := newSteadyShop(t, "100")
	when := ledgertest.ParseTime(getDate(-3).String())
	recordMovements(t, shop,
		ledger.MovementRequest{Name: "oil", Kind: domain.KindUse, Quantity: 90 * domain.One, When: when},
		ledger.MovementRequest{Name: "oil", Kind: domain.KindReturn, Quantity: 90 * domain.One, When: when})
	assert.Equal(t, "30", getRecommendation(t, shop, "oil").ReorderPoint.String())
}

func TestMinimumIsFloorOfReorderPoint(t *testing.T) {
	shop := newSteadyShop(t, "50", "minimum", "200")
	for _, method := range []replenishment.Method{replenishment.MethodForecast, replenishment.MethodTextbook} {
		advice, err := shop.Replenishment.GetReorderPoint(t.Context(), "oil", replenishment.ReorderOptions{Method: method})
		require.NoError(t, err)
		assert.Equal(t, 150, *advice.SuggestedPacks)
		assert.Contains(t, advice.Reason.String(), "your minimum of 200 l")
	}
}

func TestHolidayIsLearnedFromEarlierYear(t *testing.T) {
	lastGoodFriday := ledgertest.ParseDate("2025-04-18")
	shop := ledgertest.New(t, getDate(-1).String())
	changeSettings(t, shop, catalog.SettingsChange{Country: new("mx")})
	shop.ImportSheet(ledgertest.NewMovementsSheet(append(formatUses("new", 60, getDate(-1), newConstantUse(10)),
		formatUses("old", 400, getDate(-1), func(date domain.Date) float64 {
			if date == lastGoodFriday {
				return 30
			}
			return 10
		})...)...))
	shop.Record(domain.KindCount, "old", "20", "")
	shop.Record(domain.KindCount, "new", "20", "")
	learned, unlearned := getCoverage(t, shop, "old", getDate(0)), getCoverage(t, shop, "new", getDate(0))
	assert.InDelta(t, 30, float64(learned.ExpectedUse), 3)
	assert.Contains(t, learned.Reason.String(), "allows for Good Friday")
	assert.Contains(t, learned.Reason.Localize(i18n.NewPrinter(i18n.LanguageSpanish, "MX")), "Viernes Santo")
	assert.InDelta(t, 10, float64(unlearned.ExpectedUse), 1)
	assert.Contains(t, unlearned.Reason.String(), "no history of Good Friday")
}
