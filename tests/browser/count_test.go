package browser_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"inventory-mcp/tests/ledgertest"
)

// newPantry returns a ledger with 20 kg of Flour, 5 Salt, 8 Sugar and 2 Yeast, whose IDs are 1 to 4.
func newPantry(t *testing.T) *ledgertest.Fixture {
	shop := newFlourShop(t)
	shop.ImportSheet(ledgertest.NewItemsSheet("Salt,5", "Sugar,8", "Yeast,2"))
	return shop
}

func (b *tab) getCounts() []string {
	return b.evaluateScript[[]string](`[...document.querySelectorAll(".count-row .input-box input")].map(input => input.value)`)
}

// disableScripts returns the option for a profile in which the user has blocked JavaScript.
func disableScripts(t *testing.T) chromedp.ExecAllocatorOption {
	directory, err := os.MkdirTemp("", "profile-")
	require.NoError(t, err)
	t.Cleanup(func() { _ = os.RemoveAll(directory) }) // The browser's child processes may still be writing.
	require.NoError(t, os.Mkdir(filepath.Join(directory, "Default"), 0o700))
	preferences := `{"profile": {"default_content_setting_values": {"javascript": 2}}}`
	require.NoError(t, os.WriteFile(filepath.Join(directory, "Default", "Preferences"), []byte(preferences), 0o600))
	return chromedp.UserDataDir(directory)
}

func TestCountsSurviveBackAReloadAndARestart(t *testing.T) {
	shop, owner := newPantry(t), openBrowser(t)
	page := startPage(t, shop, "127.0.0.1:0")
	owner.signIn(page)
	owner.clickText("Stock")
	owner.clickText("Count the shelves")
	owner.fillInput("[name=count-1]", "18")
	owner.waitUntil(`document.querySelector(".count-row.counted")`)
	assert.Contains(t, owner.getText(), "1 of 4 counted")

	owner.fillInput("[name=count-2]", "4")
	owner.goBack()
	owner.openPath("/count")
	assert.Equal(t, []string{"18", "4", "", ""}, owner.getCounts())

	// This count is typed while no server is running, and its tab is then replaced.
	page.Stop()
	owner.fillInput("[name=count-3]", "9")
	owner.runNavigation(chromedp.Navigate("data:text/html,closed"))
	startPage(t, shop, strings.TrimPrefix(owner.baseURL, "http://")).WaitFor(signInLinkPattern)
	owner.openPath("/count")
	assert.Equal(t, []string{"18", "4", "9", ""}, owner.getCounts(), "the session and the counts outlast the server")

	owner.fillInput("[name=count-4]", "5555")
	assert.Equal(t, "20", shop.GetQuantity("Flour"), "a draft changes no stock")
	owner.clickText("Save counts")
	assert.Contains(t, owner.getText(), "Yeast: 5555 is")
	owner.fillInput(".count-row [name=count-4]", "2")
	owner.clickText("Save counts")
	assert.Contains(t, owner.getText(), "Flour 20 kg in the books, 18 kg counted -2 kg worth -3.00")
	assert.Equal(t, []string{"18", "4", "9"}, []string{shop.GetQuantity("Flour"), shop.GetQuantity("Salt"), shop.GetQuantity("Sugar")})

	owner.clickText("Undo these counts")
	assert.Equal(t, []string{"20", "5", "8"}, []string{shop.GetQuantity("Flour"), shop.GetQuantity("Salt"), shop.GetQuantity("Sugar")})
	owner.clickText("Discard these counts")
	owner.clickText("Yes, go ahead")
	owner.openPath("/count")
	assert.Equal(t, []string{"", "", "", ""}, owner.getCounts())

	owner.clickText("Settings")
	owner.clickText("Sign out everywhere")
	assert.Contains(t, owner.getText(), "Sign in with a link")
}

func TestCountsSurviveSearchATabAndBackWithoutScripts(t *testing.T) {
	shop, owner := newPantry(t), openBrowser(t, disableScripts(t))
	owner.signIn(startPage(t, shop, "127.0.0.1:0"))
	owner.openPath("/count")
	require.Empty(t, owner.evaluateScript[string](`document.querySelector("[name=count-1]").enterKeyHint`), "the page's script must not run")
	owner.fillInput("[name=count-1]", "18")
	owner.runNavigation(chromedp.SendKeys(chromedp.CSS("#q"), "salt"+kb.Enter))
	owner.fillInput("[name=count-2]", "4")
	owner.clickText("Today")
	owner.clickText("Go on counting")
	assert.Equal(t, []string{"18", "4", "", ""}, owner.getCounts())

	owner.fillInput("[name=count-3]", "9")
	owner.clickText("Inventory")
	owner.goBack()
	owner.waitUntil(`document.querySelector("[name=count-3]").value == "9"`)

	owner.fillInput("[name=count-4]", "many")
	owner.clickText("Save counts")
	assert.Equal(t, []string{"18", "4", "9", "many"}, owner.getCounts())
	owner.fillInput("[name=count-4]", "1")
	owner.clickText("Save counts")
	assert.Contains(t, owner.getText(), "4 counts saved")
}
