//go:build linux

package resilience

import (
	"bytes"
	"math/rand/v2"
	"strconv"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"inventory-mcp/app/extended"
	"inventory-mcp/app/extended/domain"
	"inventory-mcp/app/extended/proposals"
	"inventory-mcp/tests/harness"
)

// killScenario returns a writing command, and a function that reports whether its write was committed.
type killScenario func(t *testing.T, file ledgerFile, note string) (write harness.Command, isCommitted func() bool)

func TestKilledWriteIsAtomic(t *testing.T) {
	scenarios := map[string]killScenario{
		"record": prepareRecord, "import": prepareImport, "approval": prepareApproval, "creation": prepareCreation, "restore": prepareRestore,
	}
	for name, prepare := range scenarios {
		t.Run(name, func(t *testing.T) {
			file := newFlourLedger(t)
			random := rand.New(rand.NewPCG(8, uint64(len(name))))
			// maxDelay follows the command's duration, so that most signals arrive while it runs.
			maxDelay, committedCount := time.Duration(0), 0
			for killedCount, iteration := 0, 0; killedCount < *killCount/len(scenarios); iteration++ {
				write, isCommitted := prepare(t, file, name+strconv.Itoa(iteration))
				duration, acknowledged, wasKilled := runOrKill(t, write, time.Duration(random.Float64()*float64(maxDelay)))
				committed := isCommitted()
				require.True(t, committed || !acknowledged, "an acknowledged write was lost")
				file.requireConsistent()
				if !wasKilled {
					maxDelay = duration * 5 / 4
					continue
				}
				if killedCount++; committed {
					committedCount++
				}
			}
			t.Logf("%d of %d killed writes had been committed", committedCount, *killCount/len(scenarios))
		})
	}
}

// runOrKill kills command after delay, unless delay is zero. Any output counts as an acknowledgement.
func runOrKill(t *testing.T, command harness.Command, delay time.Duration) (duration time.Duration, acknowledged, wasKilled bool) {
	var stdout, stderr bytes.Buffer
	cmd := command.With("--json").PrepareProcess(t)
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	require.NoError(t, cmd.Start())
	start := time.Now()
	if delay > 0 {
		defer time.AfterFunc(delay, func() { _ = cmd.Process.Kill() }).Stop()
	}
	err := cmd.Wait()
	if wasKilled = !cmd.ProcessState.Exited(); !wasKilled {
		require.NoError(t, err, stderr.String())
	}
	return time.Since(start), stdout.Len() > 0 || !wasKilled, wasKilled
}

func requireAllOrNone(t *testing.T, file ledgerFile, note string, entryCount int) bool {
	actualCount := file.countEntriesByNote()[note]
	require.Contains(t, []int{0, entryCount}, actualCount)
	return actualCount == entryCount
}

func prepareRecord(t *testing.T, file ledgerFile, note string) (harness.Command, func() bool) {
	return file.newCommand("record", "receipt", "flour", "1", "--note", note), func() bool { return requireAllOrNone(t, file, note, 1) }
}

func prepareImport(t *testing.T, file ledgerFile, note string) (harness.Command, func() bool) {
	const rowCount = 1000
	return file.newCommand("import", writeReceiptsFile(t, rowCount, note), "--append"), func() bool { return requireAllOrNone(t, file, note, rowCount) }
}

func prepareApproval(t *testing.T, file ledgerFile, note string) (harness.Command, func() bool) {
	var id int64
	file.withServices(func(services *extended.Services) {
		proposed, err := services.Proposals.ProposeMovement(t.Context(), "desk",
			proposals.MovementRequest{Name: "flour", Kind: domain.KindReceipt, Quantity: domain.One, Note: note})
		require.NoError(t, err)
		id = proposed.ProposalID
	})
	return file.newCommand("proposals", "approve", strconv.FormatInt(id, 10)), func() bool {
		committed := requireAllOrNone(t, file, note, 1)
		file.withServices(func(services *extended.Services) {
			latest, err := services.Approval.ListReviews(t.Context(), "", 1)
			require.NoError(t, err)
			require.Equal(t, committed, latest[0].Status == domain.ProposalApproved, "the decision and its entry go together")
		})
		return committed
	}
}

// Creating a ledger runs every migration.
func prepareCreation(t *testing.T, _ ledgerFile, note string) (harness.Command, func() bool) {
	newLedger := newLedgerFile(t)
	return newLedger.newCommand("item", "add", note), func() bool {
		read := newLedger.newCommand("item", "list").Run(t)
		if read.Code != 0 {
			require.Contains(t, read.Stderr, "no ledger yet")
		}
		newLedger.newCommand("item", "add", "next").Output(t)
		newLedger.requireConsistent()
		return bytes.Contains([]byte(read.Stdout), []byte(note))
	}
}

func prepareRestore(t *testing.T, file ledgerFile, note string) (harness.Command, func() bool) {
	backup := newLedgerFile(t)
	file.newCommand("backup", backup.path).Output(t)
	file.newCommand("record", "receipt", "flour", "1", "--note", note).Output(t)
	return file.newCommand("restore", backup.path).WithEnv("TMPDIR=" + t.TempDir()), func() bool { return !requireAllOrNone(t, file, note, 1) }
}
