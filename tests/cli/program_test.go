package cli_test

import (
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"inventory-mcp/tests/harness"
)

func TestEveryCommandHasExamplesAndIsInTheReference(t *testing.T) {
	t.Parallel()
	reference, err := os.ReadFile(filepath.Join(harness.GetRoot(), "docs", "commands.md"))
	require.NoError(t, err)
	listed := regexp.MustCompile(`(?m)^  ([a-z]+) +[A-Z]`)
	seen := 0
	var visit func(path ...string)
	visit = func(path ...string) {
		help := harness.NewProgramCommand(path...).With("--help").Output(t)
		assert.Contains(t, help, "Examples:\n  inventory-mcp", path)
		assert.Contains(t, string(reference), "`"+strings.Join(path, " "), path)
		if seen++; !strings.Contains(help, " [command]") {
			return
		}
		for _, child := range listed.FindAllStringSubmatch(help, -1) {
			if child[1] != "help" {
				visit(append(path, child[1])...)
			}
		}
	}
	visit()
	assert.Greater(t, seen, 30)
}

func TestVersion(t *testing.T) {
	t.Parallel()
	assert.Regexp(t, `^inventory-mcp \S+\n$`, harness.NewProgramCommand("--version").Output(t))
}

func TestUsageErrorsNameTheCorrection(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	for line, expected := range map[string]string{
		"stok":                       "Did you mean stock?",
		"orders show":                "orders list|add|text|receive|cancel|reopen",
		"record use Flour":           "missing QUANTITY",
		"record use Rye flour 3":     "in quotes",
		"record use Flour -3 --note": "needs an argument",
		"check now":                  `"now" was not expected`,
		"stock --colour":             "unknown flag: --colour",
		"stock --today 3/4/2026":     "YYYY-MM-DD",
		"stock --db=":                "name a file",
		"undo last":                  "ID must be a number",
		"plan --method textbook":     "need an ITEM",
		"config emacs":               "claude-desktop, claude-code, vscode, cursor",
	} {
		assert.Contains(t, s.runFailingCommand(2, strings.Fields(line)...), expected)
	}
}

func TestOnlyAcceptedAdditionsCreateALedger(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	for _, line := range []string{
		"stock", "history x", "item list", "settings", "plan", "backtest", "simulate", "proposals list", "orders list",
		"export items --output x.csv", "backup x.db", "check", "record use x 1", "undo 1",
	} {
		assert.Contains(t, s.runFailingCommand(1, strings.Fields(line)...), `no ledger yet. Start one with "inventory-mcp import FILE"`)
	}
	assert.Contains(t, s.runFailingCommand(1, "item", "add", " "), "name must not be empty")
	assert.Contains(t, s.runFailingCommand(1, "item", "add", "Flour", "--price", "cheap"), "price")
	assert.Contains(t, s.runFailingCommand(2, "item", "add", "Flour", "--quantity", "-1"), "must not be negative")
	assert.Contains(t, s.runFailingCommand(1, "settings", "--time-zone", "Mars/Olympus"), "unknown time zone")
	assert.Empty(t, listFileNames(t, s.directory))
}

func TestLedgerPathResolution(t *testing.T) {
	t.Parallel()
	if runtime.GOOS != "linux" {
		t.Skip("each system has its own data directory")
	}
	s, home := newShop(t), t.TempDir()
	ledgerOf := func(env []string, args ...string) string {
		command := harness.NewProgramCommand("settings", "--review-days", "2", "--json").With(args...).WithEnv("HOME="+home, "XDG_DATA_HOME=").WithEnv(env...)
		command.Dir = s.directory
		path := decodeJSON[struct{ Ledger string }](t, command.Output(t)).Ledger
		assert.FileExists(t, path)
		return path
	}
	assert.Equal(t, home+"/.local/share/inventory-mcp/ledger.db", ledgerOf(nil))
	assert.Equal(t, home+"/data/inventory-mcp/ledger.db", ledgerOf([]string{"XDG_DATA_HOME=" + home + "/data"}))
	assert.Equal(t, home+"/env.db", ledgerOf([]string{"INVENTORY_DB=" + home + "/env.db"}))
	assert.Equal(t, home+"/flag.db", ledgerOf([]string{"INVENTORY_DB=" + home + "/env.db"}, "--db=~/flag.db"))
	assert.Empty(t, listFileNames(t, s.directory))
}

func TestEmptyListsAreArrays(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	assert.Contains(t, s.runCommand("settings", "--review-days", "1", "--json"), `"closed_dates": []`)
	for _, line := range []string{"stock", "item list", "orders list", "proposals list", "export items", "export movements"} {
		assert.JSONEq(t, "[]", s.runCommand(strings.Fields(line+" --json")...), line)
	}
	assert.JSONEq(t, `{"results": [], "skipped": []}`, s.runCommand("backtest", "--json"))
	assert.JSONEq(t, `{"ok": true, "items": 0, "rebuilt": []}`, s.runCommand("check", "--json"))
	assert.JSONEq(t, `{"today": "2026-04-03", "totals": {"to_order": 0, "waiting": 0, "cannot_judge": 0, "ok": 0},
		"orders": [], "suppliers": [], "waiting": [], "cannot_judge": []}`, s.runCommand("plan", "--json"))
	s.runCommand("item", "add", "Salt")
	assert.JSONEq(t, `{"name": "Salt", "entries": []}`, s.runCommand("history", "salt", "--json"))
}

func TestUserTextCannotSendEscapeSequences(t *testing.T) {
	t.Parallel()
	const nasty = "a\x1b[2Jb\u009b31mc\u202ed\r\ne"
	s := newShopWithFlour(t)
	s.runCommand("record", "use", "Flour", "1", "--note", nasty)
	asJSON := s.runCommand("history", "Flour", "--json")
	for _, output := range []string{s.runCommand("history", "Flour"), asJSON, s.runFailingCommand(1, "stock", nasty)} {
		assert.False(t, strings.ContainsAny(output, "\x1b\u009b\u202e\r"), "%q", output)
	}
	assert.Equal(t, nasty, decodeJSON[struct{ Entries []struct{ Note string } }](t, asJSON).Entries[0].Note)
}

func TestConfigStartsAServerOnTheLedger(t *testing.T) {
	t.Parallel()
	type servers map[string]struct {
		Type, Command string
		Args          []string
	}
	s := newShopWithFlour(t)
	for host, key := range map[string]string{"claude-desktop": "mcpServers", "claude-code": "mcpServers", "cursor": "mcpServers", "vscode": "servers"} {
		config := decodeJSON[map[string]servers](t, s.runCommand("config", host, "--db", "shop.db", "--allow-proposals"))
		require.Len(t, config, 1)
		server := config[key]["inventory"]
		assert.True(t, filepath.IsAbs(server.Command))
		assert.FileExists(t, server.Command)
		assert.Equal(t, host != "claude-desktop", server.Type == "stdio")

		// It runs in another directory, without INVENTORY_DB.
		session := harness.NewProgramCommand(server.Args...).Connect(t, harness.Route{Transport: harness.Stdio, Protocol: harness.Legacy})
		assert.Contains(t, session.Call("get_stock", `{"name": "flour"}`), `"quantity":140`)
		assert.Contains(t, session.Call("propose_order", `{"name": "flour", "packs": 1}`), `"pending"`)
	}
	hint := s.newCommand("config", "claude-code", "--db", "Ann's shop.db").Run(t).Stderr
	assert.Contains(t, hint, "There is no ledger at")
	assert.Regexp(t, `claude mcp add .* serve --db '.*Ann('\\''|'')s shop.db'`, hint)
}
