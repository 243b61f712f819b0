package sqlite

import (
	"database/sql"
	"encoding/json/v2"
	"strings"

	"inventory-mcp/app/extended/domain"
)

const (
	// Repeating the index's own condition lets SQLite use it.
	isUndone = "EXISTS (SELECT 1 FROM entries undo WHERE undo.reverses = entries.id AND undo.reverses > 0)"
	// Each column costs time in a replay, so those that are rarely set arrive as one JSON object, or as NULL.
	movementColumns = `id, item_id, at, kind, quantity, source, ` + isUndone + `,
		iif(shortfall OR reverses OR expires OR transformation_id OR reason <> '' OR unit_cost NOT NULL,
			json_object('Shortfall', shortfall, 'Reverses', reverses, 'UnitCost', unit_cost,
				'Expires', expires, 'Reason', reason, 'TransformationID', transformation_id,
				'ScopeTransformationID', coalesce(scope_transformation_id, transformation_id)), NULL)`
	selectMovements = "SELECT " + movementColumns + " FROM entries "
	selectEntries   = "SELECT " + movementColumns + ", note, entered_at FROM entries "
	nextEntryID     = `1 + max(
		coalesce((SELECT max(id) FROM entries), 0),
		coalesce((SELECT max(entry_id) FROM proposals), 0))`
)

// entryRow is a stored entry, before merges and unit conversions are applied to it.
type entryRow struct {
	domain.Entry
	optionalColumns sql.RawBytes
}

func getMovementPointers(row *entryRow) []any {
	return []any{
		&row.ID, &row.ItemID, (*int64)(&row.At), &row.Kind, (*int64)(&row.Quantity), &row.Source, &row.Undone, &row.optionalColumns,
	}
}

func getEntryPointers(row *entryRow) []any {
	return append(getMovementPointers(row), &row.Note, &row.EnteredAt)
}

// scanEntries visits the entries of query as they are after steps.
func (t *tx) scanEntries(steps transformations, getPointers func(*entryRow) []any, query string, args params, visit func(domain.Entry) error) error {
	mappings := map[entryOrigin]entryMapping{}
	return scanRecords(t, getPointers, query, args, func(row entryRow) error {
		origin := entryOrigin{itemID: row.ItemID}
		if row.optionalColumns != nil {
			var optional struct {
				Shortfall, Reverses                     int64
				TransformationID, ScopeTransformationID int64
				UnitCost                                *int64
				Expires                                 int32
				Reason                                  string
			}
			if err := json.Unmarshal(row.optionalColumns, &optional); err != nil {
				return err
			}
			row.Shortfall, row.Reverses, row.UnitCost = domain.Decimal(optional.Shortfall), optional.Reverses, (*domain.Decimal)(optional.UnitCost)
			row.Expires, row.Reason = domain.Date(optional.Expires), optional.Reason
			origin.unitTransformationID, origin.scopeTransformationID = optional.TransformationID, optional.ScopeTransformationID
		}
		if origin.scopeTransformationID < steps.getLatestID() {
			if _, found := mappings[origin]; !found {
				mappings[origin] = steps.getMapping(origin)
			}
			mappings[origin].convertEntry(&row.Entry)
		}
		return visit(row.Entry)
	})
}

// scanItemEntries is scanEntries for the movements of itemID and of the items merged into it that satisfy clauses.
func (t *tx) scanItemEntries(itemID int64, clauses string, args params, visit func(domain.Entry) error) error {
	steps, err := t.listTransformations()
	if err != nil {
		return err
	}
	itemIDs := params{itemID}
	for _, mergedID := range steps.listMergedIDs(itemID, steps.getLatestID()) {
		itemIDs = append(itemIDs, mergedID)
	}
	query := selectMovements + "WHERE item_id IN (?" + strings.Repeat(", ?", len(itemIDs)-1) + ") AND " + clauses
	return t.scanEntries(steps, getMovementPointers, query, append(itemIDs, args...), visit)
}

func (t *tx) ListMovements(itemID int64, before domain.Movement, limit int) ([]domain.Movement, error) {
	movements := []domain.Movement{}
	err := t.scanItemEntries(itemID, "(at, id) < (?, ?) ORDER BY at DESC, id DESC LIMIT ?", params{before.At, before.ID, limit}, func(entry domain.Entry) error {
		movements = append(movements, entry.Movement)
		return nil
	})
	return movements, err
}

func (t *tx) ScanItemMovements(itemID int64, from, through domain.LocalDateTime, visit func(domain.Movement, domain.Source) error) error {
	return t.scanItemEntries(itemID, "at BETWEEN ? AND ? ORDER BY at, id", params{from, through},
		func(entry domain.Entry) error { return visit(entry.Movement, entry.Source) })
}

func (t *tx) GetEntry(id int64) (domain.Entry, bool, error) {
	return t.findEntry("WHERE id = ?", id)
}

func (t *tx) GetLastImportedCount(itemID int64) (domain.Entry, bool, error) {
	return t.findEntry("INDEXED BY imported_counts WHERE item_id = ? AND source = 2 AND NOT "+isUndone+" ORDER BY id DESC LIMIT 1", itemID)
}

// findEntry returns the only entry that satisfies clauses.
func (t *tx) findEntry(clauses string, args ...any) (entry domain.Entry, found bool, err error) {
	err = t.scanEntriesWhere(clauses, args, func(match domain.Entry) error {
		entry, found = match, true
		return nil
	})
	return entry, found, err
}

func (t *tx) ScanEntries(through domain.LocalDateTime, visit func(domain.Entry) error) error {
	return t.scanEntriesWhere(`WHERE at <= ? AND item_id NOT IN (
		SELECT id FROM items WHERE removed EXCEPT SELECT item_id FROM item_transformations WHERE item_id <> into_item_id) ORDER BY id`, params{through}, visit)
}

// scanEntriesWhere is scanEntries for whole entries of any item.
func (t *tx) scanEntriesWhere(clauses string, args params, visit func(domain.Entry) error) error {
	steps, err := t.listTransformations()
	if err != nil {
		return err
	}
	return t.scanEntries(steps, getEntryPointers, selectEntries+clauses, args, visit)
}

func (t *tx) GetNextEntryID() (id int64, err error) {
	err = t.queryRow("SELECT "+nextEntryID, nil, &id)
	return id, err
}

func (t *tx) GetLatestWriteTime(notAfter domain.LocalDateTime) (latest domain.LocalDateTime, err error) {
	// A backdated order or an approved proposal can be the newest row, so a few rows of each table are read.
	err = t.queryRow(`SELECT coalesce(max(at), 0) FROM (
		SELECT * FROM (SELECT entered_at AS at FROM entries ORDER BY id DESC LIMIT 20) UNION ALL
		SELECT * FROM (SELECT at FROM proposals ORDER BY id DESC LIMIT 20) UNION ALL
		SELECT * FROM (SELECT at FROM orders ORDER BY id DESC LIMIT 20)) WHERE at <= ?`, params{notAfter}, &latest)
	return latest, err
}
