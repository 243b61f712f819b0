package cli

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"inventory-mcp/app/extended/cli/terminal"
	"inventory-mcp/tests/ledgertest"
)

func TestWindowsLedgerIsMovedOnceWithItsCallLog(t *testing.T) {
	home := t.TempDir()
	for name, value := range map[string]string{"HOME": home, "USERPROFILE": home, "LocalAppData": filepath.Join(home, "Local"), "INVENTORY_DB": ""} {
		t.Setenv(name, value)
	}
	stderr, err := os.Create(filepath.Join(t.TempDir(), "stderr"))
	require.NoError(t, err)
	defer stderr.Close()
	p := &program{stderr: terminal.NewWriter(stderr)}
	formerPath, expectedPath := filepath.Join(home, "Local", "inventory-mcp", "ledger.db"), filepath.Join(home, ".inventory-mcp", "ledger.db")
	former := ledgertest.Open(t, formerPath, "2026-04-03")
	former.AddItem("flour")
	require.NoError(t, os.WriteFile(formerPath+".key", []byte("key"), 0o600))

	_, err = p.resolveLedgerPathOn("windows")
	require.ErrorContains(t, err, "another program has it open")
	require.NoError(t, former.Store.Close())

	// The second value is that of a host's configuration which still names the former path.
	for _, p.db = range []string{"", formerPath} {
		actualPath, err := p.resolveLedgerPathOn("windows")
		require.NoError(t, err)
		assert.Equal(t, expectedPath, actualPath)
	}
	assert.NoFileExists(t, formerPath)
	assert.FileExists(t, expectedPath+".key")
	assert.Equal(t, "unknown", ledgertest.Open(t, expectedPath, "2026-04-03").GetQuantity("flour"))
}
