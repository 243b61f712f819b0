package ledger

import "inventory-mcp/app/extended/domain"

// MergeReader reads the history of merges, within one transaction.
type MergeReader interface {
	// ListMergedItemIDs returns the items that were merged into itemID, directly or not.
	ListMergedItemIDs(itemID int64) ([]int64, error)
	// GetLastMergeDate returns the last date that an entry from before the item's merges can have, or zero.
	GetLastMergeDate(itemID int64) (domain.Date, error)
}

// CatalogWriter writes the records that accompany items, within one transaction.
type CatalogWriter interface {
	// RemoveItem hides the item and its entries from every read, and frees its name and SKU.
	RemoveItem(itemID int64) error
	// TransformItem multiplies the item's quantities by factor and, if intoItemID is another item, moves its
	// records there and removes it. No entry of the item is dated after date. Daily balances are not updated.
	TransformItem(itemID, intoItemID int64, factor domain.Factor, date domain.Date) error
	ReplaceCostChanges(itemID int64, changes []domain.CostChange) error
	SaveSupplier(supplier domain.Supplier) error
	// AddPlannedDemand sets demand.ID.
	AddPlannedDemand(demand *domain.PlannedDemand) error
	DeletePlannedDemand(demand domain.PlannedDemand) error
}
