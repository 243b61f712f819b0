package ledger

import (
	"errors"

	"inventory-mcp/app/extended/domain"
	"inventory-mcp/app/extended/i18n"
)

// CountRelation explains how a new entry and the item's counts affect each other.
type CountRelation struct {
	// AbsorbedBy is the first count after the new movement. The movement does not change the stock from there on.
	AbsorbedBy *domain.Movement `json:"absorbed_by,omitempty"`
	// TakenFrom is the last count before the new movement, if that is on the same day.
	TakenFrom *domain.Movement `json:"taken_from,omitempty"`
	// Notes state the above, and what else may be unexpected about the entry's position in time.
	Notes []i18n.Message `json:"notes,omitempty"`
}

var errScanComplete = errors.New("the scan is complete")

// findCountRelation compares movement, which is not stored yet, with the item's entries from its day to the next count.
func (r ReadTx) findCountRelation(item domain.Item, movement domain.Movement, projection *Projection) (relation CountRelation, _ error) {
	if movement.Kind == domain.KindUndo {
		return relation, nil
	}
	var previousCount, nextCount *domain.Movement
	earlierCount, laterCount := 0, 0
	err := r.Journal.ScanItemMovements(item.ID, movement.At.Date().StartOfDay(), domain.MaxDateTime, func(other domain.Movement, _ domain.Source) error {
		switch isEarlier := other.IsBefore(movement); {
		case !other.IsEffective():
		case other.Kind == domain.KindCount && isEarlier:
			previousCount, earlierCount = new(other), 0
		case other.Kind == domain.KindCount:
			nextCount = new(other)
			return errScanComplete
		case isEarlier:
			earlierCount++
		default:
			laterCount++
		}
		return nil
	})
	if err != nil && !errors.Is(err, errScanComplete) {
		return relation, err
	}
	addNote := func(key string, args ...any) { relation.Notes = append(relation.Notes, i18n.NewMessage(key, args...)) }
	switch {
	case nextCount != nil:
		relation.AbsorbedBy = nextCount
		addNote("ledger.absorbed_by_count", describeCount(*nextCount, item.Unit))
	case movement.Kind == domain.KindCount:
		if earlierCount > 0 && movement.At.Date() < r.Calendar.Today {
			addNote("ledger.count_includes_movements", earlierCount, movement.At.Date())
		}
		if laterCount > 0 {
			addNote("ledger.count_precedes_movements", laterCount, describeCount(movement, item.Unit))
		}
	case previousCount != nil:
		relation.TakenFrom = previousCount
		addNote("ledger.follows_count", describeCount(*previousCount, item.Unit))
	}
	if projection.Before.Known && !projection.After.Known {
		addNote("ledger.precedes_known_stock", movement.At.Date(), projection.Before.Since, movement.ID)
	}
	return relation, nil
}

func describeCount(count domain.Movement, unit string) i18n.Message {
	date := count.At.Date()
	if count.At == date.StartOfDay() || count.At == date.EndOfDay() {
		return i18n.NewMessage("ledger.count_on_date", count.Quantity.WithUnit(unit), date, count.ID)
	}
	return i18n.NewMessage("ledger.count_at_time", count.Quantity.WithUnit(unit), date, count.At.Time().Format("15:04"), count.ID)
}
