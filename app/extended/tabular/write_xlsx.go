package tabular

import (
	"cmp"
	"errors"
	"io"
	"iter"
	"strconv"

	"github.com/xuri/excelize/v2"

	"inventory-mcp/app/extended/domain"
)

// xlsxWriter writes the rows of one worksheet.
type xlsxWriter struct {
	stream                   *excelize.StreamWriter
	dateStyle, dateTimeStyle int
	rowCount                 int
	cells                    []any
}

func writeXLSX(output io.Writer, sheetName string, columns []Column, rows iter.Seq2[[]Value, error]) (err error) {
	book := excelize.NewFile()
	defer func() { err = errors.Join(err, book.Close()) }()
	writer, err := newXLSXWriter(book, sheetName, columns)
	if err != nil {
		return err
	}
	for row, err := range rows {
		if err != nil {
			return err
		}
		for i, value := range row {
			writer.cells[i] = writer.convertValue(value)
		}
		if err := writer.writeCells(); err != nil {
			return err
		}
	}
	if err := writer.stream.Flush(); err != nil {
		return err
	}
	return book.Write(output)
}

// newXLSXWriter starts a worksheet with a bold, frozen header row.
func newXLSXWriter(book *excelize.File, sheetName string, columns []Column) (*xlsxWriter, error) {
	const minWidth, headerPadding = 12, 3
	dateStyle, dateErr := book.NewStyle(&excelize.Style{CustomNumFmt: new("yyyy-mm-dd")})
	dateTimeStyle, dateTimeErr := book.NewStyle(&excelize.Style{CustomNumFmt: new("yyyy-mm-dd hh:mm:ss")})
	headerStyle, headerErr := book.NewStyle(&excelize.Style{Font: &excelize.Font{Bold: true}})
	if err := cmp.Or(dateErr, dateTimeErr, headerErr, book.SetSheetName(book.GetSheetName(0), sheetName)); err != nil {
		return nil, err
	}
	stream, err := book.NewStreamWriter(sheetName)
	if err != nil {
		return nil, err
	}
	writer := &xlsxWriter{stream: stream, dateStyle: dateStyle, dateTimeStyle: dateTimeStyle}
	for i, column := range columns {
		if err := stream.SetColWidth(i+1, i+1, float64(max(column.Width, minWidth, len(column.Header)+headerPadding))); err != nil {
			return nil, err
		}
		writer.cells = append(writer.cells, excelize.Cell{StyleID: headerStyle, Value: column.Header})
	}
	if err := stream.SetPanes(&excelize.Panes{Freeze: true, YSplit: 1, TopLeftCell: "A2", ActivePane: "bottomLeft"}); err != nil {
		return nil, err
	}
	return writer, writer.writeCells()
}

func (w *xlsxWriter) convertValue(value Value) any {
	// A spreadsheet keeps 15 digits of a number, so a longer one is written as text.
	const maxNumberLength = 15
	switch {
	case value.text == "":
		return nil
	case value.valueType == valueDate:
		return excelize.Cell{StyleID: w.dateStyle, Value: value.dateTime.Time()}
	case value.valueType == valueDateTime:
		return excelize.Cell{StyleID: w.dateTimeStyle, Value: value.dateTime.Time()}
	case value.valueType == valueNumber && len(value.text) <= maxNumberLength:
		if number, err := strconv.ParseFloat(value.text, 64); err == nil {
			return number
		}
	}
	return escapeFormula(XLSX, value.text)
}

func (w *xlsxWriter) writeCells() error {
	if w.rowCount++; w.rowCount > excelize.TotalRows {
		return domain.NewError("too_many_rows", "tabular.too_many_rows")
	}
	return w.stream.SetRow("A"+strconv.Itoa(w.rowCount), w.cells)
}
