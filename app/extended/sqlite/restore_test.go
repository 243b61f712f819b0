package sqlite_test

import (
	"bytes"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"inventory-mcp/app/extended/domain"
	"inventory-mcp/app/extended/sqlite"
	"inventory-mcp/app/extended/stock"
	"inventory-mcp/tests/ledgertest"
)

const pageSize = 4096

func restoreBackup(t *testing.T, ledgerPath, backupPath string) sqlite.RestoreResult {
	t.Helper()
	result, err := sqlite.Restore(t.Context(), ledgerPath, backupPath, time.Unix(3, 0))
	require.NoError(t, err)
	return result
}

func revokeToken(t *testing.T, store *sqlite.Store, name string) {
	t.Helper()
	_, err := store.RevokeToken(t.Context(), name, time.Unix(2, 0))
	require.NoError(t, err)
}

func TestRestoreIsVisibleToAnOpenStore(t *testing.T) {
	fixture := newStockedLedger(t)
	getItemRevisions := func() map[int64]int64 {
		revisions, err := stock.Query(t.Context(), fixture.Stock, (*stock.View).GetItemRevisions)
		require.NoError(t, err)
		return revisions
	}
	expected, backupPath := fixture.GetQuantity("SKU0"), saveBackup(t, fixture.Store)
	fixture.Record(domain.KindCount, "SKU0", "5", "")
	fixture.AddItem("rye")
	require.Equal(t, "5", fixture.GetQuantity("SKU0"))
	before := getItemRevisions()

	result := restoreBackup(t, fixture.Store.Path(), backupPath)
	assert.Equal(t, 3, result.Items)
	assert.Equal(t, expected, fixture.GetQuantity("SKU0"))
	fixture.AddItem("spelt") // It reuses the ID of rye.
	for id, revision := range getItemRevisions() {
		assert.Greater(t, revision, before[id], "item %d", id)
	}
	fixture.RequireConsistent()
	require.ErrorContains(t, execExternally(t, fixture.Store.Path(), "DELETE FROM entries"), "only ever added")

	second := restoreBackup(t, fixture.Store.Path(), result.Backup)
	assert.NotEqual(t, result.Backup, second.Backup)
	assert.Equal(t, "5", fixture.GetQuantity("SKU0"))
}

func TestRestoreKeepsRevocationsAndNewTokens(t *testing.T) {
	store := newStockedLedger(t).Store
	backupWithoutTokens := saveBackup(t, store)
	addToken(t, store, "phone", "lost")
	addToken(t, store, "desk", "desk")
	backupWithTokens := saveBackup(t, store)
	revokeToken(t, store, "phone")
	addToken(t, store, "phone", "replacement")

	for _, backupPath := range []string{backupWithoutTokens, backupWithTokens} {
		assert.Equal(t, []string{"desk", "phone"}, restoreBackup(t, store.Path(), backupPath).ActiveTokens)
		for hash, expected := range map[string]bool{"lost": false, "desk": true, "replacement": true} {
			_, actual, err := store.FindActiveToken(t.Context(), []byte(hash))
			require.NoError(t, err)
			assert.Equal(t, expected, actual, hash)
		}
	}
}

func TestRestoreCreatesAMissingLedger(t *testing.T) {
	fixture := newStockedLedger(t)
	addToken(t, fixture.Store, "desk", "desk")
	path := filepath.Join(t.TempDir(), "new", "ledger.db")
	result := restoreBackup(t, path, saveBackup(t, fixture.Store))
	assert.Empty(t, result.Backup)
	assert.Equal(t, []string{"desk"}, result.ActiveTokens)
	assert.Equal(t, fixture.GetQuantity("SKU0"), ledgertest.Open(t, path, today).GetQuantity("SKU0"))
}

func TestRestoreReplacesADamagedLedger(t *testing.T) {
	fixture := newStockedLedger(t)
	addToken(t, fixture.Store, "phone", "phone")
	addToken(t, fixture.Store, "desk", "desk")
	backupPath := saveBackup(t, fixture.Store)
	revokeToken(t, fixture.Store, "phone")
	content := readFile(t, saveBackup(t, fixture.Store))
	itemsOffset := bytes.Index(content, []byte("Item 1")) / pageSize * pageSize
	withoutItems := bytes.Clone(content)
	clear(withoutItems[itemsOffset:][:pageSize])

	for name, testCase := range map[string]struct {
		content        []byte
		expectedTokens []string
	}{"tokens readable": {withoutItems, []string{"desk"}}, "tokens unreadable": {content[:3*pageSize], []string{}}} {
		t.Run(name, func(t *testing.T) {
			path := filepath.Join(t.TempDir(), "ledger.db")
			require.NoError(t, os.WriteFile(path, testCase.content, 0o600))
			result := restoreBackup(t, path, backupPath)
			assert.True(t, result.Damaged)
			assert.Equal(t, testCase.expectedTokens, result.ActiveTokens)
			assert.Equal(t, testCase.content, readFile(t, result.Backup))
			assert.Equal(t, fixture.GetQuantity("SKU0"), ledgertest.Open(t, path, today).GetQuantity("SKU0"))
		})
	}
}

func TestRestoreRejectsInvalidBackups(t *testing.T) {
	fixture := newStockedLedger(t)
	newerPath := saveBackup(t, fixture.Store)
	content := readFile(t, newerPath)
	require.NoError(t, execExternally(t, newerPath, "PRAGMA user_version = 99"))
	writeFile := func(content []byte) string {
		path := filepath.Join(t.TempDir(), "backup.db")
		require.NoError(t, os.WriteFile(path, content, 0o600))
		return path
	}
	fixture.Record(domain.KindCount, "SKU0", "5", "")
	for path, expectedError := range map[string]string{
		writeFile([]byte("name,quantity\n")): "not a backup", writeFile(nil): "not a backup", t.TempDir(): "not a backup",
		writeFile(content[:len(content)/2]): "is damaged", newerPath: "install a newer",
		fixture.Store.Path(): "ledger itself", newerPath + ".missing": "cannot read",
	} {
		_, err := sqlite.Restore(t.Context(), fixture.Store.Path(), path, time.Now())
		require.ErrorContains(t, err, expectedError)
	}
	assert.Equal(t, "5", fixture.GetQuantity("SKU0"))
}
