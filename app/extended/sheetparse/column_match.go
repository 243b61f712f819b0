package sheetparse

import (
	"slices"
	"unicode"

	"inventory-mcp/app/extended/domain"
	"inventory-mcp/app/extended/sheetparse/keywords"
)

// Ranks with a special meaning in the keyword files. A lower rank is a better match.
const (
	// rankExplicit is a header that names its field, such as "Quantity sold" or "Movement type".
	rankExplicit = 1
	// rankGeneric is a header such as "Quantity", "Day" or "Reason". A stock header ranks below it.
	rankGeneric = 3
	// rankWeak is a header that matches only if the cells below it fit the field.
	rankWeak = keywords.WeakRank
)

// columnMatch is a column that may hold a field.
type columnMatch struct {
	column, rank int
}

// findMatches returns the columns whose header and sample both fit field, in ascending order of rank.
func (l *tableLayout) findMatches(field domain.Field, sheetType SheetType) (matches []columnMatch) {
	for column, candidates := range l.candidates {
		index := slices.IndexFunc(candidates, func(c keywords.Candidate) bool {
			return c.Field == field && (sheetType == TypeItems && c.InItems || sheetType == TypeMovements && c.InMovements)
		})
		if index >= 0 && l.isSampleValid(column, candidates[index]) {
			matches = append(matches, columnMatch{column, candidates[index].Rank})
		}
	}
	slices.SortStableFunc(matches, func(a, b columnMatch) int { return a.rank - b.rank })
	return matches
}

// getBestRank returns the rank of the best match for field, or rankWeak+1 if there is none.
func (l *tableLayout) getBestRank(field domain.Field, sheetType SheetType) int {
	if matches := l.findMatches(field, sheetType); len(matches) > 0 {
		return matches[0].rank
	}
	return rankWeak + 1
}

func (l *tableLayout) hasMovementColumn(field domain.Field) bool {
	return len(l.findMatches(field, TypeMovements)) > 0
}

// isSampleValid reports whether the sample of column fits the candidate's field.
func (l *tableLayout) isSampleValid(column int, candidate keywords.Candidate) bool {
	values, rank := l.listValues(column), candidate.Rank
	if len(values) == 0 || l.isExport() {
		return rank < rankWeak
	}
	switch candidate.Field {
	case domain.FieldQuantity: // "Units" may hold "kg", and "In stock" may hold "yes".
		return slices.ContainsFunc(values, func(v string) bool { return isNumber(v) || isMissingValue(v) || unicode.IsDigit(rune(v[0])) })
	case domain.FieldUnit:
		return !isMostly(values, isUnitlessNumber)
	case domain.FieldPackSize:
		return isMostly(values, isUnitlessNumber)
	case fieldOut: // A dated "Sold" column with only unreadable cells is still the quantity, so that the error lists those cells.
		return slices.ContainsFunc(values, isNumber) || !isMostly(values, isBoolean) && l.hasMovementColumn(domain.FieldDate) &&
			!l.hasMovementColumn(domain.FieldQuantity) && len(l.findMatches(domain.FieldQuantity, TypeItems)) == 0
	case fieldIn, fieldWaste, fieldReturned:
		return slices.ContainsFunc(values, isNumber)
	case domain.FieldSKU, fieldItemID:
		return rank < rankWeak || isMostly(values, isCode) && !isRowCounter(values)
	case domain.FieldDate:
		return rank < rankGeneric || isMostly(values, isDate)
	case fieldTime:
		return isMostly(values, isTimeOfDay)
	case fieldVoid:
		return rank == rankExplicit || isMostly(values, func(v string) bool { return isBoolean(v) || isDate(v) || keywords.Void.Matches(v) })
	case fieldReference:
		return rank < rankWeak || isMostly(values, hasDigit) && !isMostly(values, isMoney) && !l.isConstantPerItem(column)
	case domain.FieldKind:
		return rank == rankExplicit && !isMostly(values, isUnitlessNumber) || rank < rankGeneric && slices.ContainsFunc(values, isKindWord) || isMostly(values, isKindWord)
	default:
		return true
	}
}

