package render

import (
	"cmp"
	"strings"

	"inventory-mcp/app/extended/cli/terminal"
	"inventory-mcp/app/extended/domain"
	"inventory-mcp/app/extended/replenishment"
)

// PrintPlan prints the orders by supplier, with their reasons.
func PrintPlan(out *terminal.Writer, plan replenishment.Plan) {
	if plan.Totals == (replenishment.PlanTotals{}) {
		out.PrintLine(noItemsMessage)
		return
	}
	out.PrintLine("%s: %s.", formatLongDate(plan.Today), formatPlanTotals(plan.Totals))
	printSupplierOrders(out, plan)
	if len(plan.OrderLater) > 0 {
		out.PrintBlankLine()
		out.PrintTable([]string{"To order later", "Supplier", "Order on", "Arrives", "Runs out"}, mapRows(plan.OrderLater, func(line *replenishment.PlanLine) []string {
			return []string{"  " + formatItemTitle(line.Name, line.SKU), line.Supplier, formatDate(line.OrderOn), formatDate(line.Arrives), formatDate(line.RunsOut)}
		}))
	}
	if len(plan.Waiting) > 0 {
		out.PrintBlankLine()
		out.PrintLine("Already ordered or proposed")
		for _, line := range plan.Waiting {
			out.PrintLine("  %s: %s", formatItemTitle(line.Name, line.SKU), strings.ReplaceAll(string(line.Status), "_", " "))
			out.PrintParagraph("    ", "%s", line.Reason)
		}
	}
	printMissingInputs(out, plan.InsufficientData)
	if len(plan.Orders) > 0 {
		out.PrintBlankLine()
		out.PrintLine("Add --text for the orders to send.")
		out.PrintLine(`Once you have ordered, note it with "inventory-mcp orders add ITEM PACKS".`)
	}
}

func formatPlanTotals(totals replenishment.PlanTotals) string {
	return cmp.Or(textIf(totals.ToOrder > 0, formatCount(totals.ToOrder, "item")+" to order"), "no order is suggested") +
		textIf(totals.OrderLater > 0, ", "+formatInteger(totals.OrderLater)+" to order later") +
		textIf(totals.Waiting > 0, ", "+formatInteger(totals.Waiting)+" ordered or proposed") +
		textIf(totals.Sufficient > 0, ", "+formatInteger(totals.Sufficient)+" well stocked") +
		textIf(totals.InsufficientData > 0, ", "+formatInteger(totals.InsufficientData)+" that cannot be judged")
}

func printSupplierOrders(out *terminal.Writer, plan replenishment.Plan) {
	for _, supplier := range plan.Suppliers {
		out.PrintBlankLine()
		var costText string
		if supplier.Cost != nil {
			costText = ", at a cost of " + supplier.Cost.AsMoney().Localize(out.Printer)
		}
		out.PrintLine("Order from %s%s", cmp.Or(supplier.Supplier, "any supplier"), costText)
		switch {
		case supplier.BelowMinimumBy > 0:
			out.PrintLine("  That is %s below the minimum order value of %s.", supplier.BelowMinimumBy.AsMoney(), supplier.MinOrderValue.AsMoney())
		case supplier.MinOrderValue != nil && supplier.Cost == nil:
			out.PrintLine("  The minimum order value is %s, but not every item has a cost.", supplier.MinOrderValue.AsMoney())
		}
		for _, line := range supplier.Lines {
			out.PrintLine("  %s: %s", formatItemTitle(line.Name, line.SKU), domain.NewPackAmount(line.Item, line.Packs).Format(line.Unit))
			out.PrintParagraph("    ", "%s", line.Reason)
		}
	}
}

var missingInputNames = map[replenishment.MissingInput]string{replenishment.MissingStock: "a count", replenishment.MissingHistory: "history", replenishment.MissingLeadTime: "a lead time"}

