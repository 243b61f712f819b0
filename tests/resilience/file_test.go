//go:build linux

package resilience

import (
	"encoding/json/v2"
	"os"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"inventory-mcp/tests/harness"
)

const (
	flourArguments   = `{"name":"flour"}`
	replacedFileText = "moved, deleted or replaced"
)

func (file ledgerFile) createToken(name string) harness.Route {
	var created struct {
		Token string `json:"token"`
	}
	require.NoError(file.t, json.Unmarshal([]byte(file.newCommand("token", "create", name, "--json").Output(file.t)), &created))
	return harness.Route{Transport: harness.HTTP, Protocol: harness.Legacy, Token: created.Token}
}

func (file ledgerFile) saveBackup() ledgerFile {
	backup := newLedgerFile(file.t)
	file.newCommand("backup", backup.path).Output(file.t)
	return backup
}

func TestFileAloneHoldsEveryCommitAfterServerExits(t *testing.T) {
	file := newFlourLedger(t)
	file.newCommand("record", "count", "flour", "100").Output(t)
	route := file.createToken("desk")
	server := file.newCommand("serve").Listen(t, harness.HTTP)
	require.Contains(t, server.Connect(t, route).Call("get_stock", flourArguments), `"quantity":100`)
	file.newCommand("record", "receipt", "flour", "50").Output(t)
	require.Zero(t, server.Stop())

	assert.NoFileExists(t, file.path+"-wal")
	content, err := os.ReadFile(file.path)
	require.NoError(t, err)
	duplicate := newLedgerFile(t)
	require.NoError(t, os.WriteFile(duplicate.path, content, 0o600))
	assert.Contains(t, duplicate.newCommand("stock", "flour").Output(t), "150")
}

func TestServerRejectsCallsAfterItsLedgerIsMoved(t *testing.T) {
	file, moved := newFlourLedger(t), newLedgerFile(t)
	session := file.newCommand("serve", "--allow-proposals").Connect(t, stdioRoute)
	const proposal = `{"name":"flour","kind":"receipt","quantity":1}`
	session.Call("propose_movement", proposal)
	session.Call("get_stock", flourArguments)
	require.NoError(t, os.Rename(file.path, moved.path))

	assert.Contains(t, session.CallExpectingError("get_stock", flourArguments), replacedFileText)
	assert.Contains(t, session.CallExpectingError("propose_movement", proposal), replacedFileText)
	assert.Contains(t, moved.newCommand("proposals", "list").Output(t), "flour", "the acknowledged proposal is in the moved file")
	assert.Contains(t, runExpectingFailure(t, file.newCommand("item", "add", "rye").PrepareProcess(t)), file.path+"-wal")
	assert.NoFileExists(t, file.path)
}

func TestServerRejectsTokensAfterItsLedgerIsReplaced(t *testing.T) {
	file := newFlourLedger(t)
	route := file.createToken("phone")
	// The replacement is larger than the size that the server's WAL index records.
	replacement := file.saveBackup()
	replacement.newCommand("import", writeReceiptsFile(t, 2000, "")).Output(t)
	server := file.newCommand("serve").Listen(t, harness.HTTP)
	server.Connect(t, route).Call("get_stock", flourArguments)
	file.newCommand("record", "receipt", "flour", "1").Output(t)

	require.NoError(t, os.Rename(replacement.path, file.path))
	file.newCommand("token", "revoke", "phone").Output(t)
	_, err := harness.Dial(t, server.URL, route)
	require.Error(t, err)
	server.Stop()
	file.requireConsistent()
}

func TestRunningServerSeesARestore(t *testing.T) {
	file := newFlourLedger(t)
	deskRoute, phoneRoute := file.createToken("desk"), file.createToken("phone")
	backup := file.saveBackup()
	server := file.newCommand("serve").Listen(t, harness.HTTP)
	session := server.Connect(t, deskRoute)
	file.newCommand("token", "revoke", "phone").Output(t)
	file.newCommand("record", "receipt", "flour", "50").Output(t)
	require.Contains(t, session.Call("get_stock", flourArguments), `"quantity":50`)

	assert.Contains(t, file.newCommand("restore", backup.path).Output(t), file.path+".before-restore-")
	assert.Contains(t, session.Call("get_stock", flourArguments), `"quantity":0`)
	_, err := harness.Dial(t, server.URL, phoneRoute)
	require.Error(t, err)
}
