package sqlite

import (
	"iter"
	"strings"

	"inventory-mcp/app/extended/domain"
)

const (
	// insertBatchRows spreads the fixed cost of a statement over many rows.
	insertBatchRows = 128
	// bulkInsertRows is the number of rows from which the trigger against REPLACE is suspended.
	bulkInsertRows = 8 * insertBatchRows
	replaceTrigger = "entries_never_give_way"
	// OR FAIL needs no statement journal. After an error the whole transaction is rolled back anyway.
	insertEntriesInto = `INSERT OR FAIL INTO entries (id, item_id, at, kind, quantity,
		source, entered_at, transformation_id, shortfall, reverses, note, unit_cost, expires, reason, scope_transformation_id) `
	fullRowValues = "(?,?,?,?,?,?,?,?,?,?,?,?,?,?,?)"
)

var (
	insertOneEntry    = insertEntriesInto + "VALUES " + fullRowValues
	insertFullEntries = insertOneEntry + strings.Repeat(","+fullRowValues, insertBatchRows-1)
	// insertPlainEntries binds the three values that its rows share once, before the rows.
	insertPlainEntries = insertEntriesInto + "SELECT column1, column2, column3, column4, column5, ?, ?, ?, 0, 0, '', NULL, 0, '', NULL FROM (VALUES " +
		strings.Repeat("(?,?,?,?,?),", insertBatchRows-1) + "(?,?,?,?,?))"
)

func (t *tx) AddEntries(entries iter.Seq[domain.Entry]) error {
	steps, err := t.listTransformations()
	if err != nil {
		return err
	}
	var batch []domain.Entry
	var values []any
	var createTrigger string
	rowCount := 0
	for entry := range entries {
		if rowCount++; rowCount == bulkInsertRows {
			// The trigger runs a query for each row, and guards against a REPLACE, which this is not. No other connection sees it missing.
			if createTrigger, err = t.dropTrigger(replaceTrigger); err != nil {
				return err
			}
		}
		if batch = append(batch, entry); len(batch) == insertBatchRows {
			if values, err = t.insertBatch(batch, steps.getLatestID(), values[:0]); err != nil {
				return err
			}
			batch = batch[:0]
		}
	}
	for index := range batch {
		if err := t.exec(insertOneEntry, appendEntryValues(values[:0], &batch[index], steps.getLatestID())...); err != nil {
			return err
		}
	}
	if createTrigger == "" {
		return nil
	}
	return t.exec(createTrigger)
}

// dropTrigger drops the trigger with name if it exists, and returns the statement that creates it.
func (t *tx) dropTrigger(name string) (createStatement string, err error) {
	if err := t.queryRow("SELECT sql FROM sqlite_schema WHERE type = 'trigger' AND name = ?", params{name}, &createStatement); err != nil {
		return "", err
	}
	return createStatement, t.exec("DROP TRIGGER IF EXISTS " + name)
}

// insertBatch inserts insertBatchRows entries. It appends the statement's arguments to values, and returns that for reuse.
func (t *tx) insertBatch(batch []domain.Entry, transformationID int64, values []any) ([]any, error) {
	first := &batch[0]
	values = append(values, int64(first.Source), int64(first.EnteredAt), transformationID)
	for index := range batch {
		entry := &batch[index]
		isPlain := entry.Shortfall == 0 && entry.Reverses == 0 && entry.Note == "" && entry.UnitCost == nil && entry.Expires == 0 && entry.Reason == ""
		if !isPlain || entry.Scope != nil || entry.Source != first.Source || entry.EnteredAt != first.EnteredAt {
			values = values[:0]
			for index := range batch {
				values = appendEntryValues(values, &batch[index], transformationID)
			}
			return values, t.exec(insertFullEntries, values...)
		}
		values = append(values, entry.ID, entry.ItemID, int64(entry.At), int64(entry.Kind), int64(entry.Quantity))
	}
	return values, t.exec(insertPlainEntries, values...)
}

func appendEntryValues(values []any, entry *domain.Entry, transformationID int64) []any {
	var unitCost, scopeTransformationID any
	if entry.UnitCost != nil {
		unitCost = int64(*entry.UnitCost)
	}
	itemID := entry.ItemID
	if entry.Scope != nil {
		itemID, scopeTransformationID = entry.Scope.ItemID, entry.Scope.TransformationID
	}
	return append(values, entry.ID, itemID, int64(entry.At), int64(entry.Kind), int64(entry.Quantity),
		int64(entry.Source), int64(entry.EnteredAt), transformationID,
		int64(entry.Shortfall), entry.Reverses, entry.Note, unitCost, int64(entry.Expires), entry.Reason, scopeTransformationID)
}
