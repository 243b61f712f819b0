package sheetparse

import (
	"cmp"
	"strconv"
	"strings"

	"inventory-mcp/app/extended/cellparse"
	"inventory-mcp/app/extended/domain"
	"inventory-mcp/app/extended/i18n"
	"inventory-mcp/app/extended/sheetparse/keywords"
	"inventory-mcp/app/extended/tabular"
)

// getCell returns the trimmed text of column in the current row. column may be noColumn.
func (s *scanner) getCell(column int) string { return getTrimmedCell(s.row, column) }

// getMergedCell is like getCell, but returns the value of a merged range for its empty cells.
func (s *scanner) getMergedCell(column int) string {
	if text := s.getCell(column); text != "" || column == noColumn {
		return text
	}
	return tabular.TrimCell(s.row.GetMergedText(column))
}

// getRawCell returns the text of column with its white space.
func (s *scanner) getRawCell(column int) string {
	if column < 0 || column >= len(s.row.Cells) {
		return ""
	}
	return s.row.Cells[column]
}

// addUnreadableCell lists the cell of an optional column that is left blank because of cause.
func (s *scanner) addUnreadableCell(column int, cause error) {
	if s.report.UnreadableCells++; s.report.UnreadableCells <= maxListed {
		s.report.Unreadable = append(s.report.Unreadable, UnreadableCell{
			Row: s.row.Number, Header: s.getLabel(column), Text: strings.Clone(cellparse.TruncateText(s.getCell(column))), Reason: i18n.NewValueMessage(cause),
		})
	}
}

// validateReadable returns an error for a spreadsheet error value or a formula with no stored result.
// In an export of format 1, a text such as "#N/A" is an unescaped value from the ledger.
func (s *scanner) validateReadable(column int) error {
	switch {
	case column == noColumn || !s.row.IsUnreadable(column):
		return nil
	case s.isUncalculatedFormula(column):
		return domain.NewInputError("sheet.uncalculated_formula")
	case s.exportFormat == 1:
		return nil
	}
	return domain.NewInputError("sheet.error_value", s.getCell(column))
}

func (s *scanner) isUncalculatedFormula(column int) bool {
	return s.row.IsUnreadable(column) && strings.HasPrefix(s.getCell(column), "=")
}

// parseText returns the cell as a single line. It lists an unreadable cell and returns "" for it.
func (s *scanner) parseText(column int) string {
	if err := s.validateReadable(column); err != nil {
		s.addUnreadableCell(column, err)
		return ""
	}
	text := s.getMergedCell(column)
	if s.isExport() {
		text = s.getRawCell(column)
	}
	text = tabular.UnescapeFormula(s.format, text)
	// An export of format 1 escapes a name that looks like the label of a total.
	if unescaped := strings.TrimLeft(text, "'"); unescaped != text && s.exportFormat == 1 && s.format != tabular.JSON {
		if _, isTotal := keywords.MatchTotalLabel(unescaped); isTotal {
			text = text[1:]
		}
	}
	return strings.Clone(domain.CollapseWhitespace(text)) // A cell shares its memory with its whole row.
}

// parseSKU returns a SKU as a spreadsheet displays it, with its leading zeros and all its digits.
func (s *scanner) parseSKU(column int) string {
	text := s.parseText(column)
	switch {
	case s.isExport() || text == "":
		return text
	case isRoundedNumber(text):
		if value, err := strconv.ParseFloat(text, 64); err == nil && s.row.IsNumeric(column) {
			return strconv.FormatFloat(value, 'f', -1, 64)
		}
		s.roundedSKURows.addRow(s.row.Number)
	case s.row.IsNumeric(column):
		if padded := s.row.GetPaddedText(column); cellparse.IsAllDigits(padded) {
			return strings.Clone(padded)
		}
	case keywords.MissingCode.Matches(text) || strings.Trim(text, "'-–—") == "":
		return ""
	}
	return text
}

// validateIdentifier returns the error for a row with no name and no SKU, if one of those cells is unreadable.
func (s *scanner) validateIdentifier() error {
	nameColumn, skuColumn := s.getColumn(domain.FieldName), s.getColumn(domain.FieldSKU)
	return cmp.Or(s.wrapCellError(nameColumn, s.validateReadable(nameColumn)), s.wrapCellError(skuColumn, s.validateReadable(skuColumn)))
}

// parseNumber parses a cell in the format of its column. isKnown is false for an empty cell or a missing value.
func (s *scanner) parseNumber(column int) (number cellparse.Number, isKnown bool, err error) {
	text := strings.TrimPrefix(s.getCell(column), "'") // Some programs escape a minus sign.
	if text != "" && s.row.IsNumeric(column) {
		number.Value, err = cellparse.ParseNumericCell(text)
		return number, err == nil, err
	}
	if err := s.validateReadable(column); text == "" || err != nil {
		return number, false, err
	}
	detector := &s.formats.numbers[column]
	assumed := detector.getAssumedFormat(cellparse.Point)
	if number, err = cellparse.ParseNumber(text, assumed); err != nil {
		if isMissingValue(text) {
			err = nil
		}
		return cellparse.Number{}, false, err
	}
	if !detector.addSample(s.row.Number, text, number.DetectedSeparator, number.Ambiguous, assumed) {
		return cellparse.Number{}, false, domain.NewInputError("sheet.format_mismatch", text, newEnumChoice("decimal", assumed))
	}
	return number, true, nil
}

