package sheetparse_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"inventory-mcp/app/extended/domain"
)

func TestSalesAndDeliveriesAreNotTakenForStock(t *testing.T) {
	const summary = "Item,Qty,Net sales\nTea,4,8.00\n"
	const delivery = "Delivery date,Item,Quantity,Unit cost\n2026-04-01,Rye,25,0.8\n"
	const period = "period=2026-04-01..2026-04-07"
	costSummary := readTestdata(t, "summary-cost.csv")
	runCases(t, []parseCase{
		{name: "a summary", content: summary, expectedError: newStringList("--kind use", "--period FROM..TO", "--as items")},
		{name: "a mapped bare quantity", content: summary, flags: newStringList("map=quantity=Qty"), expectedError: newStringList("--as items")},
		{name: "a summary with a kind", content: summary, flags: newStringList("kind=use"), expectedError: newStringList("--period FROM..TO")},
		{name: "a summary with a period", content: summary + "Total,4,8.00\n", flags: newStringList(period), expectedRows: newStringList("2026-04-07 Tea use 4")},
		{name: "a summary as items", content: summary, flags: newStringList("as=items"), expectedRows: newStringList("Tea 4")},
		{name: "a period with neutral headers", content: "Item,Qty\nTea,4\n", flags: newStringList(period), expectedError: newStringList("--kind use")},
		{name: "a period with dates", content: "Date,Item,Qty\n2026-04-01,Tea,4\n", flags: newStringList("kind=use", period), expectedError: newStringList("--map date=")},
		{name: "a reversed period", content: summary, flags: newStringList("period=2026-04-07..2026-04-01"), expectedError: newStringList("earlier date first")},
		{name: "a title of sales", content: "Sales by item\n\nItem,Qty\nTea,4\n", expectedError: newStringList("--kind use")},
		{name: "a delivery note", content: delivery, expectedError: newStringList("--kind receipt", "--as items")},
		{name: "a delivery note with a kind", content: delivery, flags: newStringList("kind=receipt"), expectedRows: newStringList("2026-04-01 Rye receipt 25 cost=0.8")},
		{name: "stock beside sales", content: "Item,In stock,Units sold,Cost\nTea,4,9,2\n", expectedRows: newStringList("Tea 4 cost=2")},
		{name: "a sales price is not sales", content: "Item,Qty,Sales price\nTea,4,2\n", expectedRows: newStringList("Tea 4 price=2")},
		{name: "an unknown header of units sold", content: "Item,Garrafas vendidas,Vendas brutas\nTea,4,8\n", expectedError: newStringList("--period")},
		{name: "units sold mapped as the stock", content: costSummary, flags: newStringList("map=quantity=Items sold"), expectedError: newStringList("--as items")},
		{
			name: "no money column is offered", content: "Item,Garrafas vendidas,Vendas brutas\nTea,4,8\n", flags: newStringList(period),
			expectedError: newStringList(`Choose with --map "quantity=Garrafas vendidas".`),
		},
		{name: "items sold", content: costSummary, expectedError: newStringList("--period", "--as items")},
		{name: "cost of goods as items", content: costSummary, flags: newStringList("as=items", "map=quantity="), expectedRows: newStringList("310/Lemon soda ?")},
	})
	sheet := mustParse(t, costSummary, period)
	assert.Nil(t, sheet.Named[0].Cost, "the cost of a period's sales is not a unit cost")
	assert.Equal(t, "2026-04-01", sheet.Period.From.String())
}

