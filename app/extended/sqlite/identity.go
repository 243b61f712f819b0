package sqlite

import (
	"context"
	"database/sql"
	"errors"
	"io/fs"
	"os"
	"sync"
)

// fileIdentity detects that the file at path is no longer the ledger that was opened. SQLite does not:
// it goes on using a moved or deleted file, and the cached pages of one that was overwritten.
type fileIdentity struct {
	path string
	// monitor is one connection, whose page cache keeps the revision of the last commit that it saw.
	monitor *sql.DB

	mutex sync.Mutex
	// info and fileRevision are the file's status and its revision when it was last verified.
	info          fs.FileInfo
	fileRevision  int64
	isOverwritten bool
}

func newFileIdentity(ctx context.Context, path string) (*fileIdentity, error) {
	info, err := os.Stat(path)
	if err != nil {
		return nil, err
	}
	os.SameFile(info, info) // On Windows, the first comparison loads the file's ID.
	file := &fileIdentity{path: path, info: info, monitor: openPool(buildURI(path, "query_only(ON)"), 1, nil)}
	file.fileRevision, _, _ = file.readRevisions(ctx) // The caller reports a file that cannot be read.
	return file, nil
}

// verifyFile returns errReplaced if the file was moved, deleted, replaced or overwritten.
// It costs one system call unless the file's size or modification time has changed.
func (f *fileIdentity) verifyFile(ctx context.Context) error {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	info, err := os.Stat(f.path)
	if errors.Is(err, fs.ErrNotExist) || err == nil && (f.isOverwritten || !os.SameFile(info, f.info)) {
		return errReplaced
	}
	if err != nil || info.Size() == f.info.Size() && info.ModTime().Equal(f.info.ModTime()) {
		return err
	}
	fileRevision, committedRevision, isRead := f.readRevisions(ctx)
	if !isRead {
		return ctx.Err() // A checkpoint may be in progress, so the next call reads the file again.
	}
	// A checkpoint moves the file's revision forward, up to that of the last commit. Anything else is an overwrite.
	if fileRevision < f.fileRevision || fileRevision > committedRevision {
		f.isOverwritten = true
		return errReplaced
	}
	f.info, f.fileRevision = info, fileRevision
	return nil
}

// readRevisions returns the revision in the file alone, and then that of the last commit.
// Both are 0 if the file is not a ledger of the current format.
func (f *fileIdentity) readRevisions(ctx context.Context) (fileRevision, committedRevision int64, isRead bool) {
	err := withDatabase(ctx, buildImmutableURI(f.path), func(t *tx) error {
		var version int
		err := t.queryRow("PRAGMA user_version", nil, &version)
		if err == nil && version >= FormatVersion {
			fileRevision, err = t.GetRevision()
		}
		return err
	})
	if err != nil || fileRevision == 0 {
		return 0, 0, err == nil || errors.Is(translateError(err), errNotALedger)
	}
	err = withConnection(ctx, f.monitor, func(t *tx) error {
		return retryOnBusy(ctx, func() (err error) {
			committedRevision, err = t.GetRevision()
			return err
		})
	})
	// A file that is readable alone but corrupt with its WAL index is not the file that the index describes.
	return fileRevision, committedRevision, err == nil || errors.Is(translateError(err), errDamaged)
}

// removeStaleWALIndex handles a file at path that appears corrupt only because the -shm file belongs to
// the ledger that it replaced, which another process still has open. It returns errDamaged for any other file.
func removeStaleWALIndex(ctx context.Context, path string) error {
	readSchema := func(t *tx) error { return t.exec("SELECT count(*) FROM sqlite_schema") }
	wal, err := os.Stat(path + "-wal")
	if err != nil || wal.Size() > 0 || withDatabase(ctx, buildImmutableURI(path), readSchema) != nil {
		return errDamaged
	}
	// The exclusive lock proves that no process uses the index for this file.
	return withDatabase(ctx, buildURI(path, "locking_mode(EXCLUSIVE)"), func(t *tx) error {
		if readSchema(t) != nil || os.Remove(path+"-shm") != nil {
			return errOverwrittenInUse
		}
		return nil
	})
}
