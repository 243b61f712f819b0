package sheetparse

import (
	"cmp"
	"strings"

	"inventory-mcp/app/extended/cellparse"
	"inventory-mcp/app/extended/domain"
	"inventory-mcp/app/extended/sheetparse/keywords"
	"inventory-mcp/app/services"
)

// itemCollector collects the rows of an items file.
type itemCollector struct {
	*scanner
	rows []itemRow
	// productsByHandle holds the fields that only the first row of a product has.
	productsByHandle map[string]domain.Item
	// fileSum and sectionSum add up the quantities since the header and since the last total row.
	fileSum, sectionSum runningSum
	nameOnlyRows        rowNumbers
	hasDateColumn       bool
}

// itemRow is an item with the values that distinguish it from another row of the same name and SKU.
type itemRow struct {
	domain.ItemRow
	location, vendorID string
	// variantName is the name followed by the size, colour and similar values.
	variantName string
}

type runningSum struct {
	sum      domain.Decimal
	rowCount int
}

func (r *runningSum) addQuantity(quantity domain.Decimal) {
	r.sum, r.rowCount = r.sum+quantity, r.rowCount+1
}

func newItemCollector(s *scanner) *itemCollector {
	return &itemCollector{scanner: s, productsByHandle: map[string]domain.Item{}, hasDateColumn: s.hasMovementColumn(domain.FieldDate)}
}

func (c *itemCollector) collectRow() error {
	if c.isCommentRow() {
		c.skipCommentRow()
		return nil
	}
	var row itemRow
	row.Row, row.Name, row.SKU = c.row.Number, c.parseText(c.getColumn(domain.FieldName)), c.parseSKU(c.getColumn(domain.FieldSKU))
	if c.isTotalRow(row.Item) {
		c.sectionSum = runningSum{}
		c.skipRow("sheet.skip_total")
		return nil
	}
	quantity, isKnown, err := c.parseStock()
	if err != nil {
		return err
	}
	// A second header causes no error if the quantity column is missing or empty.
	if !isKnown && !c.isExport() && (c.followsEmptyRow || c.isRepeatedHeader()) && c.detectHeaderRow() {
		return nil
	}
	if err := c.parseOptionalFields(&row.ItemRow); err != nil {
		return err
	}
	if !domain.IsSameUnit(row.Unit, quantity.Unit) {
		return domain.NewInputError("sheet.unit_mismatch", quantity.Unit, cellparse.TruncateText(row.Unit))
	}
	if row.Unit = cmp.Or(row.Unit, strings.Clone(quantity.Unit)); isKnown {
		row.Quantity = &quantity.Value
	}
	if !c.completeName(&row) {
		return nil
	}
	if row.Name == "" {
		return cmp.Or(c.validateIdentifier(), error(domain.NewInputError("sheet.quantity_without_item")))
	}
	if err := row.Validate(); err != nil {
		return err
	}
	c.appendRow(row)
	return nil
}

// parseStock parses the quantity. An error value such as #N/A is listed, and means that the stock is not known.
func (c *itemCollector) parseStock() (cellparse.Number, bool, error) {
	column := c.getColumn(domain.FieldQuantity)
	quantity, isKnown, err := c.parseQuantity(column)
	if err != nil && c.row.IsUnreadable(column) && !c.isUncalculatedFormula(column) {
		c.addUnreadableCell(column, err)
		err = nil
	}
	return quantity, isKnown, c.wrapCellError(column, err)
}

