package ledger

import "inventory-mcp/app/extended/domain"

// mergeFlattener rewrites the entries of merged items so that they give the same stock in a ledger that has no record of the merge.
type mergeFlattener struct {
	tx ReadTx
	// totalsByItem has, for each merged item seen so far, the whole item's stock after each count, by entry ID.
	totalsByItem map[int64]map[int64]domain.Decimal
	// closingCounts state the stock of the items for which the rewritten entries do not determine it. They have no IDs.
	closingCounts []domain.Entry
}

// flattenEntry replaces the quantity of a count from before a merge with the whole item's stock at that time.
func (f *mergeFlattener) flattenEntry(entry *domain.Entry) (err error) {
	if entry.Scope == nil {
		return nil
	}
	totals, found := f.totalsByItem[entry.ItemID]
	if !found {
		totals, err = f.replayItem(entry.ItemID)
		f.totalsByItem[entry.ItemID] = totals
	}
	if total, isCount := totals[entry.ID]; isCount {
		entry.Quantity = total
	}
	return err
}

func (f *mergeFlattener) replayItem(itemID int64) (map[int64]domain.Decimal, error) {
	totals, parts := map[int64]domain.Decimal{}, mergedParts{}
	var flatBalance domain.Balance
	var lastTime domain.LocalDateTime
	err := f.tx.Journal.ScanItemMovements(itemID, 0, f.tx.Calendar.Horizon.EndOfDay(), func(movement domain.Movement, _ domain.Source) error {
		if movement.IsEffective() {
			combined, _ := parts.applyMovement(itemID, movement)
			flatBalance.Apply(combined)
			if lastTime = movement.At; movement.Kind == domain.KindCount {
				totals[movement.ID] = combined.Quantity
			}
		}
		return nil
	})
	if total := parts.getTotal(); total.Known && !flatBalance.Known {
		f.closingCounts = append(f.closingCounts, domain.Entry{ItemID: itemID, At: lastTime, Kind: domain.KindCount, Quantity: total.Stock})
	}
	return totals, err
}
