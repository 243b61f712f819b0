package sheetparse

import (
	"slices"
	"strings"

	"inventory-mcp/app/extended/cellparse"
	"inventory-mcp/app/extended/domain"
	"inventory-mcp/app/extended/sheetparse/keywords"
	"inventory-mcp/app/extended/tabular"
)

// scanner is one pass over the rows of a table.
type scanner struct {
	*columnMapping
	formats   *columnFormats
	report    *ParseReport
	row       tabular.Row
	rowErrors domain.RowErrors
	// followsEmptyRow reports that the row before s.row is empty.
	followsEmptyRow bool
	// hasEmptyLastCells reports that some rows are as wide as the header and end in an empty cell.
	hasEmptyLastCells bool
	headerRows        rowNumbers
	roundedSKURows    rowNumbers
}

// rowCollector converts the scanner's rows to the records of one type of file.
type rowCollector interface {
	// collectRow parses the current row. Its error applies to that row only.
	collectRow() error
	buildSheet() domain.Sheet
}

// scanRows passes each data row to collector. It returns an error in the
// table as a whole, and leaves the errors of single rows in s.rowErrors.
func (s *scanner) scanRows(collector rowCollector) (domain.Sheet, error) {
	s.headerRows.addRow(s.headerRow)
	s.hasEmptyLastCells = slices.ContainsFunc(s.sample, func(row tabular.Row) bool {
		return len(row.Cells) == len(s.headers) && getTrimmedCell(row, len(row.Cells)-1) == ""
	})
	previousNumber := s.lastHeaderRow
	for row, err := range s.table.Rows {
		if err != nil {
			return domain.Sheet{}, err
		}
		s.row = row
		s.reportProgress()
		if s.findFirstCell() == noColumn || row.Number >= s.headerRow && row.Number <= s.lastHeaderRow {
			continue
		} else if row.Number < s.headerRow {
			s.skipRow("sheet.skip_title")
			continue
		}
		s.followsEmptyRow, previousNumber = row.Number > previousNumber+1, row.Number
		if err = s.validateWidth(); err == nil {
			err = collector.collectRow()
		}
		if err != nil && !s.detectHeaderRow() {
			s.rowErrors.Add(row.Number, err)
		}
	}
	if s.headerRows.count > 1 {
		return domain.Sheet{}, domain.NewError("stacked_tables", "sheet.stacked_tables", s.headerRows)
	}
	sheet := collector.buildSheet()
	s.noteRows("sheet.rounded_skus", s.roundedSKURows)
	if s.Progress != nil {
		s.Progress(s.size, s.size)
	}
	return sheet, nil
}

func (s *scanner) reportProgress() {
	const rowInterval = 8192
	if s.Progress != nil && s.row.Number%rowInterval == 0 {
		s.Progress(int64(s.row.Progress*float64(s.size)), s.size)
	}
}

// noteRows adds the note for key, unless rows is empty.
func (s *scanner) noteRows(key string, rows rowNumbers, args ...any) {
	if rows.count > 0 {
		s.report.addNote(key, append([]any{rows}, args...)...)
	}
}

func (s *scanner) findFirstCell() int {
	return slices.IndexFunc(s.row.Cells, func(cell string) bool { return tabular.TrimCell(cell) != "" })
}

func (s *scanner) skipRow(key string, args ...any) {
	s.report.addSkippedRow(s.row.Number, key, args...)
}

// validateWidth detects an unquoted separator in a cell, which shifts all the cells after it.
func (s *scanner) validateWidth() error {
	if s.format != tabular.CSV || len(s.row.Cells) <= len(s.headers) {
		return nil
	}
	// A trailing separator is valid, unless it may be an empty last cell that was shifted.
	if countNonEmpty(s.row.Cells[len(s.headers):]) == 0 && (!s.hasEmptyLastCells || s.getCell(len(s.headers)-1) == "") {
		return nil
	}
	return domain.NewInputError("sheet.too_many_cells", len(s.row.Cells), len(s.headers), string(s.table.Separator))
}

// detectHeaderRow reports whether the current row is the header of another table, and records it if so.
func (s *scanner) detectHeaderRow() bool {
	if s.headerRow == 0 || !s.isRepeatedHeader() && (countNumbers(s.row.Cells) > 0 || !isLikelyHeader(s.row.Cells)) {
		return false
	}
	s.headerRows.addRow(s.row.Number)
	return true
}

func (s *scanner) isRepeatedHeader() bool {
	return slices.EqualFunc(s.row.Cells, s.headers, isSameText)
}

// matchTotalLabel reports whether the current row may have the label of a total, and whether it certainly has.
func (s *scanner) matchTotalLabel() (isPossible, isCertain bool) {
	if s.table.Keys != nil {
		return false, false
	}
	// The label may be in the first column. In a row with an item's name, that column is more likely a brand.
	nameColumn, firstColumn := s.getColumn(domain.FieldName), noColumn
	if name := s.getCell(nameColumn); s.sheetType == TypeMovements || name == "" || isNumber(name) {
		firstColumn = s.findFirstCell()
	}
	for _, column := range [...]int{nameColumn, s.getColumn(domain.FieldSKU), firstColumn} {
		if text := s.getCell(column); text != "" && text[0] != '\'' {
			possible, certain := keywords.MatchTotalLabel(text)
			isPossible, isCertain = isPossible || possible, isCertain || certain
		}
	}
	return isPossible, isCertain
}

// isCommentRow reports whether the current row is a heading or a footnote: a single cell of text that is not an item.
func (s *scanner) isCommentRow() bool {
	if s.table.Keys != nil || countNonEmpty(s.row.Cells) > 1 || len(s.headers) == 1 {
		return false
	}
	column := s.findFirstCell()
	switch text := s.getCell(column); {
	case s.sheetType == TypeMovements, !s.isExport() && strings.Trim(text, "`-=_*") == "":
		return true
	case column == s.getColumn(domain.FieldName): // An item may have only a name.
		return s.format == tabular.CSV && len(s.row.Cells) == 1 && strings.HasPrefix(text, "#") || s.followsEmptyRow && !s.isExport()
	case column == s.getColumn(domain.FieldSKU): // Beside a name column, a code alone is a numbered row with no data.
		return s.hasColumn(domain.FieldName) || s.followsEmptyRow && !isCode(text)
	}
	return column != s.getColumn(domain.FieldQuantity)
}

func (s *scanner) skipCommentRow() {
	s.skipRow("sheet.skip_comment", cellparse.TruncateText(strings.Join(s.row.Cells, " ")))
}

// removeReportedColumns removes the columns of field from the report if they had no effect and were not mapped.
func (s *scanner) removeReportedColumns(field domain.Field) {
	if s.Map[field] == "" {
		s.report.Columns = slices.DeleteFunc(slices.Clone(s.report.Columns), func(column Column) bool { return column.Field == field })
	}
}