// isTotalRow detects a total by its label or, if that is uncertain or missing, by its quantity.
func (c *itemCollector) isTotalRow(item domain.Item) bool {
	if c.getCell(c.getColumn(domain.FieldAsOf)) != "" {
		return false
	}
	if item.SKU != "" && item.Name != "" {
		// With both, the row is an item, unless the SKU is the label or only numbers a row of sums.
		_, isSKULabel := keywords.MatchTotalLabel(item.SKU)
		_, isNameLabel := keywords.MatchTotalLabel(item.Name)
		return !c.isExport() && c.table.Keys == nil && (isSKULabel || isNameLabel && c.isSumOfRows(2))
	}
	isPossible, isCertain := c.matchTotalLabel()
	if isCertain && !c.isExport() && c.getCell(c.getColumn(domain.FieldUnit))+c.getCell(c.getColumn(domain.FieldSupplier)) != "" {
		isCertain = false // The row may be a product of that name.
	}
	isUnnamed := item.Name == "" && item.SKU == "" && c.getCell(c.getColumn(fieldHandle)) == "" && c.validateIdentifier() == nil
	if isCertain || !isUnnamed && (c.isExport() || !isPossible) {
		return isCertain
	}
	return c.isSumOfRows(2) || isPossible && c.isSumOfRows(1)
}

// isSumOfRows reports whether the row's quantity is the sum of at least minRowCount rows above it.
func (c *itemCollector) isSumOfRows(minRowCount int) bool {
	text := c.getCell(c.getColumn(domain.FieldQuantity))
	for _, separator := range []cellparse.DecimalSeparator{cellparse.Point, cellparse.Comma} {
		number, err := cellparse.ParseNumber(text, separator)
		for _, total := range []runningSum{c.fileSum, c.sectionSum} {
			if err == nil && total.rowCount >= minRowCount && total.sum == number.Value {
				return true
			}
		}
	}
	return false
}

// completeName adds the product's title and the options to row.Name. It returns false if it skips the row.
func (c *itemCollector) completeName(row *itemRow) bool {
	optionColumns := c.columns[fieldOption]
	if handle := c.getCell(c.getColumn(fieldHandle)); handle != "" && row.Name != "" {
		c.productsByHandle[strings.Clone(handle)] = row.Item
	} else if product, found := c.productsByHandle[handle]; found {
		if row.SKU == "" && row.Quantity == nil && row.Price == nil && c.appendOptions(product.Name, optionColumns) == product.Name {
			c.skipRow("sheet.skip_continuation")
			return false
		}
		row.Name, row.Supplier, row.Unit = product.Name, cmp.Or(row.Supplier, product.Supplier), cmp.Or(row.Unit, product.Unit)
	}
	row.Name = cmp.Or(c.appendOptions(row.Name, optionColumns), row.SKU)
	if row.Name == "" && (row.Quantity == nil || *row.Quantity == 0) {
		c.skipRow("sheet.skip_no_item")
		return false
	}
	return true
}

// getVariantColumns returns the columns that distinguish rows of one name. Two products may share a title, but not a handle.
func (c *itemCollector) getVariantColumns() []int {
	if c.hasColumn(fieldHandle) && c.Map[fieldVariant] == "" {
		return c.columns[fieldHandle]
	}
	return c.columns[fieldVariant]
}

func (c *itemCollector) appendRow(row itemRow) {
	for _, column := range c.columns[fieldLocation] {
		row.location += services.FoldName(c.getMergedCell(column)) + "\n"
	}
	row.variantName = c.appendOptions(row.Name, c.getVariantColumns())
	row.vendorID = c.parseText(c.getColumn(fieldItemID))
	if row.Quantity != nil {
		c.fileSum.addQuantity(*row.Quantity)
		c.sectionSum.addQuantity(*row.Quantity)
	} else if !c.isExport() && countNonEmpty(c.row.Cells) == 1 && len(c.headers) > 2 {
		c.nameOnlyRows.addRow(row.Row)
	}
	c.rows = append(c.rows, row)
}

func (c *itemCollector) buildSheet() domain.Sheet {
	c.noteRows("sheet.name_only_rows", c.nameOnlyRows)
	c.report.Rows = len(c.rows)
	secondNames := c.renameVariants()
	c.renameByVendorID()
	items := c.mergeDuplicates()
	c.noteSharedSKUs(items)
	return domain.Sheet{Items: items, SecondNames: secondNames}
}
