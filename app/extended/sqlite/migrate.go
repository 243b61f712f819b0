package sqlite

import (
	"context"
	"embed"
	"errors"
	"io/fs"
	"os"
	"strconv"

	"inventory-mcp/app/extended/domain"
	"inventory-mcp/app/extended/i18n"
	"inventory-mcp/app/extended/ledger"
)

// Each script sets user_version to its own number.
//
//go:embed migrations/*.sql
var migrations embed.FS

const (
	// FormatVersion is the number of the last migration.
	FormatVersion = 2
	applicationID = 0x496e764d
)

var errAlreadyMigrated = errors.New("another process has migrated the ledger")

// readFormatVersion returns 0 for an empty database, and an error for any database that this program cannot open.
func (t *tx) readFormatVersion() (version int, err error) {
	var application, objectCount int
	err = retryOnBusy(t.ctx, func() error {
		// The program of format 1 created goose_db_version in a transaction of its own.
		return t.queryRow(`
			SELECT application_id, user_version,
				(SELECT count(*) FROM sqlite_schema WHERE name NOT IN ('goose_db_version', 'sqlite_sequence'))
			FROM pragma_application_id, pragma_user_version`, nil, &application, &version, &objectCount)
	})
	switch {
	case err != nil:
		return 0, err
	case application != applicationID && application|version|objectCount != 0, version < 0:
		return 0, errNotALedger
	case version > FormatVersion:
		return 0, domain.NewError("newer_ledger", "storage.newer_format", version, FormatVersion)
	}
	return version, nil
}

// migrateSchema brings the ledger to FormatVersion in one transaction, whatever the store's mode.
func (s *Store) migrateSchema(ctx context.Context) error {
	var version int
	err := withConnection(ctx, s.readers, func(t *tx) (err error) {
		version, err = t.readFormatVersion()
		return err
	})
	switch {
	case err != nil || version == FormatVersion:
		return err
	case version == 0 && s.mode < Create:
		return errNoLedger
	case version == 0:
		// The user may have created the empty file, with wider permissions.
		if err := os.Chmod(s.file.path, 0o600); err != nil {
			return err
		}
	}
	pool := s.openPool(ReadWrite, 1)
	defer pool.Close()
	var backupPath string
	err = withConnection(ctx, pool, func(t *tx) error {
		if err := retryOnBusy(ctx, func() error { return t.exec("PRAGMA journal_mode = WAL") }); err != nil {
			return err
		}
		return s.runWriteTransaction(t, func(t *tx) (err error) {
			if backupPath, err = s.backUpAndMigrate(t); err != nil && backupPath != "" {
				removeDatabase(backupPath) // The ledger is unchanged, and each further attempt would add a copy.
			}
			return err
		})
	})
	if errors.Is(err, errAlreadyMigrated) {
		return nil
	}
	if err == nil && backupPath != "" {
		s.notify(i18n.NewMessage("storage.migrated", FormatVersion, backupPath))
	}
	return err
}

// backUpAndMigrate needs the write lock, so that the backup holds the last commit of the earlier format.
func (s *Store) backUpAndMigrate(t *tx) (backupPath string, err error) {
	version, err := t.readFormatVersion()
	if err != nil {
		return "", err
	}
	if version == FormatVersion {
		return "", errAlreadyMigrated
	}
	if version > 0 && s.mode != temporary {
		if backupPath, err = s.saveAutomaticBackup(t.ctx, "format-"+strconv.Itoa(version)); err != nil {
			return "", err
		}
	}
	scriptPaths, err := fs.Glob(migrations, "migrations/*.sql")
	if err != nil {
		return backupPath, err
	}
	for _, scriptPath := range scriptPaths[version:] {
		script, err := migrations.ReadFile(scriptPath)
		if err == nil {
			err = t.exec(string(script))
		}
		if err != nil {
			return backupPath, err
		}
	}
	return backupPath, ledger.RebuildDerivedData(t)
}
