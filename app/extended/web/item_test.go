package web_test

import (
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"inventory-mcp/app/extended/domain"
	"inventory-mcp/app/extended/purchasing"
	"inventory-mcp/tests/ledgertest"
)

func TestAnItemIsAddedAndEdited(t *testing.T) {
	owner := signIn(t, ledgertest.New(t, today))
	editor := owner.getPage("/items/new").findForm("save")
	for _, field := range domain.ItemFields {
		assert.True(t, editor.Has(string(field.Name)) || field.Name == domain.FieldArchived, field.Name)
	}
	actual := editor.submitForm("name", "Yeast", "quantity", "0,04", "price", "1.375")
	assert.Equal(t, "/items/1", actual.URL.Path)
	actual = actual.findForm("edit").submitForm("name", "Dry yeast", "service_level", "98%")
	assert.Equal(t, "98", actual.findForm("edit").Get("service_level"))
	product, err := owner.Stock.GetProduct(t.Context(), "Dry yeast")
	require.NoError(t, err)
	assert.Equal(t, []string{"0.04", "1.375", "0.98"}, []string{product.Quantity.String(), product.Price.String(), product.ServiceLevel.String()})
}

func TestAnItemFormListsAllErrorsInTheTypedUnits(t *testing.T) {
	editor := signIn(t, newFlourShop(t)).getPage("/items/1").findForm("edit")
	actual := editor.submitForm("name", " ", "price", "dear", "lead_time_days", "400", "service_level", "30")
	assert.Len(t, actual.findForm("edit").fieldErrors, 4)
	assert.Contains(t, actual.Text(), "Service level : Must be from 50 to 99.99, not 30.")
}

func TestAStaleItemFormRevertsNoOtherEdit(t *testing.T) {
	owner := signIn(t, newFlourShop(t))
	stale := owner.getPage("/items/1").findForm("edit")
	owner.getPage("/items/1").findForm("edit").submitForm("supplier", "New mill", "cost", "3")
	stale.submitForm("lead_time_days", "", "price", "dear").findForm("edit").submitForm("price", "5")
	actual := owner.getPage("/items/1").findForm("edit")
	assert.Equal(t, []string{"New mill", "3", "5", ""}, []string{actual.Get("supplier"), actual.Get("cost"), actual.Get("price"), actual.Get("lead_time_days")})
	assert.NotContains(t, owner.getPage("/items/1").Text(), "lead_time_days")
}

func TestAnItemShowsWhatIsKnownOfIt(t *testing.T) {
	shop := newFlourShop(t)
	shop.AddItem("New")
	shop.ImportSheet(ledgertest.NewMovementsSheet("2026-04-01,Sold,use,3", "2026-04-02,Sold,use,4,2"))
	shop.ImportSheet(ledgertest.NewMovementsSheet("2026-04-01,Late,use,3", "2026-04-03,Late,count,9"))
	owner := signIn(t, shop)
	for path, expectedTexts := range map[string][]string{
		"/items/1":                  {"Likely runs out", "Stock at the close of the day (kg)", "Reorder point", "90% range", "By eye", "Older"},
		"/items/1?until=2026-04-09": {"Until Thursday 9 April? No"},
		"/items/1?until=someday":    {"someday"},
		"/items/2":                  {"not counted", "Nothing is recorded yet", "Not enough history"},
		"/items/3":                  {"Use each day", "Ran short", "short by 2"},
		"/items/4":                  {"Stock at the close", "Use each day, before the stock was known"},
	} {
		actual := owner.getPage(path).Text()
		for _, expected := range expectedTexts {
			assert.Contains(t, actual, expected, path)
		}
	}
	assert.Contains(t, owner.getPage("/items/1").followLink("Older").followLink("Older").Text(), "Count 230 kg")
	for _, path := range []string{"/items/5", "/items/x", "/nowhere", "/import/gone", "/export?what=tokens", "/suppliers/edit?name=Nobody"} {
		assert.Equal(t, http.StatusNotFound, owner.getPage(path).Status, path)
	}
}

func TestTheBookFigureAndTheEstimateAreLabelled(t *testing.T) {
	shop := newFlourShop(t)
	shop.Record(domain.KindReceipt, "Flour", "80", "")
	owner := signIn(t, shop.WithToday("2026-04-07"))
	assert.Regexp(t, `Estimated now \d\d(\.\d)? kg In the books 100 kg`, owner.getPage("/items/1").Text())
	for _, path := range []string{"/stock", "/count"} {
		assert.Regexp(t, `100 kg in the books( ·)? about \d\d(\.\d)? kg estimated now`, owner.getPage(path).Text(), path)
	}
}

func TestAnItemScreenStaysSmallWithManyOpenOrders(t *testing.T) {
	shop := newFlourShop(t)
	for range 60 {
		_, err := shop.Purchasing.CreateOrders(t.Context(), purchasing.CreateOrderRequest{Name: "Flour", Packs: 1})
		require.NoError(t, err)
	}
	actual := signIn(t, shop).getPage("/items/1")
	assert.Contains(t, actual.Text(), "On order 1500 kg")
	assert.Less(t, len(actual.Source), 70_000)
}

