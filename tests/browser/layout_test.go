package browser_test

import (
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"inventory-mcp/app/extended/catalog"
	"inventory-mcp/app/extended/domain"
	"inventory-mcp/app/extended/proposals"
	"inventory-mcp/app/extended/purchasing"
	"inventory-mcp/app/extended/stocktake"
	"inventory-mcp/tests/ledgertest"
)

// findLayoutErrors lists what makes a screen hard to use on a phone or with a screen reader.
const findLayoutErrors = `(() => {
	document.querySelectorAll("details").forEach(details => details.open = true);
	const errors = [], selectAll = selector => [...document.querySelectorAll(selector)];
	const selectVisible = selector => selectAll(selector).filter(element => element.checkVisibility());
	if (document.documentElement.scrollWidth > 375) {
		errors.push("scrolls sideways: " + selectVisible("main *").findLast(element => element.getBoundingClientRect().right > 375)?.outerHTML.slice(0, 80));
	}
	if (selectAll("h1").length != 1) errors.push("needs exactly one h1");
	if (new Set(selectAll("[id]").map(element => element.id)).size != selectAll("[id]").length) errors.push("repeats an id");
	if (getComputedStyle(document.body).margin != "0px") errors.push("has no style sheet");
	for (const element of selectAll("input:not([type=hidden]), select, textarea")) if (!element.labels.length) errors.push("no label: " + element.name);
	for (const element of selectVisible("button, .button, summary, select, .input-box, nav a")) if (element.offsetHeight < 44) errors.push("too low: " + element.outerHTML);
	for (const element of selectVisible(".input-box input")) if (element.offsetWidth < 64) errors.push("too narrow: " + element.name);
	for (const element of selectAll(".site-header nav > *")) if (element.scrollWidth > element.clientWidth || element.offsetHeight > 60) errors.push("tab overflows: " + element.innerText);
	return errors;
})()`

func TestEveryScreenFitsAPhoneInBothLanguages(t *testing.T) {
	shop, longText := newFlourShop(t), strings.Repeat("W", 199)
	shop.AddItem(longText+"1", "sku", longText+"2", "unit", longText, "supplier", longText, "pack_name", longText, "cost", "123456.78", "minimum", "5", "lead_time_days", "1")
	shop.AddItem("Salt")
	shop.Record(domain.KindCount, longText+"1", "2", "")
	for _, name := range []string{"Flour", longText + "1"} {
		_, err := shop.Proposals.ProposeMovement(t.Context(), "till", proposals.MovementRequest{Name: name, Kind: domain.KindWaste, Quantity: domain.One})
		require.NoError(t, err)
		_, err = shop.Purchasing.CreateOrders(t.Context(), purchasing.CreateOrderRequest{Name: name, Packs: 1})
		require.NoError(t, err)
		_, err = shop.Catalog.AddDemand(t.Context(), catalog.DemandRequest{Name: name, Quantity: domain.One, Date: ledgertest.ParseDate("2026-04-14")})
		require.NoError(t, err)
	}
	_, err := shop.Stocktake.UpdateDraft(t.Context(), 0, []stocktake.Change{{ItemID: 2, Quantity: new(domain.One)}})
	require.NoError(t, err)

	owner := openShop(t, shop)
	owner.runActions(chromedp.EmulateViewport(phoneWidth, 700))
	owner.openPath("/count")
	owner.clickText("Save counts")
	for _, language := range []string{"en", "es"} {
		_, err := shop.Catalog.ChangeSettings(t.Context(), catalog.SettingsChange{Language: &language})
		require.NoError(t, err)
		for _, path := range []string{
			"/", "/proposals/2", "/deliveries", "/orders/1", "/stock", "/count", "/count/result", "/items/1", "/items/2", "/items/3", "/items/new", "/demand",
			"/suppliers", "/suppliers/edit?name=" + longText, "/reports", "/import", "/activity", "/settings",
		} {
			owner.openPath(path)
			assert.Empty(t, owner.evaluateScript[[]string](findLayoutErrors), "%s %s", language, path)
		}
	}
}
