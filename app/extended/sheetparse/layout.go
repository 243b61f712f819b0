package sheetparse

import (
	"slices"
	"strconv"
	"strings"

	"inventory-mcp/app/extended/cellparse"
	"inventory-mcp/app/extended/domain"
	"inventory-mcp/app/extended/i18n"
	"inventory-mcp/app/extended/sheetparse/keywords"
	"inventory-mcp/app/extended/tabular"
)

// tableLayout is the headers of a table with a sample of its rows.
type tableLayout struct {
	table *tabular.Table
	// headerRow and lastHeaderRow are row numbers, which differ for a header of two rows.
	// They are zero if the headers are not a row.
	headerRow, lastHeaderRow int
	headers                  []string
	// candidates holds, for each column, the fields that its header may mean.
	candidates [][]keywords.Candidate
	// titles are the cells above the header.
	titles []string
	sample []tabular.Row
	// exportFormat is 1 or 2 for an export of this program, and otherwise 0.
	exportFormat int
	// indicatedKind is KindUse or KindReceipt if the headers describe sales or deliveries, and otherwise zero.
	indicatedKind domain.Kind
	// err is the error that ended the sample early.
	err error
}

func (p parser) detectLayout(table *tabular.Table) *tableLayout {
	const maxRows, maxCells = 250, 200_000
	l := &tableLayout{table: table, headers: slices.Clone(table.Keys)}
	cellCount := 0
	for row, err := range table.Rows {
		if l.err = err; err != nil || len(l.sample) == maxRows || cellCount > maxCells {
			break
		}
		if countNonEmpty(row.Cells) > 0 {
			l.sample, cellCount = append(l.sample, row.Clone()), cellCount+len(row.Cells)
		}
	}
	if table.Keys == nil && len(l.sample) > 0 {
		l.extractHeader(p.findHeaderIndex(l.sample))
	}
	for i, header := range l.headers {
		l.headers[i] = domain.CollapseWhitespace(tabular.TrimCell(header))
	}
	l.candidates = keywords.MatchHeaders(l.headers)
	l.exportFormat, l.indicatedKind = detectExportFormat(l.headers), keywords.DetectKind(l.headers)
	return l
}

// The columns of the exports of format 1, which are a subset of those of format 2.
var (
	format1ItemHeaders     = strings.Fields("sku name quantity unit price cost supplier pack_name pack_size lead_time_days service_level usual_order_packs minimum")
	format1MovementHeaders = strings.Fields("date sku name kind quantity shortfall note id reverses")
)

func detectExportFormat(headers []string) int {
	isItems, isMovements := hasHeaders(headers, format1ItemHeaders...), hasHeaders(headers, format1MovementHeaders...)
	switch {
	case isItems && hasHeaders(headers, string(domain.FieldAsOf)), isMovements && hasHeaders(headers, "cost", "expires", "reason"):
		return 2
	case isItems || isMovements:
		return 1
	}
	return 0
}

func hasHeaders(headers []string, expected ...string) bool {
	return !slices.ContainsFunc(expected, func(name string) bool {
		return !slices.ContainsFunc(headers, func(header string) bool { return strings.EqualFold(header, name) })
	})
}

func (l *tableLayout) isExport() bool { return l.exportFormat != 0 }

// parseColumnNumber returns the index 2 for "#3".
func parseColumnNumber(header string) (index int, isNumbered bool) {
	digits, hasPrefix := strings.CutPrefix(header, "#")
	number, err := strconv.Atoi(digits)
	return number - 1, hasPrefix && err == nil && number > 0
}

// findColumn returns the index of name in headers, or noColumn. It prefers an exact match to a normalized one.
func findColumn(headers []string, name string) int {
	key := keywords.Normalize(name)
	for _, isMatch := range []func(string) bool{
		func(header string) bool { return header == name },
		func(header string) bool { return isSameText(header, name) },
		func(header string) bool { return key != "" && keywords.Normalize(header) == key },
	} {
		if index := slices.IndexFunc(headers, isMatch); index >= 0 {
			return index
		}
	}
	return noColumn
}

// listValues returns the non-empty cells of column in the sample.
func (l *tableLayout) listValues(column int) (values []string) {
	for _, row := range l.sample {
		if value := getTrimmedCell(row, column); value != "" && !row.IsUnreadable(column) {
			values = append(values, value)
		}
	}
	return values
}

// scoreSeparator ranks a CSV separator: by known headers, then by rows as wide as the header, then by width.
func (l *tableLayout) scoreSeparator() []int {
	fullRowCount := countFunc(l.sample, func(row tabular.Row) bool { return len(row.Cells) == len(l.headers) && len(l.headers) > 1 })
	return []int{max(countKnownFields(l.headers), 1), fullRowCount, len(l.headers)}
}

// The scores of a table, in ascending order.
const (
	scoreEmpty = iota
	scoreUnknownHeaders
	scoreHasName
	scoreHasQuantity
	scoreRequestedType
)

func (l *tableLayout) scoreTable(requestedType SheetType) int {
	hasQuantity := slices.ContainsFunc(slices.Concat(l.candidates...), func(candidate keywords.Candidate) bool {
		return candidate.Field == domain.FieldQuantity || candidate.Field == fieldOut
	})
	switch {
	case len(l.sample) == 0 && l.err == nil:
		return scoreEmpty
	case !slices.ContainsFunc(l.headers, isIdentifierHeader):
		return scoreUnknownHeaders
	case !hasQuantity:
		return scoreHasName
	case l.detectSheetType() != requestedType:
		return scoreHasQuantity
	}
	return scoreRequestedType
}

func (l *tableLayout) fillReport(report *ParseReport) {
	const sampleRowCount = 5
	report.Sheet, report.HeaderRow = cellparse.TruncateText(l.table.Name), l.headerRow
	if l.table.Separator != 0 {
		report.Separator = string(l.table.Separator)
	}
	if l.table.Separator == '\t' {
		report.Format = "tsv"
	}
	for column := range l.headers {
		report.Headers = append(report.Headers, l.getLabel(column))
	}
	for _, row := range l.sample[:min(len(l.sample), sampleRowCount)] {
		cells := make([]string, len(l.headers))
		for i := range min(len(cells), len(row.Cells)) {
			cells[i] = cellparse.TruncateText(row.Cells[i])
		}
		report.Sample = append(report.Sample, cells)
	}
}

// getLabel returns the value that selects column in Options.Map: its header if that is unique, or else its number.
func (l *tableLayout) getLabel(column int) string {
	header := l.headers[column]
	if _, isNumbered := parseColumnNumber(header); header == "" || isNumbered || header != cellparse.TruncateText(header) || slices.Index(l.headers, header) < column {
		return "#" + strconv.Itoa(column+1)
	}
	return header
}

func (l *tableLayout) quoteLabels(columns ...int) i18n.Message {
	var labels []string
	for _, column := range columns {
		labels = append(labels, l.getLabel(column))
	}
	return quoteAll(labels)
}
