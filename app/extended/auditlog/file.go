package auditlog

import (
	"context"
	"database/sql"
	"errors"
	"net/url"
	"os"
	"path/filepath"
	"strings"

	_ "modernc.org/sqlite" // Registers the "sqlite" driver.
)

const schema = `
CREATE TABLE IF NOT EXISTS calls (
	second INTEGER NOT NULL,
	client TEXT NOT NULL,
	tool   TEXT NOT NULL,
	lines  TEXT NOT NULL
) STRICT;
CREATE INDEX IF NOT EXISTS calls_by_time ON calls (second);
CREATE INDEX IF NOT EXISTS calls_by_client ON calls (client, second, tool);
CREATE INDEX IF NOT EXISTS calls_by_tool ON calls (tool, second, client);`

// getFilePaths returns the paths of the log and the key of the ledger at ledgerPath, after resolving symbolic links.
func getFilePaths(ledgerPath string) (logPath, keyPath string) {
	if target, err := filepath.EvalSymlinks(ledgerPath); err == nil {
		ledgerPath = target
	}
	return ledgerPath + ".calls", ledgerPath + ".key"
}

// openDatabase never creates the file, since SQLite would let others read it.
func openDatabase(path string) (*sql.DB, error) {
	path, err := filepath.Abs(path)
	if err != nil {
		return nil, err
	}
	dataSource := url.URL{
		Scheme:   "file",
		Path:     "/" + strings.TrimPrefix(filepath.ToSlash(path), "/"),
		RawQuery: "mode=rw&_txlock=immediate&_pragma=busy_timeout(10000)",
	}
	return sql.Open("sqlite", dataSource.String())
}

// runInTransaction calls operation under the log's write lock. It reopens the file each time,
// so that a deleted or moved log is created again.
func runInTransaction(path string, operation func(*sql.Tx) error) (err error) {
	// Closing a file drops the process's locks on it, so an existing log is left to SQLite.
	if file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, fileMode); err == nil {
		_ = file.Close()
	} else if !errors.Is(err, os.ErrExist) {
		return err
	}
	db, err := openDatabase(path)
	if err != nil {
		return err
	}
	defer db.Close()
	tx, err := db.BeginTx(context.Background(), nil)
	if err != nil {
		return err
	}
	defer tx.Rollback() //nolint:errcheck // Rollback does nothing after a commit.
	if _, err := tx.Exec(schema); err != nil {
		return err
	}
	if err := operation(tx); err != nil {
		return err
	}
	return tx.Commit()
}
