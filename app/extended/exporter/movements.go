package exporter

import (
	"context"
	"errors"
	"iter"

	"inventory-mcp/app/extended/domain"
	"inventory-mcp/app/extended/tabular"
)

var errIterationStopped = errors.New("the consumer stopped the iteration")

// iterateMovementRows yields every entry in the order of its ID, with the values of domain.MovementColumns.
func (s *Service) iterateMovementRows(ctx context.Context) iter.Seq2[[]tabular.Value, error] {
	return func(yield func([]tabular.Value, error) bool) {
		var row []tabular.Value
		err := s.ledger.ScanMovements(ctx, func(entry domain.Entry, item domain.Item) error {
			if row = appendMovementValues(row[:0], entry, item); !yield(row, nil) {
				return errIterationStopped
			}
			return ctx.Err()
		})
		if err != nil && !errors.Is(err, errIterationStopped) {
			yield(nil, err)
		}
	}
}

func appendMovementValues(row []tabular.Value, entry domain.Entry, item domain.Item) []tabular.Value {
	// An import reads a row that has an id and a date with no time as midnight.
	date := tabular.NewDateTime(entry.At)
	if entry.At == entry.At.Date().StartOfDay() {
		date = tabular.NewDate(entry.At.Date())
	}
	var shortfall, reverses tabular.Value
	if entry.Shortfall != 0 {
		shortfall = tabular.NewDecimal(&entry.Shortfall)
	}
	if entry.Reverses != 0 {
		reverses = tabular.NewInteger(entry.Reverses)
	}
	return append(row,
		date, tabular.NewText(item.SKU), tabular.NewText(item.Name), tabular.NewText(entry.Kind.String()),
		tabular.NewDecimal(&entry.Quantity), shortfall, tabular.NewText(entry.Note), tabular.NewInteger(entry.ID), reverses,
		tabular.NewDecimal(entry.UnitCost), tabular.NewDate(entry.Expires), tabular.NewText(entry.Reason))
}
