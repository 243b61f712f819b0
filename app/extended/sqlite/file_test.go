package sqlite_test

import (
	"bytes"
	"context"
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"inventory-mcp/app/extended/domain"
	"inventory-mcp/app/extended/i18n"
	"inventory-mcp/app/extended/ledger"
	"inventory-mcp/app/extended/sqlite"
	"inventory-mcp/app/extended/stock"
	"inventory-mcp/tests/ledgertest"
)

func saveBackup(t *testing.T, store *sqlite.Store) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "backup.db")
	require.NoError(t, store.Backup(t.Context(), path))
	return path
}

func readFile(t *testing.T, path string) []byte {
	t.Helper()
	content, err := os.ReadFile(path)
	require.NoError(t, err)
	return content
}

func addToken(t *testing.T, store *sqlite.Store, name, hash string) {
	t.Helper()
	isAdded, err := store.AddToken(t.Context(), domain.Token{Name: name, Scope: domain.ScopeRead, Hash: []byte(hash), CreatedAt: time.Unix(1, 0)})
	require.NoError(t, err)
	require.True(t, isAdded)
}

// assertAllOperationsFail asserts that a cached read, a write and a token lookup each fail with expectedCode.
func assertAllOperationsFail(t *testing.T, fixture *ledgertest.Fixture, expectedCode string) {
	t.Helper()
	_, readErr := fixture.Stock.GetProduct(t.Context(), "SKU0")
	_, writeErr := fixture.TryRecord(domain.KindCount, "SKU0", "1", "")
	_, _, tokenErr := fixture.Store.FindActiveToken(t.Context(), []byte("hash"))
	for _, err := range []error{readErr, writeErr, tokenErr} {
		assert.Equal(t, expectedCode, domain.GetCode(err), err)
	}
}

func TestStoreRejectsAReplacedFile(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("Windows does not move an open file")
	}
	for name, replace := range map[string]func(path, backupPath string) error{
		"moved":                 func(path, _ string) error { return os.Rename(path, path+".old") },
		"deleted":               func(path, _ string) error { return os.Remove(path) },
		"directory moved":       func(path, _ string) error { return os.Rename(filepath.Dir(path), filepath.Dir(path)+".old") },
		"replaced":              func(path, backupPath string) error { return os.Rename(backupPath, path) },
		"overwritten by backup": func(path, backupPath string) error { return os.WriteFile(path, readFile(t, backupPath), 0o600) },
		"overwritten by a diverged copy": func(path, backupPath string) error {
			diverged := ledgertest.Open(t, backupPath, today)
			diverged.ImportSheet(ledgertest.GenerateSheet(30, 40, 2, "2025-01-31"))
			return errors.Join(diverged.Store.Close(), os.WriteFile(path, readFile(t, backupPath), 0o600))
		},
		"overwritten by text": func(path, _ string) error { return os.WriteFile(path, bytes.Repeat([]byte("name\n"), 1000), 0o600) },
		"truncated":           func(path, _ string) error { return os.Truncate(path, 0) },
	} {
		t.Run(name, func(t *testing.T) {
			fixture := newStockedLedger(t)
			addToken(t, fixture.Store, "desk", "hash")
			backupPath := saveBackup(t, fixture.Store)
			fixture.Record(domain.KindCount, "SKU0", "5", "")
			require.Equal(t, "5", fixture.GetQuantity("SKU0"))
			// A file system's timestamps are coarse.
			time.Sleep(20 * time.Millisecond)
			require.NoError(t, replace(fixture.Store.Path(), backupPath))
			assertAllOperationsFail(t, fixture, "ledger_replaced")
		})
	}
}

func TestMovedFileHoldsEveryCommitAndBlocksCreation(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("Windows does not move an open file")
	}
	fixture := newStockedLedger(t)
	fixture.Record(domain.KindCount, "SKU0", "5", "")
	path, movedPath := fixture.Store.Path(), filepath.Join(t.TempDir(), "moved.db")
	require.NoError(t, os.Rename(path, movedPath))
	require.NoError(t, fixture.Store.Close())
	moved := ledgertest.Open(t, movedPath, today)
	assert.Equal(t, "5", moved.GetQuantity("SKU0"))

	_, openErr := sqlite.Open(t.Context(), path, sqlite.Create)
	createErr := sqlite.OpenOrCreate(t.Context(), path, func(*sqlite.Store) error { return nil })
	for _, err := range []error{openErr, createErr, moved.Store.Backup(t.Context(), path)} {
		require.ErrorContains(t, err, path+"-wal")
	}
	assert.NoFileExists(t, path)
}

func TestStoreRejectsAChangedFormat(t *testing.T) {
	fixture := newStockedLedger(t)
	fixture.GetQuantity("SKU0")
	require.NoError(t, execExternally(t, fixture.Store.Path(), "PRAGMA user_version = 99"))
	assertAllOperationsFail(t, fixture, "format_changed")
}

