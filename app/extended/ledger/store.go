package ledger

import (
	"context"
	"iter"

	"inventory-mcp/app/extended/domain"
	"inventory-mcp/app/extended/stock"
)

// Store is the whole ledger.
type Store interface {
	stock.Store
	MaintenanceStore
	// ReadJournal runs work on one consistent state of the ledger.
	ReadJournal(ctx context.Context, work func(Journal) error) error
	// Write runs work in a write transaction, and commits if it succeeds.
	Write(ctx context.Context, work func(Writer) error) error
}

// Journal reads what a model may not, and what only writing needs.
type Journal interface {
	stock.Reader
	PartitionReader
	MergeReader
	StocktakeReader
	ImportReader

	GetEntry(id int64) (entry domain.Entry, found bool, err error)
	// GetNextEntryID and all after it are free.
	GetNextEntryID() (int64, error)
	// ScanEntries visits all entries up to a moment, in the order entered.
	ScanEntries(through domain.LocalDateTime, visit func(domain.Entry) error) error
	// ScanItemMovements visits an item's entries in a range that includes both ends, in the journal's order.
	ScanItemMovements(itemID int64, from, through domain.LocalDateTime, visit func(domain.Movement, domain.Source) error) error
	// GetLastImportedCount is the item's latest count from an items file that was not undone.
	GetLastImportedCount(itemID int64) (entry domain.Entry, found bool, err error)

	OrderJournal

	// CheckIntegrity lists faults in the file itself.
	CheckIntegrity() ([]string, error)
	// GetUseCounts is the stored number of items that were used on each date.
	GetUseCounts() (map[domain.Date]int64, error)
	// ListInconsistentOrders returns the orders whose stored open or closed status contradicts their deliveries.
	ListInconsistentOrders() ([]domain.PurchaseOrder, error)
}

// Writer writes within one transaction. It checks nothing: the rules are in this package.
type Writer interface {
	Journal
	CatalogWriter
	StocktakeWriter
	ImportWriter
	SaveSettings(settings domain.Settings) error
	// SaveItem assigns the ID of a new item, and stores the former name and SKU of a changed one.
	SaveItem(item *domain.Item) error

	AddEntries(entries iter.Seq[domain.Entry]) error
	// ReplaceDailyBalances replaces all of an item's days from a date on.
	ReplaceDailyBalances(itemID int64, from domain.Date, days []domain.DailyBalance) error
	DeleteDailyBalances() error

	OrderWriter
}
