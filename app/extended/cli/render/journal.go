package render

import (
	"inventory-mcp/app/extended/cli/terminal"
	"inventory-mcp/app/extended/domain"
	"inventory-mcp/app/extended/ledger"
	"inventory-mcp/app/extended/stock"
)

// PrintMovement prints a new entry with its effect on stock and on orders.
func PrintMovement(out *terminal.Writer, result ledger.MovementResult) {
	if result.Kind == domain.KindUndo {
		out.PrintLine("Entry %d of %s is undone, by entry %d.", result.Reverses, result.Name, result.ID)
	} else {
		out.PrintLine("Entry %d: %s of %s, %s, on %s%s.", result.ID, result.Kind, result.Quantity.FormatWithUnit(result.Unit), result.Name, formatDateTime(result.At),
			textIf(result.Shortfall > 0, ", with "+result.Shortfall.FormatWithUnit(result.Unit)+" short"))
	}
	switch {
	case result.After == nil:
		out.PrintLine(`Stock is unknown until you count it: "inventory-mcp record count ITEM QUANTITY".`)
	case result.Before == nil:
		out.PrintLine("Stock is now %s.", result.After.FormatWithUnit(result.Unit))
	case *result.Before != *result.After:
		out.PrintLine("Stock is now %s (it was %s).", result.After.FormatWithUnit(result.Unit), result.Before.FormatWithUnit(result.Unit))
	default:
		out.PrintLine("Stock stays at %s.", result.After.FormatWithUnit(result.Unit))
	}
	for _, note := range result.Notes {
		out.PrintParagraph("", "%s", note)
	}
	for _, order := range result.Filled {
		if order.Outstanding > 0 {
			out.PrintLine("It fills order %d in part: %s still to come.", order.ID, order.Outstanding.FormatWithUnit(order.Unit))
		} else {
			out.PrintLine("It fills order %d, which is now closed.", order.ID)
		}
	}
	for _, order := range result.Reopened {
		if order.Status == stock.OrderOpen {
			out.PrintLine("Order %d is open, with %s to come.", order.ID, order.Outstanding.FormatWithUnit(order.Unit))
		}
	}
}

// PrintHistory prints an item's entries.
func PrintHistory(out *terminal.Writer, page ledger.HistoryPage) {
	if len(page.Entries) == 0 {
		out.PrintLine("%s has no entries.", formatItemTitle(page.Name, page.SKU))
		return
	}
	out.PrintLine("%s%s, newest first", formatItemTitle(page.Name, page.SKU), textIf(page.Unit != "", ", in "+page.Unit))
	out.PrintBlankLine()
	out.PrintTable([]string{">ID", "Date", "Kind", ">Quantity", ">Short", ">Unit cost", "Expires", "Reason", "Note"}, mapRows(page.Entries, func(entry domain.Entry) []string {
		kind := entry.Kind.String() + textIf(entry.Undone, " (undone)") + textIf(entry.Kind == domain.KindUndo, " of "+formatInteger(entry.Reverses))
		return []string{formatInteger(entry.ID), formatDateTime(entry.At), kind, textIf(entry.Kind != domain.KindUndo, entry.Quantity.String()), formatNonZero(entry.Shortfall, ""), formatMoney(entry.UnitCost), formatDate(entry.Expires), entry.Reason, entry.Note}
	}))
	if page.NextCursor != "" {
		out.PrintBlankLine()
		out.PrintLine("For older entries, raise --limit or add --cursor %s", page.NextCursor)
	}
}