func TestMovementsTakeTheDetailsOfTheirKind(t *testing.T) {
	owner := signIn(t, newFlourShop(t))
	record := func(changes ...string) string {
		return owner.getPage("/items/1").findForm("record").submitForm(changes...).Text()
	}
	assert.Contains(t, record("kind", "receipt", "quantity", "25", "unit_cost", "1,2", "expires", "2026-05-01", "reason", "pests"), "1.20 a unit · expires Fri 1 May")
	assert.Contains(t, record("kind", "waste", "quantity", "2", "reason", "pests"), "· Pests")
	assert.Contains(t, record("kind", "return", "quantity", "1"), "Stock is now 44 kg")
	assert.Contains(t, record("kind", "decrease", "quantity", "4"), "Stock is now 40 kg")
	record("kind", "count", "quantity", "39")
	assert.Contains(t, record("kind", "use", "quantity", "3", "date", "2026-04-02"), "which already includes it")
	assert.Equal(t, "39", owner.GetQuantity("Flour"))
}

func TestAnUnusualMovementRequiresConfirmation(t *testing.T) {
	owner := signIn(t, newFlourShop(t))
	actual := owner.getPage("/items/1").findForm("record").submitForm("quantity", "100", "note", "wedding")
	assert.Contains(t, actual.Text(), "10 times the most used in a day")
	actual = actual.findForm("record").submitForm()
	assert.Contains(t, actual.Text(), "to -80 kg", "each warning is confirmed by itself")
	assert.Equal(t, "20", owner.GetQuantity("Flour"))
	assert.Contains(t, actual.findForm("record").submitForm().Text(), "wedding")
	assert.Equal(t, "-80", owner.GetQuantity("Flour"))
}

func TestAUnitConversionInvalidatesFormsInTheOldUnit(t *testing.T) {
	owner := signIn(t, newFlourShop(t))
	stale := owner.getPage("/items/1").findForm("record")
	actual := owner.getPage("/items/1").findForm("convert").submitForm("unit", "g", "factor", "1000")
	assert.Contains(t, actual.Text(), "This turns 20 kg into 20000 g")
	actual.findForm("convert").submitForm()
	assert.Contains(t, stale.submitForm("quantity", "2").Text(), "changed from kg to g")
	assert.Equal(t, "20000", owner.GetQuantity("Flour"))
}

func TestARejectedItemFormShowsTheCurrentValuesOfUnchangedFields(t *testing.T) {
	owner := signIn(t, newFlourShop(t))
	stale := owner.getPage("/items/1").findForm("edit")
	owner.getPage("/items/1").findForm("convert").submitForm("unit", "g", "factor", "1000").findForm("convert").submitForm()
	actual := stale.submitForm("cost", "20").findForm("edit")
	assert.Equal(t, []string{"g", "25000", "20"}, []string{actual.Get("unit"), actual.Get("pack_size"), actual.Get("cost")})
}

func TestAnArchivedItemGetsNoOrderAdvice(t *testing.T) {
	owner := signIn(t, newFlourShop(t))
	actual := owner.getPage("/items/1")
	assert.Contains(t, actual.Text(), "you have 20 kg")
	assert.NotContains(t, actual.findForm("archive").submitForm().Text(), "you have 20 kg")
}

func TestItemsAreMergedAndArchived(t *testing.T) {
	shop := ledgertest.New(t, today)
	shop.ImportSheet(ledgertest.NewItemsSheet("Oatmilk,6", "Oat milk,4"))
	owner := signIn(t, shop)
	merge := owner.getPage("/items/1").findForm("merge")
	assert.Contains(t, merge.submitForm("into", "Oat mlk").findForm("merge").fieldErrors["into"], "Oat milk")
	actual := merge.submitForm("into", "oat milk")
	assert.Contains(t, actual.Text(), "Oatmilk (6) will be merged into Oat milk (4)")
	actual = actual.findForm("merge").submitForm()
	assert.Equal(t, "/items/2", actual.URL.Path)
	assert.Equal(t, "10", owner.GetQuantity("Oatmilk"))
	assert.Contains(t, owner.getPage("/stock?q=oatmilk").Text(), "Oat milk 10")

	actual.findForm("archive").submitForm()
	assert.NotContains(t, owner.getPage("/stock").Text()+owner.getPage("/count").Text(), "Oat milk")
	owner.getPage("/stock").followLink("Archived items").findForm("unarchive").submitForm()
	assert.Contains(t, owner.getPage("/stock").Text(), "Oat milk")
	owner.RequireConsistent()
}

func TestPlannedDemandIsAddedRemovedAndRestored(t *testing.T) {
	owner := signIn(t, newFlourShop(t))
	demand := owner.getPage("/items/1").findForm("demand")
	assert.Len(t, demand.submitForm().findForm("demand").fieldErrors, 2)
	assert.Contains(t, demand.submitForm("quantity", "150", "date", "2026-04-14").Text(), "An extra 150 kg of Flour is planned for Tuesday 14 April")
	actual := owner.getPage("/demand").findForm("remove").submitForm()
	assert.Contains(t, actual.Text(), "No extra demand is planned")
	assert.Contains(t, actual.findForm("demand").submitForm().Text(), "Flour 150 kg · Tue 14 Apr")
}
