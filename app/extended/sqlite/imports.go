package sqlite

import (
	"cmp"
	"database/sql"
	"encoding/json/jsontext"
	"encoding/json/v2"
	"fmt"
	"slices"

	"inventory-mcp/app/extended/domain"
)

// jsonScanner decodes a column of JSON text into target, and leaves target alone for NULL.
type jsonScanner[T any] struct{ target *T }

func (s jsonScanner[T]) Scan(value any) error {
	var zero T
	if *s.target = zero; value == nil {
		return nil
	}
	return json.Unmarshal(fmt.Appendf(nil, "%s", value), s.target)
}

func (t *tx) ListImports() ([]domain.Import, error) {
	return queryAll(t, func(record *domain.Import) []any {
		return []any{
			&record.ID, &record.FileName, &record.At, &record.UndoneAt, &record.FirstEntryID, &record.LastEntryID, &record.UsesThrough,
			jsonScanner[domain.ImportDetails]{&record.ImportDetails},
		}
	}, "SELECT id, file_name, at, undone_at, first_entry_id, last_entry_id, uses_through, details FROM imports ORDER BY id DESC")
}

func (t *tx) SaveImport(record *domain.Import) error {
	details, err := json.Marshal(record.ImportDetails, jsontext.AllowInvalidUTF8(true))
	if err != nil {
		return err
	}
	return t.queryRow(`REPLACE INTO imports (id, file_name, at, undone_at, first_entry_id, last_entry_id, uses_through, signature, details)
		VALUES (nullif(?, 0), ?, ?, ?, ?, ?, ?, ?, ?) RETURNING id`, params{
		record.ID, record.FileName, record.At, record.UndoneAt, record.FirstEntryID, record.LastEntryID, record.UsesThrough,
		record.Profile.Signature, string(details),
	}, &record.ID)
}

func (t *tx) ListImportItems(importID int64) ([]domain.ImportItem, error) {
	return queryAll(t, func(item *domain.ImportItem) []any {
		return []any{&item.ItemID, &item.IsCreated, &item.HasUses, jsonScanner[*domain.ItemChanges]{&item.Changes}}
	}, "SELECT item_id, created, has_uses, changes FROM import_items WHERE import_id = ? ORDER BY item_id", importID)
}

func (t *tx) AddImportItem(importID int64, item domain.ImportItem) error {
	changes, err := json.Marshal(item.Changes)
	if err != nil {
		return err
	}
	return t.exec("INSERT INTO import_items VALUES (?, ?, ?, ?, nullif(?, 'null'))", importID, item.ItemID, item.IsCreated, item.HasUses, string(changes))
}

func (t *tx) ListDependentImports(importID int64) ([]int64, error) {
	return queryColumn[int64](t, "SELECT import_id FROM import_dependencies WHERE earlier_import_id = ? ORDER BY import_id DESC", importID)
}

func (t *tx) AddImportDependency(importID, earlierImportID int64) error {
	return t.exec("INSERT INTO import_dependencies (import_id, earlier_import_id) VALUES (?, ?)", importID, earlierImportID)
}

func (t *tx) ListRowBatches(itemID int64, from, through domain.Date) ([]domain.RowBatch, error) {
	mergedIDs, err := t.ListMergedItemIDs(itemID)
	if err != nil {
		return nil, err
	}
	itemIDs, err := json.Marshal(append(mergedIDs, itemID))
	if err != nil {
		return nil, err
	}
	return queryAll(t, func(batch *domain.RowBatch) []any {
		return []any{&batch.ID, &batch.ImportID, &batch.ItemID, &batch.Packed, jsonScanner[map[int]int64]{&batch.ReplacedBy}}
	}, `SELECT id, import_id, item_id, packed,
			(SELECT json_group_object(CAST(row_index AS TEXT), import_id) FROM replaced_rows WHERE batch_id = row_batches.id)
		FROM row_batches INDEXED BY row_batches_by_item
		WHERE item_id IN (SELECT value FROM json_each(?)) AND last_day >= ? AND first_day <= ? ORDER BY id`, string(itemIDs), from, through)
}

func (t *tx) AddRowBatch(batch domain.RowBatch) error {
	return t.exec("INSERT INTO row_batches VALUES (NULL, ?, ?, ?, ?, ?)", batch.ImportID, batch.ItemID, batch.FirstDay, batch.LastDay, batch.Packed)
}

func (t *tx) AddReplacedRow(importID, batchID int64, rowIndex int) error {
	return t.exec("INSERT INTO replaced_rows (batch_id, row_index, import_id) VALUES (?, ?, ?)", batchID, rowIndex, importID)
}

func (t *tx) DeleteImportRows(importID int64) error {
	return t.execAll(params{importID},
		"DELETE FROM replaced_rows WHERE import_id = ?",
		"DELETE FROM row_batches WHERE import_id = ?",
		"DELETE FROM import_dependencies WHERE import_id = ?",
		"DELETE FROM import_items WHERE import_id = ?")
}

