package sheetparse

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"inventory-mcp/app/extended/domain"
	"inventory-mcp/app/services"
)

// groupRows returns the indexes of c.rows that share a name and a SKU, for each group of two or more, in file order.
func (c *itemCollector) groupRows() (groups [][]int) {
	groupIndexes := make(map[domain.ItemKeys]int, len(c.rows))
	for i := range c.rows {
		keys := domain.GetItemKeys(c.rows[i].Item)
		index, found := groupIndexes[keys]
		if !found {
			index, groupIndexes[keys], groups = len(groups), len(groups), append(groups, nil)
		}
		groups[index] = append(groups[index], i)
	}
	return slices.DeleteFunc(groups, func(group []int) bool { return len(group) < 2 })
}

// countDistinctValues returns the number of distinct results of getValue for the rows of group.
func (c *itemCollector) countDistinctValues(group []int, getValue func(*itemRow) string) int {
	values := make([]string, len(group))
	for i, index := range group {
		values[i] = getValue(&c.rows[index])
	}
	return countDistinct(values)
}

func (c *itemCollector) renameRow(row *itemRow, name string) {
	row.Name = name
	if err := row.Validate(); err != nil {
		c.rowErrors.Add(row.Row, err)
	}
}

// renameVariants gives their variant names to the rows of one name that differ in a variant column.
// It returns the variant names of the other rows, which are the names that a movements file uses.
func (c *itemCollector) renameVariants() (secondNames []domain.ItemRow) {
	if len(c.getVariantColumns()) == 0 {
		return nil
	}
	var renamedRows rowNumbers
	for _, group := range c.groupRows() {
		if c.countDistinctValues(group, func(row *itemRow) string { return services.FoldName(row.variantName) }) > 1 {
			for _, index := range group {
				c.renameRow(&c.rows[index], c.rows[index].variantName)
				renamedRows.addRow(c.rows[index].Row)
			}
		}
	}
	for _, row := range c.rows {
		if row.variantName != row.Name {
			secondNames = append(secondNames, domain.ItemRow{Row: row.Row, SKU: row.SKU, Name: row.variantName})
		}
	}
	if c.noteRows("sheet.renamed_rows", renamedRows, c.quoteLabels(c.getVariantColumns()...)); renamedRows.count == 0 {
		c.removeReportedColumns(fieldVariant)
	}
	return secondNames
}

// renameByVendorID appends the vendor's ID to the name of duplicate rows that differ in that ID and not in their location.
// The row with the lowest ID keeps its name, so that the names do not depend on the order of the rows.
func (c *itemCollector) renameByVendorID() {
	if !c.hasColumn(fieldItemID) {
		return
	}
	var renamedRows rowNumbers
	for _, group := range c.groupRows() {
		if c.Duplicates == DuplicatesSum || c.Map[fieldLocation] != "" ||
			c.countDistinctValues(group, func(row *itemRow) string { return row.location }) == len(group) {
			continue
		}
		lowestID := c.rows[slices.MinFunc(group, func(a, b int) int {
			idA, idB := c.rows[a].vendorID, c.rows[b].vendorID
			return cmp.Or(len(idA)-len(idB), strings.Compare(idA, idB))
		})].vendorID
		for _, index := range group {
			if row := &c.rows[index]; lowestID != "" && row.vendorID != lowestID {
				c.renameRow(row, row.Name+" - "+row.vendorID)
				renamedRows.addRow(row.Row)
			}
		}
	}
	if c.noteRows("sheet.renamed_rows", renamedRows, c.quoteLabels(c.columns[fieldItemID]...)); renamedRows.count == 0 {
		c.removeReportedColumns(fieldItemID)
	}
}

