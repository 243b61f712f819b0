package importer_test

import (
	"database/sql"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"inventory-mcp/app/extended/catalog"
	"inventory-mcp/app/extended/domain"
	"inventory-mcp/app/extended/importer"
	"inventory-mcp/tests/ledgertest"
)

func TestOverlappingImports(t *testing.T) {
	shop := ledgertest.New(t, ledgertest.Friday)
	lastWeek := []string{ledgertest.Monday + ",flour,receipt,100", ledgertest.Tuesday + ",flour,use,5", ledgertest.Tuesday + ",flour,use,5"}
	assert.Equal(t, 3, shop.ImportSheet(ledgertest.NewMovementsSheet(lastWeek...)).Movements)
	assert.Equal(t, "90", shop.GetQuantity("flour"), "identical rows both count")
	assert.False(t, shop.ImportSheet(ledgertest.NewMovementsSheet(lastWeek...)).HasChanges())

	thisWeek := slices.Concat(lastWeek[1:], []string{ledgertest.Tuesday + ",FLOUR,use,5", ledgertest.Wednesday + ",flour,use,1"})
	report := shop.ImportSheet(ledgertest.NewMovementsSheet(thisWeek...))
	assert.Equal(t, []int{2, 2}, []int{report.Movements, report.Repeated.Count})
	assert.Equal(t, "84", shop.GetQuantity("flour"))

	_, err := shop.Importer.ImportSheet(t.Context(), ledgertest.NewMovementsSheet(thisWeek...), importer.Options{Append: true})
	require.NoError(t, err)
	assert.Equal(t, "68", shop.GetQuantity("flour"))
	shop.RequireConsistent()
}

func TestReimportNeitherRevivesAnUndoNorMatchesATypedEntry(t *testing.T) {
	shop := ledgertest.New(t, ledgertest.Friday)
	file := []string{ledgertest.Monday + ",flour,receipt,100", ledgertest.Tuesday + ",flour,use,5"}
	shop.ImportSheet(ledgertest.NewMovementsSheet(file...))
	_, err := shop.Ledger.UndoEntry(t.Context(), 2, "", false)
	require.NoError(t, err)
	shop.Record(domain.KindUse, "flour", "7", ledgertest.Wednesday)
	shop.ImportSheet(ledgertest.NewMovementsSheet(append(file, ledgertest.Wednesday+",flour,use,7")...))
	assert.Equal(t, "86", shop.GetQuantity("flour"))
}

func TestOldItemsSheetWithAnEditedPrice(t *testing.T) {
	shop := ledgertest.New(t, ledgertest.Monday)
	shop.ImportSheet(ledgertest.NewItemsSheet("H25/flour,100,2", "sugar,50,3", "salt"))
	shop = shop.WithToday(ledgertest.Friday)
	shop.Record(domain.KindUse, "flour", "30", ledgertest.Wednesday)

	report := shop.ImportSheet(ledgertest.NewItemsSheet("H25/flour,100,2.5", "sugar,45", "salt"))
	assert.Equal(t, []note{{Row: 2, Name: "flour", Detail: "price 2 → 2.5"}}, listNotes(report.Changed))
	assert.Equal(t, []note{{Row: 3, Name: "sugar", Detail: "stock 50 → 45"}}, listNotes(report.Counted))
	assert.Equal(t, []string{"70", "45", "unknown"}, []string{shop.GetQuantity("flour"), shop.GetQuantity("sugar"), shop.GetQuantity("salt")})
	sugar, err := shop.Stock.GetProduct(t.Context(), "sugar")
	require.NoError(t, err)
	assert.Equal(t, "3", sugar.Price.String(), "a blank cell erases nothing")
}

func TestHistoryAfterItemsDoublesNothing(t *testing.T) {
	shop := ledgertest.New(t, ledgertest.Friday)
	shop.ImportSheet(ledgertest.NewItemsSheet("H25/flour,95"))
	shop.ImportSheet(ledgertest.NewMovementsSheet(ledgertest.Monday+",H25/,receipt,100", ledgertest.Tuesday+",h25,use,2", ledgertest.Friday+",flour,use,3"))
	assert.Equal(t, "95", shop.GetQuantity("flour"))
	assert.Equal(t, []string{"H25/flour"}, listItemLabels(t, shop))
}

