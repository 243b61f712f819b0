package replenishment_test

import (
	"encoding/json/v2"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"inventory-mcp/app/extended/catalog"
	"inventory-mcp/app/extended/domain"
	"inventory-mcp/app/extended/purchasing"
	"inventory-mcp/app/extended/replenishment"
	"inventory-mcp/tests/ledgertest"
)

func TestForecastAndTextbookDifferOnSampleFlour(t *testing.T) {
	shop := newBakery(t)
	forecast := getRecommendation(t, shop, "H25")
	assert.InDelta(t, 146, float64(forecast.ReorderPoint), 0.2)
	assert.True(t, *forecast.OrderNow)
	assert.Equal(t, 6, *forecast.SuggestedPacks)
	assert.Equal(t, "2026-04-08", forecast.RunsOut.String())

	textbook, err := shop.Replenishment.GetReorderPoint(t.Context(), "H25", replenishment.ReorderOptions{Method: replenishment.MethodTextbook})
	require.NoError(t, err)
	assert.Equal(t, "93.8", textbook.ReorderPoint.Round(1).String())
	assert.False(t, *textbook.OrderNow)
	assert.Zero(t, *textbook.SuggestedPacks)
}

func TestOrderIsInWholePacks(t *testing.T) {
	shop := newSteadyShop(t, "10", "pack_size", "10", "lead_time_days", "4")
	advice := getRecommendation(t, shop, "oil")
	assert.Equal(t, 4, *advice.SuggestedPacks)
	assert.Equal(t, "40", advice.SuggestedQuantity.String())
}

func TestOverridesAreCheckedAndApplied(t *testing.T) {
	shop := newSteadyShop(t, "100")
	advice, err := shop.Replenishment.GetReorderPoint(t.Context(), "oil", replenishment.ReorderOptions{LeadTimeDays: new(365), Days: new(7)})
	require.NoError(t, err)
	assert.Equal(t, "3660", advice.ReorderPoint.String())
	assert.Equal(t, 7, advice.HistoryDays)
	assert.Equal(t, "30", getRecommendation(t, shop, "oil").ReorderPoint.String())

	for field, options := range map[string]replenishment.ReorderOptions{
		"method": {Method: replenishment.MethodMinimum}, "days": {Days: new(0)},
		"service_level": {ServiceLevel: new(domain.One)}, "lead_time_days": {LeadTimeDays: new(-1)},
	} {
		_, err := shop.Replenishment.GetReorderPoint(t.Context(), "oil", options)
		var inputError *domain.Error
		require.ErrorAs(t, err, &inputError)
		assert.Contains(t, inputError.Error(), field)
	}
}

func TestUnknownStockGivesReorderPointOnly(t *testing.T) {
	shop := ledgertest.New(t, goodFriday)
	shop.ImportSheet(ledgertest.NewMovementsSheet(formatUses("buns", 20, getDate(0), newConstantUse(10))...))
	_, err := shop.Replenishment.GetReorderPoint(t.Context(), "buns", replenishment.ReorderOptions{})
	requireErrorCode(t, "lead_time_unknown", err)
	_, err = shop.Replenishment.GetCoverage(t.Context(), "buns", getDate(1).String())
	requireErrorCode(t, "stock_unknown", err)

	advice, err := shop.Replenishment.GetReorderPoint(t.Context(), "buns", replenishment.ReorderOptions{LeadTimeDays: new(1)})
	require.NoError(t, err)
	encoded, err := json.Marshal(advice)
	require.NoError(t, err)
	assert.Contains(t, string(encoded), `"reorder_point":20,`)
	for _, unknown := range []string{"order_now", "suggested_packs", `"stock"`, "runs_out", "days_of_cover"} {
		assert.NotContains(t, string(encoded), unknown)
	}
}

