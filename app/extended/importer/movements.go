package importer

import (
	"cmp"
	"slices"

	"inventory-mcp/app/extended/domain"
	"inventory-mcp/app/extended/i18n"
)

// writeChunkRows bounds memory: whole items are queued until they have this many rows, and are then written together.
const writeChunkRows = 16_384

// movementState is the part of an importJob that concerns a movements file.
type movementState struct {
	matcher rowMatcher
	// firstDay and lastDay are the range of the file's dates and periods.
	firstDay, lastDay domain.Date
	// fileFlags are set on every row of the file.
	fileFlags rowFlags
	// getPeriod returns the period that a row totals, or the zero period.
	getPeriod func(*sourceRow) domain.Period
	// matchedEntryIDs are the entries that matchEntries paired with a row.
	matchedEntryIDs map[int64]bool
	// chunk holds the items that are matched and not yet written, and chunkRowCount counts their rows.
	chunk         []itemChanges
	chunkRowCount int
	pendingBuffer []pendingEntry
}

// itemChanges are the rows that an import adds to an item, and the earlier ones that they replace.
type itemChanges struct {
	item            *domain.Item
	added, replaced []*sourceRow
	// undoTargets maps each added undo to the row that it voids.
	undoTargets map[*sourceRow]*sourceRow
	// replacedScopes holds the scopes of the replaced entries from before a merge.
	replacedScopes map[overlapKey][]*domain.MergeScope
}

// rowIndexes are the indexes of one item's or product's rows in Sheet.Movements and Sheet.Voided.
type rowIndexes struct{ movements, voided []int32 }

func (j *importJob) importMovements() error {
	if j.sheet.Movements.Len()+j.sheet.Voided.Len() == 0 {
		return nil
	}
	if err := j.checkRecipesGiven(); err != nil {
		return err
	}
	j.matchedEntryIDs = map[int64]bool{}
	j.matcher = rowMatcher{signature: j.sheet.Profile.Signature, replace: j.Replace, dependencies: j.history.dependencies}
	dates := j.scanDates()
	if err := j.resolvePeriods(dates.uses); err != nil {
		return cmp.Or(j.rowErrors.Err(), err)
	}
	getUsePeriod := func(day domain.Date) domain.Period {
		return cmp.Or(j.getPeriod(&sourceRow{Kind: domain.KindUse, Day: day}), domain.Period{From: day, To: day})
	}
	j.firstDay, j.lastDay = getUsePeriod(dates.first).From, getUsePeriod(dates.last).To
	if len(dates.uses) > 0 {
		j.record.UsesThrough = min(getUsePeriod(dates.lastUse).To, j.Calendar.LatestDate())
	}
	importRows := j.importItemRows
	if j.Recipes != nil {
		importRows = j.importProductRows
	}
	if err := importRows(); err != nil {
		return err
	}
	if err := j.matcher.conflicts.getError(j.result.Repeated.Count); err != nil {
		return err
	}
	if err := j.writeChunk(); err != nil {
		return err
	}
	return j.inferOpenDays(dates.first, dates.last)
}

func (j *importJob) importItemRows() error {
	items, baseItems, err := j.matchNamedItems(j.sheet.Named)
	if err != nil {
		return err
	}
	if err := j.rowErrors.Err(); err != nil {
		return err
	}
	baseItemEntryIDs, err := j.matchBaseItemEntries(items, baseItems)
	if err != nil {
		return err
	}
	orderedItems, indexes := indexRows(&j.sheet, items, j.findVoidedItems())
	doneCount := 0
	for _, item := range orderedItems {
		rows := j.loadFileRows(indexes[item])
		for index := 0; index < len(indexes[item].movements) && len(baseItemEntryIDs) > 0; index++ {
			if entryID := baseItemEntryIDs[rows[index].index]; entryID != 0 {
				rows[index].state, rows[index].EntryID = stateMatched, entryID
			}
		}
		if err := j.importItem(item, rows); err != nil {
			return err
		}
		if doneCount += len(indexes[item].movements); j.Progress != nil {
			j.Progress(int64(doneCount), int64(j.sheet.Movements.Len()))
		}
	}
	return j.rowErrors.Err()
}

// indexRows groups the sheet's rows by the key of their Named or VoidedNamed pair, and omits the zero key.
// It allocates four bytes for each row.
//
//nolint:gosec // The limit on a file's size keeps row indexes within int32.
func indexRows[K comparable](sheet *domain.Sheet, namedKeys, voidedKeys []K) (orderedKeys []K, indexes map[K]*rowIndexes) {
	indexes = map[K]*rowIndexes{}
	listGroups := func(keys []K) []*rowIndexes {
		var zero K
		groups := make([]*rowIndexes, len(keys))
		for index, key := range keys {
			if indexes[key] == nil {
				if indexes[key] = &(rowIndexes{}); key != zero {
					orderedKeys = append(orderedKeys, key)
				}
			}
			groups[index] = indexes[key]
		}
		return groups
	}
	groups, voidedGroups := listGroups(namedKeys), listGroups(voidedKeys)
	rowCounts := make([]int, len(groups))
	for index := range sheet.Movements.Len() {
		rowCounts[sheet.Movements.GetNamed(index)]++
	}
	for named, group := range groups {
		group.movements = make([]int32, 0, cap(group.movements)+rowCounts[named])
	}
	for index := range sheet.Movements.Len() {
		group := groups[sheet.Movements.GetNamed(index)]
		group.movements = append(group.movements, int32(index))
	}
	for index := range sheet.Voided.Len() {
		group := voidedGroups[sheet.Voided.GetNamed(index)]
		group.voided = append(group.voided, int32(index))
	}
	return orderedKeys, indexes
}

