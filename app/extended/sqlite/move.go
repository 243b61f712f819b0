package sqlite

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"inventory-mcp/app/extended/domain"
)

// Move moves the ledger at source to target, with the files whose names extend its own, such as the call log.
// It does nothing if source does not exist or target does. The ledger moves last, so an interrupted move can be repeated.
func Move(ctx context.Context, source, target string) (isMoved bool, err error) {
	if !fileExists(source) || fileExists(target) {
		return false, nil
	}
	if err := moveFiles(ctx, source, target); err != nil {
		if !fileExists(source) && fileExists(target) {
			return false, nil // Another process has moved it.
		}
		return false, domain.NewError("cannot_move", "storage.cannot_move", source, target, err)
	}
	return true, nil
}

func moveFiles(ctx context.Context, source, target string) error {
	if err := rejectOrphanedWAL(target); err != nil {
		return err
	}
	// The last connection to close writes the -wal file into the ledger, and removes it.
	err := withDatabase(ctx, buildURI(source), func(t *tx) error {
		_, err := t.readFormatVersion()
		return err
	})
	if err != nil {
		return translateError(err)
	}
	if fileExists(source + "-wal") {
		return domain.NewError("ledger_in_use", "storage.in_use")
	}
	if err := os.MkdirAll(filepath.Dir(target), 0o700); err != nil {
		return err
	}
	siblings, err := os.ReadDir(filepath.Dir(source))
	if err != nil {
		return err
	}
	for _, sibling := range siblings {
		if extension, found := strings.CutPrefix(sibling.Name(), filepath.Base(source)+"."); found {
			if err := publishFile(source+"."+extension, target+"."+extension); err != nil && !errors.Is(err, fs.ErrExist) {
				return err
			}
		}
	}
	return os.Rename(source, target)
}
