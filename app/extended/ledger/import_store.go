package ledger

import "inventory-mcp/app/extended/domain"

// ImportReader reads the records of imports.
type ImportReader interface {
	// ListImports returns all imports, newest first.
	ListImports() ([]domain.Import, error)
	ListImportItems(importID int64) ([]domain.ImportItem, error)
	// ListDependentImports returns the imports that matched or replaced rows of importID and are not undone, newest first.
	ListDependentImports(importID int64) ([]int64, error)
	// ListRowBatches returns the batches of an item, and of the items merged into it, that
	// may have a row in the inclusive date range. They are in the order of insertion.
	ListRowBatches(itemID int64, from, through domain.Date) ([]domain.RowBatch, error)
	// ListEntriesInRange returns the entries whose IDs are in the inclusive range, in ID order.
	ListEntriesInRange(firstID, lastID int64) ([]domain.Entry, error)
	// GetReinstatedEntries maps each voided entry that was reinstated to its copy.
	GetReinstatedEntries() (map[int64]int64, error)
	// HasUnitConversion reports whether a conversion or a merge has scaled quantities into the item.
	HasUnitConversion(itemID int64) (bool, error)
	GetLatestTransformationID() (int64, error)
	// GetConversionFactor returns the product of the factors applied to an item after transformationID, which is 1 if there is none.
	GetConversionFactor(itemID, transformationID int64) (domain.Factor, error)
	// ListMergedItemKeys returns the keys that each item had when it was merged into another.
	ListMergedItemKeys() ([]domain.ItemKeys, error)
	// IsItemUsed reports whether anything but the entries of undone imports refers to the item.
	IsItemUsed(itemID int64) (bool, error)
}

// ImportWriter writes the records of imports.
type ImportWriter interface {
	// SaveImport inserts or updates record, and assigns the ID of a new one.
	SaveImport(record *domain.Import) error
	AddImportItem(importID int64, item domain.ImportItem) error
	AddImportDependency(importID, earlierImportID int64) error
	AddRowBatch(batch domain.RowBatch) error
	AddReplacedRow(importID, batchID int64, rowIndex int) error
	AddReinstatedEntry(entryID, copyID int64) error
	// DeleteImportRows deletes the items, dependencies, row batches and replacements of an import, and keeps its record.
	DeleteImportRows(importID int64) error
	// UpdateImportedThrough derives Item.ImportedThrough of every item from the imports that are not undone.
	UpdateImportedThrough() error
	// TransferItemCreation marks every import that names the item as its creator, so that the undo of the last one can remove it.
	TransferItemCreation(itemID int64) error
	// EraseItem is RemoveItem, and also overwrites the item's name and SKU, which may be a product's that was imported without recipes.
	EraseItem(itemID int64) error
	DeleteFormerKey(itemID int64, key string) error
}