// mergeDuplicates sums the rows of an item that has one row for each location.
// Other duplicates may be a typing error, and need a DuplicatePolicy.
func (c *itemCollector) mergeDuplicates() []domain.ItemRow {
	var locationRows, summedRows, keptRows rowNumbers
	policy, isRemoved := cmp.Or(c.Duplicates, DuplicatePolicy(c.profile.Duplicates)), map[int]bool{}
	for _, group := range c.groupRows() {
		first := &c.rows[group[0]]
		locations := map[string]bool{first.location: true}
		for position, index := range group[1:] {
			row := &c.rows[index]
			isNewLocation := row.location != "" && (!locations[row.location] || c.Map[fieldLocation] != "")
			locations[row.location], isRemoved[index] = true, true
			var err error
			switch {
			case isNewLocation && c.Duplicates != DuplicatesKeep:
				locationRows.addRow(row.Row)
				err = addItemRow(&first.ItemRow, row.ItemRow)
			case row.Quantity == nil && first.Quantity == nil && hasSameFields(first.Item, row.Item):
				c.report.Rows--
				c.report.addSkippedRow(row.Row, "sheet.skip_repeated")
			case policy == DuplicatesSum:
				summedRows.addRow(row.Row)
				err = addItemRow(&first.ItemRow, row.ItemRow)
			case policy == DuplicatesKeep:
				keptRows.addRow(row.Row)
				isRemoved[index] = false
				c.renameRow(row, fmt.Sprintf("%s (%d)", row.Name, position+2))
			default:
				err = c.newDuplicateError(first, row)
			}
			if err != nil {
				c.rowErrors.Add(row.Row, err)
			}
		}
	}
	if locationRows.count == 0 || !c.hasColumn(domain.FieldQuantity) {
		c.removeReportedColumns(fieldLocation)
	} else {
		c.noteRows("sheet.summed_locations", locationRows, c.quoteLabels(c.columns[fieldLocation]...))
	}
	c.noteRows("sheet.summed_duplicates", summedRows)
	c.noteRows("sheet.kept_duplicates", keptRows)
	if c.Duplicates == "" && summedRows.count+keptRows.count > 0 {
		c.report.Remembered = append(slices.Clip(c.report.Remembered), newEnumChoice("duplicates", policy))
	}
	return c.listRemainingRows(isRemoved)
}

// listRemainingRows returns the rows that were not merged. A generated name that equals the name on another row is an error.
func (c *itemCollector) listRemainingRows(isRemoved map[int]bool) []domain.ItemRow {
	items, rowsByKeys := make([]domain.ItemRow, 0, len(c.rows)), map[domain.ItemKeys]int{}
	for index, row := range c.rows {
		if isRemoved[index] {
			continue
		}
		if items = append(items, row.ItemRow); len(isRemoved) > 0 {
			keys := domain.GetItemKeys(row.Item)
			if otherRow, found := rowsByKeys[keys]; found {
				c.rowErrors.Add(row.Row, domain.NewInputError("sheet.name_collision", row.Name, otherRow))
			}
			rowsByKeys[keys] = row.Row
		}
	}
	return items
}

func (c *itemCollector) newDuplicateError(first, row *itemRow) error {
	sum, keep := newEnumChoice("duplicates", DuplicatesSum), newEnumChoice("duplicates", DuplicatesKeep)
	if !c.hasColumn(domain.FieldQuantity) || !c.hasDateColumn {
		return domain.NewInputError("sheet.duplicate_row", row.Name, first.Row, sum, keep).WithChoices(sum, keep)
	}
	count := newKindChoice(domain.KindCount)
	return domain.NewInputError("sheet.duplicate_dated_row", row.Name, first.Row, sum, keep, count).WithChoices(sum, keep, count)
}

func hasSameFields(a, b domain.Item) bool {
	return !slices.ContainsFunc(domain.ItemColumns, func(field domain.Field) bool { return !isSameText(a.FormatField(field), b.FormatField(field)) })
}

// addItemRow adds the stock of row to target, whose other fields take precedence.
// The sum has an expiry date only if both rows have the same one.
func addItemRow(target *domain.ItemRow, row domain.ItemRow) error {
	if !domain.IsSameUnit(target.Unit, row.Unit) {
		return domain.NewInputError("sheet.sum_unit_mismatch", row.Name, row.Unit, target.Unit, target.Row)
	}
	row.MergeFields(target.Item)
	target.Item = row.Item
	if row.Quantity == nil {
		return nil
	}
	sum := *row.Quantity
	if target.Quantity == nil {
		target.Expires = row.Expires
	} else if sum += *target.Quantity; target.Expires != row.Expires {
		target.Expires = 0
	}
	target.Quantity = &sum
	return domain.FieldQuantity.ValidateQuantity(sum.Abs())
}

func (c *itemCollector) noteSharedSKUs(items []domain.ItemRow) {
	counts := map[string]int{}
	var sharedSKUs []string
	for _, item := range items {
		key := services.FoldName(item.SKU)
		if counts[key]++; key != "" && counts[key] == 2 {
			sharedSKUs = append(sharedSKUs, item.SKU)
		}
	}
	if len(sharedSKUs) > 0 {
		c.report.addNote("sheet.shared_skus", quoteAll(sharedSKUs))
	}
}
