package tabular

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Row is one row of a table. Its methods accept any column index.
type Row struct {
	// Number is the row's number as a spreadsheet shows it, from 1.
	Number int
	Cells  []string
	// Progress is the approximate fraction of the table that has been read, or zero if that is unknown.
	Progress float64

	// formats is parallel to Cells.
	formats []cellFormat
	// mergedCells are the vertically merged ranges that cover the row.
	mergedCells []mergedCell
}

type cellType uint8

const (
	cellText cellType = iota
	cellNumber
	cellDate
	cellUnreadable
)

// cellFormat describes how a file stores and displays a cell.
type cellFormat struct {
	cellType cellType
	// minDigitCount is the width to which a number format pads an integer with zeros.
	minDigitCount uint8
}

type mergedCell struct {
	column, lastRow int
	text            string
}

func (r Row) getFormat(column int) cellFormat {
	if column < 0 || column >= len(r.formats) {
		return cellFormat{}
	}
	return r.formats[column]
}

// IsNumeric reports whether the file stores the cell as a number, with or without a date format.
func (r Row) IsNumeric(column int) bool {
	return r.getFormat(column).cellType == cellNumber || r.IsDate(column)
}

// IsDate reports whether the cell is a number with a date or time format.
func (r Row) IsDate(column int) bool { return r.getFormat(column).cellType == cellDate }

// IsUnreadable reports whether the cell holds an error value such as #N/A, a formula with
// no stored result, or a binary object. The cell's text is then a description, not a value.
func (r Row) IsUnreadable(column int) bool { return r.getFormat(column).cellType == cellUnreadable }

// GetPaddedText returns the cell's text with the leading zeros that its number format displays.
func (r Row) GetPaddedText(column int) string {
	if column < 0 || column >= len(r.Cells) {
		return ""
	}
	text := r.Cells[column]
	if zeroCount := int(r.getFormat(column).minDigitCount) - len(text); zeroCount > 0 && strings.Trim(text, "0123456789") == "" {
		return strings.Repeat("0", zeroCount) + text
	}
	return text
}

// GetMergedText returns the value of the vertically merged range that covers the cell, or "".
func (r Row) GetMergedText(column int) string {
	for _, cell := range r.mergedCells {
		if cell.column == column {
			return cell.text
		}
	}
	return ""
}

// Clone returns a copy of r that stays valid after the iteration advances.
func (r Row) Clone() Row {
	r.Cells, r.formats, r.mergedCells = slices.Clone(r.Cells), slices.Clone(r.formats), slices.Clone(r.mergedCells)
	return r
}

// TrimCell removes white space and invisible characters from both ends of text.
func TrimCell(text string) string {
	if text == "" || text[0] > ' ' && text[0] < utf8.RuneSelf && text[len(text)-1] > ' ' && text[len(text)-1] < utf8.RuneSelf {
		return text
	}
	return strings.TrimFunc(text, func(r rune) bool { return unicode.IsSpace(r) || r == '\ufeff' || r == '\u200b' || r == 0 })
}

// directColumnCount is the number of columns that keep their index in Row.Cells, and the most keys
// of a table. Filled columns beyond it are appended without gaps, so one distant cell cannot widen every row.
const directColumnCount = 2000

// rowBuilder assembles the rows of one pass over a table, and enforces the limits on columns and cells.
type rowBuilder struct {
	row Row
	// distantIndexes maps each filled column from directColumnCount on to its index in Row.Cells.
	distantIndexes    map[int]int
	isFilled          [directColumnCount + maxFilledColumnCount]bool
	filledColumnCount int
}

// startRow resets the row to columnCount blank cells.
func (b *rowBuilder) startRow(number, columnCount int) {
	b.row.Number, b.row.Cells, b.row.formats = number, b.row.Cells[:0], b.row.formats[:0]
	b.extendRow(min(columnCount, directColumnCount))
}

func (b *rowBuilder) extendRow(columnCount int) {
	if addedCount := columnCount - len(b.row.Cells); addedCount > 0 {
		b.row.Cells = append(b.row.Cells, make([]string, addedCount)...)
		b.row.formats = append(b.row.formats, make([]cellFormat, addedCount)...)
	}
}

// findIndex returns the index in Row.Cells of the file's column. It reports false for a distant column with no value so far.
func (b *rowBuilder) findIndex(column int) (int, bool) {
	if column < directColumnCount {
		return column, true
	}
	index, found := b.distantIndexes[column]
	return index, found
}

func (b *rowBuilder) setCell(column int, text string, format cellFormat) error {
	if text == "" {
		return nil
	}
	if exceedsCellLength(text) {
		return newLimitError("tabular.row_cell_too_long", b.row.Number)
	}
	index, found := b.findIndex(column)
	if (!found || !b.isFilled[index]) && TrimCell(text) != "" {
		if b.filledColumnCount++; b.filledColumnCount > maxFilledColumnCount {
			return errTooManyColumns
		}
		if !found {
			if b.distantIndexes == nil {
				b.distantIndexes = map[int]int{}
			}
			index = directColumnCount + len(b.distantIndexes)
			b.distantIndexes[column] = index
		}
		b.isFilled[index] = true
	} else if !found {
		return nil
	}
	b.extendRow(index + 1)
	b.row.Cells[index], b.row.formats[index] = text, format
	return nil
}
