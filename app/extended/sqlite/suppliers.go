package sqlite

import "inventory-mcp/app/extended/domain"

func (t *tx) ListSuppliers() ([]domain.Supplier, error) {
	return queryAll(t, func(supplier *domain.Supplier) []any {
		return []any{&supplier.Name, &supplier.DeliveryDays, &supplier.MinOrderValue}
	}, "SELECT name, delivery_days, min_order_value FROM suppliers ORDER BY name_key")
}

func (t *tx) SaveSupplier(supplier domain.Supplier) error {
	err := t.exec("REPLACE INTO suppliers VALUES (?, ?, ?, ?)",
		domain.NormalizeSearchText(supplier.Name), supplier.Name, supplier.DeliveryDays, supplier.MinOrderValue)
	if err != nil {
		return err
	}
	return t.exec("UPDATE items SET revision = " + nextRevision + " WHERE supplier <> ''")
}
