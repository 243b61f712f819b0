package proposals_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"inventory-mcp/app/extended/domain"
	"inventory-mcp/app/extended/i18n"
	"inventory-mcp/app/extended/proposals"
	"inventory-mcp/tests/ledgertest"
)

// formatWarnings returns the warnings that the client receives, and those that the owner sees on the first line.
func formatWarnings(t *testing.T, fixture *ledgertest.Fixture, result proposals.SubmitResult) (clientWarnings, ownerWarnings string) {
	t.Helper()
	review, err := fixture.Approval.GetReview(t.Context(), result.ProposalID)
	require.NoError(t, err)
	return i18n.JoinSentences(result.Warnings...).String(), i18n.JoinSentences(review.Lines[0].Warnings...).String()
}

func submitLines(t *testing.T, fixture *ledgertest.Fixture, lines ...proposals.LineRequest) proposals.SubmitResult {
	t.Helper()
	result, err := fixture.Proposals.ProposeBatch(t.Context(), "desk", proposals.BatchRequest{Lines: lines})
	require.NoError(t, err)
	return result
}

func TestDemandOnADateWithPlannedDemandHasAWarning(t *testing.T) {
	fixture := ledgertest.NewWithFlour(t, ledgertest.Monday)
	line := newLine("flour", "demand", "40")
	line.Date = ledgertest.Friday
	first := submitLines(t, fixture, line)
	assert.Empty(t, first.Warnings)
	_, err := fixture.Approval.ApproveProposal(t.Context(), first.ProposalID, false)
	require.NoError(t, err)

	clientWarnings, ownerWarnings := formatWarnings(t, fixture, submitLines(t, fixture, line))
	assert.Equal(t, "flour already has 40 kg of planned demand on "+ledgertest.Friday+". This would add to it.", clientWarnings)
	assert.Equal(t, clientWarnings, ownerWarnings)
	line.Date = ledgertest.Tuesday
	assert.Empty(t, submitLines(t, fixture, line).Warnings)
}

func TestShortfallThatLeavesBookStockHasAWarning(t *testing.T) {
	fixture := ledgertest.NewWithFlour(t, ledgertest.Friday)
	fixture.Record(domain.KindCount, "flour", "30", ledgertest.Monday)
	newShortage := func(quantity, date string) proposals.LineRequest {
		line := newLine("flour", "use", quantity)
		line.Shortfall, line.Date = ledgertest.ParseDecimal("8"), date
		return line
	}
	warnings := submitLines(t, fixture, newShortage("5", ""), newShortage("0", "")).Warnings
	require.Len(t, warnings, 1)
	assert.Contains(t, warnings[0].String(), "flour would still show 25 kg")
	assert.Empty(t, submitLines(t, fixture, newShortage("30", "")).Warnings)
	assert.Empty(t, submitLines(t, fixture, newShortage("0", ledgertest.Tuesday)).Warnings)
	assert.Empty(t, submitLines(t, fixture, newShortage("0", ""), newLine("flour", "count", "0")).Warnings)
}

func TestItemProposalChecksNamesAndSKUs(t *testing.T) {
	fixture := ledgertest.New(t, ledgertest.Friday)
	fixture.ImportSheet(ledgertest.NewItemsSheet("M1/Milk,5", "B1/Butter,5", "Salt,5"))
	proposeField := func(name string, field domain.Field, text string) (proposals.SubmitResult, error) {
		return fixture.Proposals.ProposeItem(t.Context(), "desk", proposals.ItemRequest{Name: name, Fields: map[domain.Field]string{field: text}})
	}
	_, err := proposeField("Milk", domain.FieldSKU, "B1")
	require.ErrorContains(t, err, "B1 belongs to Butter")
	_, err = proposeField("Salt", domain.FieldName, "butter")
	assert.Equal(t, domain.CodeInvalidInput, domain.GetCode(err))

	result, err := proposeField("Mantequilla", domain.FieldCost, "3")
	require.NoError(t, err)
	assert.Equal(t, "Mantequilla would be a new item.", i18n.JoinSentences(result.Warnings...).String())

	result, err = proposeField("Milk", domain.FieldName, "Butter")
	require.NoError(t, err)
	clientWarnings, ownerWarnings := formatWarnings(t, fixture, result)
	assert.Contains(t, clientWarnings, "Another item is already named Butter")
	assert.Equal(t, clientWarnings, ownerWarnings)

	result, err = proposeField("Salt", domain.FieldSKU, "S1")
	require.NoError(t, err)
	fixture.ImportSheet(ledgertest.NewItemsSheet("S1/Sugar,5"))
	_, ownerWarnings = formatWarnings(t, fixture, result)
	assert.Contains(t, ownerWarnings, "can no longer be approved: sku S1 belongs to Sugar")
}
