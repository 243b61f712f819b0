package cli_test

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"inventory-mcp/app/extended/domain"
	"inventory-mcp/app/extended/ledger"
	"inventory-mcp/tests/ledgertest"
)

func TestExportTakesItsFormatFromTheExtension(t *testing.T) {
	t.Parallel()
	s := newShopWithFlour(t)
	for name, start := range map[string]string{"a.csv": "\ufeffsku,name,quantity", "a.JSON": "[", "a.xlsx": "PK"} {
		s.writeFile(name, "last week's")
		require.NoError(t, os.Chmod(filepath.Join(s.directory, name), 0o644))
		assert.Contains(t, s.runFailingCommand(1, "export", "items", "--output", name), "--force")
		assert.Equal(t, "last week's", s.readFile(name))
		assert.Empty(t, s.runCommand("export", "items", "--output", name, "--force"))
		assert.True(t, strings.HasPrefix(s.readFile(name), start), name)
		if info, err := os.Stat(filepath.Join(s.directory, name)); assert.NoError(t, err) && runtime.GOOS != "windows" {
			assert.Equal(t, os.FileMode(0o600), info.Mode())
		}
	}
	assert.Equal(t, s.readFile("a.csv"), s.runCommand("export", "items"))
	s.runCommand("export", "items", "--output", "a.csv", "--format", "json", "--force")
	assert.Equal(t, s.readFile("a.JSON"), s.readFile("a.csv"))
	assert.Contains(t, s.runFailingCommand(2, "export", "items", "--output", "a.pdf"), "--format")
	assert.Contains(t, s.runFailingCommand(1, "export", "items", "--output", "nowhere/a.csv"), "cannot write nowhere/a.csv")
}

func TestExportNeverReplacesTheLedger(t *testing.T) {
	t.Parallel()
	s := newShopWithFlour(t)
	targets := []string{"shop.db", s.db, "./shop.db-wal", "shop.db.key", "shop.db.calls"}
	if os.Symlink(s.db, filepath.Join(s.directory, "link.csv")) == nil {
		targets = append(targets, "link.csv")
	}
	for _, target := range targets {
		assert.Contains(t, s.runFailingCommand(1, "export", "items", "--format", "csv", "--force", "--output", target), "the ledger's own files")
	}
	assert.Equal(t, "140", s.getQuantity("flour"))
}

func TestAFailedExportKeepsTheOldFile(t *testing.T) {
	t.Parallel()
	s := newShopWithFlour(t)
	executeSQL(t, s.db, "DELETE FROM items")
	s.writeFile("journal.csv", "last week's")
	assert.Contains(t, s.runFailingCommand(1, "export", "movements", "--force", "--output", "journal.csv"), "belongs to no item")
	assert.Equal(t, "last week's", s.readFile("journal.csv"))
	assert.NotContains(t, strings.Join(listFileNames(t, s.directory), " "), "partial")
}

var estimatePattern = regexp.MustCompile(`(?m)^ *"(estimated_quantity|recorded_through)": .*\n`)

// listItemsWithoutEstimates omits the two keys that depend on whether use was typed or imported.
func (s shop) listItemsWithoutEstimates() string {
	return estimatePattern.ReplaceAllString(s.runCommand("item", "list", "--json"), "")
}

func TestExportThenImportGivesTheSameLedger(t *testing.T) {
	t.Parallel()
	for seed := range 3 {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			t.Parallel()
			original := newShop(t)
			generateLedger(t, original, seed)
			journal, catalog := original.runCommand("export", "movements", "--json"), original.listItemsWithoutEstimates()
			require.Contains(t, journal, `"undo"`)
			for _, format := range []string{"csv", "xlsx", "json"} {
				copied := newShop(t)
				copyTable := func(what string) {
					file := filepath.Join(copied.directory, what+"."+format)
					original.runCommand("export", what, "--output", file)
					copied.runCommand("import", file)
				}
				copyTable("movements")
				assert.Equal(t, journal, copied.runCommand("export", "movements", "--json"), format)
				copyTable("items") // its quantities become counts, so it comes second
				assert.Equal(t, catalog, copied.listItemsWithoutEstimates(), format)
			}
		})
	}
}

var (
	specialText = rapid.Map(rapid.SliceOfN(rapid.SampledFrom([]string{
		"=SUM(A1)", "+1", "-2", "@x", "'", `"`, ",", ";", "\t", "\n", "\r\n", " ", "007", "1,375", "1e3", "03/04/2026", "Total", "<b>x</b>",
		"é", "食パン", "🍞", "_x000D_", "null", "#N/A", `\`,
	}), 1, 3), func(parts []string) string { return strings.Join(parts, "") })
	anyAmount = rapid.Map(rapid.OneOf(rapid.Int64Range(1, 1e12), rapid.SampledFrom([]int64{1_375_000, 1e9, 1})),
		func(millionths int64) domain.Decimal { return domain.Decimal(millionths) })
	anyItem = rapid.Custom(func(t *rapid.T) domain.Item {
		text := func() string { return domain.CollapseWhitespace(specialText.Draw(t, "text")) }
		amount := func() *domain.Decimal { return rapid.Ptr(anyAmount, true).Draw(t, "amount") }
		return domain.Item{
			Name: text(), SKU: rapid.SampledFrom([]string{"", text() + "0"}).Draw(t, "sku"), Unit: text(), Supplier: text(), PackName: text(),
			Price: amount(), Cost: amount(), PackSize: amount(), Minimum: amount(), LeadTimeDays: rapid.Ptr(rapid.IntRange(0, 30), true).Draw(t, "lead"),
		}
	})
	anyRecording = rapid.Custom(func(t *rapid.T) ledger.MovementRequest {
		at := (ledgertest.ParseDate(friday) - domain.Date(rapid.IntRange(1, 20).Draw(t, "day"))).StartOfDay() + domain.LocalDateTime(rapid.IntRange(0, 86399).Draw(t, "second"))
		recording := ledger.MovementRequest{
			Kind:     rapid.SampledFrom([]domain.Kind{domain.KindReceipt, domain.KindUse, domain.KindWaste, domain.KindAdjustment, domain.KindCount}).Draw(t, "kind"),
			Quantity: anyAmount.Draw(t, "quantity"), Note: strings.TrimSpace(specialText.Draw(t, "note")), When: domain.TimeInput{At: at}, Force: true,
		}
		switch coin := rapid.Bool().Draw(t, "coin"); {
		case coin && recording.Kind == domain.KindAdjustment:
			recording.Quantity = -recording.Quantity
		case coin && recording.Kind == domain.KindUse:
			recording.Shortfall = anyAmount.Draw(t, "shortfall")
		}
		return recording
	})
)

// generateLedger draws one large ledger from a seed, as each trial costs a dozen processes.
func generateLedger(t *testing.T, s shop, seed int) {
	t.Helper()
	const items, entriesEach = 20, 5
	ledger := ledgertest.Open(t, s.db, friday)
	for i := seed * items; i < (seed+1)*items; i++ {
		product, err := ledger.Catalog.AddItem(t.Context(), anyItem.Example(i), nil)
		if err != nil {
			continue // the name is blank or taken
		}
		recordings := rapid.SliceOfN(anyRecording, 1, entriesEach).Example(i)
		for j := range recordings {
			recordings[j].Name = product.Ref()
		}
		recorded, err := ledger.Ledger.RecordMovements(t.Context(), recordings)
		require.NoError(t, err)
		if i%2 == 0 {
			_, err = ledger.Ledger.UndoEntry(t.Context(), recorded[i%len(recorded)].ID, recordings[0].Note, true)
			require.NoError(t, err)
		}
	}
}
