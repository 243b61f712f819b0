package tabular

import (
	"bufio"
	"encoding/json/jsontext"
	"io"
	"iter"
	"strings"

	"inventory-mcp/app/extended/cellparse"
)

// writeCSV quotes more cells than encoding/csv does, so that a spreadsheet
// that splits at semicolons or tabs cannot find a formula inside a cell.
func writeCSV(output io.Writer, columns []Column, rows iter.Seq2[[]Value, error]) error {
	buffered := bufio.NewWriterSize(output, writeBufferSize)
	headers := make([]Value, len(columns))
	for i, column := range columns {
		headers[i] = NewText(column.Header)
	}
	// Excel decodes a file as UTF-8 only if it has a byte order mark.
	if _, err := buffered.Write(appendCSVRow([]byte("\ufeff"), headers)); err != nil {
		return err
	}
	for row, err := range rows {
		if err == nil {
			_, err = buffered.Write(appendCSVRow(buffered.AvailableBuffer(), row))
		}
		if err != nil {
			return err
		}
	}
	return buffered.Flush()
}

// csvEscaper doubles the CR of a CRLF, because a CSV parser removes one.
var csvEscaper = strings.NewReplacer(`"`, `""`, "\r\n", "\r\r\n")

func appendCSVRow(line []byte, row []Value) []byte {
	for i, value := range row {
		if i > 0 {
			line = append(line, ',')
		}
		text := value.text
		if value.valueType == valueNumber {
			// A fourth decimal place keeps 1.375 from being read as 1375.
			if number, err := cellparse.ParseNumber(text, cellparse.Point); err == nil && number.Ambiguous {
				text += "0"
			}
		} else if value.valueType == valueText && text != "" {
			if text = escapeFormula(CSV, text); strings.ContainsAny(text, "\",;\t\r\n") || TrimCell(text) != text {
				text = `"` + csvEscaper.Replace(text) + `"`
			}
		}
		line = append(line, text...)
	}
	return append(line, '\n')
}

// writeJSON writes an array with one object on each line.
func writeJSON(output io.Writer, columns []Column, rows iter.Seq2[[]Value, error]) (err error) {
	keys := make([][]byte, len(columns))
	for i, column := range columns {
		if keys[i], err = jsontext.AppendQuote(nil, column.Header); err != nil {
			return err
		}
	}
	buffered := bufio.NewWriterSize(output, writeBufferSize)
	rowPrefix, ending := "[\n", "[]\n"
	for row, err := range rows {
		line := append(buffered.AvailableBuffer(), rowPrefix...)
		if err == nil {
			line, err = appendJSONObject(line, keys, row)
		}
		if err == nil {
			_, err = buffered.Write(line)
		}
		if err != nil {
			return err
		}
		rowPrefix, ending = ",\n", "\n]\n"
	}
	if _, err := buffered.WriteString(ending); err != nil {
		return err
	}
	return buffered.Flush()
}

func appendJSONObject(line []byte, keys [][]byte, row []Value) (_ []byte, err error) {
	line = append(line, '{')
	for i, value := range row {
		if i > 0 {
			line = append(line, ',')
		}
		switch line = append(append(line, keys[i]...), ':'); {
		case value.text == "":
			line = append(line, "null"...)
		case value.valueType == valueNumber || value.valueType == valueBool:
			line = append(line, value.text...)
		default:
			if line, err = jsontext.AppendQuote(line, value.text); err != nil {
				return nil, err
			}
		}
	}
	return append(line, '}'), nil
}
