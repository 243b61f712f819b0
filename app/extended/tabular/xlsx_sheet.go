package tabular

import (
	"archive/zip"
	"bufio"
	"bytes"
	"cmp"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
)

// worksheet is one sheet of a workbook.
type worksheet struct {
	book            *workbook
	part            *zip.File
	getMergedRanges func() ([]mergedRange, error)
}

func newWorksheet(book *workbook, part *zip.File) *worksheet {
	return &worksheet{book, part, sync.OnceValues(func() ([]mergedRange, error) { return findMergedRanges(part) })}
}

// worksheetReader is one pass over a worksheet.
type worksheetReader struct {
	book    *workbook
	builder rowBuilder
	// pendingRanges are the merged ranges that start below the current row.
	pendingRanges []mergedRange
	// textSize is the total size of the cells so far. Shared strings and merged
	// ranges repeat text, so the size of the file does not bound it.
	textSize, maxTextSize int64
}

func (s *worksheet) readRows(visit func(Row) bool) error {
	const minTextLimit, maxExpansionFactor = 32 << 20, 16
	mergedRanges, err := s.getMergedRanges()
	if err != nil {
		return wrapWorkbookError(err)
	}
	partSize := s.part.FileInfo().Size()
	reader := &worksheetReader{book: s.book, pendingRanges: mergedRanges, maxTextSize: min(max(minTextLimit, maxExpansionFactor*partSize), MaxSize)}
	row, hasSheetData := &reader.builder.row, false
	err = decodePart(s.part, func(decoder *partDecoder, element xml.StartElement) error {
		if element.Name.Local != "sheetData" {
			return nil
		}
		hasSheetData = true
		return decoder.readChildren(func(element xml.StartElement) error {
			if err := reader.readRow(decoder, element); err != nil {
				return err
			}
			if row.Progress = float64(decoder.tokenOffset) / float64(partSize); !visit(*row) {
				return errStopped
			}
			return nil
		})
	})
	switch {
	case err == nil && !hasSheetData:
		err = errors.New("sheetData is missing")
	case errors.Is(err, errCellTooLong):
		err = newLimitError("tabular.row_cell_too_long", row.Number)
	case row.Number > 0 && err != nil && !isLimitError(err):
		err = newDamagedError("tabular.damaged_worksheet", row.Number, err.Error())
	}
	return wrapWorkbookError(err)
}

func (r *worksheetReader) readRow(decoder *partDecoder, element xml.StartElement) error {
	number, err := strconv.ParseUint(cmp.Or(getAttribute(element, "r"), "0"), 10, 30)
	if err != nil || element.Name.Local != "row" {
		return errors.New("invalid row element")
	}
	r.builder.startRow(max(int(number), r.builder.row.Number+1), 0)
	column := -1
	err = decoder.readChildren(func(element xml.StartElement) error {
		if element.Name.Local == "extLst" {
			return nil
		}
		isValid := true
		if reference := getAttribute(element, "r"); reference == "" {
			column++
		} else {
			column, _, isValid = parseCellReference(reference)
		}
		if !isValid || element.Name.Local != "c" {
			return errors.New("invalid cell element")
		}
		text, format, err := r.readCell(decoder, element)
		if err != nil || text == "" {
			return err
		} else if r.getCellText(column) != "" {
			return fmt.Errorf("column %d has two cells", column+1)
		}
		r.textSize += int64(len(text))
		return r.builder.setCell(column, text, format)
	})
	if r.updateMergedCells(); err == nil && r.textSize > r.maxTextSize {
		return newLimitError("tabular.repeated_text", r.maxTextSize>>20)
	}
	return err
}

// getCellText returns the current row's text in a column of the file.
func (r *worksheetReader) getCellText(column int) string {
	if index, found := r.builder.findIndex(column); found && index < len(r.builder.row.Cells) {
		return r.builder.row.Cells[index]
	}
	return ""
}

