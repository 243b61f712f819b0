package sheetparse

import (
	"cmp"
	"slices"
	"strings"

	"inventory-mcp/app/extended/domain"
	"inventory-mcp/app/extended/sheetparse/keywords"
	"inventory-mcp/app/extended/tabular"
)

// extractHeader moves the sample row at index to l.headers. An index of -1 means that the table has no header.
func (l *tableLayout) extractHeader(index int) {
	if index < 0 {
		l.headers = make([]string, len(l.sample[0].Cells))
		return
	}
	for _, row := range l.sample[:index] {
		l.titles = append(l.titles, row.Cells...)
	}
	header := l.sample[index]
	l.headerRow, l.lastHeaderRow, l.headers, l.sample = header.Number, header.Number, header.Cells, l.sample[index+1:]
	if len(l.sample) > 0 && l.sample[0].Number == header.Number+1 && isSubheader(l.headers, l.sample[0].Cells) {
		l.headers = joinHeaderRows(l.headers, l.sample[0].Cells)
		l.lastHeaderRow, l.sample = l.sample[0].Number, l.sample[1:]
	}
}

// isSubheader reports whether cells are the second row of a header: text that
// names no item, and that subdivides a header which spans several columns.
func isSubheader(headers, cells []string) bool {
	isSubdivided := false
	for column, cell := range cells {
		if tabular.TrimCell(cell) == "" {
			continue
		}
		if column >= len(headers) || tabular.TrimCell(headers[column]) == "" {
			isSubdivided = true
		} else if column == 0 || isIdentifierHeader(headers[column]) {
			return false
		}
	}
	return isSubdivided && countNonEmpty(cells) > 1 && countNumbers(cells) == 0
}

// joinHeaderRows returns headers such as "Stock Min", for the subheader "Min" below the group "Stock".
func joinHeaderRows(groups, subheaders []string) []string {
	headers := make([]string, max(len(groups), len(subheaders)))
	copy(headers, groups)
	group := ""
	for column, subheader := range subheaders {
		if group = cmp.Or(tabular.TrimCell(headers[column]), group); tabular.TrimCell(subheader) != "" {
			headers[column] = group + " " + subheader
		}
	}
	return headers
}

// findHeaderIndex returns the index of the header in rows, or -1 if there is none.
func (p parser) findHeaderIndex(rows []tabular.Row) int {
	const maxTitleRows = 50
	rows = rows[:min(len(rows), maxTitleRows)]
	maxWidth := 0
	for _, row := range rows {
		maxWidth = max(maxWidth, countNonEmpty(row.Cells))
	}
	isWide := func(row tabular.Row) bool { return 2*countNonEmpty(row.Cells) > maxWidth }
	for _, isHeader := range []func(tabular.Row) bool{
		func(row tabular.Row) bool {
			return p.hasMappedHeaders(row.Cells) || len(p.findProfile(row.Cells).Map) > 0
		},
		func(row tabular.Row) bool { return isLikelyHeader(row.Cells) && isWide(row) },
		func(row tabular.Row) bool { return isLikelyHeader(row.Cells) },
		func(row tabular.Row) bool {
			return countKnownFields(row.Cells) > 0 && isWide(row) && countNumbers(row.Cells) == 0
		},
	} {
		if index := slices.IndexFunc(rows, isHeader); index >= 0 {
			return index
		}
	}
	index := slices.IndexFunc(rows, isWide)
	if index == 0 && countNumbers(rows[0].Cells) > 0 && countKnownFields(rows[0].Cells) == 0 {
		return -1
	}
	return index
}

// hasMappedHeaders reports whether cells contain every header that p.Map names.
func (p parser) hasMappedHeaders(cells []string) bool {
	headerCount := 0
	for _, header := range p.Map {
		if _, isNumbered := parseColumnNumber(header); header == "" || isNumbered {
			continue
		}
		if headerCount++; findColumn(cells, header) == noColumn {
			return false
		}
	}
	return headerCount > 0 && (countNonEmpty(cells) > 1 || len(cells) == 1)
}

// isLikelyHeader reports whether cells have a header for the name or the SKU, and one for another field.
func isLikelyHeader(cells []string) bool {
	// In a title such as "Item:, Flour, Unit:, kg", labels alternate with values.
	labelCount := countFunc(cells, func(cell string) bool { return strings.HasSuffix(strings.TrimSpace(cell), ":") })
	if cellCount := countNonEmpty(cells); labelCount > 0 && labelCount < cellCount && 2*labelCount >= cellCount {
		return false
	}
	return countKnownFields(cells) > 1 && slices.ContainsFunc(cells, isIdentifierHeader)
}

func isIdentifierHeader(header string) bool {
	return slices.ContainsFunc(keywords.MatchHeader(header), func(candidate keywords.Candidate) bool {
		return candidate.Field == domain.FieldName || candidate.Field == domain.FieldSKU
	})
}

// countKnownFields returns the number of distinct fields that cells mean as headers.
func countKnownFields(cells []string) int {
	fields := map[domain.Field]bool{}
	for _, cell := range cells {
		if candidates := keywords.MatchHeader(cell); len(candidates) > 0 {
			fields[candidates[0].Field] = true
		}
	}
	return len(fields)
}