func TestRefunds(t *testing.T) {
	oatBars := newStringList("2026-11-02 10:00:00 501/Oat bar use 3", "2026-11-02 11:00:00 501/Oat bar use 2", "2026-11-03 09:00:00 501/Oat bar return 1")
	useFlags := newStringList("kind=use")
	runCases(t, []parseCase{
		{name: "only a refund", content: readTestdata(t, "refund-only-day.csv"), flags: useFlags, expectedRows: newStringList("2026-11-03 Mug return 2")},
		{name: "negative", content: readTestdata(t, "refund-negative.csv"), expectedRows: oatBars},
		{name: "positive", content: readTestdata(t, "refund-positive.csv"), expectedRows: oatBars},
		{name: "only a refund and no kind column", content: "Date,Item,Qty,Net sales\n2026-11-03,Mug,-2,-18\n", flags: useFlags, expectedRows: newStringList("2026-11-03 Mug return 2")},
		{
			name: "many negative sales", content: "Date,Item,Qty,Net sales\n" + strings.Repeat("2026-11-03,Mug,-2,-18\n", 11), flags: useFlags,
			expectedError: newStringList("--kind return", `--map "change=Qty"`),
		},
		{name: "negative consumption", content: "Date,Item,Used\n2026-11-03,Rye,-2\n", expectedRows: newStringList("2026-11-03 Rye use 2")},
		{name: "a negative sale", content: "Date,Type,Item,Qty,Net sales\n2026-11-03,Sale,Mug,1,9\n2026-11-04,Sale,Mug,-1,-9\n", expectedRows: newStringList("2026-11-03 Mug use 1", "2026-11-04 Mug return 1")},
		{name: "uses written as negative", content: "Date,Item,Qty\n2026-11-03,Rye,-2\n", flags: useFlags, expectedRows: newStringList("2026-11-03 Rye use 2"), expectedReport: "--kind return"},
		{name: "a void that reverses a row", content: "Date,Type,Item,Qty\n2026-11-03,Sale,Mug,1\n2026-11-03,Void,Mug,-1\n", expectedRows: newStringList("2026-11-03 Mug use 1", "2026-11-03 Mug return 1")},
		{name: "a net quantity", content: "Day,Product title,Net quantity,Returned item quantity\n2026-11-03,Mug,3,-1\n", flags: useFlags, expectedRows: newStringList("2026-11-03 Mug use 3")},
	})
	assert.Contains(t, formatRows(mustParse(t, readTestdata(t, "refund-stays-demand.csv"), "kind=use")), "2026-11-21 11:02:00 Scone return 200")
}

func TestVoidedRowsCreateNoItem(t *testing.T) {
	for name, expected := range map[string]string{
		"square-voided.csv": "2026-11-03 12:00:00 Lentil soup use 2",
		"toast-void.csv":    "2026-11-13 11:37:00 Veggie wrap use 2",
	} {
		sheet, report, err := parseWithFlags(t, readTestdata(t, name), "kind=use")
		require.NoError(t, err)
		assert.Equal(t, newStringList(expected), formatRows(sheet))
		assert.Equal(t, []int{1, 1, 1}, []int{len(sheet.Named), sheet.Voided.Len(), report.VoidedRows})
		assert.Equal(t, sheet.Named[0].Name, sheet.VoidedNamed[0].Name)
	}
	runCases(t, []parseCase{{
		name: "one voided line of a receipt", content: "Date,Receipt no,Item,Qty,Status\n2026-03-01,7,Tea,1,void\n2026-03-01,7,Jam,2,\n",
		flags: newStringList("kind=use"), expectedRows: newStringList("2026-03-01 Jam use 2"),
	}})
}

