package sheetparse

import (
	"cmp"
	"hash/fnv"
	"slices"
	"strings"

	"inventory-mcp/app/extended/cellparse"
	"inventory-mcp/app/extended/domain"
	"inventory-mcp/app/extended/sheetparse/keywords"
	"inventory-mcp/app/extended/tabular"
)

// saleStatus is the meaning of a status cell.
type saleStatus struct {
	isVoided, isRefunded, isPartlyRefunded bool
	// text is the cell, or the header of the column, that marks the sale as voided.
	text string
}

func parseSaleStatus(text string) saleStatus {
	return saleStatus{
		isVoided: keywords.Void.Matches(text), isRefunded: keywords.Refunded.Matches(text),
		isPartlyRefunded: keywords.PartlyRefunded.Matches(text), text: text,
	}
}

// orderState identifies the order of a row, and holds the status of that row.
type orderState struct {
	reference uint64
	// firstCell and dateCell identify an order in a file with no references.
	firstCell, dateCell string
	// inherited is the status of the order's first row.
	status, inherited saleStatus
}

// hasOrderLevelStatus reports whether an empty status means "as on the order's first row", and not "completed".
func (s *scanner) hasOrderLevelStatus() bool {
	return slices.ContainsFunc(slices.Concat(s.columns[fieldStatus], s.columns[fieldVoid]), func(column int) bool {
		return keywords.OrderStatus.Matches(s.headers[column])
	}) || slices.ContainsFunc(s.columns[fieldStatus], func(column int) bool {
		return slices.ContainsFunc(s.listValues(column), func(text string) bool {
			status := parseSaleStatus(text)
			return !status.isVoided && !status.isRefunded
		})
	})
}

// updateOrderState sets c.order for the current row, whose reference is given.
func (c *movementCollector) updateOrderState(reference uint64) {
	state := orderState{reference: reference}
	if len(c.indexes.statuses)+len(c.indexes.voids) > 0 {
		state.firstCell, state.dateCell = c.getCell(0), c.getCell(c.indexes.date)
		isSameOrder := reference != 0 && reference == c.order.reference ||
			reference == 0 && state.firstCell == c.order.firstCell && state.dateCell == c.order.dateCell && strings.Contains(state.dateCell, ":")
		var hasStatus bool
		if state.inherited, hasStatus = c.parseStatusColumns(); !hasStatus && isSameOrder && c.inheritsStatus {
			state.inherited = c.order.inherited
		}
	}
	state.status = state.inherited
	if name := c.getCell(c.indexes.name); !c.isExport() && c.trimVoidSuffix(name) != name {
		state.status = saleStatus{isVoided: true, text: name}
	}
	c.order = state
}

// parseStatusColumns combines the status and void columns. hasStatus is false if none of them has a value.
func (c *movementCollector) parseStatusColumns() (status saleStatus, hasStatus bool) {
	for _, column := range c.indexes.statuses {
		if text := c.getCell(column); text != "" {
			next := c.statuses.getResult(text)
			if next.isVoided {
				status.isVoided, status.text = true, next.text
			}
			status.isRefunded, status.isPartlyRefunded = status.isRefunded || next.isRefunded, status.isPartlyRefunded || next.isPartlyRefunded
			hasStatus = true
		}
	}
	for _, column := range c.indexes.voids {
		if text := c.getCell(column); text != "" && c.voidFlags.getResult(text) && !c.isRepeatedHeader() {
			status.isVoided, status.text, hasStatus = true, c.getLabel(column), true
		}
	}
	return status, hasStatus
}

// isVoidFlag reports whether the cell of a void column, which holds a boolean or a timestamp, is set.
func isVoidFlag(text string) bool {
	return !isMissingValue(text) && !keywords.False.Matches(text) && strings.Trim(text, "0-/:. ") != ""
}

// trimVoidSuffix returns name without a suffix such as "(Voided)".
func (c *movementCollector) trimVoidSuffix(name string) string {
	if strings.HasSuffix(name, ")") {
		if start := strings.LastIndexByte(name, '('); start > 0 && c.statuses.getResult(name[start:]).isVoided {
			return strings.TrimSpace(name[:start])
		}
	}
	return name
}

// collectVoidedRow counts a voided row, and adds it to Sheet.Voided if it is valid, so that it can cancel an earlier import.
func (c *movementCollector) collectVoidedRow(row domain.MovementRow, hasTimestamp bool) {
	c.report.VoidedRows++
	c.skipRow("sheet.skip_voided", strings.Clone(cellparse.TruncateText(c.order.status.text)))
	if !hasTimestamp {
		return
	}
	var err error
	if row.Named, err = c.registerItem(c.voidItems); err != nil {
		return
	}
	quantity, _, _ := c.parseQuantity(max(c.indexes.quantity, c.indexes.out))
	row.Kind, row.Quantity = cmp.Or(c.kinds.getResult(c.getMergedCell(c.indexes.kind)).Kind, c.Kind, domain.KindUse), quantity.Value.Abs()
	if row.Kind == domain.KindUse && quantity.Value < 0 && c.indexes.kind == noColumn {
		row.Kind = domain.KindReturn
	}
	c.sheet.Voided.Append(row)
	if row.Kind == domain.KindUse && c.order.status.isRefunded { // An earlier export may have added the refund too.
		row.Kind = domain.KindReturn
		c.sheet.Voided.Append(row)
	}
}

// parseReference returns the hash of the row's receipt, order or transaction number, or zero if it has none.
// The hash ignores what a spreadsheet may change: the letter case and leading zeros.
func (c *movementCollector) parseReference() uint64 {
	// A spreadsheet keeps 15 significant digits of a number.
	const maxExactDigits = 15
	column := c.indexes.reference
	text := c.getMergedCell(column)
	if text == c.lastReference.text {
		return c.lastReference.hash
	}
	c.lastReference.text, c.lastReference.hash = text, 0
	isRounded := isRoundedNumber(text) || len(text) > maxExactDigits && c.row.IsNumeric(column) && c.format == tabular.XLSX
	key := strings.TrimLeft(strings.TrimSuffix(tabular.UnescapeFormula(c.format, text), ".0"), "'#0")
	if key != "" && !isRounded && !isMissingValue(text) && !c.row.IsUnreadable(column) {
		hash := fnv.New64a()
		hash.Write([]byte(strings.ToLower(key)))
		c.lastReference.hash = max(hash.Sum64(), 1)
	}
	return c.lastReference.hash
}