func TestRenamedItemKeepsItsHistory(t *testing.T) {
	shop := ledgertest.New(t, ledgertest.Monday)
	shop.ImportSheet(ledgertest.NewItemsSheet("flour,100", "S1/sugar,10"))
	shop = shop.WithToday(ledgertest.Friday)
	_, err := shop.Catalog.EditItem(t.Context(), catalog.EditItemRequest{Name: "flour", Values: []domain.FieldValue{{Field: domain.FieldName, Text: "bread flour"}}})
	require.NoError(t, err)
	shop.ImportSheet(ledgertest.NewItemsSheet("S1/cane sugar"))

	shop.ImportSheet(ledgertest.NewMovementsSheet(ledgertest.Tuesday+",flour,use,5", ledgertest.Tuesday+",sugar,use,1", ledgertest.Tuesday+",S1/sugar,use,2"))
	assert.False(t, shop.ImportSheet(ledgertest.NewItemsSheet("flour,100", "S1/sugar,10")).HasChanges())
	assert.Equal(t, []string{"/bread flour", "S1/cane sugar"}, listItemLabels(t, shop))
	assert.Equal(t, []string{"95", "7"}, []string{shop.GetQuantity("flour"), shop.GetQuantity("cane sugar")})
}

func TestSharedNamesAndSKUs(t *testing.T) {
	shop := ledgertest.New(t, ledgertest.Friday)
	file := []string{"A/shirt,1", "B/shirt,2", "C/shirt,3", "X/hat,4", "X/scarf,5"}
	shop.ImportSheet(ledgertest.NewItemsSheet(file...))
	assert.False(t, shop.ImportSheet(ledgertest.NewItemsSheet(file...)).HasChanges())
	shop.ImportSheet(ledgertest.NewItemsSheet("D/shirt,9", "X/hat", "X/scarf", "X/glove"))
	assert.Equal(t, []string{"X/glove", "X/hat", "X/scarf", "A/shirt", "B/shirt", "C/shirt", "D/shirt"}, listItemLabels(t, shop))
	_, err := shop.Stock.GetStock(t.Context(), "shirt")
	assert.Equal(t, "ambiguous_product", ledgertest.DescribeError(err))

	_, err = shop.Importer.ImportSheet(t.Context(), ledgertest.NewMovementsSheet(ledgertest.Monday+",belt,use,1", ledgertest.Monday+",shirt,use,1", "2199-01-01,hat,use,1"), importer.Options{})
	require.ErrorContains(t, err, "row 3: shirt could be A shirt or B shirt")
	require.ErrorContains(t, err, "row 4: date 2199-01-01 is after today")
	assert.NotContains(t, listItemLabels(t, shop), "/belt")
}

func TestImportKeepsAndListsNegativeStock(t *testing.T) {
	shop := ledgertest.New(t, ledgertest.Friday)
	file := []string{ledgertest.Monday + ",rye,receipt,1", ledgertest.Tuesday + ",rye,use,3", ledgertest.Monday + ",oats,receipt,1", ledgertest.Monday + ",oats,use,2", ledgertest.Friday + ",oats,receipt,5"}
	dry, err := shop.Importer.ImportSheet(t.Context(), ledgertest.NewMovementsSheet(file...), importer.Options{DryRun: true})
	require.NoError(t, err)
	assert.Empty(t, listItemLabels(t, shop))

	report := shop.ImportSheet(ledgertest.NewMovementsSheet(file...))
	assert.Equal(t, []note{{Row: 2, Name: "rye", Detail: "-2 now"}, {Row: 4, Name: "oats", Detail: "-1 on " + ledgertest.Monday}}, listNotes(report.Negative))
	report.ImportID, report.DryRun = 0, true
	assert.Equal(t, report, dry)
}

func newDailyUses(name, from string, days int, closed ...time.Weekday) domain.Sheet {
	var lines []string
	for date := ledgertest.ParseDate(from); date < ledgertest.ParseDate(from)+domain.Date(days); date++ {
		if !slices.Contains(closed, date.Weekday()) {
			lines = append(lines, date.String()+","+name+",use,1")
		}
	}
	return ledgertest.NewMovementsSheet(lines...)
}

