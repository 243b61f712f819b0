package sheetparse

import (
	"cmp"
	"slices"
	"strings"

	"inventory-mcp/app/extended/cellparse"
	"inventory-mcp/app/extended/domain"
	"inventory-mcp/app/extended/sheetparse/keywords"
	"inventory-mcp/app/extended/tabular"
)

// movementCollector collects the rows of a movements file. A file may have millions
// of rows, so it looks up each column once and caches the results for repeated texts.
type movementCollector struct {
	*scanner
	indexes                movementColumns
	sheet                  domain.Sheet
	items, voidItems       *itemRegistry
	kinds                  textCache[keywords.KindMatch]
	statuses               textCache[saleStatus]
	totalLabels, voidFlags textCache[bool]
	notes, reasons         textCache[string]
	// order is the state of the most recent row, which the next row of the same order may inherit.
	order          orderState
	inheritsStatus bool
	// lastDate caches the result for the most recent date cell.
	lastDate struct {
		text string
		date cellparse.Date
	}
	// lastReference caches the result for the most recent reference cell.
	lastReference struct {
		text string
		hash uint64
	}
	// hasTimes reports that some row has a time of day other than midnight.
	hasTimes bool
	// unknownKindWords are the values of the kind column that have caused an error.
	unknownKindWords map[string]bool
	// reversedIDs holds the ID in the reverses column of each undo, by row number.
	reversedIDs                      map[int32]int64
	refundedRows, partlyRefundedRows rowNumbers
}

// movementColumns holds the column index of each field, or noColumn.
type movementColumns struct {
	date, time, sku, name, kind, quantity, in, out, waste, change, returned      int
	shortfall, note, id, reverses, reference, unit, price, cost, expires, reason int
	options, variants, statuses, voids                                           []int
}

// textCache caches the results of compute for the first 4,096 distinct texts.
type textCache[T any] struct {
	results map[string]T
	compute func(text string) T
}

func newTextCache[T any](compute func(string) T) textCache[T] {
	return textCache[T]{map[string]T{}, compute}
}

func (c textCache[T]) getResult(text string) T {
	const maxEntries = 4096
	result, found := c.results[text]
	if !found {
		text = strings.Clone(text) // A cell shares its memory with its whole row.
		if result = c.compute(text); len(c.results) < maxEntries {
			c.results[text] = result
		}
	}
	return result
}

func newMovementCollector(s *scanner) *movementCollector {
	c := &movementCollector{
		scanner: s, items: newItemRegistry(), voidItems: newItemRegistry(), inheritsStatus: s.hasOrderLevelStatus(),
		unknownKindWords: map[string]bool{}, reversedIDs: map[int32]int64{},
		kinds:       newTextCache(s.matchKind),
		voidFlags:   newTextCache(isVoidFlag),
		statuses:    newTextCache(parseSaleStatus),
		totalLabels: newTextCache(func(text string) bool { _, isCertain := keywords.MatchTotalLabel(text); return isCertain }),
		notes:       newTextCache(func(note string) string { return tabular.UnescapeFormula(s.format, note) }),
		reasons:     newTextCache(keywords.MatchWasteReason),
	}
	x := &c.indexes
	for field, index := range map[domain.Field]*int{
		domain.FieldDate: &x.date, fieldTime: &x.time, domain.FieldSKU: &x.sku, domain.FieldName: &x.name, domain.FieldKind: &x.kind,
		domain.FieldQuantity: &x.quantity, fieldIn: &x.in, fieldOut: &x.out, fieldWaste: &x.waste, fieldChange: &x.change, fieldReturned: &x.returned,
		domain.FieldShortfall: &x.shortfall, domain.FieldNote: &x.note, domain.FieldID: &x.id, domain.FieldReverses: &x.reverses, fieldReference: &x.reference,
		domain.FieldUnit: &x.unit, domain.FieldPrice: &x.price, domain.FieldCost: &x.cost, domain.FieldExpires: &x.expires, domain.FieldReason: &x.reason,
	} {
		*index = s.getColumn(field)
	}
	x.options, x.variants, x.statuses, x.voids = s.columns[fieldOption], s.columns[fieldVariant], s.columns[fieldStatus], s.columns[fieldVoid]
	return c
}

