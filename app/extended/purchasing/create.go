package purchasing

import (
	"context"

	"inventory-mcp/app/extended/domain"
	"inventory-mcp/app/extended/ledger"
	"inventory-mcp/app/extended/stock"
)

// CodeOutdated is the code of the error for a request whose expected amount differs from the ledger's.
const CodeOutdated = "outdated"

// FieldDue is the field of an error in a due date.
const FieldDue domain.Field = "due"

// ListOrders returns the open lines, oldest first, followed by the closedCount lines that closed last.
func (s *Service) ListOrders(ctx context.Context, closedCount int) ([]stock.OrderSummary, error) {
	return ledger.Read(ctx, s.ledger, func(tx ledger.ReadTx) ([]stock.OrderSummary, error) {
		open, err := tx.ListOpenOrders(0, tx.Calendar.Horizon.EndOfDay())
		if err != nil {
			return nil, err
		}
		closed, err := tx.ListClosedOrders(0, tx.Calendar.Horizon.EndOfDay(), closedCount)
		if err != nil {
			return nil, err
		}
		return tx.SummarizeOrders(append(open, closed...))
	})
}

// CreateOrderRequest is one line that the owner has ordered.
type CreateOrderRequest struct {
	// Name is a name, a SKU or a Ref.
	Name  string
	Packs int
	When  domain.TimeInput
	// Due is the date that the supplier named, or zero. DueText, unless empty, gives it as a date or a weekday.
	Due     domain.Date
	DueText string
	// ExpectedOnOrder, unless nil, is the item's outstanding quantity that a form showed.
	ExpectedOnOrder *domain.Decimal
	// RefuseUnusual makes an unusual quantity an error with CodeUnusual.
	RefuseUnusual bool
}

// CreateOrders records all lines or none, as one order for each supplier. Nothing is sent to a supplier.
// If several lines are given and any is invalid, the error is a domain.LineErrors.
func (s *Service) CreateOrders(ctx context.Context, requests ...CreateOrderRequest) ([]stock.OrderSummary, error) {
	return ledger.Write(ctx, s.ledger, func(tx ledger.WriteTx) ([]stock.OrderSummary, error) {
		lines, err := mapRequests(requests, func(request CreateOrderRequest) (domain.PurchaseOrder, error) { return newOrderLine(tx, request) })
		if err != nil {
			return nil, err
		}
		return AddOrderLines(tx, lines)
	})
}

// mapRequests is domain.MapLines, except that the error of a single request is returned as it is.
func mapRequests[Request, Result any](requests []Request, convert func(Request) (Result, error)) ([]Result, error) {
	results, err := domain.MapLines(requests, convert)
	if len(requests) == 1 {
		err = domain.UnwrapFirstLine(err)
	}
	return results, err
}

func newOrderLine(tx ledger.WriteTx, request CreateOrderRequest) (line domain.PurchaseOrder, err error) {
	item, err := tx.FindItem(request.Name)
	if err != nil {
		return line, err
	}
	if _, err := item.ConvertPacks(request.Packs); err != nil {
		return line, err
	}
	line = domain.PurchaseOrder{ItemID: item.ID, Supplier: item.Supplier, OrderAmount: domain.NewPackAmount(item, request.Packs), Due: request.Due}
	if line.At, err = tx.ResolveTime(item.ID, 0, request.When); err != nil {
		return line, err
	}
	if request.DueText != "" {
		if line.Due, err = tx.Calendar.ParseUpcomingDate(request.DueText); err != nil {
			return line, FieldDue.WrapError(err)
		}
	}
	if line.Due != 0 && line.Due < min(line.At.Date(), tx.Calendar.Today) {
		return line, domain.NewInputError("order.due_before_placed", line.At.Date(), line.Due).WithField(FieldDue)
	}
	if request.ExpectedOnOrder != nil {
		if onOrder, err := tx.SumOutstanding(item.ID); err != nil {
			return line, err
		} else if onOrder != *request.ExpectedOnOrder {
			return line, domain.NewError(CodeOutdated, "order.on_order_changed", item.Name, onOrder.WithUnit(item.Unit))
		}
	}
	if !request.RefuseUnusual {
		return line, nil
	}
	limits, err := tx.GetQuantityLimits(item)
	if err != nil {
		return line, err
	}
	return line, newUnusualError(item, line.Quantity, limits.DescribeUnusual(domain.KindReceipt, line.Quantity))
}

// AddOrderLines stores new lines within tx. Those with the same supplier and date form one order of at most domain.MaxLines.
func AddOrderLines(tx ledger.WriteTx, lines []domain.PurchaseOrder) ([]stock.OrderSummary, error) {
	type orderKey struct {
		supplier string
		date     domain.Date
	}
	orderIDs, lineCounts := map[orderKey]int64{}, map[orderKey]int{}
	for i := range lines {
		line := &lines[i]
		key := orderKey{domain.NormalizeSearchText(line.Supplier), line.At.Date()}
		if lineCounts[key]%domain.MaxLines != 0 {
			line.SupplierOrderID = orderIDs[key]
		}
		if err := tx.Writer.AddOrder(line); err != nil {
			return nil, err
		}
		orderIDs[key] = line.SupplierOrderID
		lineCounts[key]++
	}
	return tx.SummarizeOrders(lines)
}
