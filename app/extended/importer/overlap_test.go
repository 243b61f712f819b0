package importer_test

import (
	"cmp"
	"encoding/json/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"inventory-mcp/app/extended/catalog"
	"inventory-mcp/app/extended/domain"
	"inventory-mcp/app/extended/ledger"
	"inventory-mcp/app/extended/replenishment"
	"inventory-mcp/tests/ledgertest"
)

const (
	salesHeader    = "date,item,sold"
	receiptsHeader = "date,receipt number,item,sold,status"
	overlapCode    = "overlaps_earlier_import"
)

func TestChangedDailyTotalsNeedReplace(t *testing.T) {
	t.Parallel()
	shop := newFixture(t, "Flour")
	shop.importText(joinLines(salesHeader, "2026-11-02,Flour,10", "2026-11-03,Flour,3"))
	later := joinLines(salesHeader, "2026-11-02,Flour,10", "2026-11-03,Flour,8", "2026-11-04,Flour,9")
	message := shop.requireRefusal(overlapCode, later)
	assert.Contains(t, message, "row 3: Flour on 2026-11-03, use of 8 in this file, and of 3 in import 1 (file.csv)")
	assert.Regexp(t, "--replace.*--append", message)
	assert.Equal(t, "87", shop.GetQuantity("Flour"))

	result := shop.importText(later, "replace")
	assert.Equal(t, "87 → 73", result.Stock.First[0].Describe().String())
	assert.Equal(t, []note{{3, "Flour", "use of 3 on 2026-11-03 (entry 3)"}}, listNotes(result.Replaced))
	assert.False(t, shop.importText(later).HasChanges())
	shop.RequireConsistent()
}

func TestSecondFile(t *testing.T) {
	t.Parallel()
	const refused = "refused"
	newReceipts := func(rows ...string) string {
		return joinLines(receiptsHeader, "2026-11-02,"+strings.Join(rows, "\n2026-11-02,"))
	}
	newSales := func(rows ...string) string {
		return joinLines(salesHeader, "2026-11-02"+strings.Join(rows, "\n2026-11-02"))
	}
	cases := map[string]struct{ first, second, expected, expectedWithReplace string }{
		"receipts that overlap": {
			newReceipts("1001,Flour,1,paid", "1002,Flour,1,paid", "1003,Flour,1,paid"), newReceipts("1003,Flour,1,paid", "1004,Flour,1,paid", "1005,Flour,1,paid"), "95", "95",
		},
		"an item twice on a receipt": {newReceipts("7,Flour,1,paid", "7,Flour,1,paid"), newReceipts("7,Flour,1,paid", "7,Flour,1,paid"), "98", "98"},
		"two tills":                  {newReceipts("A1,Flour,2,paid"), newReceipts("B1,Flour,2,paid"), "96", "96"},
		"an edited order":            {newReceipts("7,Flour,20,paid"), newReceipts("7,Flour,5,paid"), "95", "95"},
		"a cancelled order":          {newReceipts("7,Flour,20,paid"), newReceipts("7,Flour,20,cancelled"), "100", "100"},
		"rounded references":         {newReceipts("500000000000000001,Flour,2,paid"), newReceipts("5E+17,Flour,2,paid"), "98", "98"},
		"a void with no reference":   {newReceipts(",Flour,20,paid"), newReceipts(",Flour,20,cancelled"), refused, "100"},
		"references on one side":     {newSales(",Flour,2"), newReceipts("7,Flour,2,paid"), refused, "98"},
		"other headers":              {newSales(",Flour,2"), "date,product,sold\n2026-11-02,Flour,2\n", refused, "98"},
		"the same rows and more":     {newSales(",Flour,2"), newSales(",Flour,2", ",Flour,2"), "96", "96"},
		"fewer rows":                 {newSales(",Flour,2", ",Flour,3"), newSales(",Flour,2"), refused, "98"},
		"later times":                {newSales(" 09:00,Flour,2"), newSales(" 14:00,Flour,2"), "96", "96"},
		"earlier times":              {newSales(" 14:00,Flour,2"), newSales(" 09:00,Flour,2"), refused, "96"},
		"a sliding window":           {newSales(" 09:00,Flour,1", " 10:00,Flour,2"), newSales(" 10:00,Flour,2", " 11:00,Flour,4"), "93", "93"},
		"interleaved times": {
			newSales(" 08:00,Flour,1", " 10:00,Flour,2", " 12:00,Flour,4"), newSales(" 09:00,Flour,8", " 11:00,Flour,16"), refused, "71",
		},
		"a corrected row with a time": {newSales(" 09:00,Flour,1"), newSales(" 09:00,Flour,2"), refused, "98"},
		"seconds dropped":             {newSales(" 10:15:33,Flour,1"), newSales(" 10:15,Flour,1"), "99", "99"},
		"seconds restored":            {newSales(" 10:15,Flour,1"), newSales(" 10:15:33,Flour,1"), "99", "99"},
		"a total after timed rows":    {newSales(" 09:00,Flour,1", " 10:00,Flour,2"), newSales(",Flour,5"), refused, "95"},
	}
	for name, testCase := range cases {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			shop := newFixture(t, "Flour")
			shop.importText(testCase.first)
			if testCase.expected == refused {
				shop.requireRefusal(overlapCode, testCase.second)
			} else {
				result := shop.importText(testCase.second)
				assert.Equal(t, testCase.expected, shop.GetQuantity("Flour"))
				shop.undoImport(result.ImportID)
			}
			shop.importText(testCase.second, "replace")
			assert.Equal(t, testCase.expectedWithReplace, shop.GetQuantity("Flour"))
			assert.False(t, shop.importText(testCase.second, "replace").HasChanges())
		})
	}
}

