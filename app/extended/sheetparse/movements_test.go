package sheetparse_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestDates(t *testing.T) {
	const header = "date,item,kind,qty\n"
	const ambiguous = header + "03/04/2026,rye,use,1\n"
	const yearFirst = header + "26/03/14,rye,use,1\n26/03/25,rye,use,2\n"
	runCases(t, []parseCase{
		{name: "no evidence", content: ambiguous, expectedError: newStringList("3 April 2026 (--date-order dmy)", "4 March 2026 (--date-order mdy)")},
		{name: "resolved by a flag", content: ambiguous, flags: newStringList("date-order=dmy"), expectedRows: newStringList("2026-04-03 rye use 1")},
		{name: "a later row shows the format", content: ambiguous + "03/14/2026,rye,use,2\n", expectedRows: newStringList("2026-03-04 rye use 1", "2026-03-14 rye use 2")},
		{name: "another column shows the format", content: "date,item,kind,qty,due\n03/04/2026,rye,use,1,03/30/2026\n", expectedRows: newStringList("2026-03-04 rye use 1")},
		{name: "mixed orders", content: header + "14/03/2026,rye,use,1\n03/15/2026,rye,use,1\n", expectedError: newStringList("mixes two orders")},
		{name: "year first is ambiguous", content: yearFirst, expectedError: newStringList("--date-order ymd")},
		{name: "year first", content: yearFirst, flags: newStringList("date-order=ymd"), expectedRows: newStringList("2026-03-14 rye use 1", "2026-03-25 rye use 2")},
		{name: "a zone", content: header + "2026-04-03T20:30:00.5-06:00,rye,use,1\n", expectedRows: newStringList("2026-04-04 02:30:00 rye use 1 UTC")},
		{name: "a time column", content: "Date,Time,Item,Type,Qty\n2026-04-03,2:05 PM,rye,sale,1\n", expectedRows: newStringList("2026-04-03 14:05:00 rye use 1")},
		{name: "bad dates", content: header + "2026-02-30,rye,use,1\n,rye,use,1\n", expectedError: newStringList(`row 2: date: "2026-02-30"`, "row 3: date is blank")},
	})
}

func TestKindsAndSigns(t *testing.T) {
	const header = "date,item,type,qty\n"
	const sales = "Fecha,Producto,Cantidad\n2026-04-01,pan,2\n2026-04-01,pan,2\n"
	const signed = "date,item,qty\n2026-04-01,rye,10\n2026-04-02,rye,-3\n"
	const unknownKind = header + "2026-04-01,rye,in,5\n2026-04-02,rye,Devolución,1\n"
	runCases(t, []parseCase{
		{name: "a sales log needs a kind", content: sales, expectedError: newStringList("--kind use", "--as items")},
		{name: "identical rows both count", content: sales, flags: newStringList("kind=use"), expectedRows: newStringList("2026-04-01 pan use 2", "2026-04-01 pan use 2")},
		{name: "an unknown date header", content: "When,Item,Qty\n2026-04-01,pan,2\n2026-04-02,pan,3\n", expectedError: newStringList("--kind use")},
		{name: "a dated stock list", content: "date,item,qty\n2026-04-01,rye,4\n", flags: newStringList("as=items"), expectedRows: newStringList("rye 4")},
		{name: "a catalog with a date", content: "Item,Stock,Date\nrye,4,2026-04-01\n", expectedRows: newStringList("rye 4")},
		{name: "a catalog by warehouse", content: "sku,warehouse,qty,last updated\nA1,a,1,2026-04-01\nA1,b,2,2026-04-02\n", expectedRows: newStringList("A1/A1 3")},
		{name: "a return", content: sales + "2026-04-02,pan,-1\n", flags: newStringList("kind=use"), expectedRows: newStringList("2026-04-01 pan use 2", "2026-04-01 pan use 2", "2026-04-02 pan return 1"), expectedReport: "row 4"},
		{name: "ambiguous signs", content: header + "2026-04-01,rye,use,5\n2026-04-02,rye,use,-1\n", expectedError: newStringList("row 3", "sign")},
		{name: "a signed column needs a kind", content: signed, expectedError: newStringList(`--map "change=qty"`)},
		{name: "a signed column", content: signed, flags: newStringList("map=change=qty"), expectedRows: newStringList("2026-04-01 rye receipt 10", "2026-04-02 rye use 3")},
		{
			name:         "words and signs",
			content:      header + "2026-04-01,rye,ENTRADA,9\n2026-04-02,rye,Saída,-2\n2026-04-03,rye,ajuste,-1\n2026-04-04,rye,TRANSFER_OUT,4\n",
			expectedRows: newStringList("2026-04-01 rye receipt 9", "2026-04-02 rye use 2", "2026-04-03 rye adjustment -1", "2026-04-04 rye adjustment -4"),
		},
		{name: "a word with two senses", content: unknownKind, expectedError: newStringList("row 3", `--map "kind:Devolución=receipt"`)},
		{name: "a mapped word", content: unknownKind, flags: newStringList("map=kind:DEVOLUCIÓN=adjustment"), expectedRows: newStringList("2026-04-01 rye receipt 5", "2026-04-02 rye adjustment 1")},
		{
			name:         "in, out and waste columns, newest first",
			content:      "Date,Item,In,Out,Waste,Balance\n2026-04-02,rye,,1,2,5\n2026-04-01,rye,10,2,,8\nTotal,,10,3,2,\n",
			expectedRows: newStringList("2026-04-01 rye receipt 10", "2026-04-01 rye use 2", "2026-04-02 rye use 1", "2026-04-02 rye waste 2"),
		},
		{name: "cancelled sales", content: "date,item,qty,status\n2026-04-01,a,1,paid\n2026-04-01,a,2,Cancelled\n", flags: newStringList("kind=use"), expectedRows: newStringList("2026-04-01 a use 1"), expectedReport: "Cancelled"},
		{name: "two units", content: header + "2026-04-01,rye,in,5 kg\n2026-04-02,rye,out,300 g\n", expectedError: newStringList("row 3", "one unit")},
		{name: "no date", content: "item,type,qty\nrye,in,5\n", expectedError: newStringList("date of each movement")},
	})
}

