package stock

import "inventory-mcp/app/extended/domain"

// CatalogReader reads the records that accompany items, within one transaction.
type CatalogReader interface {
	// GetFormerKeys maps each former case-folded name or SKU to the items that had it.
	GetFormerKeys() (map[string][]int64, error)
	// ListSuppliers returns the suppliers that have stored terms.
	ListSuppliers() ([]domain.Supplier, error)
	// ListPlannedDemand returns past and future planned demand by date. itemID 0 selects all items.
	ListPlannedDemand(itemID int64) ([]domain.PlannedDemand, error)
	// ListCostChanges returns the item's cost history, oldest first.
	ListCostChanges(itemID int64) ([]domain.CostChange, error)
	// ScanPeriodBalances visits every item with its last day before since, which may be zero, and its days from
	// since through until. days is valid only during the call.
	ScanPeriodBalances(since, until domain.Date, visit func(itemID int64, opening domain.DailyBalance, days []domain.DailyBalance) error) error
	// GetLatestWriteTime returns the latest time, up to notAfter, at which an entry, order or proposal was made.
	GetLatestWriteTime(notAfter domain.LocalDateTime) (domain.LocalDateTime, error)
}
