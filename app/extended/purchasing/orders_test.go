package purchasing_test

import (
	"errors"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"inventory-mcp/app/extended/domain"
	"inventory-mcp/app/extended/i18n"
	"inventory-mcp/app/extended/purchasing"
	"inventory-mcp/app/extended/stock"
	"inventory-mcp/tests/ledgertest"
)

func getOnOrder(t *testing.T, fixture *ledgertest.Fixture) string {
	t.Helper()
	result, err := fixture.Stock.GetStock(t.Context(), "flour")
	require.NoError(t, err)
	return result.OnOrder.String()
}

func newCountedFixture(t *testing.T) *ledgertest.Fixture {
	t.Helper()
	fixture := ledgertest.NewWithFlour(t, ledgertest.Friday)
	fixture.Record(domain.KindCount, "flour", "10", "2026-03-01")
	return fixture
}

// newOrderedFixture has order 1 from the mill, with the lines 1 and 3, and order 2 from the dairy.
func newOrderedFixture(t *testing.T) *ledgertest.Fixture {
	t.Helper()
	fixture := newCountedFixture(t)
	fixture.AddItem("sugar", "unit", "kg", "supplier", "Mill", "pack_name", "25 kg sack")
	fixture.AddItem("milk", "unit", "l", "supplier", "Lácteos Díaz", "pack_name", "crate", "pack_size", "12", "lead_time_days", "1")
	_, err := fixture.Purchasing.CreateOrders(t.Context(),
		purchasing.CreateOrderRequest{Name: "flour", Packs: 2}, purchasing.CreateOrderRequest{Name: "milk", Packs: 3}, purchasing.CreateOrderRequest{Name: "sugar", Packs: 40})
	require.NoError(t, err)
	return fixture
}

func listOrderIDs(t *testing.T, fixture *ledgertest.Fixture, query stock.OrderQuery) (ids []int64) {
	t.Helper()
	page, err := fixture.Stock.ListOrders(t.Context(), query)
	require.NoError(t, err)
	for _, order := range page.Orders {
		ids = append(ids, order.OrderID)
	}
	return ids
}

func TestOrderTextIsTranslatedAndNeverMultipliesAPackNameByUnits(t *testing.T) {
	fixture := newOrderedFixture(t)
	order, err := fixture.Stock.GetSupplierOrder(t.Context(), 3)
	require.NoError(t, err)
	assert.Equal(t, "To: Mill\nOrder of 2026-03-06\n\nPlease send:\n- flour (H25): 2 packs of 25 kg (50 kg)\n- sugar: 40 kg\n\n"+
		"Please confirm the delivery date. Thank you.\n", order.Text.String())
	assert.Contains(t, order.Text.Localize(i18n.NewPrinter(i18n.LanguageSpanish, "")), "Por favor, envíen:\n- flour (H25): 2 paquetes de 25 kg (50 kg)\n")
}

func TestOpenOrdersAreFilteredAndSortedByDueDate(t *testing.T) {
	fixture := newOrderedFixture(t)
	assert.Equal(t, []int64{2, 1, 3}, listOrderIDs(t, fixture, stock.OrderQuery{}))
	assert.Equal(t, []int64{2}, listOrderIDs(t, fixture, stock.OrderQuery{Supplier: "lacteos"}))
	assert.Equal(t, []int64{1}, listOrderIDs(t, fixture, stock.OrderQuery{Name: "H25"}))
	assert.Equal(t, []int64{2}, listOrderIDs(t, fixture, stock.OrderQuery{DueBy: "saturday"}))
	assert.Equal(t, []int64{3}, listOrderIDs(t, fixture, stock.OrderQuery{Cursor: "2"}))
	page, err := fixture.Stock.ListSupplierOrders(t.Context(), "", 1, 1)
	require.NoError(t, err)
	assert.Equal(t, []int{2, 2}, []int{page.Total, len(page.Orders[0].Lines)})
}

