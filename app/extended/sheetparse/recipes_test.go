package sheetparse_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"inventory-mcp/app/extended/domain"
	"inventory-mcp/app/extended/sheetparse"
)

func parseRecipes(content string) ([]domain.RecipeRow, error) {
	return sheetparse.ReadRecipes(strings.NewReader(content), int64(len(content)), sheetparse.Options{})
}

func TestReadRecipes(t *testing.T) {
	rows, err := parseRecipes("Recetas\nProducto;Insumo;Cantidad\nBolillo;Harina;0,05 kg\nBolillo;Sal;0,001\nCafé;;\n")
	require.NoError(t, err)
	assert.Equal(t, []domain.RecipeRow{
		{Row: 3, Product: "Bolillo", Item: "Harina", Quantity: domain.One / 20, Unit: "kg"},
		{Row: 4, Product: "Bolillo", Item: "Sal", Quantity: domain.One / 1000},
		{Row: 5, Product: "Café"},
	}, rows)
}

func TestInvalidRecipesAreRefused(t *testing.T) {
	const header = "product,item,quantity\n"
	for content, expected := range map[string]string{
		"name,quantity\nBun,1\n":          "product, item and quantity",
		header + "Bun,Rye,\n":             "row 2: quantity is blank",
		header + ",Rye,1\n":               "row 2: product is blank",
		header + "Bun,Rye,-1\n":           "below zero",
		header + "Bun,#REF!,1\n":          "unreadable",
		header + "Bun,Rye,1.250\n":        "--decimal",
		header + "Bun,Rye,1\nBUN,rye,2\n": "on row 2 too",
	} {
		rows, err := parseRecipes(content)
		require.ErrorContains(t, err, expected)
		assert.Empty(t, rows)
	}
}
