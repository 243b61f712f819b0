package ledger

import (
	"cmp"
	"slices"

	"inventory-mcp/app/extended/domain"
)

// openLine is an open order line during an allocation.
type openLine struct {
	domain.PurchaseOrder
	outstanding domain.Decimal
	// due is zero if neither a due date nor a lead time is known.
	due       domain.Date
	isChanged bool
}

// orderQueue selects the order lines that an item's receipts fill. Receipts must be presented in chronological order.
type orderQueue struct {
	// future holds the lines placed after the current receipt, oldest first.
	future []*openLine
	// eligible holds the other lines by due date, then oldest first. Lines without a due date come first.
	eligible []*openLine
}

func (r ReadTx) newOrderQueue(item domain.Item, onlyOrderID int64) (*orderQueue, error) {
	orders, err := r.listFillableOrders(item.ID, onlyOrderID)
	if err != nil || len(orders) == 0 {
		return &orderQueue{}, err
	}
	leadTime, err := r.GetLeadTime(item)
	if err != nil {
		return nil, err
	}
	queue := &orderQueue{future: make([]*openLine, len(orders))}
	for i, order := range orders {
		queue.future[i] = &openLine{PurchaseOrder: order, outstanding: order.GetOutstanding(domain.MaxDateTime), due: r.Calendar.GetDueDate(order, leadTime)}
	}
	return queue, nil
}

func (r ReadTx) listFillableOrders(itemID, onlyOrderID int64) ([]domain.PurchaseOrder, error) {
	if onlyOrderID == 0 {
		return r.ListOpenOrders(itemID, domain.MaxDateTime-1)
	}
	order, found, err := r.Journal.GetOrder(onlyOrderID)
	if err != nil || !found || order.ItemID != itemID || order.ClosedAt() != domain.MaxDateTime {
		return nil, err
	}
	return []domain.PurchaseOrder{order}, nil
}

// advanceTo makes the lines placed up to receivedAt eligible. A receipt at the start of a day
// has no time of day, so it may also fill a line that was both placed and due on that day.
func (q *orderQueue) advanceTo(receivedAt domain.LocalDateTime) {
	for len(q.future) > 0 && q.future[0].At <= receivedAt {
		q.insertEligible(q.future[0])
		q.future = q.future[1:]
	}
	date := receivedAt.Date()
	for i := 0; receivedAt == date.StartOfDay() && i < len(q.future) && q.future[i].At.Date() == date; i++ {
		if q.future[i].due == date {
			q.insertEligible(q.future[i])
			q.future = slices.Delete(q.future, i, i+1)
			i--
		}
	}
}

func (q *orderQueue) insertEligible(line *openLine) {
	q.eligible = slices.Insert(q.eligible, q.findFirstDueFrom(line.due+1), line)
}

// findFirstDueFrom returns the index of the first eligible line that is due on or after date.
func (q *orderQueue) findFirstDueFrom(date domain.Date) int {
	index, _ := slices.BinarySearchFunc(q.eligible, date, func(line *openLine, date domain.Date) int { return cmp.Compare(line.due, date) })
	return index
}

// takeNearest subtracts up to maxQuantity from the eligible line whose due date is nearest to date, and
// returns the line with the quantity subtracted. The earlier due date wins a tie. Of the lines without
// a due date only the oldest is a candidate, as if due when it was placed. The line is nil if none is eligible.
func (q *orderQueue) takeNearest(date domain.Date, maxQuantity domain.Decimal) (*openLine, domain.Decimal) {
	if len(q.eligible) == 0 {
		return nil, 0
	}
	next := q.findFirstDueFrom(date)
	candidates := []int{0, q.findFirstDueFrom(q.eligible[max(next-1, 0)].due), next}
	if next == len(q.eligible) {
		candidates = candidates[:2]
	}
	getDistance := func(index int) domain.Date {
		due := cmp.Or(q.eligible[index].due, q.eligible[index].At.Date())
		return max(due-date, date-due)
	}
	index := slices.MinFunc(candidates, func(a, b int) int { return cmp.Compare(getDistance(a), getDistance(b)) })
	line := q.eligible[index]
	quantity := min(maxQuantity, line.outstanding)
	if line.outstanding -= quantity; line.outstanding == 0 {
		q.eligible = slices.Delete(q.eligible, index, index+1)
	}
	return line, quantity
}
