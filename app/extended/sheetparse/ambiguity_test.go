package sheetparse_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestItemsThatCouldBeMisread(t *testing.T) {
	const days = "Date,Item,Stock\n2026-03-01,Tea,10\n2026-03-02,Tea,8\n"
	const sameNames = "Item,Qty,Maker\nTea,1,A\nTea,2,B\nJam,3,A\n"
	runCases(t, []parseCase{
		{name: "an opening stock", content: "Item,Quantity,Sold,Balance\nTea,10,3,7\n", expectedError: newStringList(`--map "quantity=Balance"`)},
		{name: "on hand beside what was sold", content: "Item,On hand,Sold,Available\nTea,10,3,7\n", expectedRows: newStringList("Tea 10")},
		{name: "only fractions", content: "Item,Qty\nTea,1/2\n", expectedError: newStringList(`"1/2" is not a number`)},
		{name: "a comma pushes out a blank", content: "Item,Qty,Price,Note\nTea,1,5,2,\nJam,5,3,\n", expectedError: newStringList("row 2: has 5 cells")},
		{name: "a comma ends every row", content: "Item,Qty,Note\nTea,1,new,\nJam,5,,\n", expectedRows: newStringList("Tea 1", "Jam 5")},
		{name: "the total of one row", content: "Item,Qty\nTea,1\nTotal drinks,1\nJam,2\nTotal food,2\n", expectedRows: newStringList("Tea 1", "Jam 2")},
		{name: "a rule below the table", content: "SKU,Qty\nA1,1\n-----\n", expectedRows: newStringList("A1/A1 1"), expectedReport: "row 3: a heading"},
		{name: "a numbered total", content: "Code,Item,Qty\n1,Tea,1\n2,Jam,2\n3,TOTAL,3\n", expectedRows: newStringList("1/Tea 1", "2/Jam 2")},
		{name: "a numbered blank line", content: "Code,Item,Qty\n1,Tea,1\n2,,\n", expectedRows: newStringList("1/Tea 1"), expectedReport: "remark: 2"},
		{name: "stock with no name", content: "Item,Qty,Price\nTea,1,2\n,4,2\n", expectedError: newStringList("row 3: has a quantity, but no name")},
		{name: "names under an unknown header", content: "SKU,Nimi,Stock\nA1,Tee,1\nA2,Hillo,2\n", expectedError: newStringList(`--map "name=Nimi"`)},
		{name: "a second language", content: "Item Name,Item Name(Secondary Language),Stock\nTea,Thé,1\n", expectedRows: newStringList("Tea 1")},
		{name: "a cost below zero", content: "Item,Qty,Cost\nTea,1,-2\n", expectedRows: newStringList("Tea 1"), expectedReport: "row 2, Cost: -2 is below zero"},
		{name: "options in Spanish", content: "Handle,Nombre,Opción 1 valor,En inventario [A]\nc,Camisa,S,3\nc,,M,4\n", expectedRows: newStringList("Camisa - S 3", "Camisa - M 4")},
		{name: "duplicate names", content: sameNames, expectedError: newStringList("--duplicates keep")},
		{name: "a mapped variant column", content: sameNames, flags: newStringList("map=variant=Maker"), expectedRows: newStringList("Tea - A 1", "Tea - B 2", "Jam 3")},
		{name: "a stock for each day", content: days, expectedError: newStringList("--kind count")},
		{name: "days as counts", content: days, flags: newStringList("kind=count"), expectedRows: newStringList("2026-03-01 Tea count 10", "2026-03-02 Tea count 8")},
		{name: "two spellings of a unit", content: "Item,Qty,Unit\nTea,2 kg,Kilos\n", expectedRows: newStringList("Tea 2 unit=Kilos")},
	})
}

