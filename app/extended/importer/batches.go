package importer

import (
	"slices"

	"inventory-mcp/app/extended/domain"
)

const (
	// productBatchItemID is the item ID of the encrypted batches that hold the source rows of imports with recipes.
	productBatchItemID = 0
	// maxBatchRows bounds the rows that an import decodes outside its own date range.
	maxBatchRows = 512
)

// loadEarlierRows returns an item's rows of earlier imports in the inclusive date range, in import order.
func (j *importJob) loadEarlierRows(itemID int64, from, through domain.Date) (rows []*sourceRow, err error) {
	if len(j.history.records) == 0 || j.Append {
		return nil, nil
	}
	batches, err := j.Journal.ListRowBatches(itemID, from, through)
	if err != nil {
		return nil, err
	}
	for _, batch := range batches {
		origin := j.history.byID[batch.ImportID]
		if origin == nil || itemID == productBatchItemID && origin.RecipeKeyID != j.recipeKey.id {
			continue
		}
		identities, isValid := j.decodeBatch(batch)
		if !isValid {
			return nil, domain.NewError("ledger_damaged", "import.rows_damaged", describeImport(origin))
		}
		for index, identity := range identities {
			if identity.Day >= from && identity.Day <= through {
				identity.EntryID = j.history.getCurrentEntryID(identity.EntryID)
				rows = append(rows, &sourceRow{
					rowIdentity: identity, localTime: j.getLocalTime(&identity), origin: origin, batchID: batch.ID,
					index: int32(index), replacedBy: batch.ReplacedBy[index], //nolint:gosec // index is below maxBatchRows.
				})
			}
		}
	}
	return rows, nil
}

func (j *importJob) decodeBatch(batch domain.RowBatch) (rows []rowIdentity, isValid bool) {
	if batch.ItemID != productBatchItemID {
		return unpackRows(batch.Packed)
	}
	packed, err := j.recipeKey.cipher.Open(nil, nil, batch.Packed, nil)
	if err != nil {
		return nil, false
	}
	return unpackRows(packed)
}

// saveRows stores the identities of an item's new rows, and marks the earlier rows that they replace.
func (j *importJob) saveRows(itemID int64, added, replaced []*sourceRow) error {
	for rows := range slices.Chunk(added, maxBatchRows) {
		batch := domain.RowBatch{ImportID: j.record.ID, ItemID: itemID, Packed: packRows(rows)}
		batch.FirstDay, batch.LastDay = getDayRange(rows)
		if itemID == productBatchItemID {
			batch.Packed = j.recipeKey.cipher.Seal(nil, nil, batch.Packed, nil) //nolint:gosec // This AEAD generates a random nonce itself.
		}
		if err := j.Writer.AddRowBatch(batch); err != nil {
			return err
		}
	}
	for _, row := range replaced {
		if row.batchID != 0 {
			if err := j.Writer.AddReplacedRow(j.record.ID, row.batchID, int(row.index)); err != nil {
				return err
			}
		}
	}
	return nil
}

func getDayRange(rows []*sourceRow) (first, last domain.Date) {
	first = domain.LastDate
	for _, row := range rows {
		first, last = min(first, row.Day), max(last, row.Day)
	}
	return first, last
}

// filterRows returns the rows that satisfy keep, in a new slice.
func filterRows(rows []*sourceRow, keep func(*sourceRow) bool) (kept []*sourceRow) {
	for index, row := range rows {
		if keep(row) {
			if kept == nil {
				kept = make([]*sourceRow, 0, len(rows)-index)
			}
			kept = append(kept, row)
		}
	}
	return kept
}

func filterByState(rows []*sourceRow, state rowState) []*sourceRow {
	return filterRows(rows, func(row *sourceRow) bool { return row.state == state })
}

// groupRows returns the rows with each key, and the keys in order of first appearance.
func groupRows[K comparable](rows []*sourceRow, getKey func(*sourceRow) K) (keys []K, groups map[K][]*sourceRow) {
	groups = map[K][]*sourceRow{}
	for _, row := range rows {
		key := getKey(row)
		if groups[key] == nil {
			keys = append(keys, key)
		}
		groups[key] = append(groups[key], row)
	}
	return keys, groups
}
