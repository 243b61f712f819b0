package sheetparse

import (
	"cmp"
	"slices"
	"strings"
	"sync"

	"inventory-mcp/app/extended/cellparse"
	"inventory-mcp/app/extended/domain"
)

// formatSample is a cell that shows the format of its column, or that was parsed in an assumed format.
type formatSample[F ~string] struct {
	row    int
	text   string
	format F
}

// formatDetector detects the format of one column: its decimal separator or its date order.
type formatDetector[F ~string] struct {
	// resolved comes from an option, or from a complete pass over the file.
	resolved F
	// first is the first cell that fits only one format, and conflict is the first that fits only the other.
	first, conflict formatSample[F]
	// ambiguous is the first cell that fits both formats.
	ambiguous formatSample[F]
	// isUnresolved marks an optional date column whose ambiguous cells are left blank.
	isUnresolved bool
}

// getAssumedFormat returns the format in which to parse ambiguous cells. It is constant during a pass.
func (d *formatDetector[F]) getAssumedFormat(defaultFormat F) F {
	return cmp.Or(d.resolved, d.ambiguous.format, d.first.format, defaultFormat)
}

// addSample records a cell that fits only detected, or that is ambiguous and was parsed as assumed.
// It reports whether the cell fits the resolved format.
func (d *formatDetector[F]) addSample(row int, text string, detected F, isAmbiguous bool, assumed F) bool {
	switch {
	case isAmbiguous && d.ambiguous.format == "":
		d.ambiguous = formatSample[F]{row, strings.Clone(cellparse.TruncateText(text)), assumed}
	case detected != "" && d.first.format == "":
		d.first = formatSample[F]{row, strings.Clone(cellparse.TruncateText(text)), detected}
	case detected != "" && detected != d.first.format && d.conflict.format == "":
		d.conflict = formatSample[F]{row, strings.Clone(cellparse.TruncateText(text)), detected}
	}
	return detected == "" || d.resolved == "" || detected == d.resolved
}

// findCommonFormat returns the format that the consistent columns show, or "" if they show none or differ.
func findCommonFormat[F ~string](detectors []formatDetector[F]) (format F) {
	for _, detector := range detectors {
		if detector.conflict.format != "" || detector.first.format == "" {
			continue
		}
		if format != "" && format != detector.first.format {
			return ""
		}
		format = detector.first.format
	}
	return format
}

// columnFormats holds the detectors of every column.
type columnFormats struct {
	mapping   *columnMapping
	numbers   []formatDetector[cellparse.DecimalSeparator]
	dates     []formatDetector[cellparse.DateOrder]
	yearFirst yearFirstDetector
	// remembered lists the formats that were taken from the profile.
	remembered []domain.Choice
}

func newColumnFormats(m *columnMapping) *columnFormats {
	f := &columnFormats{
		mapping: m,
		numbers: make([]formatDetector[cellparse.DecimalSeparator], len(m.headers)),
		dates:   make([]formatDetector[cellparse.DateOrder], len(m.headers)),
	}
	for column := range m.headers {
		f.numbers[column].resolved, f.dates[column].resolved = m.Decimal, m.DateOrder
	}
	return f
}

// resolveFormats resolves the format of each column, and reports whether a column was parsed in another one.
func (f *columnFormats) resolveFormats(report *ParseReport) (needsRescan bool, err error) {
	m := f.mapping
	if m.DateOrder == "" && m.profile.DateOrder == "" && f.yearFirst.isLikely() {
		choices := []domain.Choice{newEnumChoice("date-order", cellparse.YMD), newEnumChoice("date-order", cellparse.DMY), newEnumChoice("date-order", cellparse.MDY)}
		return false, newChoiceError("ambiguous_date", "sheet.year_first", choices, f.yearFirst.row, f.yearFirst.text, f.yearFirst.firstDate)
	}
	getUnassigned := sync.OnceValue(f.scanUnassignedColumns)
	rescanNumbers, err := f.resolveColumns(f.numbers, &report.Decimal, formatOption[cellparse.DecimalSeparator]{
		name: "decimal", code: "ambiguous_number", conflictKey: "sheet.mixed_decimals",
		formats: [2]cellparse.DecimalSeparator{cellparse.Point, cellparse.Comma}, remembered: cellparse.DecimalSeparator(m.profile.Decimal),
		findInUnassigned: func() cellparse.DecimalSeparator { return findCommonFormat(getUnassigned().numbers) },
		interpret: func(text string, separator cellparse.DecimalSeparator) any {
			number, _ := cellparse.ParseNumber(text, separator)
			return number.Value
		},
	})
	if err != nil {
		return false, err
	}
	rescanDates, err := f.resolveColumns(f.dates, &report.DateOrder, formatOption[cellparse.DateOrder]{
		name: "date-order", code: "ambiguous_date", conflictKey: "sheet.mixed_date_orders",
		formats: [2]cellparse.DateOrder{cellparse.DMY, cellparse.MDY}, remembered: cellparse.DateOrder(m.profile.DateOrder),
		findInUnassigned: func() cellparse.DateOrder { return findCommonFormat(getUnassigned().dates) },
		interpret: func(text string, order cellparse.DateOrder) any {
			date, _ := cellparse.ParseDate(text, order, false)
			return date.Day.Format(domain.DateWithYear)
		},
	})
	report.Remembered = slices.Concat(report.Remembered, f.remembered)
	return rescanNumbers || rescanDates, err
}

