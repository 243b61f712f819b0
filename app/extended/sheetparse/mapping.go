package sheetparse

import (
	"cmp"
	"maps"
	"slices"

	"inventory-mcp/app/extended/domain"
	"inventory-mcp/app/extended/i18n"
	"inventory-mcp/app/extended/sheetparse/keywords"
)

// noColumn is the index of a column that the file does not have.
const noColumn = -1

var (
	// flowFields are the quantity columns that imply the kind of a movement.
	flowFields = []domain.Field{fieldIn, fieldOut, fieldWaste, fieldChange}
	// multiColumnFields take every column of the best rank.
	multiColumnFields = []domain.Field{fieldOption, fieldVariant, fieldLocation, fieldStatus, fieldVoid}
	// unambiguousFields refuse a file in which several columns have the best rank.
	unambiguousFields = []domain.Field{domain.FieldName, domain.FieldQuantity, fieldIn, fieldOut}
)

// columnMapping assigns the columns of a table to fields.
type columnMapping struct {
	parser
	*tableLayout
	sheetType SheetType
	// columns has an empty value for a field that Options.Map omits.
	columns map[domain.Field][]int
	// headerUnits holds, for each column, the unit in a header such as "Used (g)", unless the file has a unit column.
	headerUnits []string
	isBakery    bool
}

// getColumn returns the first column of field, or noColumn.
func (m *columnMapping) getColumn(field domain.Field) int {
	if columns := m.columns[field]; len(columns) > 0 {
		return columns[0]
	}
	return noColumn
}

func (m *columnMapping) hasColumn(field domain.Field) bool { return len(m.columns[field]) > 0 }

func (m *columnMapping) isAssigned(column int) bool {
	for _, columns := range m.columns {
		if slices.Contains(columns, column) {
			return true
		}
	}
	return false
}

// findUnassignedColumns returns the columns that no field uses and that satisfy predicate.
func (m *columnMapping) findUnassignedColumns(predicate func(column int) bool) (columns []int) {
	for column := range m.headers {
		if !m.isAssigned(column) && predicate(column) {
			columns = append(columns, column)
		}
	}
	return columns
}

// getRequestedType returns the sheet type that the options state or imply, or "" if they do neither.
func (p parser) getRequestedType() SheetType {
	isMapped := func(field domain.Field) bool { return p.Map[field] != "" }
	if p.As == "" && (p.Kind != 0 || !p.Period.IsZero() || isMapped(domain.FieldDate) || isMapped(domain.FieldKind) || slices.ContainsFunc(flowFields, isMapped)) {
		return TypeMovements
	}
	return p.As
}

func (p parser) mapColumns(layout *tableLayout, report *ParseReport) (*columnMapping, error) {
	if len(layout.headers) == 0 {
		return nil, domain.NewError("empty_file", "sheet.no_rows")
	}
	m := &columnMapping{
		parser: p, tableLayout: layout, sheetType: cmp.Or(p.getRequestedType(), layout.detectSheetType()),
		columns: map[domain.Field][]int{}, isBakery: hasBakeryHeaders(layout.headers),
	}
	report.As = m.sheetType
	if err := m.assignMappedColumns(); err != nil {
		return nil, err
	}
	var ambiguities []i18n.Message
	var choices []domain.Choice
	for _, field := range m.listFieldsByPriority() {
		if _, isMapped := m.columns[field]; isMapped {
			continue
		}
		if tied := m.assignBestColumn(field, report); len(tied) > 0 {
			fieldChoices := m.listMapChoices(field, tied)
			choices = append(choices, fieldChoices...)
			ambiguities = append(ambiguities, i18n.NewMessage("sheet.tied_columns", m.quoteLabels(tied...), field, i18n.JoinWithOr(fieldChoices)))
		}
	}
	if len(ambiguities) == 0 {
		m.assignSoleColumns(report)
	}
	m.detectHeaderUnits()
	for _, field := range ListFields(m.sheetType) {
		for _, column := range m.columns[field] {
			report.Columns = append(report.Columns, Column{Field: field, Header: m.getLabel(column), Index: column})
		}
	}
	if len(ambiguities) == 0 {
		return m, m.validateMapping(report)
	}
	if !m.hasColumn(domain.FieldName) && m.hasColumn(domain.FieldSKU) && len(m.findMatches(domain.FieldName, m.sheetType)) == 0 {
		ambiguities = append(ambiguities, i18n.NewMessage("sheet.sku_as_name", m.quoteLabels(m.columns[domain.FieldSKU]...)))
	}
	return nil, domain.NewError("ambiguous_columns", "format.value", i18n.Join(ambiguities, "\n")).WithChoices(choices...)
}

