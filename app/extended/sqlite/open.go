// Package sqlite stores the ledger in one SQLite file, which any number of processes may share.
package sqlite

import (
	"context"
	"database/sql"
	"errors"
	"os"
	"path/filepath"
	"strconv"
	"sync"
	"time"

	"inventory-mcp/app/extended/i18n"
)

// Mode is the set of statements that a store may run.
type Mode int

// The modes. SQLite enforces the first two.
const (
	ReadOnly Mode = iota
	// ProposeOnly may write proposals and nothing else.
	ProposeOnly
	ReadWrite
	// Create is ReadWrite, and creates the ledger if it does not exist.
	Create
	// temporary is Create without durability. Close removes the ledger's directory.
	temporary
)

const (
	maxReaderCount   = 8
	writerCachePages = 8192
)

// Store is an open ledger. It is safe for concurrent use.
type Store struct {
	// path is what Path reports. It differs from file.path while a ledger is staged, and in a snapshot.
	path string
	// isStale, which only a snapshot has, reports that the ledger at path has changed.
	isStale         func() bool
	mode            Mode
	file            *fileIdentity
	readers, writer *sql.DB
	notify          func(i18n.Message)

	// closeLock is held for reading by each operation, and for writing from Close on.
	closeLock sync.RWMutex
	closeOnce sync.Once
}

type notifierKey struct{}

// WithNotifier returns a context that makes Open report migrations and waits for the write lock to notify.
func WithNotifier(ctx context.Context, notify func(i18n.Message)) context.Context {
	return context.WithValue(ctx, notifierKey{}, notify)
}

// Open opens the ledger at path, and migrates it if it has an earlier format.
func Open(ctx context.Context, path string, mode Mode) (*Store, error) {
	path, err := filepath.Abs(path)
	if err != nil {
		return nil, err
	}
	if err := ensureFile(path, mode); err != nil {
		return nil, err
	}
	store, err := openFile(ctx, path, mode)
	if errors.Is(err, errDamaged) {
		if err = removeStaleWALIndex(ctx, path); err == nil {
			store, err = openFile(ctx, path, mode)
		}
	}
	if mode == ReadOnly && errors.Is(err, errReadOnly) {
		store, err = openSnapshot(ctx, path)
	}
	return store, addPath(path, err)
}

func openFile(ctx context.Context, path string, mode Mode) (*Store, error) {
	file, err := newFileIdentity(ctx, path)
	if err != nil {
		return nil, err
	}
	s := &Store{path: path, mode: mode, file: file, notify: func(i18n.Message) {}}
	if notify, ok := ctx.Value(notifierKey{}).(func(i18n.Message)); ok && mode != temporary {
		s.notify = notify
	}
	s.readers, s.writer = s.openPool(ReadOnly, maxReaderCount), s.openPool(mode, 1)
	if err := s.migrateSchema(ctx); err != nil {
		return nil, errors.Join(translateError(err), s.closeConnections())
	}
	return s, nil
}

// openPool returns a pool of size connections with the rights of mode.
func (s *Store) openPool(mode Mode, size int) *sql.DB {
	pragmas := []string{"synchronous(FULL)", "fullfsync(ON)", "checkpoint_fullfsync(ON)", "journal_size_limit(8388608)"}
	if s.mode == temporary {
		pragmas = []string{"synchronous(OFF)"}
	}
	if mode == ReadOnly {
		// Unlike mode=ro, query_only lets the last connection to close run its checkpoint.
		pragmas = append(pragmas, "query_only(ON)")
	} else {
		// Each statement of an import keeps a temporary copy of the pages that it changes.
		pragmas = append(pragmas, "temp_store(MEMORY)", "cache_size("+strconv.Itoa(writerCachePages)+")")
	}
	return openPool(buildURI(s.file.path, pragmas...), size, func(conn driverConn) error {
		// The pool opens connections by path, at any later time.
		if err := s.file.verifyFile(context.Background()); err != nil || mode != ProposeOnly {
			return err
		}
		return conn.RegisterAuthorizer(authorizeProposalWrite)
	})
}

// OpenTemporary creates an empty ledger in a temporary directory, which Close removes.
func OpenTemporary(ctx context.Context) (*Store, error) {
	return openTemporary(ctx, func(string) error { return nil })
}

// openTemporary is OpenTemporary for a file that populate writes first.
func openTemporary(ctx context.Context, populate func(path string) error) (store *Store, err error) {
	directory, err := os.MkdirTemp("", "inventory-mcp-")
	if err != nil {
		return nil, err
	}
	path, err := filepath.Abs(filepath.Join(directory, "ledger.db"))
	if err == nil {
		err = createPrivateFile(path)
	}
	if err == nil {
		err = populate(path)
	}
	if err == nil {
		store, err = openFile(ctx, path, temporary)
	}
	if err != nil {
		return nil, errors.Join(translateError(err), os.RemoveAll(directory))
	}
	return store, nil
}

// Path returns the absolute path of the ledger's file.
func (s *Store) Path() string { return s.path }

// Close waits for the operations in progress, and leaves every commit in the ledger's file.
func (s *Store) Close() (err error) {
	s.closeOnce.Do(func() {
		s.closeLock.Lock()
		if s.mode != temporary {
			s.runFinalCheckpoint()
		}
		err = s.closeConnections()
		if s.mode == temporary {
			err = errors.Join(err, os.RemoveAll(filepath.Dir(s.file.path)))
		}
	})
	return err
}

func (s *Store) closeConnections() error {
	return errors.Join(s.file.monitor.Close(), s.writer.Close(), s.readers.Close())
}

// runFinalCheckpoint is needed because SQLite runs none when two processes close at the same time.
// After a failure, the commits stay in the -wal file, where the next process finds them.
func (s *Store) runFinalCheckpoint() {
	const timeout = time.Second
	ctx, cancel := context.WithTimeout(context.Background(), timeout)
	defer cancel()
	if s.file.verifyFile(ctx) != nil {
		return
	}
	_ = withConnection(ctx, s.readers, func(t *tx) error {
		for {
			// isBusy reports another process's checkpoint, which may have started before the last commit.
			var isBusy bool
			if err := t.queryRow("PRAGMA wal_checkpoint(PASSIVE)", nil, &isBusy, new(int), new(int)); err != nil || !isBusy {
				return err
			}
			time.Sleep(time.Millisecond)
		}
	})
}
