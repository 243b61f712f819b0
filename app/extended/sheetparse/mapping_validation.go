package sheetparse

import (
	"slices"
	"strings"

	"inventory-mcp/app/extended/domain"
	"inventory-mcp/app/extended/i18n"
	"inventory-mcp/app/extended/sheetparse/keywords"
)

// validateMapping refuses a mapping that lacks a required column, and adds a note for each assumption.
func (m *columnMapping) validateMapping(report *ParseReport) error {
	if !m.hasColumn(domain.FieldName) && !m.hasColumn(domain.FieldSKU) {
		return m.newMissingColumnError(domain.FieldName, "sheet.no_name_column", m.findUnassignedColumns(m.isTextColumn))
	}
	if len(m.table.NestedKeys) > 0 {
		report.addNote("sheet.nested_lists", quoteAll(m.table.NestedKeys))
	}
	if m.sheetType == TypeMovements {
		return m.validateMovementColumns(report)
	}
	if !m.Period.IsZero() {
		return domain.NewInputError("sheet.period_with_items")
	}
	if m.As == "" && m.isPossibleMovementFile() {
		return m.newNotStockError()
	}
	if err := m.validateStockColumn(report); err != nil || m.hasColumn(domain.FieldName) {
		return err
	}
	if _, isOmitted := m.columns[domain.FieldName]; !isOmitted {
		if columns := m.findUnassignedColumns(m.isPossibleNameColumn); len(columns) > 0 {
			return m.newOptionalColumnError(domain.FieldName, "sheet.unsure_name_column", columns)
		}
	}
	report.addNote("sheet.sku_as_name", m.quoteLabels(m.columns[domain.FieldSKU]...))
	return nil
}

// isPossibleMovementFile reports whether a file that was detected as items has no
// column that names the stock, and has a title or columns of sales or of a delivery.
func (m *columnMapping) isPossibleMovementFile() bool {
	if m.isExport() || m.isBakery {
		return false
	}
	isMovementQuantity := func(column int) bool {
		return keywords.DetectKind(m.headers[column:column+1]) != 0 && m.isPossibleQuantityColumn(column)
	}
	column := m.getColumn(domain.FieldQuantity)
	if _, isMapped := m.columns[domain.FieldQuantity]; column == noColumn {
		return !isMapped && len(m.findUnassignedColumns(isMovementQuantity)) > 0
	}
	hasTransactions := slices.ContainsFunc(m.headers, keywords.IsTransactionHeader) || slices.ContainsFunc(m.titles, keywords.IsTransactionTitle)
	return m.Map[domain.FieldQuantity] != "" && isMovementQuantity(column) || m.isBareQuantity(column) && hasTransactions
}

func (m *columnMapping) newNotStockError() error {
	use, receipt, items := newKindChoice(domain.KindUse), newKindChoice(domain.KindReceipt), newEnumChoice("as", TypeItems)
	choices := []domain.Choice{use, receipt, items}
	var periodAdvice i18n.Message
	if !m.hasMovementColumn(domain.FieldDate) && len(m.findUnlabeledDateColumns()) == 0 {
		choices = append(choices, newPeriodChoice())
		periodAdvice = i18n.NewMessage("sheet.period_advice", newPeriodChoice())
	}
	advice := i18n.JoinSentences(i18n.NewMessage("sheet.kind_advice", use, receipt), periodAdvice, i18n.NewMessage("sheet.items_advice", items))
	return domain.NewError("kind_needed", "sheet.not_stock", advice).WithChoices(choices...)
}