func (m *columnMapping) assignMappedColumns() error {
	for _, field := range slices.Sorted(maps.Keys(m.Map)) {
		header := m.Map[field]
		if m.columns[field] = nil; header == "" {
			continue
		}
		if !slices.Contains(ListFields(m.sheetType), field) {
			otherType := TypeItems
			if m.sheetType == TypeItems {
				otherType = TypeMovements
			}
			return newChoiceError(domain.CodeInvalidInput, "sheet.inapplicable_field", []domain.Choice{newEnumChoice("as", otherType)}, newMapChoice(field, header))
		}
		column, isNumbered := parseColumnNumber(header)
		if !isNumbered {
			column = findColumn(m.headers, header)
		}
		if column < 0 || column >= len(m.headers) {
			return domain.NewError("missing_column", "sheet.unknown_header", header, field, m.describeHeaders())
		}
		m.columns[field] = []int{column}
	}
	if m.isBakery {
		m.assignBakeryColumns()
	}
	return nil
}

// listFieldsByPriority returns the fields in the order in which they are assigned a column.
func (m *columnMapping) listFieldsByPriority() []domain.Field {
	ascending := []domain.Field{domain.FieldReason, domain.FieldKind, domain.FieldReverses, domain.FieldQuantity, domain.FieldName}
	return slices.SortedStableFunc(slices.Values(ListFields(m.sheetType)), func(a, b domain.Field) int {
		return slices.Index(ascending, b) - slices.Index(ascending, a)
	})
}

// assignBestColumn assigns to field the best of its free columns. If
// field is one of unambiguousFields and several are tied, it returns them instead.
func (m *columnMapping) assignBestColumn(field domain.Field, report *ParseReport) (tied []int) {
	matches := m.findFreeMatches(field)
	if len(matches) == 0 {
		return nil
	}
	var best []int
	for _, match := range matches {
		if match.rank == matches[0].rank || field == domain.FieldQuantity && m.isPossibleClosingStock(matches[0], match) {
			best = append(best, match.column)
		}
	}
	switch m.columns[field] = best[:1]; {
	case slices.Contains(multiColumnFields, field):
		m.columns[field] = best
	case len(best) > 1 && slices.Contains(unambiguousFields, field):
		m.columns[field] = nil
		return best
	case len(best) > 1 && field != fieldItemID:
		report.addNote("sheet.first_of_tied_columns", m.quoteLabels(best...), field, newMapChoice(field, m.getLabel(best[1])))
	}
	return nil
}

// findFreeMatches returns the matches for field that the columns assigned so far leave possible.
func (m *columnMapping) findFreeMatches(field domain.Field) []columnMatch {
	// An expiry date also distinguishes lots, and a reason may also give the kind.
	sharedColumn := m.getColumn(map[domain.Field]domain.Field{fieldLocation: domain.FieldExpires, domain.FieldReason: domain.FieldKind}[field])
	matches := slices.DeleteFunc(m.findMatches(field, m.sheetType), func(match columnMatch) bool {
		return m.isAssigned(match.column) && match.column != sharedColumn
	})
	isExcluded := false
	switch field {
	case domain.FieldName:
		return slices.DeleteFunc(m.removeCodeColumns(matches), m.isMovementDescription)
	case domain.FieldID: // Only beside reverses is an ID that of an entry.
		if column := findColumn(m.headers, string(field)); column != noColumn && m.hasColumn(domain.FieldReverses) {
			return []columnMatch{{column: column}}
		}
	case domain.FieldKind: // In a file of waste, "Reason" holds reasons.
		return slices.DeleteFunc(matches, func(match columnMatch) bool { return m.Kind == domain.KindWaste && match.rank >= rankGeneric })
	case domain.FieldCost:
		return slices.DeleteFunc(matches, m.isCostOfSales)
	case domain.FieldDate:
		return slices.DeleteFunc(matches, func(match columnMatch) bool { return !m.Period.IsZero() && match.rank == rankWeak })
	case domain.FieldQuantity:
		if m.Kind == domain.KindCount && len(matches) == 0 { // The quantity of a count is a stock.
			return m.findMatches(field, TypeItems)
		}
		isExcluded = m.sheetType == TypeMovements && m.prefersFlowColumns()
	case fieldIn, fieldOut, fieldWaste:
		isExcluded = m.hasColumn(domain.FieldQuantity)
	case fieldReturned: // A net quantity already excludes the returns.
		isExcluded = m.hasColumn(domain.FieldQuantity) && keywords.Net.MatchesWord(m.headers[m.getColumn(domain.FieldQuantity)])
	default:
	}
	if isExcluded {
		return nil
	}
	return matches
}

