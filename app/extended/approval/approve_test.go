package approval_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"inventory-mcp/app/extended/approval"
	"inventory-mcp/app/extended/catalog"
	"inventory-mcp/app/extended/domain"
	"inventory-mcp/app/extended/ledger"
	"inventory-mcp/app/extended/proposals"
	"inventory-mcp/app/extended/stock"
	"inventory-mcp/tests/ledgertest"
)

func newLine(name, kind, quantity, date string) proposals.LineRequest {
	return proposals.LineRequest{Name: name, Kind: kind, Quantity: new(ledgertest.ParseDecimal(quantity)), Date: date}
}

func proposeLines(t testing.TB, fixture *ledgertest.Fixture, lines ...proposals.LineRequest) int64 {
	t.Helper()
	result, err := fixture.Proposals.ProposeBatch(t.Context(), "desk", proposals.BatchRequest{Lines: lines})
	require.NoError(t, err)
	return result.ProposalID
}

func approveProposal(t *testing.T, fixture *ledgertest.Fixture, proposalID int64, leftOutNumbers ...int) approval.Decision {
	t.Helper()
	decision, err := fixture.Approval.ApproveProposal(t.Context(), proposalID, false, leftOutNumbers...)
	require.NoError(t, err)
	fixture.RequireConsistent()
	return decision
}

func editItem(t *testing.T, fixture *ledgertest.Fixture, field domain.Field, text string, factor *domain.Factor) {
	t.Helper()
	_, err := fixture.Catalog.EditItem(t.Context(), catalog.EditItemRequest{Name: "flour", Values: []domain.FieldValue{{Field: field, Text: text}}, Factor: factor})
	require.NoError(t, err)
}

func TestConcurrentApprovalsCreateOneEntry(t *testing.T) {
	fixture := ledgertest.NewWithFlour(t, ledgertest.Friday)
	id := fixture.ProposeFlour(domain.KindReceipt, "5")
	assert.Equal(t, "unknown", fixture.GetQuantity("flour"))
	codes := fixture.RunConcurrently(ledgertest.Friday, func(fixture *ledgertest.Fixture) error {
		_, err := fixture.Approval.ApproveProposal(t.Context(), id, false)
		return err
	})
	assert.ElementsMatch(t, []string{"<nil>", "already_decided"}, codes)
	assert.Equal(t, "5", fixture.GetQuantity("flour"))
}

func TestApprovedCountPrecedesLaterUses(t *testing.T) {
	for _, usedOn := range []string{ledgertest.Monday, ledgertest.Tuesday} {
		fixture := ledgertest.NewWithFlour(t, ledgertest.Monday)
		fixture.Record(domain.KindCount, "flour", "20", "")
		id := fixture.ProposeFlour(domain.KindCount, "10")
		fixture.WithToday(usedOn).Record(domain.KindUse, "flour", "3", "")
		fixture = fixture.WithToday(ledgertest.Wednesday)
		assert.Equal(t, ledgertest.Monday, approveProposal(t, fixture, id).Entry.At.Date().String())
		assert.Equal(t, "7", fixture.GetQuantity("flour"))
	}
}

func TestSubmissionOrderSurvivesAClockThatGoesBack(t *testing.T) {
	for _, setback := range []time.Duration{time.Hour, 20 * time.Hour} {
		now := time.Date(2026, time.March, 6, 10, 0, 0, 0, time.UTC)
		fixture := ledgertest.NewWithFlour(t, ledgertest.Friday).WithClock(stock.Clock{Now: func() time.Time { return now }})
		fixture.Record(domain.KindCount, "flour", "100", ledgertest.Monday)
		id := fixture.ProposeFlour(domain.KindCount, "80")
		fixture.OrderFlour(1, "")
		now = now.Add(-setback)
		fixture.Record(domain.KindUse, "flour", "30", "")
		approveProposal(t, fixture, id)
		assert.Equal(t, "50", fixture.GetQuantity("flour"))
		assert.Len(t, fixture.Record(domain.KindReceipt, "flour", "25", "").Filled, 1)
	}
}

func TestApprovalValidatesThePresentStock(t *testing.T) {
	fixture := ledgertest.NewWithFlour(t, ledgertest.Friday)
	fixture.Record(domain.KindCount, "flour", "10", "")
	id := fixture.ProposeFlour(domain.KindWaste, "8")
	fixture.Record(domain.KindUse, "flour", "5", "")

	review := getReview(t, fixture, id)
	assert.Equal(t, ledger.StockChange{Before: new(5 * domain.One), After: new(-3 * domain.One)}, review.StockChange)
	assert.Equal(t, -3*domain.One, review.BelowZero.Stock)
	_, err := fixture.Approval.ApproveProposal(t.Context(), id, false)
	assert.Equal(t, ledger.CodeBelowZero, domain.GetCode(err))
	_, err = fixture.Approval.ApproveProposal(t.Context(), id, true)
	require.NoError(t, err)
	assert.Equal(t, "-3", fixture.GetQuantity("flour"))
}

