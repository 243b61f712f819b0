package ledger_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"inventory-mcp/app/extended/domain"
	"inventory-mcp/app/extended/ledger"
	"inventory-mcp/app/extended/stock"
	"inventory-mcp/tests/ledgertest"
)

func TestEntryDatedBeforeACountDoesNotChangeStock(t *testing.T) {
	shop := ledgertest.NewWithFlour(t, ledgertest.Friday)
	shop.Record(domain.KindCount, "flour", "10", ledgertest.Friday)
	late := shop.Record(domain.KindReceipt, "flour", "5", ledgertest.Tuesday)
	assert.Equal(t, "10", late.After.String())
	assert.Equal(t, "10", shop.GetQuantity("flour"))
	assert.Equal(t, "5", shop.WithToday(ledgertest.Wednesday).GetQuantity("flour"))
}

func TestBackdatedCountCannotMakeLaterStockNegative(t *testing.T) {
	shop := ledgertest.NewWithFlour(t, "2026-03-12")
	shop.Record(domain.KindReceipt, "flour", "10", "2026-03-01")
	shop.Record(domain.KindUse, "flour", "8", "2026-03-10")
	count := ledger.MovementRequest{Name: "flour", Kind: domain.KindCount, Quantity: 7 * domain.One, When: ledgertest.ParseTime("2026-03-02")}

	_, err := shop.Ledger.RecordMovement(t.Context(), count)
	assert.Equal(t, ledger.CodeBelowZero, ledgertest.DescribeError(err))
	require.ErrorContains(t, err, "-1 kg on 2026-03-10")
	assert.Equal(t, "2", shop.GetQuantity("flour"))

	count.Force = true
	_, err = shop.Ledger.RecordMovement(t.Context(), count)
	require.NoError(t, err)
	assert.Equal(t, "-1", shop.GetQuantity("flour"))
	assert.Equal(t, "-0.5", shop.Record(domain.KindReceipt, "flour", "0.5", "").After.String(), "what helps needs no force")
}

func TestQuantitiesAndMoneyAreExact(t *testing.T) {
	shop := ledgertest.NewWithFlour(t, ledgertest.Friday)
	shop.Record(domain.KindReceipt, "flour", "0.3", "")
	shop.Record(domain.KindUse, "flour", "0.1", "")
	shop.Record(domain.KindUse, "flour", "0.2", "")
	assert.Equal(t, "0", shop.GetQuantity("flour"))
	shop.Record(domain.KindCount, "flour", "0.04", "")
	assert.Equal(t, "0.04", shop.GetQuantity("flour"))

	shop.AddItem("saffron", "unit", "g", "cost", "0.00445")
	shop.Record(domain.KindCount, "saffron", "200", "")
	product, err := shop.Stock.GetProduct(t.Context(), "saffron")
	require.NoError(t, err)
	assert.Equal(t, "0.89", product.Value.String())
}

func TestOnlyOneOfTwoUsesGetsTheLastStock(t *testing.T) {
	shop := ledgertest.NewWithFlour(t, ledgertest.Friday)
	shop.Record(domain.KindCount, "flour", "5", "")
	codes := shop.RunConcurrently(ledgertest.Friday, func(shop *ledgertest.Fixture) error {
		_, err := shop.TryRecord(domain.KindUse, "flour", "5", "")
		return err
	})
	assert.ElementsMatch(t, []string{"<nil>", ledger.CodeBelowZero}, codes)
	assert.Equal(t, "0", shop.GetQuantity("flour"))
}

func TestEntriesFallOnTheShopsOwnDay(t *testing.T) {
	nineInAuckland := time.Date(2026, time.June, 30, 21, 0, 0, 0, time.UTC)
	shop := ledgertest.NewWithFlour(t, ledgertest.Friday).WithClock(stock.Clock{Now: func() time.Time { return nineInAuckland }})
	_, err := shop.Ledger.UpdateSettings(t.Context(), func(settings *domain.Settings) error {
		settings.TimeZone = "Pacific/Auckland"
		return nil
	})
	require.NoError(t, err)
	for _, when := range []string{"", "2026-07-01", "2026-07-01 09:00", "2026-06-30T21:00:00Z"} {
		assert.Equal(t, "2026-07-01 09:00:00", shop.Record(domain.KindUse, "flour", "1", when).At.String(), when)
	}
	_, err = shop.TryRecord(domain.KindUse, "flour", "1", "2026-07-02")
	require.ErrorContains(t, err, "after today")
}

