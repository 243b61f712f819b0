package proposals_test

import (
	"encoding/json/v2"
	"errors"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"inventory-mcp/app/extended/domain"
	"inventory-mcp/app/extended/i18n"
	"inventory-mcp/app/extended/proposals"
	"inventory-mcp/app/extended/sqlite"
	"inventory-mcp/tests/ledgertest"
)

func newLine(name, kind, quantity string) proposals.LineRequest {
	return proposals.LineRequest{Name: name, Kind: kind, Quantity: new(ledgertest.ParseDecimal(quantity))}
}

func TestRetryReturnsTheOriginalProposal(t *testing.T) {
	fixture := ledgertest.NewWithFlour(t, ledgertest.Monday)
	assertResult := func(today string, requestID string, expectedID int64, expectedStatus domain.ProposalStatus, expectedDuplicate bool) {
		t.Helper()
		actual, err := fixture.WithToday(today).Proposals.ProposeOrder(t.Context(), "desk", "flour", 2, requestID)
		require.NoError(t, err)
		assert.Equal(t, proposals.SubmitResult{ProposalID: expectedID, Status: expectedStatus, Duplicate: expectedDuplicate}, actual)
	}
	assertResult(ledgertest.Monday, "", 1, domain.ProposalPending, false)
	assertResult(ledgertest.Monday, "", 1, domain.ProposalPending, true)
	assertResult(ledgertest.Monday, "a", 2, domain.ProposalPending, false)
	assertResult(ledgertest.Tuesday, "", 3, domain.ProposalPending, false)
	_, err := fixture.Proposals.ProposeOrder(t.Context(), "desk", "flour", 3, "a")
	assert.Equal(t, "request_id_conflict", domain.GetCode(err))

	_, err = fixture.Approval.RejectProposalsThrough(t.Context(), 3)
	require.NoError(t, err)
	assertResult(ledgertest.Tuesday, "a", 2, domain.ProposalRejected, true)
	assertResult(ledgertest.Tuesday, "", 4, domain.ProposalPending, false)
}

func TestRetryWithRequestIDSucceedsAfterApproval(t *testing.T) {
	fixture := ledgertest.NewWithFlour(t, ledgertest.Monday)
	receipt := proposals.LineRequest{Name: "flour", Kind: "receipt", Packs: new(2), OrderID: fixture.OrderFlour(2, "").ID}
	order := proposals.LineRequest{Name: "flour", Kind: "order", Packs: new(1), Date: ledgertest.Tuesday}
	batch := proposals.BatchRequest{Lines: []proposals.LineRequest{receipt, order}, RequestID: "batch"}
	item := proposals.ItemRequest{Name: "Pistachio paste", Fields: map[domain.Field]string{domain.FieldUnit: "kg"}, RequestID: "item"}
	for _, isRetry := range []bool{false, true} {
		batchResult, err := fixture.Proposals.ProposeBatch(t.Context(), "desk", batch)
		require.NoError(t, err)
		itemResult, err := fixture.Proposals.ProposeItem(t.Context(), "desk", item)
		require.NoError(t, err)
		for _, result := range []proposals.SubmitResult{batchResult, itemResult} {
			assert.Equal(t, isRetry, result.Duplicate)
			_, err = fixture.Approval.ApproveProposal(t.Context(), result.ProposalID, false)
			assert.Equal(t, isRetry, err != nil, "%v", err)
		}
		fixture = fixture.WithToday(ledgertest.Friday)
	}
}

