package approval

import (
	"slices"

	"inventory-mcp/app/extended/domain"
	"inventory-mcp/app/extended/i18n"
	"inventory-mcp/app/extended/proposals"
	"inventory-mcp/app/extended/stock"
)

// maxCostRatio is the ratio to the item's cost above which a unit cost is probably the cost of a pack.
const maxCostRatio = 3

// itemState is what the warnings for all lines of one item share.
type itemState struct {
	limits     stock.QuantityLimits
	openOrders []domain.PurchaseOrder
	// proposed is the quantity that all pending proposals would order.
	proposed domain.Decimal
}

func (r *reviewer) getItemState(item domain.Item) (state *itemState, err error) {
	if state = r.itemStates[item.ID]; state != nil {
		return state, nil
	}
	state = &itemState{}
	if state.limits, err = r.GetQuantityLimits(item); err != nil {
		return nil, err
	}
	if state.openOrders, err = r.ListOpenOrders(item.ID, r.Calendar.Horizon.EndOfDay()); err != nil {
		return nil, err
	}
	proposed, err := r.GetProposedOrderQuantities(item.ID)
	state.proposed, r.itemStates[item.ID] = proposed[item.ID], state
	return state, err
}

func (d *LineDetails) addWarning(warning i18n.Message) {
	if !warning.IsZero() {
		d.Warnings = append(d.Warnings, warning)
	}
}

// addWarnings sets Unusual, Warnings and Changes of a pending line whose stock change is set.
func (r *reviewer) addWarnings(details *LineDetails, proposal domain.Proposal, line domain.ProposalLine, item domain.Item) error {
	if line.Kind == domain.LineItem {
		if err := r.addItemChanges(details, line.Change, item); err != nil {
			return err
		}
	} else if item.Archived {
		details.addWarning(i18n.NewMessage("approval.archived", item.Name))
	}
	if item.ID == 0 {
		return r.addSimilarItemsWarning(details, line.Change.Name)
	}
	state, err := r.getItemState(item)
	if err != nil {
		return err
	}
	if line.PackSize != 0 && line.OrderID == 0 && line.PackSize != item.GetPackSize() {
		details.addWarning(i18n.NewMessage("approval.pack_size_changed", item.GetPackSize().WithUnit(item.Unit), line.Quantity.WithUnit(item.Unit)))
	}
	if details.ReplacedEntry != nil && details.ReplacedEntry.Undone {
		details.addWarning(i18n.NewMessage("approval.replaced_entry_undone", line.Replaces))
	}
	if line.Kind == domain.LineOrder {
		return r.addOrderWarnings(details, proposal, line, item, state)
	}
	if line.Kind == domain.LineDemand {
		warning, err := proposals.DescribePlannedDemand(r.View, item, line.Date)
		details.addWarning(warning)
		return err
	}
	movement, exists := line.GetMovement()
	if !exists {
		return nil
	}
	details.Unusual = state.limits.DescribeUnusual(movement.Kind, movement.Quantity)
	isUnchanged := details.Before != nil && details.After != nil && *details.Before == *details.After
	if isUnchanged && movement.Kind != domain.KindCount && movement.Quantity > 0 && line.Replaces == 0 {
		lastDay, err := r.GetLastDailyBalance(item.ID, r.Calendar.Horizon)
		if err != nil {
			return err
		}
		details.addWarning(i18n.NewMessage("approval.absorbed_by_count", max(lastDay.CountedOn, movement.At.Date())))
	}
	if movement.Kind == domain.KindCount {
		mergeDate, err := r.Journal.GetLastMergeDate(item.ID)
		if movement.At.Date() <= mergeDate {
			details.addWarning(i18n.NewMessage("approval.count_before_merge", item.Name))
		}
		return err
	}
	if movement.Kind == domain.KindReceipt {
		return r.addReceiptWarnings(details, line, item, state)
	}
	return nil
}