func TestMinimumReplacesMissingForecast(t *testing.T) {
	shop := newSteadyShop(t, "12", "lead_time_days", "", "minimum", "15")
	shop.AddItem("new", "minimum", "10", "pack_size", "4", "lead_time_days", "1")
	shop.Record(domain.KindCount, "new", "3", "")
	for name, packs := range map[string]int{"oil": 3, "new": 2} {
		advice := getRecommendation(t, shop, name)
		assert.Equal(t, replenishment.MethodMinimum, advice.Method)
		assert.Equal(t, packs, *advice.SuggestedPacks)
		assert.Contains(t, advice.Reason.String(), "your minimum")
		assert.Nil(t, advice.SafetyStock)
	}
	_, err := shop.Replenishment.GetReorderPoint(t.Context(), "new", replenishment.ReorderOptions{Method: replenishment.MethodTextbook})
	requireErrorCode(t, "not_enough_history", err)
}

func TestNegativeStockCountsAsZero(t *testing.T) {
	shop := newSteadyShop(t, "0")
	shop.ImportSheet(ledgertest.NewMovementsSheet(goodFriday + " 23:59:59,oil,adjustment,-500"))
	advice := getRecommendation(t, shop, "oil")
	assert.Equal(t, 30, *advice.SuggestedPacks)
	assert.Contains(t, advice.Reason.String(), "-500 l")
}

func TestZeroLeadTimeCoversOneDay(t *testing.T) {
	shop := newSteadyShop(t, "4", "lead_time_days", "0")
	changeSettings(t, shop, catalog.SettingsChange{ReviewDays: new(0)})
	assert.Equal(t, 6, *getRecommendation(t, shop, "oil").SuggestedPacks)
}

func TestMeasuredLeadTimeReplacesTypedOne(t *testing.T) {
	shop := newSteadyShop(t, "100")
	recordDelivery := func(ordered, leadDays int) {
		order := placeOrder(t, shop, purchasing.CreateOrderRequest{Name: "oil", Packs: 5, When: ledgertest.ParseTime(getDate(ordered).String())})
		_, err := shop.Purchasing.ReceiveOrder(t.Context(), purchasing.ReceiveOrderRequest{OrderID: order.ID, When: ledgertest.ParseTime(getDate(ordered + leadDays).String())})
		require.NoError(t, err)
	}
	recordDelivery(-26, 3)
	recordDelivery(-22, 3)
	recordDelivery(-18, 0)
	assert.Equal(t, "30", getRecommendation(t, shop, "oil").ReorderPoint.String(), "an order entered on its day of arrival is not measured")
	recordDelivery(-16, 3)
	assert.Equal(t, "40", getRecommendation(t, shop, "oil").ReorderPoint.String())

	recordDelivery(-12, 3)
	recordDelivery(-8, 6)
	advice := getRecommendation(t, shop, "oil")
	assert.Equal(t, "70", advice.ReorderPoint.String(), "one late delivery in five must be covered at 95%")
	assert.Equal(t, "3.6", advice.LeadTimeDays.String())
	assert.Equal(t, 5, advice.MeasuredDeliveries)
	assert.Equal(t, getDate(3), placeOrder(t, shop, purchasing.CreateOrderRequest{Name: "oil", Packs: 1}).Due)
}

func newShopWithSaturdayPeak(t *testing.T) *ledgertest.Fixture {
	t.Helper()
	shop := ledgertest.New(t, goodFriday)
	shop.AddItem("flour", "unit", "kg", "lead_time_days", "1")
	shop.ImportSheet(ledgertest.NewMovementsSheet(formatUses("flour", 56, getDate(0), func(date domain.Date) float64 {
		if date.Weekday() == time.Saturday {
			return 80
		}
		return 30
	})...))
	shop.Record(domain.KindCount, "flour", "60", goodFriday+" 20:00")
	return shop
}

func TestCoverageUsesWeekdayProfile(t *testing.T) {
	shop := newShopWithSaturdayPeak(t)
	for _, fixture := range []*ledgertest.Fixture{shop, withLiveClock(shop, goodFriday+" 21:00"), withLiveClock(shop, "2026-04-04 06:00")} {
		coverage := getCoverage(t, fixture, "flour", getDate(1))
		assert.False(t, coverage.Enough)
		assert.InDelta(t, 20, float64(coverage.ExpectedShortfall), 3)
		assert.Less(t, float64(coverage.Probability), 0.1)
		assert.Equal(t, getDate(1), coverage.RunsOut)
	}
}

