package sheetparse

import (
	"math"
	"slices"

	"inventory-mcp/app/extended/domain"
	"inventory-mcp/app/extended/i18n"
	"inventory-mcp/app/extended/sheetparse/keywords"
)

// signCounts counts the rows of one kind by the sign of their quantity.
type signCounts struct {
	positive, negative int
}

// signRule says how to interpret the signs of one kind.
type signRule struct {
	// isInverted reports that the file writes this kind with a minus sign.
	isInverted bool
	// oppositeKind is the kind of a row with the other sign, or zero if such a row is ambiguous.
	oppositeKind domain.Kind
}

// selectSignRule returns the rule for a receipt, use or waste.
func (c *movementCollector) selectSignRule(kind domain.Kind, counts signCounts) signRule {
	// A file of sales with up to this many rows, most of them negative, is a day of refunds.
	const maxRefundOnlyRows = 10
	hasKindColumn, isMostlyNegative := c.indexes.kind != noColumn, counts.negative > counts.positive
	isSales := kind == domain.KindUse && c.indexes.in == noColumn &&
		(slices.ContainsFunc(c.headers, keywords.IsSalesHeader) || !hasKindColumn && c.indexes.reference != noColumn)
	switch {
	case !isMostlyNegative && (isSales || kind == domain.KindUse && !hasKindColumn):
		return signRule{oppositeKind: domain.KindReturn}
	case isSales && !hasKindColumn && counts.negative <= maxRefundOnlyRows:
		return signRule{oppositeKind: domain.KindReturn}
	case isSales && !hasKindColumn: // The rows may be refunds, or sales that are written as outflows.
		return signRule{}
	}
	rule := signRule{isInverted: kind != domain.KindReceipt && isMostlyNegative, oppositeKind: domain.KindAdjustment}
	usualCount, oppositeCount := counts.positive, counts.negative
	if rule.isInverted {
		usualCount, oppositeCount = oppositeCount, usualCount
	}
	if hasKindColumn && 10*oppositeCount > usualCount || 2*oppositeCount > usualCount {
		rule.oppositeKind = 0
	} else if kind == domain.KindUse && (isSales || !rule.isInverted) {
		rule.oppositeKind = domain.KindReturn
	}
	return rule
}

// resolveSigns makes every receipt, use and waste positive. A row whose sign is the opposite of its
// kind's usual one becomes a return or an adjustment, or is an error if there are many such rows.
func (c *movementCollector) resolveSigns() {
	movements := &c.sheet.Movements
	var counts [math.MaxUint8 + 1]signCounts
	for _, row := range movements.All() {
		if row.Quantity > 0 {
			counts[row.Kind].positive++
		} else if row.Quantity < 0 {
			counts[row.Kind].negative++
		}
	}
	rules := map[domain.Kind]signRule{}
	for _, kind := range []domain.Kind{domain.KindReceipt, domain.KindUse, domain.KindWaste} {
		if counts[kind].negative > 0 {
			rules[kind] = c.selectSignRule(kind, counts[kind])
		}
	}
	if len(rules) > 0 {
		c.applySignRules(rules, counts[:])
	}
	if rules[domain.KindUse].isInverted && c.indexes.kind == noColumn {
		c.report.addNote("sheet.negative_uses", newKindChoice(domain.KindReturn))
	}
	hasNegatives := counts[domain.KindUse].negative+counts[domain.KindWaste].negative+counts[domain.KindAdjustment].negative > 0
	if counts[domain.KindAdjustment].positive > 1 && !hasNegatives && !c.isExport() && c.indexes.kind != noColumn {
		c.report.addNote("sheet.unsigned_adjustments")
	}
}

func (c *movementCollector) applySignRules(rules map[domain.Kind]signRule, counts []signCounts) {
	var returnRows, adjustmentRows rowNumbers
	for index, row := range c.sheet.Movements.All() {
		rule, hasRule := rules[row.Kind]
		if !hasRule || !rule.isInverted && row.Quantity >= 0 {
			continue
		}
		if rule.isInverted {
			row.Quantity = -row.Quantity
		}
		switch {
		case row.Quantity >= 0:
		case rule.oppositeKind == 0 || row.Shortfall != 0:
			c.rowErrors.Add(int(row.Row), c.newAmbiguousSignError(row.Kind, counts[row.Kind]))
		case rule.oppositeKind == domain.KindReturn:
			row.Kind, row.Quantity = domain.KindReturn, -row.Quantity
			returnRows.addRow(int(row.Row))
		default:
			if row.Kind != domain.KindReceipt {
				row.Quantity = -row.Quantity
			}
			row.Kind, row.UnitCost, row.Expires, row.Reason = domain.KindAdjustment, nil, 0, ""
			adjustmentRows.addRow(int(row.Row))
		}
		c.sheet.Movements.Set(index, row)
	}
	c.noteRows("sheet.negative_as_return", returnRows)
	c.noteRows("sheet.opposite_sign_as_adjustment", adjustmentRows)
}

func (c *movementCollector) newAmbiguousSignError(kind domain.Kind, counts signCounts) error {
	advice := []i18n.Message{i18n.NewMessage("sheet.ambiguous_sign", kind.String(), counts.positive, counts.negative)}
	var choices []domain.Choice
	if column := max(c.indexes.quantity, c.indexes.out); column != noColumn && c.indexes.in == noColumn {
		choices = append(choices, newMapChoice(fieldChange, c.getLabel(column)))
		advice = append(advice, i18n.NewMessage("sheet.sign_advice", choices[0]))
	}
	if c.indexes.quantity != noColumn && c.indexes.kind == noColumn && counts.positive == 0 {
		choices = append(choices, newKindChoice(domain.KindReturn))
		advice = append(advice, i18n.NewMessage("sheet.refund_advice", newKindChoice(domain.KindReturn)))
	}
	return domain.NewInputError("format.value", i18n.JoinSentences(advice...)).WithChoices(choices...)
}
