package web_test

import (
	"net/http"
	"net/url"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"

	"inventory-mcp/app/extended/domain"
	"inventory-mcp/app/extended/proposals"
)

func TestADoubleTapRecordsOnce(t *testing.T) {
	owner := signIn(t, newFlourShop(t))
	record := owner.getPage("/items/1").findForm("record")
	var taps sync.WaitGroup
	for range 8 {
		taps.Go(func() { assert.Equal(t, http.StatusOK, record.submitForm("quantity", "1,5").Status) })
	}
	taps.Wait()
	again := record.submitForm("quantity", "1,5")
	assert.Contains(t, again.Text(), "Stock is now 18.5 kg")
	assert.NotContains(t, owner.getPage(again.URL.String()).Text(), "Stock is now", "a reload does not look like a second entry")
	assert.Equal(t, "18.5", owner.GetQuantity("Flour"))

	changed := record.submitForm("quantity", "2")
	assert.Contains(t, changed.Text(), "already sent with other values")
	assert.Equal(t, "18.5", owner.GetQuantity("Flour"))
	changed.findForm("record").submitForm()
	assert.Equal(t, "16.5", owner.GetQuantity("Flour"))

	owner.getPage("/items/1").findForm("record").submitForm("quantity", "2").findForm("undo").submitForm()
	assert.Equal(t, "16.5", owner.GetQuantity("Flour"))
	owner.RequireConsistent()
}

func TestABadFormComesBackFilledIn(t *testing.T) {
	owner := signIn(t, newFlourShop(t))
	for _, test := range []struct{ path, action, field, typed, cause string }{
		{"/items/1", "record", "quantity", "", "Enter a number."},
		{"/items/1", "record", "quantity", "1,375", "two ways"},
		{"/items/1", "record", "quantity", "-3", "Must not be negative."},
		{"/items/1", "edit", "lead_time_days", "400", "Must be from 0 to 365"},
		{"/items/1", "edit", "price", "dear", "not a number"},
		{"/items/1", "1/order", "packs", "0", "at least 1"},
		{"/items/1", "1/order", "due", "2026-04-02", "in the past"},
		{"/items/new", "save", "name", "FLOUR", "is taken"},
		{"/", "create", "packs-1", "2.5", "whole number"},
		{"/count", "draft", "count-1", "-1", "Must not be negative."},
		{"/settings", "save", "closed_dates", "25/12", "not a date"},
		{"/settings", "save", "review_days", "91", "from 0 to 90"},
	} {
		actual := owner.getPage(test.path).findForm(test.action).submitForm(test.field, test.typed)
		assert.Equal(t, http.StatusUnprocessableEntity, actual.Status, test)
		assert.Equal(t, test.typed, actual.findForm(test.action).Get(test.field), test)
		assert.Contains(t, actual.findForm(test.action).fieldErrors[test.field], test.cause, test)
		assert.NotRegexp(t, `(?i)[a-z]_[a-z]+ must|count-1`, strings.Split(actual.Text(), "Africa/")[0], "a field goes by its label")
	}
	back := owner.getPage("/items/1").findForm("record").submitForm("kind", "waste", "quantity", "x", "date", "soon", "note", "damp").findForm("record")
	assert.Len(t, back.fieldErrors, 2)
	assert.Equal(t, []string{"waste", "damp"}, []string{back.Get("kind"), back.Get("note")})
	assert.Equal(t, "20", owner.GetQuantity("Flour"))
}

func TestStockBelowZeroRequiresConfirmation(t *testing.T) {
	owner := signIn(t, newFlourShop(t))
	refused := owner.getPage("/items/1").findForm("record").submitForm("quantity", "21")
	assert.Contains(t, refused.Text(), "to -1 kg")
	assert.Equal(t, "20", owner.GetQuantity("Flour"))
	refused.findForm("record").submitForm()
	assert.Equal(t, "-1", owner.GetQuantity("Flour"))

	owner.Record(domain.KindReceipt, "Flour", "10", "")
	refused = owner.getPage("/items/1").findForm("undo").submitForm()
	assert.Contains(t, refused.Text(), "Yes, go ahead")
	refused.findForm("undo").submitForm()
	assert.Equal(t, "-1", owner.GetQuantity("Flour"))
}

func TestMarkupStaysText(t *testing.T) {
	const markup = `"'><mark onclick=x>&amp;{{.}}`
	shop := newShop(t, markup, markup, markup)
	shop.Record(domain.KindReceipt, markup, "1", "")
	proposeMovement(t, shop, markup, proposals.MovementRequest{Name: markup, Kind: domain.KindWaste, Quantity: domain.One, Note: markup})
	logCalls(t, shop, 1, "till", markup)
	c := signIn(t, shop)
	escaped := url.QueryEscape(markup)
	pages := []page{
		c.getPage("/"), c.getPage("/order?supplier=" + escaped), c.getPage("/stock?q=" + escaped), c.getPage("/count"), c.getPage("/activity?tool=&client=till"),
		c.getPage("/").findForm("approve").submitForm(), c.getPage("/items/1"), c.getPage("/items/1").findForm("record").submitForm("quantity", "99", "note", markup),
		c.getPage("/").findForm("create").submitForm(), c.getPage("/deliveries"), c.uploadFile("a.csv", "name,quantity\n"+`"""'><mark onclick=x>&amp;{{.}}",3`),
	}
	for _, actual := range pages {
		assert.Contains(t, actual.Text(), markup, actual.URL)
		assert.Contains(t, actual.Header.Get("Content-Security-Policy"), "default-src 'none'")
		for node := range actual.root.Descendants() {
			assert.NotContains(t, []string{"mark", "style"}, node.Data, actual.URL)
			for _, attribute := range node.Attr {
				assert.NotContains(t, []string{"onclick", "style"}, attribute.Key, actual.URL)
			}
		}
	}
	assert.Contains(t, pages[6].Text(), "delivered 1 "+markup, "in the chart")
	assert.Equal(t, markup, pages[6].findForm("edit").Get("name"))
}
