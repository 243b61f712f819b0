package tabular_test

import (
	"database/sql"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"inventory-mcp/app/extended/tabular"
)

// createDatabase runs script on a connection that stays open until the test ends, and returns the file's path.
func createDatabase(t *testing.T, script string) string {
	path := filepath.Join(t.TempDir(), "shop.sqlite")
	db, err := sql.Open("sqlite", path)
	require.NoError(t, err)
	t.Cleanup(func() { require.NoError(t, db.Close()) })
	connection, err := db.Conn(t.Context())
	require.NoError(t, err)
	t.Cleanup(func() { require.NoError(t, connection.Close()) })
	_, err = connection.ExecContext(t.Context(), script)
	require.NoError(t, err)
	return path
}

func readFile(t *testing.T, path string) string {
	content, err := os.ReadFile(path)
	require.NoError(t, err)
	return string(content)
}

func newFileSource(t *testing.T, path string) tabular.Source {
	source := newSource(readFile(t, path))
	source.Path = path
	return source
}

const createStockTable = `CREATE TABLE stock (name, quantity);
	WITH RECURSIVE n(i) AS (VALUES (1) UNION ALL SELECT i + 1 FROM n WHERE i < 5000) INSERT INTO stock SELECT 'committed', i FROM n;`

func TestReadDatabaseWithItsWriteAheadLog(t *testing.T) {
	path := createDatabase(t, `PRAGMA journal_mode = WAL; CREATE TABLE stock (day DATE, name, quantity, picture);
		INSERT INTO stock VALUES ('2026-02-09', 'Rye', 1.375, NULL), (NULL, CAST('Oat' AS BLOB), 2, zeroblob(200000))`)
	expectedContent := readFile(t, path)
	actual, err := formatRows(newFileSource(t, path))
	require.NoError(t, err)
	assert.Equal(t, []string{"1:2026-02-09|Rye|1.375(number)|", "2:|Oat|2(number)|BLOB(unreadable)"}, actual)
	assert.Equal(t, expectedContent, readFile(t, path))
}

func TestUncommittedRowsAreNotRead(t *testing.T) {
	// The small cache makes the open transaction write pages to the database file.
	path := createDatabase(t, createStockTable+`PRAGMA cache_size = 1; BEGIN; UPDATE stock SET name = 'modified!'; INSERT INTO stock SELECT * FROM stock`)
	require.Contains(t, readFile(t, path), "modified!")
	paths := []string{path}
	if link := filepath.Join(t.TempDir(), "link.db"); os.Symlink(path, link) == nil {
		paths = append(paths, link)
	}
	for _, path := range paths {
		actual, err := formatRows(newFileSource(t, path))
		require.NoError(t, err)
		assert.Len(t, actual, 5000)
		assert.NotContains(t, strings.Join(actual, ""), "modified!")
	}
	assert.FileExists(t, path+"-journal")
}

func TestDamagedDatabaseIsRefused(t *testing.T) {
	const pageSize, cellCountOffset = 4096, 3
	content := readFile(t, createDatabase(t, createStockTable))
	withFewerCells := []byte(content)
	withFewerCells[5*pageSize+cellCountOffset+1] = 1
	runReadCases(t, []readCase{
		{name: "truncated", content: content[:len(content)/2], expectedError: "SQLite file cannot be read"},
		{name: "page with a wrong cell count", content: string(withFewerCells), expectedError: "SQLite file cannot be read"},
		{name: "long text", content: readFile(t, createDatabase(t, "CREATE TABLE t AS SELECT hex(zeroblob(1000000)) name")), expectedError: "32,767 characters"},
	})
}
