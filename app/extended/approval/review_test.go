package approval_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"inventory-mcp/app/extended/approval"
	"inventory-mcp/app/extended/catalog"
	"inventory-mcp/app/extended/domain"
	"inventory-mcp/app/extended/i18n"
	"inventory-mcp/app/extended/ledger"
	"inventory-mcp/app/extended/proposals"
	"inventory-mcp/app/extended/stock"
	"inventory-mcp/tests/ledgertest"
)

func getReview(t *testing.T, fixture *ledgertest.Fixture, proposalID int64, leftOutNumbers ...int) approval.Review {
	t.Helper()
	review, err := fixture.Approval.GetReview(t.Context(), proposalID, leftOutNumbers...)
	require.NoError(t, err)
	return review
}

func formatWarnings(line approval.LineReview) string {
	return i18n.JoinSentences(line.Warnings...).String()
}

func TestStockChangeIsCumulativeWithinABatch(t *testing.T) {
	fixture := ledgertest.NewWithFlour(t, ledgertest.Friday)
	fixture.Record(domain.KindCount, "flour", "10", ledgertest.Monday)
	id := proposeLines(t, fixture, newLine("flour", "use", "15", ""), newLine("flour", "order", "25", ""),
		newLine("flour", "receipt", "20", ledgertest.Tuesday), newLine("flour", "waste", "1", ""))
	var actual []string
	for _, line := range getReview(t, fixture, id).Lines {
		actual = append(actual, fmt.Sprint(line.Before, " to ", line.After))
		assert.Nil(t, line.BelowZero, "the receipt precedes the use")
	}
	assert.Equal(t, []string{"10 to -5", "-5 to 20", "-5 to 15", "15 to 14"}, actual)
	assert.NotNil(t, getReview(t, fixture, id, 3).Lines[0].BelowZero)
	_, err := fixture.Approval.ApproveProposal(t.Context(), id, false, 3)
	assert.Equal(t, ledger.CodeBelowZero, domain.GetCode(err))
	approveProposal(t, fixture, id)
}

func TestReviewPredictsTheApprovedStock(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2)) //nolint:gosec // A fixed seed makes the test repeatable.
	fixture := ledgertest.New(t, ledgertest.Friday)
	kinds, dates := []string{"receipt", "use", "waste", "return", "count"}, []string{"", ledgertest.Monday, ledgertest.Tuesday, ledgertest.Wednesday}
	for round := range 12 {
		name := fixture.AddItem("item " + strconv.Itoa(round)).Name
		fixture.Record(domain.KindCount, name, "30", "2026-03-01")
		var ids []int64
		for range 3 {
			lines := make([]proposals.LineRequest, 4)
			for i := range lines {
				lines[i] = newLine(name, kinds[random.IntN(len(kinds))], strconv.Itoa(1+random.IntN(30)), dates[random.IntN(len(dates))])
			}
			ids = append(ids, proposeLines(t, fixture, lines...))
		}
		for _, index := range random.Perm(len(ids)) {
			leftOutNumber := 1 + random.IntN(3)
			lines := getReview(t, fixture, ids[index], leftOutNumber).Lines
			needsForce := slices.ContainsFunc(lines, func(line approval.LineReview) bool { return line.BelowZero != nil })
			decision, err := fixture.Approval.ApproveProposal(t.Context(), ids[index], needsForce, leftOutNumber)
			require.NoError(t, err)
			for i, line := range slices.Delete(lines, leftOutNumber-1, leftOutNumber) {
				require.Equal(t, line.StockChange, decision.Entries[i].StockChange)
			}
		}
	}
	fixture.RequireConsistent()
}

func TestProposalsAndFormsShareTheRuleForUnusualQuantities(t *testing.T) {
	fixture := ledgertest.NewWithFlour(t, ledgertest.Friday)
	fixture.Record(domain.KindReceipt, "flour", "150", ledgertest.Monday)
	fixture.Record(domain.KindUse, "flour", "10", ledgertest.Tuesday)
	fixture.Record(domain.KindUse, "flour", "8", ledgertest.Wednesday)
	for _, testCase := range []struct {
		kind               domain.Kind
		quantity, expected string
	}{
		{domain.KindUse, "12", ""},
		{domain.KindCount, "125", ""},
		{domain.KindReceipt, "200", ""},
		{domain.KindWaste, "100", "10 times the most used in a day (10 kg)"},
		{domain.KindReceipt, "1500", "10 times the largest delivery (150 kg)"},
		{domain.KindCount, "5555", "37 times the most in stock (150 kg)"},
		{domain.KindCount, "1.32", "a small part of the 132 kg in the books"},
	} {
		assert.Equal(t, testCase.expected, getReview(t, fixture, fixture.ProposeFlour(testCase.kind, testCase.quantity)).Unusual.String())
		questions, err := fixture.Stock.CheckQuantities(t.Context(),
			stock.QuantityCheck{Name: "flour", Kind: testCase.kind, Quantity: ledgertest.ParseDecimal(testCase.quantity)})
		require.NoError(t, err)
		assert.Equal(t, testCase.expected == "", questions[0].IsZero())
		assert.Contains(t, questions[0].String(), testCase.expected)
	}
}