func TestUndoBeforeACount(t *testing.T) {
	shop := ledgertest.NewWithFlour(t, ledgertest.Wednesday)
	shop.Record(domain.KindCount, "flour", "20", "2026-02-27 07:00")
	shop.Record(domain.KindUse, "flour", "4", "2026-02-27")
	shop.Record(domain.KindUse, "flour", "4", "2026-02-28")
	use := shop.Record(domain.KindUse, "flour", "3", ledgertest.Monday)
	count := shop.Record(domain.KindCount, "flour", "10", ledgertest.Tuesday)

	undo, err := shop.Ledger.UndoEntry(t.Context(), use.ID, "", false)
	require.NoError(t, err)
	assert.Equal(t, "10", shop.GetQuantity("flour"))
	consumption, err := shop.Stock.GetConsumption(t.Context(), "flour", 28)
	require.NoError(t, err)
	assert.InDelta(t, 4, float64(consumption.DailyMean), 1e-9)

	_, err = shop.Ledger.UndoEntry(t.Context(), use.ID, "", false)
	assert.Equal(t, "already_undone", ledgertest.DescribeError(err))
	_, err = shop.Ledger.UndoEntry(t.Context(), undo.ID, "", false)
	require.ErrorContains(t, err, "itself an undo")
	_, err = shop.Ledger.UndoEntry(t.Context(), 99, "", false)
	assert.Equal(t, "entry_not_found", ledgertest.DescribeError(err))

	_, err = shop.Ledger.UndoEntry(t.Context(), count.ID, "miscounted", false)
	require.NoError(t, err)
	assert.Equal(t, "12", shop.GetQuantity("flour"))
	history, err := shop.Ledger.GetHistory(t.Context(), "h25", "", 3)
	require.NoError(t, err)
	assert.Equal(t, "miscounted", history.Entries[0].Note)
	assert.True(t, history.Entries[2].Undone)
	rest, err := shop.Ledger.GetHistory(t.Context(), "h25", history.NextCursor, 100)
	require.NoError(t, err)
	assert.Len(t, rest.Entries, 4)
	shop.RequireConsistent()
}

func TestSalesLogLeavesStockUnknown(t *testing.T) {
	shop := ledgertest.New(t, ledgertest.Friday)
	var sales []string
	for date := ledgertest.ParseDate(ledgertest.Friday) - 365; date < ledgertest.ParseDate(ledgertest.Friday); date++ {
		sales = append(sales, date.String()+",bread,use,3")
	}
	shop.ImportSheet(ledgertest.NewMovementsSheet(sales...))
	shop.Record(domain.KindReceipt, "bread", "10", "")
	_, err := shop.Stock.GetStock(t.Context(), "bread")
	assert.Equal(t, "stock_unknown", ledgertest.DescribeError(err))
	consumption, err := shop.Stock.GetConsumption(t.Context(), "bread", 28)
	require.NoError(t, err)
	assert.InDelta(t, 3, float64(consumption.DailyMean), 0.2)

	shop.Record(domain.KindCount, "bread", "8", "")
	assert.Equal(t, "8", shop.GetQuantity("bread"))
}

func TestInvalidMovementsNameTheirField(t *testing.T) {
	shop := ledgertest.NewWithFlour(t, ledgertest.Friday)
	for message, recording := range map[string]ledger.MovementRequest{
		"quantity must not be negative": {Kind: domain.KindUse, Quantity: -1},
		"must not be negative":          {Kind: domain.KindCount, Quantity: -1},
		"limit of 1,000,000,000":        {Kind: domain.KindReceipt, Quantity: domain.MaxQuantity + 1},
		"shortfall belongs to a use":    {Kind: domain.KindWaste, Shortfall: 1},
		"kind must be":                  {Kind: domain.KindUndo},
		"note may have at most 500":     {Kind: domain.KindReceipt, Note: fmt.Sprintf("%501s", "")},
	} {
		recording.Name = "flour"
		_, err := shop.Ledger.RecordMovements(t.Context(), []ledger.MovementRequest{{Name: "flour", Kind: domain.KindCount}, recording})
		require.ErrorContains(t, err, message)
	}
	assert.Equal(t, "unknown", shop.GetQuantity("flour"), "the good half of each pair was not kept")
}

func TestItemsStayDistinct(t *testing.T) {
	shop := ledgertest.NewWithFlour(t, ledgertest.Friday)
	for message, item := range map[string]domain.Item{
		"name FLOUR is taken":       {Name: "FLOUR"},
		"sku h25 belongs to flour":  {Name: "rye", SKU: "h25"},
		"name must not be empty":    {SKU: "X"},
		"pack_size must be from 0.": {Name: "rye", PackSize: new(domain.Decimal(0))},
	} {
		_, err := shop.Catalog.AddItem(t.Context(), item, nil)
		require.ErrorContains(t, err, message)
	}
	added, err := shop.Catalog.AddItem(t.Context(), domain.Item{Name: "flour", SKU: "H50"}, new(3*domain.One))
	require.NoError(t, err)
	assert.Equal(t, "3", added.Quantity.String())
	_, err = shop.Stock.GetProduct(t.Context(), "flour")
	assert.Equal(t, "ambiguous_product", ledgertest.DescribeError(err))
}
