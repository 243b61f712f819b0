package purchasing

import (
	"context"
	"slices"

	"inventory-mcp/app/extended/domain"
	"inventory-mcp/app/extended/i18n"
	"inventory-mcp/app/extended/ledger"
	"inventory-mcp/app/extended/stock"
)

// CodeUnusual is the code of the error that asks the owner to confirm a quantity.
const CodeUnusual = "unusual_quantity"

// ReceiveOrderRequest is a delivery for one order line.
type ReceiveOrderRequest struct {
	OrderID int64
	// Quantity, or else Packs, is the amount delivered. If both are nil, it is the outstanding quantity.
	Quantity *domain.Decimal
	Packs    *int
	When     domain.TimeInput
	Note     string
	UnitCost *domain.Decimal
	Expires  domain.Date
	// ExpectedOutstanding, unless nil, is the outstanding quantity that a form showed.
	ExpectedOutstanding *domain.Decimal
	// RefuseUnusual makes an unusual quantity an error with CodeUnusual.
	RefuseUnusual bool
}

// ReceiveOrder records a receipt that fills one order line.
func (s *Service) ReceiveOrder(ctx context.Context, request ReceiveOrderRequest) (ledger.MovementResult, error) {
	return ledger.Write(ctx, s.ledger, func(tx ledger.WriteTx) (ledger.MovementResult, error) { return receiveLine(tx, request) })
}

// ReceiveOrders records all receipts or none. If several are given and any is invalid, the error is a domain.LineErrors.
func (s *Service) ReceiveOrders(ctx context.Context, requests ...ReceiveOrderRequest) ([]ledger.MovementResult, error) {
	return ledger.Write(ctx, s.ledger, func(tx ledger.WriteTx) ([]ledger.MovementResult, error) {
		return mapRequests(requests, func(request ReceiveOrderRequest) (ledger.MovementResult, error) { return receiveLine(tx, request) })
	})
}

// ReceiveSupplierOrder applies request to every open line of the order that has request.OrderID.
func (s *Service) ReceiveSupplierOrder(ctx context.Context, request ReceiveOrderRequest) ([]ledger.MovementResult, error) {
	return ledger.Write(ctx, s.ledger, func(tx ledger.WriteTx) ([]ledger.MovementResult, error) {
		lines, err := selectLines(tx, request.OrderID, domain.PurchaseOrder.ValidateOpen)
		if err != nil {
			return nil, err
		}
		return stock.MapAll(lines, func(line domain.PurchaseOrder) (ledger.MovementResult, error) {
			request.OrderID = line.ID
			return receiveLine(tx, request)
		})
	})
}

func receiveLine(tx ledger.WriteTx, request ReceiveOrderRequest) (result ledger.MovementResult, err error) {
	line, item, err := requireOpenLine(tx, request.OrderID, request.ExpectedOutstanding)
	if err != nil {
		return result, err
	}
	outstanding := line.GetOutstanding(domain.MaxDateTime)
	receipt := ledger.MovementRequest{
		Name: item.Ref(), Kind: domain.KindReceipt, Quantity: outstanding, Note: request.Note, UnitCost: request.UnitCost, Expires: request.Expires,
	}
	if request.Quantity != nil {
		receipt.Quantity = *request.Quantity
	} else if request.Packs != nil {
		if receipt.Quantity, err = line.ApplyPackSize(item).ConvertPacks(*request.Packs); err != nil {
			return result, err
		}
	}
	if receipt.Quantity <= 0 {
		return result, domain.FieldQuantity.NewError("value.not_positive")
	}
	at, err := tx.ResolveTime(item.ID, domain.KindReceipt, request.When)
	if err != nil {
		return result, err
	}
	if at, err = line.ResolveReceiptTime(at); err != nil {
		return result, err
	}
	if request.RefuseUnusual {
		if err := newUnusualError(item, receipt.Quantity, stock.DescribeUnusualDelivery(receipt.Quantity, outstanding, item.Unit)); err != nil {
			return result, err
		}
	}
	// The current time can be on a later date than today, after a change of time zone.
	if at.Date() <= tx.Calendar.Today {
		receipt.When = domain.TimeInput{At: at}
	}
	return tx.RecordMovement(receipt, line.ID)
}

// newUnusualError returns nil if reason is zero.
func newUnusualError(item domain.Item, quantity domain.Decimal, reason i18n.Message) error {
	if reason.IsZero() {
		return nil
	}
	return domain.NewError(CodeUnusual, "format.field_cause", item.Name, stock.NewQuantityQuestion(quantity, item.Unit, reason))
}

func requireLine(tx ledger.WriteTx, orderID int64) (line domain.PurchaseOrder, item domain.Item, err error) {
	line, found, err := tx.Journal.GetOrder(orderID)
	if err != nil {
		return line, item, err
	}
	if !found || line.At.Date() > tx.Calendar.Horizon {
		return line, item, stock.NewOrderNotFoundError(orderID)
	}
	item, err = tx.RequireItem(line.ItemID)
	return line, item, err
}

// requireOpenLine also compares the outstanding quantity with expectedOutstanding, unless that is nil.
func requireOpenLine(tx ledger.WriteTx, orderID int64, expectedOutstanding *domain.Decimal) (domain.PurchaseOrder, domain.Item, error) {
	line, item, err := requireLine(tx, orderID)
	if err == nil {
		err = line.ValidateOpen()
	}
	if outstanding := line.GetOutstanding(domain.MaxDateTime); err == nil && expectedOutstanding != nil && *expectedOutstanding != outstanding {
		err = domain.NewError(CodeOutdated, "order.outstanding_changed", item.Name, outstanding.WithUnit(item.Unit))
	}
	return line, item, err
}

// selectLines returns the lines that pass validate, of the order that has orderID. If none does, it returns the first line's error.
func selectLines(tx ledger.WriteTx, orderID int64, validate func(domain.PurchaseOrder) error) ([]domain.PurchaseOrder, error) {
	lines, err := tx.RequireSupplierOrderLines(orderID)
	if err != nil {
		return nil, err
	}
	firstErr := validate(lines[0])
	if lines = slices.DeleteFunc(lines, func(line domain.PurchaseOrder) bool { return validate(line) != nil }); len(lines) == 0 {
		return nil, firstErr
	}
	return lines, nil
}