func (c *movementCollector) collectRow() error {
	row := domain.MovementRow{Row: int32(c.row.Number), Reference: c.parseReference()} //nolint:gosec // A file has fewer rows than bytes.
	dateErr := c.parseTimestamp(&row)
	if c.updateOrderState(row.Reference); c.order.status.isVoided {
		c.collectVoidedRow(row, dateErr == nil)
		return nil
	}
	// The total of a day may have a date too.
	name, sku := c.getCell(c.indexes.name), c.getCell(c.indexes.sku)
	if label := cmp.Or(name, sku); dateErr == nil && label != "" && (name != "" && sku != "" || c.isExport() || !c.totalLabels.getResult(label)) {
		return c.collectQuantities(row)
	}
	if _, isTotal := c.matchTotalLabel(); isTotal {
		c.skipRow("sheet.skip_total")
		return nil
	} else if c.isCommentRow() || dateErr != nil && name+sku == "" && !slices.ContainsFunc(c.row.Cells, hasDigit) { // For example, a row of units.
		c.skipCommentRow()
		return nil
	} else if dateErr != nil {
		return dateErr
	}
	return c.collectQuantities(row)
}

// parseTimestamp sets the At, UTC, DateOnly and Day fields of row.
func (c *movementCollector) parseTimestamp(row *domain.MovementRow) error {
	if c.indexes.date == noColumn {
		row.At, row.DateOnly = c.Period.To.StartOfDay(), true
		return nil
	}
	switch text := c.getMergedCell(c.indexes.date); {
	case text == "" && (row.Reference == 0 || row.Reference != c.order.reference || c.lastDate.text == ""):
		return domain.NewInputError("sheet.blank_cell", c.getLabel(c.indexes.date))
	case text != "" && text != c.lastDate.text: // A blank date on a further line of an order is that of its first line.
		date, err := c.parseDate(c.indexes.date, text)
		if err != nil {
			return c.wrapCellError(c.indexes.date, err)
		}
		c.formats.yearFirst.addDate(c.row.Number, text, date)
		c.lastDate.text, c.lastDate.date = text, date
	}
	date := &c.lastDate.date
	row.At, row.UTC, row.DateOnly, row.Day = date.At, date.UTC, date.DateOnly, date.Day
	if text := c.getCell(c.indexes.time); text != "" && !row.UTC && row.At == row.Day.StartOfDay() {
		if sinceMidnight, isUTC, err := cellparse.ParseTimeOfDay(text); err == nil {
			row.At, row.UTC, row.DateOnly = row.At+sinceMidnight, isUTC, false
		} else if !isMissingValue(text) && !c.isRepeatedHeader() {
			c.addUnreadableCell(c.indexes.time, err)
		}
	}
	c.hasTimes = c.hasTimes || row.UTC || row.At != row.Day.StartOfDay()
	return nil
}

// appendMovement completes row with quantity and the optional columns, and adds it to the sheet.
func (c *movementCollector) appendMovement(row domain.MovementRow, kind domain.Kind, quantity cellparse.Number) (err error) {
	if row.Kind, row.Quantity = kind, quantity.Value; kind == domain.KindReturn {
		row.Quantity = row.Quantity.Abs()
	}
	if quantity.Value == 0 && c.getMergedCell(c.indexes.name) == "" && c.getMergedCell(c.indexes.sku) == "" {
		c.skipRow("sheet.skip_no_item")
		return nil
	}
	if row.Named, err = c.registerItem(c.items); err != nil {
		return err
	}
	c.parseOptionalColumns(&row)
	if err := cmp.Or(c.parseEntryIDs(&row), c.updateItem(row, quantity.Unit)); err != nil {
		return err
	}
	c.sheet.Movements.Append(row)
	return nil
}

