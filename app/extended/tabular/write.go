package tabular

import (
	"cmp"
	"io"
	"iter"
	"strconv"
	"strings"
	"time"

	"inventory-mcp/app/extended/domain"
)

const writeBufferSize = 64 << 10

// Format is a format that Write supports: CSV, XLSX or JSON.
type Format string

// ParseFormat returns the format named by text, or CSV if text is blank.
func ParseFormat(text string) (Format, error) {
	format := cmp.Or(Format(strings.ToLower(strings.TrimSpace(text))), CSV)
	if format != CSV && format != XLSX && format != JSON {
		return "", domain.NewInputError("tabular.unknown_format", text)
	}
	return format, nil
}

// GetMediaType returns the format's Content-Type.
func (f Format) GetMediaType() string {
	switch f {
	case XLSX:
		return "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"
	case JSON:
		return "application/json"
	default:
		return "text/csv; charset=utf-8"
	}
}

// Column describes a column to write.
type Column struct {
	Header string
	// Width is the width of an XLSX column in characters. Zero fits it to Header.
	Width int
}

type valueType uint8

const (
	valueText valueType = iota
	valueNumber
	valueBool
	valueDate
	valueDateTime
)

// Value is a cell to write. The zero value is a blank cell, which is null in JSON.
type Value struct {
	valueType valueType
	text      string
	dateTime  domain.LocalDateTime
}

// NewText returns a text cell, which a spreadsheet never runs as a formula.
func NewText(text string) Value { return Value{text: text} }

// NewDecimal returns a numeric cell, or a blank one if number is nil.
func NewDecimal(number *domain.Decimal) Value {
	if number == nil {
		return Value{}
	}
	return Value{valueType: valueNumber, text: number.String()}
}

// NewInteger returns a numeric cell.
func NewInteger(number int64) Value {
	return Value{valueType: valueNumber, text: strconv.FormatInt(number, 10)}
}

// NewBool returns a cell that holds true or false.
func NewBool(flag bool) Value { return Value{valueType: valueBool, text: strconv.FormatBool(flag)} }

// NewDate returns a date cell, or a blank one if date is zero.
func NewDate(date domain.Date) Value {
	if date == 0 {
		return Value{}
	}
	return Value{valueType: valueDate, text: date.String(), dateTime: date.StartOfDay()}
}

// NewDateTime returns a date cell that includes the time, also at midnight.
func NewDateTime(dateTime domain.LocalDateTime) Value {
	return Value{valueType: valueDateTime, text: dateTime.Time().Format(time.DateTime), dateTime: dateTime}
}

// Write writes a header and rows to output. Each row has one Value for each column, and may be
// reused by the iterator. sheetName names an XLSX worksheet. After an error, the output is incomplete.
func Write(output io.Writer, format Format, sheetName string, columns []Column, rows iter.Seq2[[]Value, error]) error {
	switch format {
	case CSV:
		return writeCSV(output, columns, rows)
	case JSON:
		return writeJSON(output, columns, rows)
	case XLSX:
		return writeXLSX(output, sheetName, columns, rows)
	}
	return domain.NewInputError("tabular.unknown_format", string(format))
}
