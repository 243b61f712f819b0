package sqlite

import (
	"context"
	"os"
	"path/filepath"
)

// fileStamp is the size and modification time of a database and of its -wal file. An empty file has a zero entry.
type fileStamp [2]struct{ size, modifiedAt int64 }

func readFileStamp(path string) (stamp fileStamp) {
	for index, suffix := range []string{"", "-wal"} {
		if info, err := os.Stat(path + suffix); err == nil && info.Size() > 0 {
			stamp[index].size, stamp[index].modifiedAt = info.Size(), info.ModTime().UnixNano()
		}
	}
	return stamp
}

// openSnapshot opens a ledger that cannot be opened or migrated in place, because it or its directory is
// write-protected, through a temporary copy. The store is read-only, and fails with errReplaced once the ledger at path changes.
func openSnapshot(ctx context.Context, path string) (*Store, error) {
	stamp := readFileStamp(path)
	s, err := openTemporaryCopy(ctx, path)
	if err != nil {
		return nil, err
	}
	_ = s.writer.Close() // It has no connection yet.
	s.path, s.writer = path, s.openPool(ReadOnly, 1)
	s.isStale = func() bool { return readFileStamp(path) != stamp }
	return s, nil
}

// openTemporaryCopy returns a migrated temporary copy of the ledger at path, which is not changed.
func openTemporaryCopy(ctx context.Context, path string) (*Store, error) {
	// An immutable file needs no write access to its directory, but its -wal file would be ignored.
	uri := buildImmutableURI(path)
	if target, err := filepath.EvalSymlinks(path); err == nil && fileExists(target+"-wal") {
		uri = buildURI(path, "query_only(ON)")
	}
	return openTemporary(ctx, func(copyPath string) error {
		return withDatabase(ctx, uri, func(t *tx) error {
			version, err := t.readFormatVersion()
			if err != nil {
				return err
			}
			if version == 0 {
				return errNotALedger
			}
			return t.copyToTemporaryFile(copyPath)
		})
	})
}
