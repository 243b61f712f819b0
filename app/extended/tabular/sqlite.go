package tabular

import (
	"database/sql"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"unicode/utf8"

	"modernc.org/sqlite"
	sqlite3 "modernc.org/sqlite/lib"

	"inventory-mcp/app/extended/domain"
)

// journalSuffixes name the files that complete a database: the write-ahead log has
// the newest commits, and the rollback journal reverts an unfinished transaction.
var journalSuffixes = [...]string{"-wal", "-journal"}

// openDatabase opens a temporary copy of source, so the original is never locked or recovered.
func openDatabase(source Source) (*File, error) {
	directory, err := os.MkdirTemp("", "inventory-import-")
	if err != nil {
		return nil, err
	}
	copyPath := filepath.Join(directory, "copy.db")
	var db *sql.DB
	if err = copyDatabase(source, copyPath); err == nil {
		db, err = sql.Open("sqlite", copyPath)
	}
	if err != nil {
		return nil, errors.Join(err, os.RemoveAll(directory))
	}
	file := &File{Format: SQLite, Close: func() { _, _ = db.Close(), os.RemoveAll(directory) }}
	if file.Tables, err = listTables(db); err != nil {
		file.Close()
		return nil, wrapDatabaseError(err)
	}
	return file, nil
}

// copyDatabase copies source with its journals. It fails if any of them
// changes meanwhile, because the copies could then be from different transactions.
func copyDatabase(source Source, copyPath string) error {
	if source.Path == "" {
		return copyToFile(copyPath, source.newReader())
	}
	path, err := filepath.EvalSymlinks(source.Path)
	if err != nil {
		return err
	}
	versionsBefore, err := getFileVersions(path)
	if err != nil {
		return err
	}
	err = copyToFile(copyPath, source.newReader())
	for i, suffix := range journalSuffixes {
		if err == nil && versionsBefore[i+1].size > 0 {
			err = copyJournal(path+suffix, copyPath+suffix)
		}
	}
	versionsAfter, statErr := getFileVersions(path)
	if statErr == nil && (versionsAfter != versionsBefore || versionsBefore[0].size != source.Size) {
		return newDamagedError("tabular.file_changed")
	}
	return errors.Join(err, statErr)
}

// fileVersion identifies the content of a file. It is zero for a missing file.
type fileVersion struct {
	size, modifiedAt int64
}

// getFileVersions returns the version of the database at path, followed by those of its journals.
func getFileVersions(path string) (versions [1 + len(journalSuffixes)]fileVersion, err error) {
	for i, suffix := range append([]string{""}, journalSuffixes[:]...) {
		switch info, err := os.Stat(path + suffix); {
		case errors.Is(err, fs.ErrNotExist):
		case err != nil:
			return versions, err
		case info.Size() > MaxSize:
			return versions, ErrTooLarge
		default:
			versions[i] = fileVersion{info.Size(), info.ModTime().UnixNano()}
		}
	}
	return versions, nil
}

func copyJournal(path, copyPath string) error {
	journal, err := os.Open(path)
	if err != nil {
		return err
	}
	defer journal.Close()
	return copyToFile(copyPath, journal)
}

func copyToFile(path string, reader io.Reader) error {
	file, err := os.Create(path)
	if err != nil {
		return err
	}
	_, err = io.Copy(file, reader)
	return errors.Join(err, file.Close())
}

func wrapDatabaseError(err error) error {
	if err == nil || domain.GetCode(err) != "" {
		return err
	}
	return newDamagedError("tabular.damaged_database", err.Error())
}

