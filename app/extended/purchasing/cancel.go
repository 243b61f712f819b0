package purchasing

import (
	"context"

	"inventory-mcp/app/extended/domain"
	"inventory-mcp/app/extended/ledger"
	"inventory-mcp/app/extended/stock"
)

// CancelOrderRequest names an order line whose outstanding quantity will not be delivered.
type CancelOrderRequest struct {
	OrderID int64
	// ExpectedOutstanding, unless nil, is the outstanding quantity that a form showed.
	ExpectedOutstanding *domain.Decimal
}

// CancelOrder closes one order line. The quantity already received stays in stock.
func (s *Service) CancelOrder(ctx context.Context, orderID int64) (stock.OrderSummary, error) {
	return ledger.Write(ctx, s.ledger, func(tx ledger.WriteTx) (stock.OrderSummary, error) {
		return cancelLine(tx, CancelOrderRequest{OrderID: orderID})
	})
}

// CancelOrders closes all of the lines or none.
func (s *Service) CancelOrders(ctx context.Context, requests ...CancelOrderRequest) ([]stock.OrderSummary, error) {
	return ledger.Write(ctx, s.ledger, func(tx ledger.WriteTx) ([]stock.OrderSummary, error) {
		return stock.MapAll(requests, func(request CancelOrderRequest) (stock.OrderSummary, error) { return cancelLine(tx, request) })
	})
}

// CancelSupplierOrder closes every open line of the order that has the line with orderID.
func (s *Service) CancelSupplierOrder(ctx context.Context, orderID int64) ([]stock.OrderSummary, error) {
	return s.updateSupplierOrder(ctx, orderID, domain.PurchaseOrder.ValidateOpen, func(tx ledger.WriteTx, lineID int64) (stock.OrderSummary, error) {
		return cancelLine(tx, CancelOrderRequest{OrderID: lineID})
	})
}

// ReopenOrders undoes the cancellation of all of the lines or none.
func (s *Service) ReopenOrders(ctx context.Context, orderIDs ...int64) ([]stock.OrderSummary, error) {
	return ledger.Write(ctx, s.ledger, func(tx ledger.WriteTx) ([]stock.OrderSummary, error) {
		return stock.MapAll(orderIDs, func(orderID int64) (stock.OrderSummary, error) { return reopenLine(tx, orderID) })
	})
}

// ReopenSupplierOrder reopens every cancelled line of the order that has the line with orderID.
func (s *Service) ReopenSupplierOrder(ctx context.Context, orderID int64) ([]stock.OrderSummary, error) {
	return s.updateSupplierOrder(ctx, orderID, validateCancelled, reopenLine)
}

func (s *Service) updateSupplierOrder(
	ctx context.Context, orderID int64, validate func(domain.PurchaseOrder) error, update func(ledger.WriteTx, int64) (stock.OrderSummary, error),
) ([]stock.OrderSummary, error) {
	return ledger.Write(ctx, s.ledger, func(tx ledger.WriteTx) ([]stock.OrderSummary, error) {
		lines, err := selectLines(tx, orderID, validate)
		if err != nil {
			return nil, err
		}
		return stock.MapAll(lines, func(line domain.PurchaseOrder) (stock.OrderSummary, error) { return update(tx, line.ID) })
	})
}

func cancelLine(tx ledger.WriteTx, request CancelOrderRequest) (stock.OrderSummary, error) {
	line, item, err := requireOpenLine(tx, request.OrderID, request.ExpectedOutstanding)
	if err != nil {
		return stock.OrderSummary{}, err
	}
	line.CancelledAt = max(tx.Calendar.Now(), line.At)
	return tx.SaveOrder(line, item)
}

func reopenLine(tx ledger.WriteTx, orderID int64) (stock.OrderSummary, error) {
	line, item, err := requireLine(tx, orderID)
	if err == nil {
		err = validateCancelled(line)
	}
	if err != nil {
		return stock.OrderSummary{}, err
	}
	line.CancelledAt = 0
	return tx.SaveOrder(line, item)
}

func validateCancelled(line domain.PurchaseOrder) error {
	if line.CancelledAt == 0 {
		return domain.NewError("order_not_cancelled", "order.not_cancelled", line.ID)
	}
	return nil
}