func TestReadOnlyStoreCheckpointsOnClose(t *testing.T) {
	writer := newStockedLedger(t)
	reader := openStore(t, writer.Store.Path(), sqlite.ReadOnly)
	// The read transaction blocks the writer's checkpoints.
	require.NoError(t, reader.Read(t.Context(), func(stock.Reader) error {
		writer.Record(domain.KindCount, "SKU0", "150", "")
		return writer.Store.Close()
	}))
	require.NoError(t, reader.Close())
	assert.NoFileExists(t, reader.Path()+"-wal")
	assert.Equal(t, "150", ledgertest.Open(t, reader.Path(), today).GetQuantity("SKU0"))
}

func TestWaitForWriteLockIsReported(t *testing.T) {
	holder := newStockedLedger(t).Store
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	var notice string
	waiter, err := sqlite.Open(sqlite.WithNotifier(ctx, func(message i18n.Message) {
		notice = message.String()
		cancel()
	}), holder.Path(), sqlite.ReadWrite)
	require.NoError(t, err)
	defer waiter.Close()
	err = holder.Write(t.Context(), func(ledger.Writer) error { return waiter.Write(ctx, func(ledger.Writer) error { return nil }) })
	require.ErrorIs(t, err, context.Canceled)
	assert.Contains(t, notice, "Waiting for another program")
}

func TestDryRunTakesNoLockAndKeepsNothing(t *testing.T) {
	fixture := newStockedLedger(t)
	expected := fixture.GetQuantity("SKU0")
	require.NoError(t, fixture.Store.Write(t.Context(), func(ledger.Writer) error {
		itemCount, err := ledger.DryRun(t.Context(), fixture.Ledger, func(tx ledger.WriteTx) (int, error) {
			items, err := tx.ListItems()
			return len(items), errors.Join(err, tx.Writer.DeleteDailyBalances())
		})
		assert.Equal(t, 3, itemCount)
		return err
	}))
	assert.Equal(t, expected, fixture.GetQuantity("SKU0"))
}

func TestOpenOrCreateCreatesOnlyOnSuccess(t *testing.T) {
	directory := t.TempDir()
	path, errRefused := filepath.Join(directory, "new", "ledger.db"), errors.New("refused")
	require.ErrorIs(t, sqlite.OpenOrCreate(t.Context(), path, func(*sqlite.Store) error { return errRefused }), errRefused)
	files, err := os.ReadDir(directory)
	require.NoError(t, err)
	assert.Empty(t, files)

	// The inner call creates the ledger first, so the outer one is repeated on that ledger.
	callCount := 0
	require.NoError(t, sqlite.OpenOrCreate(t.Context(), path, func(outer *sqlite.Store) error {
		assert.Equal(t, path, outer.Path())
		addToken(t, outer, "outer", "1")
		if callCount++; callCount > 1 {
			return nil
		}
		return sqlite.OpenOrCreate(t.Context(), path, func(inner *sqlite.Store) error {
			addToken(t, inner, "inner", "2")
			return nil
		})
	}))
	tokens, err := openStore(t, path, sqlite.ReadOnly).ListTokens(t.Context())
	require.NoError(t, err)
	assert.Len(t, tokens, 2)
}

func TestParallelReadSeesOneRevision(t *testing.T) {
	fixture := newStockedLedger(t)
	for range 10 {
		require.NoError(t, fixture.Stock.Read(t.Context(), func(view *stock.View) error {
			expected, err := view.GetRevision()
			require.NoError(t, err)
			var callCount atomic.Int32
			revisions, err := stock.MapParallel(view, make([]int, 50), func(worker *stock.View, _ int) (int64, error) {
				if callCount.Add(1) == 1 {
					if err := fixture.Store.Write(t.Context(), func(ledger.Writer) error { return nil }); err != nil {
						return 0, err
					}
				}
				return worker.GetRevision()
			})
			for _, actual := range revisions {
				assert.Equal(t, expected, actual)
			}
			return err
		}))
	}
}

func TestDownloadedBackupIsRecognizedAsALedger(t *testing.T) {
	fixture := newStockedLedger(t)
	var download bytes.Buffer
	require.NoError(t, fixture.Ledger.WriteBackup(t.Context(), &download))
	directory := t.TempDir()
	backupPath, textPath, foreignPath := filepath.Join(directory, "a"), filepath.Join(directory, "b"), filepath.Join(directory, "c")
	require.NoError(t, os.WriteFile(backupPath, download.Bytes(), 0o600))
	require.NoError(t, os.WriteFile(textPath, []byte("name,quantity\n"), 0o600))
	require.NoError(t, execExternally(t, foreignPath, "CREATE TABLE items (name)"))
	for path, expected := range map[string]bool{backupPath: true, textPath: false, foreignPath: false, directory: false} {
		assert.Equal(t, expected, fixture.Ledger.IsLedgerFile(t.Context(), path), path)
	}
	assert.Equal(t, fixture.GetQuantity("SKU1"), ledgertest.Open(t, backupPath, today).GetQuantity("SKU1"))
}