// addItemChanges sets details.Changes, and adds a warning if change conflicts with the present catalog.
func (r *reviewer) addItemChanges(details *LineDetails, change domain.ItemChange, item domain.Item) error {
	changed, err := change.ApplyTo(item)
	details.Changes = proposals.ListFieldChanges(item, changed)
	if err == nil {
		if err = r.ValidateItemKeys(changed, item); err != nil && domain.GetCode(err) == "" {
			return err
		}
	}
	if err != nil {
		details.addWarning(i18n.NewMessage("approval.not_applicable", err))
		return nil
	}
	warning, err := proposals.DescribeSharedName(r.View, item, changed)
	details.addWarning(warning)
	return err
}

func (r *reviewer) addSimilarItemsWarning(details *LineDetails, name string) error {
	_, err := r.FindItem(name)
	if notFound, ok := domain.AsNoAnswer(err); ok {
		warning, err := proposals.DescribeSimilarItems(r.View, name, notFound.Suggestions)
		details.addWarning(warning)
		return err
	}
	if err == nil {
		details.addWarning(i18n.NewMessage("approval.added_meanwhile", name))
	}
	return err
}

func (r *reviewer) addOrderWarnings(details *LineDetails, proposal domain.Proposal, line domain.ProposalLine, item domain.Item, state *itemState) (err error) {
	details.addWarning(stock.DescribeOnOrder(item, state.limits.OnOrder))
	if others := state.proposed - line.Quantity; others > 0 {
		details.addWarning(i18n.NewMessage("approval.also_proposed", others.WithUnit(item.Unit)))
	}
	if line.Date != 0 && line.Date < r.Calendar.Today {
		details.addWarning(i18n.NewMessage("approval.due_date_passed", line.Date))
	}
	if details.Unusual = state.limits.DescribeUnusual(domain.KindReceipt, line.Quantity); !details.Unusual.IsZero() {
		return nil
	}
	if index := slices.IndexFunc(state.openOrders, func(order domain.PurchaseOrder) bool { return order.At >= proposal.At }); index >= 0 {
		order := state.openOrders[index]
		details.Unusual = i18n.NewMessage("approval.repeats_order", order.ID, order.Quantity.WithUnit(item.Unit), order.At.Date())
		return nil
	}
	details.Unusual, err = r.findRepeatedReceipt(item, line.Quantity, proposal.At.Date()+1, r.Calendar.Horizon)
	return err
}

func (r *reviewer) addReceiptWarnings(details *LineDetails, line domain.ProposalLine, item domain.Item, state *itemState) (err error) {
	if line.UnitCost != nil && item.Cost != nil && *item.Cost > 0 && *line.UnitCost > maxCostRatio**item.Cost {
		details.addWarning(i18n.NewMessage("approval.unusual_cost", line.UnitCost.AsUnitPrice(), item.Cost.AsUnitPrice()))
	}
	if line.Replaces != 0 {
		return nil
	}
	if index := slices.IndexFunc(state.openOrders, func(order domain.PurchaseOrder) bool { return order.ID == line.OrderID }); index >= 0 {
		details.Unusual = stock.DescribeUnusualDelivery(line.Quantity, state.openOrders[index].GetOutstanding(domain.MaxDateTime), item.Unit)
	} else if line.OrderID != 0 {
		details.addWarning(i18n.NewMessage("approval.order_closed", line.OrderID))
	}
	if details.Unusual.IsZero() {
		details.Unusual, err = r.findRepeatedReceipt(item, line.Quantity, line.At.Date(), line.At.Date())
	}
	return err
}

// findRepeatedReceipt describes the first day in the range whose receipts total quantity. It returns zero if there is none.
func (r *reviewer) findRepeatedReceipt(item domain.Item, quantity domain.Decimal, from, through domain.Date) (i18n.Message, error) {
	days, err := r.ListDailyBalances(item.ID, from, through)
	for _, day := range days {
		if day.Received == quantity {
			return i18n.NewMessage("approval.repeats_receipt", quantity.WithUnit(item.Unit), day.Date), err
		}
	}
	return i18n.Message{}, err
}
