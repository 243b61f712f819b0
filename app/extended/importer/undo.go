package importer

import (
	"cmp"
	"context"
	"slices"

	"inventory-mcp/app/extended/domain"
	"inventory-mcp/app/extended/i18n"
	"inventory-mcp/app/extended/ledger"
)

// UndoResult reports what the undo of an import changed.
type UndoResult struct {
	ImportID int64  `json:"import_id"`
	FileName string `json:"file"`
	// Stock and Negative omit the removed items.
	Stock    StockChangeList `json:"stock_changes"`
	Negative RowList         `json:"negative_stock"`
	// EntriesVoided counts the import's entries, and EntriesReinstated the ones that it had replaced.
	EntriesVoided     int     `json:"entries_voided"`
	EntriesReinstated int     `json:"entries_reinstated"`
	Removed           RowList `json:"items_removed"`
	Restored          RowList `json:"items_restored"`
	// Kept are the items and fields that stay, because they were used or edited after the import.
	Kept  RowList        `json:"items_kept"`
	Notes []i18n.Message `json:"notes"`
}

// undoJob is the state of one undo within its transaction.
type undoJob struct {
	*entryWriter
	history *importHistory
	record  domain.Import
	result  UndoResult
	items   map[int64]*domain.Item
}

// UndoImport reverts an import in one transaction. It refuses while a later import depends on its rows.
func (s *Service) UndoImport(ctx context.Context, importID int64) (UndoResult, error) {
	return ledger.Write(ctx, s.ledger, func(tx ledger.WriteTx) (UndoResult, error) {
		var effects StockEffects
		writer, err := newEntryWriter(tx, &effects)
		if err != nil {
			return UndoResult{}, err
		}
		writer.isUndo = true
		job := &undoJob{entryWriter: writer, items: map[int64]*domain.Item{}}
		if job.history, err = loadImportHistory(tx.Journal, writer.nextEntryID); err != nil {
			return UndoResult{}, err
		}
		if err := job.selectImport(importID); err != nil {
			return UndoResult{}, err
		}
		if err := job.reverseImport(); err != nil {
			return UndoResult{}, err
		}
		job.result.Stock, job.result.Negative = effects.Stock, effects.Negative
		return job.result, nil
	})
}

func (u *undoJob) selectImport(importID int64) error {
	record := u.history.byID[importID]
	switch {
	case record == nil && importID >= 1 && importID <= u.history.lastImportID:
		return domain.NewError("already_undone", "import.already_undone", importID)
	case record == nil:
		return domain.NewError("import_not_found", "import.not_found", importID)
	}
	dependentIDs, err := u.Journal.ListDependentImports(importID)
	if len(dependentIDs) > 0 {
		var dependents []*domain.Import
		for _, dependentID := range dependentIDs {
			dependents = append(dependents, u.history.byID[dependentID])
		}
		return domain.NewError("import_in_use", "import.has_dependents", len(dependents), describeImport(record), describeImports(dependents))
	}
	u.record, u.result.ImportID, u.result.FileName = *record, importID, record.FileName
	return err
}

func (u *undoJob) reverseImport() error {
	importItems, err := u.Journal.ListImportItems(u.record.ID)
	if err != nil {
		return err
	}
	u.record.UndoneAt = u.now
	if err := u.Writer.SaveImport(&u.record); err != nil {
		return err
	}
	if err := u.Writer.DeleteImportRows(u.record.ID); err != nil {
		return err
	}
	removedItemIDs, err := u.findUnusedItems(importItems)
	if err != nil {
		return err
	}
	u.unreportedItemIDs = removedItemIDs
	for firstID := u.record.FirstEntryID; firstID <= u.record.LastEntryID; firstID += writeChunkRows {
		if err := u.revertEntries(firstID, min(firstID+writeChunkRows-1, u.record.LastEntryID)); err != nil {
			return err
		}
	}
	if err := u.restoreDeliveries(); err != nil {
		return err
	}
	if err := u.revertItems(importItems, removedItemIDs); err != nil {
		return err
	}
	if err := u.restoreOpenDays(); err != nil {
		return err
	}
	return u.Writer.UpdateImportedThrough()
}

// getItem returns the item with itemID, the same pointer each time.
func (u *undoJob) getItem(itemID int64) (*domain.Item, error) {
	if u.items[itemID] == nil {
		item, err := u.RequireItem(itemID)
		if err != nil {
			return nil, err
		}
		u.items[itemID] = &item
	}
	return u.items[itemID], nil
}

// revertEntries voids the import's entries in an inclusive ID range, and reinstates the older entries that they voided.
func (u *undoJob) revertEntries(firstID, lastID int64) error {
	entries, err := u.Journal.ListEntriesInRange(firstID, lastID)
	if err != nil {
		return err
	}
	var pending []pendingEntry
	for _, entry := range entries {
		isReplacement := entry.Kind == domain.KindUndo && entry.Reverses < u.record.FirstEntryID
		subjectID := u.history.getCurrentEntryID(entry.ID)
		if isReplacement {
			subjectID = entry.Reverses
		}
		if subjectID != entry.ID {
			if entry, _, err = u.Journal.GetEntry(subjectID); err != nil {
				return err
			}
		}
		item, err := u.getItem(entry.ItemID)
		switch {
		case err != nil:
			return err
		case isReplacement:
			// The journal is append-only, so the voided entry is reinstated as a copy.
			entry.ID, entry.Undone = u.allocateEntryID(), false
			pending, u.history.copyIDs[subjectID] = append(pending, pendingEntry{Entry: entry, item: item}), entry.ID
			u.result.EntriesReinstated++
			if err := u.Writer.AddReinstatedEntry(subjectID, entry.ID); err != nil {
				return err
			}
		case entry.IsEffective():
			pending = append(pending, u.newUndoEntry(item, entry))
			u.result.EntriesVoided++
		}
	}
	return u.writeEntries(pending, nil)
}

// restoreDeliveries allocates the reinstated receipts to the orders that they had filled, up to each order's outstanding quantity.
func (u *undoJob) restoreDeliveries() error {
	for _, removed := range u.record.RemovedDeliveries {
		order, found, err := u.Journal.GetOrder(removed.OrderID)
		if err != nil {
			return err
		}
		receipt, _, err := u.Journal.GetEntry(u.history.getCurrentEntryID(removed.EntryID))
		if err != nil {
			return err
		}
		factor, err := u.Journal.GetConversionFactor(removed.ItemID, u.record.TransformationID)
		if err != nil {
			return err
		}
		quantity := min(factor.Scale(removed.Quantity), receipt.Quantity, order.Quantity-order.SumReceived(domain.MaxDateTime))
		if !found || quantity <= 0 {
			continue
		}
		order.Deliveries = append(order.Deliveries, domain.Delivery{EntryID: receipt.ID, At: receipt.At, Quantity: quantity})
		slices.SortStableFunc(order.Deliveries, func(a, b domain.Delivery) int { return cmp.Compare(a.At, b.At) })
		if err := u.Writer.SaveOrder(&order); err != nil {
			return err
		}
	}
	return nil
}

func (u *undoJob) restoreOpenDays() error {
	settings := u.Calendar.Settings
	if u.record.OpenDaysAfter == 0 || settings.OpenDaysSetByOwner || uint8(settings.OpenDays) != u.record.OpenDaysAfter {
		return nil
	}
	settings.OpenDays = domain.Weekdays(u.record.OpenDaysBefore)
	u.result.Notes = append(u.result.Notes, i18n.NewMessage("import.open_days_restored", settings.OpenDays))
	return u.Writer.SaveSettings(settings)
}
