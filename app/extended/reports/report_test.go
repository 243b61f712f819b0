package reports_test

import (
	"cmp"
	"encoding/json/v2"
	"fmt"
	"math/big"
	"slices"
	"testing"

	"github.com/shopspring/decimal"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"inventory-mcp/app/extended/catalog"
	"inventory-mcp/app/extended/domain"
	"inventory-mcp/app/extended/ledger"
	"inventory-mcp/app/extended/reports"
	"inventory-mcp/tests/ledgertest"
)

const today = "2026-04-30"

var march = reports.Request{Since: ledgertest.ParseDate("2026-03-01"), Until: ledgertest.ParseDate("2026-03-31")}

func getReport(t *testing.T, shop *ledgertest.Fixture, request reports.Request) reports.Report {
	t.Helper()
	report, err := shop.Reports.GetReport(t.Context(), request)
	require.NoError(t, err)
	return report
}

func encodeJSON(t *testing.T, value any) string {
	encoded, err := json.Marshal(value)
	require.NoError(t, err)
	return string(encoded)
}

func setCost(t *testing.T, shop *ledgertest.Fixture, name, cost string) {
	_, err := shop.Catalog.EditItem(t.Context(), catalog.EditItemRequest{Name: name, Values: []domain.FieldValue{{Field: domain.FieldCost, Text: cost}}})
	require.NoError(t, err)
}

func newDairyShop(t *testing.T) *ledgertest.Fixture {
	shop := ledgertest.New(t, "2026-04-01")
	shop.AddItem("Butter", "unit", "kg", "cost", "8", "supplier", "Dairy")
	shop.AddItem("Salt", "unit", "kg", "price", "2")
	shop.Record(domain.KindCount, "Butter", "10", "2026-02-20")
	shop.Record(domain.KindCount, "Salt", "4", "2026-02-20")
	_, err := shop.Ledger.RecordMovement(t.Context(), ledger.MovementRequest{
		Name: "Butter", Kind: domain.KindReceipt, Quantity: 30 * domain.One, UnitCost: new(12 * domain.One), When: ledgertest.ParseTime("2026-03-02"),
	})
	require.NoError(t, err)
	shop.Record(domain.KindUse, "Butter", "20", "2026-03-03")
	shop.Record(domain.KindWaste, "Butter", "1.5", "2026-03-04")
	shop.Record(domain.KindCount, "Butter", "18", "2026-03-30")
	return shop.WithToday(today)
}

func TestReportValuesStockAtMovingAverageCost(t *testing.T) {
	report := getReport(t, newDairyShop(t), march)
	assert.JSONEq(t, `{"products":2,"stock_value":198,"received_cost":360,"used_cost":220,"waste_cost":16.5,"unvalued_products":1,"unused_products":1}`,
		encodeJSON(t, report.Totals))
	assert.JSONEq(t, `[
		{"name":"Butter","unit":"kg","opening":10,"received":30,"returned":0,"used":20,"wasted":1.5,"adjusted":-0.5,"closing":18,
			"value":198,"received_cost":360,"used_cost":220,"waste_cost":16.5,"last_used":"2026-03-03"},
		{"name":"Salt","unit":"kg","opening":4,"received":0,"returned":0,"used":0,"wasted":0,"adjusted":0,"closing":4}]`, encodeJSON(t, report.Products))
	require.Len(t, report.Days, 31)
	assert.Equal(t, "80.00 440.00 16.50", fmt.Sprint(report.Days[0].StockValue, report.Days[1].StockValue, report.Days[3].WasteCost))
}

func TestPastPeriodIgnoresLaterCostsAndArchiving(t *testing.T) {
	shop := newDairyShop(t)
	expected := encodeJSON(t, getReport(t, shop, march).Totals)
	setCost(t, shop, "Butter", "20")
	setCost(t, shop, "Salt", "0.5")
	shop.Record(domain.KindReceipt, "Butter", "2", "")
	_, err := shop.Catalog.SetArchived(t.Context(), "Butter", true)
	require.NoError(t, err)
	assert.Equal(t, expected, encodeJSON(t, getReport(t, shop, march).Totals))

	totals := getReport(t, shop, reports.Request{}).Totals
	assert.Equal(t, "240.00 40.00 0", fmt.Sprint(totals.StockValue, totals.ReceivedCost, totals.UnvaluedCount))
	shop.RequireConsistent()
}

