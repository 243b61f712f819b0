package importer_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"inventory-mcp/app/extended/domain"
)

func TestHeadersThatListedMovementsAreNotTakenForACount(t *testing.T) {
	t.Parallel()
	shop, deliveryNote := newFixture(t, "Flour"), "item,quantity\nFlour,25\n"
	shop.importText(deliveryNote, "kind=receipt", "period=2026-11-02")
	assert.Regexp(t, "--kind receipt.*--as items", shop.requireRefusal("kind_needed", deliveryNote))
	shop.importText(deliveryNote, "as=items")
	assert.Equal(t, "25", shop.GetQuantity("Flour"))
}

func TestTheSameRowsUnderAnotherKindAreRefused(t *testing.T) {
	t.Parallel()
	shop, file := newFixture(t, "Flour"), "date,item,quantity\n2026-11-02,Flour,10\n"
	shop.importText(file, "kind=receipt")
	assert.Regexp(t, "imports undo 1.*--append", shop.requireRefusal("imported_as_other_kind", file, "kind=use"))
	shop.importText(file, "kind=use", "append")
	assert.False(t, shop.importText(file, "kind=receipt").HasChanges())
}

func TestAnExportFromBeforeAUnitConversionAddsNothing(t *testing.T) {
	t.Parallel()
	shop := newFixture(t, "Yeast")
	export := shop.exportTable("movements")
	shop.convertUnit("Yeast", "kg", "0.001")
	assert.False(t, shop.importText(export).HasChanges())
}

func TestARecipeFromBeforeAUnitConversionIsRefused(t *testing.T) {
	t.Parallel()
	shop, nextSales := newFixture(t, "Flour", "Butter"), joinLines(salesHeader, "2026-11-03,Baguette,4")
	shop.setField("Flour", domain.FieldUnit, "kg")
	shop.importText(joinLines(salesHeader, "2026-11-02,Baguette,4"), recipes)
	shop.convertUnit("Flour", "g", "1000")
	assert.Contains(t, shop.requireRefusal("bad_rows", nextSales, recipes), `now kept in "g"`)
	shop.importText(nextSales, strings.Replace(recipes, "0.25", "250", 1))
	assert.Equal(t, "98000", shop.GetQuantity("Flour"))
}

func TestUndoErasesTheNamesOfProductsImportedWithoutRecipes(t *testing.T) {
	t.Parallel()
	shop := newFixture(t, "Flour")
	shop.undoImport(shop.importText(joinLines(salesHeader, "2026-11-02,Croissant,4")).ImportID)
	require.NoError(t, shop.Store.Close())
	assert.NotRegexp(t, "(?i)croissant", readTestdata(t, shop.Store.Path()))
}

func TestUndoRestoresFieldsInTheCurrentUnit(t *testing.T) {
	t.Parallel()
	shop := newFixture(t)
	shop.AddItem("Yeast", "unit", "kg", "cost", "8", "minimum", "1")
	result := shop.importText("name,cost,minimum\nYeast,9,2\n")
	shop.convertUnit("Yeast", "g", "1000")
	assert.Zero(t, shop.undoImport(result.ImportID).Kept.Count)
	yeast := shop.getItem("Yeast")
	assert.Equal(t, []string{"0.008", "1000"}, []string{yeast.Cost.String(), yeast.Minimum.String()})
}

func TestUndoKeepsAUnitThatHasBeenUsedSince(t *testing.T) {
	t.Parallel()
	shop, sheet := newFixture(t), "name,unit,cost,supplier,stock\nYeast,g,0.009,Farm,7\n"
	shop.AddItem("Yeast", "unit", "kg", "cost", "8", "supplier", "Mill")
	shop.undoImport(shop.importText(sheet).ImportID)
	assert.Equal(t, "kg", shop.getItem("Yeast").Unit)

	result := shop.importText(sheet)
	shop.Record(domain.KindReceipt, "Yeast", "5000", "")
	shop.undoImport(result.ImportID)
	yeast := shop.getItem("Yeast")
	assert.Equal(t, []string{"g", "0.009", "Mill"}, []string{yeast.Unit, yeast.Cost.String(), yeast.Supplier})
}
