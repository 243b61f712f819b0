package stock

import (
	"cmp"
	"context"
	"slices"
	"strconv"

	"inventory-mcp/app/extended/domain"
	"inventory-mcp/app/extended/i18n"
)

// OrderQuery selects open order lines. An empty field selects all.
type OrderQuery struct {
	// Supplier is a supplier's name or a part of it, and Name is an item's name or SKU.
	Supplier, Name string
	// DueBy is a date or a weekday. It excludes the lines without a due date.
	DueBy  string
	Cursor string
}

// OpenOrder is an open order line as a model sees it.
type OpenOrder struct {
	OrderID     int64          `json:"order_id"`
	Name        string         `json:"name"`
	SKU         string         `json:"sku,omitempty"`
	Supplier    string         `json:"supplier,omitempty"`
	Outstanding domain.Decimal `json:"outstanding"`
	Unit        string         `json:"unit,omitempty"`
	// Packs is Outstanding in the packs that were ordered, if it is a whole number of them.
	Packs   int64       `json:"packs,omitzero"`
	Due     domain.Date `json:"due,omitzero"`
	Overdue bool        `json:"overdue,omitzero"`
}

// OrderPage is a page of open order lines, earliest due date first.
type OrderPage struct {
	Today  domain.Date `json:"today"`
	Orders []OpenOrder `json:"orders"`
	// Total counts the matching lines on all pages.
	Total      int    `json:"total"`
	NextCursor string `json:"next_cursor,omitempty"`
}

// ListOrders returns the open order lines that match query.
func (s *Service) ListOrders(ctx context.Context, query OrderQuery) (OrderPage, error) {
	return Query(ctx, s, func(view *View) (page OrderPage, err error) {
		lines, err := view.filterOpenLines(query)
		if err != nil {
			return page, err
		}
		page.Today, page.Total = view.Calendar.Today, len(lines)
		page.Orders, page.NextCursor, err = Paginate(lines, query.Cursor, func(line *OrderSummary) (OpenOrder, error) {
			row := OpenOrder{
				OrderID: line.ID, Name: line.Name, SKU: line.SKU, Supplier: line.Supplier,
				Outstanding: line.Outstanding, Unit: line.Unit, Due: line.Due, Overdue: line.Overdue,
			}
			if line.PackSize != 0 && line.Outstanding%line.PackSize == 0 {
				row.Packs = int64(line.Outstanding / line.PackSize)
			}
			return row, nil
		})
		return page, err
	})
}

func (v *View) filterOpenLines(query OrderQuery) (matches []*OrderSummary, err error) {
	var item domain.Item
	var dueBy domain.Date
	if query.Name != "" {
		if item, err = v.FindItem(query.Name); err != nil {
			return nil, err
		}
	}
	if query.DueBy != "" {
		if dueBy, err = v.Calendar.ParseUpcomingDate(query.DueBy); err != nil {
			return nil, domain.Field("due_by").WrapError(err)
		}
	}
	lines, err := v.listOpenLines()
	if err != nil {
		return nil, err
	}
	for i := range lines {
		if line := &lines[i]; (item.ID == 0 || line.ItemID == item.ID) && (dueBy == 0 || line.Due != 0 && line.Due <= dueBy) {
			matches = append(matches, line)
		}
	}
	if matches, err = FilterBySupplier(matches, query.Supplier, func(line *OrderSummary) string { return line.Supplier }); err == nil {
		return matches, nil
	}
	// A supplier of any item is known, and merely has no matching order.
	items, err := v.GetAllItems()
	if err == nil {
		_, err = FilterBySupplier(items, query.Supplier, func(item domain.Item) string { return item.Supplier })
	}
	return nil, err
}

