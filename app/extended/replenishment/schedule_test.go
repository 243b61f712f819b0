package replenishment_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"inventory-mcp/app/extended/domain"
	"inventory-mcp/app/extended/ledger"
	"inventory-mcp/app/extended/purchasing"
	"inventory-mcp/app/extended/replenishment"
	"inventory-mcp/tests/ledgertest"
)

func newTuesdayShop(t *testing.T, quantity string) *ledgertest.Fixture {
	t.Helper()
	shop := newSteadyShop(t, quantity, "supplier", "Mill")
	setDeliveryDays(t, shop, "Mill", "tue")
	return shop
}

func TestOrderIsSuggestedOnLastReviewBeforeDelivery(t *testing.T) {
	shop := newTuesdayShop(t, "60")
	for _, dayOffset := range []int{0, 1} {
		plan := getPlan(t, withDate(shop, dayOffset))
		require.Empty(t, plan.Orders)
		assert.Equal(t, getDate(sunday), plan.OrderLater[0].OrderOn)
	}
	onSunday := withDate(shop, sunday)
	line := getPlan(t, onSunday).Orders[0]
	assert.Equal(t, getDate(4), line.Arrives)
	assert.Equal(t, "90", line.ReorderPoint.String())
	assert.Equal(t, 50, line.Packs)
	assert.Contains(t, line.Reason.String(), "until the following delivery, on Tuesday 14 April")

	missed := getPlan(t, withDate(shop, sunday+1)).OrderLater[0]
	assert.Contains(t, missed.Reason.String(), "before the delivery due on Tuesday 14 April")

	assert.Equal(t, getDate(4), placeOrder(t, onSunday, purchasing.CreateOrderRequest{Name: "oil", Packs: 50}).Due)
	assert.Empty(t, getPlan(t, onSunday).Orders)
}

func TestOrderForFollowingDeliveryDoesNotCoverWeekBefore(t *testing.T) {
	shop := withDate(newTuesdayShop(t, "60"), sunday)
	placeOrder(t, shop, purchasing.CreateOrderRequest{Name: "oil", Packs: 500, Due: getDate(11)})
	assert.Equal(t, 40, getPlan(t, shop).Orders[0].Packs)
}

func recordDeliveries(t *testing.T, shop *ledgertest.Fixture, firstOrderOffset, leadDays int) {
	t.Helper()
	for week := range 3 {
		orderDate := getDate(firstOrderOffset + 7*week)
		placeOrder(t, shop, purchasing.CreateOrderRequest{Name: "oil", Packs: 5, When: ledgertest.ParseTime(orderDate.String())})
		shop.Record(domain.KindReceipt, "oil", "5", (orderDate + domain.Date(leadDays)).String())
	}
}

func TestWaitForDeliveryDayIsNotLeadTime(t *testing.T) {
	for name, testCase := range map[string]struct {
		firstOrderOffset, leadDays int
		expected                   string
	}{"ordered on Wednesday": {-23, 6, "2"}, "entered a day late": {-23, 7, "2"}, "ordered on Sunday, missed a delivery": {-26, 9, "3"}} {
		shop := newTuesdayShop(t, "100")
		recordDeliveries(t, shop, testCase.firstOrderOffset, testCase.leadDays)
		advice := getRecommendation(t, shop, "oil")
		assert.Equal(t, 3, advice.MeasuredDeliveries, name)
		assert.Equal(t, testCase.expected, advice.LeadTimeDays.String(), name)
	}
}

func TestTypedLeadTimeReplacesMeasuredOne(t *testing.T) {
	shop := newSteadyShop(t, "100")
	recordDeliveries(t, shop, -20, 2)
	require.Equal(t, 3, getRecommendation(t, shop, "oil").MeasuredDeliveries)
	setField(t, shop, "oil", domain.FieldLeadTimeDays, "10")
	assert.Equal(t, "10", getRecommendation(t, shop, "oil").LeadTimeDays.String())
	later := withDate(shop, 20)
	recordDeliveries(t, later, 1, 4)
	assert.Equal(t, "4", getRecommendation(t, later, "oil").LeadTimeDays.String())
}

func TestOrderIsLimitedToShelfLife(t *testing.T) {
	for packSize, expected := range map[int]int{5: 4, 50: 1} {
		shop := newSteadyShop(t, "0", "shelf_life_days", "2", "usual_order_packs", "20", "pack_size", fmt.Sprint(packSize))
		line := getPlan(t, shop).Orders[0]
		assert.Equal(t, expected, line.Packs)
		assert.Contains(t, line.Reason.String(), "shelf life of 2 days")
		placeOrder(t, shop, purchasing.CreateOrderRequest{Name: "oil", Packs: line.Packs})
		assert.Empty(t, getPlan(t, shop).Orders)
	}
}