func TestWholeOrderIsCancelledReopenedAndReceived(t *testing.T) {
	fixture := newOrderedFixture(t)
	_, err := fixture.Purchasing.ReceiveOrder(t.Context(), purchasing.ReceiveOrderRequest{OrderID: 1, Packs: new(1)})
	require.NoError(t, err)
	_, err = fixture.Purchasing.CancelSupplierOrder(t.Context(), 3)
	require.NoError(t, err)
	assert.Equal(t, []int64{2}, listOrderIDs(t, fixture, stock.OrderQuery{}))
	_, err = fixture.Purchasing.ReceiveSupplierOrder(t.Context(), purchasing.ReceiveOrderRequest{OrderID: 1})
	assert.Equal(t, "order_closed", domain.GetCode(err))

	_, err = fixture.Purchasing.ReopenSupplierOrder(t.Context(), 1)
	require.NoError(t, err)
	assert.Equal(t, "25", getOnOrder(t, fixture))
	_, err = fixture.Purchasing.ReopenOrders(t.Context(), 1)
	assert.Equal(t, "order_not_cancelled", domain.GetCode(err))
	_, err = fixture.Purchasing.ReceiveSupplierOrder(t.Context(), purchasing.ReceiveOrderRequest{OrderID: 1})
	require.NoError(t, err)
	assert.Equal(t, []string{"60", "40", "unknown"}, []string{fixture.GetQuantity("flour"), fixture.GetQuantity("sugar"), fixture.GetQuantity("milk")})
	fixture.RequireConsistent()
}

func TestOutdatedAndUnusualAmountsAreRefused(t *testing.T) {
	fixture, shown := newOrderedFixture(t), new(25*domain.One)
	_, err := fixture.Purchasing.ReceiveOrders(t.Context(),
		purchasing.ReceiveOrderRequest{OrderID: 1, ExpectedOutstanding: shown},
		purchasing.ReceiveOrderRequest{OrderID: 2},
		purchasing.ReceiveOrderRequest{OrderID: 3, Quantity: new(400 * domain.One), RefuseUnusual: true})
	lineErrors, _ := errors.AsType[domain.LineErrors](err)
	require.Len(t, lineErrors, 2)
	assert.Equal(t, purchasing.CodeOutdated, lineErrors[0].Err.Code)
	require.EqualError(t, lineErrors[1].Err, "sugar: 400 kg is 10 times the quantity on order (40 kg). Is that right?")
	assert.Equal(t, "unknown", fixture.GetQuantity("milk"))

	_, err = fixture.Purchasing.CancelOrders(t.Context(), purchasing.CancelOrderRequest{OrderID: 1, ExpectedOutstanding: shown})
	assert.Equal(t, purchasing.CodeOutdated, domain.GetCode(err))
	_, err = fixture.Purchasing.CreateOrders(t.Context(), purchasing.CreateOrderRequest{Name: "flour", Packs: 1, ExpectedOnOrder: shown})
	assert.Equal(t, purchasing.CodeOutdated, domain.GetCode(err))
	assert.Equal(t, "50", getOnOrder(t, fixture))
}

func TestNamedLineIsReceivedInParts(t *testing.T) {
	fixture := newCountedFixture(t)
	fixture.OrderFlour(1, ledgertest.Monday)
	order := fixture.OrderFlour(4, ledgertest.Tuesday)
	assert.True(t, order.Overdue)

	_, err := fixture.Purchasing.ReceiveOrder(t.Context(), purchasing.ReceiveOrderRequest{OrderID: order.ID, When: ledgertest.ParseTime(ledgertest.Monday)})
	require.ErrorContains(t, err, "before order 2 was placed")
	first, err := fixture.Purchasing.ReceiveOrder(t.Context(), purchasing.ReceiveOrderRequest{OrderID: order.ID, Packs: new(1), When: ledgertest.ParseTime(ledgertest.Wednesday)})
	require.NoError(t, err)
	assert.Equal(t, "75", first.Filled[0].Outstanding.String())

	second, err := fixture.Purchasing.ReceiveOrder(t.Context(), purchasing.ReceiveOrderRequest{OrderID: order.ID})
	require.NoError(t, err)
	assert.Equal(t, ledgertest.Friday, second.Filled[0].ClosedAt.Date().String())
	assert.Equal(t, []string{"110", "25"}, []string{fixture.GetQuantity("flour"), getOnOrder(t, fixture)})
}
