package ledger

import (
	"context"

	"inventory-mcp/app/extended/domain"
	"inventory-mcp/app/extended/stock"
)

// HistoryPage is a page of an item's journal, newest first and with notes.
type HistoryPage struct {
	domain.ItemLabel
	Entries    []domain.Entry `json:"entries"`
	NextCursor string         `json:"next_cursor,omitempty"`
}

// GetHistory returns at most limit entries of the item, from cursor on.
func (s *Service) GetHistory(ctx context.Context, name, cursor string, limit int) (HistoryPage, error) {
	if limit < 1 {
		return HistoryPage{}, domain.Field("limit").NewError("value.below_one")
	}
	return Read(ctx, s, func(r ReadTx) (HistoryPage, error) {
		item, err := r.FindItem(name)
		if err != nil {
			return HistoryPage{}, err
		}
		page, err := r.GetMovementPage(item, cursor, limit)
		if err != nil {
			return HistoryPage{}, err
		}
		entries, err := stock.MapAll(page.Movements, func(movement domain.Movement) (domain.Entry, error) {
			entry, _, err := r.Journal.GetEntry(movement.ID)
			return entry, err
		})
		return HistoryPage{ItemLabel: domain.NewItemLabel(item), Entries: entries, NextCursor: page.NextCursor}, err
	})
}

// ScanMovements visits every entry with its item, in the order entered. The entries of a merged item are
// rewritten to give the same stock without the merge, which may take one more count at the end.
func (s *Service) ScanMovements(ctx context.Context, visit func(domain.Entry, domain.Item) error) error {
	_, err := Read(ctx, s, func(r ReadTx) (none struct{}, err error) {
		items, err := r.ListItems()
		if err != nil {
			return none, err
		}
		itemsByID := make(map[int64]domain.Item, len(items))
		for _, item := range items {
			itemsByID[item.ID] = item
		}
		flattener, lastID := mergeFlattener{tx: r, totalsByItem: map[int64]map[int64]domain.Decimal{}}, int64(0)
		nextID, err := r.Journal.GetNextEntryID()
		if err != nil {
			return none, err
		}
		reportProgress := stock.GetProgressFunc(ctx)
		err = r.Journal.ScanEntries(r.Calendar.Horizon.EndOfDay(), func(entry domain.Entry) error {
			item, found := itemsByID[entry.ItemID]
			if !found {
				return domain.NewError("ledger_damaged", "ledger.entry_without_item", entry.ID)
			}
			if err := flattener.flattenEntry(&entry); err != nil {
				return err
			}
			lastID = entry.ID
			reportProgress(lastID, nextID)
			return visit(entry, item)
		})
		for _, count := range flattener.closingCounts {
			if lastID++; err == nil {
				count.ID = lastID
				err = visit(count, itemsByID[count.ItemID])
			}
		}
		return none, err
	})
	return err
}
