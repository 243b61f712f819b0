package sheetparse

import (
	"cmp"
	"strings"

	"inventory-mcp/app/extended/domain"
)

// itemRegistry holds the distinct items that the rows of a movements file name.
type itemRegistry struct {
	rows, secondNames []domain.ItemRow
	// byCells and byKeys index rows by the unparsed cells and by the normalized name and SKU.
	byCells, byKeys map[domain.ItemKeys]int32
	// latest has one element for each of rows.
	latest []latestValues
}

// latestValues holds the timestamp and the unparsed cells of an item's newest row.
type latestValues struct {
	at          domain.LocalDateTime
	price, cost string
}

func newItemRegistry() *itemRegistry {
	return &itemRegistry{byCells: map[domain.ItemKeys]int32{}, byKeys: map[domain.ItemKeys]int32{}}
}

// registerItem returns the index in registry of the current row's item, which it adds if it is new.
func (c *movementCollector) registerItem(registry *itemRegistry) (int32, error) {
	x := &c.indexes
	cells := domain.ItemKeys{SKU: c.getMergedCell(x.sku), Name: c.getMergedCell(x.name)}
	variants := x.variants
	if cells.SKU != "" { // A SKU identifies the variant.
		variants = nil
	}
	for _, columns := range [...][]int{x.options, variants} {
		for _, column := range columns {
			cells.Name += "\n" + c.getCell(column)
		}
	}
	if index, found := registry.byCells[cells]; found {
		return index, nil
	}
	unreadableCount, name := c.report.UnreadableCells, c.parseText(x.name)
	if registry == c.voidItems {
		name = c.trimVoidSuffix(name)
	}
	plain := domain.Item{SKU: c.parseSKU(x.sku), Name: c.appendOptions(name, x.options)}
	if plain.SKU == "" && plain.Name == "" {
		return 0, cmp.Or(c.validateIdentifier(), error(domain.NewInputError("sheet.movement_without_item", c.getLabel(max(x.name, x.sku)))))
	}
	// The variant is always part of the name, so that a row names the same item in any file.
	item := domain.Item{SKU: plain.SKU, Name: c.appendOptions(plain.Name, variants)}
	if err := (domain.Item{SKU: item.SKU, Name: cmp.Or(item.Name, item.SKU)}).Validate(); err != nil {
		return 0, err
	}
	keys := domain.GetItemKeys(item)
	index, found := registry.byKeys[keys]
	if !found {
		if column := c.getColumn(domain.FieldSupplier); c.validateReadable(column) == nil {
			item.Supplier = c.parseLongText(column, c.parseText(column), domain.FieldSupplier, domain.MaxNameLength)
		}
		index = int32(len(registry.rows)) //nolint:gosec // A file has fewer rows than bytes.
		registry.byKeys[keys], registry.latest = index, append(registry.latest, latestValues{})
		registry.rows = append(registry.rows, domain.ItemRow{Row: c.row.Number, Item: item})
		if plain.Name != item.Name {
			registry.secondNames = append(registry.secondNames, domain.ItemRow{Row: c.row.Number, Item: plain})
		}
	}
	if c.report.UnreadableCells == unreadableCount { // An unreadable cell is listed on every row.
		registry.byCells[domain.ItemKeys{SKU: strings.Clone(cells.SKU), Name: strings.Clone(cells.Name)}] = index
	}
	return index, nil
}

// updateItem sets the unit of row's item, and its price and cost if row is its newest row.
// quantityUnit is the unit after the row's quantity or in its header.
func (c *movementCollector) updateItem(row domain.MovementRow, quantityUnit string) error {
	item, latest := &c.items.rows[row.Named], &c.items.latest[row.Named]
	if quantityUnit != "" && !c.hasColumn(domain.FieldUnit) {
		if _, isOmitted := c.Map[domain.FieldUnit]; isOmitted {
			quantityUnit = ""
		}
	}
	for _, unit := range [...]string{c.getCell(c.indexes.unit), quantityUnit} {
		switch {
		case unit == "" || unit == item.Unit:
		case unit != quantityUnit && c.parseText(c.indexes.unit) == "":
		case !domain.IsSameUnit(item.Unit, unit):
			return domain.NewInputError("sheet.mixed_units", cmp.Or(item.Name, item.SKU), domain.CollapseWhitespace(unit), item.Unit)
		case item.Unit == "":
			if err := domain.FieldUnit.ValidateText(unit, domain.MaxNameLength); err != nil {
				return err
			}
			item.Unit = strings.Clone(domain.CollapseWhitespace(unit))
		}
	}
	isNewest := row.At >= latest.at
	latest.at = max(latest.at, row.At)
	// The price of a delivery is not a selling price.
	if row.Kind == domain.KindUse || row.Kind == domain.KindCount {
		c.updateMoney(domain.FieldPrice, c.indexes.price, &item.Price, &latest.price, isNewest)
	}
	if row.Kind != domain.KindReceipt && row.Kind != domain.KindReturn {
		c.updateMoney(domain.FieldCost, c.indexes.cost, &item.Cost, &latest.cost, isNewest)
	} else if row.UnitCost != nil && (isNewest || item.Cost == nil) {
		item.Cost, latest.cost = row.UnitCost, ""
	}
	return nil
}

// updateMoney stores the cell of column in target. It does not parse a cell that equals latestText, as most do.
func (c *movementCollector) updateMoney(field domain.Field, column int, target **domain.Decimal, latestText *string, isNewest bool) {
	text := c.getCell(column)
	if text == *latestText || strings.HasPrefix(text, "-") { // A refund may have a negative price.
		return
	}
	value := c.parseOptionalNumber(field, column)
	if value == nil {
		return
	}
	if isNewest {
		*latestText = strings.Clone(text)
	}
	if isNewest || *target == nil {
		*target = value
	}
}