func TestBatchErrorListsEveryInvalidLine(t *testing.T) {
	fixture := ledgertest.NewWithFlour(t, ledgertest.Friday)
	fixture.AddItem("milk", "unit", "l")
	orderID, one := fixture.OrderFlour(1, ledgertest.Tuesday).ID, new(domain.One)
	cases := []struct {
		line     proposals.LineRequest
		expected string
	}{
		{newLine("flour", "receipt", "5"), ""},
		{newLine("bread flour", "use", "1"), "Did you mean flour?"},
		{newLine("flour", "adjustment", "1"), "kind must be receipt, use"},
		{newLine("flour", "waste", "0"), "quantity must be more than 0"},
		{newLine("flour", "count", "-1"), "must not be negative"},
		{newLine("flour", "count", "0"), ""},
		{newLine("flour", "demand", "5"), "date is required"},
		{proposals.LineRequest{Name: "flour", Kind: "use"}, "either quantity or packs"},
		{proposals.LineRequest{Name: "flour", Kind: "use", Quantity: one, Packs: new(1)}, "either quantity or packs"},
		{proposals.LineRequest{Name: "flour", Kind: "use", Quantity: new(domain.Decimal(0)), Shortfall: 8}, ""},
		{proposals.LineRequest{Name: "flour", Kind: "use", Quantity: one, Reason: "expired"}, "reason is only for waste"},
		{proposals.LineRequest{Name: "flour", Kind: "waste", Quantity: one, Reason: "free text"}, "reason must be one of"},
		{proposals.LineRequest{Name: "flour", Kind: "waste", Quantity: one, UnitCost: one}, "belongs to a receipt"},
		{proposals.LineRequest{Name: "flour", Kind: "receipt", Quantity: one, PackCost: one}, "pack_cost is only for"},
		{proposals.LineRequest{Name: "flour", Kind: "use", Quantity: one, Date: "2026-03-07"}, "after today"},
		{proposals.LineRequest{Name: "flour", Kind: "receipt", Quantity: one, Expires: ledgertest.Monday}, "expires"},
		{proposals.LineRequest{Name: "flour", Kind: "order", Packs: new(0)}, "packs must be at least 1"},
		{proposals.LineRequest{Name: "flour", Kind: "order", Packs: new(1 << 40)}, "limit"},
		{proposals.LineRequest{Name: "flour", Kind: "order", Packs: new(1), Date: ledgertest.Monday}, "before today"},
		{proposals.LineRequest{Name: "flour", Kind: "order", Packs: new(1), Date: "tuesday"}, ""},
		{proposals.LineRequest{Name: "milk", Kind: "receipt", Packs: new(2)}, "no pack size"},
		{proposals.LineRequest{Name: "milk", Kind: "receipt", Quantity: one, OrderID: orderID}, "no line for milk"},
		{proposals.LineRequest{Name: "flour", Kind: "receipt", Quantity: one, OrderID: 99}, "there is no order 99"},
		{proposals.LineRequest{Name: "flour", Kind: "receipt", Quantity: one, OrderID: orderID, Date: ledgertest.Monday}, "before order 1 was placed"},
		{proposals.LineRequest{Name: "flour", Kind: "waste", Quantity: one, Replaces: 99}, "replaces must be"},
	}
	var request proposals.BatchRequest
	for _, testCase := range cases {
		request.Lines = append(request.Lines, testCase.line)
	}
	_, err := fixture.Proposals.ProposeBatch(t.Context(), "desk", request)
	lineErrors, ok := errors.AsType[domain.LineErrors](err)
	require.True(t, ok, "%v", err)
	assert.Equal(t, "invalid_lines", domain.GetCode(err))
	actual := make([]string, len(cases))
	for _, lineError := range lineErrors {
		actual[lineError.Index] = lineError.Localize(i18n.English)
		assert.Contains(t, err.Error(), "\nlines["+strconv.Itoa(lineError.Index)+"]: ")
	}
	for index, testCase := range cases {
		assert.Equal(t, testCase.expected == "", actual[index] == "", "line %d: %s", index, actual[index])
		assert.Contains(t, actual[index], testCase.expected)
	}
	page, err := fixture.Proposals.ListProposals(t.Context(), "", "")
	require.NoError(t, err)
	assert.Empty(t, page.Proposals)
}

func TestLimitsOnLinesAndPendingProposals(t *testing.T) {
	fixture := ledgertest.NewWithFlour(t, ledgertest.Friday)
	for _, lineCount := range []int{0, domain.MaxLines + 1} {
		_, err := fixture.Proposals.ProposeBatch(t.Context(), "desk", proposals.BatchRequest{Lines: make([]proposals.LineRequest, lineCount)})
		require.ErrorContains(t, err, "1 to 200")
	}
	for _, lineCount := range []int{1, domain.MaxLines} {
		lines := slices.Repeat([]domain.ProposalLine{{ItemID: 1, Kind: domain.LineOrder}}, lineCount)
		fixture := ledgertest.NewWithFlour(t, ledgertest.Friday)
		require.NoError(t, fixture.Store.Propose(t.Context(), func(writer proposals.Writer) (err error) {
			for i := 0; i < min(domain.MaxPendingProposals, domain.MaxPendingLines/lineCount) && err == nil; i++ {
				_, err = writer.AddProposal(domain.Proposal{Lines: lines})
			}
			return err
		}))
		_, err := fixture.Proposals.ProposeOrder(t.Context(), "desk", "flour", 2, "")
		assert.Equal(t, "too_many_pending", domain.GetCode(err))
	}
}

