package importer

import (
	"inventory-mcp/app/extended/domain"
	"inventory-mcp/app/extended/i18n"
	"inventory-mcp/app/extended/ledger"
)

// appendCount appends a count for row, unless its quantity is missing or stale.
func (j *importJob) appendCount(counts []pendingEntry, row domain.ItemRow, item *domain.Item) ([]pendingEntry, error) {
	if row.Quantity == nil {
		return counts, nil
	}
	isStale, err := j.isStaleQuantity(row, item)
	if err != nil || isStale {
		j.result.NotRecounted.addRow(row.Row, item.Name, i18n.Message{})
		return counts, err
	}
	count := pendingEntry{item: item, row: row.Row}
	count.ID, count.Kind, count.Quantity, count.Expires, count.Source = j.allocateEntryID(), domain.KindCount, *row.Quantity, row.Expires, domain.SourceItemsFile
	count.At, err = j.ResolveTime(item.ID, domain.KindCount, j.CountTime)
	return append(counts, count), err
}

// isStaleQuantity reports whether the row's quantity is left over from an export or from an earlier
// import. Counting it would discard the movements that were recorded since.
func (j *importJob) isStaleQuantity(row domain.ItemRow, item *domain.Item) (bool, error) {
	if j.Append || j.CountTime != (domain.TimeInput{}) || j.trackItem(item).IsCreated {
		return false, nil
	}
	if row.AsOf != nil && row.AsOf.Quantity != nil && *row.AsOf.Quantity == *row.Quantity {
		balance, err := j.GetLastDailyBalance(item.ID, domain.LastDate)
		return balance.Known, err
	}
	lastCount, found, err := j.Journal.GetLastImportedCount(item.ID)
	if err != nil || !found {
		return false, err
	}
	if lastCount.Quantity != *row.Quantity {
		// A count from before a merge covers only one of the rows that are now combined.
		mergedQuantity, err := j.sumMergedCounts(item.ID)
		if err != nil || lastCount.Scope == nil || lastCount.Quantity+mergedQuantity != *row.Quantity {
			return false, err
		}
	}
	// An edited export repeats the last imported count only if that count came from this export.
	if row.AsOf != nil && !j.isFromSameExport(lastCount.ID) {
		return false, nil
	}
	j.history.addEntryDependency(lastCount.ID)
	return true, nil
}

func (j *importJob) reportCount(count pendingEntry, projection *ledger.Projection) {
	detail := count.Quantity.WithUnit(count.item.Unit)
	switch before, after := projection.Before, projection.After; {
	case after.Stock != count.Quantity:
		detail = i18n.NewMessage("import.count_with_later_movements", detail, count.At, after.Stock.WithUnit(count.item.Unit))
	case before.Known && before.Stock != after.Stock:
		detail = i18n.NewMessage("import.count_change", before.Stock, detail)
	}
	j.result.Counted.addRow(count.row, count.item.Name, detail)
}

// isFromSameExport reports whether the import that added an entry read the same items export as this one.
func (j *importJob) isFromSameExport(entryID int64) bool {
	record := j.history.findByEntry(entryID)
	return record != nil && record.ExportedAt == j.record.ExportedAt
}
