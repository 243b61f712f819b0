package tabular

import (
	"bufio"
	"bytes"
	"encoding/csv"
	"errors"
	"io"
	"regexp"
	"strings"
)

var (
	// separatorLinePattern matches the first line with which Excel declares a separator.
	separatorLinePattern = regexp.MustCompile(`(?i)^"?sep=([,;|\t])"?[\r\n]`)
	// carriageReturnPattern matches a first line that ends in CR without LF.
	carriageReturnPattern = regexp.MustCompile(`^[^\r\n]*\r+([^\r\n]|$)`)
)

// openCSV returns a table for the comma and for each other separator that occurs in prefix.
func openCSV(text textSource, prefix []byte) *File {
	separators := ",;\t|"
	if match := separatorLinePattern.FindSubmatch(prefix); match != nil {
		separators = string(match[1])
	}
	file, usesCarriageReturns := &File{Format: CSV, Close: func() {}}, carriageReturnPattern.Match(prefix)
	for i, separator := range separators {
		if i == 0 || bytes.ContainsRune(prefix, separator) {
			dialect := csvDialect{text: text, separator: separator, usesCarriageReturns: usesCarriageReturns}
			file.Tables = append(file.Tables, &Table{Separator: separator, Rows: newRowIterator(dialect.readRows)})
		}
	}
	return file
}

// csvDialect is a text file with the separator and line ending that split it into cells.
type csvDialect struct {
	text                textSource
	separator           rune
	usesCarriageReturns bool
}

// readRows parses strictly until a quote occurs in an unquoted cell, as in 12" pipe.
// Only then does it allow lazy quotes, with which an unclosed quote is harder to detect.
func (d csvDialect) readRows(visit func(Row) bool) error {
	lastRowNumber, err := d.parseRows(false, 0, visit)
	if errors.Is(err, csv.ErrBareQuote) {
		_, err = d.parseRows(true, lastRowNumber, visit)
	}
	if parseError, ok := errors.AsType[*csv.ParseError](err); ok {
		return newDamagedError("tabular.unclosed_quote", parseError.StartLine)
	}
	return err
}

// parseRows visits the rows after the first skippedRowCount, and returns the number of the last row that it parsed.
func (d csvDialect) parseRows(lazyQuotes bool, skippedRowCount int, visit func(Row) bool) (rowNumber int, err error) {
	text := d.text.newReader()
	// With a final newline, the parser reaches the end of the input within a row only if a quote is open.
	input := &rowLimitReader{dialect: d, reader: io.MultiReader(text, strings.NewReader("\n"))}
	parser := csv.NewReader(bufio.NewReaderSize(input, readBufferSize))
	parser.Comma, parser.FieldsPerRecord, parser.ReuseRecord = d.separator, -1, true
	parser.LazyQuotes, parser.TrimLeadingSpace = lazyQuotes, d.separator != '\t'
	var builder rowBuilder
	for endLine := 0; ; {
		input.startRow(parser.InputOffset(), rowNumber+1)
		cells, err := parser.Read()
		switch {
		case input.limitError != nil:
			return rowNumber, input.limitError
		case errors.Is(err, io.EOF):
			return rowNumber, nil
		case err != nil:
			return rowNumber, err
		}
		startLine, _ := parser.FieldPos(0)
		rowNumber += startLine - endLine
		endLine, _ = parser.FieldPos(len(cells) - 1)
		endLine += strings.Count(cells[len(cells)-1], "\n")
		if lazyQuotes && (input.isAtEOF || endLine > startLine && d.containsRow(cells)) {
			return rowNumber, &csv.ParseError{StartLine: startLine, Err: csv.ErrQuote}
		}
		builder.startRow(rowNumber, len(cells))
		for column, cell := range cells {
			if err := builder.setCell(column, cell, getTextFormat(cell)); err != nil {
				return rowNumber, err
			}
		}
		if builder.row.Progress = text.getProgress(); rowNumber > skippedRowCount && !visit(builder.row) {
			return rowNumber, nil
		}
	}
}

// containsRow reports whether a multi-line cell has as many separators as a row, which indicates an unclosed quote.
func (d csvDialect) containsRow(cells []string) bool {
	for _, cell := range cells {
		if strings.Contains(cell, "\n") && strings.Count(cell, string(d.separator)) >= len(cells)-1 {
			return true
		}
	}
	return false
}

// rowLimitReader limits the bytes and separators of one row, and converts CR line endings to LF.
// Blank lines between rows do not count toward the limit.
type rowLimitReader struct {
	dialect csvDialect
	reader  io.Reader
	// contentEndOffset follows the last byte read that is not a line ending.
	offset, contentEndOffset, rowOffset int64
	rowNumber, separatorCount           int
	isAtEOF                             bool
	// limitError takes precedence over a syntax error in the truncated row.
	limitError error
}

func (r *rowLimitReader) startRow(offset int64, number int) {
	r.rowOffset, r.rowNumber, r.separatorCount = offset, number, 0
}

func (r *rowLimitReader) Read(buffer []byte) (int, error) {
	// The parser allocates about 200 bytes for each cell of a row.
	const maxSeparatorCount = 1 << 18
	switch {
	case r.contentEndOffset <= r.rowOffset:
		r.rowOffset = r.offset
	case r.separatorCount > maxSeparatorCount:
		r.limitError = errTooManyColumns
	case r.offset-r.rowOffset > maxRowSize:
		r.limitError = newLimitError("tabular.row_too_long", r.rowNumber)
	}
	if r.limitError != nil {
		return 0, r.limitError
	}
	byteCount, err := r.reader.Read(buffer)
	chunk := buffer[:byteCount]
	if r.dialect.usesCarriageReturns {
		copy(chunk, bytes.ReplaceAll(chunk, []byte("\r"), []byte("\n")))
	}
	if contentSize := len(bytes.TrimRight(chunk, "\r\n")); contentSize > 0 {
		r.contentEndOffset = r.offset + int64(contentSize)
	}
	r.offset += int64(byteCount)
	r.separatorCount += bytes.Count(chunk, []byte(string(r.dialect.separator)))
	r.isAtEOF = err == io.EOF
	return byteCount, err
}
