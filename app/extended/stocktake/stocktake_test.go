package stocktake_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"inventory-mcp/app/extended/catalog"
	"inventory-mcp/app/extended/domain"
	"inventory-mcp/app/extended/stocktake"
	"inventory-mcp/tests/ledgertest"
)

// newShop returns a ledger with 100 kg of Flour (ID 1), 5 kg of Salt (ID 2), and Yeast (ID 3), which was never counted.
func newShop(t *testing.T) *ledgertest.Fixture {
	shop := ledgertest.New(t, "2026-04-03")
	for _, name := range []string{"Flour", "Salt", "Yeast"} {
		shop.AddItem(name, "unit", "kg", "cost", "2")
	}
	shop.Record(domain.KindCount, "Flour", "100", "2026-04-01")
	shop.Record(domain.KindCount, "Salt", "5", "2026-04-01")
	return shop
}

func newChange(itemID int64, quantity string) stocktake.Change {
	return stocktake.Change{ItemID: itemID, Quantity: new(ledgertest.ParseDecimal(quantity)), Unit: "kg"}
}

func updateDraft(t *testing.T, shop *ledgertest.Fixture, lastSavedID int64, changes ...stocktake.Change) (stocktake.Draft, map[int64]error) {
	errorsByItemID, err := shop.Stocktake.UpdateDraft(t.Context(), lastSavedID, changes)
	require.NoError(t, err)
	draft, err := shop.Stocktake.GetDraft(t.Context())
	require.NoError(t, err)
	return draft, errorsByItemID
}

func saveDraft(t *testing.T, shop *ledgertest.Fixture) stocktake.Result {
	_, err := shop.Stocktake.SaveDraft(t.Context())
	require.NoError(t, err)
	result, err := shop.Stocktake.GetResult(t.Context())
	require.NoError(t, err)
	return result
}

func TestUseRecordedAfterADraftCountIsSubtractedFromIt(t *testing.T) {
	shop := newShop(t)
	updateDraft(t, shop, 0, newChange(1, "80"), newChange(2, "5"), newChange(3, "1"))
	assert.Equal(t, "100", shop.GetQuantity("Flour"), "a draft changes no stock")

	shop = shop.WithToday("2026-04-04")
	shop.Record(domain.KindUse, "Flour", "30", "")
	actual := saveDraft(t, shop)
	assert.Equal(t, "50", shop.GetQuantity("Flour"))
	assert.Equal(t, 1, actual.UnchangedCount)
	require.Len(t, actual.Differences, 2)
	flour, yeast := actual.Differences[0], actual.Differences[1]
	assert.Equal(t, []string{"100", "-20", "-40.00"}, []string{flour.BookQuantity.String(), flour.Change.String(), flour.Cost.String()})
	assert.Nil(t, yeast.Change)
	shop.RequireConsistent()
}

func TestARepeatedChangeDoesNotReopenASavedStocktake(t *testing.T) {
	shop := newShop(t)
	updateDraft(t, shop, 0, newChange(1, "80"))
	saved := saveDraft(t, shop)
	draft, _ := updateDraft(t, shop, 0, newChange(1, "80"))
	assert.Empty(t, draft.Lines)
	draft, _ = updateDraft(t, shop, saved.ID, newChange(1, "80"))
	assert.Len(t, draft.Lines, 1, "the next stocktake may find the same quantity")
}

func TestUndoReturnsTheCountsToTheDraft(t *testing.T) {
	shop := newShop(t)
	updateDraft(t, shop, 0, newChange(1, "80"), newChange(2, "4"), newChange(3, "1"))
	saved := saveDraft(t, shop)
	_, err := shop.Ledger.UndoEntry(t.Context(), saved.Differences[2].EntryID, "", false)
	require.NoError(t, err)
	updateDraft(t, shop, saved.ID, newChange(2, "3"))

	undoneCount, err := shop.Stocktake.UndoResult(t.Context(), saved.ID, false)
	require.NoError(t, err)
	assert.Equal(t, 2, undoneCount)
	assert.Equal(t, []string{"100", "5"}, []string{shop.GetQuantity("Flour"), shop.GetQuantity("Salt")})
	_, err = shop.Stocktake.UndoResult(t.Context(), saved.ID, false)
	assert.Equal(t, "stocktake_not_latest", domain.GetCode(err))
	saveDraft(t, shop)
	assert.Equal(t, []string{"80", "3", "unknown"}, []string{shop.GetQuantity("Flour"), shop.GetQuantity("Salt"), shop.GetQuantity("Yeast")})
}

func TestADraftFollowsAUnitConversionAndRejectsTheOldUnit(t *testing.T) {
	shop := newShop(t)
	updateDraft(t, shop, 0, newChange(1, "80"))
	factor, err := domain.ParseFactor("1000")
	require.NoError(t, err)
	_, err = shop.Catalog.EditItem(t.Context(), catalog.EditItemRequest{Name: "Flour", Values: []domain.FieldValue{{Field: domain.FieldUnit, Text: "g"}}, Factor: &factor})
	require.NoError(t, err)

	_, errorsByItemID := updateDraft(t, shop, 0, newChange(1, "70"), newChange(2, "4"), newChange(3, "-1"), newChange(9, "1"))
	assert.Len(t, errorsByItemID, 3)
	require.ErrorContains(t, errorsByItemID[1], "from kg to g")
	saveDraft(t, shop)
	assert.Equal(t, []string{"80000", "4"}, []string{shop.GetQuantity("Flour"), shop.GetQuantity("Salt")})
}
