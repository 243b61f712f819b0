package exporter_test

import (
	"bytes"
	"context"
	"io"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"inventory-mcp/app/extended/catalog"
	"inventory-mcp/app/extended/domain"
	"inventory-mcp/app/extended/exporter"
	"inventory-mcp/app/extended/ledger"
	"inventory-mcp/app/extended/sheetparse"
	"inventory-mcp/app/extended/tabular"
	"inventory-mcp/tests/ledgertest"
)

const today = "2026-04-03"

var formats = []tabular.Format{tabular.CSV, tabular.XLSX, tabular.JSON}

func exportTable(t *testing.T, fixture *ledgertest.Fixture, table exporter.Table, format tabular.Format) string {
	var output bytes.Buffer
	_, err := exporter.NewService(fixture.Ledger).WriteTable(t.Context(), &output, table, format)
	require.NoError(t, err)
	return output.String()
}

func importFile(t *testing.T, fixture *ledgertest.Fixture, content string) {
	sheet, _, err := sheetparse.Read(strings.NewReader(content), int64(len(content)), sheetparse.Options{})
	require.NoError(t, err)
	fixture.ImportSheet(sheet)
}

// createShop returns a ledger that has a value in every column of both exports.
func createShop(t *testing.T) *ledgertest.Fixture {
	fixture := ledgertest.New(t, today)
	fixture.AddItem("Flour", "sku", "007", "unit", "kg", "price", "1.375", "cost", "0.9", "supplier", "=Mill", "pack_name", "sack", "pack_size", "25",
		"lead_time_days", "0", "service_level", "0.9", "usual_order_packs", "2", "minimum", "10", "shelf_life_days", "90")
	fixture.AddItem("Total", "archived", "true")
	fixture.AddItem("#N/A")
	for _, request := range []ledger.MovementRequest{
		{Kind: domain.KindReceipt, Quantity: 100 * domain.One, When: ledgertest.ParseTime("2026-04-01"), UnitCost: new(domain.One / 2), Expires: ledgertest.ParseDate("2026-07-01")},
		{Kind: domain.KindCount, Quantity: 99 * domain.One, When: ledgertest.ParseTime("2026-04-02 00:00")},
		{Kind: domain.KindUse, Quantity: 8 * domain.One, Shortfall: domain.One, When: ledgertest.ParseTime("2026-04-02 00:00"), Note: "a, b"},
		{Kind: domain.KindWaste, Quantity: 3 * domain.One, When: ledgertest.ParseTime("2026-04-02 09:30:01"), Reason: domain.ReasonExpired},
		{Kind: domain.KindReturn, Quantity: 2 * domain.One, When: ledgertest.ParseTime("2026-04-02")},
	} {
		request.Name = "Flour"
		_, err := fixture.Ledger.RecordMovement(t.Context(), request)
		require.NoError(t, err)
	}
	return fixture
}

func TestExportsHaveEveryField(t *testing.T) {
	fixture := createShop(t)
	assert.Equal(t, "\ufeff"+`sku,name,quantity,unit,price,cost,supplier,pack_name,pack_size,lead_time_days,service_level,usual_order_packs,minimum,shelf_life_days,archived,as_of
,'#N/A,,,,,,,,,,,,,,exported 2026-04-03 23:59:59 qty unknown
007,Flour,90,kg,1.3750,0.9,'=Mill,sack,25,0,0.9,2,10,90,,exported 2026-04-03 23:59:59 qty 90
,Total,,,,,,,,,,,,,true,exported 2026-04-03 23:59:59 qty unknown
`, exportTable(t, fixture, exporter.TableItems, tabular.CSV))
	assert.Equal(t, "\ufeff"+`date,sku,name,kind,quantity,shortfall,note,id,reverses,cost,expires,reason
2026-04-01,007,Flour,receipt,100,,,1,,0.5,2026-07-01,
2026-04-02,007,Flour,count,99,,,2,,,,
2026-04-02,007,Flour,use,8,1,"a, b",3,,,,
2026-04-02 09:30:01,007,Flour,waste,3,,,4,,,,expired
2026-04-02 12:00:00,007,Flour,return,2,,,5,,,,
`, exportTable(t, fixture, exporter.TableMovements, tabular.CSV))
}

func TestEmptyExportsImport(t *testing.T) {
	fixture := ledgertest.New(t, today)
	for _, format := range formats {
		importFile(t, fixture, exportTable(t, fixture, exporter.TableItems, format))
		importFile(t, fixture, exportTable(t, fixture, exporter.TableMovements, format))
	}
	assert.Equal(t, "[]\n", exportTable(t, fixture, exporter.TableItems, tabular.JSON))
}

func TestMovementsOfMergedItemsImportToTheSameStock(t *testing.T) {
	for name, testCase := range map[string]struct {
		movements []string
		expected  string
	}{
		"two counts":           {[]string{"Oatmilk,count,6", "Oat milk,count,4", "Oatmilk,use,1"}, "9"},
		"one count":            {[]string{"Oatmilk,use,2", "Oat milk,count,4", "Oatmilk,use,1"}, "3"},
		"use before a receipt": {[]string{"Oatmilk,use,2", "Oat milk,receipt,10", "Oatmilk,use,1"}, "9"},
		"unknown stock":        {[]string{"Oatmilk,use,2", "Oat milk,use,1"}, "unknown"},
	} {
		t.Run(name, func(t *testing.T) {
			original, imported := ledgertest.New(t, today), ledgertest.New(t, today)
			for i, movement := range testCase.movements {
				testCase.movements[i] = "2026-03-1" + strconv.Itoa(i) + "," + movement
			}
			original.AddItem("Oatmilk")
			original.AddItem("Oat milk")
			original.ImportSheet(ledgertest.NewMovementsSheet(testCase.movements...))
			_, err := original.Catalog.MergeItems(t.Context(), catalog.MergeRequest{From: "Oatmilk", Into: "Oat milk"})
			require.NoError(t, err)
			require.Equal(t, testCase.expected, original.GetQuantity("Oat milk"))
			importFile(t, imported, exportTable(t, original, exporter.TableMovements, tabular.CSV))
			assert.Equal(t, testCase.expected, imported.GetQuantity("Oat milk"))
		})
	}
}

func TestCancelledExportReturnsAnError(t *testing.T) {
	service := exporter.NewService(createShop(t).Ledger)
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	for _, table := range []exporter.Table{exporter.TableMovements, exporter.TableItems} {
		_, err := service.WriteTable(ctx, io.Discard, table, tabular.CSV)
		require.ErrorIs(t, err, context.Canceled)
	}
}

func TestAsOfIsParsedAsWritten(t *testing.T) {
	quantities := rapid.Map(rapid.Int64Range(-int64(domain.MaxQuantity), int64(domain.MaxQuantity)), func(n int64) domain.Decimal { return domain.Decimal(n) })
	ledgertest.CheckProperty(t, 100, func(t *rapid.T) {
		expected := domain.AsOf{
			At:       domain.FirstDate.StartOfDay() + domain.LocalDateTime(rapid.Int64Range(0, 4e9).Draw(t, "seconds")),
			Quantity: rapid.Ptr(quantities, true).Draw(t, "quantity"),
		}
		actual, err := domain.ParseAsOf(expected.String())
		require.NoError(t, err)
		require.Equal(t, expected, actual)
	})
	for _, text := range []string{"", "2026-04-03", "exported 2026-02-30 10:15:33 qty 90", "exported 2026-04-03 10:15:33 qty 9,5"} {
		_, err := domain.ParseAsOf(text)
		require.Error(t, err, text)
	}
}