func TestReportFiltersSortsAndPages(t *testing.T) {
	shop := newDairyShop(t)
	firstPage := getReport(t, shop, reports.Request{Sort: reports.SortByLastUsed, Limit: 1})
	assert.Equal(t, "Salt", firstPage.Products[0].Name)
	assert.Equal(t, ledgertest.ParseDate("2026-04-03"), firstPage.Since)
	secondPage := getReport(t, shop, reports.Request{Sort: reports.SortByLastUsed, Limit: 1, Cursor: firstPage.NextCursor})
	assert.Equal(t, "Butter", secondPage.Products[0].Name)
	assert.Equal(t, firstPage.Totals, secondPage.Totals)
	assert.Equal(t, 1, getReport(t, shop, reports.Request{Supplier: "dairy"}).Totals.ProductCount)
	assert.Equal(t, 1, getReport(t, shop, reports.Request{Query: "sal"}).Totals.ProductCount)

	for expectedCode, request := range map[string]reports.Request{
		"supplier_not_found": {Supplier: "Mill"}, domain.CodeInvalidInput: {Since: march.Until, Until: march.Since},
	} {
		_, err := shop.Reports.GetReport(t.Context(), request)
		assert.Equal(t, expectedCode, domain.GetCode(err))
	}
}

func toRat(value domain.Decimal) *big.Rat { return big.NewRat(int64(value), int64(domain.One)) }

func multiplyRationals(a, b *big.Rat) *big.Rat { return new(big.Rat).Mul(a, b) }

// replayCosts is a naive valuation in rational numbers of one item's journal, which is sorted and starts with a count.
func replayCosts(journal []domain.Entry, itemCost domain.Decimal, request reports.Request) (value, received, used, wasted *big.Rat) {
	stock, average := new(big.Rat), toRat(itemCost)
	costs := map[domain.Kind]*big.Rat{domain.KindReceipt: {}, domain.KindUse: {}, domain.KindWaste: {}}
	for _, entry := range journal {
		if entry.At.Date() > request.Until || !entry.IsEffective() {
			continue
		}
		quantity, unitCost := toRat(entry.Quantity), average
		if entry.Kind == domain.KindReceipt {
			unitCost = toRat(*cmp.Or(entry.UnitCost, &itemCost))
			if stock.Sign() > 0 {
				total := new(big.Rat).Add(multiplyRationals(stock, average), multiplyRationals(quantity, unitCost))
				average = total.Quo(total, new(big.Rat).Add(stock, quantity))
			} else {
				average = unitCost
			}
		}
		if cost := costs[entry.Kind]; cost != nil && entry.At.Date() >= request.Since {
			cost.Add(cost, multiplyRationals(quantity, unitCost))
		}
		if stock.Add(stock, toRat(entry.GetStockDelta())); entry.Kind == domain.KindCount {
			stock = quantity
		}
	}
	return multiplyRationals(stock, average), costs[domain.KindReceipt], costs[domain.KindUse], costs[domain.KindWaste]
}

func TestRowsBalanceAndTotalsEqualANaiveReplay(t *testing.T) {
	ledgertest.CheckProperty(t, 25, func(r *rapid.T) {
		drawDecimal := func(label string) domain.Decimal {
			return domain.Decimal(rapid.Int64Range(1, 99_999).Draw(r, label)) * domain.One / 1000
		}
		drawDate := func(label string) domain.Date {
			return ledgertest.ParseDate(today) - domain.Date(rapid.Int32Range(0, 100).Draw(r, label))
		}
		shop, itemCost := ledgertest.New(t, today), drawDecimal("cost")
		shop.AddItem("flour", "cost", itemCost.String())
		shop.Record(domain.KindCount, "flour", "100", "2026-01-01")
		for range rapid.IntRange(5, 30).Draw(r, "entry count") {
			request := ledger.MovementRequest{
				Name: "flour", Kind: rapid.SampledFrom(domain.RecordableKinds).Draw(r, "kind"), Quantity: drawDecimal("quantity"),
				When: ledgertest.ParseTime(drawDate("date").String()), Force: true,
			}
			if request.Kind == domain.KindReceipt && rapid.Bool().Draw(r, "has cost") {
				request.UnitCost = new(drawDecimal("unit cost"))
			}
			result, err := shop.Ledger.RecordMovement(t.Context(), request)
			require.NoError(r, err)
			if rapid.IntRange(0, 9).Draw(r, "undo") == 9 {
				_, err = shop.Ledger.UndoEntry(t.Context(), result.ID, "", true)
				require.NoError(r, err)
			}
		}
		first, second := drawDate("since"), drawDate("until")
		request := reports.Request{Since: min(first, second), Until: max(first, second)}
		report := getReport(t, shop, request)

		row := report.Products[0]
		require.Equal(r, *row.Closing, *row.Opening+row.Received+row.Returned-row.Used-row.Wasted+row.Adjusted)
		history, err := shop.Ledger.GetHistory(t.Context(), "flour", "", 100)
		require.NoError(r, err)
		slices.Reverse(history.Entries)
		value, received, used, wasted := replayCosts(history.Entries, itemCost, request)
		totals := report.Totals
		require.Equal(r,
			[]string{decimal.NewFromBigRat(value, 2).StringFixed(2), decimal.NewFromBigRat(received, 2).StringFixed(2), decimal.NewFromBigRat(used, 2).StringFixed(2), decimal.NewFromBigRat(wasted, 2).StringFixed(2)},
			[]string{totals.StockValue.String(), totals.ReceivedCost.String(), totals.UsedCost.String(), totals.WasteCost.String()})
	})
}
