package importer

import (
	"slices"

	"inventory-mcp/app/extended/domain"
	"inventory-mcp/app/extended/i18n"
	"inventory-mcp/app/extended/ledger"
)

// MaxListedRows is the maximum length of each list in a result.
const MaxListedRows = 100

// Result reports what a file changed in the ledger.
type Result struct {
	// ImportID is zero in a dry run.
	ImportID int64 `json:"import_id,omitzero"`
	DryRun   bool  `json:"dry_run"`
	StockEffects
	// Added, Changed and Unchanged are items. Renamed are the changed items whose name changed.
	Added     RowList `json:"items_added"`
	Changed   RowList `json:"items_changed"`
	Renamed   RowList `json:"items_renamed"`
	Unchanged int     `json:"items_unchanged"`
	// Counted are the quantities of an items file that became counts, and NotRecounted those that were not edited.
	Counted      RowList `json:"counts"`
	NotRecounted RowList `json:"not_recounted"`
	// Movements is the number of entries that the rows of a movements file added.
	Movements int `json:"movements_added"`
	// Repeated are the rows that the ledger already has.
	Repeated RowList `json:"movements_already_there"`
	// Replaced are the entries of earlier imports that the file voided.
	Replaced RowList `json:"rows_replaced"`
	// Notes concern the file as a whole.
	Notes []i18n.Message `json:"notes"`
}

// StockEffects reports how added entries changed stock and orders.
type StockEffects struct {
	Stock StockChangeList `json:"stock_changes"`
	// Absorbed are the new rows that precede an existing count, and so do not change today's stock.
	Absorbed RowList `json:"rows_absorbed"`
	// Filled are the orders that new receipts filled.
	Filled RowList `json:"orders_filled"`
	// Negative are the items whose stock is below zero, or was at the close of a day.
	Negative RowList `json:"negative_stock"`
}

// HasChanges reports whether the file changed an item or added an entry.
func (r Result) HasChanges() bool { return r.getTotals() != domain.ImportTotals{} }

func (r Result) getTotals() domain.ImportTotals {
	return domain.ImportTotals{
		ItemsAdded: r.Added.Count, ItemsChanged: r.Changed.Count, Counts: r.Counted.Count,
		MovementsAdded: r.Movements, RowsReplaced: r.Replaced.Count,
	}
}

// RowList is a number of rows, with the first MaxListedRows of them.
type RowList struct {
	Count int       `json:"count"`
	First []RowNote `json:"first,omitempty"`
}

// RowNote describes the effect of one row. Row is zero if no row of the file corresponds to it.
type RowNote struct {
	Row    int          `json:"row"`
	Name   string       `json:"name"`
	Detail i18n.Message `json:"detail,omitzero"`
}

// addRow counts a row, and lists it if it is among the MaxListedRows lowest row numbers.
func (l *RowList) addRow(row int, name string, detail i18n.Message) {
	l.Count++
	index := len(l.First)
	for index > 0 && l.First[index-1].Row > row {
		index--
	}
	if index < MaxListedRows {
		l.First = slices.Insert(l.First[:min(len(l.First), MaxListedRows-1)], index, RowNote{Row: row, Name: name, Detail: detail})
	}
}

// StockChangeList is the number of items whose stock changed, with the first MaxListedRows of them.
type StockChangeList struct {
	Count int               `json:"count"`
	First []ItemStockChange `json:"first,omitempty"`
}

// ItemStockChange is an item's stock today, before and after an import.
type ItemStockChange struct {
	domain.ItemLabel
	ledger.StockChange
}

// Describe returns text such as "100 → 73 kg".
func (c ItemStockChange) Describe() i18n.Message {
	before, after := i18n.NewMessage("import.unknown"), i18n.NewMessage("import.unknown")
	if c.Before != nil {
		before = i18n.NewValueMessage(*c.Before)
	}
	if c.After != nil {
		after = c.After.WithUnit(c.Unit)
	}
	return i18n.NewMessage("import.change", before, after)
}
