package importer_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"inventory-mcp/app/extended/catalog"
	"inventory-mcp/app/extended/domain"
)

func TestReplacedAndReinstatedEntriesKeepTheirMergeScope(t *testing.T) {
	t.Parallel()
	const header = "date,item,kind,quantity"
	shop := newFixture(t, "Cartons", "Eggs")
	shop.Record(domain.KindCount, "Eggs", "20", "2026-11-10")
	shop.importText(joinLines(header, "2026-11-02,Cartons,count,4", "2026-11-03,Cartons,use,1"))
	beforeMerge := shop.importText(joinLines(header, "2026-11-02,Cartons,count,5"), "replace")
	_, err := shop.Catalog.MergeItems(t.Context(), catalog.MergeRequest{From: "Cartons", Into: "Eggs", Factor: new(domain.NewFactor(12, 1))})
	require.NoError(t, err)
	require.Equal(t, "68", shop.GetQuantity("Eggs"))

	afterMerge := shop.importText(joinLines(header, "2026-11-02,Cartons,count,65", "2026-11-03,Cartons,use,7"), "replace")
	shop.RequireConsistent()
	assert.Equal(t, "78", shop.GetQuantity("Eggs"), "20 + 65 - 7")
	shop.undoImport(afterMerge.ImportID)
	assert.Equal(t, "68", shop.GetQuantity("Eggs"))
	shop.undoImport(beforeMerge.ImportID)
	assert.Equal(t, "56", shop.GetQuantity("Eggs"), "20 + 12 × (4 - 1)")

	_, err = shop.Catalog.EditItem(t.Context(), catalog.EditItemRequest{
		Name: "Eggs", Values: []domain.FieldValue{{Field: domain.FieldUnit, Text: "pair"}}, Factor: new(domain.NewFactor(1, 2)),
	})
	require.NoError(t, err)
	shop.RequireConsistent()
	assert.Equal(t, "28", shop.GetQuantity("Eggs"))
}
