package importer_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"inventory-mcp/app/extended/catalog"
	"inventory-mcp/app/extended/domain"
)

func TestAnExportWithAnEditedPriceDoesNotRewindStock(t *testing.T) {
	t.Parallel()
	shop := newFixture(t)
	shop.importText("name,stock,price\nFlour,100,2.5\n", "date=2026-11-01")
	shop.Record(domain.KindUse, "Flour", "10", "")
	export := shop.exportTable("items")
	shop.Record(domain.KindUse, "Flour", "30", "")
	assert.Equal(t, 1, shop.importText(strings.Replace(export, "2.5", "2.75", 1)).NotRecounted.Count)
	assert.Equal(t, "60", shop.GetQuantity("Flour"))

	recounted := strings.Replace(export, "Flour,90", "Flour,100", 1)
	shop.importText(recounted)
	assert.Equal(t, "100", shop.GetQuantity("Flour"), "an edited quantity is a count, even if an older file had it")
	shop.Record(domain.KindUse, "Flour", "5", "")
	shop.importText(recounted)
	assert.Equal(t, "95", shop.GetQuantity("Flour"), "the same edit is counted once")

	empty := newFixture(t)
	empty.AddItem("Flour")
	empty.importText(export)
	assert.Equal(t, "90", empty.GetQuantity("Flour"), "an unknown stock is counted")
}

func TestWithADateEveryQuantityIsACount(t *testing.T) {
	t.Parallel()
	shop, sheet := newFixture(t), "name,stock\nFlour,24\n"
	shop.importText(sheet, "date=2026-11-01")
	shop.Record(domain.KindUse, "Flour", "20", "2026-11-02")
	shop.importText(sheet, "date=2026-11-03")
	assert.Equal(t, "24", shop.GetQuantity("Flour"))

	shop.Record(domain.KindUse, "Flour", "4", "2026-11-10")
	assert.Contains(t, listNotes(shop.importText(sheet, "date=2026-11-05").Counted)[0].Detail, "after that count, the stock is 20")
}

func TestAReusedSKUInSalesNeedsMatch(t *testing.T) {
	t.Parallel()
	shop, sales := newFixture(t), readTestdata(t, "testdata/sku-reused-sales.csv")
	shop.importText(readTestdata(t, "testdata/sku-reused-items.csv"), "date=2026-11-01")
	assert.Regexp(t, `"Ginger ale".*"Hot cocoa".*--match name.*--match sku`, shop.requireRefusal("bad_rows", sales, "kind=use"))
	assert.Equal(t, "24 → 6", shop.importText(sales, "kind=use", "match=sku", "dry-run").Stock.First[0].Describe().String())
	shop.importText(sales, "kind=use", "match=name")
	assert.Equal(t, "23", shop.GetQuantity("Ginger ale"))
}

func TestRelatedNamesMatchTheirSKU(t *testing.T) {
	t.Parallel()
	shop := newFixture(t)
	shop.AddItem("Ginger ale", "sku", "205")
	shop.AddItem("Ginger ale light")
	newSale := func(name string) string { return "date,sku,item,sold\n2026-11-21,205," + name + ",1\n" }
	for _, name := range []string{"GINGER ALE 330ml", "Gingerale", "Ging. ale", "Gingr ale"} {
		assert.Zero(t, shop.importText(newSale(name), "dry-run").Added.Count, name)
	}
	for _, name := range []string{"Ginger beer", "Ginger ale light"} {
		shop.requireRefusal("bad_rows", newSale(name))
	}
}

func TestAnotherShopsCatalogIsRefusedAndCanBeUndone(t *testing.T) {
	t.Parallel()
	shop := newFixture(t)
	shop.importText("sku,name,stock,cost\n1,Galletas,5,1\n2,Jugo de uva,6,2\n3,Chicle,7,3\n", "date=2026-11-01")
	before, other := shop.exportTable("items"), "sku,name,stock,cost\n1,Chai,39,18\n2,Chang,17,19\n3,Chicle,7,3\n4,Tofu,1,9\n"
	assert.Contains(t, shop.requireRefusal("bad_rows", other), "--match sku")
	result := shop.importText(other, "match=sku")
	assert.Equal(t, []note{{2, "Galletas", `becomes "Chai"`}, {3, "Jugo de uva", `becomes "Chang"`}}, listNotes(result.Renamed))

	assert.Equal(t, "Galletas", shop.undoImport(result.ImportID).Stock.First[0].Name)
	assert.Equal(t, before, shop.exportTable("items"))
	for _, name := range []string{"Chai", "Tofu"} {
		_, err := shop.Stock.GetProduct(t.Context(), name)
		require.Error(t, err, name)
	}
	assert.Equal(t, 1, shop.importText("sku,name\n1,Galletas\n2,Jugo de uva\n3,Goma\n").Renamed.Count, "one unrelated name of three is a rename")
}

