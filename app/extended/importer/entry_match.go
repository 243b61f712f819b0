package importer

import (
	"slices"

	"inventory-mcp/app/extended/domain"
)

// format1Import is the origin of the entries that were imported before imports had records.
var format1Import = &domain.Import{}

// entryKey is equal for a row and an entry that say the same.
type entryKey struct {
	at                  domain.LocalDateTime
	quantity, shortfall domain.Decimal
	kind                domain.Kind
}

// matchEntries pairs rows one to one with the item's entries that have no stored identity for this file: the entry
// with a row's exported ID, and the entries that isCandidate accepts. It returns the candidates that remain.
func (j *importJob) matchEntries(item *domain.Item, rows []*sourceRow, isCandidate func(entryID int64) bool) (remaining []*sourceRow, err error) {
	from, through := domain.LastDate, domain.Date(0)
	for _, row := range rows {
		from, through = min(from, row.localTime.Date()), max(through, row.localTime.Date())
	}
	isConverted, err := j.Journal.HasUnitConversion(item.ID)
	if err != nil {
		return nil, err
	}
	var movements []domain.Movement
	keysByID, candidates := map[int64]entryKey{}, map[entryKey][]int64{}
	err = j.Journal.ScanItemMovements(item.ID, from.StartOfDay(), through.EndOfDay(), func(movement domain.Movement, source domain.Source) error {
		if movement.Kind == domain.KindUndo || movement.ID >= j.firstEntryID {
			return nil
		}
		key := entryKey{movement.At, movement.Quantity, movement.Shortfall, movement.Kind}
		if keysByID[movement.ID] = key; source == domain.SourceMovementsFile && isCandidate(movement.ID) {
			movements, candidates[key] = append(movements, movement), append(candidates[key], movement.ID)
		}
		return nil
	})
	matchEntry := func(row *sourceRow, entryID int64) {
		row.state, row.EntryID, j.matchedEntryIDs[entryID] = stateMatched, entryID, true
		j.history.addEntryDependency(entryID)
	}
	for _, row := range filterByState(rows, stateUnmatched) {
		key, exists := keysByID[row.exportedID]
		// An export from before a unit conversion has the entry's quantities in the old unit.
		hasSameQuantities := isConverted || key.quantity == row.Quantity && key.shortfall == row.Shortfall
		if exists && !j.matchedEntryIDs[row.exportedID] && key.at == row.localTime && key.kind == row.Kind && hasSameQuantities {
			matchEntry(row, row.exportedID)
		}
	}
	// Rows of an entry's own kind go first, so that a return does not take a sale's entry.
	for _, listKeys := range []func(*sourceRow) []entryKey{j.listEntryKeys, listFormat1ReturnKeys} {
		for _, row := range filterByState(rows, stateUnmatched) {
			for _, key := range listKeys(row) {
				for ; len(candidates[key]) > 0 && row.state == stateUnmatched; candidates[key] = candidates[key][1:] {
					if !j.matchedEntryIDs[candidates[key][0]] {
						matchEntry(row, candidates[key][0])
					}
				}
			}
		}
	}
	for _, movement := range movements {
		if !movement.Undone && !j.matchedEntryIDs[movement.ID] {
			remaining = append(remaining, newFormat1Row(movement))
		}
	}
	return remaining, err
}

// listEntryKeys returns the keys of the entries that row can have become.
func (j *importJob) listEntryKeys(row *sourceRow) []entryKey {
	keys := []entryKey{{row.localTime, row.Quantity, row.Shortfall, row.Kind}}
	if !row.hasTime() {
		keys = append(keys, entryKey{j.getDefaultTime(row.Kind, row.Day), row.Quantity, row.Shortfall, row.Kind})
	}
	return keys
}

// listFormat1ReturnKeys returns the keys of the entries that a refund can have become in format 1, which had no returns.
func listFormat1ReturnKeys(row *sourceRow) []entryKey {
	if row.Kind != domain.KindReturn {
		return nil
	}
	return []entryKey{
		{row.localTime, row.Quantity, 0, domain.KindAdjustment},
		{row.localTime, -row.Quantity, 0, domain.KindAdjustment},
		{row.localTime, row.Quantity, 0, domain.KindReceipt},
		{row.localTime, row.Quantity, 0, domain.KindUse},
	}
}

func newFormat1Row(movement domain.Movement) *sourceRow {
	row := &sourceRow{
		localTime: movement.At, origin: format1Import,
		At: movement.At, Day: movement.At.Date(), Kind: movement.Kind, Quantity: movement.Quantity, Shortfall: movement.Shortfall, EntryID: movement.ID,
	}
	if movement.At == row.Day.StartOfDay() {
		row.Flags = flagDateOnly
	}
	return row
}

// matchFormat1Entries applies matchEntries to the entries of format 1. It returns those that the file may replace.
func (j *importJob) matchFormat1Entries(item *domain.Item, rows []*sourceRow) ([]*sourceRow, error) {
	hasExportedIDs := slices.ContainsFunc(rows, func(row *sourceRow) bool { return row.exportedID != 0 })
	if j.Append || j.trackItem(item).IsCreated || j.history.firstImportedEntryID == 1 && !hasExportedIDs {
		return nil, nil
	}
	remaining, err := j.matchEntries(item, rows, j.history.isFormat1Entry)
	if !j.Replace {
		return nil, err
	}
	return remaining, err
}

// matchBaseItemEntries finds the rows of variants that went to the item with their base name, before each
// variant had an item of its own. It returns the entry of each such row, by index in Sheet.Movements.
func (j *importJob) matchBaseItemEntries(items, baseItems []*domain.Item) (map[int32]int64, error) {
	entryIDs, rowsByBaseItem := map[int32]int64{}, map[*domain.Item][]*sourceRow{}
	for index, baseItem := range baseItems {
		if baseItem != nil && baseItem != items[index] && !j.Append {
			rowsByBaseItem[baseItem] = nil
		}
	}
	for index := 0; index < j.sheet.Movements.Len() && len(rowsByBaseItem) > 0; index++ {
		named := j.sheet.Movements.GetNamed(index)
		for _, item := range slices.Compact([]*domain.Item{baseItems[named], items[named]}) {
			if rows, isBaseItem := rowsByBaseItem[item]; isBaseItem {
				rowsByBaseItem[item] = append(rows, new(j.newSourceRow(j.sheet.Movements.Get(index), index)))
			}
		}
	}
	for baseItem, rows := range rowsByBaseItem {
		// The base item's own rows claim their entries first, and are then matched again like any row.
		isOwnRow := func(row *sourceRow) bool { return items[j.sheet.Movements.GetNamed(int(row.index))] == baseItem }
		ownRows := filterRows(rows, isOwnRow)
		variantRows := slices.DeleteFunc(rows, isOwnRow)
		if _, err := j.matchEntries(baseItem, slices.Concat(ownRows, variantRows), func(int64) bool { return true }); err != nil {
			return nil, err
		}
		for _, row := range ownRows {
			delete(j.matchedEntryIDs, row.EntryID)
		}
		for _, row := range filterByState(variantRows, stateMatched) {
			entryIDs[row.index] = row.EntryID
		}
	}
	return entryIDs, nil
}
