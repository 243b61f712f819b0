package sqlite

import (
	"encoding/json/v2"
	"fmt"

	"inventory-mcp/app/extended/domain"
)

const (
	orderColumns = `id, supplier_order_id, item_id, supplier, quantity, packs, pack_size, pack_name, at, due, cancelled_at,
		(SELECT json_group_array(json_array(entry.id, entry.at, deliveries.quantity) ORDER BY entry.at, entry.id)
			FROM deliveries JOIN entries entry ON entry.id = entry_id WHERE order_id = orders.id)`
	selectOrders = "SELECT " + orderColumns + " FROM orders "
)

func getOrderTargets(o *domain.PurchaseOrder) []any {
	return []any{
		&o.ID, &o.SupplierOrderID, &o.ItemID, &o.Supplier, &o.Quantity, &o.Packs, &o.PackSize, &o.PackName,
		&o.At, &o.Due, &o.CancelledAt, (*deliveryList)(&o.Deliveries),
	}
}

// deliveryList scans the JSON array of orderColumns.
type deliveryList []domain.Delivery

func (d *deliveryList) Scan(value any) error {
	var rows [][3]int64
	err := json.Unmarshal(fmt.Append(nil, value), &rows)
	*d = nil
	for _, row := range rows {
		*d = append(*d, domain.Delivery{EntryID: row[0], At: domain.LocalDateTime(row[1]), Quantity: domain.Decimal(row[2])})
	}
	return err
}

// filterByItem returns the start of a WHERE clause whose first parameter is itemID, or 0 for all items.
func filterByItem(itemID int64) string {
	if itemID == 0 {
		return "WHERE ?1 = 0 AND "
	}
	return "WHERE item_id = ?1 AND "
}

func (t *tx) GetOrder(id int64) (domain.PurchaseOrder, bool, error) {
	return takeFirst(queryAll(t, getOrderTargets, selectOrders+"WHERE id = ?", id))
}

func (t *tx) ListSupplierOrderLines(orderID int64) ([]domain.PurchaseOrder, error) {
	return queryAll(t, getOrderTargets,
		selectOrders+"WHERE supplier_order_id = (SELECT supplier_order_id FROM orders WHERE id = ?) ORDER BY id", orderID)
}

func (t *tx) ListOpenOrders(itemID int64, at domain.LocalDateTime) ([]domain.PurchaseOrder, error) {
	return queryAll(t, getOrderTargets, selectOrders+filterByItem(itemID)+"closed_at > ?2 AND at <= ?2 ORDER BY at, id", itemID, at)
}

func (t *tx) ListClosedOrders(itemID int64, by domain.LocalDateTime, limit int) ([]domain.PurchaseOrder, error) {
	return queryAll(t, getOrderTargets, selectOrders+filterByItem(itemID)+"closed_at <= ?2 ORDER BY closed_at DESC, id DESC LIMIT ?3", itemID, by, limit)
}

func (t *tx) ListOrdersFilledBy(entryIDs ...int64) ([]domain.PurchaseOrder, error) {
	encodedIDs, err := json.Marshal(entryIDs)
	if err != nil {
		return nil, err
	}
	return queryAll(t, getOrderTargets,
		selectOrders+"WHERE id IN (SELECT order_id FROM json_each(?) CROSS JOIN deliveries ON entry_id = value)", string(encodedIDs))
}

func (t *tx) AddOrder(order *domain.PurchaseOrder) error {
	err := t.queryRow(`INSERT INTO orders (id, supplier_order_id, item_id, supplier, quantity, packs, pack_size, pack_name, at, due, cancelled_at, closed_at)
		SELECT next_id, coalesce(nullif(?, 0), next_id), ?, ?, ?, ?, ?, ?, ?, ?, 0, ? FROM (SELECT coalesce(max(id), 0) + 1 AS next_id FROM orders)
		RETURNING id, supplier_order_id`,
		params{order.SupplierOrderID, order.ItemID, order.Supplier, order.Quantity, order.Packs, order.PackSize, order.PackName, order.At, order.Due, domain.MaxDateTime},
		&order.ID, &order.SupplierOrderID)
	if err != nil {
		return err
	}
	return t.incrementItemRevision(order.ItemID)
}

func (t *tx) SaveOrder(order *domain.PurchaseOrder) error {
	if err := t.exec("UPDATE orders SET cancelled_at = ?, closed_at = ? WHERE id = ?", order.CancelledAt, order.ClosedAt(), order.ID); err != nil {
		return err
	}
	if err := t.exec("DELETE FROM deliveries WHERE order_id = ?", order.ID); err != nil {
		return err
	}
	for _, delivery := range order.Deliveries {
		if err := t.exec("INSERT INTO deliveries VALUES (?, ?, ?)", order.ID, delivery.EntryID, delivery.Quantity); err != nil {
			return err
		}
	}
	return t.incrementItemRevision(order.ItemID)
}

func (t *tx) ListInconsistentOrders() (inconsistent []domain.PurchaseOrder, err error) {
	var storedClosedAt domain.LocalDateTime
	err = scanRecords(t, func(order *domain.PurchaseOrder) []any { return append(getOrderTargets(order), &storedClosedAt) },
		"SELECT "+orderColumns+", closed_at FROM orders", nil, func(order domain.PurchaseOrder) error {
			if storedClosedAt != order.ClosedAt() {
				inconsistent = append(inconsistent, order)
			}
			return nil
		})
	return inconsistent, err
}
