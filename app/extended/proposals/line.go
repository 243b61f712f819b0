package proposals

import (
	"cmp"
	"slices"
	"strings"

	"inventory-mcp/app/extended/domain"
	"inventory-mcp/app/extended/i18n"
	"inventory-mcp/app/extended/stock"
)

// LineRequest is one line as a model submits it. Exactly one of Quantity and Packs is required.
type LineRequest struct {
	// Name is a name or a SKU.
	Name string `json:"name"`
	// Kind is one of domain.LineKinds.
	Kind     string          `json:"kind"`
	Quantity *domain.Decimal `json:"quantity,omitzero"`
	Packs    *int            `json:"packs,omitzero"`
	// Date is the date or time of a movement, the due date of an order, or the date of a demand.
	Date     string          `json:"date,omitempty"`
	UnitCost *domain.Decimal `json:"unit_cost,omitzero"`
	// PackCost is an alternative to UnitCost, for a receipt that is given in packs.
	PackCost  *domain.Decimal `json:"pack_cost,omitzero"`
	Expires   string          `json:"expires,omitempty"`
	Reason    string          `json:"reason,omitempty"`
	Shortfall domain.Decimal  `json:"shortfall,omitzero"`
	// OrderID is the order that a receipt fills.
	OrderID int64 `json:"order_id,omitzero"`
	// Replaces is an entry that this movement corrects. With a quantity of zero, the entry is only undone.
	Replaces int64 `json:"replaces,omitzero"`
}

const (
	fieldOrderID  domain.Field = "order_id"
	fieldPackCost domain.Field = "pack_cost"
	fieldReplaces domain.Field = "replaces"
)

// validateLine checks what does not depend on the ledger.
func (r LineRequest) validateLine() error {
	isMovement := r.Kind != domain.LineOrder && r.Kind != domain.LineDemand
	allowsZero := r.Kind == domain.KindCount.String() || r.Shortfall > 0 || r.Replaces != 0
	switch {
	case !slices.Contains(domain.LineKinds, r.Kind):
		return domain.FieldKind.NewError("proposal.not_one_of", i18n.JoinWithOr(domain.LineKinds))
	case (r.Quantity == nil) == (r.Packs == nil):
		return domain.NewInputError("proposal.quantity_or_packs")
	case r.Quantity != nil && *r.Quantity <= 0 && !allowsZero:
		return domain.FieldQuantity.NewError("value.not_positive")
	case r.Packs != nil && *r.Packs < 1 && (*r.Packs < 0 || !allowsZero):
		return domain.FieldPacks.NewError("value.below_one")
	case r.Reason != "" && !slices.Contains(domain.WasteReasons, r.Reason):
		return domain.NewInputError("proposal.unknown_reason", strings.Join(domain.WasteReasons, ", "))
	case r.Reason != "" && r.Kind != domain.KindWaste.String():
		return domain.NewInputError("proposal.reason_without_waste", r.Kind)
	case r.OrderID != 0 && r.Kind != domain.KindReceipt.String():
		return fieldOrderID.NewError("proposal.only_for_receipt")
	case r.PackCost != nil && (r.Kind != domain.KindReceipt.String() || r.Packs == nil || *r.Packs == 0 || r.UnitCost != nil):
		return fieldPackCost.NewError("proposal.pack_cost_without_packs")
	case r.PackCost != nil && *r.PackCost < 0:
		return fieldPackCost.NewError("value.negative")
	case !isMovement && (r.UnitCost != nil || r.Expires != "" || r.Shortfall != 0 || r.Replaces != 0):
		return domain.NewInputError("proposal.movement_fields", r.Kind)
	case r.Kind == domain.LineDemand && r.Date == "":
		return domain.FieldDate.NewError("proposal.demand_without_date")
	}
	return cmp.Or(domain.FieldDate.ValidateText(r.Date, domain.MaxNameLength), domain.FieldExpires.ValidateText(r.Expires, domain.MaxNameLength))
}

