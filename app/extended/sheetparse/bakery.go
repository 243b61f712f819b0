package sheetparse

import (
	"regexp"
	"slices"
	"strings"
	"time"

	"inventory-mcp/app/extended/domain"
	"inventory-mcp/app/extended/tabular"
)

// Spanish-language courses store a bakery in two tables, insumos and movimientos.
// That shop is closed on Sundays, and records a shortfall in the note.

const bakeryOpenDays = domain.EveryDay &^ (1 << time.Sunday)

var (
	bakeryItemHeaders     = []string{"clave", "nombre", "unidad", "presentacion", "contenido", "proveedor", "entrega_dias"}
	bakeryMovementHeaders = []string{"id", "fecha", "clave", "tipo", "cantidad", "nota"}
	shortfallNotePattern  = regexp.MustCompile(`(?i)^falt(?:aron|ó|o)\s+(\d+(?:[.,]\d+)?)\b`)
)

func hasBakeryHeaders(headers []string) bool {
	return hasHeaders(headers, bakeryItemHeaders...) || len(headers) == len(bakeryMovementHeaders) && hasHeaders(headers, bakeryMovementHeaders...)
}

// assignBakeryColumns maps "contenido" to the pack size. In other files it is the volume of one unit.
func (m *columnMapping) assignBakeryColumns() {
	_, isMapped := m.columns[domain.FieldPackSize]
	if column := findColumn(m.headers, "contenido"); column != noColumn && !isMapped {
		m.columns[domain.FieldPackSize] = []int{column}
	}
}

// parseShortfallNote returns the quantity in a note such as "faltaron 21.5", or zero.
func parseShortfallNote(note string) domain.Decimal {
	if match := shortfallNotePattern.FindStringSubmatch(note); match != nil {
		if shortfall, err := domain.ParseDecimal(strings.Replace(match[1], ",", ".", 1)); err == nil && shortfall <= domain.MaxQuantity {
			return shortfall
		}
	}
	return 0
}

func findBakeryTables(file *tabular.File) (itemTable, movementTable *tabular.Table) {
	for _, table := range file.Tables {
		switch {
		case file.Format != tabular.SQLite:
		case strings.EqualFold(table.Name, "insumos"):
			itemTable = table
		case strings.EqualFold(table.Name, "movimientos") && hasHeaders(table.Keys, bakeryMovementHeaders...):
			movementTable = table
		}
	}
	return itemTable, movementTable
}

func (p parser) parseBakeryTable(sheetType SheetType, table *tabular.Table, options Options) (domain.Sheet, ParseReport, error) {
	p.Options, p.As = options, sheetType
	layout, report := p.detectLayout(table), ParseReport{Format: p.format}
	layout.fillReport(&report)
	sheet, err := p.parseTable(layout, &report)
	if code := domain.GetCode(err); code != "" {
		err = domain.NewError(code, "sheet.table_error", table.Name, err).WithChoices(domain.GetChoices(err)...)
	}
	return sheet, report, err
}

// parseBakery parses both tables into one sheet. The report describes the movements.
func (p parser) parseBakery(itemTable, movementTable *tabular.Table) (domain.Sheet, ParseReport, error) {
	if p.As == TypeItems {
		return p.parseBakeryTable(TypeItems, itemTable, p.Options)
	}
	catalog, itemReport, err := p.parseBakeryTable(TypeItems, itemTable, Options{Encoding: p.Encoding, Decimal: p.Decimal, Duplicates: p.Duplicates})
	if err != nil {
		return domain.Sheet{}, itemReport, err
	}
	sheet, report, err := p.parseBakeryTable(TypeMovements, movementTable, p.Options)
	if err != nil {
		return domain.Sheet{}, report, err
	}
	if p.As != TypeMovements {
		sheet.Items = catalog.Items
		report.Unreadable, report.UnreadableCells = append(itemReport.Unreadable, report.Unreadable...), itemReport.UnreadableCells+report.UnreadableCells
		report.addNote("sheet.bakery_items", len(sheet.Items), itemTable.Name)
	}
	itemsBySKU := map[string]domain.Item{}
	for _, row := range slices.Backward(catalog.Items) {
		itemsBySKU[row.SKU] = row.Item
	}
	for i, named := range sheet.Named {
		if item, found := itemsBySKU[named.SKU]; found {
			sheet.Named[i].Item = item
		}
	}
	return sheet, report, nil
}
