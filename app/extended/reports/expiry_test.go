package reports_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"inventory-mcp/app/extended/domain"
	"inventory-mcp/app/extended/ledger"
	"inventory-mcp/app/extended/reports"
	"inventory-mcp/tests/ledgertest"
)

func TestRowHasTheQuantityThatExpiresUnused(t *testing.T) {
	fixture := ledgertest.New(t, today)
	fixture.ImportSheet(ledgertest.NewMovementsSheet("2026-04-28,Cream,receipt,30", "2026-04-28,Cream,use,10", "2026-04-29,Cream,use,10", today+",Cream,use,10"))
	for _, expiryDate := range []string{"2026-05-02", "2026-06-30"} {
		_, err := fixture.Ledger.RecordMovement(t.Context(), ledger.MovementRequest{
			Name: "Cream", Kind: domain.KindReceipt, Quantity: ledgertest.ParseDecimal("50"), Expires: ledgertest.ParseDate(expiryDate),
		})
		require.NoError(t, err)
	}
	row := getReport(t, fixture, reports.Request{Sort: reports.SortByExpiry}).Products[0]
	assert.Equal(t, "2026-05-02", row.Expires.String())
	assert.InDelta(t, 30, float64(row.ExpiringUnused), 1, "two days use 20 of the first receipt")
}
