package sqlite

import (
	"context"
	"database/sql"
	"errors"
	"net/url"
	"os"
	"path/filepath"
	"time"

	"inventory-mcp/app/extended/domain"
	"inventory-mcp/app/extended/ledger"
)

// RestoreResult is the result of Restore.
type RestoreResult struct {
	Restored string `json:"restored"`
	Ledger   string `json:"ledger"`
	// Backup holds the ledger as it was before. It is empty if there was no ledger.
	Backup string `json:"backup,omitzero"`
	Items  int    `json:"items"`
	// Damaged reports that the previous file was corrupt, so that it was moved to Backup and not copied.
	Damaged bool `json:"damaged,omitzero"`
	// ActiveTokens are the names of the tokens that are valid after the restore.
	ActiveTokens []string `json:"active_tokens"`
}

// Restore verifies the backup at backupPath, saves the ledger at ledgerPath as a backup, and replaces its contents.
// The ledger keeps its tokens, revocations and page sessions, and gains the backup's other tokens.
func Restore(ctx context.Context, ledgerPath, backupPath string, now time.Time) (result RestoreResult, err error) {
	if result.Ledger, err = filepath.Abs(ledgerPath); err != nil {
		return result, err
	}
	if result.Restored, err = filepath.Abs(backupPath); err != nil {
		return result, err
	}
	source, err := openBackupCopy(ctx, result.Restored, result.Ledger)
	if err != nil {
		return result, err
	}
	defer func() { err = errors.Join(err, source.Close()) }()

	label := "before-restore-" + now.Format("2006-01-02-150405")
	err = OpenOrCreate(ctx, result.Ledger, func(store *Store) error {
		if store.file.path != result.Ledger { // It is new and empty.
			return store.replaceContents(ctx, source, "", &result)
		}
		if err := store.ReadJournal(ctx, ledger.VerifyIntegrity); err != nil {
			return err
		}
		return store.replaceContents(ctx, source, label, &result)
	})
	if domain.GetCode(err) != ledger.CodeDamaged {
		return result, err
	}
	err = replaceDamagedFile(ctx, source, label, now, &result)
	return result, err
}

// openBackupCopy returns a temporary copy of the backup at path: migrated, verified, and with its derived data rebuilt.
func openBackupCopy(ctx context.Context, path, ledgerPath string) (*Store, error) {
	info, err := os.Stat(path)
	if err != nil {
		return nil, domain.NewInputError("storage.cannot_read_backup", err)
	}
	if ledgerInfo, err := os.Stat(ledgerPath); err == nil && os.SameFile(info, ledgerInfo) {
		return nil, domain.NewInputError("storage.backup_is_ledger", path)
	}
	errNotABackup := domain.NewError(errNotALedger.Code, "storage.not_a_backup", path)
	if !info.Mode().IsRegular() {
		return nil, errNotABackup
	}
	source, err := openTemporaryCopy(ctx, path)
	if err == nil {
		if err = source.runOnWriter(ctx, (*tx).prepareRestoreSource); err != nil {
			err = errors.Join(err, source.Close())
		}
	}
	switch domain.GetCode(err) {
	case errNotALedger.Code:
		return nil, errNotABackup
	case ledger.CodeDamaged:
		return nil, domain.NewError(ledger.CodeDamaged, "storage.backup_damaged", path)
	}
	return source, addPath(path, err)
}

func (t *tx) prepareRestoreSource() error {
	if err := ledger.VerifyIntegrity(t); err != nil {
		return err
	}
	return ledger.RebuildDerivedData(t)
}

// replaceContents copies the rows of source in one write transaction, so that other processes see an ordinary commit.
// Unless label is empty, it first saves a backup with that label.
func (s *Store) replaceContents(ctx context.Context, source *Store, label string, result *RestoreResult) error {
	return s.useConnection(ctx, s.writer, func(t *tx) error {
		if err := t.exec("ATTACH ? AS backup", formatURI(source.file.path, url.Values{"mode": {"ro"}})); err != nil {
			return err
		}
		err := s.writeVerified(t, func(t *tx) (err error) {
			if label != "" {
				if result.Backup, err = s.saveAutomaticBackup(ctx, label); err != nil {
					return err
				}
			}
			if err := t.copyTablesFromBackup(); err != nil {
				return err
			}
			items, err := t.ListItems()
			if err != nil {
				return err
			}
			result.Items = len(items)
			result.ActiveTokens, err = queryColumn[string](t, "SELECT name FROM main.tokens WHERE revoked_at IS NULL ORDER BY id")
			return err
		})
		return errors.Join(err, t.exec("DETACH backup"))
	})
}

