package sheetparse_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/xuri/excelize/v2"
)

func TestOptionalColumns(t *testing.T) {
	runCases(t, []parseCase{
		{
			name: "item fields", content: "name,qty,shelf life,archived,expires\nMilk,4,7 days,yes,2026-05-01\nRye,1,0,no,\n",
			expectedRows: newStringList("Milk 4 shelf_life_days=7 archived=true expires=2026-05-01", "Rye 1"),
		},
		{
			name: "movement fields",
			content: "date,name,kind,quantity,cost,expires,reason\n2026-04-01,Milk,receipt,9,0.9,2026-04-09,\n" +
				"2026-04-02,Milk,use,1,0.9,2026-04-09,\n2026-04-09,Milk,waste,2,,,Caducado\n2026-04-09,Milk,count,5,,2026-04-12,\n",
			expectedRows: newStringList("2026-04-01 Milk receipt 9 cost=0.9 expires=2026-04-09", "2026-04-02 Milk use 1",
				"2026-04-09 Milk waste 2 reason=expired", "2026-04-09 Milk count 5 expires=2026-04-12"),
		},
		{name: "a reason as the kind", content: "date,name,reason,qty\n2026-04-09,Milk,expired,2\n", expectedRows: newStringList("2026-04-09 Milk waste 2 reason=expired")},
	})
	sheet := mustParse(t, "date,name,qty,reason\n2026-04-09,Milk,2,left in the van\n", "kind=waste")
	assert.Equal(t, "left in the van", sheet.Movements.Get(0).Note)
}

func TestAnUnreadableOptionalCellIsListed(t *testing.T) {
	runCases(t, []parseCase{
		{name: "a word as a price", content: "name,qty,price\nRye,1,ask\n", expectedRows: newStringList("Rye 1"), expectedReport: `row 2, price: "ask"`},
		{name: "another unit", content: "name,qty,lead time\nRye,1,2 weeks\n", expectedRows: newStringList("Rye 1"), expectedReport: "not a plain number"},
		{name: "out of range", content: "name,qty,lead time\nRye,1,400\n", expectedRows: newStringList("Rye 1"), expectedReport: "365"},
		{name: "too long", content: "name,qty,supplier\nRye,1," + strings.Repeat("x", 201), expectedRows: newStringList("Rye 1"), expectedReport: "200"},
		{name: "not a boolean", content: "name,qty,archived\nRye,1,maybe\n", expectedRows: newStringList("Rye 1"), expectedReport: "neither true nor false"},
		{name: "an ambiguous expiry", content: "name,qty,expiry\nRye,1,03/04/2027\n", expectedRows: newStringList("Rye 1"), expectedReport: "--date-order dmy"},
		{name: "mixed separators", content: "name;qty;price\nRye;1;1.5\nOat;2;2,5\n", expectedRows: newStringList("Rye 1 price=1.5", "Oat 2 price=2.5")},
		{name: "a time", content: "date,time,name,kind,qty\n2026-04-01,late,a,use,1\n" + strings.Repeat("2026-04-01,10:00,a,use,\n", 3), expectedRows: newStringList("2026-04-01 a use 1"), expectedReport: "row 2, time"},
		{name: "a receipt's cost", content: "date,name,kind,qty,cost\n2026-04-01,a,in,1,-3\n", expectedRows: newStringList("2026-04-01 a receipt 1"), expectedReport: "row 2, cost"},
	})
}

func TestSpreadsheetErrorsAreNotValues(t *testing.T) {
	const header = "SKU,Name,Qty\nA1,Rye,1\n"
	runCases(t, []parseCase{
		{name: "as a name", content: header + "B2,#N/A,2\n", expectedRows: newStringList("A1/Rye 1", "B2/B2 2"), expectedReport: `row 3, Name: "#N/A" is unreadable`},
		{name: "as a SKU", content: header + "#REF!,Oat,2\n", expectedRows: newStringList("A1/Rye 1", "Oat 2"), expectedReport: `row 3, SKU: "#REF!" is unreadable`},
		{name: "as the stock", content: header + "B2,Oat,#N/A\n", expectedRows: newStringList("A1/Rye 1", "B2/Oat ?"), expectedReport: "row 3, Qty"},
		{name: "as the only identifier", content: header + ",#N/A,2\n", expectedError: newStringList(`row 3: Name: "#N/A" is unreadable`)},
		{name: "as a sale's item", content: "date,item,kind,qty\n2026-04-01,#N/A,use,1\n", expectedError: newStringList("row 2", "unreadable")},
		{name: "as a sale's quantity", content: "date,item,kind,qty\n2026-04-01,a,use,#N/A\n", expectedError: newStringList("row 2", "unreadable")},
		{
			name: "an uncalculated formula", expectedError: newStringList("row 2", "no stored result"),
			content: buildWorkbook(t, func(book *excelize.File) error { return book.SetCellFormula("Sheet1", "B2", "1+1") }, []any{"Name", "Qty"}, []any{"Rye"}),
		},
	})
}

func TestExportsAreRecognized(t *testing.T) {
	const itemHeader = "sku,name,quantity,unit,price,cost,supplier,pack_name,pack_size,lead_time_days,service_level,usual_order_packs,minimum"
	format1 := mustParse(t, itemHeader+"\n,'Total,5,,,,,,,,,,\n")
	assert.Equal(t, 1, format1.ExportFormat)
	assert.Equal(t, newStringList("Total 5"), formatRows(format1))

	const format2Rows = itemHeader + ",shelf_life_days,archived,as_of\n,Total,5,,,,,,,,,,,,,"
	format2 := mustParse(t, format2Rows+"exported 2026-04-03 10:15:33 qty 90\n")
	assert.Equal(t, 2, format2.ExportFormat)
	assert.Equal(t, "exported 2026-04-03 10:15:33 qty 90", format2.Items[0].AsOf.String())
	_, _, err := parseWithFlags(t, format2Rows+"exported 2026-04\n")
	require.ErrorContains(t, err, "row 2: as_of")
	assert.Nil(t, mustParse(t, "Item,Stock,As of\nRye,4,2026-04-03\n").Items[0].AsOf)
}
