package web_test

import (
	"net/http"
	"strconv"
	"testing"

	"github.com/stretchr/testify/require"

	"inventory-mcp/app/extended/domain"
	"inventory-mcp/app/extended/proposals"
	"inventory-mcp/app/extended/purchasing"
	"inventory-mcp/tests/ledgertest"
)

// BenchmarkScreens has 5,000 items, 1,000 waiting proposals and 1,000 open orders.
func BenchmarkScreens(b *testing.B) {
	shop := ledgertest.New(b, today)
	shop.ImportSheet(ledgertest.GenerateSheet(5000, 90, 1, today))
	var orders []purchasing.CreateOrderRequest
	for i := range domain.MaxPendingProposals {
		proposeMovement(b, shop, "till", proposals.MovementRequest{Name: "SKU" + strconv.Itoa(i), Kind: domain.KindUse, Quantity: domain.One})
		orders = append(orders, purchasing.CreateOrderRequest{Name: "SKU" + strconv.Itoa(5*i), Packs: 1})
	}
	_, err := shop.Purchasing.CreateOrders(b.Context(), orders...)
	require.NoError(b, err)
	logCalls(b, shop, 10_000, "till", "SKU1")
	browser := signIn(b, shop)
	for name, path := range map[string]string{
		"today": "/", "last proposals": "/?proposals=100", "order": "/order?supplier=Supplier+4", "deliveries": "/deliveries", "stock": "/stock",
		"search": "/stock?q=itme+42", "count": "/count?start=2500", "reports": "/reports", "suppliers": "/suppliers", "settings": "/settings", "item": "/items/1", "import": "/import", "activity": "/activity",
	} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				require.Equal(b, http.StatusOK, browser.getPage(path).Status)
			}
		})
	}
	b.Run("today after a write", func(b *testing.B) {
		for b.Loop() {
			shop.Record(domain.KindReceipt, "SKU7", "1", "")
			require.Equal(b, http.StatusOK, browser.getPage("/").Status)
		}
	})
}