// parseQuantity is like parseNumber, but refuses money, a percentage and a date.
func (s *scanner) parseQuantity(column int) (number cellparse.Number, isKnown bool, err error) {
	if column == noColumn {
		return number, false, nil
	}
	// The serial numbers of the years 2000 to 2050.
	const firstSerial, lastSerial = 36526 * domain.One, 55000 * domain.One
	switch number, isKnown, err = s.parseNumber(column); {
	case !isKnown:
		return number, false, err
	case number.HasCurrency || number.Unit == "%":
		return cellparse.Number{}, false, domain.NewInputError("sheet.money_as_quantity", s.getCell(column))
	case number.Value.Abs() > domain.MaxQuantity:
		return cellparse.Number{}, false, domain.NewInputError("sheet.quantity_too_large", number.Value)
	case number.Value >= firstSerial && number.Value <= lastSerial && s.row.IsDate(column):
		return cellparse.Number{}, false, domain.NewInputError("sheet.date_as_quantity")
	}
	number.Unit = cmp.Or(number.Unit, s.headerUnits[column])
	return number, true, nil
}

// parseDate parses text, a cell of column, in the date order of that column.
func (s *scanner) parseDate(column int, text string) (cellparse.Date, error) {
	detector := &s.formats.dates[column]
	assumed := detector.getAssumedFormat(cellparse.DMY)
	date, err := cellparse.ParseDate(text, assumed, s.table.Epoch1904)
	switch {
	case err != nil:
		return date, cmp.Or(s.validateReadable(column), err)
	case date.Ambiguous && detector.isUnresolved:
		return date, domain.NewInputError("sheet.ambiguous_optional_date", text, newEnumChoice("date-order", cellparse.DMY), newEnumChoice("date-order", cellparse.MDY))
	case !detector.addSample(s.row.Number, text, date.DetectedOrder, date.Ambiguous, assumed):
		return date, domain.NewInputError("sheet.format_mismatch", text, newEnumChoice("date-order", assumed))
	}
	return date, nil
}

// parseExpiry returns the date in column, or zero for a missing value. It lists an unreadable cell.
func (s *scanner) parseExpiry(column int) domain.Date {
	text := s.getCell(column)
	if isMissingValue(text) && s.validateReadable(column) == nil {
		return 0
	}
	date, err := s.parseDate(column, text)
	if err != nil {
		s.addUnreadableCell(column, err)
		return 0
	}
	return date.Day
}

// parseOptionalNumber returns the non-negative number for field in column, or nil for a missing value. It lists an unreadable cell.
func (s *scanner) parseOptionalNumber(field domain.Field, column int) *domain.Decimal {
	number, isKnown, err := s.parseNumber(column)
	switch {
	case err != nil:
	case !isKnown:
		return nil
	case !isValidUnit(field, number.Unit):
		err = domain.NewInputError("sheet.not_plain_number", s.getCell(column))
	case number.Value < 0:
		err = domain.NewInputError("sheet.negative_number", number.Value)
	default:
		return new(number.Value)
	}
	s.addUnreadableCell(column, err)
	return nil
}

// isValidUnit reports whether a number of field keeps its meaning with unit after it.
func isValidUnit(field domain.Field, unit string) bool {
	switch field {
	case domain.FieldLeadTimeDays, domain.FieldShelfLifeDays:
		return unit == "" || keywords.Days.Matches(unit)
	case domain.FieldServiceLevel:
		return unit == "" || unit == "%"
	case domain.FieldPrice, domain.FieldCost:
		return unit == "" || unit == "each" || unit == "ea"
	default:
		return unit != "%"
	}
}

// wrapCellError prefixes err with the label of column. It returns nil if err is nil.
func (s *scanner) wrapCellError(column int, err error) error {
	if err == nil {
		return nil
	}
	return domain.NewInputError("sheet.cell_error", s.getLabel(column), err)
}

// appendOptions returns a name such as "Shirt - Red / M", from name and the variant options in columns.
func (s *scanner) appendOptions(name string, columns []int) string {
	var options []string
	for _, column := range columns {
		option := s.parseText(column)
		if option == "" || keywords.DefaultOption.Matches(option) || isSameText(option, name) || strings.HasSuffix(name, " - "+option) {
			continue
		}
		if options = append(options, option); keywords.AllOptions.Matches(s.headers[column]) {
			break
		}
	}
	if len(options) == 0 || name == "" {
		return name
	}
	return name + " - " + strings.Join(options, " / ")
}