func TestVendorExports(t *testing.T) {
	runCases(t, []parseCase{
		{name: "Lightspeed items", content: readTestdata(t, "lightspeed-dash.csv"), expectedRows: newStringList("LAMP-1/Desk lamp 7 price=20 cost=9", "Gift voucher ? price=10 cost=0")},
		{name: "Odoo in Spanish", content: readTestdata(t, "odoo-cantidad-real.csv"), expectedRows: newStringList("Cuerda de nailon 6 unit=Unidades cost=0.6")},
		{name: "a price list", content: readTestdata(t, "price-list.tsv"), expectedRows: newStringList("W-1/Pine shelf ? price=83.67", "W-2/Oak shelf ? price=121.55")},
		{name: "an unknown price header", content: "SKU,Name,Trade Price\nW-1,Shelf,83.67\n", expectedRows: newStringList("W-1/Shelf ?"), expectedReport: "No column holds the stock"},
		{name: "two header rows", content: readTestdata(t, "two-row-header.xlsx"), expectedRows: newStringList("Twine 14", "Glue 5")},
		{
			name: "sizes beside an empty SKU column", content: "Sale Date,Item Name,Quantity,Variations,SKU\n2026-03-01,Sticker,1,Small,\n2026-03-01,Pin,1,Red,P1\n",
			flags: newStringList("kind=use"), expectedRows: newStringList("2026-03-01 Sticker - Small use 1", "2026-03-01 P1/Pin use 1"),
		},
		{name: "grouped headers", content: "Item,Stock,\n,Qty,Min\nRye,4,2\n", expectedRows: newStringList("Rye 4 minimum=2")},
		{
			name: "Loyverse receipts in Spanish", content: readTestdata(t, "loyverse-es.csv"),
			expectedRows: newStringList("2026-05-18 21:10:00 410/Limonada use 2", "2026-05-18 21:20:00 411/Torta use 1"),
		},
		{
			name: "Loyverse receipts",
			content: "Date,Receipt number,Receipt type,SKU,Item,Variant,Quantity,Net sales,Cost of goods,Status\n" +
				"19/03/2026 08:00,1-1003,Refund,10,Bun,,-1.000,-1.10,-0.40,Closed\n19/03/2026 07:20,1-1002,Sale,10,Bun,,4.000,4.40,1.60,Cancelled\n" +
				"19/03/2026 07:05,1-1001,Sale,10,Bun,,6.000,6.60,2.40,Closed\n",
			expectedRows: newStringList("2026-03-19 07:05:00 10/Bun use 6", "2026-03-19 08:00:00 10/Bun return 1"),
		},
		{
			name: "Square summary", flags: newStringList("period=2026-03-01..2026-03-07"),
			content:      "Item Name,Item Variation,SKU,Items Sold,Gross Sales,Items Refunded,Unit,Units Sold,Units Refunded\nBrie,Regular,,3,$30.00,-1,kg,1.5,-0.5\n",
			expectedRows: newStringList("2026-03-07 Brie use 1.5", "2026-03-07 Brie return 0.5"),
		},
		{
			name: "Shopify orders", flags: newStringList("kind=use"),
			content: "Name,Financial Status,Created at,Lineitem quantity,Lineitem name,Cancelled at\n" +
				"#1,refunded,2026-03-01 10:00,1,Tea,\n#1,,,5,Jam,\n#2,partially_refunded,2026-03-02 10:00,2,Tea,\n",
			expectedRows: newStringList("2026-03-01 10:00:00 Tea use 1", "2026-03-01 10:00:00 Tea return 1", "2026-03-01 10:00:00 Jam use 5",
				"2026-03-01 10:00:00 Jam return 5", "2026-03-02 10:00:00 Tea use 2"),
			expectedReport: "row 4 was partly refunded",
		},
	})
}

func TestReferences(t *testing.T) {
	listReferences := func(header string, cells ...string) (references []uint64) {
		content := "Date," + header + ",Item,Qty\n"
		for _, cell := range cells {
			content += "2026-03-01," + cell + ",Tea,1\n"
		}
		sheet := mustParse(t, content, "kind=use")
		for _, row := range sheet.Movements.All() {
			references = append(references, row.Reference)
		}
		return references
	}
	// Ledgers store the hash, which is the 64-bit FNV-1a of "a", so it must not change.
	assert.Equal(t, []uint64{0xaf63dc4c8601ec8c}, listReferences("Transaction ID", "A"))
	references := listReferences("Order #", "#0071", "71", "72")
	assert.Equal(t, references[0], references[1], "a spreadsheet removes leading zeros")
	assert.NotEqual(t, references[1], references[2])
	assert.Equal(t, []uint64{0, 0, 0, 0, 0}, listReferences("Order Id", "5E+17", "5.00001e+17", "", "N/A", "0"))
	assert.Equal(t, []uint64{0, 0}, listReferences("Reference", "manual", "till"), "a word does not identify a sale")
}