func TestSKUsThatASpreadsheetDamaged(t *testing.T) {
	t.Parallel()
	shop := newFixture(t)
	shop.importText(readTestdata(t, "testdata/zeros-items.csv"), "date=2026-11-01")
	shop.importText(readTestdata(t, "testdata/zeros-sales.csv"), "kind=use")
	shop.importText("sku,name,price\n71,Rye flour,2\n1.23457E+10,Green tea,3\n")
	assert.Equal(t, []string{"012345678905/Green tea", "0071/Rye flour"}, listItemLabels(t, shop.Fixture))
	assert.Equal(t, []string{"16", "7"}, []string{shop.GetQuantity("Green tea"), shop.GetQuantity("Rye flour")})

	shop = newFixture(t)
	shop.importText(readTestdata(t, "testdata/sci-before.csv"))
	shop.importText(readTestdata(t, "testdata/sci-after.csv"))
	assert.Equal(t, []string{"5012345678917/Honey", "5012345678900/Jam"}, listItemLabels(t, shop.Fixture))
	assert.Equal(t, "3", shop.GetQuantity("Jam"))
}

func TestASummarysCostIsNoUnitCost(t *testing.T) {
	t.Parallel()
	shop := newFixture(t)
	shop.importText(readTestdata(t, "testdata/summary-cost-items.csv"))
	shop.importText(readTestdata(t, "../sheetparse/testdata/summary-cost.csv"), "period=2026-11-01..2026-11-07")
	assert.Equal(t, "0.6", shop.getItem("Lemon soda").Cost.String())
}

func TestAnImportCannotChangeTheUnitOfAnItemWithHistory(t *testing.T) {
	t.Parallel()
	shop := newFixture(t)
	shop.importText("name,stock,unit\nYeast,5000,g\n")
	assert.Contains(t, shop.requireRefusal("bad_rows", "name,unit,price\nYeast,kg,3\n"), "--factor")
	assert.Equal(t, "g", shop.getItem("Yeast").Unit)
}

func TestASheetThatListsBothMergedItemsCountsTheirSum(t *testing.T) {
	t.Parallel()
	shop, sheet := newFixture(t), "name,stock\nOatmilk,6\nOat milk,4\n"
	shop.importText(sheet, "date=2026-11-01")
	export := shop.exportTable("items")
	_, err := shop.Catalog.MergeItems(t.Context(), catalog.MergeRequest{From: "Oatmilk", Into: "Oat milk"})
	require.NoError(t, err)
	shop.Record(domain.KindUse, "Oat milk", "3", "")
	assert.False(t, shop.importText(sheet).HasChanges())
	assert.False(t, shop.importText(export).HasChanges())
	shop.importText("name,stock\nOatmilk,1\nOat milk,4\n")
	assert.Equal(t, []string{"/Oat milk"}, listItemLabels(t, shop.Fixture))
	assert.Equal(t, "5", shop.GetQuantity("Oat milk"))
}

func TestANameEditedInAnExportAddsNoDuplicate(t *testing.T) {
	t.Parallel()
	shop := newFixture(t, "Flour", "Salt")
	edited := strings.Replace(shop.exportTable("items"), "Flour", "Wheat flour", 1)
	shop.Record(domain.KindUse, "Flour", "30", "")
	_, err := shop.tryImport(edited)
	require.ErrorContains(t, err, `no item is named "Wheat flour"`)
	_, err = shop.tryImport(strings.Replace(edited, "Salt", "Sea salt", 1))
	require.ErrorContains(t, err, `no item is named "Sea salt"`)
	shop.setField("Flour", domain.FieldName, "Wheat flour")
	shop.importText(edited)
	assert.Equal(t, "70", shop.GetQuantity("Wheat flour"))
}