// isCostOfSales reports whether a cost column beside sales may hold the cost of all units sold, and not of one.
func (m *columnMapping) isCostOfSales(match columnMatch) bool {
	header := m.headers[match.column]
	hasStock := m.sheetType == TypeItems && m.hasColumn(domain.FieldQuantity) && !m.isBareQuantity(m.getColumn(domain.FieldQuantity))
	return m.indicatedKind == domain.KindUse && (keywords.CostOfGoods.Matches(header) || !hasStock && keywords.BareCost.Matches(header))
}

// removeCodeColumns removes the name matches that are empty or hold codes, unless none would remain.
func (m *columnMapping) removeCodeColumns(matches []columnMatch) []columnMatch {
	names := slices.DeleteFunc(slices.Clone(matches), func(match columnMatch) bool {
		values := m.listValues(match.column)
		isSKUHeader := slices.ContainsFunc(m.candidates[match.column], func(c keywords.Candidate) bool { return c.Field == domain.FieldSKU })
		return len(values) == 0 || isSKUHeader && isMostly(values, isCode)
	})
	if len(names) == 0 {
		return matches
	}
	return names
}

// isMovementDescription reports whether a "Description" column varies within one SKU, and so is not the item's name.
func (m *columnMapping) isMovementDescription(name columnMatch) bool {
	skus := m.findMatches(domain.FieldSKU, TypeMovements)
	if m.sheetType != TypeMovements || name.rank <= rankGeneric || len(skus) == 0 {
		return false
	}
	skuCount, varyingCount := m.countVaryingKeys(skus[0].column, name.column)
	return 4*varyingCount > skuCount
}

// isPossibleClosingStock detects "Quantity, Sold, Balance", where the column of the better rank may be the opening stock.
func (m *columnMapping) isPossibleClosingStock(best, other columnMatch) bool {
	const rankBalance = 5
	return m.sheetType == TypeItems && best.rank > rankExplicit && other.rank <= rankBalance &&
		slices.ContainsFunc(m.findMatches(fieldOut, TypeMovements), func(out columnMatch) bool { return best.column < out.column && out.column < other.column })
}

// prefersFlowColumns reports whether the quantities are in a column for outflow, beside one for inflow or waste.
func (m *columnMapping) prefersFlowColumns() bool {
	return m.hasFlowColumns() || m.hasMovementColumn(fieldOut) && (m.hasMovementColumn(fieldIn) || m.hasMovementColumn(fieldWaste)) && !m.hasMovementColumn(domain.FieldKind)
}

func (m *columnMapping) hasFlowColumns() bool {
	return m.hasColumn(fieldIn) || m.hasColumn(fieldOut) || m.hasColumn(fieldChange)
}

// assignSoleColumns assigns a required field that no header names, if only one column can hold it.
func (m *columnMapping) assignSoleColumns(report *ParseReport) {
	assignColumn := func(field domain.Field, noteKey string, columns []int) {
		if _, isMapped := m.columns[field]; !isMapped && len(columns) == 1 && m.headers[columns[0]] != "" {
			m.columns[field] = columns
			report.addNote(noteKey, m.quoteLabels(columns...))
		}
	}
	if m.sheetType == TypeMovements && m.Period.IsZero() {
		assignColumn(domain.FieldDate, "sheet.sole_date_column", slices.DeleteFunc(m.findUnlabeledDateColumns(), m.isAssigned))
	}
	textColumns := m.findUnassignedColumns(m.isTextColumn)
	if m.sheetType == TypeItems && !m.hasColumn(domain.FieldSKU) && m.hasColumn(domain.FieldQuantity) && len(textColumns) == 1 && len(m.candidates[textColumns[0]]) == 0 {
		assignColumn(domain.FieldName, "sheet.sole_text_column", textColumns)
	}
}

func (m *columnMapping) detectHeaderUnits() {
	m.headerUnits = make([]string, len(m.headers))
	if _, isMapped := m.columns[domain.FieldUnit]; isMapped {
		return
	}
	for column, header := range m.headers {
		if words := keywords.SplitWords(header); len(words) > 1 {
			m.headerUnits[column] = domain.GetMeasureSymbol(words[len(words)-1])
		}
	}
}