// loadFileRows returns the rows at indexes in file order, followed by the voided ones.
func (j *importJob) loadFileRows(indexes *rowIndexes) []*sourceRow {
	values := make([]sourceRow, 0, len(indexes.movements)+len(indexes.voided))
	for _, index := range indexes.movements {
		values = append(values, j.newSourceRow(j.sheet.Movements.Get(int(index)), int(index)))
	}
	for _, index := range indexes.voided {
		values = append(values, j.newSourceRow(j.sheet.Voided.Get(int(index)), int(index)))
		values[len(values)-1].state = stateVoided
	}
	rows := make([]*sourceRow, len(values))
	for index := range values {
		rows[index] = &values[index]
	}
	return rows
}

func (j *importJob) newSourceRow(parsed domain.MovementRow, index int) sourceRow {
	row := sourceRow{
		index: int32(index), number: parsed.Row, exportedID: parsed.ID, //nolint:gosec // See indexRows.
		Reference: parsed.Reference, At: parsed.At, Day: parsed.Day, Kind: parsed.Kind, Quantity: parsed.Quantity, Shortfall: parsed.Shortfall,
	}
	// In an export, a date without a time is exactly the start of its day.
	if row.Flags = j.fileFlags; parsed.DateOnly && parsed.ID == 0 {
		row.Flags = flagDateOnly
	}
	if parsed.UTC {
		row.Flags |= flagUTC
	}
	row.localTime = j.getLocalTime(&row.rowIdentity)
	return row
}

// importItem matches the file's rows of one item with the ledger, and queues the new ones.
func (j *importJob) importItem(item *domain.Item, allRows []*sourceRow) error {
	if len(allRows) == 0 {
		return nil
	}
	rows := allRows
	if slices.ContainsFunc(allRows, isUndo) {
		rows = slices.DeleteFunc(slices.Clone(allRows), isUndo)
	}
	replaceable, err := j.matchFormat1Entries(item, rows)
	if err != nil {
		return err
	}
	rows = j.spreadPeriods(rows)
	from, through := getDayRange(rows)
	earlier, err := j.loadEarlierRows(item.ID, from, through)
	if err != nil {
		return err
	}
	earlier = slices.Concat(replaceable, slices.DeleteFunc(earlier, func(row *sourceRow) bool { return j.matchedEntryIDs[row.EntryID] }))
	j.matcher.matchRows(item.Name, rows, earlier)
	if err := j.assignTimes(rows); err != nil {
		return err
	}
	changes := itemChanges{item: item, added: filterByState(rows, stateUnmatched), replaced: filterByState(earlier, stateReplaced)}
	if err := j.matchUndos(&changes, allRows); err != nil {
		return err
	}
	j.reportRepeatedRows(item.Name, filterRows(allRows, isUndo))
	j.reportRepeatedRows(item.Name, rows)
	j.trackItem(item).HasUses = slices.ContainsFunc(rows, func(row *sourceRow) bool { return row.Kind == domain.KindUse })
	return j.queueChanges(changes)
}

func isUndo(row *sourceRow) bool { return row.Kind == domain.KindUndo }

// matchUndos adds to changes the undos among an item's rows of an export, unless their targets are already void.
func (j *importJob) matchUndos(changes *itemChanges, rows []*sourceRow) error {
	for _, undo := range filterRows(rows, isUndo) {
		targetIndex := j.sheet.Movements.Get(int(undo.index)).Target
		position, found := slices.BinarySearchFunc(rows, targetIndex, func(row *sourceRow, index int32) int { return cmp.Compare(row.index, index) })
		if !found {
			j.rowErrors.Add(int(undo.number), domain.FieldReverses.NewError("import.reverses_other_item"))
			continue
		}
		if target := rows[position]; target.state == stateMatched {
			entry, _, err := j.Journal.GetEntry(target.EntryID)
			if err != nil {
				return err
			}
			if entry.Undone {
				undo.state = stateMatched
				continue
			}
		}
		if changes.undoTargets == nil {
			changes.undoTargets = map[*sourceRow]*sourceRow{}
		}
		undo.localTime = max(undo.localTime, rows[position].localTime)
		changes.undoTargets[undo], changes.added = rows[position], append(changes.added, undo)
	}
	return nil
}

// reportRepeatedRows lists the matched rows. The days of one period count as one row.
func (j *importJob) reportRepeatedRows(name string, rows []*sourceRow) {
	previousIndex := int32(-1)
	for _, row := range rows {
		if row.state == stateMatched && row.index != previousIndex {
			j.result.Repeated.addRow(int(row.number), name, i18n.Message{})
			previousIndex = row.index
		}
	}
}

// queueChanges adds changes to the chunk, and writes the chunk if it is full. After a conflict it does nothing.
func (j *importJob) queueChanges(changes itemChanges) error {
	if j.matcher.conflicts.count > 0 || len(changes.added)+len(changes.replaced) == 0 {
		return nil
	}
	j.chunk = append(j.chunk, changes)
	if j.chunkRowCount += len(changes.added) + len(changes.replaced); j.chunkRowCount < writeChunkRows {
		return nil
	}
	return j.writeChunk()
}
