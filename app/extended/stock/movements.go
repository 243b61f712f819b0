package stock

import (
	"context"
	"fmt"

	"inventory-mcp/app/extended/domain"
)

// MovementPage is a page of an item's journal, newest first and without notes.
type MovementPage struct {
	Name       string            `json:"name"`
	SKU        string            `json:"sku,omitempty"`
	Unit       string            `json:"unit,omitempty"`
	Movements  []domain.Movement `json:"movements"`
	NextCursor string            `json:"next_cursor,omitempty"`
}

// movementCursorFormat encodes a position in the journal, so new entries never shift a page.
const movementCursorFormat = "%d.%d"

// ListMovements returns a page of an item's journal.
func (s *Service) ListMovements(ctx context.Context, name, cursor string) (MovementPage, error) {
	return QueryItem(ctx, s, name, func(view *View, item domain.Item) (MovementPage, error) {
		return view.GetMovementPage(item, cursor, MaxPageRows)
	})
}

// GetMovementPage returns at most limit movements, from cursor on.
func (v *View) GetMovementPage(item domain.Item, cursor string, limit int) (MovementPage, error) {
	before := v.GetJournalEnd()
	if cursor != "" {
		if _, err := fmt.Sscanf(cursor, movementCursorFormat, &before.At, &before.ID); err != nil || v.GetJournalEnd().IsBefore(before) {
			return MovementPage{}, errCursor
		}
	}
	movements, err := v.ListMovements(item.ID, before, limit+1)
	page := MovementPage{Name: item.Name, SKU: item.SKU, Unit: item.Unit, Movements: movements}
	if len(movements) > limit {
		last := movements[limit-1]
		page.Movements, page.NextCursor = movements[:limit], fmt.Sprintf(movementCursorFormat, int64(last.At), last.ID)
	}
	return page, err
}
