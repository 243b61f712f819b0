package importer

import (
	"cmp"
	"slices"

	"inventory-mcp/app/extended/domain"
	"inventory-mcp/app/extended/i18n"
)

// writeChunk voids the replaced entries of the queued items, and stores their new rows and entries.
func (j *importJob) writeChunk() (err error) {
	type queuedRow struct {
		row     *sourceRow
		changes *itemChanges
	}
	entries, queue := j.pendingBuffer[:0], make([]queuedRow, 0, j.chunkRowCount)
	for index := range j.chunk {
		changes := &j.chunk[index]
		if entries, err = j.appendReplacements(entries, changes); err != nil {
			return err
		}
		for _, row := range changes.added {
			if row.hasEntry() {
				queue = append(queue, queuedRow{row, changes})
			}
		}
	}
	// A small file's entries get their IDs in file order. A large file's stay in item order, which SQLite inserts and reads faster.
	if j.sheet.Movements.Len() <= writeChunkRows {
		slices.SortStableFunc(queue, func(a, b queuedRow) int { return cmp.Compare(a.row.index, b.row.index) })
	}
	for _, queued := range queue {
		entries = append(entries, j.newRowEntry(queued.changes, queued.row))
	}
	j.result.Movements += len(queue)
	if err := j.writeEntries(entries, nil); err != nil {
		return err
	}
	for _, changes := range j.chunk {
		if err := j.saveRows(changes.item.ID, slices.DeleteFunc(changes.added, isUndo), changes.replaced); err != nil {
			return err
		}
	}
	j.chunk, j.chunkRowCount, j.pendingBuffer = nil, 0, entries
	return nil
}

// appendReplacements appends an undo for each replaced row whose entry is not yet void.
func (j *importJob) appendReplacements(entries []pendingEntry, changes *itemChanges) ([]pendingEntry, error) {
	var rowGroups map[overlapKey][]*sourceRow
	if len(changes.replaced) > 0 {
		_, rowGroups = groupRows(changes.added, getOverlapKey)
	}
	for _, row := range changes.replaced {
		target, found, err := j.Journal.GetEntry(row.EntryID)
		if err != nil {
			return nil, err
		}
		if !found || target.Undone {
			continue
		}
		if target.Scope != nil {
			changes.addReplacedScope(target)
		}
		undo := j.newUndoEntry(changes.item, target)
		if substitutes := rowGroups[getOverlapKey(row)]; len(substitutes) > 0 {
			undo.row = int(substitutes[0].number)
		}
		detail := i18n.NewMessage("import.replaced_entry", describeKind(target.Kind),
			target.Quantity.WithUnit(changes.item.Unit), target.At.Date(), target.ID)
		j.result.Replaced.addRow(undo.row, changes.item.Name, detail)
		entries = append(entries, undo)
	}
	return entries, nil
}

// newRowEntry returns the entry for a new row, and sets the row's EntryID.
func (j *importJob) newRowEntry(changes *itemChanges, row *sourceRow) pendingEntry {
	row.EntryID = j.allocateEntryID()
	entry := pendingEntry{
		item: changes.item, row: int(row.number), Source: domain.SourceMovementsFile,
		ID: row.EntryID, At: row.localTime, Kind: row.Kind, Quantity: row.Quantity, Shortfall: row.Shortfall,
	}
	entry.Scope = changes.takeReplacedScope(entry.Movement)
	// A recipe total takes nothing from the file's rows, whose notes may name a product.
	if j.Recipes == nil {
		parsed := j.sheet.Movements.Get(int(row.index))
		entry.UnitCost, entry.Expires, entry.Reason, entry.Note = parsed.UnitCost, parsed.Expires, parsed.Reason, parsed.Note
	}
	if target := changes.undoTargets[row]; target != nil {
		entry.Reverses, entry.target = target.EntryID, &domain.Movement{At: target.localTime, Kind: target.Kind}
	}
	return entry
}

// addReplacedScope records the scope of a replaced entry from before a merge, for the row that replaces it.
func (c *itemChanges) addReplacedScope(replaced domain.Entry) {
	if c.replacedScopes == nil {
		c.replacedScopes = map[overlapKey][]*domain.MergeScope{}
	}
	key := overlapKey{replaced.At.Date(), replaced.Kind}
	c.replacedScopes[key] = append(c.replacedScopes[key], replaced.Scope)
}

// takeReplacedScope returns the next recorded scope for the date and kind of movement, or nil if there is none. The last
// one repeats. So a corrected count sets only its own part of a merged item, and no other part's count absorbs a corrected use.
func (c *itemChanges) takeReplacedScope(movement domain.Movement) *domain.MergeScope {
	key := overlapKey{movement.At.Date(), movement.Kind}
	scopes := c.replacedScopes[key]
	if len(scopes) == 0 {
		return nil
	}
	if len(scopes) > 1 {
		c.replacedScopes[key] = scopes[1:]
	}
	return scopes[0]
}