func TestARowKeepsItsWrittenDayAndWhetherItHasATime(t *testing.T) {
	sheet := mustParse(t, readTestdata(t, "tz.csv"), "kind=use")
	row := sheet.Movements.Get(0)
	assert.Equal(t, newStringList("2025-12-31", "2026-01-01 01:50:00"), newStringList(row.Day.String(), row.At.String()))
	for content, expected := range map[string]bool{
		"date,item,kind,qty\n2026-03-01,a,use,1\n2026-03-02 10:00,a,use,1\n":                 true,
		"date,item,kind,qty\n2026-03-01 00:00:00,a,use,1\n":                                  true,
		"date,item,kind,qty\n2026-03-01 00:00,a,use,1\n2026-03-01 00:05,a,use,1\n":           false,
		"date,sku,name,kind,quantity,shortfall,note,id,reverses\n2026-03-01,,a,use,1,,,7,\n": false,
	} {
		sheet := mustParse(t, content)
		assert.Equal(t, expected, sheet.Movements.Get(0).DateOnly, content)
	}
}

func TestEveryOfferedChoiceIsAValidOption(t *testing.T) {
	for _, content := range []string{
		"Item,Qty,Net sales\nTea,4,8\n", "name,qty\nRye,1\nRye,2\n", "name;qty\nRye;1,375\n", "Name,Stock [a],Stock [b]\nRye,1,2\n",
		"date,item,kind,qty\n03/04/2026,rye,use,1\n", "date,item,kind,qty\n2026-03-04,rye,moved,1\n", "date,item,qty\n2026-03-04,rye,1\n",
	} {
		_, _, refusal := parseWithFlags(t, content)
		require.NotEmpty(t, domain.GetChoices(refusal), content)
		for _, choice := range domain.GetChoices(refusal) {
			if choice.IsPlaceholder {
				choice.Value = "2026-03-01..2026-03-07"
			}
			requirePageText(t, choice.Label.Localize(spanishPagePrinter))
			if _, _, err := parseWithFlags(t, content, choice.Option+"="+choice.Value); err != nil {
				assert.ErrorContains(t, err, "--period", "only a summary needs a second option: %s", content)
			}
		}
	}
}

func TestTotalsDoNotDependOnSeparatorDateFormatOrCase(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 40 {
		separator, layout := newStringList(",", ";", "\t", "|")[random.IntN(4)], newStringList(time.DateOnly, "02/01/2006", "1/2/2006", "2 Jan 2006")[random.IntN(4)]
		lines, expected := newStringList("Date,Receipt number,Receipt type,Item,Quantity,Net sales,Status"), domain.Decimal(0)
		for i := range 30 {
			quantity, kind, status := 1+random.IntN(9), "Sale", "Closed"
			switch random.IntN(6) {
			case 0:
				kind, expected = "Refund", expected-domain.Decimal(quantity)*domain.One
				quantity *= 1 - 2*random.IntN(2)
			case 1:
				status = "Cancelled"
			default:
				expected += domain.Decimal(quantity) * domain.One
			}
			date := time.Date(2026, 3, 1+i, 0, 0, 0, 0, time.UTC).Format(layout)
			lines = append(lines, fmt.Sprintf("%s,%d,%s,Tea,%d,1.50,%s", date, 100+i, kind, quantity, status))
		}
		changeCase := []func(string) string{strings.ToUpper, strings.ToLower, strings.Clone}[random.IntN(3)]
		sheet, actual := mustParse(t, changeCase(strings.ReplaceAll(strings.Join(lines, "\n"), ",", separator))), domain.Decimal(0)
		for _, row := range sheet.Movements.All() {
			actual += map[domain.Kind]domain.Decimal{domain.KindUse: row.Quantity, domain.KindReturn: -row.Quantity}[row.Kind]
		}
		require.Equal(t, expected, actual)
	}
}