// formatOption describes the option that selects one of two formats.
type formatOption[F ~string] struct {
	name, code, conflictKey string
	formats                 [2]F
	remembered              F
	// findInUnassigned returns the format that the unassigned columns show.
	findInUnassigned func() F
	// interpret returns the value of text in a format.
	interpret func(text string, format F) any
}

// resolveColumns resolves each column by its own cells, then by the other assigned
// columns, then by the unassigned ones, then by the profile. It stores the first format in result.
func (f *columnFormats) resolveColumns[F ~string](detectors []formatDetector[F], result *F, option formatOption[F]) (needsRescan bool, err error) {
	m := f.mapping
	choices := []domain.Choice{newEnumChoice(option.name, option.formats[0]), newEnumChoice(option.name, option.formats[1])}
	for column := range detectors {
		d := &detectors[column]
		hasConflict, isAmbiguous := d.conflict.format != "", d.ambiguous.format != ""
		if d.resolved != "" || d.isUnresolved || !isAmbiguous && (!hasConflict || !m.isRequiredColumn(column)) {
			*result = cmp.Or(*result, d.resolved, d.first.format)
			continue
		}
		if !hasConflict {
			d.resolved = cmp.Or(d.first.format, findCommonFormat(detectors))
		}
		if d.resolved == "" && !slices.ContainsFunc(detectors, func(other formatDetector[F]) bool { return other.first.format != "" }) {
			if d.resolved = option.findInUnassigned(); d.resolved == "" && option.remembered != "" {
				d.resolved = option.remembered
				if !slices.ContainsFunc(f.remembered, func(choice domain.Choice) bool { return choice.Option == option.name }) {
					f.remembered = append(f.remembered, newEnumChoice(option.name, d.resolved))
				}
			}
		}
		switch {
		case d.resolved != "":
			*result, needsRescan = cmp.Or(*result, d.resolved), needsRescan || d.resolved != d.ambiguous.format
		case column == m.getColumn(domain.FieldExpires):
			d.isUnresolved, needsRescan = true, true
		case hasConflict:
			return false, newChoiceError(option.code, option.conflictKey, choices, m.getLabel(column), d.first.row, d.first.text, d.conflict.row, d.conflict.text)
		default:
			text := d.ambiguous.text
			return false, domain.NewError(option.code, "sheet.ambiguous_value", d.ambiguous.row, text, m.getLabel(column),
				option.interpret(text, option.formats[0]), choices[0], option.interpret(text, option.formats[1]), choices[1]).WithChoices(choices...)
		}
	}
	return needsRescan, nil
}

// isRequiredColumn reports whether column holds the date or a quantity, so that an unreadable cell in it stops the import.
func (m *columnMapping) isRequiredColumn(column int) bool {
	return slices.ContainsFunc(append([]domain.Field{domain.FieldDate, domain.FieldQuantity, fieldReturned}, flowFields...), func(field domain.Field) bool {
		return m.getColumn(field) == column
	})
}

// scanUnassignedColumns detects the formats of the unassigned columns that hold numbers or dates.
func (f *columnFormats) scanUnassignedColumns() *columnFormats {
	m, formats := f.mapping, newColumnFormats(f.mapping)
	columns := m.findUnassignedColumns(func(column int) bool { return m.isNumberColumn(column) || isMostly(m.listValues(column), isDate) })
	if len(columns) == 0 {
		return formats
	}
	for row, err := range m.table.Rows {
		if err != nil {
			return newColumnFormats(m) // Without a complete pass, the format stays ambiguous.
		}
		for _, column := range columns {
			if row.Number <= m.lastHeaderRow || row.IsNumeric(column) {
				continue
			}
			text := getTrimmedCell(row, column)
			if number, err := cellparse.ParseNumber(text, cellparse.Point); err == nil && !strings.ContainsAny(text, "eE") {
				formats.numbers[column].addSample(row.Number, text, number.DetectedSeparator, false, "")
			} else if date, err := cellparse.ParseDate(text, cellparse.DMY, false); err == nil {
				formats.dates[column].addSample(row.Number, text, date.DetectedOrder, false, "")
			}
		}
	}
	return formats
}

// yearFirstDetector detects dates such as 26/04/03 that span a much shorter range with the year first.
type yearFirstDetector struct {
	// row, text and firstDate describe the first date.
	row       int
	text      string
	firstDate domain.Date
	// parsedRange and yearFirstRange are the ranges of the dates under each interpretation.
	parsedRange, yearFirstRange domain.Period
	isExcluded                  bool
}

func (d *yearFirstDetector) addDate(row int, text string, date cellparse.Date) {
	if d.isExcluded = d.isExcluded || date.YearFirst == 0; d.isExcluded {
		return
	}
	if d.row == 0 {
		d.row, d.text, d.firstDate = row, strings.Clone(cellparse.TruncateText(text)), date.YearFirst
	}
	d.parsedRange, d.yearFirstRange = extendPeriod(d.parsedRange, date.At.Date()), extendPeriod(d.yearFirstRange, date.YearFirst)
}

func extendPeriod(period domain.Period, date domain.Date) domain.Period {
	return domain.Period{From: min(cmp.Or(period.From, date), date), To: max(period.To, date)}
}

func (d *yearFirstDetector) isLikely() bool {
	return !d.isExcluded && d.parsedRange.To-d.parsedRange.From > 2*(d.yearFirstRange.To-d.yearFirstRange.From)
}
