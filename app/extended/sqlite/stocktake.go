package sqlite

import "inventory-mcp/app/extended/domain"

func (t *tx) ListStocktakeLines(isSaved bool) ([]domain.StocktakeLine, error) {
	return queryAll(t, func(line *domain.StocktakeLine) []any {
		return []any{&line.ItemID, &line.Quantity, &line.CountedAt, &line.EntryID, &line.BookQuantity}
	}, `SELECT item_id, quantity, counted_at, entry_id, book_quantity FROM stocktake_lines CROSS JOIN items ON items.id = item_id
		WHERE is_saved = ? AND NOT removed ORDER BY item_id`, isSaved)
}

func (t *tx) SaveStocktakeLine(line domain.StocktakeLine) error {
	return t.exec("REPLACE INTO stocktake_lines VALUES (?, ?, ?, ?, ?, ?)",
		line.EntryID != 0, line.ItemID, line.Quantity, line.CountedAt, line.EntryID, line.BookQuantity)
}

func (t *tx) DeleteStocktakeLines(isSaved bool, itemID int64) error {
	if itemID == 0 {
		return t.exec("DELETE FROM stocktake_lines WHERE is_saved = ?", isSaved)
	}
	return t.exec("DELETE FROM stocktake_lines WHERE is_saved = ? AND item_id = ?", isSaved, itemID)
}
