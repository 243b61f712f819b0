package sqlite

import (
	"database/sql"
	"strings"

	"inventory-mcp/app/extended/domain"
)

// nextRevision is the ledger's revision once the current transaction commits. As an item's revision, it never repeats.
const nextRevision = "(SELECT revision + 1 FROM settings)"

// itemColumns names the columns that getItemPointers addresses, after the ID.
var itemColumns = func() []string {
	columns := []string{"imported_through", "lead_time_set_at"}
	for _, field := range domain.ItemFields {
		columns = append(columns, string(field.Name))
	}
	return columns
}()

var (
	selectItems = "SELECT id, " + strings.Join(itemColumns, ", ") + " FROM items WHERE NOT removed "
	// upsertItem takes the item's pointers and then its two keys.
	upsertItem = func() string {
		columns := strings.Join(itemColumns, ", ") + ", name_key, sku_key, revision"
		return "INSERT INTO items (id, " + columns + ") VALUES (nullif(?, 0)" + strings.Repeat(", ?", len(itemColumns)+2) + ", " + nextRevision + ")" +
			" ON CONFLICT (id) DO UPDATE SET (" + columns + ") = (excluded." + strings.ReplaceAll(columns, ", ", ", excluded.") + ") RETURNING id"
	}()
)

func getItemPointers(item *domain.Item) []any {
	pointers := []any{&item.ID, &item.ImportedThrough, &item.LeadTimeSetAt}
	for _, field := range domain.ItemFields {
		pointers = append(pointers, field.GetPointer(item))
	}
	return pointers
}

func (t *tx) ListItems() ([]domain.Item, error) {
	return queryAll(t, getItemPointers, selectItems+"ORDER BY name_key, sku_key")
}

func (t *tx) GetItem(id int64) (domain.Item, bool, error) {
	return takeFirst(queryAll(t, getItemPointers, selectItems+"AND id = ?", id))
}

func (t *tx) FindItemsByKey(key string) ([]domain.Item, error) {
	items, err := queryAll(t, getItemPointers, selectItems+"AND (name_key = ?1 OR sku_key = ?1) ORDER BY name_key, sku_key", key)
	if err != nil || len(items) > 0 {
		return items, err
	}
	return queryAll(t, getItemPointers, selectItems+"AND id IN (SELECT item_id FROM former_keys WHERE key = ?)", key)
}

func (t *tx) GetFormerKeys() (map[string][]int64, error) {
	itemIDsByKey := map[string][]int64{}
	err := t.scanRows("SELECT key, item_id FROM former_keys", nil, func(rows *sql.Rows) error {
		var key string
		var itemID int64
		err := rows.Scan(&key, &itemID)
		itemIDsByKey[key] = append(itemIDsByKey[key], itemID)
		return err
	})
	return itemIDsByKey, err
}

func (t *tx) SaveItem(item *domain.Item) error {
	keys := domain.GetItemKeys(*item)
	if item.ID != 0 {
		if err := t.saveFormerKeys(item.ID, item.ID, keys); err != nil {
			return err
		}
	}
	// The driver dereferences the pointers.
	return t.queryRow(upsertItem, append(getItemPointers(item), keys.Name, keys.SKU), &item.ID)
}

// saveFormerKeys makes the stored keys of itemID find targetID, except those that equal currentKeys.
func (t *tx) saveFormerKeys(itemID, targetID int64, currentKeys domain.ItemKeys) error {
	return t.exec(`INSERT OR IGNORE INTO former_keys
		SELECT name_key, ?2 FROM items WHERE id = ?1 AND name_key <> ?3 UNION ALL
		SELECT sku_key, ?2 FROM items WHERE id = ?1 AND sku_key NOT IN (?4, '')`, itemID, targetID, currentKeys.Name, currentKeys.SKU)
}

func (t *tx) RemoveItem(itemID int64) error {
	if err := t.ReplaceDailyBalances(itemID, 0, nil); err != nil {
		return err
	}
	return t.execAll(params{itemID},
		// The keys become unique and unreachable, so that another item can take the name.
		"UPDATE items SET removed = 1, name_key = ' ' || id, sku_key = ' ' WHERE id = ?",
		"DELETE FROM former_keys WHERE item_id = ?",
		"DELETE FROM planned_demand WHERE item_id = ?")
}

// execAll runs each statement with the same args.
func (t *tx) execAll(args params, statements ...string) error {
	for _, statement := range statements {
		if err := t.exec(statement, args...); err != nil {
			return err
		}
	}
	return nil
}

func (t *tx) GetItemRevisions() (map[int64]int64, error) {
	revisions := map[int64]int64{}
	return revisions, scanRecords(t, func(pair *[2]int64) []any { return []any{&pair[0], &pair[1]} },
		"SELECT id, revision FROM items WHERE NOT removed", nil, func(pair [2]int64) error {
			revisions[pair[0]] = pair[1]
			return nil
		})
}

func (t *tx) incrementItemRevision(itemID int64) error {
	return t.exec("UPDATE items SET revision = "+nextRevision+" WHERE id = ?", itemID)
}

func (t *tx) ListCostChanges(itemID int64) ([]domain.CostChange, error) {
	return queryAll(t, func(change *domain.CostChange) []any { return []any{&change.At, &change.NextEntryID, &change.Cost} },
		"SELECT at, next_entry_id, cost FROM item_costs WHERE item_id = ? ORDER BY id", itemID)
}

func (t *tx) ReplaceCostChanges(itemID int64, changes []domain.CostChange) error {
	err := t.exec("DELETE FROM item_costs WHERE item_id = ?", itemID)
	for _, change := range changes {
		if err == nil {
			err = t.exec("INSERT INTO item_costs (item_id, at, next_entry_id, cost) VALUES (?, ?, ?, ?)", itemID, change.At, change.NextEntryID, change.Cost)
		}
	}
	return err
}