// findIdentifierColumn returns the best column for the SKU or else the name of a movement's item, or noColumn.
func (l *tableLayout) findIdentifierColumn() int {
	for _, match := range slices.Concat(l.findMatches(domain.FieldSKU, TypeMovements), l.findMatches(domain.FieldName, TypeMovements)) {
		if len(l.listValues(match.column)) > 0 {
			return match.column
		}
	}
	return noColumn
}

// hasRepeatedItems reports whether the sample has two rows of one item.
func (l *tableLayout) hasRepeatedItems() bool {
	values := l.listValues(l.findIdentifierColumn())
	return countDistinct(values) < len(values)
}

// countVaryingKeys returns the number of distinct values of keyColumn in the sample,
// and how many of them occur with several values of column.
func (l *tableLayout) countVaryingKeys(keyColumn, column int) (keyCount, varyingCount int) {
	firstValues, varying := map[string]string{}, map[string]bool{}
	for _, row := range l.sample {
		key, value := getTrimmedCell(row, keyColumn), getTrimmedCell(row, column)
		if first, seen := firstValues[key]; key == "" || value == "" {
			continue
		} else if !seen {
			firstValues[key] = value
		} else if !isSameText(first, value) {
			varying[key] = true
		}
	}
	return len(firstValues), len(varying)
}

// isConstantPerItem reports whether column corresponds one to one with items that repeat, as a product code does.
func (l *tableLayout) isConstantPerItem(column int) bool {
	identifier := l.findIdentifierColumn()
	itemCount, varyingCount := l.countVaryingKeys(identifier, column)
	return l.hasRepeatedItems() && varyingCount == 0 && itemCount == countDistinct(l.listValues(column))
}

// isBareQuantity reports whether the header of column, such as "Qty", may mean both stock and a movement.
func (l *tableLayout) isBareQuantity(column int) bool {
	return slices.ContainsFunc(l.candidates[column], func(c keywords.Candidate) bool {
		return c.Field == domain.FieldQuantity && c.InItems && c.InMovements
	})
}

// detectSheetType distinguishes movements from items, which may have a date column too.
func (l *tableLayout) detectSheetType() SheetType {
	kinds := l.findMatches(domain.FieldKind, TypeMovements)
	hasKind := len(kinds) > 0 && (kinds[0].rank == rankExplicit || isMostly(l.listValues(kinds[0].column), isKindWord))
	hasDate := l.getBestRank(domain.FieldDate, TypeMovements) < rankWeak
	hasStock := l.getBestRank(domain.FieldQuantity, TypeItems) < rankGeneric
	hasFlow := l.getBestRank(domain.FieldQuantity, TypeMovements) <= rankExplicit || l.hasMovementColumn(fieldIn) || l.hasMovementColumn(fieldOut)
	hasQuantity, hasAnyDate := l.hasMovementColumn(domain.FieldQuantity), l.hasMovementColumn(domain.FieldDate)
	var isMovements bool
	switch {
	case hasKind && (hasAnyDate || hasQuantity && !hasStock):
		isMovements = true
	case hasStock: // One row for each item is a catalog, whatever other columns it has.
		isMovements = hasDate && hasFlow && l.hasRepeatedItems()
	case hasDate:
		isMovements = hasFlow || hasQuantity || l.hasRepeatedItems()
	case hasAnyDate || len(l.findUnlabeledDateColumns()) > 0:
		isMovements = hasFlow || l.hasRepeatedItems()
	}
	if isMovements {
		return TypeMovements
	}
	return TypeItems
}

// findUnlabeledDateColumns returns the columns that hold dates under an unknown header.
func (l *tableLayout) findUnlabeledDateColumns() (columns []int) {
	for column, candidates := range l.candidates {
		if len(candidates) == 0 && !keywords.OtherDate.MatchesWord(l.headers[column]) && isMostly(l.listValues(column), func(v string) bool { return !isNumber(v) && isDate(v) }) {
			columns = append(columns, column)
		}
	}
	return columns
}