func TestMovementsThatCouldBeMisread(t *testing.T) {
	const sizes = "Date,Item,Size,Qty\n2026-03-01,Skirt,S,1\n2026-03-02,Skirt,M,2\n2026-03-02,Hat,M,3\n"
	const orders = "Name,Financial Status,Created at,Lineitem quantity,Lineitem name,Cancelled at\n" +
		"#1,voided,2026-03-01 10:00,1,Tea,\n#1,,2026-03-01 10:00,5,Jam,\n" +
		"#2,refunded,2026-03-01 10:00,1,Tea,2026-03-02 09:00\n#2,,2026-03-01 10:00,5,Jam,\n" +
		"#3,paid,2026-03-01 10:00,2,Tea,\n#3,,2026-03-01 10:00,3,Jam,\n"
	useFlags := newStringList("kind=use")
	runCases(t, []parseCase{
		{name: "sizes", content: sizes, flags: useFlags, expectedRows: newStringList("2026-03-01 Skirt - S use 1", "2026-03-02 Skirt - M use 2", "2026-03-02 Hat - M use 3"), expectedReport: "--map variant="},
		{name: "sizes as one", content: sizes, flags: newStringList("kind=use", "map=variant="), expectedRows: newStringList("2026-03-01 Skirt use 1", "2026-03-02 Skirt use 2", "2026-03-02 Hat use 3")},
		{name: "every line of a void order", content: orders, flags: useFlags, expectedRows: newStringList("2026-03-01 10:00:00 Tea use 2", "2026-03-01 10:00:00 Jam use 3")},
		{name: "another sale on a void one's day", content: "Date,Item,Qty,Status\n2026-03-01,Tea,1,void\n2026-03-01,Jam,2,\n", flags: useFlags, expectedRows: newStringList("2026-03-01 Jam use 2")},
		{name: "only unreadable quantities", content: "Date,Receipt,Item,Sold\n2026-03-01,7,Tea,two\n", expectedError: newStringList(`"two" is not a number`)},
		{name: "a reference is no quantity", content: "Date,Receipt number,Item,Moved\n2026-03-01,7,Tea,2\n", flags: useFlags, expectedError: newStringList(`with --map "quantity=Moved".`)},
		{name: "sold in Spanish", content: "Fecha,Artículo,Vendido\n2026-03-01,Pan,2\n", expectedRows: newStringList("2026-03-01 Pan use 2")},
		{name: "used and received in Spanish", content: "Fecha,Insumo,Recibido,Consumo\n2026-03-01,Sal,9,2\n", expectedRows: newStringList("2026-03-01 Sal receipt 9", "2026-03-01 Sal use 2")},
		{name: "a row of units", content: "Date,Item,Qty,Price\n,,kg,EUR\n2026-03-01,Tea,1,2\n", flags: useFlags, expectedRows: newStringList("2026-03-01 Tea use 1"), expectedReport: "remark: kg EUR"},
		{name: "a day's total", content: "Date,Item,Qty\n2026-03-01,Tea,1\n2026-03-01,Total,1\n", flags: useFlags, expectedRows: newStringList("2026-03-01 Tea use 1"), expectedReport: "a total"},
		{name: "waste beside sales", content: "Date,Item,Qty sold,Waste\n2026-03-01,Bun,10,3\n", expectedRows: newStringList("2026-03-01 Bun use 10", "2026-03-01 Bun waste 3")},
		{name: "what a count found missing", content: "Date,Item,Type,In,Out\n2026-03-01,Bun,purchase,9,\n2026-03-02,Bun,count,,2\n", expectedRows: newStringList("2026-03-01 Bun receipt 9", "2026-03-02 Bun adjustment -2")},
		{name: "a description of each movement", content: "Date,SKU,Type,Qty,Description\n2026-03-01,A1,in,9,First lot\n2026-03-02,A1,out,2,Fair\n", expectedRows: newStringList("2026-03-01 A1/ receipt 9", "2026-03-02 A1/ use 2")},
	})
}

func TestAHeaderGivesTheUnitOfMovements(t *testing.T) {
	const file = "Date,Item,Used (g)\n2026-03-01,Tea,500\n"
	for flag, unit := range map[string]string{"as=movements": "g", "map=unit=": ""} {
		sheet, _, err := parseWithFlags(t, file, flag)
		require.NoError(t, err)
		assert.Equal(t, unit, sheet.Named[0].Unit)
	}
}
