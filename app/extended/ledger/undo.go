package ledger

import (
	"context"
	"slices"

	"inventory-mcp/app/extended/domain"
	"inventory-mcp/app/extended/stock"
)

// UndoEntry voids an entry: stock and statistics become what they would have been without it.
func (s *Service) UndoEntry(ctx context.Context, entryID int64, note string, force bool) (MovementResult, error) {
	return Write(ctx, s, func(w WriteTx) (MovementResult, error) { return w.UndoEntry(entryID, note, force) })
}

// UndoEntries voids all of the entries, the last one first, or none.
func (s *Service) UndoEntries(ctx context.Context, entryIDs []int64, force bool) ([]MovementResult, error) {
	entryIDs = slices.Clone(entryIDs)
	slices.Reverse(entryIDs)
	return Write(ctx, s, func(w WriteTx) ([]MovementResult, error) {
		return stock.MapAll(entryIDs, func(entryID int64) (MovementResult, error) { return w.UndoEntry(entryID, "", force) })
	})
}

// UndoEntry is Service.UndoEntry within a transaction.
func (w WriteTx) UndoEntry(entryID int64, note string, force bool) (MovementResult, error) {
	target, found, err := w.Journal.GetEntry(entryID)
	switch {
	case err != nil:
		return MovementResult{}, err
	case !found || target.At.Date() > w.Calendar.Horizon:
		return MovementResult{}, domain.NewError("entry_not_found", "ledger.entry_not_found", entryID)
	case target.Kind == domain.KindUndo:
		return MovementResult{}, domain.NewInputError("ledger.undo_of_undo", entryID, target.Reverses)
	case target.Undone:
		return MovementResult{}, domain.NewError("already_undone", "ledger.already_undone", entryID)
	}
	item, err := w.RequireItem(target.ItemID)
	if err != nil {
		return MovementResult{}, err
	}
	undo := domain.Movement{At: max(w.Calendar.Now(), target.At), Kind: domain.KindUndo, Quantity: target.Quantity, Reverses: entryID}
	result, err := w.AppendEntry(item, domain.Entry{Movement: undo, Note: note}, target.At.Date(), force)
	if err == nil {
		result.Reopened, err = w.ReverseReceipt(item, entryID)
	}
	return result, err
}
