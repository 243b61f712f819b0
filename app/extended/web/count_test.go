package web_test

import (
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"inventory-mcp/app/extended/catalog"
	"inventory-mcp/app/extended/domain"
	"inventory-mcp/app/extended/stock"
	"inventory-mcp/tests/ledgertest"
)

// saveCounts presses the count form's second submit button.
func saveCounts(count form, changes ...string) page {
	count.action = strings.Replace(count.action, "/count/draft", "/count/save", 1)
	return count.submitForm(changes...)
}

func newPantry(t *testing.T) *ledgertest.Fixture {
	shop := newFlourShop(t)
	shop.ImportSheet(ledgertest.NewItemsSheet("Salt,5", "Sugar,8"))
	return shop
}

func TestACountAppliesAfterATimeZoneChangeMovesTheDateBack(t *testing.T) {
	now := time.Date(2026, 4, 4, 2, 0, 0, 0, time.UTC)
	shop := newFlourShop(t).WithClock(stock.Clock{Now: func() time.Time { return now }})
	shop.Record(domain.KindCount, "Flour", "20", "")
	owner := signIn(t, shop)
	owner.getPage("/settings").findForm("save").submitForm("time_zone", "America/Mexico_City")
	actual := saveCounts(owner.getPage("/count").findForm("draft"), "count-1", "18")
	assert.Contains(t, actual.Text(), "20 kg in the books, 18 kg counted")
	assert.Equal(t, "18", owner.GetQuantity("Flour"))
}

func TestCountsSurviveSearchATabAndARestart(t *testing.T) {
	owner := signIn(t, newPantry(t))
	actual := owner.getPage("/count").findForm("draft").submitForm("count-1", "18", "q", "salt")
	assert.Equal(t, []string{"2"}, actual.findForm("draft").Values["item"])
	actual = actual.findForm("draft").submitForm("count-2", "5", "next", "/")
	assert.Contains(t, actual.Text(), "2 counts are not saved yet")
	assert.Equal(t, "20", owner.GetQuantity("Flour"))

	count := actual.followLink("Go on counting").findForm("draft")
	assert.Equal(t, []string{"18", "5", ""}, []string{count.Get("count-1"), count.Get("count-2"), count.Get("count-3")})
	assert.Equal(t, []string{"3"}, owner.getPage("/count?show=pending").findForm("draft").Values["item"])

	owner.restartServer()
	for range 2 { // The second request is a double tap.
		actual = saveCounts(count, "count-3", "9,5")
		assert.Contains(t, actual.Text(), "Flour 20 kg in the books, 18 kg counted -2 kg Sugar 8 in the books, 9.5 counted +1.5 1 item matched")
	}
	assert.Equal(t, "9.5", owner.GetQuantity("Sugar"))

	actual = actual.findForm("undo").submitForm()
	assert.Equal(t, []string{"20", "8"}, []string{owner.GetQuantity("Flour"), owner.GetQuantity("Sugar")})
	assert.Equal(t, "9.5", actual.findForm("draft").Get("count-3"))
	actual = actual.findForm("discard").submitForm()
	assert.Contains(t, actual.Text(), "Discard 3 counts")
	actual.findForm("discard").submitForm()
	assert.Empty(t, owner.getPage("/count").findForm("draft").Get("count-3"))
	owner.RequireConsistent()
}

func TestTwoDevicesCountDifferentShelves(t *testing.T) {
	owner := signIn(t, newPantry(t))
	phone, tablet := owner.getPage("/count").findForm("draft"), owner.getPage("/count").findForm("draft")
	phone.submitForm("count-1", "18")
	saveCounts(tablet, "count-2", "4")
	assert.Equal(t, []string{"18", "4"}, []string{owner.GetQuantity("Flour"), owner.GetQuantity("Salt")})
}

func TestAnUnusualCountRequiresConfirmation(t *testing.T) {
	owner := signIn(t, newPantry(t))
	actual := saveCounts(owner.getPage("/count").findForm("draft"), "count-1", "5555", "count-2", "4")
	assert.Contains(t, actual.Text(), "Flour: 5555 kg is")
	assert.Equal(t, "5555", actual.findForm("draft").Get("count-1"))
	assert.Equal(t, "5", owner.GetQuantity("Salt"))
	assert.Contains(t, saveCounts(actual.findForm("draft"), "count-1", "6666").Text(), "Flour: 6666 kg is")
	actual.findForm("count/save").submitForm()
	assert.Equal(t, []string{"5555", "4"}, []string{owner.GetQuantity("Flour"), owner.GetQuantity("Salt")})
}

func TestARejectedCountFormKeepsEveryRow(t *testing.T) {
	owner := signIn(t, newPantry(t))
	count := owner.getPage("/count").findForm("draft")
	_, err := owner.Catalog.MergeItems(t.Context(), catalog.MergeRequest{From: "Sugar", Into: "Salt"})
	require.NoError(t, err)
	owner.AddItem("Almonds")

	actual := saveCounts(count, "count-1", "many", "count-2", "12", "count-3", "7")
	assert.Equal(t, http.StatusUnprocessableEntity, actual.Status)
	count = actual.findForm("draft")
	assert.Equal(t, []string{"many", "12", "7"}, []string{count.Get("count-1"), count.Get("count-2"), count.Get("count-3")})
	assert.Contains(t, count.fieldErrors["count-1"], "not a number")
	assert.Contains(t, count.fieldErrors["count-3"], "merged or removed")

	saveCounts(count, "count-1", "19", "count-2", "", "count-3", "")
	assert.Equal(t, []string{"19", "13"}, []string{owner.GetQuantity("Flour"), owner.GetQuantity("Salt")}, "a cleared row leaves the draft")
}

func TestPagingThroughPendingItemsSkipsNone(t *testing.T) {
	shop := ledgertest.New(t, today)
	shop.ImportSheet(ledgertest.GenerateSheet(60, 3, 1, today))
	first := signIn(t, shop).getPage("/count?show=pending")
	assert.Contains(t, first.Source, `value="/count?show=pending&amp;start=50"`)
	second := first.findForm("draft").submitForm("count-1", "7", "count-2", "0", "next", "/count?show=pending&start=50")
	assert.Len(t, second.findForm("draft").Values["item"], 10)
	assert.Contains(t, second.Text(), "2 of 60 counted")
}

func TestTheCountSortsByThePageLanguageAndShowsSKUs(t *testing.T) {
	shop := ledgertest.New(t, today)
	shop.AddItem("Ñame")
	shop.AddItem("Nuez", "sku", "N1")
	shop.AddItem("Nuez", "sku", "N2")
	shop.AddItem("Éclair")
	shop.Record(domain.KindCount, "N2", "1.5", "")
	owner := signIn(t, shop)
	assert.Regexp(t, "Éclair.*Ñame.*Nuez SKU N1.*Nuez SKU N2 · 1.5", owner.getPage("/count").Text())
	assert.Regexp(t, "Éclair.*Nuez SKU N1.*Nuez SKU N2 · 1,5.*Ñame", owner.getPage("/count", "Accept-Language", "es-AR").Text())
}
