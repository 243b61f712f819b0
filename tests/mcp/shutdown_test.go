package mcp

import (
	"database/sql"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	_ "modernc.org/sqlite"
)

func TestServerExitsWhenInputEndsWhileAProposalWaitsForTheLock(t *testing.T) {
	t.Parallel()
	l := newBakeryLedger(t)
	l.runCommand("record", "use", "H25", "1") // The copy of a backup is not in WAL mode until it has been written.
	database, err := sql.Open("sqlite", l.path+"?_txlock=immediate")
	require.NoError(t, err)
	defer database.Close()
	tx, err := database.BeginTx(t.Context(), nil)
	require.NoError(t, err)

	command := l.newServeCommand("--allow-proposals")
	command.Stdin = `{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"propose_order","arguments":{"name":"H25","packs":2}}}`
	assert.Contains(t, command.Output(t), `"isError":true`)
	require.NoError(t, tx.Rollback())
	assert.JSONEq(t, `[]`, l.runCommand("proposals", "list", "--json"))
}
