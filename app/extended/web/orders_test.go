package web_test

import (
	"net/http"
	"strconv"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"inventory-mcp/app/extended/purchasing"
	"inventory-mcp/tests/ledgertest"
)

func TestOrderIsRecordedReceivedCancelledAndReopened(t *testing.T) {
	owner := signIn(t, newFlourShop(t))
	order, onAnotherDevice := owner.getPage("/").findForm("create"), owner.getPage("/").findForm("create")
	actual := order.submitForm("packs-1", "4")
	assert.Contains(t, actual.Text(), "To: Mill Order of 2026-04-03 Please send: - Flour: 4 packs of 25 kg (100 kg)")
	assert.Contains(t, onAnotherDevice.submitForm().Text(), "on order has changed to 100 kg")

	actual = actual.findForm("receive").submitForm("amount-1", "30")
	assert.Contains(t, actual.Text(), "Order 1 still lacks 70 kg")
	actual = actual.findForm("cancel").submitForm()
	assert.Contains(t, actual.Text(), "Nothing is on order")
	assert.Contains(t, owner.getPage("/orders/1").Text(), "Undo cancellation")
	assert.Contains(t, actual.findForm("reopen").submitForm().Text(), "Received 30 of 4 packs of 25 kg (100 kg)")

	actual = owner.getPage("/items/1").findForm("1/order").submitForm("packs", "2", "due", "2026-04-09")
	assert.Contains(t, actual.Text(), "Due Thu 9 Apr")
	assert.Contains(t, owner.getPage("/deliveries").findForm("2/receive").submitForm().Text(), "Order 2 is complete")
	assert.Equal(t, "100", owner.GetQuantity("Flour"))
	assert.Equal(t, http.StatusNotFound, owner.getPage("/orders/9").Status)
	owner.RequireConsistent()
}

func TestLongOrderIsReceivedOnItsOwnScreenAndUndoneWhole(t *testing.T) {
	fixture := newFlourShop(t)
	requests := []purchasing.CreateOrderRequest{{Name: "Flour", Packs: 2}}
	for i := range 7 {
		requests = append(requests, purchasing.CreateOrderRequest{Name: fixture.AddItem("Spice "+strconv.Itoa(i), "supplier", "Mill").Name, Packs: 5})
	}
	_, err := fixture.Purchasing.CreateOrders(t.Context(), requests...)
	require.NoError(t, err)
	owner := signIn(t, fixture)

	refused := owner.getPage("/").followLink("Receive 8 items").findForm("receive").submitForm("amount-1", "1.5", "measure-1", "packs", "amount-2", "x", "amount-3", "4")
	assert.Contains(t, refused.Text(), "Flour: ")
	assert.Contains(t, refused.Text(), "Spice 0: ")
	actual := refused.findForm("receive").submitForm("amount-1", "1", "amount-2", "", "cost-1", "1.25", "expires-1", "2026-10-01")
	assert.Equal(t, []string{"45", "unknown", "4"}, []string{owner.GetQuantity("Flour"), owner.GetQuantity("Spice 0"), owner.GetQuantity("Spice 1")})
	assert.Contains(t, actual.findForm("undo").submitForm().Text(), "7 entries undone")
	assert.Equal(t, "20", owner.GetQuantity("Flour"))

	actual = owner.getPage("/orders/1").findForm("cancel").submitForm("only", "2")
	assert.Contains(t, actual.Text(), "The order for Spice 0 is cancelled")
	assert.Contains(t, actual.Text(), "Receive these 7 amounts")
	assert.Contains(t, owner.getPage("/orders/1", "Accept-Language", "es").Text(), "Flour: 2 paquetes de 25 kg (50 kg)")
}

func TestErrorIsShownWhenItsScreenNoLongerExists(t *testing.T) {
	owner := signIn(t, newFlourShop(t))
	order := owner.getPage("/order?supplier=Mill").findForm("create")
	order.submitForm("packs-1", "4")
	refused := order.submitForm("packs-1", "5")
	assert.Equal(t, http.StatusUnprocessableEntity, refused.Status)
	assert.Contains(t, refused.Text(), "already sent with other values")
}

func TestTodaySaysWhenThereIsNoAdvice(t *testing.T) {
	shop := ledgertest.New(t, today)
	shop.AddItem("New")
	assert.Contains(t, signIn(t, shop).getPage("/").Text(), "It is too early to say")
}
