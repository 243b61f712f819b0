package sqlite

import (
	"database/sql"
	"hash/maphash"
	"slices"
	"strings"

	"inventory-mcp/app/extended/domain"
)

const maxFaultCount = 10

// CheckIntegrity is PRAGMA integrity_check and foreign_key_check. For entries, integrity_check would look up
// each row in each index, so the table's indexes are compared with it by sequential scans instead.
func (t *tx) CheckIntegrity() ([]string, error) {
	faults, err := queryColumn[string](t, `
		SELECT quick_check FROM pragma_quick_check WHERE quick_check <> 'ok' UNION ALL
		SELECT integrity_check FROM pragma_table_list list, pragma_integrity_check(list.name)
		WHERE list.schema = 'main' AND list.name <> 'entries' AND list.name NOT GLOB 'sqlite_*' AND integrity_check <> 'ok' UNION ALL
		SELECT DISTINCT 'foreign key violation: ' || "table" || ' -> ' || parent FROM pragma_foreign_key_check LIMIT ?`, maxFaultCount)
	if err != nil || len(faults) > 0 {
		return faults, err
	}
	indexes, err := queryAll(t, func(index *entryIndex) []any { return []any{&index.name, &index.definition, &index.columns} }, `
		SELECT name, sql, (SELECT group_concat(name ORDER BY seqno) FROM pragma_index_info(list.name))
		FROM sqlite_schema list WHERE type = 'index' AND tbl_name = 'entries'`)
	for _, index := range indexes {
		if isValid, err := t.verifyEntryIndex(index); err != nil {
			return nil, err
		} else if !isValid {
			faults = append(faults, "index "+index.name+" differs from table entries")
		}
	}
	return faults, err
}

// entryIndex is an index of entries. columns is a comma-separated list of integer columns.
type entryIndex struct{ name, definition, columns string }

// verifyEntryIndex reports whether index is sorted, and has the same keys as the table.
func (t *tx) verifyEntryIndex(index entryIndex) (bool, error) {
	var condition string
	if _, predicate, isPartial := strings.Cut(index.definition, " WHERE "); isPartial {
		condition = " WHERE " + predicate
	}
	columns, seed := index.columns+",id", maphash.MakeSeed()
	columnCount, query := strings.Count(columns, ",")+1, "SELECT "+columns+" FROM entries "
	expected, _, err := t.hashKeys(query+"NOT INDEXED"+condition, columnCount, seed)
	if err != nil {
		return false, err
	}
	actual, isSorted, err := t.hashKeys(query+"INDEXED BY "+index.name+condition+" ORDER BY "+columns, columnCount, seed)
	return isSorted && actual == expected, err
}

// hashKeys returns an order-independent hash of the rows of query, and whether they are in ascending order.
func (t *tx) hashKeys(query string, columnCount int, seed maphash.Seed) (sum uint64, isSorted bool, err error) {
	key, targets := make([]int64, columnCount), make([]any, columnCount)
	for column := range key {
		targets[column] = &key[column]
	}
	var previousKey []int64
	isSorted = true
	err = t.scanRows(query, nil, func(rows *sql.Rows) error {
		if err := rows.Scan(targets...); err != nil {
			return err
		}
		var hash uint64
		for _, value := range key {
			hash = maphash.Comparable(seed, [2]uint64{hash, uint64(value)}) //nolint:gosec // Only the bits matter.
		}
		sum += hash
		isSorted = isSorted && slices.Compare(previousKey, key) < 0
		previousKey = append(previousKey[:0], key...)
		return nil
	})
	return sum, isSorted, err
}

func (t *tx) GetLastEntryID() (id int64, err error) {
	err = t.queryRow("SELECT coalesce(max(id), 0) FROM entries", nil, &id)
	return id, err
}

func (t *tx) ScanPartition(partition, partitionCount int64, visit func(domain.Entry) error) error {
	steps, err := t.listTransformations()
	if err != nil {
		return err
	}
	return t.scanEntries(steps, getMovementPointers, selectMovements+"NOT INDEXED WHERE item_id % ? = ?", params{partitionCount, partition}, visit)
}
