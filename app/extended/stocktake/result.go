package stocktake

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"inventory-mcp/app/extended/domain"
	"inventory-mcp/app/extended/ledger"
)

// SaveDraft records each line of the draft as a count, in one transaction, and returns the number of counts.
// The lines replace the last saved stocktake. An empty draft changes nothing.
func (s *Service) SaveDraft(ctx context.Context) (lineCount int, _ error) {
	return ledger.Write(ctx, s.ledger, func(w ledger.WriteTx) (int, error) {
		lines, err := w.Journal.ListStocktakeLines(false)
		if err != nil || len(lines) == 0 {
			return 0, err
		}
		if err := errors.Join(w.Writer.DeleteStocktakeLines(false, 0), w.Writer.DeleteStocktakeLines(true, 0)); err != nil {
			return 0, err
		}
		for _, line := range lines {
			// A change of time zone can put a line's time, and the item's entries, after today.
			// The zero TimeInput records the count after those entries.
			var countedAt domain.TimeInput
			if line.CountedAt.Date() <= w.Calendar.Today {
				countedAt.At = line.CountedAt
			}
			// Force allows later use to exceed the count.
			entry, err := w.RecordMovement(ledger.MovementRequest{
				Name: domain.Item{ID: line.ItemID}.Ref(), Kind: domain.KindCount, Quantity: line.Quantity,
				When: countedAt, Force: true,
			}, 0)
			if err != nil {
				return 0, err
			}
			// A count that a later one absorbs changes no stock, which must not be shown as a match.
			if line.EntryID = entry.ID; entry.Before != nil && entry.After != nil && entry.AbsorbedBy == nil {
				line.BookQuantity = new(line.Quantity - (*entry.After - *entry.Before))
			}
			if err := w.Writer.SaveStocktakeLine(line); err != nil {
				return 0, err
			}
		}
		return len(lines), nil
	})
}

// Result is the last saved stocktake.
type Result struct {
	// ID is zero if there is none.
	ID int64
	// Differences are the counts that changed an item's stock or made it known, in catalog order.
	Differences    []Difference
	UnchangedCount int
	// TotalCost is the sum over the differences that have a cost.
	TotalCost domain.Money
}

// Difference is a saved count with its item.
type Difference struct {
	domain.StocktakeLine
	Item domain.Item
	// Change is the counted quantity minus BookQuantity, and Cost is Change at the item's cost. Nil means unknown.
	Change *domain.Decimal
	Cost   *domain.Money
}

// IsSurplus reports whether the counted quantity exceeds the book quantity.
func (d Difference) IsSurplus() bool { return d.Change != nil && *d.Change > 0 }

// GetResult returns the last saved stocktake.
func (s *Service) GetResult(ctx context.Context) (Result, error) {
	return ledger.Read(ctx, s.ledger, func(r ledger.ReadTx) (Result, error) {
		lines, linesErr := r.Journal.ListStocktakeLines(true)
		items, itemsErr := r.GetAllItems()
		result, differences := Result{ID: getStocktakeID(lines)}, map[int64]domain.StocktakeLine{}
		for _, line := range lines {
			if line.BookQuantity != nil && *line.BookQuantity == line.Quantity {
				result.UnchangedCount++
			} else {
				differences[line.ItemID] = line
			}
		}
		for _, item := range items {
			if line, found := differences[item.ID]; found {
				difference := newDifference(line, item)
				result.Differences = append(result.Differences, difference)
				result.TotalCost = result.TotalCost.Add(*cmp.Or(difference.Cost, new(domain.Money)))
			}
		}
		return result, errors.Join(linesErr, itemsErr)
	})
}

func newDifference(line domain.StocktakeLine, item domain.Item) Difference {
	difference := Difference{StocktakeLine: line, Item: item}
	if line.BookQuantity != nil {
		difference.Change = new(line.Quantity - *line.BookQuantity)
	}
	if difference.Change != nil && item.Cost != nil {
		if cost, isInRange := difference.Change.Multiply(*item.Cost); isInRange {
			difference.Cost = new(domain.Money(cost))
		}
	}
	return difference
}

// UndoResult voids the counts of the last saved stocktake, which must have id, and returns their number.
// Each goes back to the draft, unless the draft has a newer line for its item. See ledger.MovementRequest for force.
func (s *Service) UndoResult(ctx context.Context, id int64, force bool) (undoneCount int, _ error) {
	return ledger.Write(ctx, s.ledger, func(w ledger.WriteTx) (undoneCount int, _ error) {
		savedLines, savedErr := w.Journal.ListStocktakeLines(true)
		draftLines, draftErr := w.Journal.ListStocktakeLines(false)
		if err := errors.Join(savedErr, draftErr); err != nil {
			return 0, err
		}
		if id == 0 || id != getStocktakeID(savedLines) {
			return 0, domain.NewError("stocktake_not_latest", "stocktake.not_latest")
		}
		var restoredLines []domain.StocktakeLine
		for _, line := range savedLines {
			_, err := w.UndoEntry(line.EntryID, "", force)
			if domain.GetCode(err) == "already_undone" {
				continue
			} else if err != nil {
				return 0, err
			}
			line.EntryID, line.BookQuantity = 0, nil
			restoredLines = append(restoredLines, line)
		}
		for _, line := range slices.Concat(restoredLines, draftLines) {
			if err := w.Writer.SaveStocktakeLine(line); err != nil {
				return 0, err
			}
		}
		return len(restoredLines), w.Writer.DeleteStocktakeLines(true, 0)
	})
}
