package importer_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"inventory-mcp/app/extended/domain"
)

const (
	recipes    = "recipes=product,item,quantity\nCroissant,Flour,0.05\nCroissant,Butter,0.03\nBaguette,Flour,0.25\nGift card,,\n"
	tillHeader = "date,receipt number,item,sold,status,note"
)

var tillRows = []string{
	"2026-11-02 08:00,1,Croissant,10,paid,Croissant to go", "2026-11-02 09:00,2,Baguette,4,paid,", "2026-11-02 09:00,2,Gift card,1,paid,",
	"2026-11-03 08:00,3,Croissant,20,paid,", "2026-11-03 09:00,4,Croissant,-2,paid,",
}

func (f fixture) getIngredientStock() string {
	return f.GetQuantity("Flour") + " " + f.GetQuantity("Butter")
}

func TestRecipesTurnProductsIntoDailyTotals(t *testing.T) {
	t.Parallel()
	shop, sales := newFixture(t, "Flour", "Butter"), joinLines(append([]string{tillHeader}, tillRows...)...)
	assert.Equal(t, 4, shop.importText(sales, recipes).Movements)
	assert.Equal(t, "97.5 99.1", shop.getIngredientStock())
	assert.Equal(t, "2026-11-03", shop.getItem("Butter").ImportedThrough.String())
	assert.False(t, shop.importText(sales, recipes).HasChanges())
	assert.Contains(t, shop.requireRefusal("recipes_needed", sales), "--recipes")
	assert.Contains(t, shop.requireRefusal("bad_rows", sales+"2026-11-04 08:00,5,Scone,1,paid,\n", recipes), `"Scone"`)
	shop.requireRefusal(overlapCode, joinLines(salesHeader, "2026-11-02,Flour,3"))

	shop.importText(joinLines(tillHeader, tillRows[3], "2026-11-03 15:00,5,Baguette,2,paid,"), recipes)
	assert.Equal(t, "97 99.1", shop.getIngredientStock())
	cancelled := shop.importText(joinLines(tillHeader, "2026-11-03 08:00,3,Croissant,20,cancelled,"), recipes)
	assert.Equal(t, "98 99.7", shop.getIngredientStock())
	shop.undoImport(cancelled.ImportID)
	assert.Equal(t, "97 99.1", shop.getIngredientStock())

	shop.importText(sales, strings.Replace(recipes, "0.03", "0.04", 1), "replace")
	assert.Equal(t, "97 98.8", shop.getIngredientStock(), "corrected recipes")

	paths, err := filepath.Glob(shop.Store.Path() + "*")
	require.NoError(t, err)
	for _, path := range paths {
		assert.NotRegexp(t, "(?i)croissant|baguette|gift", readTestdata(t, path), path)
	}
}

func TestWithoutItsKeyARecipeImportIsComparedByTotals(t *testing.T) {
	t.Parallel()
	shop, sales := newFixture(t, "Flour", "Butter"), joinLines(tillHeader, tillRows[0])
	shop.importText(sales, recipes, "dry-run")
	require.NoFileExists(t, shop.Store.Path()+".recipes-key")
	shop.importText(sales, recipes)
	require.NoError(t, os.Remove(shop.Store.Path()+".recipes-key"))
	assert.False(t, shop.importText(sales, recipes, "dry-run").HasChanges())
	shop.requireRefusal(overlapCode, joinLines(tillHeader, tillRows[0], tillRows[1]), recipes)
}

func TestRecipesApplyToAPeriodAndCheckUnits(t *testing.T) {
	t.Parallel()
	shop := newFixture(t, "Flour", "Butter")
	shop.setField("Flour", domain.FieldUnit, "kg")
	summary, period := "item,sold\nCroissant,70\n", "period=2026-11-23..2026-11-29"
	assert.Contains(t, shop.requireRefusal("bad_rows", summary, period, "recipes=product,item,quantity\nCroissant,Flour,50 g\n"), "recipes file")
	assert.Equal(t, 14, shop.importText(summary, period, recipes).Movements)
	assert.Equal(t, "96.5 97.9", shop.getIngredientStock())
}

func TestEditingTheRecipesChangesNoRowsIdentity(t *testing.T) {
	t.Parallel()
	shop, sales := newFixture(t, "Flour", "Butter"), "date,item,size,sold\n2026-11-02,Croissant,Large,10\n"
	shop.importText(sales, recipes)
	assert.False(t, shop.importText(sales, recipes+"Croissant - Large,Flour,0.1\n").HasChanges())
}