func TestBacktestFollowsDeliveryDays(t *testing.T) {
	comparison, err := newTuesdayShop(t, "0").Replenishment.ComparePolicies(t.Context(), "oil", replenishment.PolicyOverrides{})
	require.NoError(t, err)
	assert.Equal(t, 21, comparison.Days)
	assert.Equal(t, 3, comparison.Policies[2].Orders)
	assert.Zero(t, comparison.Policies[2].ShortageDays)
}

// simulatedItem is the true state of an item, which the ledger learns only from imports and receipts.
type simulatedItem struct {
	dailyMean, stock float64
	deliveries       map[domain.Date]float64
}

// TestWeeklyImportsLoseLittleDemand orders every line of the plan each evening for eight weeks.
// Sales are imported only on Sundays, and the suppliers deliver on fixed weekdays.
func TestWeeklyImportsLoseLittleDemand(t *testing.T) {
	const historyDayCount, runDayCount = 126, 56
	random := rand.New(rand.NewPCG(1, 2)) //nolint:gosec // Test data must be reproducible.
	weekdayFactors := [7]float64{1.3, 0.7, 0.8, 0.8, 0.9, 1.1, 1.4}
	drawDemand := func(item *simulatedItem, date domain.Date) float64 {
		return math.Round(item.dailyMean * weekdayFactors[date.Weekday()] * math.Exp(0.3*random.NormFloat64()-0.045))
	}
	shop := ledgertest.New(t, getDate(sunday).String())
	schedules := []string{"mon,wed,fri", "tue", "tue,fri", "thu"}
	items, names, sales := map[string]*simulatedItem{}, []string{}, []string{}
	for index := range 2 * len(schedules) {
		name, supplier, dailyMean := fmt.Sprint("item ", index), fmt.Sprint("supplier ", index%len(schedules)), float64(4+10*index)
		items[name], names = &simulatedItem{dailyMean, 9 * dailyMean, map[domain.Date]float64{}}, append(names, name)
		shop.AddItem(name, "supplier", supplier, "lead_time_days", "2", "pack_size", fmt.Sprint(dailyMean/2))
		setDeliveryDays(t, shop, supplier, schedules[index%len(schedules)])
		shop.Record(domain.KindCount, name, fmt.Sprint(items[name].stock), "")
		sales = append(sales, formatUses(name, historyDayCount, getDate(sunday), func(date domain.Date) float64 { return drawDemand(items[name], date) })...)
	}
	shop.ImportSheet(ledgertest.NewMovementsSheet(sales...))
	sales = nil

	// The totals are in days of each item's mean demand, so that all items have the same weight.
	var lostDemand, totalDemand, stockDays float64
	for today := getDate(sunday + 1); today <= getDate(sunday+runDayCount); today++ {
		shop = shop.WithToday(today.String())
		var receipts []ledger.MovementRequest
		for _, name := range names {
			item := items[name]
			if quantity := item.deliveries[today]; quantity > 0 {
				item.stock += quantity
				receipts = append(receipts, ledger.MovementRequest{
					Name: name, Kind: domain.KindReceipt, Quantity: domain.NewDecimal(quantity), When: ledgertest.ParseTime(today.String() + " 07:00"),
				})
			}
			demand := drawDemand(item, today)
			sold := min(demand, item.stock)
			item.stock -= sold
			lostDemand, totalDemand, stockDays = lostDemand+(demand-sold)/item.dailyMean, totalDemand+demand/item.dailyMean, stockDays+item.stock/item.dailyMean
			sales = append(sales, formatUses(name, 1, today, newConstantUse(sold))...)
		}
		recordMovements(t, shop, receipts...)
		if today.Weekday() == time.Sunday {
			shop.ImportSheet(ledgertest.NewMovementsSheet(sales...))
			sales = nil
		}
		for _, line := range getPlan(t, shop).Orders {
			placeOrder(t, shop, purchasing.CreateOrderRequest{Name: line.Name, Packs: line.Packs})
			items[line.Name].deliveries[line.Arrives] += line.Quantity.Float()
		}
	}
	assert.Less(t, lostDemand/totalDemand, 0.01)
	assert.Less(t, stockDays/runDayCount/float64(len(items)), 6.0)
}