func (m *columnMapping) validateStockColumn(report *ParseReport) error {
	columns := m.findLikelyQuantityColumns()
	if _, isMapped := m.columns[domain.FieldQuantity]; isMapped {
		if len(columns) > 0 && m.hasColumn(domain.FieldQuantity) && m.Map[domain.FieldQuantity] == "" {
			report.addNote("sheet.stock_column_preferred", m.quoteLabels(m.columns[domain.FieldQuantity]...), m.quoteLabels(columns...))
		}
		return nil
	}
	if len(columns) == 0 && !m.hasColumn(domain.FieldPrice) && !m.hasColumn(domain.FieldCost) {
		columns = m.findUnassignedColumns(func(column int) bool {
			return m.isPossibleQuantityColumn(column) && (len(m.sample) < 3 || !isRowCounter(m.listValues(column)))
		})
	}
	if len(columns) > 0 {
		return m.newOptionalColumnError(domain.FieldQuantity, "sheet.unsure_stock_column", columns)
	}
	report.addNote("sheet.no_stock_column")
	return nil
}

func (m *columnMapping) validateMovementColumns(report *ParseReport) error {
	hasDate, hasKind, hasFlows := m.hasColumn(domain.FieldDate), m.hasColumn(domain.FieldKind), m.hasFlowColumns()
	if !m.Period.IsZero() && m.Kind == 0 && !hasKind && !hasFlows {
		m.Kind = m.indicatedKind
	}
	switch {
	case hasDate && !m.Period.IsZero():
		return newChoiceError(domain.CodeInvalidInput, "sheet.period_with_dates", []domain.Choice{newMapChoice(domain.FieldDate, "")}, m.quoteLabels(m.getColumn(domain.FieldDate)))
	case !hasDate && m.Period.IsZero():
		return m.newMissingColumnError(domain.FieldDate, "sheet.no_date_column", m.findUnassignedColumns(func(column int) bool {
			return isMostly(m.listValues(column), isDate) && (m.table.Separator == 0 || !m.isNumberColumn(column))
		}))
	case !hasFlows && !m.hasColumn(domain.FieldQuantity):
		columns := m.findLikelyQuantityColumns()
		if len(columns) == 0 {
			columns = m.findUnassignedColumns(m.isPossibleQuantityColumn)
		}
		return m.newMissingColumnError(domain.FieldQuantity, "sheet.no_quantity_column", columns)
	case !hasFlows && !hasKind && m.Kind == 0:
		return m.newKindNeededError()
	case hasKind && m.Kind != 0 && m.Kind != m.indicatedKind:
		report.addNote("sheet.kind_column_preferred", m.quoteLabels(m.columns[domain.FieldKind]...), newKindChoice(m.Kind))
	}
	return nil
}

func (m *columnMapping) newKindNeededError() error {
	use, receipt, items := newKindChoice(domain.KindUse), newKindChoice(domain.KindReceipt), newEnumChoice("as", TypeItems)
	otherKinds := []domain.Choice{newKindChoice(domain.KindWaste), newKindChoice(domain.KindReturn), newKindChoice(domain.KindAdjustment), newKindChoice(domain.KindCount)}
	choices := slices.Concat([]domain.Choice{use, receipt}, otherKinds, []domain.Choice{items})
	var signAdvice i18n.Message
	if column := m.getColumn(domain.FieldQuantity); m.indicatedKind == 0 && slices.ContainsFunc(m.listValues(column), func(v string) bool { return v[0] == '-' }) {
		signed := newMapChoice(fieldChange, m.getLabel(column))
		choices, signAdvice = append(choices, signed), i18n.NewMessage("sheet.sign_advice", signed)
	}
	advice := i18n.JoinSentences(i18n.NewMessage("sheet.kind_advice", use, receipt),
		i18n.NewMessage("sheet.other_kinds_advice", i18n.JoinWithAnd(otherKinds)), signAdvice, i18n.NewMessage("sheet.items_advice", items))
	return domain.NewError("kind_needed", "sheet.kind_needed", advice).WithChoices(choices...)
}

// newOptionalColumnError offers each of columns for field, and the omission of field.
func (m *columnMapping) newOptionalColumnError(field domain.Field, key string, columns []int) error {
	choices, omission := m.listMapChoices(field, columns), newMapChoice(field, "")
	return domain.NewError("missing_column", key, i18n.JoinWithOr(choices), omission).WithChoices(append(choices, omission)...)
}

