package proposals

import (
	"slices"

	"inventory-mcp/app/extended/domain"
	"inventory-mcp/app/extended/i18n"
	"inventory-mcp/app/extended/stock"
)

// DescribePlannedDemand returns the warning for a demand line of item on a date
// that already has planned demand, or zero if date has none.
func DescribePlannedDemand(view *stock.View, item domain.Item, date domain.Date) (i18n.Message, error) {
	demands, err := view.ListPlannedDemand(item.ID)
	var total domain.Decimal
	for _, demand := range demands {
		if demand.Date == date {
			total = min(total+demand.Quantity, domain.MaxDecimal)
		}
	}
	if total == 0 {
		return i18n.Message{}, err
	}
	return i18n.NewMessage("proposal.demand_already_planned", item.Name, total.WithUnit(item.Unit), date), err
}

// DescribeSharedName returns the warning for a change that gives item the name of another item, or zero if it does not.
func DescribeSharedName(view *stock.View, item, changed domain.Item) (i18n.Message, error) {
	nameKey := domain.GetItemKeys(changed).Name
	if item.ID == 0 || nameKey == domain.GetItemKeys(item).Name {
		return i18n.Message{}, nil
	}
	others, err := view.FindItemsByKey(nameKey)
	if !slices.ContainsFunc(others, func(other domain.Item) bool { return !other.Archived && domain.GetItemKeys(other).Name == nameKey }) {
		return i18n.Message{}, err
	}
	return i18n.NewMessage("proposal.shared_name", changed.Name), err
}

// addShortfallWarnings warns of each item whose lines have a shortfall today and no count, but leave book stock.
// Advice would otherwise rely on stock that the shortfall shows to be absent.
func (tx *submission) addShortfallWarnings(lines []domain.ProposalLine) error {
	for index, line := range lines {
		isFirstShortfall := slices.IndexFunc(lines, func(other domain.ProposalLine) bool {
			return other.ItemID == line.ItemID && tx.hasShortfallToday(other)
		}) == index
		if !isFirstShortfall {
			continue
		}
		balance, err := tx.GetLastDailyBalance(line.ItemID, tx.Calendar.Horizon)
		if err != nil {
			return err
		}
		remaining, hasOtherKind := balance.Stock, false
		for _, other := range lines {
			if movement, exists := other.GetMovement(); exists && other.ItemID == line.ItemID {
				remaining -= movement.Quantity
				hasOtherKind = hasOtherKind || movement.Kind != domain.KindUse && movement.Kind != domain.KindWaste || other.Replaces != 0
			}
		}
		if !balance.Known || remaining <= 0 || hasOtherKind {
			continue
		}
		item, err := tx.RequireItem(line.ItemID)
		if err != nil {
			return err
		}
		tx.addWarning(i18n.NewMessage("proposal.shortfall_with_stock", item.Name, remaining.WithUnit(item.Unit)))
	}
	return nil
}

func (tx *submission) hasShortfallToday(line domain.ProposalLine) bool {
	return line.Shortfall > 0 && line.At.Date() >= tx.Calendar.Today
}
