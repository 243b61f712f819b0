package sqlite

import "inventory-mcp/app/extended/domain"

func (t *tx) ListPlannedDemand(itemID int64) ([]domain.PlannedDemand, error) {
	return queryAll(t, func(demand *domain.PlannedDemand) []any {
		return []any{&demand.ID, &demand.ItemID, &demand.Date, &demand.Quantity}
	}, "SELECT id, item_id, date, quantity FROM planned_demand "+filterByItem(itemID)+"true ORDER BY date, id", itemID)
}

func (t *tx) AddPlannedDemand(demand *domain.PlannedDemand) error {
	err := t.queryRow("INSERT INTO planned_demand (item_id, date, quantity) VALUES (?, ?, ?) RETURNING id",
		params{demand.ItemID, demand.Date, demand.Quantity}, &demand.ID)
	if err != nil {
		return err
	}
	return t.incrementItemRevision(demand.ItemID)
}

func (t *tx) DeletePlannedDemand(demand domain.PlannedDemand) error {
	if err := t.exec("DELETE FROM planned_demand WHERE id = ?", demand.ID); err != nil {
		return err
	}
	return t.incrementItemRevision(demand.ItemID)
}