func (t *tx) ListEntriesInRange(firstID, lastID int64) (entries []domain.Entry, err error) {
	err = t.scanEntriesWhere("WHERE id BETWEEN ? AND ? ORDER BY id", params{firstID, lastID}, func(entry domain.Entry) error {
		entries = append(entries, entry)
		return nil
	})
	return entries, err
}

func (t *tx) GetReinstatedEntries() (map[int64]int64, error) {
	copyIDs := map[int64]int64{}
	return copyIDs, t.scanRows("SELECT entry_id, copy_id FROM reinstated_entries", nil, func(rows *sql.Rows) error {
		var entryID, copyID int64
		err := rows.Scan(&entryID, &copyID)
		copyIDs[entryID] = copyID
		return err
	})
}

func (t *tx) AddReinstatedEntry(entryID, copyID int64) error {
	return t.exec("INSERT INTO reinstated_entries (entry_id, copy_id) VALUES (?, ?)", entryID, copyID)
}

func (t *tx) IsItemUsed(itemID int64) (isUsed bool, err error) {
	err = t.queryRow(`SELECT
		EXISTS (SELECT 1 FROM import_items WHERE item_id = ?1) OR
		EXISTS (SELECT 1 FROM orders WHERE item_id = ?1) OR
		EXISTS (SELECT 1 FROM proposal_lines WHERE item_id = ?1) OR
		EXISTS (SELECT 1 FROM planned_demand WHERE item_id = ?1) OR
		EXISTS (SELECT 1 FROM item_transformations WHERE into_item_id = ?1 AND item_id <> ?1) OR
		EXISTS (SELECT 1 FROM entries WHERE item_id = ?1 AND source NOT IN (?2, ?3) AND kind <> ?4)`,
		params{itemID, domain.SourceMovementsFile, domain.SourceItemsFile, domain.KindUndo}, &isUsed)
	return isUsed, err
}

func (t *tx) UpdateImportedThrough() error {
	// The lineage of an item is itself and the items that were merged into it.
	return t.exec(`WITH RECURSIVE
		lineage (item_id, part_id) AS (
			SELECT id, id FROM items WHERE NOT removed UNION ALL
			SELECT lineage.item_id, step.item_id FROM lineage JOIN item_transformations step ON step.into_item_id = part_id AND step.item_id <> part_id),
		feeds AS MATERIALIZED (SELECT signature, max(uses_through) AS through FROM imports WHERE undone_at = 0 AND uses_through > 0 GROUP BY signature),
		coverage AS MATERIALIZED (
			SELECT lineage.item_id, coalesce(max((SELECT max(through) FROM feeds WHERE EXISTS (
				SELECT 1 FROM import_items CROSS JOIN imports ON imports.id = import_id
				WHERE import_items.item_id = part_id AND has_uses AND imports.signature = feeds.signature))), 0) AS through
			FROM lineage GROUP BY lineage.item_id)
		UPDATE items SET imported_through = coverage.through, revision = ` + nextRevision + `
		FROM coverage WHERE coverage.item_id = items.id AND imported_through <> coverage.through`)
}

func (t *tx) DeleteFormerKey(itemID int64, key string) error {
	return t.exec("DELETE FROM former_keys WHERE key = ? AND item_id = ?", key, itemID)
}

func (t *tx) TransferItemCreation(itemID int64) error {
	return t.exec("UPDATE import_items SET created = 1 WHERE item_id = ?", itemID)
}

func (t *tx) HasUnitConversion(itemID int64) (isConverted bool, err error) {
	steps, err := t.listTransformations()
	itemIDs := append(steps.listMergedIDs(itemID, steps.getLatestID()), itemID)
	return slices.ContainsFunc(steps, func(step transformation) bool {
		return step.numerator != step.denominator && slices.Contains(itemIDs, step.intoItemID)
	}), err
}

func (t *tx) GetLatestTransformationID() (int64, error) {
	steps, err := t.listTransformations()
	return steps.getLatestID(), err
}

func (t *tx) GetConversionFactor(itemID, transformationID int64) (domain.Factor, error) {
	steps, err := t.listTransformations()
	return *cmp.Or(steps.getMapping(entryOrigin{itemID, transformationID, transformationID}).factor, &domain.Factor{}), err
}

func (t *tx) ListMergedItemKeys() (keys []domain.ItemKeys, err error) {
	err = scanRecords(t, func(item *domain.Item) []any { return []any{&item.Name, &item.SKU} },
		"SELECT name, sku FROM item_transformations JOIN items ON items.id = item_id WHERE item_id <> into_item_id", nil, func(item domain.Item) error {
			keys = append(keys, domain.GetItemKeys(item))
			return nil
		})
	return keys, err
}

func (t *tx) EraseItem(itemID int64) error {
	// secure_delete overwrites the replaced cells with zeros, at no cost in I/O.
	if err := t.exec("PRAGMA secure_delete = FAST"); err != nil {
		return err
	}
	if err := t.RemoveItem(itemID); err != nil {
		return err
	}
	return t.exec("UPDATE items SET name = '', sku = '' WHERE id = ?", itemID)
}
