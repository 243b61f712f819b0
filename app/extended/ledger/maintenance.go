package ledger

import (
	"context"
	"io"
	"os"
	"path/filepath"
)

// MaintenanceStore operates on the ledger's file as a whole.
type MaintenanceStore interface {
	// Backup copies one revision of the ledger to a new file at path.
	Backup(ctx context.Context, path string) error
	// WriteTemporaryCopy calls work in a write transaction on a private copy of the ledger, and discards the copy.
	WriteTemporaryCopy(ctx context.Context, work func(Writer) error) error
	// IsLedgerFile reports whether the file at path is a ledger of any format.
	IsLedgerFile(ctx context.Context, path string) bool
}

// DryRun is Write on a private copy of the ledger. It takes no write lock, and changes nothing.
func DryRun[T any](ctx context.Context, s *Service, work func(WriteTx) (T, error)) (T, error) {
	return Write(ctx, &Service{stock: s.stock, store: dryRunStore{s.store}}, work)
}

type dryRunStore struct{ Store }

func (s dryRunStore) Write(ctx context.Context, work func(Writer) error) error {
	return s.WriteTemporaryCopy(ctx, work)
}

// WriteBackup writes a backup of the ledger to output. It writes nothing unless the backup was made.
func (s *Service) WriteBackup(ctx context.Context, output io.Writer) error {
	directory, err := os.MkdirTemp("", "inventory-mcp-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(directory)
	path := filepath.Join(directory, "backup.db")
	if err := s.store.Backup(ctx, path); err != nil {
		return err
	}
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	_, err = io.Copy(output, file)
	return err
}

// IsLedgerFile reports whether the file at path is a ledger or a backup, of any format.
func (s *Service) IsLedgerFile(ctx context.Context, path string) bool {
	return s.store.IsLedgerFile(ctx, path)
}
