// Package stocktake collects the counts of many items in a stored draft, and saves them to the journal together.
// Each count keeps the time at which it was entered, so movements recorded while the draft is open apply after it.
package stocktake

import (
	"context"
	"errors"

	"inventory-mcp/app/extended/domain"
	"inventory-mcp/app/extended/ledger"
)

// Service is safe for concurrent use.
type Service struct{ ledger *ledger.Service }

// NewService returns a service that reads and writes through ledgerService.
func NewService(ledgerService *ledger.Service) *Service { return &Service{ledger: ledgerService} }

// Draft is the stocktake in progress.
type Draft struct {
	Lines []domain.StocktakeLine
	// LastSavedID is the Result.ID of the last saved stocktake, or zero.
	LastSavedID int64
}

// GetDraft returns the stocktake in progress, which may have no lines.
func (s *Service) GetDraft(ctx context.Context) (Draft, error) {
	return ledger.Read(ctx, s.ledger, func(r ledger.ReadTx) (draft Draft, _ error) {
		savedLines, err := r.Journal.ListStocktakeLines(true)
		if err == nil {
			draft.LastSavedID = getStocktakeID(savedLines)
			draft.Lines, err = r.Journal.ListStocktakeLines(false)
		}
		return draft, err
	})
}

// getStocktakeID returns the largest entry ID among lines.
func getStocktakeID(lines []domain.StocktakeLine) (id int64) {
	for _, line := range lines {
		id = max(id, line.EntryID)
	}
	return id
}

// Change sets or removes the draft's line for one item.
type Change struct {
	ItemID int64
	// Quantity is nil to remove the line.
	Quantity *domain.Decimal
	// Unit is the unit that the user saw. The change is invalid if the item now has another.
	Unit string
}

// UpdateDraft applies the valid changes, and returns the error of each invalid one by item ID.
// lastSavedID is that of the Draft on which the changes are based. If a stocktake was saved
// since then, a change that it already contains is a repeated request, and is ignored.
func (s *Service) UpdateDraft(ctx context.Context, lastSavedID int64, changes []Change) (map[int64]error, error) {
	if len(changes) == 0 {
		return nil, nil
	}
	return ledger.Write(ctx, s.ledger, func(w ledger.WriteTx) (map[int64]error, error) {
		draftLines, draftErr := w.Journal.ListStocktakeLines(false)
		savedLines, savedErr := w.Journal.ListStocktakeLines(true)
		if err := errors.Join(draftErr, savedErr); err != nil {
			return nil, err
		}
		storedQuantities := map[int64]domain.Decimal{}
		for _, line := range append(savedLines, draftLines...) {
			if line.EntryID == 0 || line.EntryID > lastSavedID {
				storedQuantities[line.ItemID] = line.Quantity
			}
		}
		errorsByItemID := map[int64]error{}
		for _, change := range changes {
			if stored, found := storedQuantities[change.ItemID]; found && change.Quantity != nil && *change.Quantity == stored {
				continue
			}
			if err := applyChange(w, change); domain.GetCode(err) == domain.CodeInvalidInput {
				errorsByItemID[change.ItemID] = err
			} else if err != nil {
				return nil, err
			}
		}
		return errorsByItemID, nil
	})
}

func applyChange(w ledger.WriteTx, change Change) error {
	item, found, err := w.GetItem(change.ItemID)
	switch {
	case err != nil || !found && change.Quantity == nil:
		return err
	case !found:
		return domain.NewInputError("stocktake.item_removed")
	case change.Quantity == nil:
		return w.Writer.DeleteStocktakeLines(false, item.ID)
	case !domain.IsSameUnit(change.Unit, item.Unit):
		return domain.NewInputError("stocktake.unit_changed", change.Unit, item.Unit)
	}
	line := domain.StocktakeLine{ItemID: item.ID, Quantity: *change.Quantity}
	if err := domain.FieldQuantity.ValidateQuantity(line.Quantity); err != nil {
		return err
	}
	if line.CountedAt, err = w.ResolveTime(item.ID, domain.KindCount, domain.TimeInput{}); err != nil {
		return err
	}
	return w.Writer.SaveStocktakeLine(line)
}

// DiscardDraft deletes every line of the draft.
func (s *Service) DiscardDraft(ctx context.Context) error {
	_, err := ledger.Write(ctx, s.ledger, func(w ledger.WriteTx) (none struct{}, _ error) {
		return none, w.Writer.DeleteStocktakeLines(false, 0)
	})
	return err
}
