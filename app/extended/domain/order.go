package domain

// MaxDateTime is the closing time of an order line that is still open.
const MaxDateTime = LocalDateTime(1 << 60)

// MaxLines bounds the lines of a proposal and of an order to a supplier.
const MaxLines = 200

// PurchaseOrder is one item's line of an order to a supplier. The ledger only records it, and sends nothing.
type PurchaseOrder struct {
	ID int64
	// SupplierOrderID is the ID of the first line of the same order.
	SupplierOrderID int64
	ItemID          int64
	Supplier        string
	OrderAmount
	At LocalDateTime
	// Due is the date that the supplier named, or zero.
	Due Date
	// CancelledAt is zero unless the outstanding quantity was cancelled.
	CancelledAt LocalDateTime
	// Deliveries are oldest first, and exclude undone receipts.
	Deliveries []Delivery
}

// Delivery is the part of a receipt that filled an order line.
type Delivery struct {
	EntryID  int64
	At       LocalDateTime
	Quantity Decimal
}

// SumReceived returns the quantity delivered up to and including the given time.
func (o PurchaseOrder) SumReceived(by LocalDateTime) Decimal {
	var total Decimal
	for _, delivery := range o.Deliveries {
		if delivery.At <= by {
			total += delivery.Quantity
		}
	}
	return total
}

// GetOutstanding returns the quantity still expected at the given time.
func (o PurchaseOrder) GetOutstanding(at LocalDateTime) Decimal {
	if o.CancelledAt != 0 && o.CancelledAt <= at {
		return 0
	}
	return max(0, o.Quantity-o.SumReceived(at))
}

// ClosedAt returns the time of the completing delivery or of the cancellation, or MaxDateTime for an open line.
func (o PurchaseOrder) ClosedAt() LocalDateTime {
	switch {
	case len(o.Deliveries) > 0 && o.SumReceived(MaxDateTime) >= o.Quantity:
		return o.Deliveries[len(o.Deliveries)-1].At
	case o.CancelledAt != 0:
		return o.CancelledAt
	}
	return MaxDateTime
}

// ValidateOpen returns an error with the code order_closed unless the line is open.
func (o PurchaseOrder) ValidateOpen() error {
	switch closedAt := o.ClosedAt(); {
	case o.CancelledAt != 0:
		return NewError("order_closed", "order.already_cancelled", o.ID, o.CancelledAt.Date())
	case closedAt != MaxDateTime:
		return NewError("order_closed", "order.already_received", o.ID, closedAt.Date())
	}
	return nil
}

// ResolveReceiptTime returns the time of a receipt that names this line. A time earlier
// on the day of the order becomes the order's time, and an earlier date is an error.
func (o PurchaseOrder) ResolveReceiptTime(at LocalDateTime) (LocalDateTime, error) {
	if at.Date() < o.At.Date() {
		return 0, FieldDate.NewError("order.received_before_placed", at.Date(), o.ID, o.At.Date())
	}
	return max(at, o.At), nil
}

// ApplyPackSize returns item with the pack that this line was ordered in, if it was ordered in packs.
func (o PurchaseOrder) ApplyPackSize(item Item) Item {
	if o.PackSize != 0 {
		item.PackSize, item.PackName = &o.PackSize, o.PackName
	}
	return item
}