// getAmount converts the request's quantity or packs with the item's present pack size.
func (r LineRequest) getAmount(item domain.Item) (domain.OrderAmount, error) {
	switch isOrder := r.Kind == domain.LineOrder; {
	case r.Quantity != nil && isOrder:
		return domain.NewQuantityAmount(item, *r.Quantity), domain.FieldQuantity.ValidateQuantity(*r.Quantity)
	case r.Quantity != nil:
		return domain.OrderAmount{Quantity: *r.Quantity}, domain.FieldQuantity.ValidateQuantity(*r.Quantity)
	case *r.Packs == 0:
		return domain.OrderAmount{}, nil
	case !isOrder && item.PackSize == nil && (item.PackName != "" || domain.GetMeasureSymbol(item.Unit) != ""):
		// Two cases of milk are not two litres. Orders are exempt, because plans give such an item's units as packs.
		return domain.OrderAmount{}, domain.NewInputError("proposal.no_pack_size", item.Name)
	}
	_, err := item.ConvertPacks(*r.Packs)
	return domain.NewPackAmount(item, *r.Packs), err
}

// resolveLine validates request against the ledger, and fixes its item, amount and time.
func (tx *submission) resolveLine(request LineRequest) (line domain.ProposalLine, err error) {
	if err := request.validateLine(); err != nil {
		return line, err
	}
	item, err := tx.FindItem(request.Name)
	if err != nil {
		return line, err
	}
	line = domain.ProposalLine{
		ItemID: item.ID, Kind: request.Kind, DateArgument: strings.TrimSpace(request.Date),
		Shortfall: request.Shortfall, UnitCost: request.UnitCost, Reason: request.Reason, Replaces: request.Replaces,
	}
	var order domain.PurchaseOrder
	if request.OrderID != 0 {
		if order, err = tx.findOrderLine(request.OrderID, item); err != nil {
			return line, err
		}
		line.OrderID, item = order.ID, order.ApplyPackSize(item)
	}
	if line.OrderAmount, err = request.getAmount(item); err != nil {
		return line, err
	}
	if request.Kind == domain.LineOrder || request.Kind == domain.LineDemand {
		err = tx.resolvePlannedLine(&line, item)
		return line, err
	}
	if request.PackCost != nil {
		unitCost, err := domain.ParseDecimal(request.PackCost.ToBigDecimal().Div(item.GetPackSize().ToBigDecimal()).String())
		if err != nil {
			return line, fieldPackCost.WrapError(err)
		}
		line.UnitCost = &unitCost
	}
	if request.Expires != "" {
		if line.Expires, err = domain.ParseDate(request.Expires); err != nil {
			return line, domain.FieldExpires.WrapError(err)
		}
	}
	err = tx.resolveMovementLine(&line, order)
	return line, err
}

// findOrderLine returns the item's line of the supplier order that has orderID. The ID of any of its lines is accepted.
func (tx *submission) findOrderLine(orderID int64, item domain.Item) (domain.PurchaseOrder, error) {
	lines, err := tx.RequireSupplierOrderLines(orderID)
	if err != nil {
		return domain.PurchaseOrder{}, err
	}
	lines = slices.DeleteFunc(lines, func(line domain.PurchaseOrder) bool { return line.ItemID != item.ID })
	if len(lines) == 0 {
		return domain.PurchaseOrder{}, fieldOrderID.NewError("proposal.order_of_other_item", orderID, item.Name)
	}
	return lines[max(0, slices.IndexFunc(lines, func(line domain.PurchaseOrder) bool { return line.ID == orderID }))], nil
}

