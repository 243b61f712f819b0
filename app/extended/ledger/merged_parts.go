package ledger

import (
	"slices"

	"inventory-mcp/app/extended/domain"
)

// mergedParts tracks the stock of each item that a merged item consists of, by item ID, so that a count from
// before the merge sets only its own part. It is nil in a replay that contains no entry from before a merge.
//
// A part whose stock is unknown contributes its movements since the latest count of another part.
type mergedParts map[int64]*domain.Balance

// applyMovement applies movement to its part. It returns the movement as it affects the whole item,
// and the whole item's balance, which is nil if parts is.
func (parts mergedParts) applyMovement(itemID int64, movement domain.Movement) (domain.Movement, *domain.Balance) {
	if parts == nil {
		return movement, nil
	}
	partID := itemID
	if movement.Scope != nil {
		partID = movement.Scope.ItemID
	}
	if parts[partID] == nil {
		parts[partID] = &domain.Balance{}
	}
	part, wasKnown := parts[partID], parts.getTotal().Known
	if part.Apply(movement); !part.Known {
		part.Stock += movement.GetStockDelta()
	}
	if movement.Kind == domain.KindCount || part.Known && !wasKnown {
		for otherID, other := range parts {
			if !other.Known {
				other.Stock = 0
			}
			// The counted quantity includes every part that was merged by then.
			if movement.Kind == domain.KindCount && otherID != partID && (movement.Scope == nil || slices.Contains(movement.Scope.IncludedIDs, otherID)) {
				other.Known, part.Stock = true, part.Stock-other.Stock
			}
		}
	}
	total := parts.getTotal()
	if movement.Kind == domain.KindCount {
		movement.Quantity = total.Stock
	}
	return movement, &total
}

func (parts mergedParts) getTotal() (total domain.Balance) {
	for _, part := range parts {
		total.Stock, total.Known = total.Stock+part.Stock, total.Known || part.Known
	}
	if !total.Known {
		total.Stock = 0
	}
	return total
}

// setTotal overwrites the stock of balance with total, unless total is nil.
func setTotal(balance, total *domain.Balance) {
	if total != nil {
		balance.Stock, balance.Known = total.Stock, total.Known
	}
}
