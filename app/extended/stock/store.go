package stock

import (
	"context"

	"inventory-mcp/app/extended/domain"
)

// Store is all that a model's requests can read.
type Store interface {
	// GetRevision changes with every write, by any process.
	GetRevision(ctx context.Context) (int64, error)
	// Read runs work on one consistent state of the ledger.
	Read(ctx context.Context, work func(Reader) error) error
}

// Reader reads within one transaction.
type Reader interface {
	CatalogReader
	UseHistoryReader
	GetRevision() (int64, error)
	// ReadConcurrently calls work with this reader and, at the same time, with any number of others on the same revision.
	ReadConcurrently(work func(Reader))
	GetSettings() (domain.Settings, error)
	// ListUseDates returns the dates with a use of any item, in order.
	ListUseDates() ([]domain.Date, error)

	// ListItems returns all items, ordered by name.
	ListItems() ([]domain.Item, error)
	GetItem(id int64) (item domain.Item, found bool, err error)
	// FindItemsByKey finds items by a folded name or SKU or, failing that, by a former one.
	FindItemsByKey(key string) ([]domain.Item, error)
	// GetItemRevisions maps each item's ID to a number that changes with any write to its fields, entries, orders or proposals.
	GetItemRevisions() (map[int64]int64, error)

	// ListDailyBalances returns the item's balances in [from, through], in order.
	ListDailyBalances(itemID int64, from, through domain.Date) ([]domain.DailyBalance, error)
	// GetLastDailyBalance returns the item's latest balance up to through, or zero if there is none.
	GetLastDailyBalance(itemID int64, through domain.Date) (domain.DailyBalance, error)
	// ListMovements returns the item's entries before the journal position before, newest first.
	ListMovements(itemID int64, before domain.Movement, limit int) ([]domain.Movement, error)

	OrderReader
}
