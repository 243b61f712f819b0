package importer

import (
	"cmp"
	"slices"

	"inventory-mcp/app/extended/catalog"
	"inventory-mcp/app/extended/domain"
	"inventory-mcp/app/extended/i18n"
)

// importItems updates the catalog from the rows of an items file, and records their quantities as counts.
func (j *importJob) importItems() error {
	rows, err := j.combineMergedRows(j.sheet.Items)
	if err != nil {
		return err
	}
	matches := j.matchItemRows(rows)
	if err := j.rowErrors.Err(); err != nil {
		return err
	}
	var counts []pendingEntry
	for index, row := range rows {
		item, err := j.saveItemRow(row, matches[index])
		if domain.GetCode(err) != "" {
			j.rowErrors.Add(row.Row, err)
			continue
		} else if err != nil {
			return err
		}
		if counts, err = j.appendCount(counts, row, item); err != nil {
			return err
		}
	}
	if err := j.rowErrors.Err(); err != nil {
		return err
	}
	return j.writeEntries(counts, j.reportCount)
}

// matchItemRows returns the item of each row, or nil for a new item. No two rows get the same item.
func (j *importJob) matchItemRows(rows []domain.ItemRow) []*domain.Item {
	matches, keys := make([]*domain.Item, len(rows)), make([]domain.ItemKeys, len(rows))
	isMatched := map[*domain.Item]bool{}
	matchRemainingRows := func(findItem func(index int) *domain.Item) {
		for index := range rows {
			if matches[index] != nil {
				continue
			}
			if item := findItem(index); item != nil && !isMatched[item] {
				matches[index], isMatched[item] = item, true
			}
		}
	}
	matchRemainingRows(func(index int) *domain.Item {
		keys[index] = domain.GetItemKeys(rows[index].Item)
		return j.catalog.byKeys[keys[index]]
	})
	matchRemainingRows(func(index int) *domain.Item { return j.catalog.findExactMatch(keys[index]) })

	// An inexact match must be unique for the row and for the item.
	candidates, rowCounts := make([][]*domain.Item, len(rows)), map[*domain.Item]int{}
	for index := range rows {
		if matches[index] == nil {
			candidates[index] = j.catalog.findCandidates(keys[index], func(item *domain.Item) bool { return !isMatched[item] })
			for _, item := range candidates[index] {
				rowCounts[item]++
			}
		}
	}
	matchRemainingRows(func(index int) *domain.Item {
		if len(candidates[index]) > 1 {
			j.rowErrors.Add(rows[index].Row, newAmbiguousItemError(rows[index].Item, candidates[index]...))
		}
		if len(candidates[index]) != 1 || rowCounts[candidates[index][0]] > 1 {
			return nil
		}
		return candidates[index][0]
	})
	matchRemainingRows(func(index int) *domain.Item { return j.catalog.findBySecondName(rows[index].Row) })
	j.checkItemNames(rows, keys, matches, len(isMatched))
	j.checkExportedRows(rows, matches, len(isMatched))
	return matches
}

// checkExportedRows refuses an exported row that matches no item while an item matches no row. Its name was
// probably edited, and adding it would duplicate the stock.
func (j *importJob) checkExportedRows(rows []domain.ItemRow, matches []*domain.Item, matchCount int) {
	itemCount := len(j.catalog.byID)
	isOtherLedger := 2*matchCount < len(rows) && len(rows) != itemCount
	if isOtherLedger || matchCount == itemCount {
		return
	}
	for index, row := range rows {
		if matches[index] == nil && row.AsOf != nil && row.SKU == "" {
			j.rowErrors.Add(row.Row, domain.NewInputError("import.renamed_export_row", row.Name))
		}
	}
}

// checkItemNames refuses a file in which most of the matchCount matched rows give a known SKU an unrelated name.
func (j *importJob) checkItemNames(rows []domain.ItemRow, keys []domain.ItemKeys, matches []*domain.Item, matchCount int) {
	var unrelated []int
	for index, item := range matches {
		if item != nil && j.catalog.hasUnrelatedName(item, keys[index], lenientNameSimilarity) {
			unrelated = append(unrelated, index)
		}
	}
	if j.Match == "" && 2*len(unrelated) > matchCount {
		for _, index := range unrelated {
			j.rowErrors.Add(rows[index].Row, newUnrelatedNameError(rows[index].Item, matches[index]))
		}
	}
}

