package sqlite_test

import (
	"context"
	"database/sql"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"inventory-mcp/app/extended/domain"
	"inventory-mcp/app/extended/ledger"
	"inventory-mcp/app/extended/purchasing"
	"inventory-mcp/app/extended/sqlite"
	"inventory-mcp/tests/ledgertest"
)

const today = "2026-03-06"

func newStockedLedger(t *testing.T) *ledgertest.Fixture {
	t.Helper()
	fixture := ledgertest.New(t, today)
	fixture.ImportSheet(ledgertest.GenerateSheet(3, 40, 1, today))
	return fixture
}

// execExternally runs statements on a connection of its own, as another program would.
func execExternally(t *testing.T, path, statements string) error {
	t.Helper()
	db, err := sql.Open("sqlite", path)
	require.NoError(t, err)
	defer db.Close()
	_, err = db.Exec(statements)
	return err
}

func openStore(t *testing.T, path string, mode sqlite.Mode) *sqlite.Store {
	t.Helper()
	store, err := sqlite.Open(t.Context(), path, mode)
	require.NoError(t, err)
	t.Cleanup(func() { require.NoError(t, store.Close()) })
	return store
}

func TestEntriesAreAppendOnly(t *testing.T) {
	path := newStockedLedger(t).Store.Path()
	for _, statement := range []string{
		"UPDATE entries SET quantity = 1", "DELETE FROM entries", "REPLACE INTO entries SELECT * FROM entries WHERE id = 1",
	} {
		require.ErrorContains(t, execExternally(t, path, statement), "only ever added", statement)
	}
}

func TestRestrictedConnections(t *testing.T) {
	fixture := newStockedLedger(t)
	before := fixture.GetQuantity("SKU0")
	for mode, expectedError := range map[sqlite.Mode]string{sqlite.ReadOnly: "read-only", sqlite.ProposeOnly: "may only add proposals"} {
		restricted := *fixture
		restricted.Store = openStore(t, fixture.Store.Path(), mode)
		service := restricted.WithToday(today)

		proposed, err := service.Proposals.ProposeOrder(t.Context(), "desk", "SKU0", 1, "")
		assert.Equal(t, mode == sqlite.ProposeOnly, err == nil, "%v", err)
		_, err = service.TryRecord(domain.KindCount, "SKU0", "1", "")
		require.ErrorContains(t, err, expectedError)
		if mode == sqlite.ProposeOnly {
			_, err = service.Approval.ApproveProposal(t.Context(), proposed.ProposalID, true)
			require.ErrorContains(t, err, expectedError)
		}
		_, err = restricted.Store.AddToken(t.Context(), domain.Token{Name: "mine", Hash: []byte{1}})
		require.ErrorContains(t, err, expectedError)
		assert.Equal(t, before, service.GetQuantity("SKU0"))
	}
}

func TestOpenRejectsOtherFilesWithoutChangingThem(t *testing.T) {
	directory := t.TempDir()
	text, foreign, newer := filepath.Join(directory, "stock.csv"), filepath.Join(directory, "other.db"), filepath.Join(directory, "newer.db")
	require.NoError(t, os.WriteFile(text, []byte("name,quantity\nflour,3\n"), 0o600))
	require.NoError(t, execExternally(t, foreign, "CREATE TABLE items (name)"))
	require.NoError(t, newStockedLedger(t).Store.Backup(t.Context(), newer))
	require.NoError(t, execExternally(t, newer, "PRAGMA user_version = 99"))

	for path, expectedError := range map[string]string{text: "not a ledger", foreign: "not a ledger", newer: "install a newer"} {
		before, err := os.ReadFile(path)
		require.NoError(t, err)
		for _, mode := range []sqlite.Mode{sqlite.ReadOnly, sqlite.Create} {
			_, err := sqlite.Open(t.Context(), path, mode)
			require.ErrorContains(t, err, expectedError)
			require.ErrorContains(t, err, path)
		}
		after, err := os.ReadFile(path)
		require.NoError(t, err)
		assert.Equal(t, before, after)
	}
}

func TestOnlyCreateModeCreatesALedger(t *testing.T) {
	path := filepath.Join(t.TempDir(), "my shop #1 100%", "ledger.db")
	_, err := sqlite.Open(t.Context(), path, sqlite.ReadWrite)
	require.ErrorContains(t, err, "no ledger yet")
	assert.NoDirExists(t, filepath.Dir(path))

	var group sync.WaitGroup
	for range 6 {
		group.Go(func() {
			if store, err := sqlite.Open(t.Context(), path, sqlite.Create); assert.NoError(t, err) {
				assert.NoError(t, store.Close())
			}
		})
	}
	group.Wait()
	ledgertest.Open(t, path, today).AddItem("flour")
	files, err := os.ReadDir(filepath.Dir(path))
	require.NoError(t, err)
	for _, file := range files {
		if info, err := file.Info(); assert.NoError(t, err) && runtime.GOOS != "windows" {
			assert.Equal(t, fs.FileMode(0o600), info.Mode(), file.Name())
		}
	}
}

