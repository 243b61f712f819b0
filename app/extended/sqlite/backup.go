package sqlite

import (
	"context"
	"errors"
	"io/fs"
	"path/filepath"

	"inventory-mcp/app/extended/domain"
	"inventory-mcp/app/extended/ledger"
)

// Backup copies one revision of the ledger to a new file at path, which appears complete or not at all.
func (s *Store) Backup(ctx context.Context, path string) error {
	path, err := filepath.Abs(path)
	if err != nil {
		return err
	}
	return s.runReadTransaction(ctx, func(t *tx) error { return t.saveBackup(path, buildPartialPath(path)) })
}

// saveAutomaticBackup saves a backup beside the ledger, and returns its path. The caller must hold the write lock.
func (s *Store) saveAutomaticBackup(ctx context.Context, label string) (path string, err error) {
	// The lock makes a fixed name safe, so the partial file of a killed process is reclaimed.
	partialPath := s.file.path + ".backup.partial"
	removeDatabase(partialPath)
	path = findBackupPath(s.file.path, label)
	return path, withConnection(ctx, s.readers, func(t *tx) error { return t.saveBackup(path, partialPath) })
}

func (t *tx) saveBackup(path, partialPath string) error {
	errExists := domain.NewInputError("storage.backup_exists", path)
	if fileExists(path) {
		return errExists
	}
	if err := rejectOrphanedWAL(path); err != nil {
		return err
	}
	if err := createPrivateFile(partialPath); err != nil {
		return domain.NewError("cannot_create", "storage.cannot_write_backup", err)
	}
	defer removeDatabase(partialPath)
	if err := t.copyPages(buildURI(partialPath, "fullfsync(ON)")); err != nil {
		return err
	}
	err := publishFile(partialPath, path)
	if errors.Is(err, fs.ErrExist) {
		return errExists
	}
	return err
}

// copyPages copies the database to the empty file at uri. Unlike VACUUM INTO, it keeps the journal mode.
func (t *tx) copyPages(uri string) error {
	return t.conn.Raw(func(conn any) error {
		backup, err := conn.(driverConn).NewBackup(uri)
		if err != nil {
			return err
		}
		const allPages = -1
		err = retryOnBusy(t.ctx, func() error {
			_, err := backup.Step(allPages)
			return err
		})
		return errors.Join(err, backup.Finish())
	})
}

func (t *tx) copyToTemporaryFile(path string) error {
	return t.copyPages(buildURI(path, "synchronous(OFF)"))
}

// WriteTemporaryCopy calls work in a write transaction on a private copy of the ledger, and discards the copy.
// It takes no write lock on the ledger.
func (s *Store) WriteTemporaryCopy(ctx context.Context, work func(ledger.Writer) error) error {
	clone, err := openTemporary(ctx, func(path string) error {
		return s.runReadTransaction(ctx, func(t *tx) error { return t.copyToTemporaryFile(path) })
	})
	if err != nil {
		return err
	}
	err = clone.useConnection(ctx, clone.writer, func(t *tx) error {
		if err := clone.acquireWriteLock(t); err != nil {
			return err
		}
		defer t.rollBack()
		return work(t)
	})
	return errors.Join(err, clone.Close())
}

// IsLedgerFile reports whether the file at path is a ledger of any format. It does not change the file.
func (*Store) IsLedgerFile(ctx context.Context, path string) bool {
	var application int
	path, err := filepath.Abs(path)
	if err == nil {
		err = withDatabase(ctx, buildImmutableURI(path), func(t *tx) error {
			return t.queryRow("PRAGMA application_id", nil, &application)
		})
	}
	return err == nil && application == applicationID
}