func TestNewestFirstIsReversed(t *testing.T) {
	runCases(t, []parseCase{{
		name:         "a count and a use on one day",
		content:      "date,item,kind,qty\n2026-04-02,rye,use,1\n2026-04-02,rye,count,9\n2026-04-01,rye,use,2\n",
		expectedRows: newStringList("2026-04-01 rye use 2", "2026-04-02 rye count 9", "2026-04-02 rye use 1"), expectedReport: "bottom up",
	}, {
		name:         "item after item stays as it is",
		content:      "date,item,kind,qty\n2026-04-08,a,use,1\n2026-04-09,a,use,1\n2026-04-03,b,use,1\n2026-04-02,c,use,1\n2026-04-01,d,use,1\n",
		expectedRows: newStringList("2026-04-08 a use 1", "2026-04-09 a use 1", "2026-04-03 b use 1", "2026-04-02 c use 1", "2026-04-01 d use 1"),
	}})
}

func TestAnItemTakesItsNewestPrice(t *testing.T) {
	sheet, _, err := parseWithFlags(t, "date,sku,item,qty,price\n2026-04-02,R,rye,1,3\n2026-04-03,r,RYE,1,4\n2026-04-01,R,rye,1,2\n", "kind=use")
	require.NoError(t, err)
	require.Len(t, sheet.Named, 1)
	assert.Equal(t, "4", sheet.Named[0].Price.String())
}

func TestUndoRows(t *testing.T) {
	const header = "date,sku,name,kind,quantity,shortfall,note,id,reverses\n"
	const use, undo = "2026-04-01,,rye,use,5,,,7,\n", "2026-04-02,,rye,undo,5,,,9,7\n"
	sheet, _, err := parseWithFlags(t, header+undo+"2026-04-01,,rye,receipt,9,,,3,\n"+use)
	require.NoError(t, err)
	assert.Equal(t, int64(7), sheet.Movements.Get(int(sheet.Movements.Get(2).Target)).ID, "however the rows were sorted")
	runCases(t, []parseCase{
		{name: "no target", content: header + undo, expectedError: newStringList("row 2", "no earlier row")},
		{name: "twice", content: header + use + undo + undo, expectedError: newStringList("row 4", "has undone")},
		{name: "no reverses", content: header + "2026-04-02,,rye,undo,5,,,9,\n", expectedError: newStringList("only an undo")},
	})
}