// mergeTokens adds the backup's tokens and revocations. A token whose name is in use is added as revoked.
//
//nolint:gosec // It is a query, not a secret.
const mergeTokens = `
	UPDATE main.tokens SET revoked_at = (SELECT revoked_at FROM backup.tokens saved WHERE saved.hash = tokens.hash)
	WHERE revoked_at IS NULL;
	INSERT INTO main.tokens (name, scope, hash, created_at, revoked_at)
	SELECT name, scope, hash, created_at,
		coalesce(revoked_at, (SELECT created_at FROM main.tokens WHERE name = saved.name AND revoked_at IS NULL))
	FROM backup.tokens saved WHERE hash NOT IN (SELECT hash FROM main.tokens) ORDER BY id`

func (t *tx) copyTablesFromBackup() error {
	revision, err := t.GetRevision()
	if err != nil {
		return err
	}
	// The triggers that make the journal append-only are suspended. sqlite_sequence is kept, so that its IDs are not reused.
	statements, err := queryColumn[string](t, `
		SELECT statement FROM (
			SELECT 1 AS step, format('DROP TRIGGER main."%w"', name) AS statement FROM main.sqlite_schema WHERE type = 'trigger'
			UNION ALL
			SELECT 2, format('DELETE FROM main."%w"; INSERT INTO main."%w" SELECT * FROM backup."%w"', name, name, name)
			FROM main.sqlite_schema JOIN (SELECT name FROM backup.sqlite_schema) USING (name)
			WHERE type = 'table' AND name NOT IN ('tokens', 'sessions') AND name NOT GLOB 'sqlite_*'
			UNION ALL
			SELECT 3, sql FROM main.sqlite_schema WHERE type = 'trigger'
		) ORDER BY step`)
	if err != nil {
		return err
	}
	for _, statement := range append(statements, mergeTokens) {
		if err := t.exec(statement); err != nil {
			return err
		}
	}
	// Caches in other processes are keyed by revisions, so none may repeat.
	if err := t.exec("UPDATE main.settings SET revision = ?", revision); err != nil {
		return err
	}
	return t.exec("UPDATE main.items SET revision = ?", revision+1)
}

// replaceDamagedFile moves the corrupt ledger aside, and puts the contents of source in its place.
func replaceDamagedFile(ctx context.Context, source *Store, label string, now time.Time, result *RestoreResult) error {
	path, err := filepath.EvalSymlinks(result.Ledger)
	if err != nil {
		return err
	}
	var tokens []domain.Token
	tokensErr := withDatabase(ctx, buildURI(path, "query_only(ON)"), func(t *tx) (err error) {
		tokens, err = queryAll(t, getTokenTargets, selectTokens+"ORDER BY id")
		return err
	})
	if tokensErr != nil {
		// The revocations are lost, so no token of the backup can be trusted.
		tokens = nil
		err := source.runOnWriter(ctx, func(t *tx) error {
			return t.exec("UPDATE tokens SET revoked_at = ? WHERE revoked_at IS NULL", now.Unix())
		})
		if err != nil {
			return err
		}
	}
	stagedPath := buildPartialPath(path)
	defer removeDatabase(stagedPath)
	err = OpenOrCreate(ctx, stagedPath, func(store *Store) error {
		if err := store.runOnWriter(ctx, func(t *tx) error { return t.insertTokens(tokens) }); err != nil {
			return err
		}
		return store.replaceContents(ctx, source, "", result)
	})
	if err != nil {
		return err
	}
	result.Backup, result.Damaged = findBackupPath(path, label), true
	for _, suffix := range []string{"", "-wal", "-shm"} {
		if err := os.Rename(path+suffix, result.Backup+suffix); err != nil && !os.IsNotExist(err) {
			return err
		}
	}
	return publishFile(stagedPath, path)
}

func (t *tx) insertTokens(tokens []domain.Token) error {
	for _, token := range tokens {
		revokedAt := sql.Null[int64]{V: token.RevokedAt.Unix(), Valid: !token.RevokedAt.IsZero()}
		err := t.exec("INSERT INTO tokens (name, scope, hash, created_at, revoked_at) VALUES (?, ?, ?, ?, ?)",
			token.Name, token.Scope, token.Hash, token.CreatedAt.Unix(), revokedAt)
		if err != nil {
			return err
		}
	}
	return nil
}