func TestCalendarIsInferredFromALongImport(t *testing.T) {
	shop := ledgertest.New(t, "2026-06-30")
	getOpenDays := func() string {
		settings, err := shop.Catalog.GetSettings(t.Context())
		require.NoError(t, err)
		return settings.OpenDays.String()
	}
	sparse := ledgertest.NewMovementsSheet("2025-09-01,gin,use,1", "2025-09-16,gin,use,1", "2025-10-01,gin,use,1", "2025-10-16,gin,use,1")
	assert.Empty(t, shop.ImportSheet(sparse).Notes, "four uses say nothing of the week")
	assert.Empty(t, shop.ImportSheet(newDailyUses("rye", "2026-01-05", 21, time.Sunday)).Notes, "three weeks are too few")
	assert.Contains(t, shop.ImportSheet(newDailyUses("rye", ledgertest.Monday, 28, time.Sunday)).Notes[0].String(), "closed on sun")
	assert.Equal(t, "mon,tue,wed,thu,fri,sat", getOpenDays())

	shop.ImportSheet(newDailyUses("yeast", ledgertest.Monday, 28, time.Sunday, time.Monday))
	shop.ImportSheet(newDailyUses("rye", "2026-03-30", 7))
	assert.Equal(t, "mon,tue,wed,thu,fri,sat", getOpenDays(), "neither one item's file nor one open Sunday changes the week")

	_, err := shop.Catalog.ChangeSettings(t.Context(), catalog.SettingsChange{OpenDays: new(domain.EveryDay)})
	require.NoError(t, err)
	shop.ImportSheet(newDailyUses("rye", "2026-05-04", 28, time.Sunday))
	assert.Equal(t, domain.EveryDay.String(), getOpenDays())
}

func TestMovementsInAnotherUnitAreRefused(t *testing.T) {
	shop := ledgertest.New(t, ledgertest.Friday)
	newSheet := func(unit, line string) domain.Sheet {
		sheet := ledgertest.NewMovementsSheet(line)
		sheet.Named[0].Unit = unit
		return sheet
	}
	shop.ImportSheet(newSheet("kg", ledgertest.Monday+",flour,receipt,100"))
	_, err := shop.Importer.ImportSheet(t.Context(), newSheet("g", ledgertest.Tuesday+",flour,use,500"), importer.Options{})
	require.ErrorContains(t, err, `is in "g" here, but its stock is kept in "kg"`)
	shop.ImportSheet(newSheet("Kilos", ledgertest.Tuesday+",flour,use,5"))
	assert.Equal(t, "95", shop.GetQuantity("flour"))
}

func TestALargeFileIsWrittenInChunksAndUndone(t *testing.T) {
	shop := fixture{ledgertest.New(t, today), t}
	sheet := ledgertest.GenerateSheet(160, 100, 1, today)
	result := shop.ImportSheet(sheet)
	assert.Equal(t, sheet.Movements.Len(), result.Movements)
	repeat := shop.ImportSheet(sheet)
	assert.Equal(t, sheet.Movements.Len(), repeat.Repeated.Count)
	assert.Equal(t, 101, repeat.Repeated.First[importer.MaxListedRows-1].Row, "the lowest row numbers are listed")
	shop.RequireConsistent()
	shop.undoImport(repeat.ImportID)
	assert.Equal(t, 160, shop.undoImport(result.ImportID).Removed.Count)

	database, err := sql.Open("sqlite", shop.Store.Path())
	require.NoError(t, err)
	defer database.Close()
	_, err = database.ExecContext(t.Context(), "REPLACE INTO entries SELECT * FROM entries WHERE id = 1")
	assert.ErrorContains(t, err, "entries are only ever added", "the bulk insert restores the trigger")
}

func TestVariantRowsAreNotAddedAgainOnceVariantsHaveItems(t *testing.T) {
	shop := newFixture(t, "Hat")
	sales := joinLines("date,item,size,sold", "2026-11-02,Hat,M,1", "2026-11-02,Hat,L,2")
	shop.importText(sales)
	assert.Equal(t, "97", shop.GetQuantity("Hat"))
	shop.AddItem("Hat - M")
	shop.AddItem("Hat - L")
	assert.Equal(t, 1, shop.importText(sales+"2026-11-03,Hat,M,4\n").Movements)
}

func BenchmarkImportMillionRows(b *testing.B) {
	sheet := ledgertest.GenerateSheet(2400, 365, 1, ledgertest.Friday)
	for b.Loop() {
		ledgertest.New(b, ledgertest.Friday).ImportSheet(sheet)
	}
}