func TestInterruptedCreationLeavesNoLedger(t *testing.T) {
	sourceDirectory, interruptedDirectory := t.TempDir(), t.TempDir()
	db, err := sql.Open("sqlite", filepath.Join(sourceDirectory, "ledger.db"))
	require.NoError(t, err)
	defer db.Close()
	// The small cache spills pages to the file before any commit.
	_, err = db.Exec("PRAGMA cache_size = 1; BEGIN; CREATE TABLE filler AS SELECT zeroblob(100000)")
	require.NoError(t, err)
	require.NoError(t, os.CopyFS(interruptedDirectory, os.DirFS(sourceDirectory)))

	path := filepath.Join(interruptedDirectory, "ledger.db")
	_, err = sqlite.Open(t.Context(), path, sqlite.ReadOnly)
	require.ErrorContains(t, err, "no ledger yet")
	openStore(t, path, sqlite.Create)
	openStore(t, path, sqlite.ReadOnly)
}

func TestWriteLockBlocksWritersButNotReaders(t *testing.T) {
	fixture := newStockedLedger(t)
	other := ledgertest.Open(t, fixture.Store.Path(), today)
	done := make(chan error)
	require.NoError(t, fixture.Store.Write(t.Context(), func(ledger.Writer) error {
		go func() {
			_, err := other.TryRecord(domain.KindCount, "SKU0", "7", "")
			done <- err
		}()
		timeoutCtx, cancel := context.WithTimeout(t.Context(), 450*time.Millisecond)
		defer cancel()
		_, err := openStore(t, fixture.Store.Path(), sqlite.ReadWrite).RevokeToken(timeoutCtx, "any", time.Now())
		require.ErrorIs(t, err, context.DeadlineExceeded)
		assert.NotEqual(t, "7", other.GetQuantity("SKU0"))
		return nil
	}))
	require.NoError(t, <-done)
	assert.Equal(t, "7", fixture.GetQuantity("SKU0"))
}

func TestCheckRebuildsDerivedData(t *testing.T) {
	fixture := newStockedLedger(t)
	_, err := fixture.Purchasing.CreateOrders(t.Context(), purchasing.CreateOrderRequest{Name: "SKU0", Packs: 1})
	require.NoError(t, err)
	expected := fixture.GetQuantity("SKU1")
	require.NoError(t, execExternally(t, fixture.Store.Path(), `
		DELETE FROM days WHERE item_id = 1; UPDATE days SET packed = x'ff' WHERE item_id = 2;
		UPDATE use_dates SET packed = x'ff'; UPDATE orders SET closed_at = 1; UPDATE settings SET revision = revision + 1`))
	_, err = fixture.Stock.GetStock(t.Context(), "SKU1")
	require.ErrorContains(t, err, "inventory-mcp check")

	result, err := fixture.Ledger.CheckLedger(t.Context())
	require.NoError(t, err)
	var actual []string
	for _, difference := range result.Rebuilt {
		actual = append(actual, difference.String())
	}
	assert.Equal(t, []string{
		"the balances of Item 0", "the balances of Item 1", "the days on which anything was used", "the status of order 1",
	}, actual)
	fixture.RequireConsistent()
	assert.Equal(t, expected, fixture.GetQuantity("SKU1"))
}

func TestCheckDetectsAnIndexThatDiffersFromItsTable(t *testing.T) {
	for name, replacement := range map[string]string{
		"entries_in_order": "'(item_id, at)', '(item_id, quantity)'",
		"undos":            "'reverses > 0', 'reverses >= 0'",
		"items_by_sku":     "'(sku_key)', '(name_key)'",
	} {
		path := saveBackup(t, newStockedLedger(t).Store)
		require.NoError(t, execExternally(t, path,
			"PRAGMA writable_schema = ON; UPDATE sqlite_schema SET sql = replace(sql, "+replacement+") WHERE name = '"+name+"'"))
		_, err := ledgertest.Open(t, path, today).Ledger.CheckLedger(t.Context())
		require.ErrorContains(t, err, name)
	}
}

func TestBackupIsAnIndependentLedger(t *testing.T) {
	fixture := newStockedLedger(t)
	path := filepath.Join(t.TempDir(), "copy.db")
	readOnly := openStore(t, fixture.Store.Path(), sqlite.ReadOnly)
	require.NoError(t, readOnly.Backup(t.Context(), path))
	require.ErrorContains(t, readOnly.Backup(t.Context(), path), "exists already")
	files, err := os.ReadDir(filepath.Dir(path))
	require.NoError(t, err)
	assert.Len(t, files, 1)

	restored := ledgertest.Open(t, path, today)
	assert.Equal(t, fixture.GetQuantity("SKU2"), restored.GetQuantity("SKU2"))
	restored.Record(domain.KindCount, "SKU2", "1", "")
	assert.FileExists(t, path+"-wal", "the copy is in WAL mode too")
	restored.RequireConsistent()
}

func TestTokens(t *testing.T) {
	store := ledgertest.New(t, today).Store
	token := domain.Token{Name: "desk", Scope: domain.ScopeRead, Hash: []byte{1}, CreatedAt: time.Unix(1e9, 0).UTC()}
	tryAddToken := func(hash byte) bool {
		duplicate := token
		duplicate.Hash = []byte{hash}
		added, err := store.AddToken(t.Context(), duplicate)
		require.NoError(t, err)
		return added
	}
	assert.Equal(t, []bool{true, false}, []bool{tryAddToken(1), tryAddToken(2)})
	active, _, err := store.FindActiveToken(t.Context(), token.Hash)
	require.NoError(t, err)
	assert.Equal(t, token, active)

	revoked, err := store.RevokeToken(t.Context(), "desk", time.Unix(2e9, 0))
	require.NoError(t, err)
	_, found, err := store.FindActiveToken(t.Context(), token.Hash)
	require.NoError(t, err)
	assert.Equal(t, []bool{true, false, true}, []bool{revoked, found, tryAddToken(2)})
}