func TestOrderOfAnItemOnOrderReturnsAWarning(t *testing.T) {
	fixture := ledgertest.NewWithFlour(t, ledgertest.Friday)
	fixture.OrderFlour(2, ledgertest.Monday)
	result, err := fixture.Proposals.ProposeOrder(t.Context(), "desk", "flour", 1, "")
	require.NoError(t, err)
	assert.Equal(t, "flour is already on order: 50 kg to come.", i18n.JoinSentences(result.Warnings...).String())
}

func TestProposeOnlyConnectionWithdrawsOnlyOwnPendingProposals(t *testing.T) {
	owner := ledgertest.NewWithFlour(t, ledgertest.Friday)
	store, err := sqlite.Open(t.Context(), owner.Store.Path(), sqlite.ProposeOnly)
	require.NoError(t, err)
	t.Cleanup(func() { require.NoError(t, store.Close()) })
	restricted := *owner
	restricted.Store = store
	model := restricted.WithToday(ledgertest.Friday)
	pendingID, approvedID := model.ProposeFlour(domain.KindWaste, "3"), model.ProposeFlour(domain.KindCount, "9")
	_, err = model.Approval.RejectProposal(t.Context(), pendingID)
	assert.Equal(t, "not_allowed", domain.GetCode(err))
	_, err = owner.Approval.ApproveProposal(t.Context(), approvedID, false)
	require.NoError(t, err)

	for _, testCase := range []struct {
		client     string
		proposalID int64
		expected   string
	}{
		{"till", pendingID, "not_own_proposal"},
		{"desk", approvedID, "already_decided"},
		{"desk", 99, "proposal_not_found"},
		{"desk", pendingID, "<nil>"},
		{"desk", pendingID, "<nil>"},
	} {
		_, err := model.Proposals.WithdrawProposal(t.Context(), testCase.client, testCase.proposalID)
		assert.Equal(t, testCase.expected, ledgertest.DescribeError(err))
	}
	_, err = owner.Approval.ApproveProposal(t.Context(), pendingID, true)
	require.ErrorContains(t, err, "already withdrawn")
}

func TestInvalidItemProposalsAreRefused(t *testing.T) {
	fixture := ledgertest.NewWithFlour(t, ledgertest.Friday)
	fixture.Record(domain.KindCount, "flour", "10", "")
	for expected, request := range map[string]proposals.ItemRequest{
		"Product not found":          {Name: "flower", Archived: new(true)},
		"already has these values":   {Name: "flour", Fields: map[domain.Field]string{domain.FieldPackSize: "25"}},
		"with a conversion factor":   {Name: "flour", Fields: map[domain.Field]string{domain.FieldUnit: "g"}},
		"only the owner can change":  {Name: "flour", Fields: map[domain.Field]string{domain.FieldUnit: ""}},
		"cost must be from":          {Name: "flour", Fields: map[domain.Field]string{domain.FieldCost: "-1"}},
		"is not a field of an item":  {Name: "flour", Fields: map[domain.Field]string{domain.FieldNote: "x"}},
		"quantity must not be negat": {Name: "rye", Quantity: new(-domain.One)},
	} {
		_, err := fixture.Proposals.ProposeItem(t.Context(), "desk", request)
		require.ErrorContains(t, err, expected)
	}
}

func TestListOmitsNotesAndFitsAPage(t *testing.T) {
	fixture := ledgertest.New(t, ledgertest.Friday)
	name := strings.Repeat("ñ", domain.MaxNameLength)
	fixture.AddItem(name)
	const batchCount = 12
	for i := range batchCount {
		lines := slices.Repeat([]proposals.LineRequest{newLine(name, "receipt", strconv.Itoa(i+1))}, 20)
		_, err := fixture.Proposals.ProposeBatch(t.Context(), "desk", proposals.BatchRequest{Lines: lines, Note: "private"})
		require.NoError(t, err)
	}
	var listed []proposals.Summary
	for cursor := ""; len(listed) == 0 || cursor != ""; {
		page, err := fixture.Proposals.ListProposals(t.Context(), domain.ProposalPending, cursor)
		require.NoError(t, err)
		encoded, err := json.Marshal(page)
		require.NoError(t, err)
		assert.Less(t, len(encoded), 20_000)
		assert.NotContains(t, string(encoded), "private")
		listed, cursor = append(listed, page.Proposals...), page.NextCursor
	}
	assert.Len(t, listed, batchCount)
	assert.Equal(t, []any{proposals.KindBatch, 20}, []any{listed[0].Kind, listed[0].LineCount})
}
