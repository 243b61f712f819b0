//go:build linux

package resilience

import (
	"fmt"
	"os"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"inventory-mcp/app/extended"
	"inventory-mcp/app/extended/ledger"
	"inventory-mcp/tests/harness"
)

var stdioRoute = harness.Route{Transport: harness.Stdio, Protocol: harness.Legacy}

// runConcurrently runs jobs as concurrent subtests, regardless of -parallel, and waits for all of them.
func runConcurrently(t *testing.T, jobs ...func(*testing.T)) {
	done := make(chan bool)
	for i, job := range jobs {
		go func() { done <- t.Run(strconv.Itoa(i), job) }()
	}
	for range jobs {
		<-done
	}
}

func TestConcurrentServersAndCommandsLoseNoWrite(t *testing.T) {
	const writeCount = 6
	file := newFlourLedger(t)
	recordReceipts := func(t *testing.T) {
		for range writeCount {
			file.newCommand("record", "receipt", "flour", "1", "--note", "typed").Output(t)
		}
	}
	proposeAndApprove := func(t *testing.T) {
		session := file.newCommand("serve", "--allow-proposals").Connect(t, stdioRoute)
		for i := range writeCount {
			response := session.Call("propose_movement",
				fmt.Sprintf(`{"name":"flour","kind":"receipt","quantity":1,"note":"proposed","request_id":"%s %d"}`, t.Name(), i))
			var id int
			_, err := fmt.Sscanf(response, `{"proposal_id":%d`, &id)
			require.NoError(t, err)
			file.newCommand("proposals", "approve", strconv.Itoa(id)).Output(t)
		}
	}
	importReceipts := func(t *testing.T) { file.newCommand("import", writeReceiptsFile(t, 5000, "imported")).Output(t) }
	runConcurrently(t, recordReceipts, recordReceipts, proposeAndApprove, proposeAndApprove, importReceipts, importReceipts)

	assert.Equal(t, map[string]int{"": 1, "typed": 2 * writeCount, "proposed": 2 * writeCount, "imported": 5000}, file.countEntriesByNote())
	file.requireConsistent()
}

// The import is suspended inside its transaction, so a read that waited for it would never return.
func TestImportDoesNotBlockReads(t *testing.T) {
	file := newFlourLedger(t)
	session := file.newCommand("serve").Connect(t, stdioRoute)
	importProcess := file.newCommand("import", writeReceiptsFile(t, 40_000, "large")).Start(t)
	suspendWhileWriting(t, importProcess.Cmd.Process, file.path)

	assert.Contains(t, session.Call("get_stock", `{"name":"flour"}`), `"quantity":0`)
	assert.Contains(t, session.Call("get_stock", `{"name":"item 1"}`), "product_not_found")
	assert.Contains(t, file.newCommand("stock").Output(t), "flour")

	resumeProcess(t, importProcess.Cmd.Process)
	file.newCommand("record", "receipt", "flour", "1").Output(t) // It waits for the write lock.
	assert.Contains(t, session.Call("get_stock", `{"name":"item 1"}`), `"quantity":1000`)
}

func TestDryRunNeedsNoWriteLockAndRecordReportsItsWait(t *testing.T) {
	file := newFlourLedger(t)
	var recordProcess *harness.Process
	file.withServices(func(services *extended.Services) {
		_, err := ledger.Write(t.Context(), services.Ledger, func(ledger.WriteTx) (string, error) {
			recordProcess = file.newCommand("record", "receipt", "flour", "1").Start(t)
			assert.Contains(t, file.newCommand("import", writeReceiptsFile(t, 100, "dry"), "--dry-run").Output(t), "item 1")
			return recordProcess.WaitFor("Waiting for another program"), nil
		})
		require.NoError(t, err)
	})
	recordProcess.WaitFor("receipt of 1")
	assert.Equal(t, map[string]int{"": 2}, file.countEntriesByNote())
}

func TestBackupUnderLoadRestoresToAnEqualLedger(t *testing.T) {
	file := newFlourLedger(t)
	var finished atomic.Bool
	var backups []ledgerFile
	runConcurrently(t, func(t *testing.T) {
		defer finished.Store(true)
		for i := range 6 {
			file.newCommand("import", writeReceiptsFile(t, 500, strconv.Itoa(i)), "--append").Output(t)
		}
	}, func(sub *testing.T) {
		for last := false; !last; time.Sleep(10 * time.Millisecond) {
			last = finished.Load()
			backups = append(backups, newLedgerFile(t))
			file.newCommand("backup", backups[len(backups)-1].path).Output(sub)
		}
	})

	original := file.exportMovements()
	for _, backup := range backups {
		journal := backup.exportMovements()
		assert.True(t, strings.HasPrefix(original, journal), "a backup holds a prefix of the journal")
		assert.Equal(t, 2, strings.Count(journal, "\n")%500, "with a header, one count and whole imports")
		backup.requireConsistent()
	}
	last := backups[len(backups)-1]
	assert.Equal(t, original, last.exportMovements())
	assert.Equal(t, file.newCommand("stock", "--json").Output(t), last.newCommand("stock", "--json").Output(t))
	_, err := os.Stat(last.path + ".key")
	assert.ErrorIs(t, err, os.ErrNotExist, "the call log's key is not in a backup")
}
