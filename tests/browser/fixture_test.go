package browser_test

import (
	"strings"
	"testing"

	"github.com/chromedp/chromedp"

	"inventory-mcp/tests/harness"
	"inventory-mcp/tests/ledgertest"
)

const (
	signInLinkPattern = `http://\S+/sign-in\?code=\w+`
	// today is a Friday.
	today = "2026-04-03"
)

// newFlourShop returns a ledger whose item 1 is Flour: 20 kg in stock, a use of 10 a day, packs of 25 and a lead time of 2 days.
func newFlourShop(t *testing.T) *ledgertest.Fixture {
	shop := ledgertest.New(t, today)
	shop.AddItem("Flour", "unit", "kg", "supplier", "Mill", "pack_size", "25", "lead_time_days", "2", "cost", "1.5")
	lines := []string{"2026-03-13,Flour,count,230"}
	for date := ledgertest.ParseDate("2026-03-14"); date <= ledgertest.ParseDate(today); date++ {
		lines = append(lines, date.String()+",Flour,use,10")
	}
	shop.ImportSheet(ledgertest.NewMovementsSheet(lines...))
	return shop
}

// startPage runs the program's web command on shop. The test can still read and write the ledger through shop.
func startPage(t *testing.T, shop *ledgertest.Fixture, address string) *harness.Process {
	return harness.NewProgramCommand("web", "--db", shop.Store.Path(), "--today", today, "--addr", address).Start(t)
}

// signIn opens the sign-in link that page has printed.
func (b *tab) signIn(page *harness.Process) {
	b.t.Helper()
	link := page.WaitFor(signInLinkPattern)
	b.baseURL, _, _ = strings.Cut(link, "/sign-in")
	b.runNavigation(chromedp.Navigate(link))
}

// openShop returns a browser that is signed in to a page for shop, on the Today screen.
func openShop(t *testing.T, shop *ledgertest.Fixture) *tab {
	owner := openBrowser(t)
	owner.signIn(startPage(t, shop, "127.0.0.1:0"))
	return owner
}