// newMissingColumnError offers each of columns for a required field, or lists the headers if columns is empty.
func (m *columnMapping) newMissingColumnError(field domain.Field, key string, columns []int) error {
	var choices []domain.Choice
	advice := []i18n.Message{m.describeHeaders()}
	if countNonEmpty(m.headers) > 0 {
		advice = []i18n.Message{i18n.NewMessage("sheet.map_advice", field), m.describeHeaders()}
		if choices = m.listMapChoices(field, columns); len(choices) > 0 {
			advice = []i18n.Message{i18n.NewMessage("sheet.choose_advice", i18n.JoinWithOr(choices))}
		}
	}
	if field == domain.FieldDate {
		choices, advice = append(choices, newPeriodChoice()), append(advice, i18n.NewMessage("sheet.period_advice", newPeriodChoice()))
	}
	if items := newEnumChoice("as", TypeItems); m.As == "" && field != domain.FieldName {
		choices, advice = append(choices, items), append(advice, i18n.NewMessage("sheet.items_advice", items))
	}
	return domain.NewError("missing_column", key, i18n.JoinSentences(advice...)).WithChoices(choices...)
}

func (m *columnMapping) describeHeaders() i18n.Message {
	if countNonEmpty(m.headers) == 0 {
		return i18n.NewMessage("sheet.no_header_row", newMapChoice(domain.FieldName, "#1"), newMapChoice(domain.FieldQuantity, "#2"))
	}
	return i18n.NewMessage("sheet.headers", quoteAll(slices.DeleteFunc(slices.Clone(m.headers), func(header string) bool { return header == "" })))
}

// findLikelyQuantityColumns returns the free columns of numbers that have a word such as "stock" in their header.
func (m *columnMapping) findLikelyQuantityColumns() []int {
	return m.findUnassignedColumns(func(column int) bool {
		return m.hasHeaderHint(keywords.StockHint, column) && m.isPossibleQuantityColumn(column)
	})
}

// isPossibleQuantityColumn reports whether column holds numbers that are not money, flags or references.
func (m *columnMapping) isPossibleQuantityColumn(column int) bool {
	header := m.headers[column]
	isMoneyHeader := keywords.Money.Matches(header) || keywords.Money.MatchesWord(header)
	isReference := slices.ContainsFunc(m.findMatches(fieldReference, TypeMovements), func(match columnMatch) bool { return match.column == column && match.rank < rankWeak })
	return m.isNumberColumn(column) && !strings.HasSuffix(header, "?") && !isMoneyHeader && !isReference && !slices.ContainsFunc(m.listValues(column), isMoney)
}

// isPossibleNameColumn reports whether column has text under a header such as "Item text", or mostly distinct text under an unknown header.
func (m *columnMapping) isPossibleNameColumn(column int) bool {
	values := m.listValues(column)
	distinctCount := countDistinct(values)
	isDistinct := len(m.candidates[column]) == 0 && distinctCount > 1 && 4*distinctCount >= 3*len(m.sample) && !isMostly(values, isCode)
	return m.isTextColumn(column) && (isDistinct || m.hasHeaderHint(keywords.NameHint, column))
}

func (m *columnMapping) hasHeaderHint(class keywords.Class, column int) bool {
	header := m.headers[column]
	hasHint := class.Matches(header) || class.MatchesWord(header) && !keywords.Exclusion.MatchesWord(header)
	return hasHint && !strings.HasSuffix(header, "?")
}

func (m *columnMapping) isNumberColumn(column int) bool {
	return isMostly(m.listValues(column), isNumber)
}

func (m *columnMapping) isTextColumn(column int) bool {
	return isMostly(m.listValues(column), func(v string) bool { return !isUnitlessNumber(v) && !isDate(v) })
}
