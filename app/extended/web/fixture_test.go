package web_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"inventory-mcp/app/extended/proposals"
	"inventory-mcp/tests/ledgertest"
)

// newFlourShop has 20 kg of flour left, and uses 10 a day.
func newFlourShop(t testing.TB) *ledgertest.Fixture { return newShop(t, "Flour", "kg", "Mill") }

func newShop(t testing.TB, name, unit, supplier string) *ledgertest.Fixture {
	shop := ledgertest.New(t, today)
	shop.AddItem(name, "unit", unit, "supplier", supplier, "pack_size", "25", "lead_time_days", "2")
	lines := []string{"2026-03-14," + name + ",count,230"}
	for date := ledgertest.ParseDate("2026-03-14"); date <= ledgertest.ParseDate(today); date++ {
		lines = append(lines, date.String()+","+name+",use,10")
	}
	shop.ImportSheet(ledgertest.NewMovementsSheet(lines...))
	return shop
}

func proposeMovement(t testing.TB, shop *ledgertest.Fixture, client string, request proposals.MovementRequest) {
	_, err := shop.Proposals.ProposeMovement(t.Context(), client, request)
	require.NoError(t, err)
}
