package purchasing_test

import (
	"cmp"
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"inventory-mcp/app/extended/domain"
	"inventory-mcp/app/extended/purchasing"
	"inventory-mcp/app/extended/stock"
	"inventory-mcp/tests/ledgertest"
)

func TestReceiptFillsTheOrderWithTheNearestDueDate(t *testing.T) {
	for _, secondDue := range []string{"2026-12-03", ""} {
		fixture := ledgertest.New(t, "2026-12-01")
		fixture.AddItem("flour")
		_, err := fixture.Purchasing.CreateOrders(t.Context(),
			purchasing.CreateOrderRequest{Name: "flour", Packs: 200, DueText: "2026-12-20"}, purchasing.CreateOrderRequest{Name: "flour", Packs: 70, DueText: secondDue})
		require.NoError(t, err)
		filled := fixture.WithToday("2026-12-03").Record(domain.KindReceipt, "flour", "70", "").Filled
		require.Len(t, filled, 1)
		assert.Equal(t, []any{int64(2), stock.OrderReceived}, []any{filled[0].ID, filled[0].Status})
	}
}

func TestReceiptOverflowsToTheNextOrderAndUndoReopensBoth(t *testing.T) {
	fixture := newCountedFixture(t)
	older, newer := fixture.OrderFlour(4, ledgertest.Tuesday), fixture.OrderFlour(2, ledgertest.Wednesday)
	assert.Empty(t, fixture.Record(domain.KindReceipt, "flour", "25", ledgertest.Monday).Filled, "the receipt precedes both orders")

	receipt := fixture.Record(domain.KindReceipt, "flour", "75", "")
	require.Len(t, receipt.Filled, 2)
	assert.Equal(t, []any{newer.ID, stock.OrderReceived}, []any{receipt.Filled[0].ID, receipt.Filled[0].Status})
	assert.Equal(t, []any{older.ID, stock.OrderOpen}, []any{receipt.Filled[1].ID, receipt.Filled[1].Status})
	assert.Equal(t, []string{"75", "150"}, []string{getOnOrder(t, fixture), getOnOrder(t, fixture.WithToday(ledgertest.Wednesday))})

	undo, err := fixture.Ledger.UndoEntry(t.Context(), receipt.ID, "", false)
	require.NoError(t, err)
	assert.Len(t, undo.Reopened, 2)
	assert.Equal(t, "150", getOnOrder(t, fixture))
	fixture.RequireConsistent()
}

func TestUntimedReceiptFillsThatDaysOrderOnlyIfItWasDue(t *testing.T) {
	fixture := newCountedFixture(t)
	fixture.OrderFlour(1, ledgertest.Tuesday+" 10:00")
	assert.Empty(t, fixture.Record(domain.KindReceipt, "flour", "25", ledgertest.Tuesday).Filled)
	_, err := fixture.Purchasing.CreateOrders(t.Context(),
		purchasing.CreateOrderRequest{Name: "flour", Packs: 1, When: ledgertest.ParseTime(ledgertest.Tuesday + " 11:00"), DueText: ledgertest.Tuesday})
	require.NoError(t, err)
	assert.Len(t, fixture.Record(domain.KindReceipt, "flour", "25", ledgertest.Tuesday).Filled, 1)
	assert.Equal(t, "25", getOnOrder(t, fixture))
}

func TestImportedReceiptsMatchANaiveAllocation(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4)) //nolint:gosec // A fixed seed makes the test repeatable.
	const dayCount = 40
	fixture := ledgertest.New(t, ledgertest.Friday)
	fixture.AddItem("flour")
	firstDate := ledgertest.ParseDate(ledgertest.Friday) - dayCount
	var requests []purchasing.CreateOrderRequest
	var rows []string
	var expected []int
	for date := firstDate; date < firstDate+dayCount; date++ {
		for range 2 {
			request := purchasing.CreateOrderRequest{Name: "flour", Packs: 1 + random.IntN(9), When: domain.TimeInput{At: date.StartOfDay()}, Due: date + domain.Date(random.Int32N(15))}
			requests, expected = append(requests, request), append(expected, request.Packs)
		}
		quantity := 1 + random.IntN(14)
		rows = append(rows, date.String()+",flour,receipt,"+strconv.Itoa(quantity))
		indexes := make([]int, len(requests))
		for i := range indexes {
			indexes[i] = i
		}
		slices.SortStableFunc(indexes, func(a, b int) int {
			offsetA, offsetB := requests[a].Due-date, requests[b].Due-date
			return cmp.Or(cmp.Compare(offsetA*offsetA, offsetB*offsetB), cmp.Compare(offsetA, offsetB))
		})
		for _, index := range indexes {
			allocated := min(quantity, expected[index])
			quantity, expected[index] = quantity-allocated, expected[index]-allocated
		}
	}
	_, err := fixture.Purchasing.CreateOrders(t.Context(), requests...)
	require.NoError(t, err)
	fixture.ImportSheet(ledgertest.NewMovementsSheet(rows...))

	open, err := fixture.Purchasing.ListOrders(t.Context(), 0)
	require.NoError(t, err)
	actual := make([]int, len(expected))
	for _, line := range open {
		actual[line.ID-1] = int(line.Outstanding / domain.One)
	}
	assert.Equal(t, expected, actual)
	fixture.RequireConsistent()
}
