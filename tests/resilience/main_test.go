//go:build linux

// Package resilience tests the real program under SIGKILL, disk errors, moved files and concurrency.
// "make soak" runs the same tests for longer.
package resilience

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"inventory-mcp/app/extended"
	"inventory-mcp/app/extended/domain"
	"inventory-mcp/app/extended/sqlite"
	"inventory-mcp/app/extended/stock"
	"inventory-mcp/tests/harness"
	"inventory-mcp/tests/ledgertest"
)

var (
	killCount    = flag.Int("kills", 24, "how many processes to kill, over all kinds of write")
	soakDuration = flag.Duration("soak", 2*time.Second, "how long to keep a server under mixed load")
)

func TestMain(m *testing.M) { harness.Main(m) }

const today = "2026-04-03"

// ledgerFile is a ledger that the test does not keep open, so that each process recovers the state that the last one left.
type ledgerFile struct {
	t    *testing.T
	path string
}

func newLedgerFile(t *testing.T) ledgerFile {
	return ledgerFile{t, filepath.Join(t.TempDir(), "ledger.db")}
}

func newFlourLedger(t *testing.T) ledgerFile {
	file := newLedgerFile(t)
	file.newCommand("item", "add", "flour").Output(t)
	file.newCommand("record", "count", "flour", "0", "--date", "2026-01-01").Output(t)
	return file
}

func (file ledgerFile) newCommand(args ...string) harness.Command {
	return harness.NewProgramCommand("--db", file.path, "--today", today).With(args...)
}

// withServices opens the ledger for the duration of work.
func (file ledgerFile) withServices(work func(*extended.Services)) {
	store, err := sqlite.Open(file.t.Context(), file.path, sqlite.ReadWrite)
	require.NoError(file.t, err)
	defer func() { require.NoError(file.t, store.Close()) }()
	work(extended.NewServices(store, stock.Clock{Now: time.Now, StoppedAt: ledgertest.ParseDate(today)}))
}

// countEntriesByNote returns the number of entries with each note.
func (file ledgerFile) countEntriesByNote() map[string]int {
	counts := map[string]int{}
	file.withServices(func(services *extended.Services) {
		require.NoError(file.t, services.Ledger.ScanMovements(file.t.Context(), func(entry domain.Entry, _ domain.Item) error {
			counts[entry.Note]++
			return nil
		}))
	})
	return counts
}

func (file ledgerFile) requireConsistent() { file.newCommand("check").Output(file.t) }

func (file ledgerFile) exportMovements() string {
	return file.newCommand("export", "movements").Output(file.t)
}

// writeReceiptsFile writes a CSV file of rowCount receipts of one unit, each with note, and returns its path.
func writeReceiptsFile(t *testing.T, rowCount int, note string) string {
	var text strings.Builder
	text.WriteString("date,name,kind,quantity,note\n")
	for row := range rowCount {
		fmt.Fprintf(&text, "%s,item %d,receipt,1,%s\n", ledgertest.ParseDate(today)-domain.Date(row%90), row%40, note)
	}
	path := filepath.Join(t.TempDir(), "receipts.csv")
	require.NoError(t, os.WriteFile(path, []byte(text.String()), 0o600))
	return path
}
