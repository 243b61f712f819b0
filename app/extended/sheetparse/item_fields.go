package sheetparse

import (
	"cmp"
	"strings"

	"inventory-mcp/app/extended/domain"
	"inventory-mcp/app/extended/sheetparse/keywords"
)

// parseOptionalFields sets every field of row but its name, SKU and quantity.
// It lists an unreadable or invalid cell, and leaves its field blank.
func (s *scanner) parseOptionalFields(row *domain.ItemRow) error {
	for _, itemField := range domain.ItemFields {
		field, column := itemField.Name, s.getColumn(itemField.Name)
		if column == noColumn || field == domain.FieldName || field == domain.FieldSKU {
			continue
		}
		if field == domain.FieldArchived {
			row.IsArchived = s.parseOptionalBoolean(column)
			row.Archived = row.IsArchived != nil && *row.IsArchived
			continue
		}
		text := s.parseFieldText(itemField, column)
		if text == "" {
			continue
		}
		// An item with only this field shows whether the value is valid.
		probe := domain.Item{Name: string(field)}
		err := probe.SetField(field, text)
		if err = cmp.Or(err, probe.Validate()); err != nil {
			s.addUnreadableCell(column, err)
		} else if err := row.SetField(field, text); err != nil {
			return err
		}
	}
	row.Expires = s.parseExpiry(s.getColumn(domain.FieldExpires))
	// An unreadable as_of is an error: without it, an unchanged quantity would be imported as a count.
	if column := s.getColumn(domain.FieldAsOf); s.getCell(column) != "" {
		asOf, err := domain.ParseAsOf(strings.ToLower(s.getCell(column)))
		if err != nil && (s.isExport() || strings.HasPrefix(strings.ToLower(s.getCell(column)), "exported")) {
			return s.wrapCellError(column, err)
		} else if err == nil {
			row.AsOf = &asOf
		}
	}
	return nil
}

// parseFieldText returns the cell in the form that Item.SetField accepts, or "" if it has no value.
func (s *scanner) parseFieldText(itemField domain.ItemField, column int) string {
	if itemField.Type == domain.TypeText {
		return s.parseText(column)
	}
	field := itemField.Name
	number := s.parseOptionalNumber(field, column)
	// Other programs write zero for "not set" in these fields.
	isZeroUnset := field == domain.FieldServiceLevel || field == domain.FieldPackSize || field == domain.FieldUsualOrderPacks || field == domain.FieldShelfLifeDays
	if number == nil || *number == 0 && isZeroUnset {
		return ""
	}
	return number.String()
}

// parseOptionalBoolean returns nil for a missing value. It lists an unreadable cell.
func (s *scanner) parseOptionalBoolean(column int) *bool {
	text := s.getCell(column)
	if isBoolean(text) {
		return new(keywords.True.Matches(text))
	}
	if err := s.validateReadable(column); err != nil || !isMissingValue(text) {
		s.addUnreadableCell(column, cmp.Or(err, error(domain.NewInputError("sheet.not_boolean", text))))
	}
	return nil
}