// listTables omits views and generated columns, whose evaluation time is unbounded.
func listTables(db *sql.DB) ([]*Table, error) {
	rows, err := db.Query(`SELECT t.name, c.name FROM pragma_table_list t, pragma_table_info(t.name) c
		WHERE t.type = 'table' AND t.name NOT LIKE 'sqlite\_%' ESCAPE '\' ORDER BY t.name, c.cid`)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	var tables []*Table
	for rows.Next() {
		var tableName, columnName string
		if err := rows.Scan(&tableName, &columnName); err != nil {
			return nil, err
		}
		if len(tables) == 0 || tables[len(tables)-1].Name != tableName {
			tables = append(tables, newDatabaseTable(db, tableName))
		}
		table := tables[len(tables)-1]
		table.Keys = append(table.Keys, columnName)
	}
	return tables, rows.Err()
}

func newDatabaseTable(db *sql.DB, name string) *Table {
	table := &Table{Name: name}
	checkOnce := sync.OnceValue(func() error { return checkTableIntegrity(db, name) })
	table.Rows = newRowIterator(func(visit func(Row) bool) error {
		isComplete, err := readDatabaseRows(db, table, visit)
		if isComplete {
			err = checkOnce()
		}
		return wrapDatabaseError(err)
	})
	return table
}

// checkTableIntegrity detects damaged pages that a scan reads as fewer rows without an error.
func checkTableIntegrity(db *sql.DB, name string) error {
	var result string
	err := db.QueryRow("PRAGMA ignore_check_constraints = ON; PRAGMA quick_check(" + quoteIdentifier(name) + ")").Scan(&result) //nolint:gosec // The name is quoted.
	if sqlError, ok := errors.AsType[*sqlite.Error](err); ok && sqlError.Code()&0xff == sqlite3.SQLITE_ERROR {
		return nil // The check cannot be compiled if the schema uses another program's collation or function.
	} else if err == nil && result != "ok" {
		return errors.New(result)
	}
	return err
}

func quoteIdentifier(name string) string { return `"` + strings.ReplaceAll(name, `"`, `""`) + `"` }

// readDatabaseRows reports whether it reached the end of the table without an error.
func readDatabaseRows(db *sql.DB, table *Table, visit func(Row) bool) (isComplete bool, err error) {
	columnCount := len(table.Keys)
	expressions, values, targets := make([]string, columnCount), make([]any, columnCount), make([]any, columnCount)
	for i, key := range table.Keys {
		// octet_length does not load the value. An oversized one is replaced by one that is just past
		// maxCellLength. Selecting an expression also keeps the driver from converting dates.
		expressions[i] = fmt.Sprintf("iif(octet_length(%[1]s) > %[2]d, iif(typeof(%[1]s) = 'blob', zeroblob(%[3]d), hex(zeroblob(%[3]d))), %[1]s)",
			quoteIdentifier(key), maxCellLength*utf8.UTFMax, maxCellLength+1)
		targets[i] = &values[i]
	}
	rows, err := db.Query("SELECT " + strings.Join(expressions, ", ") + " FROM " + quoteIdentifier(table.Name) + " NOT INDEXED") //nolint:gosec // The names are quoted.
	if err != nil {
		return false, err
	}
	defer rows.Close()
	var builder rowBuilder
	for number := 1; rows.Next(); number++ {
		if err := rows.Scan(targets...); err != nil {
			return false, err
		}
		builder.startRow(number, columnCount)
		for column, value := range values {
			text, format := convertDatabaseValue(value)
			if err := builder.setCell(column, text, format); err != nil {
				return false, err
			}
		}
		if !visit(builder.row) {
			return false, nil
		}
	}
	return rows.Err() == nil, rows.Err()
}

func convertDatabaseValue(value any) (string, cellFormat) {
	switch value := value.(type) {
	case int64:
		return strconv.FormatInt(value, 10), cellFormat{cellType: cellNumber}
	case float64:
		return strconv.FormatFloat(value, 'g', -1, 64), cellFormat{cellType: cellNumber}
	case string:
		return value, cellFormat{}
	case []byte:
		if len(value) > maxCellLength || !utf8.Valid(value) {
			return "BLOB", cellFormat{cellType: cellUnreadable}
		}
		return string(value), cellFormat{}
	}
	return "", cellFormat{}
}
