package stock_test

import (
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"inventory-mcp/app/extended/stock"
	"inventory-mcp/tests/ledgertest"
)

func TestAReadOfAllItemsReportsEachOne(t *testing.T) {
	const itemCount = 100
	shop := ledgertest.New(t, ledgertest.Friday)
	shop.ImportSheet(ledgertest.GenerateSheet(itemCount, 3, 1, ledgertest.Friday))
	var reportCount atomic.Int64
	ctx := stock.WithProgress(t.Context(), func(done, total int64) {
		assert.EqualValues(t, itemCount, total)
		assert.Less(t, done, total)
		reportCount.Add(1)
	})
	_, err := shop.Stock.ListStocks(ctx)
	require.NoError(t, err)
	assert.EqualValues(t, itemCount, reportCount.Load())
}
