package catalog_test

import (
	"encoding/json/v2"
	"errors"
	"fmt"
	"testing"
	_ "time/tzdata"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"inventory-mcp/app/extended/catalog"
	"inventory-mcp/app/extended/domain"
	"inventory-mcp/app/extended/reports"
	"inventory-mcp/tests/ledgertest"
)

const today = "2026-03-20"

func parseFactor(t require.TestingT, text string) *domain.Factor {
	if text == "" {
		return nil
	}
	factor, err := domain.ParseFactor(text)
	require.NoError(t, err)
	return &factor
}

func changeUnit(t *testing.T, shop *ledgertest.Fixture, name, unit, factor string) error {
	_, err := shop.Catalog.EditItem(t.Context(), catalog.EditItemRequest{
		Name: name, Values: []domain.FieldValue{{Field: domain.FieldUnit, Text: unit}}, Factor: parseFactor(t, factor),
	})
	return err
}

func mergeItems(t *testing.T, shop *ledgertest.Fixture, from, into, factor string) {
	t.Helper()
	_, err := shop.Catalog.MergeItems(t.Context(), catalog.MergeRequest{From: from, Into: into, Factor: parseFactor(t, factor)})
	require.NoError(t, err)
	shop.RequireConsistent()
}

func TestUnitChangeNeedsAFactorAndConvertsEverything(t *testing.T) {
	shop := ledgertest.New(t, today)
	shop.AddItem("flour", "unit", "g", "pack_size", "500", "minimum", "1000", "cost", "0.004", "price", "0.01")
	shop.Record(domain.KindCount, "flour", "5200", "2026-03-01")
	use := shop.Record(domain.KindUse, "flour", "200", "2026-03-02")
	shop.OrderFlour(3, "")

	assert.Equal(t, catalog.CodeFactorRequired, domain.GetCode(changeUnit(t, shop, "flour", "kg", "")))
	assert.Equal(t, catalog.CodeFactorRequired, domain.GetCode(changeUnit(t, shop, "flour", "", "")))
	require.NoError(t, changeUnit(t, shop, "flour", "grams", ""))
	require.NoError(t, changeUnit(t, shop, "flour", "kg", "0.001"))
	require.ErrorContains(t, changeUnit(t, shop, "flour", "kg", "0.001"), "already in kg")

	product, err := shop.Stock.GetProduct(t.Context(), "flour")
	require.NoError(t, err)
	assert.Equal(t, "5 0.5 1 4 10", fmt.Sprint(product.Quantity, product.PackSize, product.Minimum, product.Cost, product.Price))
	stock, err := shop.Stock.GetStock(t.Context(), "flour")
	require.NoError(t, err)
	assert.Equal(t, "1.5", stock.OnOrder.String())

	shop.Record(domain.KindUse, "flour", "1", "2026-03-03")
	_, err = shop.Ledger.UndoEntry(t.Context(), use.ID, "", false)
	require.NoError(t, err)
	assert.Equal(t, "4.2", shop.GetQuantity("flour"))
	shop.RequireConsistent()
}

// collectAnswers returns the JSON of the results that describe flour.
func collectAnswers(t *testing.T, shop *ledgertest.Fixture) string {
	product, productErr := shop.Stock.GetProduct(t.Context(), "flour")
	history, historyErr := shop.Ledger.GetHistory(t.Context(), "flour", "", 100)
	plan, planErr := shop.Replenishment.GetPlan(t.Context(), "")
	report, reportErr := shop.Reports.GetReport(t.Context(), reports.Request{})
	demands, demandErr := shop.Catalog.ListDemand(t.Context(), true)
	encoded, encodeErr := json.Marshal([]any{product, history, plan, report, demands})
	require.NoError(t, errors.Join(productErr, historyErr, planErr, reportErr, demandErr, encodeErr))
	return string(encoded)
}

func TestUnitConversionAndItsInverseChangeNoAnswer(t *testing.T) {
	ledgertest.CheckProperty(t, 15, func(r *rapid.T) {
		drawDecimal := func(label string) string {
			return (domain.Decimal(rapid.IntRange(1, 9999).Draw(r, label)) * domain.One / 100).String()
		}
		shop := ledgertest.New(t, today)
		shop.AddItem("flour", "unit", "kg", "lead_time_days", "2", "pack_size", drawDecimal("pack"), "minimum", drawDecimal("minimum"), "cost", drawDecimal("cost"))
		shop.Record(domain.KindCount, "flour", "2000", "2026-03-01")
		for range rapid.IntRange(0, 12).Draw(r, "entry count") {
			kind := rapid.SampledFrom([]domain.Kind{domain.KindUse, domain.KindUse, domain.KindReceipt, domain.KindWaste, domain.KindReturn}).Draw(r, "kind")
			shop.Record(kind, "flour", drawDecimal("quantity"), fmt.Sprintf("2026-03-%02d", rapid.IntRange(2, 20).Draw(r, "day")))
		}
		shop.OrderFlour(2, "2026-03-19")
		_, err := shop.Catalog.AddDemand(t.Context(), catalog.DemandRequest{
			Name: "flour", Quantity: ledgertest.ParseDecimal(drawDecimal("demand")), Date: ledgertest.ParseDate(today) + 1,
		})
		require.NoError(r, err)

		expected := collectAnswers(t, shop)
		factors := rapid.SampledFrom([][2]string{{"1000", "0.001"}, {"0.001", "1000"}, {"1/12", "12"}, {"7", "1/7"}, {"2.2046", "1/2.2046"}}).Draw(r, "factors")
		require.NoError(r, changeUnit(t, shop, "flour", "box", factors[0]))
		require.NoError(r, changeUnit(t, shop, "flour", "kg", factors[1]))
		require.Equal(r, expected, collectAnswers(t, shop))
	})
}