func (tx *submission) resolvePlannedLine(line *domain.ProposalLine, item domain.Item) (err error) {
	if line.DateArgument != "" {
		if line.Date, err = tx.Calendar.ParseUpcomingDate(line.DateArgument); err != nil {
			return domain.FieldDate.WrapError(err)
		}
		if line.Date < tx.Calendar.Today && !tx.isRetry {
			return domain.FieldDate.NewError("order.date_before_today", line.Date, tx.Calendar.Today)
		}
	}
	if line.Kind == domain.LineDemand {
		warning, err := DescribePlannedDemand(tx.View, item, line.Date)
		tx.addWarning(warning)
		return err
	}
	if slices.Contains(tx.orderedItemIDs, item.ID) {
		return nil
	}
	tx.orderedItemIDs = append(tx.orderedItemIDs, item.ID)
	onOrder, err := tx.SumOutstanding(item.ID)
	tx.addWarning(stock.DescribeOnOrder(item, onOrder))
	return err
}

// resolveMovementLine sets line.At. order is the line that a receipt names, or zero.
func (tx *submission) resolveMovementLine(line *domain.ProposalLine, order domain.PurchaseOrder) error {
	movement, _ := line.GetMovement()
	if err := (domain.Entry{Movement: movement}).Validate(); err != nil {
		return err
	}
	timeInput, err := domain.ParseTimeInput(line.DateArgument)
	if err != nil {
		return domain.FieldDate.WrapError(err)
	}
	if line.At, err = tx.ResolveTime(line.ItemID, movement.Kind, timeInput); err != nil || tx.isRetry {
		return err
	}
	if line.Replaces != 0 {
		if err := tx.resolveReplacement(line, movement.Kind); err != nil {
			return err
		}
	}
	if movement.Kind == domain.KindReceipt && line.Expires != 0 && line.Expires < line.At.Date() {
		return domain.FieldExpires.NewError("ledger.expires_before_receipt", line.Expires, line.At.Date())
	}
	if order.ID == 0 {
		return nil
	}
	// The order may be closed by the very entry that is replaced.
	if err := order.ValidateOpen(); err != nil && line.Replaces == 0 {
		return err
	}
	line.At, err = order.ResolveReceiptTime(line.At)
	return err
}

// resolveReplacement validates line.Replaces. A line without a date takes the time of the entry that it replaces.
func (tx *submission) resolveReplacement(line *domain.ProposalLine, kind domain.Kind) error {
	original, found, err := tx.writer.GetItemMovement(line.ItemID, line.Replaces)
	switch {
	case err != nil:
		return err
	case !found || original.At.Date() > tx.Calendar.Horizon:
		return fieldReplaces.NewError("proposal.entry_of_other_item", line.Replaces)
	case !original.IsEffective() || slices.Contains(tx.replacedIDs, original.ID):
		return fieldReplaces.NewError("proposal.entry_not_replaceable", line.Replaces)
	}
	tx.replacedIDs = append(tx.replacedIDs, original.ID)
	if line.DateArgument != "" {
		return nil
	}
	line.At, err = tx.getReplacementTime(line.ItemID, original, kind)
	return err
}

// getReplacementTime returns a time at which an entry of kind has the effect that it would have in the position of original.
// Its higher ID sorts it after all entries of the same second, which matters only if one of two entries is a count.
func (tx *submission) getReplacementTime(itemID int64, original domain.Movement, kind domain.Kind) (domain.LocalDateTime, error) {
	var hasLaterConflict, hasEarlierEntry bool
	for before := (domain.Movement{At: original.At + 1}); before.At >= original.At; {
		page, err := tx.ListMovements(itemID, before, stock.MaxPageRows)
		if err != nil {
			return 0, err
		}
		before = domain.Movement{}
		for _, other := range page {
			if before = other; other.At == original.At && other.IsEffective() {
				hasLaterConflict = hasLaterConflict || other.ID > original.ID && (other.Kind == domain.KindCount || kind == domain.KindCount)
				hasEarlierEntry = hasEarlierEntry || other.ID < original.ID
			}
		}
	}
	switch {
	case !hasLaterConflict:
		return original.At, nil
	case original.At == original.At.Date().StartOfDay(), hasEarlierEntry && kind == domain.KindCount:
		return 0, fieldReplaces.NewError("proposal.entry_position_ambiguous", original.ID)
	}
	return original.At - 1, nil
}
