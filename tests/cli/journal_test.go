package cli_test

import (
	"database/sql"
	"path/filepath"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestItems(t *testing.T) {
	t.Parallel()
	s := newShopWithFlour(t)
	assert.Contains(t, s.runFailingCommand(1, "item", "add", "FLOUR"), "is taken")
	assert.Contains(t, s.runFailingCommand(1, "item", "set", "H25", "--quantity", "3"), "record count")
	assert.Contains(t, s.runFailingCommand(2, "item", "set", "H25"), "say what to change")
	s.runCommand("item", "set", "H25", "--name", "Bread flour", "--cost", "0,85", "--service-level", "98%", "--pack-size", "")
	assert.JSONEq(t, `[{"name": "Bread flour", "sku": "H25", "unit": "kg", "cost": 0.85, "lead_time_days": 2, "service_level": 0.98,
		"quantity": 140, "value": 119, "valued_at": "cost"}]`, s.runCommand("item", "list", "--json"))
	assert.Contains(t, collapseWhitespace(s.runCommand("item", "list")), "H25 Bread flour 140 kg 0.85 2 98%")
	assert.Equal(t, "140", s.getQuantity("flour"), "the old name still finds it")
}

func TestStock(t *testing.T) {
	t.Parallel()
	s := newShopWithFlour(t)
	s.runCommand("item", "add", "食パン", "--quantity", "0.04")
	s.runCommand("item", "add", "Salt")
	assert.Equal(t, ""+
		"SKU  Name      Stock  Unit\n"+
		"H25  Flour       140  kg\n"+
		"     Salt    unknown\n"+
		"     食パン     0.04\n", s.runCommand("stock"))
	assert.JSONEq(t, `{"name": "Flour", "sku": "H25", "quantity": 140, "unit": "kg", "on_order": 0}`, s.runCommand("stock", "h25", "--json"))
	assert.JSONEq(t, `{"name": "Salt", "on_order": 0}`, s.runCommand("stock", "salt", "--json"))
	assert.Contains(t, s.runCommand("stock", "salt"), "record count")
	assert.Equal(t, "Error: Product not found: flor\nDid you mean \"Flour\"?\n", s.runFailingCommand(1, "stock", "flor"))
}

func TestRecordAndUndo(t *testing.T) {
	t.Parallel()
	s := newShopWithFlour(t)
	assert.Contains(t, s.runCommand("record", "adjustment", "flour", "-3"), "Stock is now 137 kg (it was 140 kg).")
	assert.Contains(t, s.runCommand("record", "--note", "-2 sacks", "adjustment", "flour", "-0,5", "--force"), "136.5 kg")
	assert.JSONEq(t, `{"id": 4, "date": "2026-04-03 23:59:59", "entered_at": "2026-04-03 23:59:59", "kind": "use", "quantity": 6.5, "shortfall": 2,
		"name": "Flour", "sku": "H25", "unit": "kg", "stock_before": 136.5, "stock_after": 130,
		"taken_from": {"id": 1, "date": "2026-04-03 23:59:59", "kind": "count", "quantity": 140},
		"notes": ["It comes after the count of 140 kg on 2026-04-03 (entry 1), and is applied to that quantity."]}`,
		s.runCommand("record", "use", "H25", "6.5", "--shortfall", "2", "--json"))
	assert.Contains(t, s.runCommand("record", "receipt", "flour", "5", "--date", "2026-03-31"), "Stock stays at 130 kg.\nIt is dated before the count of 140 kg on 2026-04-03 (entry 1)")

	assert.Contains(t, s.runFailingCommand(1, "record", "use", "flour", "-1"), "must not be negative")
	assert.Contains(t, s.runFailingCommand(1, "record", "use", "flour", "1,375"), "write 1375 or 1.375")
	assert.Contains(t, s.runFailingCommand(1, "record", "sale", "flour", "1"), "receipt, use, waste")
	assert.Regexp(t, `-1 kg.*\n.*--force`, s.runFailingCommand(1, "record", "use", "flour", "131"))
	assert.Contains(t, s.runCommand("record", "use", "flour", "131", "--force"), "Stock is now -1 kg")

	assert.Contains(t, s.runCommand("undo", "6", "--note", "a typo"), "Stock is now 130 kg")
	assert.Contains(t, s.runFailingCommand(1, "undo", "6"), "already undone")
	history := collapseWhitespace(s.runCommand("history", "flour"))
	assert.Contains(t, history, "7 2026-04-03 undo of 6 a typo 6 2026-04-03 use (undone) 131")
	assert.Contains(t, history, "adjustment -0.5 -2 sacks")

	type page struct {
		Entries []struct{ ID int }
		Next    string `json:"next_cursor"`
	}
	first := decodeJSON[page](t, s.runCommand("history", "flour", "--limit", "6", "--json"))
	assert.Equal(t, page{Entries: []struct{ ID int }{{5}}}, decodeJSON[page](t, s.runCommand("history", "flour", "--cursor", first.Next, "--json")))
}

func TestConcurrentUsesCannotTakeStockBelowZero(t *testing.T) {
	t.Parallel()
	s := newShopWithFlour(t)
	for range 3 {
		s.runCommand("record", "count", "flour", "5")
		codes := make([]int, 2)
		var both sync.WaitGroup
		for i := range codes {
			both.Go(func() { codes[i] = s.newCommand("record", "use", "flour", "5").Run(t).Code })
		}
		both.Wait()
		assert.ElementsMatch(t, []int{0, 1}, codes)
		assert.Equal(t, "0", s.getQuantity("flour"))
	}
}

func TestSettings(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	s.runCommand("settings", "--time-zone", "Pacific/Auckland", "--open-days", "tue-sat", "--closed", "2026-12-24..2026-12-27,2027-01-01")
	s.runCommand("settings", "--reopen", "2026-12-27", "--review-days", "5")
	assert.Contains(t, collapseWhitespace(s.runCommand("settings")),
		"Time zone Pacific/Auckland Open days tue, wed, thu, fri, sat Closed dates 2026-12-24..2026-12-26, 2027-01-01 Review period 5 open days")
	assert.Contains(t, s.runCommand("settings", "--json"), `"open_days_set_by_owner": true`)
	assert.Contains(t, s.runFailingCommand(2, "settings", "--closed", "2026-12-27..2026-12-24"), "must run forward")

	s.runCommand("item", "add", "Flour")
	assert.Contains(t, s.runCommand("record", "receipt", "flour", "1", "--date", "2025-06-30T21:00:00Z"), "on 2025-07-01 09:00")
}

func TestBackup(t *testing.T) {
	t.Parallel()
	s := newShopWithFlour(t)
	assert.Equal(t, "copy.db", filepath.Base(decodeJSON[struct{ Backup string }](t, s.runCommand("backup", "copy.db", "--json")).Backup))
	s.runCommand("record", "use", "flour", "40")
	assert.Contains(t, s.runFailingCommand(1, "backup", "copy.db"), "exists already")
	assert.Contains(t, s.runFailingCommand(1, "backup", "shop.db.calls"), "the ledger's own files")
	assert.Contains(t, s.runCommand("stock", "flour", "--db", "copy.db"), "140 kg")
}

func TestCheckRebuildsAndSaysSo(t *testing.T) {
	t.Parallel()
	s := newShopWithFlour(t)
	executeSQL(t, s.db, "DELETE FROM days")
	result := s.newCommand("check").Run(t)
	assert.Equal(t, 1, result.Code)
	assert.Contains(t, result.Stdout, "the balances of Flour")
	assert.Contains(t, result.Stderr, "rebuilt")
	assert.Contains(t, s.runCommand("check"), "The ledger is sound")
	assert.Equal(t, "140", s.getQuantity("flour"))
}

func executeSQL(t *testing.T, path, statements string) {
	t.Helper()
	db, err := sql.Open("sqlite", path)
	require.NoError(t, err)
	_, err = db.ExecContext(t.Context(), statements)
	require.NoError(t, err)
	require.NoError(t, db.Close())
}
