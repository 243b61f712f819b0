package domain

import (
	"cmp"
	"errors"
	"reflect"
	"strconv"
	"strings"
)

// FieldType says how the value of an item field is parsed, shown and converted.
type FieldType int

// The field types.
const (
	TypeText FieldType = iota
	TypeInteger
	TypeBoolean
	// TypeQuantity is in the item's unit.
	TypeQuantity
	// TypeMoney is per unit of the item.
	TypeMoney
	// TypeShare is from 0 to 1, and may be typed as a percentage.
	TypeShare
)

// ItemField describes one editable field of an Item.
type ItemField struct {
	Name Field
	Type FieldType
	// GetPointer returns the field's address: a *string, *bool, **int or **Decimal.
	GetPointer func(*Item) any

	minimum, maximum Decimal
}

// FieldValue is the text that a person typed for one field. Empty text clears the field.
type FieldValue struct {
	Field Field  `json:"field"`
	Text  string `json:"text"`
}

func newField[T any](name Field, fieldType FieldType, getPointer func(*Item) *T) ItemField {
	return ItemField{Name: name, Type: fieldType, GetPointer: func(item *Item) any { return getPointer(item) }}
}

func newTextField(name Field, getPointer func(*Item) *string) ItemField {
	return newField(name, TypeText, getPointer)
}

func newBooleanField(name Field, getPointer func(*Item) *bool) ItemField {
	return newField(name, TypeBoolean, getPointer)
}

func newIntegerField(name Field, minimum, maximum int, getPointer func(*Item) **int) ItemField {
	field := newField(name, TypeInteger, getPointer)
	field.minimum, field.maximum = Decimal(minimum)*One, Decimal(maximum)*One
	return field
}

func newDecimalField(name Field, fieldType FieldType, minimum, maximum Decimal, getPointer func(*Item) **Decimal) ItemField {
	field := newField(name, fieldType, getPointer)
	field.minimum, field.maximum = minimum, maximum
	return field
}

func listItemFieldNames() []Field {
	names := make([]Field, len(ItemFields))
	for index, field := range ItemFields {
		names[index] = field.Name
	}
	return names
}

// FindItemField returns the item field with name.
func FindItemField(name Field) (ItemField, bool) {
	for _, field := range ItemFields {
		if field.Name == name {
			return field, true
		}
	}
	return ItemField{}, false
}

// Validate returns the error of the first invalid field.
func (i Item) Validate() error {
	if i.Name == "" {
		return FieldName.NewError("value.empty")
	}
	for _, field := range ItemFields {
		if err := field.validateValue(&i); err != nil {
			return err
		}
	}
	return nil
}

func (f ItemField) validateValue(item *Item) error {
	switch pointer := f.GetPointer(item).(type) {
	case *string:
		return f.Name.ValidateText(*pointer, MaxNameLength)
	case **Decimal:
		if *pointer != nil {
			return f.Name.ValidateRange(**pointer, f.minimum, f.maximum)
		}
	case **int:
		if value := *pointer; value != nil && (Decimal(*value) < f.minimum/One || Decimal(*value) > f.maximum/One) {
			return f.Name.NewError("value.out_of_range", f.minimum, f.maximum, *value)
		}
	}
	return nil
}

// FormatField returns a field's value in the form that SetField parses, or "" if it is unknown or false.
func (i Item) FormatField(name Field) string {
	field, found := FindItemField(name)
	if !found {
		return ""
	}
	switch pointer := field.GetPointer(&i).(type) {
	case *string:
		return *pointer
	case *bool:
		if *pointer {
			return "true"
		}
	case **Decimal:
		if *pointer != nil {
			return (*pointer).String()
		}
	case **int:
		if *pointer != nil {
			return strconv.Itoa(**pointer)
		}
	}
	return ""
}

// SetField parses text that a person typed into a field. Empty text clears the field.
func (i *Item) SetField(name Field, text string) (err error) {
	field, found := FindItemField(name)
	if !found {
		return name.NewError("value.not_an_item_field")
	}
	text = CollapseWhitespace(text)
	switch pointer := field.GetPointer(i).(type) {
	case *string:
		*pointer = text
	case *bool:
		if *pointer, err = strconv.ParseBool(cmp.Or(strings.ToLower(text), "false")); err != nil {
			return name.NewError("value.not_boolean", text)
		}
	case **Decimal:
		parse := ParseTypedDecimal
		if field.Type == TypeShare {
			parse = ParseServiceLevel
		}
		return name.WrapError(parseOptional(pointer, text, parse))
	case **int:
		return parseOptional(pointer, text, func(text string) (int, error) {
			value, err := ParseTypedDecimal(text)
			if err != nil || value%One != 0 {
				return 0, name.NewError("value.not_integer", text)
			}
			return int(value / One), nil
		})
	}
	return nil
}

// SetFields parses and validates every value, and returns the errors of all invalid ones, joined.
func (i *Item) SetFields(values []FieldValue) error {
	var fieldErrors []error
	for _, value := range values {
		err := i.SetField(value.Field, value.Text)
		if field, found := FindItemField(value.Field); found && err == nil {
			err = field.validateValue(i)
		}
		fieldErrors = append(fieldErrors, err)
	}
	return errors.Join(fieldErrors...)
}

// parseOptional stores the parsed text in target, or nil if text is empty. On an error, target is unchanged.
func parseOptional[T any](target **T, text string, parse func(string) (T, error)) error {
	if text == "" {
		*target = nil
		return nil
	}
	value, err := parse(text)
	if err == nil {
		*target = &value
	}
	return err
}

// ParseServiceLevel parses 0.95, 95 and 95% as the same value.
func ParseServiceLevel(text string) (Decimal, error) {
	level, err := ParseTypedDecimal(strings.TrimSuffix(text, "%"))
	if level >= MinServiceLevel*100 {
		level /= 100
	}
	return level, err
}

// MergeFields overwrites every field that is known, or true, in other.
func (i *Item) MergeFields(other Item) {
	for _, field := range ItemFields {
		if source := reflect.ValueOf(field.GetPointer(&other)).Elem(); !source.IsZero() {
			reflect.ValueOf(field.GetPointer(i)).Elem().Set(source)
		}
	}
}

// ConvertUnit converts the fields that depend on the unit, where one old unit is factor new units.
func (i *Item) ConvertUnit(factor Factor) {
	for _, field := range ItemFields {
		pointer, isDecimal := field.GetPointer(i).(**Decimal)
		switch {
		case !isDecimal || *pointer == nil:
		case field.Type == TypeQuantity:
			*pointer = new(factor.ScaleReversibly(**pointer))
		case field.Type == TypeMoney:
			*pointer = new(factor.Invert().ScaleReversibly(**pointer))
		}
	}
	// Without a pack size, a pack is one unit.
	if i.PackSize == nil && i.UsualOrderPacks != nil {
		i.UsualOrderPacks = new(int((factor.Scale(Decimal(*i.UsualOrderPacks)*One) + One - 1) / One))
	}
}
