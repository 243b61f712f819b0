package domain

import (
	"regexp"
	"time"
)

// FieldAsOf is the column of an items export that holds an AsOf.
const FieldAsOf Field = "as_of"

// AsOf is the time of an items export and the quantity that it had for one item.
// An import compares Quantity with the row's quantity to detect an edit.
type AsOf struct {
	At LocalDateTime
	// Quantity is nil if the stock was unknown.
	Quantity *Decimal
}

const unknownQuantityText = "unknown"

var asOfPattern = regexp.MustCompile(`^exported (\d{4}-\d\d-\d\d \d\d:\d\d:\d\d) qty (` + unknownQuantityText + `|-?\d+(?:\.\d+)?)$`)

// String returns text such as "exported 2026-04-03 10:15:33 qty 90". It starts with a word and
// has no list separator, so a spreadsheet does not convert it to a date, a number or a formula.
func (a AsOf) String() string {
	quantity := unknownQuantityText
	if a.Quantity != nil {
		quantity = a.Quantity.String()
	}
	return "exported " + a.At.Time().Format(time.DateTime) + " qty " + quantity
}

// ParseAsOf parses the output of AsOf.String.
func ParseAsOf(text string) (AsOf, error) {
	match := asOfPattern.FindStringSubmatch(CollapseWhitespace(text))
	if match == nil {
		return AsOf{}, NewInputError("export.invalid_as_of")
	}
	exportTime, err := ParseTimeInput(match[1])
	if err != nil || match[2] == unknownQuantityText {
		return AsOf{At: exportTime.At}, err
	}
	quantity, err := ParseDecimal(match[2])
	return AsOf{At: exportTime.At, Quantity: &quantity}, err
}
