package sheetparse_test

import (
	"bytes"
	"database/sql"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/xuri/excelize/v2"

	"inventory-mcp/app/extended/domain"
	"inventory-mcp/app/extended/sheetparse"
	"inventory-mcp/data"
)

func buildWorkbook(t *testing.T, edit func(book *excelize.File) error, rows ...[]any) string {
	t.Helper()
	book := excelize.NewFile()
	for i, row := range rows {
		require.NoError(t, book.SetSheetRow("Sheet1", "A"+strconv.Itoa(i+1), &row))
	}
	require.NoError(t, edit(book))
	content, err := book.WriteToBuffer()
	require.NoError(t, err)
	return content.String()
}

func TestTableSelection(t *testing.T) {
	const twoLists = `{"old": [{"name": "a", "qty": 1}], "new": [{"name": "b", "qty": 2}]}`
	addStockSheet := func(book *excelize.File) error {
		_, err := book.NewSheet("Stock")
		return errors.Join(err, book.SetSheetRow("Stock", "A1", &[]any{"Item", "Qty"}), book.SetSheetRow("Stock", "A2", &[]any{"Rye", 1.375}))
	}
	runCases(t, []parseCase{
		{name: "a cover sheet", content: buildWorkbook(t, addStockSheet, []any{"Annual report"}, []any{"Draft"}), expectedRows: newStringList("Rye 1.375")},
		{name: "two lists", content: twoLists, expectedError: newStringList("--sheet old or --sheet new")},
		{name: "a selected list", content: twoLists, flags: newStringList("sheet=new"), expectedRows: newStringList("b 2")},
		{name: "an unknown sheet", content: twoLists, flags: newStringList("sheet=other"), expectedError: newStringList(`"old" and "new"`)},
		{name: "pipes", content: "name|qty\nRye, dark|1\n", expectedRows: newStringList("Rye, dark 1")},
		{name: "an unquoted comma", content: "name,qty\nflour,13,75\n", expectedError: newStringList("row 2: has 3 cells")},
		{name: "leading zeros", content: "sku,name\n=\"007\",a\n'008,b\n009,c\n", expectedRows: newStringList("007/a ?", "008/b ?", "009/c ?")},
	})
}

func TestBakeryDatabase(t *testing.T) {
	path := filepath.Join(t.TempDir(), "shop.sqlite")
	database, err := sql.Open("sqlite", path)
	require.NoError(t, err)
	_, err = database.ExecContext(t.Context(), `
		CREATE TABLE insumos (clave, nombre, unidad, presentacion, contenido, proveedor, entrega_dias, nivel_servicio, pedido_habitual);
		CREATE TABLE movimientos (id INTEGER PRIMARY KEY, fecha DATE, clave, tipo, cantidad, nota);
		INSERT INTO insumos VALUES ('H', 'Harina', 'kg', 'saco', 25.0, 'Molino', 2, 0.95, 6);
		INSERT INTO movimientos VALUES (1, '2026-02-09', 'H', 'entrada', 1.375, NULL), (2, '2026-02-10', 'H', 'consumo', -2.90000000000001, 'faltaron 21.5'),
			(3, '2026-02-10', 'H', 'merma', -1, 'saco roto'), (4, '2026-02-11', 'H', 'ajuste', -0.3, '')`)
	require.NoError(t, errors.Join(err, database.Close()))

	sheet, _, err := sheetparse.ReadFile(path, sheetparse.Options{})
	require.NoError(t, err)
	assert.Equal(t, newStringList(
		"H/Harina ? unit=kg supplier=Molino pack_name=saco pack_size=25 lead_time_days=2 service_level=0.95 usual_order_packs=6",
		"2026-02-09 H/Harina receipt 1.375", "2026-02-10 H/Harina use 2.9", "2026-02-10 H/Harina waste 1", "2026-02-11 H/Harina adjustment -0.3",
	), formatRows(sheet))
	assert.Equal(t, "21.5", sheet.Movements.Get(1).Shortfall.String())
	assert.Equal(t, "mon,tue,wed,thu,fri,sat", sheet.OpenDays.String())

	sheet = mustParse(t, "date,name,kind,quantity,note\n2026-02-10,H,use,2.9,faltaron 21.5\n")
	assert.Zero(t, sheet.Movements.Get(0).Shortfall, "in any other file, a note sets no shortfall")
}

func TestReadStreamReportsProgress(t *testing.T) {
	var lastDone int64
	sheet, report, err := sheetparse.ReadStream(bytes.NewReader(data.BakeryMovements), sheetparse.Options{Progress: func(done, _ int64) { lastDone = done }})
	require.NoError(t, err)
	assert.Equal(t, []int{227, 4, 227}, []int{sheet.Movements.Len(), len(sheet.Named), report.Rows})
	assert.Equal(t, int64(len(data.BakeryMovements)), lastDone)
}

// FuzzRead checks that parsing either returns a coded error, or only rows that the ledger accepts.
func FuzzRead(f *testing.F) {
	paths, err := filepath.Glob("testdata/*.?sv")
	require.NoError(f, err)
	for _, path := range paths {
		content, err := os.ReadFile(path)
		require.NoError(f, err)
		f.Add(string(content), true)
		f.Add(string(content), false)
	}
	f.Add("date,item,type,in,out,cost,expires,reason,shortfall\n2026-04-01,a,return,1,-2,3,2026-05-01,expired,1\n", false)
	f.Fuzz(func(t *testing.T, content string, isUse bool) {
		sheet, _, err := parseWithFlags(t, content, map[bool]string{true: "kind=use", false: "duplicates=keep"}[isUse])
		if err != nil {
			require.NotEmpty(t, domain.GetCode(err), err.Error())
		}
		for _, row := range sheet.Items {
			require.NoError(t, row.Validate())
		}
		for _, row := range sheet.Movements.All() {
			movement := domain.Movement{Kind: row.Kind, Quantity: row.Quantity, Shortfall: row.Shortfall, UnitCost: row.UnitCost, Expires: row.Expires, Reason: row.Reason}
			require.NoError(t, domain.Entry{Movement: movement, Note: row.Note}.Validate())
			require.Less(t, int(row.Named), len(sheet.Named))
		}
	})
}

func BenchmarkReadSales(b *testing.B) {
	var content strings.Builder
	content.WriteString("Date,Receipt number,Receipt type,SKU,Item,Quantity,Net sales,Status\n")
	for i := range 100_000 {
		timestamp := time.Date(2026, 1, 1, 0, i/2, 0, 0, time.UTC).Format(time.DateTime)
		fmt.Fprintf(&content, "%s,1-%d,Sale,S%d,Item %[3]d,%d,4.50,Closed\n", timestamp, i/2, i%3000, 1+i%5)
	}
	b.SetBytes(int64(content.Len()))
	for b.Loop() {
		_, _, err := parseWithProfiles(content.String(), nil)
		require.NoError(b, err)
	}
}
