package main

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"
)

// commandCases are command lines in which each upper-case word is a placeholder.
var commandCases = []struct {
	line        string
	growthLimit growthLimit
}{
	{"import ITEMS --db NEW.db", allItemsGrowth},
	{"import MOVEMENTS --db CATALOG.db", allItemsGrowth},
	{"import MOVEMENTS", allItemsGrowth}, // again, so that every row is matched and none is added
	{"import DAY.csv --append", allItemsGrowth},
	{"import DAY.csv --append --dry-run", allItemsGrowth},
	{"imports list", singleItemGrowth},
	{"imports undo IMPORT", allItemsGrowth},
	{"report", allItemsGrowth},
	{"supplier list", allItemsGrowth},
	{"supplier set Other --delivery-days tue", allItemsGrowth},
	{"demand add ITEM 1 --date DATE", singleItemGrowth},
	{"demand list", singleItemGrowth},
	{"item archive NEWITEM", singleItemGrowth},
	{"item merge NEWITEM NEWITEM", singleItemGrowth},
	{"item set NEWITEM --unit g --factor 1000", singleItemGrowth},
	{"stock", allItemsGrowth},
	{"stock ITEM --until DATE", singleItemGrowth},
	{"history ITEM", singleItemGrowth},
	{"record receipt ITEM 1", singleItemGrowth},
	{"record use ITEM 0.01 --date EARLY --force", singleItemGrowth},
	{"undo ENTRY", singleItemGrowth},
	{"item add New-SERIAL", singleItemGrowth},
	{"item set ITEM --cost SERIAL", singleItemGrowth},
	{"item list", allItemsGrowth},
	{"settings --review-days 1", singleItemGrowth},
	{"plan", allItemsGrowth},
	{"plan ITEM", singleItemGrowth},
	{"backtest", allItemsGrowth},
	{"backtest ITEM", singleItemGrowth},
	{"simulate ITEM", singleItemGrowth},
	{"score MOVEMENTS", allItemsGrowth},
	{"orders add ITEM 1", singleItemGrowth},
	{"orders list", singleItemGrowth},
	{"orders receive ORDER", singleItemGrowth},
	{"orders cancel ORDER", singleItemGrowth},
	{"proposals approve PROPOSAL", singleItemGrowth},
	{"proposals reject PROPOSAL", singleItemGrowth},
	{"proposals list", singleItemGrowth},
	{"token create SERIAL", singleItemGrowth},
	{"token list", singleItemGrowth},
	{"token revoke TOKEN", singleItemGrowth},
	{"calls", singleItemGrowth},
	{"config cursor", singleItemGrowth},
	{"export items", allItemsGrowth},
	{"export items --format xlsx --output NEW.xlsx", allItemsGrowth},
	{"export movements", allItemsGrowth},
	{"export movements --format json", allItemsGrowth},
	{"export movements --format xlsx --output NEW.xlsx", allItemsGrowth},
	{"backup NEW.db", allItemsGrowth},
	{"restore BACKUP.db", allItemsGrowth},
	{"check", allItemsGrowth},
	{"demo --web=false", singleItemGrowth},
}

// maxWorkbookRows is the most that a sheet can hold.
const maxWorkbookRows = 1 << 20

func (b *benchmark) measureCommands(results *resultTable, s *testLedger) {
	for _, p := range commandCases {
		if strings.HasPrefix(p.line, "export movements --format xlsx") && s.rowCount >= maxWorkbookRows ||
			strings.HasPrefix(p.line, "score") && s.name == "sample" { // too short a history
			continue
		}
		b.measureRow(results, s, "`"+p.line+"`", p.growthLimit, func() measurement {
			directory := must(os.MkdirTemp(b.workDirectory, "command-"))
			defer func() { panicOnError(os.RemoveAll(directory)) }()
			args := strings.Fields(p.line)
			for i, arg := range args {
				args[i] = b.expandPlaceholder(s, directory, arg)
			}
			done := b.runCommand(s.buildCommand(args...)...)
			return measurement{[]time.Duration{b.selectDuration(done.elapsed, done.cpu)}, done.peakMB}
		})
	}
}

// expandPlaceholder creates the file or record that arg stands for, and returns its path or ID.
func (b *benchmark) expandPlaceholder(s *testLedger, directory, arg string) string {
	path := filepath.Join(directory, arg)
	switch arg {
	case "NEW.db", "NEW.xlsx":
		return path
	case "CATALOG.db":
		b.runCommand(s.withPath(path).buildCommand("import", s.items)...)
		return path
	case "DAY.csv": // a receipt for every item
		lines := []string{"date,sku,kind,quantity", s.formatDate(0) + "," + s.writtenSKU + ",receipt,0.01"}
		for i := range s.products {
			lines = append(lines, s.formatDate(0)+","+formatSKU(i+1)+",receipt,0.01")
		}
		panicOnError(os.WriteFile(path, []byte(strings.Join(lines, "\n")), 0o600))
		return path
	case "BACKUP.db":
		b.runCommand(s.buildCommand("backup", path)...)
		return path
	case "NEWITEM":
		name := b.expandPlaceholders(s, "New-SERIAL")
		b.runCommand(s.buildCommand("item", "add", name, "--unit", "kg", "--quantity", "5")...)
		return name
	case "IMPORT":
		return parseID([]byte(b.runCommand(s.buildCommand("import", b.expandPlaceholder(s, directory, "DAY.csv"), "--append", "--json")...).output))
	case "ITEMS":
		return s.items
	case "MOVEMENTS":
		return s.movements
	case "EARLY":
		return s.formatDate(-50)
	case "ENTRY":
		return parseID([]byte(b.runCommand(s.buildCommand("record", "receipt", s.writtenSKU, "1", "--json")...).output))
	case "ORDER":
		return parseID([]byte(b.runCommand(s.buildCommand("orders", "add", s.writtenSKU, "1", "--json")...).output))
	case "PROPOSAL":
		client := b.startLedgerServer(s, legacyRevision, "en")
		defer client.stop()
		call := formatToolCall("propose_movement", b.expandPlaceholders(s, `{"name":"ITEM","kind":"receipt","quantity":1,"request_id":"SERIAL"}`))
		return parseID(requireResult(client.sendRequest(legacyRevision.newRequest("tools/call", call)), "pending"))
	case "TOKEN":
		name := b.expandPlaceholders(s, "SERIAL")
		b.newToken(s, name)
		return name
	}
	return b.expandPlaceholders(s, arg)
}

func parseID(created []byte) string {
	var ids struct {
		ID       int
		Proposal int `json:"proposal_id"`
		Import   int `json:"import_id"`
	}
	panicOnError(json.Unmarshal(created, &ids))
	return strconv.Itoa(max(ids.ID, ids.Proposal, ids.Import))
}