func TestReplaceIsRefusedOverAppendedImports(t *testing.T) {
	t.Parallel()
	shop := newFixture(t, "Flour")
	firstTill, secondTill := joinLines(salesHeader, "2026-11-02,Flour,5"), joinLines(salesHeader, "2026-11-02,Flour,7")
	shop.importText(firstTill)
	shop.importText(secondTill, "append")
	assert.False(t, shop.importText(firstTill).HasChanges())
	assert.False(t, shop.importText(secondTill, "replace").HasChanges())
	message := shop.requireRefusal("overlaps_appended_imports", joinLines(salesHeader, "2026-11-02,Flour,6"), "replace")
	assert.Contains(t, message, "import 1 (file.csv) and import 2 (file.csv)")
	assert.Equal(t, "88", shop.GetQuantity("Flour"))
}

func TestIdentityIgnoresTheTimeZone(t *testing.T) {
	t.Parallel()
	shop, sales := newFixture(t), readTestdata(t, "../sheetparse/testdata/tz.csv")
	assert.Equal(t, 2, shop.importText(sales, "kind=use").Movements)
	shop.changeSettings(catalog.SettingsChange{TimeZone: new("America/Mexico_City")})
	assert.False(t, shop.importText(sales, "kind=use").HasChanges())
}

func TestIdentitySurvivesAMergeAndAUnitConversion(t *testing.T) {
	t.Parallel()
	shop := newFixture(t, "Oat milk", "Oatmilk")
	sales := joinLines(salesHeader, "2026-11-02,Oat milk,4", "2026-11-02,Oatmilk,6")
	first := shop.importText(sales)
	_, err := shop.Catalog.MergeItems(t.Context(), catalog.MergeRequest{From: "Oatmilk", Into: "Oat milk"})
	require.NoError(t, err)
	shop.convertUnit("Oat milk", "ml", "1000")
	repeat := shop.importText(sales)
	assert.Equal(t, 2, repeat.Repeated.Count)
	shop.undoImport(repeat.ImportID)
	shop.undoImport(first.ImportID)
	assert.Equal(t, "200000", shop.GetQuantity("Oat milk"))
}

func TestFormat1EntriesAndExports(t *testing.T) {
	t.Parallel()
	const directory = "../../../tests/migration/testdata/format1/"
	path := filepath.Join(t.TempDir(), "ledger.db")
	require.NoError(t, os.WriteFile(path, []byte(readTestdata(t, directory+"ledger.db")), 0o600))
	migrated, empty := fixture{ledgertest.Open(t, path, today), t}, newFixture(t)
	sales, export := readTestdata(t, directory+"sales.csv"), readTestdata(t, directory+"expected/movements.csv")
	assert.False(t, migrated.importText(sales).HasChanges())
	assert.False(t, migrated.importText(export).HasChanges())
	assert.False(t, migrated.importText(migrated.exportTable("movements")).HasChanges())

	empty.importText(export)
	assert.False(t, empty.importText(export).HasChanges())
	for _, label := range listItemLabels(t, empty.Fixture) {
		sku, name, _ := strings.Cut(label, "/")
		assert.Equal(t, migrated.GetQuantity(cmp.Or(sku, name)), empty.GetQuantity(cmp.Or(sku, name)), label)
	}

	header, rest, _ := strings.Cut(sales, "\n")
	firstRow, _, _ := strings.Cut(rest, "\n")
	corrected := migrated.importText(joinLines(header, strings.Replace(firstRow, "10.5", "11", 1)), "kind=use", "replace")
	assert.Equal(t, []int{1, 1}, []int{corrected.Movements, corrected.Replaced.Count})
	migrated.undoImport(corrected.ImportID)
	assert.False(t, migrated.importText(sales, "kind=use").HasChanges(), "the reinstated entry still matches")
}

