package web_test

import (
	"strconv"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"inventory-mcp/app/extended/domain"
	"inventory-mcp/app/extended/proposals"
)

func TestProposalsAreDecided(t *testing.T) {
	owner := signIn(t, newFlourShop(t))
	proposeMovement(t, owner.Fixture, "till", proposals.MovementRequest{Name: "Flour", Kind: domain.KindWaste, Quantity: 2 * domain.One, Note: "wet sack"})
	actual := owner.getPage("/")
	for _, fact := range []string{"Stock 20 → 18 kg", "wet sack", "from till"} {
		assert.Contains(t, actual.Text(), fact)
	}
	assert.Contains(t, actual.findForm("approve").submitForm().Text(), "Stock is now 18 kg")
	assert.Contains(t, actual.findForm("reject").submitForm().Text(), "already approved")

	proposeMovement(t, owner.Fixture, "till", proposals.MovementRequest{Name: "Flour", Kind: domain.KindUse, Quantity: 19 * domain.One})
	actual = owner.getPage("/")
	assert.Contains(t, actual.Text(), "below zero, to -1 kg")
	owner.Record(domain.KindUse, "Flour", "5", "")
	actual = actual.findForm("approve").submitForm()
	assert.Contains(t, actual.Text(), "-6 kg", "the accepted warning no longer holds")
	assert.Contains(t, owner.getPage("/").findForm("approve").submitForm().Text(), "Stock is now -6 kg")
}

func TestEveryKindOfLineIsShownAndApproved(t *testing.T) {
	owner, one := signIn(t, newFlourShop(t)), new(domain.One)
	_, err := owner.Proposals.ProposeBatch(t.Context(), "desk", proposals.BatchRequest{Lines: []proposals.LineRequest{
		{Name: "Flour", Kind: "receipt", Packs: new(1), UnitCost: one, Expires: "2026-10-01"},
		{Name: "Flour", Kind: "use", Quantity: one, Shortfall: 8 * domain.One},
		{Name: "Flour", Kind: "waste", Quantity: one, Reason: "pests", Replaces: owner.Record(domain.KindWaste, "Flour", "3", "").ID},
		{Name: "Flour", Kind: "return", Quantity: one},
		{Name: "Flour", Kind: "count", Quantity: new(5555 * domain.One)},
		{Name: "Flour", Kind: "order", Packs: new(2), Date: "tuesday"},
		{Name: "Flour", Kind: "demand", Quantity: one, Date: "2026-04-14"},
	}})
	require.NoError(t, err)
	actual := owner.getPage("/").followLink("Review all 7 lines")
	for _, expected := range []string{"Stock 17 → 42 kg", "Stock 42 → 41 kg", "Shortfall: 8 kg", "This replaces entry", "Unusual: this is", "Due Tue 7 Apr"} {
		assert.Contains(t, actual.Text(), expected)
	}
	assert.Contains(t, owner.getPage("/proposals/1", "Accept-Language", "es").Text(), "Poco habitual")
	assert.Contains(t, actual.findForm("approve").submitForm("leave-out", "5").Text(), "1 line was left out")
	assert.Equal(t, "44", owner.GetQuantity("Flour"))

	for _, request := range []proposals.ItemRequest{
		{Name: "Flour", Fields: map[domain.Field]string{domain.FieldPackSize: "10"}, Archived: new(true)},
		{Name: "Pistachio paste", Fields: map[domain.Field]string{domain.FieldUnit: "kg"}, Quantity: new(5 * domain.One)},
	} {
		_, err = owner.Proposals.ProposeItem(t.Context(), "desk", request)
		require.NoError(t, err)
	}
	actual = owner.getPage("/")
	for _, expected := range []string{"Units in a pack: 25 → 10", "will be archived", "New item Pistachio paste 5 kg"} {
		assert.Contains(t, actual.Text(), expected)
	}
	assert.Contains(t, actual.findForm("approve").submitForm().findForm("reject").submitForm().Text(), "No proposal is waiting")
	assert.Equal(t, "5", owner.GetQuantity("Pistachio paste"))
}

func TestRejectAllExcludesLaterProposals(t *testing.T) {
	owner := signIn(t, newFlourShop(t))
	for i := range 12 {
		proposeMovement(t, owner.Fixture, "till", proposals.MovementRequest{Name: "Flour", Kind: domain.KindUse, Quantity: domain.One, RequestID: strconv.Itoa(i)})
	}
	second := owner.getPage("/").followLink("Next")
	assert.Contains(t, second.findForm("approve").action, "/2/")
	proposeMovement(t, owner.Fixture, "till", proposals.MovementRequest{Name: "Flour", Kind: domain.KindUse, Quantity: domain.One})
	left := second.findForm("reject-all").submitForm()
	assert.Contains(t, left.Text(), "12 proposals rejected")
	assert.Contains(t, left.findForm("approve").action, "/13/")
}
