package ledger_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"inventory-mcp/app/extended/domain"
	"inventory-mcp/app/extended/stock"
	"inventory-mcp/tests/ledgertest"
)

func TestUntimedUseFollowsAMorningCount(t *testing.T) {
	shop := ledgertest.NewWithFlour(t, ledgertest.Friday)
	count := shop.Record(domain.KindCount, "flour", "50", ledgertest.Monday+" 07:00")
	use := shop.Record(domain.KindUse, "flour", "30", ledgertest.Monday)
	assert.Equal(t, "20", shop.GetQuantity("flour"))
	require.NotNil(t, use.TakenFrom)
	assert.Equal(t, count.ID, use.TakenFrom.ID)
	assert.Contains(t, use.Notes[0].String(), "the count of 50 kg on 2026-03-02 at 07:00 (entry 1)")
}

func TestUntimedCountClosesItsDayInEitherOrder(t *testing.T) {
	countFirst := ledgertest.NewWithFlour(t, ledgertest.Friday)
	count := countFirst.Record(domain.KindCount, "flour", "38", ledgertest.Monday)
	use := countFirst.Record(domain.KindUse, "flour", "12", ledgertest.Monday)
	assert.Equal(t, "38", countFirst.GetQuantity("flour"))
	require.NotNil(t, use.AbsorbedBy)
	assert.Equal(t, count.ID, use.AbsorbedBy.ID)

	useFirst := ledgertest.NewWithFlour(t, ledgertest.Friday)
	useFirst.Record(domain.KindUse, "flour", "12", ledgertest.Monday)
	count = useFirst.Record(domain.KindCount, "flour", "38", ledgertest.Monday)
	assert.Equal(t, "38", useFirst.GetQuantity("flour"))
	assert.Equal(t, "[This count includes 1 earlier movement of 2026-03-02.]", fmt.Sprint(count.Notes))
}

func TestUseDatedBeforeTheFirstReceiptNamesItsDateAndUndo(t *testing.T) {
	shop := ledgertest.NewWithFlour(t, ledgertest.Friday)
	shop.Record(domain.KindReceipt, "flour", "50", ledgertest.Monday)
	use := shop.Record(domain.KindUse, "flour", "5", "2025-03-03")
	require.Len(t, use.Notes, 1)
	assert.Contains(t, use.Notes[0].String(), "2025-03-03")
	assert.Contains(t, use.Notes[0].String(), "undo 2")
}

func TestReturnAddsToStock(t *testing.T) {
	shop := ledgertest.NewWithFlour(t, ledgertest.Friday)
	shop.Record(domain.KindCount, "flour", "10", ledgertest.Monday)
	shop.Record(domain.KindReturn, "flour", "2", ledgertest.Tuesday)
	assert.Equal(t, "12", shop.GetQuantity("flour"))
}

func TestEntriesOfDifferentItemsKeepTheirOrderWhenTheClockGoesBack(t *testing.T) {
	now := time.Date(2026, 3, 6, 10, 0, 0, 0, time.UTC)
	shop := ledgertest.NewWithFlour(t, ledgertest.Friday).WithClock(stock.Clock{Now: func() time.Time { return now }})
	shop.AddItem("salt")
	first := shop.Record(domain.KindCount, "flour", "10", "")
	now = now.Add(-time.Hour)
	second := shop.Record(domain.KindCount, "salt", "10", "")
	assert.True(t, first.IsBefore(second.Movement))
}
