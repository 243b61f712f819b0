package browser_test

import (
	"strconv"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"inventory-mcp/app/extended/catalog"
	"inventory-mcp/app/extended/domain"
	"inventory-mcp/app/extended/proposals"
	"inventory-mcp/app/extended/purchasing"
	"inventory-mcp/tests/ledgertest"
)

// assertEnterDoesNotSubmit types text and the Enter key into the input that matches selector.
func (b *tab) assertEnterDoesNotSubmit(selector, text string) {
	b.t.Helper()
	b.evaluateScript[bool](`window.isSubmitted = false; addEventListener("submit", event => { isSubmitted = true; event.preventDefault() }, {once: true}); true`)
	b.fillInput(selector, text+kb.Enter)
	assert.False(b.t, b.evaluateScript[bool](`window.isSubmitted`))
	b.runNavigation(chromedp.Reload())
}

func TestOrderAndDeliveryFormsSaveWhatTheyShow(t *testing.T) {
	fixture := newFlourShop(t)
	_, err := fixture.Catalog.EditItem(t.Context(), catalog.EditItemRequest{Name: "Flour", Values: []domain.FieldValue{
		{Field: domain.FieldMinimum, Text: "100"}, {Field: domain.FieldUsualOrderPacks, Text: "6"},
	}})
	require.NoError(t, err)
	owner := openShop(t, fixture)
	const packsInput, amountInput = ".input-box [name=packs-1]", ".input-box [name^=amount-]"

	// A refused order keeps the typed amount, and a partial order leaves only the rest.
	owner.assertEnterDoesNotSubmit(packsInput, "2")
	suggestedPacks, err := strconv.Atoi(owner.getValue(packsInput))
	require.NoError(t, err)
	owner.fillInput(packsInput, "2.5")
	owner.clickText("Record this order")
	assert.Equal(t, "2.5", owner.getValue(packsInput))
	owner.fillInput(packsInput, "1")
	owner.clickText("Record this order")
	assert.Contains(t, owner.getText(), "25 kg already ordered")
	assert.Equal(t, strconv.Itoa(suggestedPacks-1), owner.getValue(packsInput))

	// The typed amount is the one that is received, and an unusual one needs a confirmation.
	owner.openPath("/deliveries")
	owner.assertEnterDoesNotSubmit(amountInput, "10")
	owner.fillInput(amountInput, "250")
	owner.clickText("Receive")
	assert.Contains(t, owner.getText(), "250 kg is 10 times the quantity on order (25 kg)")
	assert.Equal(t, "20", fixture.GetQuantity("Flour"))
	owner.fillInput(amountInput, "10")
	owner.clickText("Receive")
	assert.Equal(t, "30", fixture.GetQuantity("Flour"))

	// The form shows 15 outstanding, and the first receipt is undone elsewhere.
	history, err := fixture.Ledger.GetHistory(t.Context(), "Flour", "", 1)
	require.NoError(t, err)
	_, err = fixture.Ledger.UndoEntry(t.Context(), history.Entries[0].ID, "", false)
	require.NoError(t, err)
	owner.clickText("Receive")
	assert.Contains(t, owner.getText(), "still to come has changed to 25 kg")
	assert.Equal(t, "20", fixture.GetQuantity("Flour"))

	owner.clickText("Cancel what is outstanding")
	assert.Contains(t, owner.getText(), "Nothing is on order")
	owner.clickText("Undo")
	owner.fillInput(amountInput, "1")
	owner.setValue("[name^=measure-]", "packs")
	owner.clickText("Receive")
	assert.Equal(t, "45", fixture.GetQuantity("Flour"))
}

func TestDeliveriesKeepTheScrollPosition(t *testing.T) {
	fixture := newFlourShop(t)
	for range 12 {
		_, err := fixture.Purchasing.CreateOrders(t.Context(), purchasing.CreateOrderRequest{Name: "Flour", Packs: 1})
		require.NoError(t, err)
	}
	owner := openShop(t, fixture)
	owner.runActions(chromedp.EmulateViewport(phoneWidth, 700))
	owner.openPath("/deliveries")
	owner.revealElement(`document.querySelector("#delivery-8 .primary")`)
	scrollY := owner.evaluateScript[float64](`scrollY`)
	owner.runNavigation(chromedp.Click(chromedp.CSS("#delivery-8 .primary")))
	assert.Contains(t, owner.getText(), "Order 9 is complete")
	assert.Greater(t, scrollY, 1500.0)
	assert.InDelta(t, scrollY, owner.evaluateScript[float64](`scrollY`), 400)
}

func TestBatchIsApprovedWithALineLeftOut(t *testing.T) {
	fixture := newFlourShop(t)
	var lines []proposals.LineRequest
	for _, quantity := range []string{"5", "900", "7"} {
		lines = append(lines, proposals.LineRequest{Name: "Flour", Kind: domain.KindReceipt.String(), Quantity: new(ledgertest.ParseDecimal(quantity))})
	}
	_, err := fixture.Proposals.ProposeBatch(t.Context(), "desk", proposals.BatchRequest{Lines: lines})
	require.NoError(t, err)
	owner := openShop(t, fixture)
	owner.runActions(chromedp.EmulateViewport(phoneWidth, 700))
	assert.Contains(t, owner.getText(), "Stock 25 → 925 kg")
	assert.Empty(t, owner.evaluateScript[[]string](findLayoutErrors))
	owner.runActions(chromedp.Click(chromedp.CSS(`[name=leave-out][value="2"]`)))
	owner.clickText("Approve")
	assert.Equal(t, "32", fixture.GetQuantity("Flour"))
	owner.clickText("Undo")
	assert.Equal(t, "20", fixture.GetQuantity("Flour"))
}