// saveItemRow applies row to item, or adds an item if item is nil.
func (j *importJob) saveItemRow(row domain.ItemRow, item *domain.Item) (*domain.Item, error) {
	if item == nil {
		return j.addItem(row)
	}
	j.trackItem(item)
	updated := j.mergeRow(*item, row)
	changes := listFieldChanges(*item, updated)
	if len(changes) == 0 {
		j.result.Unchanged++
		return item, nil
	}
	keys := domain.GetItemKeys(updated)
	if other := j.catalog.byKeys[keys]; other != nil && other != item {
		return nil, newAmbiguousItemError(row.Item, item, other)
	}
	if err := catalog.SaveItem(j.WriteTx, &updated, *item); err != nil {
		return nil, err
	}
	j.trackItem(item).Changes = &domain.ItemChanges{
		Fields: changes, LeadTimeSetAt: int64(item.LeadTimeSetAt),
		FormerKeys: slices.DeleteFunc([]string{keys.Name, keys.SKU}, func(key string) bool { return !j.catalog.hasFormerKey(item, key) }),
	}
	if updated.Name != item.Name {
		j.result.Renamed.addRow(row.Row, item.Name, i18n.NewMessage("import.renamed_to", updated.Name))
	}
	j.result.Changed.addRow(row.Row, updated.Name, describeFieldChanges(changes))
	*item, j.catalog.byKeys[keys] = updated, item
	return item, nil
}

// mergeRow returns item with the row's values. An empty cell, a former name or SKU, and a damaged SKU change nothing.
func (j *importJob) mergeRow(item domain.Item, row domain.ItemRow) domain.Item {
	itemKeys, rowKeys := domain.GetItemKeys(item), domain.GetItemKeys(row.Item)
	indexed := j.catalog.byID[item.ID]
	if j.catalog.hasFormerKey(indexed, rowKeys.Name) && rowKeys.Name != itemKeys.Name || rowKeys.Name == rowKeys.SKU || rowKeys.Name == itemKeys.SKU {
		row.Name = ""
	}
	if j.catalog.hasFormerKey(indexed, rowKeys.SKU) || isDamagedSKU(rowKeys.SKU, itemKeys.SKU) {
		row.SKU = ""
	}
	if rowKeys.SKU == "" && isDamagedSKU(rowKeys.Name, itemKeys.SKU) {
		row.Name = ""
	}
	item.MergeFields(row.Item)
	if row.IsArchived != nil {
		item.Archived = *row.IsArchived
	}
	return item
}

func (j *importJob) addItem(row domain.ItemRow) (*domain.Item, error) {
	item := &row.Item
	item.ID, item.Name, item.Archived = 0, cmp.Or(item.Name, item.SKU), row.IsArchived != nil && *row.IsArchived
	keys := domain.GetItemKeys(*item)
	if existing := j.catalog.byKeys[keys]; existing != nil {
		return existing, nil
	}
	if err := catalog.SaveItem(j.WriteTx, item, domain.Item{}); err != nil {
		return nil, err
	}
	var detail i18n.Message
	if others := j.catalog.bySKU[keys.SKU]; len(others) > 0 {
		detail = i18n.NewMessage("import.shared_sku", item.SKU, others[0].Name)
	}
	j.catalog.addItem(item)
	j.trackItem(item).IsCreated = true
	j.result.Added.addRow(row.Row, item.Name, detail)
	return item, nil
}

func listFieldChanges(before, after domain.Item) (changes []domain.FieldChange) {
	for _, itemField := range domain.ItemFields {
		field := itemField.Name
		if change := (domain.FieldChange{Field: field, Before: before.FormatField(field), After: after.FormatField(field)}); change.Before != change.After {
			changes = append(changes, change)
		}
	}
	return changes
}

func describeFieldChanges(changes []domain.FieldChange) i18n.Message {
	describeValue := func(value string) any {
		if value == "" {
			return i18n.NewMessage("import.blank")
		}
		return value
	}
	parts := make([]i18n.Message, len(changes))
	for index, change := range changes {
		parts[index] = i18n.NewMessage("import.field_change", change.Field, describeValue(change.Before), describeValue(change.After))
	}
	return i18n.Join(parts, ", ")
}