func TestARefundMatchesWhatFormat1MadeOfIt(t *testing.T) {
	t.Parallel()
	shop, at := newFixture(t, "Flour"), ledgertest.ParseTime("2026-11-02").At
	for _, movement := range []domain.Movement{
		{At: at, Kind: domain.KindUse, Quantity: domain.One},
		{At: at, Kind: domain.KindAdjustment, Quantity: -domain.One},
		{At: at, Kind: domain.KindAdjustment, Quantity: 2 * domain.One},
		{At: at, Kind: domain.KindUse, Quantity: 3 * domain.One},
	} {
		_, err := ledger.Write(t.Context(), shop.Ledger, func(tx ledger.WriteTx) (ledger.MovementResult, error) {
			return tx.AppendEntry(shop.getItem("Flour"), domain.Entry{Movement: movement, Source: domain.SourceMovementsFile}, at.Date(), false)
		})
		require.NoError(t, err)
	}
	log := joinLines(logHeader, "2026-11-02,Flour,refund,1", "2026-11-02,Flour,refund,2", "2026-11-02,Flour,refund,3", "2026-11-02,Flour,sale,1")
	assert.Equal(t, 4, shop.importText(log).Repeated.Count)
}

func TestOptionsAreRememberedByHeaders(t *testing.T) {
	t.Parallel()
	shop := newFixture(t, "Flour")
	shop.importText("date,item,quantity\n2026-11-02,Flour,1\n", "kind=use")
	shop.requireRefusal("kind_needed", "date,item,quantity\n2026-11-03,Flour,50\n")

	first := shop.importText("date,thing,sold,other\n04/11/2026,Flour,1,x\n", "map=name=thing", "date-order=dmy", "append")
	next := "date,thing,sold,other\n05/11/2026,Flour,2,x\n"
	result := shop.importText(next, "dry-run")
	assert.NotEmpty(t, result.Reading.Remembered)
	assert.Equal(t, "98 → 96", result.Stock.First[0].Describe().String())
	shop.undoImport(first.ImportID)
	_, err := shop.tryImport(next)
	assert.Error(t, err, "an undo forgets the options")
}

func TestRefundsAndVoids(t *testing.T) {
	t.Parallel()
	for file, expected := range map[string][2]string{
		"refund-only-day.csv": {"Mug", "12"}, "refund-negative.csv": {"Oat bar", "6"}, "refund-positive.csv": {"Oat bar", "6"},
		"square-voided.csv": {"Lentil soup", "8"}, "toast-void.csv": {"Veggie wrap", "8"},
	} {
		shop := newFixture(t)
		shop.AddItem(expected[0])
		shop.Record(domain.KindCount, expected[0], "10", "2026-11-01")
		shop.importText(readTestdata(t, "../sheetparse/testdata/"+file), "kind=use")
		assert.Equal(t, expected[1], shop.GetQuantity(expected[0]), file)
		assert.Len(t, listItemLabels(t, shop.Fixture), 1, file)
	}
}

func TestARefundedSaleIsNoDemand(t *testing.T) {
	t.Parallel()
	shop := fixture{ledgertest.New(t, "2026-11-28"), t}
	shop.AddItem("Scone", "lead_time_days", "2")
	shop.importText(readTestdata(t, "../sheetparse/testdata/refund-stays-demand.csv"), "kind=use")
	recommendation, err := shop.Replenishment.GetReorderPoint(t.Context(), "Scone", replenishment.ReorderOptions{})
	require.NoError(t, err)
	encoded, err := json.Marshal(recommendation)
	require.NoError(t, err)
	assert.Contains(t, string(encoded), `"reorder_point":6,`)
}
