package ledger

import (
	"cmp"
	"slices"

	"inventory-mcp/app/extended/domain"
	"inventory-mcp/app/extended/stock"
)

// Allocation is the part of a receipt that filled one order line.
type Allocation struct {
	EntryID, OrderID int64
	// Received is the line's total after this receipt, and Ordered is its quantity.
	Received, Ordered domain.Decimal
}

// SaveOrder stores the deliveries and the cancellation of order, and returns its summary.
func (w WriteTx) SaveOrder(order domain.PurchaseOrder, item domain.Item) (stock.OrderSummary, error) {
	if err := w.Writer.SaveOrder(&order); err != nil {
		return stock.OrderSummary{}, err
	}
	return stock.SummarizeOrder(w.View, order, item)
}

// AllocateReceipt fills the item's open orders with receipt, and returns those that changed.
// If onlyOrderID is not zero, no other order is filled. A movement of another kind fills none.
func (w WriteTx) AllocateReceipt(item domain.Item, receipt domain.Movement, onlyOrderID int64) ([]stock.OrderSummary, error) {
	_, filled, err := w.allocateToOpenOrders(item, []domain.Movement{receipt}, onlyOrderID)
	if err != nil || len(filled) == 0 {
		return nil, err
	}
	return w.summarizeLines(filled)
}

// AllocateReceipts is AllocateReceipt for any number of stored entries of one item, in any order.
// It reads the open orders once, and writes each changed one once.
func (w WriteTx) AllocateReceipts(item domain.Item, receipts []domain.Movement) ([]Allocation, error) {
	allocations, _, err := w.allocateToOpenOrders(item, slices.Clone(receipts), 0)
	return allocations, err
}

// AllocateResults is AllocateReceipts for new entries of any items. It sets Filled in each of results.
func (w WriteTx) AllocateResults(results []*MovementResult) error {
	receiptsByItem, resultsByID := map[int64][]domain.Movement{}, map[int64]*MovementResult{}
	for _, result := range results {
		receiptsByItem[result.ItemID], resultsByID[result.ID] = append(receiptsByItem[result.ItemID], result.Movement), result
	}
	for itemID, receipts := range receiptsByItem {
		item, err := w.RequireItem(itemID)
		if err != nil {
			return err
		}
		allocations, filled, err := w.allocateToOpenOrders(item, receipts, 0)
		if err != nil {
			return err
		}
		summaries, err := w.summarizeLines(filled)
		if err != nil {
			return err
		}
		summariesByID := make(map[int64]stock.OrderSummary, len(summaries))
		for _, summary := range summaries {
			summariesByID[summary.ID] = summary
		}
		for _, allocation := range allocations {
			result := resultsByID[allocation.EntryID]
			result.Filled = append(result.Filled, summariesByID[allocation.OrderID])
		}
	}
	return nil
}

func (w WriteTx) summarizeLines(lines []*openLine) ([]stock.OrderSummary, error) {
	orders := make([]domain.PurchaseOrder, len(lines))
	for i, line := range lines {
		orders[i] = line.PurchaseOrder
	}
	return w.SummarizeOrders(orders)
}

func (w WriteTx) allocateToOpenOrders(item domain.Item, receipts []domain.Movement, onlyOrderID int64) (allocations []Allocation, filled []*openLine, err error) {
	receipts = slices.DeleteFunc(receipts, func(movement domain.Movement) bool { return movement.Kind != domain.KindReceipt })
	if len(receipts) == 0 {
		return nil, nil, nil
	}
	queue, err := w.newOrderQueue(item, onlyOrderID)
	if err != nil {
		return nil, nil, err
	}
	slices.SortFunc(receipts, func(a, b domain.Movement) int { return cmp.Or(cmp.Compare(a.At, b.At), cmp.Compare(a.ID, b.ID)) })
	for _, receipt := range receipts {
		queue.advanceTo(receipt.At)
		for remaining := receipt.Quantity; remaining > 0; {
			line, quantity := queue.takeNearest(receipt.At.Date(), remaining)
			if line == nil {
				break
			}
			if !line.isChanged {
				line.isChanged, filled = true, append(filled, line)
			}
			remaining -= quantity
			line.Deliveries = append(line.Deliveries, domain.Delivery{EntryID: receipt.ID, At: receipt.At, Quantity: quantity})
			allocations = append(allocations, Allocation{receipt.ID, line.ID, line.Quantity - line.outstanding, line.Quantity})
		}
	}
	for _, line := range filled {
		slices.SortStableFunc(line.Deliveries, func(a, b domain.Delivery) int { return cmp.Compare(a.At, b.At) })
		if err := w.Writer.SaveOrder(&line.PurchaseOrder); err != nil {
			return nil, nil, err
		}
	}
	return allocations, filled, nil
}

// ReverseReceipt removes an undone receipt from the orders that it filled, and returns them.
func (w WriteTx) ReverseReceipt(item domain.Item, entryID int64) ([]stock.OrderSummary, error) {
	orders, err := w.Journal.ListOrdersFilledBy(entryID)
	if err != nil {
		return nil, err
	}
	return stock.MapAll(orders, func(order domain.PurchaseOrder) (stock.OrderSummary, error) {
		order.Deliveries = slices.DeleteFunc(order.Deliveries, func(delivery domain.Delivery) bool { return delivery.EntryID == entryID })
		return w.SaveOrder(order, item)
	})
}

// ReverseReceipts is ReverseReceipt for any number of entries. It writes each changed order once.
func (w WriteTx) ReverseReceipts(entryIDs []int64) error {
	orders, err := w.Journal.ListOrdersFilledBy(entryIDs...)
	if err != nil {
		return err
	}
	sortedIDs := slices.Sorted(slices.Values(entryIDs))
	for _, order := range orders {
		order.Deliveries = slices.DeleteFunc(order.Deliveries, func(delivery domain.Delivery) bool {
			_, isUndone := slices.BinarySearch(sortedIDs, delivery.EntryID)
			return isUndone
		})
		if err := w.Writer.SaveOrder(&order); err != nil {
			return err
		}
	}
	return nil
}
