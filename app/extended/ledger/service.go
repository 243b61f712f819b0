// Package ledger appends to the journal, and provides the transactions of all writing services.
package ledger

import (
	"context"

	"inventory-mcp/app/extended/stock"
)

// Service writes to one ledger. It is safe for concurrent use.
type Service struct {
	stock *stock.Service
	store Store
}

// NewService returns a service over store.
func NewService(store Store, stockService *stock.Service) *Service {
	return &Service{stock: stockService, store: store}
}

// ReadTx is a read transaction, which sees one consistent state of the ledger.
type ReadTx struct {
	*stock.View
	Journal Journal
}

// WriteTx is a write transaction. Its Calendar is the one at the start of the transaction.
type WriteTx struct {
	ReadTx
	Writer Writer
}

// Read returns the result of work, which runs in a read transaction.
func Read[T any](ctx context.Context, s *Service, work func(ReadTx) (T, error)) (result T, err error) {
	err = s.store.ReadJournal(ctx, func(journal Journal) error {
		view, err := s.stock.NewSharedView(journal)
		if err == nil {
			result, err = work(ReadTx{view, journal})
		}
		return err
	})
	return result, err
}

// Write runs work in a write transaction, and commits it unless work returns an error.
func Write[T any](ctx context.Context, s *Service, work func(WriteTx) (T, error)) (result T, err error) {
	err = s.store.Write(ctx, func(writer Writer) error {
		view, err := s.stock.NewView(writer)
		if err == nil {
			result, err = work(WriteTx{ReadTx{view, writer}, writer})
		}
		return err
	})
	return result, err
}
