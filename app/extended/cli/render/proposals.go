package render

import (
	"cmp"
	"fmt"
	"slices"

	"inventory-mcp/app/extended/approval"
	"inventory-mcp/app/extended/cli/terminal"
	"inventory-mcp/app/extended/domain"
)

// PrintProposals lists proposals. Each takes several lines, because notes and warnings do not fit a table.
func PrintProposals(out *terminal.Writer, status domain.ProposalStatus, reviews []approval.Review) {
	if len(reviews) == 0 {
		out.PrintLine("There are no %sproposals.", textIf(status != "", string(status)+" "))
	}
	for _, review := range reviews {
		isBatch := len(review.Lines) > 1
		out.PrintLine("Proposal %d: %s", review.ProposalID, cmp.Or(textIf(isBatch, formatCount(len(review.Lines), "line")), formatProposalLine(review.Lines[0])))
		out.PrintLine("  Proposed on %s by %s, and %s%s", formatDateTime(review.ProposedAt), review.Client, review.Status,
			textIf(review.DecidedAt != 0, " on "+formatDateTime(review.DecidedAt)))
		if review.Note != "" {
			out.PrintParagraph("  Its note: ", "%s", review.Note)
		}
		for _, line := range review.Lines {
			if isBatch {
				out.PrintLine("  %3d. %s%s", line.Number, formatProposalLine(line), textIf(line.LeftOut, ": left out"))
			}
			if review.Status == domain.ProposalPending {
				printLineEffect(out, "  "+textIf(isBatch, "     "), line)
			}
		}
		out.PrintBlankLine()
	}
	if slices.ContainsFunc(reviews, func(review approval.Review) bool { return review.Status == domain.ProposalPending }) {
		out.PrintLine(`Decide with "inventory-mcp proposals approve ID" or "inventory-mcp proposals reject ID".`)
	}
	if slices.ContainsFunc(reviews, func(review approval.Review) bool {
		return review.Status == domain.ProposalPending && len(review.Lines) > 1
	}) {
		out.PrintLine(`To approve only some lines, add "--leave-out 2,5" with the numbers of the others.`)
	}
}

func printLineEffect(out *terminal.Writer, indent string, line approval.LineReview) {
	for _, change := range line.Changes {
		out.PrintLine("%s%s: %s", indent, change.Field, textIf(line.Ref != "", cmp.Or(change.Before, "(empty)")+" -> ")+cmp.Or(change.After, "(empty)"))
	}
	if entry := line.ReplacedEntry; entry != nil {
		out.PrintLine("%sIt undoes entry %d: %s of %s on %s", indent, entry.ID, entry.Kind, entry.Quantity.FormatWithUnit(line.Unit), formatDateTime(entry.At))
	}
	if line.Quantity != nil && line.Kind != domain.LineDemand {
		out.PrintLine("%sStock would go from %s to %s%s", indent, formatStock(line.Before, line.Unit), formatStock(line.After, line.Unit),
			textIf(line.Kind == domain.LineOrder, " on delivery"))
	}
	for _, warning := range line.Warnings {
		out.PrintLine("%s%s", indent, warning)
	}
	if !line.Unusual.IsZero() {
		out.PrintLine("%sUNUSUAL: %s", indent, line.Unusual)
	}
	if line.BelowZero != nil {
		out.PrintLine("%sBELOW ZERO: %s on %s, so approval needs --force", indent, line.BelowZero.Stock.FormatWithUnit(line.Unit), line.BelowZero.Date)
	}
}

func formatProposalLine(line approval.LineReview) string {
	if line.Kind == domain.LineItem {
		return cmp.Or(textIf(line.Ref == "", "new item "), "change of item ") + line.Name + textIf(line.Quantity != nil, fmt.Sprint(", counted at ", line.FormatAmount()))
	}
	return fmt.Sprintf("%s of %s, %s", line.Kind, line.FormatAmount(), line.Name) +
		textIf(line.Reason != "", " ("+line.Reason+")") +
		textIf(line.Date != 0, cmp.Or(textIf(line.Kind == domain.LineOrder, ", due on "), ", on ")+formatDate(line.Date)) +
		textIf(line.Shortfall != 0, ", with "+line.Shortfall.FormatWithUnit(line.Unit)+" short") +
		textIf(line.UnitCost != nil, ", at "+formatMoney(line.UnitCost)+" a unit") +
		textIf(line.Expires != 0, ", expires on "+formatDate(line.Expires)) +
		textIf(line.OrderID != 0, ", order "+formatInteger(line.OrderID))
}

// PrintDecision prints the status of a decided proposal, and what its approval created.
func PrintDecision(out *terminal.Writer, decision approval.Decision) {
	if decision.Status != domain.ProposalApproved {
		out.PrintLine("Proposal %d is rejected: %s. Nothing else changed.", decision.ProposalID,
			cmp.Or(textIf(decision.LineCount > 0, formatCount(decision.LineCount, "line")), decision.Kind+" of "+decision.Name))
		return
	}
	out.PrintLine("Proposal %d is approved%s.", decision.ProposalID, textIf(decision.LeftOutCount > 0, ", with "+formatCount(decision.LeftOutCount, "line")+" left out"))
	if item := decision.Item; item != nil {
		out.PrintLine("%s is saved%s.", formatItemTitle(item.Name, item.SKU), textIf(item.Archived, ", and archived"))
	}
	PrintMovements(out, decision.Entries)
	for _, demand := range decision.Demands {
		out.PrintLine("Demand %d: %s of %s on %s.", demand.ID, demand.Quantity.FormatWithUnit(demand.Unit), demand.Name, formatDate(demand.Date))
	}
	PrintCreatedOrders(out, decision.Orders)
}
