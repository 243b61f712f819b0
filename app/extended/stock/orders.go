package stock

import (
	"inventory-mcp/app/extended/domain"
	"inventory-mcp/app/extended/i18n"
)

// OrderStatus is the state of an order line.
type OrderStatus string

// The statuses of an order line. A partly received line is open.
const (
	OrderOpen      OrderStatus = "open"
	OrderReceived  OrderStatus = "received"
	OrderCancelled OrderStatus = "cancelled"
)

// OrderSummary is the current state of an order line.
type OrderSummary struct {
	ID int64 `json:"id"`
	// SupplierOrderID is the ID of the first line of the same order.
	SupplierOrderID int64       `json:"supplier_order_id"`
	Status          OrderStatus `json:"status"`
	domain.ItemLabel
	ItemID      int64                `json:"-"`
	Supplier    string               `json:"supplier,omitempty"`
	Packs       int                  `json:"packs"`
	PackName    string               `json:"pack_name,omitempty"`
	PackSize    domain.Decimal       `json:"-"`
	Quantity    domain.Decimal       `json:"quantity"`
	Received    domain.Decimal       `json:"received"`
	Outstanding domain.Decimal       `json:"outstanding"`
	OrderedAt   domain.LocalDateTime `json:"ordered_at"`
	// Due is zero for a closed line, and if neither a due date nor a lead time is known.
	Due      domain.Date          `json:"due,omitzero"`
	Overdue  bool                 `json:"overdue,omitzero"`
	ClosedAt domain.LocalDateTime `json:"closed_at,omitzero"`
}

// GetAmount returns the ordered quantity in the packs that it was ordered in.
func (o OrderSummary) GetAmount() domain.OrderAmount {
	return domain.OrderAmount{Quantity: o.Quantity, Packs: o.Packs, PackSize: o.PackSize, PackName: o.PackName}
}

// SummarizeOrder returns the summary of one line of item.
func SummarizeOrder(view *View, order domain.PurchaseOrder, item domain.Item) (OrderSummary, error) {
	leadTime, err := view.GetLeadTime(item)
	return view.newOrderSummary(order, item, leadTime), err
}

// SummarizeOrders returns the summaries of orders. It reads each item and its lead time once.
func (v *View) SummarizeOrders(orders []domain.PurchaseOrder) ([]OrderSummary, error) {
	items, leadTimes := map[int64]domain.Item{}, map[int64]LeadTime{}
	return MapAll(orders, func(order domain.PurchaseOrder) (_ OrderSummary, err error) {
		id := order.ItemID
		if _, found := items[id]; !found {
			if items[id], err = v.RequireItem(id); err != nil {
				return OrderSummary{}, err
			}
		}
		if _, found := leadTimes[id]; !found && order.Due == 0 {
			leadTimes[id], err = v.GetLeadTime(items[id])
		}
		return v.newOrderSummary(order, items[id], leadTimes[id]), err
	})
}

func (v *View) newOrderSummary(order domain.PurchaseOrder, item domain.Item, leadTime LeadTime) OrderSummary {
	now := v.Calendar.Horizon.EndOfDay()
	summary := OrderSummary{
		ID: order.ID, SupplierOrderID: order.SupplierOrderID, Status: OrderOpen, ItemLabel: domain.NewItemLabel(item), ItemID: item.ID,
		Supplier: order.Supplier, Packs: order.Packs, PackName: order.GetPackName(item), PackSize: order.PackSize,
		Quantity: order.Quantity, Received: order.SumReceived(now), Outstanding: order.GetOutstanding(now), OrderedAt: order.At,
	}
	switch {
	case summary.Outstanding > 0:
		summary.Due = v.Calendar.GetDueDate(order, leadTime)
		summary.Overdue = v.Calendar.IsOverdue(summary.Due)
	case summary.Received >= order.Quantity:
		summary.Status, summary.ClosedAt = OrderReceived, order.ClosedAt()
	default:
		summary.Status, summary.ClosedAt = OrderCancelled, order.CancelledAt
	}
	return summary
}

// RequireSupplierOrderLines returns all lines of the order that has the line with orderID, or the error order_not_found.
func (v *View) RequireSupplierOrderLines(orderID int64) ([]domain.PurchaseOrder, error) {
	lines, err := v.ListSupplierOrderLines(orderID)
	if err == nil && (len(lines) == 0 || lines[0].At.Date() > v.Calendar.Horizon) {
		err = NewOrderNotFoundError(orderID)
	}
	return lines, err
}

// NewOrderNotFoundError returns the error for an ID that no order line has.
func NewOrderNotFoundError(orderID int64) error {
	return domain.NewError("order_not_found", "order.not_found", orderID)
}

// SumOutstanding returns the quantity of an item that is ordered and not yet received.
func (v *View) SumOutstanding(itemID int64) (total domain.Decimal, err error) {
	now := v.Calendar.Horizon.EndOfDay()
	orders, err := v.ListOpenOrders(itemID, now)
	for _, order := range orders {
		total = min(total+order.GetOutstanding(now), domain.MaxDecimal)
	}
	return total, err
}

// GetProposedOrderQuantities returns, by item ID, the quantity that pending proposals would order.
// An itemID of 0 selects all items.
func (v *View) GetProposedOrderQuantities(itemID int64) (map[int64]domain.Decimal, error) {
	return v.SumProposedOrders(itemID, v.Calendar.Horizon.EndOfDay())
}

// DescribeOnOrder returns the warning for a proposed order of an item with onOrder outstanding, or zero if none is.
func DescribeOnOrder(item domain.Item, onOrder domain.Decimal) i18n.Message {
	if onOrder == 0 {
		return i18n.Message{}
	}
	return i18n.NewMessage("order.already_on_order", item.Name, onOrder.WithUnit(item.Unit))
}