func TestPossibleRepeatsAreMarked(t *testing.T) {
	fixture := ledgertest.NewWithFlour(t, ledgertest.Tuesday)
	fixture.Record(domain.KindCount, "flour", "100", ledgertest.Monday)
	fixture.OrderFlour(1, ledgertest.Monday)
	id := proposeLines(t, fixture, newLine("flour", "order", "50", ""))
	line := getReview(t, fixture, id).Lines[0]
	assert.Zero(t, line.Unusual)
	assert.Equal(t, "flour is already on order: 25 kg to come.", formatWarnings(line))

	fixture = fixture.WithToday(ledgertest.Wednesday)
	fixture.OrderFlour(1, "")
	assert.Equal(t, "perhaps a repeat of order 2 (25 kg on 2026-03-04)", getReview(t, fixture, id).Unusual.String())
	fixture.Record(domain.KindReceipt, "flour", "50", "")
	for _, id := range []int64{id, fixture.ProposeFlour(domain.KindReceipt, "50")} {
		assert.Equal(t, "perhaps a repeat of the 50 kg received on 2026-03-04", getReview(t, fixture, id).Unusual.String())
	}
	assert.Zero(t, getReview(t, fixture, fixture.ProposeFlour(domain.KindReceipt, "25")).Unusual)
	assert.Contains(t, formatWarnings(getReview(t, fixture, proposeLines(t, fixture, newLine("flour", "order", "25", ""))).Lines[0]), "would order 50 kg more")
}

func TestMovementBeforeACountIsMarked(t *testing.T) {
	fixture := ledgertest.NewWithFlour(t, ledgertest.Friday)
	fixture.Record(domain.KindCount, "flour", "100", ledgertest.Wednesday)
	line := getReview(t, fixture, proposeLines(t, fixture, newLine("flour", "receipt", "24", ledgertest.Tuesday))).Lines[0]
	assert.Equal(t, "The stock does not change, because it was counted afterwards, on 2026-03-04.", formatWarnings(line))
}

func TestCountProposedBeforeAMergeIsMarked(t *testing.T) {
	fixture := ledgertest.NewWithFlour(t, ledgertest.Monday)
	fixture.AddItem("flower", "unit", "kg")
	earlierID := proposeLines(t, fixture, newLine("flower", "count", "4", ""))
	_, err := fixture.Catalog.MergeItems(t.Context(), catalog.MergeRequest{From: "flower", Into: "flour"})
	require.NoError(t, err)
	fixture = fixture.WithToday(ledgertest.Friday)
	assert.Contains(t, formatWarnings(getReview(t, fixture, earlierID).Lines[0]), "before two items were merged into flour")
	assert.Empty(t, getReview(t, fixture, fixture.ProposeFlour(domain.KindCount, "5")).Warnings)
}

// The ledger has 100 proposals that are a month old, on an item with 1,000 entries a day.
func BenchmarkListReviews(b *testing.B) {
	today := ledgertest.ParseDate(ledgertest.Friday)
	fixture := ledgertest.New(b, (today - 30).String())
	fixture.AddItem("flour")
	fixture.Record(domain.KindCount, "flour", "1000000", "")
	for i := range 100 {
		fixture.ProposeFlour(domain.KindWaste, strconv.Itoa(i+1))
	}
	fixture = fixture.WithToday(ledgertest.Friday)
	var rows []string
	for i := range domain.Date(30_000) {
		rows = append(rows, (today-i/1000).String()+",flour,use,1")
	}
	fixture.ImportSheet(ledgertest.NewMovementsSheet(rows...))
	for b.Loop() {
		_, err := fixture.Approval.ListReviews(b.Context(), domain.ProposalPending, 100)
		require.NoError(b, err)
	}
}