func (r *worksheetReader) readCell(decoder *partDecoder, element xml.StartElement) (text string, format cellFormat, err error) {
	var formula string
	var hasFormula, hasValue bool
	err = decoder.readChildren(func(child xml.StartElement) (err error) {
		switch child.Name.Local {
		case "f":
			hasFormula = true
			formula, err = decoder.readText()
		case "v", "is":
			var value string
			value, err = decoder.readText()
			text, hasValue = cmp.Or(value, text), true
		}
		return err
	})
	valueType := getAttribute(element, "t")
	// Libraries that do not calculate store no result, an empty one, or the placeholder 0.
	hasResult := hasValue && (text != "" || valueType == "str") && (text != "0" || valueType == "s" || !r.book.isUncalculated)
	switch {
	case err != nil:
	case hasFormula && !hasResult:
		return "=" + formula, cellFormat{cellType: cellUnreadable}, nil
	case valueType == "e":
		return cmp.Or(text, "#VALUE!"), cellFormat{cellType: cellUnreadable}, nil
	case text == "":
	case valueType == "s":
		text, err = r.book.getSharedString(text)
	case valueType == "b":
		text = strings.ToUpper(strconv.FormatBool(text == "1" || text == "true"))
	case valueType == "" || valueType == "n":
		if _, err := strconv.ParseFloat(text, 64); err == nil {
			return text, r.book.getNumberFormat(getAttribute(element, "s")), nil
		}
	}
	return text, getTextFormat(text), err
}

// updateMergedCells removes the ranges that ended above the current row, and adds those that start in it.
func (r *worksheetReader) updateMergedCells() {
	row := &r.builder.row
	row.mergedCells = slices.DeleteFunc(row.mergedCells, func(cell mergedCell) bool { return cell.lastRow < row.Number })
	for _, cell := range row.mergedCells {
		r.textSize += int64(len(cell.text))
	}
	for ; len(r.pendingRanges) > 0 && r.pendingRanges[0].firstRow <= row.Number; r.pendingRanges = r.pendingRanges[1:] {
		merged := r.pendingRanges[0]
		index, _ := r.builder.findIndex(merged.column)
		if text := r.getCellText(merged.column); merged.firstRow == row.Number && text != "" && !row.IsUnreadable(index) && row.GetMergedText(index) == "" {
			row.mergedCells = append(row.mergedCells, mergedCell{index, merged.lastRow, text})
		}
	}
}

// mergedRange is the first column of a merged range that spans several rows.
type mergedRange struct {
	column, firstRow, lastRow int
}

var mergeTagPattern = regexp.MustCompile(`^(?:\w+:)?mergeCell\s[^>]*ref=["'](\w+):(\w+)`)

// findMergedRanges returns the ranges of a worksheet part, sorted by first row, and verifies its checksum.
// The ranges follow the rows, so it searches for their tags, which is much faster than parsing the part twice.
func findMergedRanges(part *zip.File) ([]mergedRange, error) {
	const maxRangeCount = 1 << 20
	reader, err := part.Open()
	if err != nil {
		return nil, err
	}
	defer reader.Close()
	var ranges []mergedRange
	for buffered := bufio.NewReaderSize(reader, readBufferSize); ; {
		tag, err := buffered.ReadSlice('<')
		if errors.Is(err, io.EOF) {
			slices.SortFunc(ranges, func(a, b mergedRange) int { return a.firstRow - b.firstRow })
			return ranges, nil
		} else if err != nil && !errors.Is(err, bufio.ErrBufferFull) {
			return nil, err
		}
		if !bytes.Contains(tag, []byte("mergeCell")) {
			continue
		}
		if match := mergeTagPattern.FindSubmatch(tag); match != nil {
			column, firstRow, isValid := parseCellReference(string(match[1]))
			if _, lastRow, _ := parseCellReference(string(match[2])); isValid && lastRow > firstRow {
				ranges = append(ranges, mergedRange{column, firstRow, lastRow})
			}
		}
		if len(ranges) > maxRangeCount {
			return nil, newLimitError("tabular.too_many_merged_ranges")
		}
	}
}

// parseCellReference returns the zero-based column and the row number of a reference such as "B12".
func parseCellReference(reference string) (column, rowNumber int, isValid bool) {
	const maxLetterCount = 3
	letterCount := 0
	for ; letterCount < min(len(reference), maxLetterCount); letterCount++ {
		letter := reference[letterCount] | 0x20
		if letter < 'a' || letter > 'z' {
			break
		}
		column = column*26 + int(letter-'a') + 1
	}
	rowNumber, err := strconv.Atoi(reference[letterCount:])
	return column - 1, rowNumber, err == nil && letterCount > 0 && rowNumber >= 0
}
