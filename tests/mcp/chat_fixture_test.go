package mcp

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"inventory-mcp/app/extended/domain"
	"inventory-mcp/app/extended/ledger"
	"inventory-mcp/app/extended/purchasing"
	"inventory-mcp/tests/ledgertest"
)

const (
	cafeToday     = "2026-12-10" // a Thursday
	cafeItemCount = 120
	cafePackSize  = 12
	dairySupplier = "Green Valley Dairy"
)

var cafeSuppliers = []string{dairySupplier, "Northern Mill", "Costa Coffee Imports", "Market Street Produce", "Harbour Packaging", "Dry Goods Wholesale"}

// cafeItem has a constant cost and daily use, so that a test can compute every figure without the program.
type cafeItem struct {
	name, supplier string
	cost           float64
	dailyUse       int
	// received arrived on 10 November, and wasted was lost on 15 November.
	received, wasted, closing int
	// isIdle is true if the last use was on 31 October.
	isIdle bool
}

func listCafeItems() []cafeItem {
	names := []string{"Whole milk", "Bread flour", "Butter", "Oat milk"}
	for base := range strings.FieldsSeq("almonds apricots cardamom cinnamon cocoa coconut cranberries figs ginger hazelnuts honey jam lemons " +
		"marzipan oats olives peanuts pecans raisins rye semolina sesame spelt sugar tahini tomatoes vanilla walnuts yeast") {
		for _, variant := range []string{"Organic %s, fine", "Imported %s, coarse", "House %s for pastry", "Premium %s selection"} {
			names = append(names, fmt.Sprintf(variant, base))
		}
	}
	items := make([]cafeItem, cafeItemCount)
	for index := range items {
		item := cafeItem{
			name: names[index], supplier: cafeSuppliers[index%len(cafeSuppliers)], cost: 1 + float64(index%7)/4,
			dailyUse: 2 + index%9, received: 48, isIdle: index%10 == 9,
		}
		if item.closing = 20 * item.dailyUse; index%2 == 1 {
			item.closing = item.dailyUse + 1
		}
		if index%8 == 0 {
			item.wasted = 3
		}
		if item.isIdle {
			item.received = 0
		}
		items[index] = item
	}
	return items
}

// sumCost returns the sum of each item's cost times its getQuantity.
func sumCost(getQuantity func(cafeItem) int) (total float64) {
	for _, item := range listCafeItems() {
		total += item.cost * float64(getQuantity(item))
	}
	return total
}

// newCafeLedger returns a ledger with 120 items, 70 days of history, 8 open orders, and 12 l of milk that came today and expire on Saturday.
func newCafeLedger(t *testing.T) testLedger {
	l, items := newEmptyLedger(t), listCafeItems()
	l.today = cafeToday
	var catalog, movements strings.Builder
	catalog.WriteString("sku,name,unit,cost,supplier,pack_name,pack_size,lead_time_days\n")
	movements.WriteString("date,sku,kind,quantity\n")
	for index, item := range items {
		unit := "kg"
		if strings.HasSuffix(item.name, "milk") {
			unit = "l"
		}
		fmt.Fprintf(&catalog, "CF-%04d,%q,%s,%v,%s,case,%d,2\n", index, item.name, unit, item.cost, item.supplier, cafePackSize)
		addMovement := func(date, kind string, quantity int) {
			if quantity > 0 {
				fmt.Fprintf(&movements, "%s,CF-%04d,%s,%d\n", date, index, kind, quantity)
			}
		}
		firstDate, lastDate := ledgertest.ParseDate("2026-10-02"), ledgertest.ParseDate(cafeToday)
		if item.isIdle {
			lastDate = ledgertest.ParseDate("2026-10-31")
		}
		addMovement("2026-10-01", "count", item.closing+item.dailyUse*int(lastDate-firstDate+1)+item.wasted-item.received)
		for date := firstDate; date <= lastDate; date++ {
			addMovement(date.String(), "use", item.dailyUse)
		}
		addMovement("2026-11-10", "receipt", item.received)
		addMovement("2026-11-15", "waste", item.wasted)
	}
	l.importCSV(catalog.String())
	l.importCSV(movements.String())

	services := ledgertest.Open(t, l.path, cafeToday)
	_, err := services.Ledger.RecordMovement(t.Context(), ledger.MovementRequest{
		Name: "Whole milk", Kind: domain.KindReceipt, Quantity: cafePackSize * domain.One, Expires: ledgertest.ParseDate("2026-12-12"),
	})
	require.NoError(t, err)
	for index, item := range items[10:18] {
		due := ledgertest.ParseDate(cafeToday) + domain.Date(1+index)
		_, err := services.Purchasing.CreateOrders(t.Context(), purchasing.CreateOrderRequest{Name: item.name, Packs: 2, Due: due})
		require.NoError(t, err)
	}
	return l
}
