package domain

import (
	"slices"
	"unicode/utf8"
)

// Field is the name of a column in exported files, of a tool argument and of a form input.
type Field string

// The fields of movements and requests. Those of an item are in item.go.
const (
	FieldQuantity  Field = "quantity"
	FieldDate      Field = "date"
	FieldKind      Field = "kind"
	FieldShortfall Field = "shortfall"
	FieldNote      Field = "note"
	FieldID        Field = "id"
	FieldReverses  Field = "reverses"
	FieldPacks     Field = "packs"
	FieldUnitCost  Field = "unit_cost"
	FieldExpires   Field = "expires"
	FieldReason    Field = "reason"
	FieldFactor    Field = "factor"
)

// ItemColumns and MovementColumns are the columns of exported files, in order.
var (
	ItemColumns     = slices.Insert(listItemFieldNames(), 2, FieldQuantity)
	MovementColumns = []Field{
		FieldDate, FieldSKU, FieldName, FieldKind, FieldQuantity, FieldShortfall, FieldNote, FieldID, FieldReverses,
		FieldCost, FieldExpires, FieldReason,
	}
)

// Limits on text, in characters.
const (
	MaxNameLength = 200
	MaxNoteLength = 500
)

// ValidateText returns an error if text has more than maxLength characters or is not UTF-8.
func (f Field) ValidateText(text string, maxLength int) error {
	if len(text) > maxLength && utf8.RuneCountInString(text) > maxLength {
		return f.NewError("value.too_long", maxLength)
	}
	if !utf8.ValidString(text) {
		return f.NewError("value.not_utf8")
	}
	return nil
}

// ValidateQuantity returns an error if quantity is negative or above MaxQuantity.
func (f Field) ValidateQuantity(quantity Decimal) error {
	if quantity < 0 {
		return f.NewError("value.negative")
	}
	if quantity > MaxQuantity {
		return f.NewError("value.over_quantity_limit")
	}
	return nil
}

// ValidateRange returns an error if value is outside minimum to maximum, both included.
func (f Field) ValidateRange(value, minimum, maximum Decimal) error {
	if value < minimum || value > maximum {
		return f.NewError("value.out_of_range", minimum, maximum, value)
	}
	return nil
}
