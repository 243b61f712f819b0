package browser_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"inventory-mcp/tests/harness"
)

func TestFromASpreadsheetToAnApprovedProposal(t *testing.T) {
	owner, directory := openBrowser(t), t.TempDir()
	ledger, sheet := filepath.Join(directory, "shop.db"), filepath.Join(directory, "stock.csv")
	require.NoError(t, os.WriteFile(sheet, []byte("Product;Stock;Unit\nFlour;13,75;kg\n<b>x</b>;2;\n"), 0o600))
	page := harness.NewProgramCommand("web", "--db", ledger, "--addr", "127.0.0.1:0").Start(t)

	// The link is followed from another site, as it would be from a mail.
	link := page.WaitFor(signInLinkPattern)
	mail := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprintf(w, `<!doctype html><a href="%s">Open</a>`, link)
	}))
	defer mail.Close()
	owner.runNavigation(chromedp.Navigate(strings.Replace(mail.URL, "127.0.0.1", "localhost", 1)))
	owner.clickText("Open")
	require.Contains(t, owner.getText(), "Start from your spreadsheet")
	assert.Empty(t, owner.evaluateScript[string](`document.cookie`))

	owner.runActions(chromedp.SetUploadFiles(chromedp.CSS("#file"), []string{sheet}))
	owner.clickText("Upload and check")
	owner.clickText("Import it")
	owner.clickText("See the stock")
	assert.Contains(t, owner.getText(), "Flour 13.75 kg")
	assert.Contains(t, owner.getText(), "<b>x</b> 2")

	model := harness.NewProgramCommand("serve", "--db", ledger, "--allow-proposals").Connect(t, harness.Route{Transport: harness.Stdio, Protocol: harness.Legacy})
	model.Call("propose_movement", `{"name":"flour","kind":"waste","quantity":1.25,"reason":"moisture","note":"A wet sack"}`)
	assert.Contains(t, model.Call("get_stock", `{"name":"flour"}`), `"quantity":13.75`)

	owner.clickText("Today")
	assert.Contains(t, owner.getText(), "A wet sack")
	owner.clickText("Approve")
	owner.runNavigation(chromedp.Reload())
	assert.Contains(t, model.Call("get_stock", `{"name":"flour"}`), `"quantity":12.5`)

	owner.clickText("Stock")
	owner.clickText("Count the shelves")
	owner.runActions(chromedp.SendKeys(chromedp.CSS(".row-input .input-box input"), "3"+kb.Tab+"11,5"+kb.Tab))
	owner.runNavigation(chromedp.KeyEvent(kb.Enter))
	assert.Contains(t, owner.getText(), "2 counts saved", "by keyboard alone")
	assert.Contains(t, model.Call("get_stock", `{"name":"flour"}`), `"quantity":11.5`)

	model.Close()
	owner.clickText("Activity")
	assert.Contains(t, owner.getText(), "Proposed a movement Flour")
	assert.NotRegexp(t, "stdio|hmac|propose_movement", owner.getText())
	assert.NotContains(t, owner.getText(), "A wet sack")
	assert.Zero(t, page.Stop(), page.GetLog())
}
