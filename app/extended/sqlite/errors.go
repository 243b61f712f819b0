package sqlite

import (
	"context"
	"errors"
	"time"

	"modernc.org/sqlite"
	sqlite3 "modernc.org/sqlite/lib"

	"inventory-mcp/app/extended/domain"
	"inventory-mcp/app/extended/ledger"
)

// CodeNoLedger is the code of the error for a ledger that has not been created.
const CodeNoLedger = "no_ledger"

var (
	errNoLedger         = domain.NewError(CodeNoLedger, "storage.no_ledger")
	errNotALedger       = domain.NewError("not_a_ledger", "storage.not_a_ledger")
	errReplaced         = domain.NewError("ledger_replaced", "storage.replaced")
	errOverwrittenInUse = domain.NewError("ledger_replaced", "storage.overwritten_in_use")
	errReadOnly         = domain.NewError("ledger_read_only", "storage.read_only")
	errDamaged          = domain.NewError(ledger.CodeDamaged, "storage.damaged")
	errDerivedDamage    = domain.NewError(ledger.CodeDamaged, "storage.derived_data_damaged")
)

func newFormatChangedError(version int) error {
	return domain.NewError("format_changed", "storage.format_changed", FormatVersion, version)
}

// addPath returns err with path before its message. The code of err is kept.
func addPath(path string, err error) error {
	if code := domain.GetCode(err); code != "" {
		return domain.NewError(code, "storage.path_and_cause", path, err)
	}
	return err
}

// getResultCode returns SQLite's primary result code for err, or 0 if err is not from SQLite.
func getResultCode(err error) int {
	if sqliteErr, ok := errors.AsType[*sqlite.Error](err); ok {
		return sqliteErr.Code() & 0xff
	}
	return 0
}

// retryOnBusy calls operation while it returns SQLITE_BUSY, until ctx is cancelled.
func retryOnBusy(ctx context.Context, operation func() error) error {
	for {
		err := operation()
		if err == nil || getResultCode(err) != sqlite3.SQLITE_BUSY {
			return err
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(time.Millisecond):
		}
	}
}

// translateError converts the SQLite errors that a user can act on to domain errors.
func translateError(err error) error {
	if err == nil {
		return nil
	}
	switch getResultCode(err) {
	case sqlite3.SQLITE_FULL:
		return domain.NewError("disk_full", "storage.disk_full")
	case sqlite3.SQLITE_IOERR:
		return domain.NewError("disk_error", "storage.disk_error", err)
	case sqlite3.SQLITE_READONLY, sqlite3.SQLITE_CANTOPEN, sqlite3.SQLITE_PERM:
		return errReadOnly
	case sqlite3.SQLITE_CORRUPT:
		return errDamaged
	case sqlite3.SQLITE_NOTADB:
		return errNotALedger
	case sqlite3.SQLITE_AUTH:
		return domain.NewError("not_allowed", "storage.propose_only")
	}
	return err
}