func TestMergeSumsKnownStocksAndKeepsEachCountToItsOwnHistory(t *testing.T) {
	shop := ledgertest.New(t, today)
	shop.AddItem("Oat milk", "unit", "l")
	shop.AddItem("Oatmilk", "unit", "litres", "sku", "OM", "cost", "1.5")
	shop.Record(domain.KindCount, "Oat milk", "7", "2026-03-01")
	use := shop.Record(domain.KindUse, "Oat milk", "3", "2026-03-02")
	shop.Record(domain.KindCount, "Oatmilk", "6", "2026-03-05")

	mergeItems(t, shop, "Oatmilk", "Oat milk", "")
	for _, name := range []string{"Oat milk", "oatmilk", "OM"} {
		assert.Equal(t, "10", shop.GetQuantity(name), name)
	}
	products, err := shop.Catalog.ListProducts(t.Context(), false)
	require.NoError(t, err)
	require.Len(t, products, 1)
	assert.Equal(t, "15", products[0].Value.String())
	assert.Equal(t, "OM", products[0].SKU)
	history, err := shop.Ledger.GetHistory(t.Context(), "Oat milk", "", 10)
	require.NoError(t, err)
	assert.Len(t, history.Entries, 3)

	_, err = shop.Ledger.UndoEntry(t.Context(), use.ID, "", false)
	require.NoError(t, err)
	assert.Equal(t, "13", shop.GetQuantity("Oat milk"), "the other item's later count does not absorb the use")
	shop.Record(domain.KindCount, "Oat milk", "9", "")
	assert.Equal(t, "9", shop.GetQuantity("Oat milk"), "a new count is of the whole item")

	shop.AddItem("Oat drink", "unit", "ml")
	shop.Record(domain.KindCount, "Oat drink", "500", "2026-03-03")
	_, err = shop.Catalog.MergeItems(t.Context(), catalog.MergeRequest{From: "Oat milk", Into: "Oat drink"})
	assert.Equal(t, catalog.CodeFactorRequired, domain.GetCode(err))
	mergeItems(t, shop, "Oat milk", "Oat drink", "1000")
	assert.Equal(t, "9500", shop.GetQuantity("Oatmilk"))
}

func TestMergeWithAFactorDoesNotTakeTheSourceUnit(t *testing.T) {
	shop := ledgertest.New(t, today)
	shop.AddItem("Eggs")
	shop.AddItem("Egg cartons", "unit", "carton")
	shop.Record(domain.KindCount, "Egg cartons", "2", "")
	mergeItems(t, shop, "Egg cartons", "Eggs", "12")
	product, err := shop.Stock.GetProduct(t.Context(), "Eggs")
	require.NoError(t, err)
	assert.Equal(t, "24", product.Quantity.String())
	assert.Empty(t, product.Unit)
}

func TestMergeWithAnUnknownStockAppliesOnlyMovementsAfterTheCount(t *testing.T) {
	for _, names := range [][2]string{{"sold", "counted"}, {"counted", "sold"}} {
		shop := ledgertest.New(t, today)
		shop.AddItem("sold")
		shop.AddItem("counted")
		shop.Record(domain.KindUse, "sold", "5", "2026-03-01")
		shop.Record(domain.KindCount, "counted", "50", "2026-03-02")
		shop.Record(domain.KindUse, "sold", "8", "2026-03-03")
		mergeItems(t, shop, names[0], names[1], "")
		assert.Equal(t, "42", shop.GetQuantity("sold"))
		shop.Record(domain.KindUse, "sold", "2", "")
		assert.Equal(t, "40", shop.GetQuantity("counted"))
		shop.RequireConsistent()
	}
}

