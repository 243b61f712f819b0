package importer_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"inventory-mcp/app/extended/domain"
	"inventory-mcp/tests/ledgertest"
)

func TestImportUndoAndImportAgain(t *testing.T) {
	t.Parallel()
	shop, sales := newFixture(t, "Flour"), joinLines(salesHeader, "2026-11-02,Flour,10", "2026-11-02,Salt,1")
	undone := shop.undoImport(shop.importText(sales, "kind=use").ImportID)
	assert.Equal(t, []note{{0, "Salt", ""}}, listNotes(undone.Removed))
	assert.Equal(t, "90 → 100", undone.Stock.First[0].Describe().String())
	assert.NotContains(t, shop.exportTable("movements"), "Salt")
	assert.Equal(t, 2, shop.importText(sales).Movements)

	imports, err := shop.Importer.ListImports(t.Context())
	require.NoError(t, err)
	require.Len(t, imports, 2)
	assert.Equal(t, "1 item added, 2 movements added", imports[1].DescribeChanges().String())
	assert.Equal(t, []domain.ImportOption{{Name: "kind", Value: "use"}}, imports[1].Options)
	assert.NotZero(t, imports[1].UndoneAt)
	for importID, code := range map[int64]string{1: "already_undone", 3: "import_not_found"} {
		_, err := shop.Importer.UndoImport(t.Context(), importID)
		assert.Equal(t, code, ledgertest.DescribeError(err))
	}
}

func TestUndoWaitsForTheImportsThatDependOnIt(t *testing.T) {
	t.Parallel()
	shop := newFixture(t, "Flour")
	paid := joinLines(receiptsHeader, "2026-11-02,7,Flour,20,paid")
	shop.importText(paid)
	shop.importText(joinLines(receiptsHeader, "2026-11-02,7,Flour,20,cancelled"))
	shop.importText(paid)
	for importID, dependent := range map[int64]string{1: "import 2 (file.csv)", 2: "import 3 (file.csv)"} {
		_, err := shop.Importer.UndoImport(t.Context(), importID)
		require.ErrorContains(t, err, "because "+dependent)
	}
	for index, expected := range []string{"100", "80", "100"} {
		shop.undoImport(int64(3 - index))
		assert.Equal(t, expected, shop.GetQuantity("Flour"))
	}
}

func TestUndoKeepsWhatWasEditedOrUsedSince(t *testing.T) {
	t.Parallel()
	shop := newFixture(t)
	shop.AddItem("Flour", "price", "1", "supplier", "Mill")
	result := shop.importText("name,price,supplier\nFlour,2,Farm\nSalt,1,\nYeast,1,\nRye,1,\n")
	shop.setField("Flour", domain.FieldPrice, "3")
	shop.Record(domain.KindReceipt, "Salt", "5", "")
	shop.importText(joinLines(salesHeader, "2026-11-02,Yeast,1"))

	assert.Equal(t, 3, shop.undoImport(result.ImportID).Kept.Count)
	assert.Equal(t, []string{"/Flour", "/Salt", "/Yeast"}, listItemLabels(t, shop.Fixture))
	flour := shop.getItem("Flour")
	assert.Equal(t, []string{"3", "Mill"}, []string{flour.Price.String(), flour.Supplier})

	shop.undoImport(result.ImportID + 1)
	assert.Equal(t, []string{"/Flour", "/Salt"}, listItemLabels(t, shop.Fixture), "the last import that used an item removes it")
}

func TestAnEntryVoidedByHandStaysVoid(t *testing.T) {
	t.Parallel()
	shop := newFixture(t, "Flour")
	shop.importText(joinLines(salesHeader, "2026-11-02,Flour,10"))
	_, err := shop.Ledger.UndoEntry(t.Context(), 2, "", false)
	require.NoError(t, err)
	shop.undoImport(shop.importText(joinLines(salesHeader, "2026-11-02,Flour,4"), "replace").ImportID)
	assert.Equal(t, "100", shop.GetQuantity("Flour"))
	assert.Zero(t, shop.undoImport(1).EntriesVoided)
}
