package browser_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestEnterInThePreviewDoesNotImport(t *testing.T) {
	shop, sheet := newFlourShop(t), filepath.Join(t.TempDir(), "stock.csv")
	require.NoError(t, os.WriteFile(sheet, []byte("name,stock\nYeast,4\n"), 0o600))
	owner := openShop(t, shop)
	owner.openPath("/import")
	owner.runActions(chromedp.SetUploadFiles(chromedp.CSS("#file"), []string{sheet}))
	owner.clickText("Upload and check")
	owner.runNavigation(chromedp.SendKeys(chromedp.CSS(`input[name="date"]`), "\r"))
	assert.Contains(t, owner.getText(), "Nothing has changed yet")
	owner.clickText("Import it")
	assert.Equal(t, "4", shop.GetQuantity("Yeast"))
}