// parseOptionalColumns sets the fields that apply to row.Kind, and lists the unreadable cells among them.
func (c *movementCollector) parseOptionalColumns(row *domain.MovementRow) {
	x := &c.indexes
	note := c.getCell(x.note)
	if c.isExport() {
		note = c.getRawCell(x.note)
	}
	row.Note = c.parseLongText(x.note, note, domain.FieldNote, domain.MaxNoteLength)
	switch row.Kind {
	case domain.KindWaste:
		row.Reason = c.reasons.getResult(cmp.Or(c.getCell(x.reason), c.getCell(x.kind)))
	case domain.KindReceipt:
		row.UnitCost = c.parseOptionalNumber(domain.FieldCost, x.cost)
		fallthrough
	case domain.KindCount:
		row.Expires = c.parseExpiry(x.expires)
	default:
	}
	// A reason that the entry cannot store is kept as its note.
	if reason := c.getCell(x.reason); reason != "" && row.Reason == "" && row.Note == "" && x.reason != x.kind {
		row.Note = c.parseLongText(x.reason, reason, domain.FieldNote, domain.MaxNoteLength)
	}
	if c.isBakery && row.Kind == domain.KindUse {
		row.Shortfall = parseShortfallNote(row.Note)
	} else if c.getCell(x.shortfall) != "" {
		row.Shortfall = c.parseShortfall(row.Kind)
	}
}

// parseLongText returns the interned form of text, a cell of column. It lists a cell that is unreadable or longer than maxLength.
func (c *movementCollector) parseLongText(column int, text string, field domain.Field, maxLength int) string {
	if text == "" {
		return ""
	}
	text = c.notes.getResult(text)
	if err := cmp.Or(c.validateReadable(column), field.ValidateText(text, maxLength)); err != nil {
		c.addUnreadableCell(column, err)
		return ""
	}
	return text
}

func (c *movementCollector) parseShortfall(kind domain.Kind) domain.Decimal {
	shortfall, _, err := c.parseQuantity(c.indexes.shortfall)
	if err == nil && shortfall.Value != 0 {
		err = domain.Entry{Kind: kind, Shortfall: shortfall.Value}.Validate()
	}
	if err != nil {
		c.addUnreadableCell(c.indexes.shortfall, err)
		return 0
	}
	return shortfall.Value
}

func (c *movementCollector) buildSheet() domain.Sheet {
	c.resolveSigns()
	c.resolveMidnightTimes()
	c.sortMovements()
	c.linkUndos()
	c.noteRows("sheet.refunded_orders", c.refundedRows)
	c.noteRows("sheet.partly_refunded_orders", c.partlyRefundedRows)
	if len(c.items.secondNames) == 0 {
		c.removeReportedColumns(fieldVariant)
	} else {
		c.report.addNote("sheet.variant_names", c.quoteLabels(c.indexes.variants...), newMapChoice(fieldVariant, ""))
	}
	c.report.Rows = c.sheet.Movements.Len()
	c.sheet.Named, c.sheet.VoidedNamed = c.items.rows, c.voidItems.rows
	c.sheet.SecondNames = slices.Concat(c.items.secondNames, c.voidItems.secondNames)
	c.sheet.Period, c.sheet.HeadersIndicateKind = c.Period, c.indicatedKind != 0
	if c.isBakery {
		c.sheet.OpenDays = bakeryOpenDays
	}
	return c.sheet
}

// resolveMidnightTimes marks the rows as having no time if all are at midnight, which is how a database writes a date.
// An entry that this program exported always has an exact time.
func (c *movementCollector) resolveMidnightTimes() {
	if c.hasTimes && c.indexes.id == noColumn {
		return
	}
	for _, list := range []*domain.MovementList{&c.sheet.Movements, &c.sheet.Voided} {
		for index, row := range list.All() {
			if isDateOnly := row.ID == 0 && (row.DateOnly || !c.hasTimes); isDateOnly != row.DateOnly {
				row.DateOnly = isDateOnly
				list.Set(index, row)
			}
		}
	}
}
