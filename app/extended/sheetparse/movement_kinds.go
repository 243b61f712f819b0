package sheetparse

import (
	"cmp"

	"inventory-mcp/app/extended/cellparse"
	"inventory-mcp/app/extended/domain"
	"inventory-mcp/app/extended/i18n"
	"inventory-mcp/app/extended/sheetparse/keywords"
)

// findKindWord returns the kind that kindWords assigns to word, or zero.
func findKindWord(kindWords map[string]domain.Kind, word string) domain.Kind {
	for mappedWord, kind := range kindWords {
		if isSameText(mappedWord, word) {
			return kind
		}
	}
	return 0
}

// matchKind returns the meaning of a value of the kind column.
func (s *scanner) matchKind(word string) keywords.KindMatch {
	if word == "" {
		return keywords.KindMatch{Kind: s.Kind}
	}
	if kind := findKindWord(s.KindWords, word); kind != 0 {
		return keywords.KindMatch{Kind: kind}
	}
	return keywords.MatchKind(word, s.indicatedKind == domain.KindUse)
}

// collectQuantities adds the movements of a row whose timestamp is parsed.
func (c *movementCollector) collectQuantities(row domain.MovementRow) error {
	word := c.getMergedCell(c.indexes.kind)
	match := c.kinds.getResult(word)
	if c.indexes.quantity == noColumn {
		return c.collectFlows(row, match.Kind)
	}
	quantity, isKnown, err := c.parseQuantity(c.indexes.quantity)
	returned, _, returnedErr := c.parseQuantity(c.indexes.returned)
	switch {
	case err != nil || returnedErr != nil:
		return cmp.Or(c.wrapCellError(c.indexes.quantity, err), c.wrapCellError(c.indexes.returned, returnedErr))
	case match.IsVoid && quantity.Value < 0: // The row reverses a sale on another row.
		match.Kind = domain.KindReturn
	case match.IsVoid:
		c.order.status = saleStatus{isVoided: true, text: word}
		c.collectVoidedRow(row, true)
		c.order = orderState{}
		return nil
	case match.Kind == 0:
		return c.newUnknownKindError(cellparse.TruncateText(word))
	case !isKnown && match.Kind != domain.KindUndo && returned.Value == 0 && c.getCell(c.indexes.shortfall) == "":
		c.skipRow("sheet.skip_no_quantity")
		return nil
	case match.Sign != 0:
		quantity.Value = match.Sign * quantity.Value.Abs()
	}
	if match.Kind != domain.KindUse {
		return c.appendMovement(row, match.Kind, quantity)
	}
	switch status := c.order.status; {
	case returned.Value != 0:
	case status.isRefunded && quantity.Value < 0:
		return c.appendMovement(row, domain.KindReturn, quantity)
	case status.isRefunded:
		returned = quantity
		c.refundedRows.addRow(c.row.Number)
	case status.isPartlyRefunded:
		c.partlyRefundedRows.addRow(c.row.Number)
	}
	// A negative quantity beside a returned one is the same refund.
	if quantity.Value > 0 || returned.Value == 0 {
		err = c.appendMovement(row, domain.KindUse, quantity)
	}
	if err != nil || returned.Value == 0 {
		return err
	}
	return c.appendMovement(row, domain.KindReturn, returned)
}

// newUnknownKindError returns an error for the first row with word only, so that the listed errors show every unknown word.
func (c *movementCollector) newUnknownKindError(word string) error {
	if c.unknownKindWords[word] {
		return nil
	}
	c.unknownKindWords[word] = true
	var choices []domain.Choice
	for _, kind := range []domain.Kind{domain.KindUse, domain.KindReceipt, domain.KindReturn, domain.KindWaste, domain.KindAdjustment, domain.KindCount} {
		if word == "" {
			choices = append(choices, newKindChoice(kind))
		} else {
			choices = append(choices, newKindWordChoice(word, kind))
		}
	}
	if word == "" {
		return domain.NewInputError("sheet.blank_kind", c.getLabel(c.indexes.kind), choices[0]).WithChoices(choices...)
	}
	return domain.NewInputError("sheet.unknown_kind", word, i18n.JoinWithOr(choices[:3])).WithChoices(choices...)
}

// collectFlows adds the movements of a row with columns for inflow, outflow and waste, or with one signed change.
func (c *movementCollector) collectFlows(row domain.MovementRow, rowKind domain.Kind) (err error) {
	parseFlow := func(column int) (cellparse.Number, bool) {
		quantity, isKnown, parseErr := c.parseQuantity(column)
		err = cmp.Or(err, c.wrapCellError(column, parseErr))
		return quantity, isKnown
	}
	in, _ := parseFlow(c.indexes.in)
	out, isOutKnown := parseFlow(c.indexes.out)
	waste, _ := parseFlow(c.indexes.waste)
	returned, _ := parseFlow(c.indexes.returned)
	if change, _ := parseFlow(c.indexes.change); err != nil {
		return err
	} else if change.Value > 0 {
		in = change
	} else if change.Value < 0 {
		out, out.Value = change, -change.Value
	}
	inKind, outKind := domain.KindReceipt, domain.KindUse
	switch rowKind {
	case domain.KindWaste:
		outKind = domain.KindWaste
	case domain.KindReturn: // An outflow is a return to the supplier.
		inKind, outKind, out.Value = domain.KindReturn, domain.KindAdjustment, -out.Value.Abs()
	case domain.KindAdjustment, domain.KindCount: // In a flow column, a count is the difference that it found.
		inKind, outKind, out.Value = domain.KindAdjustment, domain.KindAdjustment, -out.Value.Abs()
	default:
	}
	if in.Value == 0 && out.Value == 0 && waste.Value == 0 && returned.Value == 0 {
		if isOutKnown {
			return c.appendMovement(row, outKind, out)
		}
		c.skipRow("sheet.skip_no_quantity")
	}
	appendNonZero := func(kind domain.Kind, quantity cellparse.Number) error {
		if quantity.Value == 0 {
			return nil
		}
		return c.appendMovement(row, kind, quantity)
	}
	return cmp.Or(appendNonZero(inKind, in), appendNonZero(outKind, out), appendNonZero(domain.KindWaste, waste), appendNonZero(domain.KindReturn, returned))
}