func TestClosedDaysHaveNoDemand(t *testing.T) {
	shop := newShopWithSaturdayPeak(t)
	changeSettings(t, shop, catalog.SettingsChange{Close: []domain.Date{getDate(1)}})
	closedToday := withLiveClock(shop, "2026-04-04 10:00")
	assert.Zero(t, getCoverage(t, closedToday, "flour", getDate(1)).ExpectedUse)
	coverage := getCoverage(t, closedToday, "flour", getDate(2))
	assert.True(t, coverage.Enough)
	assert.InDelta(t, 30, float64(coverage.ExpectedUse), 2)
	assert.InDelta(t, 60, float64(*getRecommendation(t, closedToday, "flour").ExpectedUse), 3)
}

func TestCoverageCountsOnlyDeliveriesInTime(t *testing.T) {
	shop := newSteadyShop(t, "25")
	assert.True(t, getCoverage(t, shop, "oil", getDate(2)).Enough)
	assert.Equal(t, "25", getCoverage(t, shop, "oil", getDate(5)).ExpectedShortfall.String())

	tooLate := placeOrder(t, shop, purchasing.CreateOrderRequest{Name: "oil", Packs: 100, Due: getDate(5)})
	gap := getCoverage(t, shop, "oil", getDate(6))
	assert.False(t, gap.Enough)
	assert.Equal(t, "15", gap.ExpectedShortfall.String())
	assert.Contains(t, getRecommendation(t, shop, "oil").Reason.String(), "before the delivery due on Wednesday 8 April")
	_, err := shop.Purchasing.CancelOrder(t.Context(), tooLate.ID)
	require.NoError(t, err)

	placeOrder(t, shop, purchasing.CreateOrderRequest{Name: "oil", Packs: 100})
	inTime := getCoverage(t, shop, "oil", getDate(6))
	assert.True(t, inTime.Enough)
	assert.Equal(t, "100", inTime.DeliveriesDue.String())

	overdue := getCoverage(t, shop.WithToday(getDate(3).String()), "oil", getDate(6))
	assert.False(t, overdue.Enough)
	assert.Zero(t, overdue.DeliveriesDue)

	for _, until := range []domain.Date{getDate(-1), getDate(367)} {
		_, err := shop.Replenishment.GetCoverage(t.Context(), "oil", until.String())
		require.ErrorContains(t, err, "until must be from today")
	}
}

func TestPartialDeliveryDoesNotIncreaseLeadTime(t *testing.T) {
	shop := newSteadyShop(t, "100", "supplier", "Mill", "lead_time_days", "5")
	for week, quantity := range []string{"48", "50", "50", "50"} {
		placeOrder(t, shop, purchasing.CreateOrderRequest{Name: "oil", Packs: 50, When: ledgertest.ParseTime(getDate(7*week - 26).String())})
		shop.Record(domain.KindReceipt, "oil", quantity, getDate(7*week-24).String())
	}
	assert.Equal(t, "2", getRecommendation(t, shop, "oil").LeadTimeDays.String())

	setField(t, shop, "oil", domain.FieldSupplier, "Press")
	assert.Equal(t, "5", getRecommendation(t, shop, "oil").LeadTimeDays.String(), "a new supplier has not been measured")
}

func TestOrderDueLaterIsExcludedFromPosition(t *testing.T) {
	shop := newSteadyShop(t, "20")
	placeOrder(t, shop, purchasing.CreateOrderRequest{Name: "oil", Packs: 100, Due: getDate(4)})
	advice := getRecommendation(t, shop, "oil")
	assert.Equal(t, 10, *advice.SuggestedPacks)
	assert.Contains(t, advice.Reason.String(), "leaves out 100 l on order")
	assert.False(t, *getRecommendation(t, shop.WithToday(getDate(1).String()), "oil").OrderNow, "it is now due within the days to cover")
}
