package sqlite

import (
	"context"
	"database/sql"
	"runtime"
	"sync"
	"time"

	"inventory-mcp/app/extended/i18n"
	"inventory-mcp/app/extended/ledger"
	"inventory-mcp/app/extended/proposals"
	"inventory-mcp/app/extended/stock"
)

// lockNoticeDelay is how long a write waits for the lock before it reports the wait.
const lockNoticeDelay = 300 * time.Millisecond

// GetRevision returns a number that increases with every write, by any process.
func (s *Store) GetRevision(ctx context.Context) (revision int64, err error) {
	err = s.runAutocommitQuery(ctx, func(t *tx) (err error) {
		revision, err = t.GetRevision()
		return err
	})
	return revision, err
}

// Read calls work in a read transaction.
func (s *Store) Read(ctx context.Context, work func(stock.Reader) error) error {
	return s.runReadTransaction(ctx, func(t *tx) error { return work(t) })
}

// ReadJournal is Read with access to notes and to the data that only writing services need.
func (s *Store) ReadJournal(ctx context.Context, work func(ledger.Journal) error) error {
	return s.runReadTransaction(ctx, func(t *tx) error { return work(t) })
}

// Propose calls work in a write transaction, and commits if work returns nil.
func (s *Store) Propose(ctx context.Context, work func(proposals.Writer) error) error {
	return s.runOnWriter(ctx, func(t *tx) error { return work(t) })
}

// Write is Propose with access to every write.
func (s *Store) Write(ctx context.Context, work func(ledger.Writer) error) error {
	return s.runOnWriter(ctx, func(t *tx) error { return work(t) })
}

// useConnection calls work with a connection from pool, unless the ledger's file was replaced, and translates its error.
func (s *Store) useConnection(ctx context.Context, pool *sql.DB, work func(*tx) error) error {
	if !s.closeLock.TryRLock() {
		return sql.ErrConnDone
	}
	defer s.closeLock.RUnlock()
	if s.isStale != nil && s.isStale() {
		return errReplaced
	}
	if err := s.file.verifyFile(ctx); err != nil {
		return err
	}
	return translateError(withConnection(ctx, pool, work))
}

// runAutocommitQuery is read without BEGIN and ROLLBACK, for a query that is a single statement.
func (s *Store) runAutocommitQuery(ctx context.Context, query func(*tx) error) error {
	return s.useConnection(ctx, s.readers, func(t *tx) error {
		return retryOnBusy(ctx, func() error { return t.runIfCurrentFormat(query) })
	})
}

func (s *Store) runReadTransaction(ctx context.Context, work func(*tx) error) error {
	return s.useConnection(ctx, s.readers, func(t *tx) error {
		if err := t.exec("BEGIN"); err != nil {
			return err
		}
		defer t.rollBack()
		// Only the first statement can return SQLITE_BUSY, while another process recovers the file.
		if err := retryOnBusy(ctx, t.verifyFormat); err != nil {
			return err
		}
		t.store = s
		return work(t)
	})
}

// ReadConcurrently calls work with t and, for each further CPU, with another transaction on the same revision.
// A transaction that starts after a commit, or after the call with t has returned, is not used.
func (t *tx) ReadConcurrently(work func(stock.Reader)) {
	revision, err := t.GetRevision()
	if t.store == nil || err != nil {
		work(t)
		return
	}
	var group sync.WaitGroup
	defer group.Wait()
	startCtx, cancelStart := context.WithCancel(t.ctx)
	defer cancelStart()
	for range min(runtime.GOMAXPROCS(0), maxReaderCount/2) - 1 {
		group.Go(func() {
			// A failure to start is harmless: t does the remaining work.
			_ = t.store.runReadTransaction(startCtx, func(worker *tx) error {
				if workerRevision, err := worker.GetRevision(); err == nil && workerRevision == revision {
					worker.ctx = t.ctx
					work(worker)
				}
				return nil
			})
		})
	}
	work(t)
}

func (s *Store) runOnWriter(ctx context.Context, work func(*tx) error) error {
	return s.useConnection(ctx, s.writer, func(t *tx) error { return s.writeVerified(t, work) })
}

// writeVerified is runWriteTransaction for a ledger that must have the current format.
func (s *Store) writeVerified(t *tx, work func(*tx) error) error {
	return s.runWriteTransaction(t, func(t *tx) error {
		if err := t.verifyFormat(); err != nil {
			return err
		}
		return work(t)
	})
}

// runWriteTransaction calls work under the write lock. If work returns nil, it raises the revision and commits.
func (s *Store) runWriteTransaction(t *tx, work func(*tx) error) error {
	if err := s.acquireWriteLock(t); err != nil {
		return err
	}
	defer t.rollBack()
	if err := work(t); err != nil {
		return err
	}
	if err := t.saveUseCounts(); err != nil {
		return err
	}
	// The random step gives different revisions to copies of a ledger that have diverged.
	if err := t.exec("UPDATE settings SET revision = revision + 1 + (random() & 0xffff)"); err != nil {
		return err
	}
	if err := s.file.verifyFile(t.ctx); err != nil {
		return err
	}
	if err := t.exec("COMMIT"); err != nil {
		return err
	}
	// An empty -wal file loses no commit when the ledger's file is moved, and corrupts no file that replaces it.
	// The commit is durable already, so a checkpoint that a reader blocks is left to the next commit or to Close.
	t.ctx = context.WithoutCancel(t.ctx)
	_ = t.exec("PRAGMA wal_checkpoint(TRUNCATE)")
	return s.file.verifyFile(t.ctx)
}

func (s *Store) acquireWriteLock(t *tx) error {
	noticeTimer := time.After(lockNoticeDelay)
	return retryOnBusy(t.ctx, func() error {
		select {
		case <-noticeTimer:
			s.notify(i18n.NewMessage("storage.waiting_for_lock"))
		default:
		}
		return t.exec("BEGIN IMMEDIATE")
	})
}

func (t *tx) rollBack() {
	t.itemsUsed = nil
	// This fails only if a commit or an error has already ended the transaction.
	_, _ = t.conn.ExecContext(context.Background(), "ROLLBACK")
}

// verifyFormat returns an error if the ledger's format is no longer FormatVersion.
func (t *tx) verifyFormat() error { return t.runIfCurrentFormat(func(*tx) error { return nil }) }

// runIfCurrentFormat is verifyFormat followed by query. Its open cursor makes both share one read lock.
func (t *tx) runIfCurrentFormat(query func(*tx) error) error {
	return t.scanRows("PRAGMA user_version", nil, func(rows *sql.Rows) error {
		var version int
		if err := rows.Scan(&version); err != nil {
			return err
		}
		if version != FormatVersion {
			return newFormatChangedError(version)
		}
		return query(t)
	})
}
