//go:build linux

package resilience

import (
	"context"
	"errors"
	"os"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"inventory-mcp/app/extended/ledger"
	"inventory-mcp/app/extended/sqlite"
	"inventory-mcp/tests/harness"
)

// suspendWhileWriting suspends process while it holds the write lock of the ledger at path.
func suspendWhileWriting(t *testing.T, process *os.Process, path string) {
	store, err := sqlite.Open(t.Context(), path, sqlite.ReadWrite)
	require.NoError(t, err)
	defer func() { require.NoError(t, store.Close()) }()
	errLockFree := errors.New("the write lock is free")
	for deadline := time.Now().Add(harness.Timeout); time.Now().Before(deadline); {
		time.Sleep(5 * time.Millisecond)
		require.NoError(t, process.Signal(syscall.SIGSTOP))
		timeoutCtx, cancel := context.WithTimeout(t.Context(), time.Second)
		err := store.Write(timeoutCtx, func(ledger.Writer) error { return errLockFree })
		cancel()
		if errors.Is(err, context.DeadlineExceeded) {
			t.Cleanup(func() { _ = process.Signal(syscall.SIGCONT) })
			return
		}
		require.ErrorIs(t, err, errLockFree)
		resumeProcess(t, process)
	}
	require.Fail(t, "the process never took the write lock")
}

func resumeProcess(t *testing.T, process *os.Process) {
	require.NoError(t, process.Signal(syscall.SIGCONT))
}
