package sqlite

import (
	"cmp"
	"encoding/json/v2"
	"slices"

	"inventory-mcp/app/extended/domain"
)

// transformation is a unit conversion of itemID, or a merge of itemID into another item.
type transformation struct {
	id, itemID, intoItemID int64
	numerator, denominator int64
	date                   domain.Date
}

// transformations are all of a ledger's, oldest first. Most ledgers have none.
type transformations []transformation

func (t *tx) listTransformations() (transformations, error) {
	return queryAll(t, func(step *transformation) []any {
		return []any{&step.id, &step.itemID, &step.intoItemID, &step.numerator, &step.denominator, &step.date}
	}, "SELECT id, item_id, into_item_id, numerator, denominator, date FROM item_transformations ORDER BY id")
}

// getLatestID returns the ID that a new entry stores, so that no existing transformation applies to it.
func (steps transformations) getLatestID() int64 {
	if len(steps) == 0 {
		return 0
	}
	return steps[len(steps)-1].id
}

// listMergedIDs returns the items that had been merged into itemID, directly or not, by the transformation throughID.
func (steps transformations) listMergedIDs(itemID, throughID int64) (mergedIDs []int64) {
	for _, step := range slices.Backward(steps) {
		if step.id <= throughID && step.itemID != step.intoItemID && (step.intoItemID == itemID || slices.Contains(mergedIDs, step.intoItemID)) {
			mergedIDs = append(mergedIDs, step.itemID)
		}
	}
	return mergedIDs
}

// entryOrigin holds the columns of a stored entry that determine which transformations apply to it.
type entryOrigin struct {
	itemID int64
	// The factors after unitTransformationID apply, and the merges after scopeTransformationID, which is not greater.
	unitTransformationID, scopeTransformationID int64
}

// entryMapping converts the stored entries of one entryOrigin to the current item and unit.
type entryMapping struct {
	itemID int64
	// factor is nil if the unit never changed.
	factor *domain.Factor
	scope  *domain.MergeScope
}

func (steps transformations) getMapping(origin entryOrigin) entryMapping {
	mapping := entryMapping{itemID: origin.itemID}
	for _, step := range steps {
		if step.id <= origin.scopeTransformationID || step.itemID != mapping.itemID && step.intoItemID != mapping.itemID {
			continue
		}
		if step.itemID != step.intoItemID && mapping.scope == nil {
			mapping.scope = &domain.MergeScope{
				ItemID: origin.itemID, TransformationID: origin.scopeTransformationID,
				IncludedIDs: steps.listMergedIDs(origin.itemID, origin.scopeTransformationID),
			}
		}
		if step.itemID != mapping.itemID {
			continue
		}
		if mapping.itemID = step.intoItemID; step.id > origin.unitTransformationID {
			mapping.factor = new(cmp.Or(mapping.factor, &domain.Factor{}).Multiply(domain.NewFactor(step.numerator, step.denominator)))
		}
	}
	return mapping
}

func (m entryMapping) convertEntry(entry *domain.Entry) {
	entry.ItemID, entry.Scope = m.itemID, m.scope
	if m.factor == nil {
		return
	}
	entry.Quantity, entry.Shortfall = m.factor.Scale(entry.Quantity), m.factor.Scale(entry.Shortfall)
	if entry.UnitCost != nil {
		entry.UnitCost = new(m.factor.Invert().Scale(*entry.UnitCost))
	}
}

func (t *tx) ListMergedItemIDs(itemID int64) ([]int64, error) {
	steps, err := t.listTransformations()
	return steps.listMergedIDs(itemID, steps.getLatestID()), err
}

func (t *tx) GetLastMergeDate(itemID int64) (date domain.Date, err error) {
	err = t.queryRow("SELECT coalesce(max(date), 0) FROM item_transformations WHERE into_item_id = ?1 AND item_id <> ?1", params{itemID}, &date)
	return date, err
}

// itemQuantityColumns are the mutable columns in an item's unit, with the condition that selects the rows of the item ?1.
var itemQuantityColumns = []struct {
	table, column, condition string
	isPerUnit                bool
}{
	{table: "orders", column: "quantity", condition: "item_id = ?1"},
	{table: "orders", column: "pack_size", condition: "item_id = ?1"},
	{table: "proposal_lines", column: "quantity", condition: "item_id = ?1"},
	{table: "proposal_lines", column: "pack_size", condition: "item_id = ?1"},
	{table: "proposal_lines", column: "shortfall", condition: "item_id = ?1"},
	{table: "proposal_lines", column: "unit_cost", condition: "item_id = ?1", isPerUnit: true},
	{table: "deliveries", column: "quantity", condition: "order_id IN (SELECT id FROM orders WHERE item_id = ?1)"},
	{table: "planned_demand", column: "quantity", condition: "item_id = ?1"},
	{table: "stocktake_lines", column: "quantity", condition: "item_id = ?1"},
	{table: "stocktake_lines", column: "book_quantity", condition: "item_id = ?1"},
	{table: "item_costs", column: "cost", condition: "item_id = ?1", isPerUnit: true},
}

// itemTables are the tables whose rows follow an item into the one that it is merged with.
var itemTables = []string{"orders", "proposal_lines", "planned_demand", "former_keys"}

func (t *tx) TransformItem(itemID, intoItemID int64, factor domain.Factor, date domain.Date) error {
	numerator, denominator := factor.GetTerms()
	err := t.exec("INSERT INTO item_transformations VALUES (NULL, ?, ?, ?, ?, ?)", itemID, intoItemID, numerator, denominator, date)
	if err != nil {
		return err
	}
	for _, target := range itemQuantityColumns {
		columnFactor := factor
		if target.isPerUnit {
			columnFactor = factor.Invert()
		}
		if err := t.scaleColumn(target.table, target.column, target.condition, itemID, columnFactor); err != nil {
			return err
		}
	}
	if itemID == intoItemID {
		return nil
	}
	for _, table := range itemTables {
		if err := t.exec("UPDATE OR IGNORE "+table+" SET item_id = ? WHERE item_id = ?", intoItemID, itemID); err != nil {
			return err
		}
	}
	if err := t.saveFormerKeys(itemID, intoItemID, domain.ItemKeys{}); err != nil {
		return err
	}
	return t.RemoveItem(itemID)
}

// scaleColumn converts each distinct value in Go, whose arithmetic is exact, and applies them in one statement.
func (t *tx) scaleColumn(table, column, condition string, itemID int64, factor domain.Factor) error {
	filter := " WHERE " + condition + " AND " + column + " IS NOT NULL"
	scaledValues := map[int64]int64{}
	err := scanRecords(t, func(value *domain.Decimal) []any { return []any{value} }, "SELECT DISTINCT "+column+" FROM "+table+filter, params{itemID},
		func(value domain.Decimal) error {
			scaledValues[int64(value)] = int64(factor.ScaleReversibly(value))
			return nil
		})
	if err != nil {
		return err
	}
	encoded, err := json.Marshal(scaledValues)
	if err != nil {
		return err
	}
	return t.exec("UPDATE "+table+" SET "+column+` = json_extract(?2, '$."' || `+column+` || '"')`+filter, itemID, string(encoded))
}