func TestArchivedItemLeavesSearchesAndAnswersByName(t *testing.T) {
	shop := ledgertest.NewWithFlour(t, today)
	shop.Record(domain.KindCount, "flour", "5", "")
	for _, archived := range []bool{true, false} {
		_, err := shop.Catalog.SetArchived(t.Context(), "flour", archived)
		require.NoError(t, err)
		matches, err := shop.Stock.SearchItems(t.Context(), "flo")
		require.NoError(t, err)
		assert.Equal(t, archived, len(matches) == 0)
		product, err := shop.Stock.GetProduct(t.Context(), "flour")
		require.NoError(t, err)
		assert.Equal(t, archived, product.Archived)
		assert.Equal(t, "5", product.Quantity.String())
	}
}

func TestSearchFindsAFormerNameAndSortsAccentsWithTheirLetter(t *testing.T) {
	shop := ledgertest.New(t, today)
	shop.AddItem("Zest")
	shop.AddItem("Cream bun")
	_, err := shop.Catalog.EditItem(t.Context(), catalog.EditItemRequest{Name: "Cream bun", Values: []domain.FieldValue{{Field: domain.FieldName, Text: "Éclair"}}})
	require.NoError(t, err)
	for query, expectedCount := range map[string]int{"": 2, "bun": 1} {
		matches, err := shop.Stock.SearchItems(t.Context(), query)
		require.NoError(t, err)
		require.Len(t, matches, expectedCount)
		assert.Equal(t, "Éclair", matches[0].Name)
	}
}

func TestEditItemReportsEveryInvalidValue(t *testing.T) {
	shop := ledgertest.NewWithFlour(t, today)
	_, err := shop.Catalog.EditItem(t.Context(), catalog.EditItemRequest{Name: "flour", Values: []domain.FieldValue{
		{Field: domain.FieldCost, Text: "cheap"}, {Field: domain.FieldShelfLifeDays, Text: "0"},
	}})
	require.EqualError(t, err, "cost: \"cheap\" is not a number\nshelf_life_days must be from 1 to 3650, not 0")
}

func TestSupplierTermsChangeOneFieldAtATime(t *testing.T) {
	shop := ledgertest.NewWithFlour(t, today)
	weekdays, err := domain.ParseWeekdays("tue,fri")
	require.NoError(t, err)
	for _, request := range []catalog.SupplierRequest{{Name: "MILL", DeliveryDays: &weekdays}, {Name: "mill", MinOrderValue: new(150 * domain.One)}} {
		_, err := shop.Catalog.SaveSupplier(t.Context(), request)
		require.NoError(t, err)
	}
	suppliers, err := shop.Catalog.ListSuppliers(t.Context())
	require.NoError(t, err)
	expected := domain.Supplier{Name: "Mill", DeliveryDays: weekdays, MinOrderValue: new(150 * domain.One)}
	assert.Equal(t, []catalog.SupplierSummary{{Supplier: expected, ItemCount: 1}}, suppliers)
}

func TestPlannedDemandIsListedUntilItsDateAndCanBeRemoved(t *testing.T) {
	shop := ledgertest.NewWithFlour(t, today)
	demand, err := shop.Catalog.AddDemand(t.Context(), catalog.DemandRequest{Name: "H25", Quantity: domain.One, Date: ledgertest.ParseDate(today)})
	require.NoError(t, err)
	for day, expectedCount := range map[string]int{today: 1, "2026-03-21": 0} {
		demands, err := shop.WithToday(day).Catalog.ListDemand(t.Context(), false)
		require.NoError(t, err)
		assert.Len(t, demands, expectedCount)
	}
	_, err = shop.Catalog.RemoveDemand(t.Context(), demand.ID)
	require.NoError(t, err)
	_, err = shop.Catalog.RemoveDemand(t.Context(), demand.ID)
	assert.Equal(t, "demand_not_found", domain.GetCode(err))
}

func TestChangingTheTimeZoneRepairsOneThatCannotBeLoaded(t *testing.T) {
	shop := ledgertest.NewWithFlour(t, today)
	_, err := shop.Ledger.UpdateSettings(t.Context(), func(settings *domain.Settings) error {
		settings.TimeZone = "Mars/Olympus"
		return nil
	})
	require.NoError(t, err)
	_, err = shop.Stock.GetProduct(t.Context(), "flour")
	require.ErrorContains(t, err, "Mars/Olympus")

	settings, err := shop.Catalog.ChangeSettings(t.Context(), catalog.SettingsChange{TimeZone: new("america/mexico city"), Country: new("mx"), Language: new("ES")})
	require.NoError(t, err)
	assert.Equal(t, "America/Mexico_City MX es", fmt.Sprintf("%s %s %s", settings.TimeZone, settings.Country, settings.Language))
	assert.Equal(t, "unknown", shop.GetQuantity("flour"))
}

func TestEveryListedTimeZoneLoads(t *testing.T) {
	for _, name := range domain.ListTimeZones() {
		_, err := domain.Settings{TimeZone: name}.LoadTimeZone(nil)
		require.NoError(t, err)
	}
}