// printMissingInputs prints a table, because a newly imported catalog can have hundreds of such lines.
func printMissingInputs(out *terminal.Writer, lines []*replenishment.PlanLine) {
	if len(lines) == 0 {
		return
	}
	out.PrintBlankLine()
	isMissing := map[replenishment.MissingInput]bool{}
	out.PrintTable([]string{"Cannot be judged", ">Stock", "Needs"}, mapRows(lines, func(line *replenishment.PlanLine) []string {
		var inputNames []string
		for _, input := range line.MissingInputs {
			inputNames, isMissing[input] = append(inputNames, missingInputNames[input]), true
		}
		return []string{"  " + formatItemTitle(line.Name, line.SKU), formatStock(line.Stock, line.Unit), strings.Join(inputNames, ", ")}
	}))
	out.PrintBlankLine()
	out.PrintFields(
		"For a count:", textIf(isMissing[replenishment.MissingStock], "inventory-mcp record count ITEM QUANTITY"),
		"For history:", textIf(isMissing[replenishment.MissingHistory], "import your sales, record uses, or count again in a few days"),
		"For a lead time:", textIf(isMissing[replenishment.MissingLeadTime], "inventory-mcp item set ITEM --lead-time-days DAYS"),
		"Until then:", textIf(isMissing[replenishment.MissingHistory] || isMissing[replenishment.MissingLeadTime], "inventory-mcp item set ITEM --minimum QUANTITY"),
	)
}

// PrintOrderTexts prints one message for each supplier.
func PrintOrderTexts(out *terminal.Writer, plan replenishment.Plan) {
	for i, supplier := range plan.Suppliers {
		if i > 0 {
			out.PrintLines("\n" + strings.Repeat("-", 40))
			out.PrintBlankLine()
		}
		out.PrintLines(supplier.Text.Localize(out.Printer))
	}
}

// PrintRecommendation shows one item's reorder point.
func PrintRecommendation(out *terminal.Writer, advice replenishment.ReorderRecommendation) {
	out.PrintLine("%s: %s", formatItemTitle(advice.Name, advice.SKU), formatAction(advice))
	out.PrintParagraph("", "%s", advice.Reason)
	out.PrintBlankLine()
	formatOptional := func(value *domain.Statistic, unit string) string {
		if value == nil {
			return ""
		}
		return formatStatistic(*value, unit)
	}
	out.PrintFields(
		"Stock", formatStock(advice.Stock, advice.Unit), "Estimated now", textIf(advice.HasUnrecordedUse, formatOptional(advice.EstimatedQuantity, advice.Unit)),
		"Recorded through", textIf(advice.HasUnrecordedUse, formatDate(advice.RecordedThrough)), "Expires", formatDate(advice.Expires),
		"On order", formatNonZero(advice.OnOrder, advice.Unit), "Runs out", formatDate(advice.RunsOut), "Order arrives", formatDate(advice.Arrives),
		"Reorder point", formatStatistic(advice.ReorderPoint, advice.Unit), "Expected use", formatOptional(advice.ExpectedUse, advice.Unit), "Safety stock", formatOptional(advice.SafetyStock, advice.Unit),
		"Lead time", formatOptional(advice.LeadTimeDays, "open days")+textIf(advice.MeasuredDeliveries > 0, ", measured on "+formatInteger(advice.MeasuredDeliveries)+" deliveries"),
		"Service level", textIf(advice.ServiceLevel > 0, formatServiceLevel(advice.ServiceLevel)),
		"Method", string(advice.Method)+textIf(advice.HistoryDays > 0, ", on "+formatCount(advice.HistoryDays, "day")+" of history"),
	)
}

func formatAction(advice replenishment.ReorderRecommendation) string {
	switch {
	case advice.OrderNow == nil:
		return "count it first"
	case *advice.OrderNow:
		return "order " + domain.NewPackAmount(advice.Item, *advice.SuggestedPacks).Format(advice.Unit).String()
	case advice.OrderOn != 0:
		return "order on " + formatDate(advice.OrderOn)
	case advice.Overdue > 0:
		return "chase the overdue order"
	case advice.Proposed > 0:
		return "decide on the proposed order"
	}
	return "wait"
}

// PrintCoverage prints whether an item lasts.
func PrintCoverage(out *terminal.Writer, c replenishment.Coverage) {
	out.PrintLine("%s: %senough through %s", formatItemTitle(c.Name, c.SKU), textIf(!c.Enough, "not "), formatLongDate(c.Until))
	out.PrintParagraph("", "%s", c.Reason)
}
