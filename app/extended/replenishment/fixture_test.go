package replenishment_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"inventory-mcp/app/extended/catalog"
	"inventory-mcp/app/extended/domain"
	"inventory-mcp/app/extended/ledger"
	"inventory-mcp/app/extended/purchasing"
	"inventory-mcp/app/extended/replenishment"
	"inventory-mcp/app/extended/stock"
	"inventory-mcp/data"
	"inventory-mcp/tests/ledgertest"
)

const goodFriday = "2026-04-03"

// getDate returns goodFriday plus days.
func getDate(days int) domain.Date { return ledgertest.ParseDate(goodFriday) + domain.Date(days) }

func newBakery(t *testing.T) *ledgertest.Fixture {
	t.Helper()
	shop := ledgertest.New(t, goodFriday)
	items := strings.Split(strings.TrimSpace(string(data.BakeryItems)), "\n")
	for _, row := range items[1:] {
		var fields []string
		for i, cell := range strings.Split(row, ",") {
			fields = append(fields, strings.Split(items[0], ",")[i], cell)
		}
		shop.AddItem("", fields...)
	}
	var lines []string
	for _, row := range strings.Split(strings.TrimSpace(string(data.BakeryMovements)), "\n")[1:] {
		cells := strings.Split(row, ",")
		lines = append(lines, strings.TrimSuffix(cells[0]+","+cells[1]+"/"+strings.Join(cells[2:6], ","), ","))
	}
	shop.ImportSheet(ledgertest.NewMovementsSheet(lines...))
	return shop
}

// formatUses returns a sheet line for each of the days that end on last, except for a use of zero.
func formatUses(name string, days int, last domain.Date, use func(domain.Date) float64) []string {
	var lines []string
	for date := last - domain.Date(days) + 1; date <= last; date++ {
		if quantity := use(date); quantity > 0 {
			lines = append(lines, fmt.Sprintf("%s,%s,use,%v", date, name, quantity))
		}
	}
	return lines
}

func newConstantUse(quantity float64) func(domain.Date) float64 {
	return func(domain.Date) float64 { return quantity }
}

// newSteadyShop imports a use of 10 of "oil" on each of 28 days. With its lead time of 2, the reorder point is 30.
func newSteadyShop(t *testing.T, stock string, fields ...string) *ledgertest.Fixture {
	t.Helper()
	shop := ledgertest.New(t, goodFriday)
	shop.AddItem("oil", append([]string{"unit", "l", "lead_time_days", "2"}, fields...)...)
	shop.ImportSheet(ledgertest.NewMovementsSheet(formatUses("oil", 28, getDate(0), newConstantUse(10))...))
	shop.Record(domain.KindCount, "oil", stock, "")
	return shop
}

func withLiveClock(shop *ledgertest.Fixture, dateTime string) *ledgertest.Fixture {
	return shop.WithClock(stock.Clock{Now: func() time.Time { return ledgertest.ParseTime(dateTime).At.Time() }})
}

func getRecommendation(t *testing.T, shop *ledgertest.Fixture, name string) replenishment.ReorderRecommendation {
	t.Helper()
	advice, err := shop.Replenishment.GetReorderPoint(t.Context(), name, replenishment.ReorderOptions{})
	require.NoError(t, err)
	return advice
}

func getCoverage(t *testing.T, shop *ledgertest.Fixture, name string, until domain.Date) replenishment.Coverage {
	t.Helper()
	coverage, err := shop.Replenishment.GetCoverage(t.Context(), name, until.String())
	require.NoError(t, err)
	return coverage
}

func getPlan(t *testing.T, shop *ledgertest.Fixture) replenishment.Plan {
	t.Helper()
	plan, err := shop.Replenishment.GetPlan(t.Context(), "")
	require.NoError(t, err)
	return plan
}

func placeOrder(t *testing.T, shop *ledgertest.Fixture, request purchasing.CreateOrderRequest) stock.OrderSummary {
	t.Helper()
	orders, err := shop.Purchasing.CreateOrders(t.Context(), request)
	require.NoError(t, err)
	return orders[0]
}

func changeSettings(t *testing.T, shop *ledgertest.Fixture, change catalog.SettingsChange) {
	t.Helper()
	_, err := shop.Catalog.ChangeSettings(t.Context(), change)
	require.NoError(t, err)
}

func setField(t *testing.T, shop *ledgertest.Fixture, name string, field domain.Field, text string) {
	t.Helper()
	_, err := shop.Catalog.EditItem(t.Context(), catalog.EditItemRequest{Name: name, Values: []domain.FieldValue{{Field: field, Text: text}}})
	require.NoError(t, err)
}

func setDeliveryDays(t *testing.T, shop *ledgertest.Fixture, supplier, days string) {
	t.Helper()
	weekdays, err := domain.ParseWeekdays(days)
	require.NoError(t, err)
	_, err = shop.Catalog.SaveSupplier(t.Context(), catalog.SupplierRequest{Name: supplier, DeliveryDays: &weekdays})
	require.NoError(t, err)
}

func recordMovements(t *testing.T, shop *ledgertest.Fixture, requests ...ledger.MovementRequest) {
	t.Helper()
	_, err := ledger.Write(t.Context(), shop.Ledger, func(w ledger.WriteTx) (result ledger.MovementResult, err error) {
		for index := 0; index < len(requests) && err == nil; index++ {
			result, err = w.RecordMovement(requests[index], 0)
		}
		return result, err
	})
	require.NoError(t, err)
}

// recordDaily records request on each of the dayCount days that end on lastDate.
func recordDaily(t *testing.T, shop *ledgertest.Fixture, dayCount int, lastDate domain.Date, request ledger.MovementRequest) {
	t.Helper()
	requests := make([]ledger.MovementRequest, dayCount)
	for index := range requests {
		request.When, request.Force = ledgertest.ParseTime((lastDate - domain.Date(dayCount-1-index)).String()), true
		requests[index] = request
	}
	recordMovements(t, shop, requests...)
}

func getStock(t *testing.T, shop *ledgertest.Fixture, name string) stock.Stock {
	t.Helper()
	result, err := shop.Stock.GetStock(t.Context(), name)
	require.NoError(t, err)
	return result
}

// withDate returns shop as of the close of getDate(dayOffset).
func withDate(shop *ledgertest.Fixture, dayOffset int) *ledgertest.Fixture {
	return shop.WithToday(getDate(dayOffset).String())
}

func requireErrorCode(t *testing.T, code string, err error) {
	t.Helper()
	var domainError *domain.Error
	require.ErrorAs(t, err, &domainError)
	require.Equal(t, code, domainError.Code)
}