// listOpenLines returns the cached open lines by due date, with those that have none last. The caller must not modify them.
func (v *View) listOpenLines() ([]OrderSummary, error) {
	return GetOrCompute(v, CacheKey{Topic: "open order lines"}, func(view *View) ([]OrderSummary, error) {
		orders, err := view.ListOpenOrders(0, view.Calendar.Horizon.EndOfDay())
		if err != nil {
			return nil, err
		}
		lines, err := view.SummarizeOrders(orders)
		slices.SortFunc(lines, func(a, b OrderSummary) int {
			return cmp.Or(cmp.Compare(cmp.Or(a.Due, domain.LastDate), cmp.Or(b.Due, domain.LastDate)), cmp.Compare(a.ID, b.ID))
		})
		return lines, err
	})
}

// SupplierOrder is an order to one supplier with all of its lines, open or closed.
type SupplierOrder struct {
	ID        int64                `json:"id"`
	Supplier  string               `json:"supplier,omitempty"`
	OrderedAt domain.LocalDateTime `json:"ordered_at"`
	Lines     []OrderSummary       `json:"lines"`
	// Text is the message for the supplier, with the lines that are not cancelled. It is zero if all are.
	Text i18n.Message `json:"text"`
}

// NewSupplierOrders groups lines by SupplierOrderID, in the order of first appearance.
func NewSupplierOrders(lines []OrderSummary) []SupplierOrder {
	var orders []SupplierOrder
	indexes, textLines := map[int64]int{}, map[int64][]domain.OrderTextLine{}
	for _, line := range lines {
		id := line.SupplierOrderID
		if _, found := indexes[id]; !found {
			indexes[id], orders = len(orders), append(orders, SupplierOrder{ID: id, Supplier: line.Supplier, OrderedAt: line.OrderedAt})
		}
		order := &orders[indexes[id]]
		order.Lines = append(order.Lines, line)
		if line.Status != OrderCancelled {
			textLines[id] = append(textLines[id], domain.OrderTextLine{Item: line.ItemLabel, Amount: line.GetAmount()})
			order.Text = domain.NewOrderText(order.Supplier, order.OrderedAt.Date(), textLines[id])
		}
	}
	return orders
}

// GetSupplierOrder returns the order that has the line with orderID.
func (s *Service) GetSupplierOrder(ctx context.Context, orderID int64) (SupplierOrder, error) {
	return Query(ctx, s, func(view *View) (SupplierOrder, error) { return view.getSupplierOrder(orderID) })
}

func (v *View) getSupplierOrder(orderID int64) (SupplierOrder, error) {
	orders, err := v.RequireSupplierOrderLines(orderID)
	if err != nil {
		return SupplierOrder{}, err
	}
	lines, err := v.SummarizeOrders(orders)
	if err != nil {
		return SupplierOrder{}, err
	}
	return NewSupplierOrders(lines)[0], nil
}

// SupplierOrderPage is a range of the orders that have an open line, earliest due date first.
type SupplierOrderPage struct {
	Orders []SupplierOrder
	// Total counts the orders in all ranges.
	Total int
}

// ListSupplierOrders returns at most limit orders from offset on. A name that is not empty selects the orders with an open line of that item.
func (s *Service) ListSupplierOrders(ctx context.Context, name string, offset, limit int) (SupplierOrderPage, error) {
	return Query(ctx, s, func(view *View) (SupplierOrderPage, error) {
		lines, err := view.filterOpenLines(OrderQuery{Name: name})
		if err != nil {
			return SupplierOrderPage{}, err
		}
		var ids []int64
		isListed := map[int64]bool{}
		for _, line := range lines {
			if id := line.SupplierOrderID; !isListed[id] {
				isListed[id], ids = true, append(ids, id)
			}
		}
		orders, err := MapAll(SliceRange(ids, offset, limit), func(id int64) (SupplierOrder, error) {
			key := CacheKey{Topic: "supplier order", Subject: strconv.FormatInt(id, 10)}
			return GetOrCompute(view, key, func(view *View) (SupplierOrder, error) { return view.getSupplierOrder(id) })
		})
		return SupplierOrderPage{Orders: orders, Total: len(ids)}, err
	})
}

// SliceRange returns at most limit values from offset on. An offset past the end selects the last range.
func SliceRange[T any](values []T, offset, limit int) []T {
	offset = max(0, min(offset, (len(values)-1)/limit*limit))
	return values[offset:min(offset+limit, len(values))]
}
