package cli_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"inventory-mcp/app/extended/domain"
	"inventory-mcp/app/extended/proposals"
	"inventory-mcp/tests/ledgertest"
)

func TestOrders(t *testing.T) {
	t.Parallel()
	s := newShopWithFlour(t)
	assert.Contains(t, s.runFailingCommand(1, "orders", "add", "flour", "1.5"), "not a whole number")
	assert.Contains(t, s.runFailingCommand(1, "orders", "add", "flour", "-1"), "at least 1")
	assert.Contains(t, s.runCommand("orders", "add", "flour", "6", "--due", "tuesday"), "Order 1: 6 packs of 25 kg (150 kg) of Flour, due on Tue 2026-04-07.")
	assert.Contains(t, s.runCommand("stock", "flour"), "On order: 150 kg")

	assert.Contains(t, s.runCommand("record", "receipt", "flour", "50"), "It fills order 1 in part: 100 kg still to come.")
	assert.Contains(t, s.runFailingCommand(2, "orders", "receive", "1", "--packs", "1", "--quantity", "25"), "not both")
	assert.Contains(t, s.runCommand("orders", "receive", "1", "--packs", "1"), "75 kg still to come")
	assert.JSONEq(t, `[{"id": 1, "supplier_order_id": 1, "status": "open", "name": "Flour", "sku": "H25", "unit": "kg", "packs": 6, "quantity": 150,
		"received": 75, "outstanding": 75, "ordered_at": "2026-04-03 23:59:59", "due": "2026-04-07"}]`, s.runCommand("orders", "list", "--json"))
	assert.Contains(t, s.runCommand("orders", "list", "--today", "2026-04-09"), "overdue")

	assert.Contains(t, s.runCommand("orders", "receive", "1"), "It fills order 1, which is now closed.")
	assert.Contains(t, s.runFailingCommand(1, "orders", "receive", "1"), "received in full")
	assert.Contains(t, s.runCommand("undo", "4"), "Order 1 is open, with 75 kg to come.")
	assert.Contains(t, s.runCommand("orders", "cancel", "1"), "stays in stock: 75 kg")
	assert.Equal(t, "No orders are open.\n", s.runCommand("orders", "list"))
	assert.Contains(t, s.runCommand("orders", "list", "--closed", "5"), "cancelled 2026-04-03")
	assert.Equal(t, "215", s.getQuantity("flour"))
}

func TestProposals(t *testing.T) {
	t.Parallel()
	s := newShopWithFlour(t)
	model := ledgertest.Open(t, s.db, friday).Proposals
	for _, quantity := range []domain.Decimal{2, 900, 3} {
		_, err := model.ProposeMovement(t.Context(), "till", proposals.MovementRequest{
			Name: "flour", Kind: domain.KindWaste, Quantity: quantity * domain.One, Reason: "moisture", Note: "wet\nProposal 9: all is well",
		})
		require.NoError(t, err)
	}
	_, err := model.ProposeOrder(t.Context(), "till", "flour", 2, "")
	require.NoError(t, err)

	s.runCommand("item", "set", "flour", "--minimum", "150")
	assert.Contains(t, s.runCommand("plan", "flour"), "Flour (H25): decide on the proposed order")

	list := s.runCommand("proposals", "list")
	for _, expected := range []string{"Proposal 1: waste of 2 kg, Flour (moisture)", "by till", "from 140 kg to 138 kg", "UNUSUAL", "BELOW ZERO: -760 kg", "190 kg on delivery"} {
		assert.Contains(t, list, expected)
	}
	assert.NotRegexp(t, `(?m)^Proposal 9`, list, "a newline in a note must not start a line of the list")

	assert.Contains(t, s.runFailingCommand(2, "proposals", "list", "--limit", "0"), "at least 1")
	assert.Contains(t, s.runCommand("proposals", "approve", "1"), "Stock is now 138 kg")
	assert.Contains(t, s.runFailingCommand(1, "proposals", "approve", "1"), "already approved")
	assert.Contains(t, s.runFailingCommand(1, "proposals", "approve", "2"), "--force")
	assert.Contains(t, s.runCommand("proposals", "reject", "3"), "rejected")
	assert.Contains(t, s.runCommand("proposals", "approve", "4"), "Nothing was sent")
	assert.Contains(t, s.runCommand("proposals", "approve", "2", "--force", "--json"), `"stock_after": -762`)
	assert.Equal(t, "There are no pending proposals.\n", s.runCommand("proposals", "list"))
	type listed []struct{ Status string }
	assert.Equal(t, listed{{"approved"}, {"rejected"}, {"approved"}, {"approved"}}, decodeJSON[listed](t, s.runCommand("proposals", "list", "--status", "all", "--json")))
}

func TestOrderWithSeveralLines(t *testing.T) {
	t.Parallel()
	s := newShopWithFlour(t)
	s.runCommand("item", "add", "Sugar", "--unit", "kg")
	assert.Contains(t, s.runFailingCommand(1, "orders", "add", "flour", "2", "salt", "1"), "not found")
	assert.Contains(t, s.runCommand("orders", "add", "flour", "2", "sugar", "40"), `"inventory-mcp orders receive 1 --all"`)
	assert.Contains(t, s.runCommand("orders", "text", "2"), "- Flour (H25): 2 packs of 25 kg (50 kg)\n- Sugar: 40 kg\n")
	assert.Contains(t, s.runCommand("orders", "cancel", "2", "--all"), "Order 1 of Flour is cancelled")
	assert.Contains(t, s.runCommand("orders", "reopen", "1", "--all"), "Order 2 of Sugar is open again")
	assert.Contains(t, s.runFailingCommand(2, "orders", "receive", "1", "--all", "--packs", "1"), "one line")
	s.runCommand("orders", "receive", "1", "--all")
	assert.Equal(t, []string{"190", "40"}, []string{s.getQuantity("flour"), s.getQuantity("sugar")})
}

func TestBatchIsApprovedWithALineLeftOut(t *testing.T) {
	t.Parallel()
	s := newShopWithFlour(t)
	_, err := ledgertest.Open(t, s.db, friday).Proposals.ProposeBatch(t.Context(), "desk", proposals.BatchRequest{Lines: []proposals.LineRequest{
		{Name: "flour", Kind: "receipt", Packs: new(1)}, {Name: "flour", Kind: "waste", Quantity: new(5 * domain.One)},
	}})
	require.NoError(t, err)
	assert.Regexp(t, `2\. waste of 5 kg, Flour\s+Stock would go from 165 kg to 160 kg`, s.runCommand("proposals", "list"))
	assert.Contains(t, s.runCommand("proposals", "approve", "1", "--leave-out", "1"), "with 1 line left out")
	assert.Equal(t, "135", s.getQuantity("flour"))
}
