package ledgertest

import (
	"cmp"
	"fmt"
	"sync"
	"testing"

	"github.com/stretchr/testify/require"

	"inventory-mcp/app/extended/domain"
	"inventory-mcp/app/extended/proposals"
	"inventory-mcp/app/extended/purchasing"
	"inventory-mcp/app/extended/stock"
)

// The dates of one week, for tests of the writing services.
const (
	Monday    = "2026-03-02"
	Tuesday   = "2026-03-03"
	Wednesday = "2026-03-04"
	Friday    = "2026-03-06"
)

// NewWithFlour returns a ledger whose only item is "flour", with no entries.
func NewWithFlour(t *testing.T, today string) *Fixture {
	t.Helper()
	fixture := New(t, today)
	fixture.AddItem("flour", "sku", "H25", "unit", "kg", "pack_size", "25", "lead_time_days", "2", "supplier", "Mill")
	return fixture
}

// ProposeFlour submits a movement of flour, and returns the proposal's ID.
func (s *Fixture) ProposeFlour(kind domain.Kind, quantity string) int64 {
	s.t.Helper()
	result, err := s.Proposals.ProposeMovement(s.t.Context(), "desk", proposals.MovementRequest{Name: "flour", Kind: kind, Quantity: ParseDecimal(quantity)})
	require.NoError(s.t, err)
	return result.ProposalID
}

// OrderFlour records an order for flour. An empty date means now.
func (s *Fixture) OrderFlour(packs int, date string) stock.OrderSummary {
	s.t.Helper()
	orders, err := s.Purchasing.CreateOrders(s.t.Context(), purchasing.CreateOrderRequest{Name: "flour", Packs: packs, When: ParseTime(date)})
	require.NoError(s.t, err)
	return orders[0]
}

// DescribeError returns the code of a domain error, and the text of any other error or of nil.
func DescribeError(err error) string { return cmp.Or(domain.GetCode(err), fmt.Sprint(err)) }

// RunConcurrently runs work through two separate connections, and returns DescribeError of each result.
func (s *Fixture) RunConcurrently(today string, work func(*Fixture) error) []string {
	s.t.Helper()
	codes := make([]string, 2)
	var group sync.WaitGroup
	for i, fixture := range []*Fixture{s, Open(s.t, s.Store.Path(), today)} {
		group.Go(func() { codes[i] = DescribeError(work(fixture)) })
	}
	group.Wait()
	return codes
}
