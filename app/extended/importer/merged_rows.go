package importer

import (
	"cmp"
	"slices"

	"inventory-mcp/app/extended/domain"
)

// combineMergedRows returns the rows of an items file with those of items that were merged since combined
// into one, whose quantity is their sum. Otherwise a till that still lists both would add the merged item again.
func (j *importJob) combineMergedRows(rows []domain.ItemRow) ([]domain.ItemRow, error) {
	mergedKeys, err := j.Journal.ListMergedItemKeys()
	if err != nil || len(mergedKeys) == 0 {
		return rows, err
	}
	rows = slices.Clone(rows)
	// The row that has the item's own name, or else its first row, receives the others.
	mainRows := map[*domain.Item]*domain.ItemRow{}
	for index := range rows {
		if item := j.catalog.byKeys[domain.GetItemKeys(rows[index].Item)]; item != nil {
			mainRows[item] = &rows[index]
		}
	}
	isCombined := map[int]bool{}
	for index, row := range rows {
		keys := domain.GetItemKeys(row.Item)
		item := j.catalog.findExactMatch(keys)
		if item == nil && keys.SKU == "" && len(j.catalog.byFormerKey[keys.Name]) == 1 {
			item = j.catalog.byFormerKey[keys.Name][0]
		}
		isMergedItem := func(merged domain.ItemKeys) bool {
			return merged.Name == keys.Name && (keys.SKU == "" || merged.SKU == keys.SKU)
		}
		switch main := mainRows[item]; {
		case item == nil || main == &rows[index] || !j.catalog.hasFormerKey(item, keys.Name) || !slices.ContainsFunc(mergedKeys, isMergedItem):
		case !domain.IsSameUnit(row.Unit, item.Unit):
			j.rowErrors.Add(row.Row, j.newUnitError(item, row.Unit))
		case main == nil:
			mainRows[item] = &rows[index]
		default:
			main.Quantity, isCombined[row.Row] = addOptional(main.Quantity, row.Quantity), true
			if main.AsOf != nil && row.AsOf != nil {
				main.AsOf = &domain.AsOf{At: main.AsOf.At, Quantity: addOptional(main.AsOf.Quantity, row.AsOf.Quantity)}
			}
			j.addNote("import.merged_rows_combined", row.Row, main.Row, item.Name)
		}
	}
	return slices.DeleteFunc(rows, func(row domain.ItemRow) bool { return isCombined[row.Row] }), nil
}

// addOptional returns the sum of those of a and b that are not nil, or nil if both are.
func addOptional(a, b *domain.Decimal) *domain.Decimal {
	if a == nil || b == nil {
		return cmp.Or(a, b)
	}
	return new(*a + *b)
}

// sumMergedCounts returns the sum of the last imported counts of the items that were merged into itemID.
func (j *importJob) sumMergedCounts(itemID int64) (total domain.Decimal, err error) {
	mergedIDs, err := j.Journal.ListMergedItemIDs(itemID)
	for _, mergedID := range mergedIDs {
		count, _, err := j.Journal.GetLastImportedCount(mergedID)
		if err != nil {
			return 0, err
		}
		total += count.Quantity
	}
	return total, err
}
