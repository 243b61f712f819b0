package sqlite

import (
	"context"
	"crypto/rand"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"

	"inventory-mcp/app/extended/domain"
)

func fileExists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

// createPrivateFile creates an empty file with mode 0600, which SQLite copies to the -wal and -shm files.
func createPrivateFile(path string) error {
	file, err := os.OpenFile(path, os.O_CREATE|os.O_EXCL|os.O_WRONLY, 0o600)
	if err != nil {
		return err
	}
	return file.Close()
}

// rejectOrphanedWAL returns an error if path has a -wal or -shm file but no database. The -wal
// file may hold commits of a ledger that was moved, and SQLite would discard or misapply them.
func rejectOrphanedWAL(path string) error {
	for _, suffix := range []string{"-wal", "-shm"} {
		// The database is tested last, since a concurrent process creates it first.
		if fileExists(path + suffix) {
			if info, err := os.Stat(path); err != nil || info.Size() == 0 {
				return domain.NewError("orphaned_wal", "storage.orphaned_wal", path, path+suffix)
			}
		}
	}
	return nil
}

// ensureFile checks that path can be opened as a ledger, and creates an empty file there if mode allows it.
func ensureFile(path string, mode Mode) error {
	if err := rejectOrphanedWAL(path); err != nil {
		return err
	}
	info, err := os.Stat(path)
	switch {
	case err == nil && info.IsDir():
		return domain.NewInputError("storage.path_is_directory", path, filepath.Join(path, "ledger.db"))
	case !errors.Is(err, fs.ErrNotExist):
		return err
	case mode < Create:
		return addPath(path, errNoLedger)
	}
	if err = os.MkdirAll(filepath.Dir(path), 0o700); err == nil {
		err = createPrivateFile(path)
	}
	if err != nil && !errors.Is(err, fs.ErrExist) {
		return newCreateError(err)
	}
	return nil
}

func newCreateError(cause error) error {
	return domain.NewError("cannot_create", "storage.cannot_create", cause)
}

// OpenOrCreate calls work with the ledger at path. If there is none, work gets a new ledger, which appears at
// path only if work returns nil. If another process creates the ledger meanwhile, work is called again with that one.
func OpenOrCreate(ctx context.Context, path string, work func(*Store) error) error {
	path, err := filepath.Abs(path)
	if err != nil {
		return err
	}
	if !fileExists(path) {
		if isCreated, err := createStaged(ctx, path, work); isCreated || err != nil {
			return err
		}
	}
	return withStore(ctx, path, Create, work)
}

func withStore(ctx context.Context, path string, mode Mode, work func(*Store) error) error {
	store, err := Open(ctx, path, mode)
	if err != nil {
		return err
	}
	return errors.Join(work(store), store.Close())
}

// createStaged calls work with a new ledger, and then moves that to path unless path exists.
func createStaged(ctx context.Context, path string, work func(*Store) error) (isCreated bool, err error) {
	if err := rejectOrphanedWAL(path); err != nil {
		return false, err
	}
	directory := filepath.Dir(path)
	for !fileExists(directory) && directory != filepath.Dir(directory) {
		directory = filepath.Dir(directory)
	}
	stagedPath := buildPartialPath(filepath.Join(directory, filepath.Base(path)))
	defer removeDatabase(stagedPath)
	err = withStore(ctx, stagedPath, Create, func(store *Store) error {
		store.path = path
		return work(store)
	})
	if err != nil {
		return false, err
	}
	if fileExists(stagedPath + "-wal") {
		return false, domain.NewError("disk_full", "storage.disk_full") // The checkpoint failed, so the file alone is incomplete.
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return false, newCreateError(err)
	}
	if err = publishFile(stagedPath, path); errors.Is(err, fs.ErrExist) {
		return false, nil
	}
	return err == nil, err
}

func buildPartialPath(path string) string { return path + "." + rand.Text()[:8] + ".partial" }

// removeDatabase removes those of the database at path and its auxiliary files that exist.
func removeDatabase(path string) {
	for _, suffix := range []string{"", "-wal", "-shm", "-journal"} {
		_ = os.Remove(path + suffix)
	}
}

// publishFile moves source to target. It returns fs.ErrExist if target exists.
func publishFile(source, target string) error {
	err := os.Link(source, target)
	switch {
	case err == nil:
		err = os.Remove(source)
	case fileExists(target):
		return fs.ErrExist
	default: // The file system has no hard links.
		err = os.Rename(source, target)
	}
	if directory, openErr := os.Open(filepath.Dir(target)); openErr == nil {
		_ = errors.Join(directory.Sync(), directory.Close()) // Windows cannot sync a directory.
	}
	return err
}

// findBackupPath returns an unused path beside ledgerPath, such as ledger.db.LABEL.backup or ledger.db.LABEL-2.backup.
func findBackupPath(ledgerPath, label string) string {
	path := ledgerPath + "." + label + ".backup"
	for number := 2; fileExists(path) || rejectOrphanedWAL(path) != nil; number++ {
		path = ledgerPath + "." + label + "-" + strconv.Itoa(number) + ".backup"
	}
	return path
}