func TestBatchOfEveryKindIsApprovedWithALineLeftOut(t *testing.T) {
	fixture := ledgertest.NewWithFlour(t, ledgertest.Friday)
	fixture.AddItem("sugar", "unit", "kg", "supplier", "Mill")
	fixture.AddItem("milk", "unit", "l", "supplier", "Dairy")
	fixture.Record(domain.KindCount, "flour", "100", ledgertest.Monday)
	id := proposeLines(t, fixture,
		proposals.LineRequest{Name: "flour", Kind: "receipt", Packs: new(2), Date: ledgertest.Tuesday, PackCost: new(50 * domain.One), Expires: "2026-09-01"},
		newLine("flour", "use", "10", ledgertest.Wednesday),
		newLine("flour", "waste", "40", ""),
		newLine("flour", "return", "1", ""),
		newLine("milk", "count", "7", ledgertest.Wednesday),
		newLine("flour", "order", "50", "2026-03-10"),
		newLine("milk", "order", "2.5", ""),
		newLine("sugar", "order", "3", ""),
		newLine("flour", "demand", "30", "2026-03-14"))
	decision := approveProposal(t, fixture, id, 3)

	assert.Equal(t, []string{"141", "7"}, []string{fixture.GetQuantity("flour"), fixture.GetQuantity("milk")})
	var actual []string
	for _, entry := range decision.Entries {
		actual = append(actual, fmt.Sprint(entry.Kind, " ", entry.At))
	}
	for _, order := range decision.Orders {
		actual = append(actual, fmt.Sprint(order.SupplierOrderID, " ", order.GetAmount().Format(order.Unit)))
	}
	assert.Equal(t, []string{
		"receipt 2026-03-03", "use 2026-03-04 12:00:00", "return 2026-03-06 23:59:59", "count 2026-03-04 23:59:59",
		"1 2 packs of 25 kg (50 kg)", "2 2.5 l", "1 3 kg",
	}, actual)
	assert.Equal(t, []string{"2", "2026-09-01"}, []string{decision.Entries[0].UnitCost.String(), decision.Entries[0].Expires.String()})
	assert.Equal(t, []string{"2026-03-10", "2026-03-14"}, []string{decision.Orders[0].Due.String(), decision.Demands[0].Date.String()})
	assert.True(t, getReview(t, fixture, id).Lines[2].LeftOut)
}

func TestReceiptsThatNameAnOrderAreAllocatedFirst(t *testing.T) {
	fixture := ledgertest.NewWithFlour(t, ledgertest.Friday)
	older, nearest := fixture.OrderFlour(2, ledgertest.Monday), fixture.OrderFlour(1, ledgertest.Wednesday)
	named := proposals.LineRequest{Name: "flour", Kind: "receipt", Packs: new(1), OrderID: nearest.ID}
	entries := approveProposal(t, fixture, proposeLines(t, fixture, newLine("flour", "receipt", "20", ""), newLine("flour", "receipt", "5", ""), named)).Entries
	assert.Equal(t, []int64{older.ID, older.ID, nearest.ID}, []int64{entries[0].Filled[0].ID, entries[1].Filled[0].ID, entries[2].Filled[0].ID})

	correction := newLine("flour", "receipt", "2", "")
	correction.Replaces = entries[2].ID
	filled := approveProposal(t, fixture, proposeLines(t, fixture, correction)).Entry.Filled
	assert.Equal(t, []any{nearest.ID, "23"}, []any{filled[0].ID, filled[0].Outstanding.String()})
}

func TestFailedLineRollsBackTheBatch(t *testing.T) {
	fixture := ledgertest.NewWithFlour(t, ledgertest.Friday)
	fixture.Record(domain.KindCount, "flour", "10", ledgertest.Monday)
	correction := newLine("flour", "waste", "1", "")
	correction.Replaces = fixture.Record(domain.KindWaste, "flour", "3", "").ID
	id := proposeLines(t, fixture, newLine("flour", "receipt", "5", ""), correction)
	_, err := fixture.Ledger.UndoEntry(t.Context(), correction.Replaces, "", false)
	require.NoError(t, err)

	for expected, leftOutNumbers := range map[string][]int{"because of line 2": nil, "has no line 3": {3}, "every line": {1, 2}} {
		_, err = fixture.Approval.ApproveProposal(t.Context(), id, false, leftOutNumbers...)
		require.ErrorContains(t, err, expected)
	}
	assert.Equal(t, "10", fixture.GetQuantity("flour"))
	approveProposal(t, fixture, id, 2)
	assert.Equal(t, "15", fixture.GetQuantity("flour"))
}

