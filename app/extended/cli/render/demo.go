package render

import (
	"inventory-mcp/app/extended/cli/terminal"
	"inventory-mcp/app/extended/replenishment"
)

// PrintDemo prints the report on the sample bakery.
func PrintDemo(out *terminal.Writer, report replenishment.DemoReport) {
	out.PrintLine("Trigo Lento, a simulated bakery, at closing time on %s.", formatLongDate(report.Plan.Today))
	printHeading(out, "Will it last through "+report.Coverage[0].Until.Weekday().String()+"?")
	out.PrintTable([]string{"  Item", ">Stock", ">Expected use", "Enough?", "Runs out"}, mapRows(report.Coverage, func(c replenishment.Coverage) []string {
		answer := "no"
		if c.Enough {
			answer = "yes"
		}
		return []string{"  " + formatItemTitle(c.Name, c.SKU), formatStock(c.Stock, c.Unit), formatStatistic(c.ExpectedUse, c.Unit), answer, formatDate(c.RunsOut)}
	}))

	printHeading(out, "What must be ordered?")
	out.PrintLine("Today: %s.", formatPlanTotals(report.Plan.Totals))
	printSupplierOrders(out, report.Plan)

	textbook, forecast := report.Methods.Textbook, report.Methods.Forecast
	printHeading(out, "Two opinions on the flour, at "+formatStock(forecast.Stock, forecast.Unit))
	out.PrintTable([]string{"  Method", ">Reorder point", "Advice"}, [][]string{
		{"  the textbook", formatStatistic(textbook.ReorderPoint, textbook.Unit), formatAction(textbook)},
		{"  our forecast", formatStatistic(forecast.ReorderPoint, forecast.Unit), formatAction(forecast)},
	})
	out.PrintBlankLine()
	out.PrintParagraph("", `The textbook covers only the days that a delivery takes, as if you watched the shelf all day. You look once a
		day: if you wait now, the next order leaves a day later, so today's stock must last that day too. The forecast counts
		it, and also learns from weekdays and from the days that ran short.`)
	out.PrintBlankLine()
	out.PrintParagraph("", "%s", report.Replay.Summary)

	printHeading(out, "Try next")
	out.PrintFields(
		"  inventory-mcp backtest H25 --demo", "each rule, on the flour's history",
		"  inventory-mcp config claude-desktop --demo", "ask an AI about this bakery",
		"  inventory-mcp import YOUR-FILE.xlsx", "start on your own stock",
	)
}

func printHeading(out *terminal.Writer, title string) {
	out.PrintBlankLine()
	out.PrintLine("== %s", title)
	out.PrintBlankLine()
}