func TestReplacementTakesThePositionOfItsEntry(t *testing.T) {
	for _, testCase := range []struct {
		kind, quantity string
		entryIndex     int
		expected       string
	}{
		{"waste", "0.3", 3, "44.7"},
		{"waste", "0", 3, "45"},
		{"waste", "0.3", 0, "42"},
		{"count", "60", 1, ""},
	} {
		fixture := ledgertest.NewWithFlour(t, ledgertest.Wednesday)
		fixture.Record(domain.KindCount, "flour", "100", ledgertest.Monday)
		entries := []ledger.MovementResult{
			fixture.Record(domain.KindWaste, "flour", "3", ""), fixture.Record(domain.KindCount, "flour", "50", ""),
			fixture.Record(domain.KindUse, "flour", "5", ""), fixture.Record(domain.KindWaste, "flour", "3", ""),
		}
		fixture = fixture.WithToday(ledgertest.Friday)
		line := newLine("flour", testCase.kind, testCase.quantity, "")
		line.Replaces = entries[testCase.entryIndex].ID
		if testCase.expected == "" {
			_, err := fixture.Proposals.ProposeLine(t.Context(), "desk", line, "", "")
			require.ErrorContains(t, err, "has the same time as a count or")
			continue
		}
		id := proposeLines(t, fixture, line)
		assert.Equal(t, testCase.expected, getReview(t, fixture, id).After.String())
		approveProposal(t, fixture, id)
		assert.Equal(t, testCase.expected, fixture.GetQuantity("flour"))
	}
}

func TestApprovedAmountIsTheProposedOne(t *testing.T) {
	fixture := ledgertest.NewWithFlour(t, ledgertest.Friday)
	id := proposeLines(t, fixture,
		proposals.LineRequest{Name: "flour", Kind: "receipt", Packs: new(2), UnitCost: new(2 * domain.One)},
		proposals.LineRequest{Name: "flour", Kind: "order", Packs: new(3)})
	editItem(t, fixture, domain.FieldPackSize, "10", nil)
	assert.Contains(t, formatWarnings(getReview(t, fixture, id).Lines[1]), "A pack now holds 10 kg. Approval keeps the proposed 75 kg.")
	factor, err := domain.ParseFactor("1000")
	require.NoError(t, err)
	editItem(t, fixture, domain.FieldUnit, "g", &factor)

	decision := approveProposal(t, fixture, id)
	assert.Equal(t, []string{"50000", "0.002"}, []string{fixture.GetQuantity("flour"), decision.Entries[0].UnitCost.String()})
	assert.Equal(t, "3 packs of 25000 g (75000 g)", decision.Orders[0].GetAmount().Format("g").String())
}

func TestItemProposalAddsChangesAndArchives(t *testing.T) {
	fixture := ledgertest.NewWithFlour(t, ledgertest.Friday)
	proposeItem := func(request proposals.ItemRequest) int64 {
		result, err := fixture.Proposals.ProposeItem(t.Context(), "desk", request)
		require.NoError(t, err)
		return result.ProposalID
	}
	addID := proposeItem(proposals.ItemRequest{Name: "Rye flour", Fields: map[domain.Field]string{domain.FieldUnit: "kg"}, Quantity: new(5 * domain.One)})
	review := getReview(t, fixture, addID)
	assert.Equal(t, "5", review.After.String())
	assert.Contains(t, formatWarnings(review.Lines[0]), "Similar names exist: flour")
	approveProposal(t, fixture, addID)
	assert.Equal(t, "5", fixture.GetQuantity("rye flour"))

	changeID := proposeItem(proposals.ItemRequest{Name: "H25", Fields: map[domain.Field]string{domain.FieldCost: "1.2"}, Archived: new(true)})
	outdatedID := proposeItem(proposals.ItemRequest{Name: "H25", Fields: map[domain.Field]string{domain.FieldMinimum: "50"}})
	editItem(t, fixture, domain.FieldSupplier, "Other mill", nil)
	assert.Contains(t, getReview(t, fixture, changeID).Changes, proposals.FieldChange{Field: domain.FieldCost, After: "1.2"})
	item := approveProposal(t, fixture, changeID).Item
	assert.Equal(t, []any{"1.2", true, "Other mill"}, []any{item.Cost.String(), item.Archived, item.Supplier})

	editItem(t, fixture, domain.FieldUnit, "g", nil)
	_, err := fixture.Approval.ApproveProposal(t.Context(), outdatedID, false)
	assert.Equal(t, "proposal_outdated", domain.GetCode(err))
}
