package render

import (
	"inventory-mcp/app/extended/cli/terminal"
	"inventory-mcp/app/extended/reports"
)

// PrintReport prints a report's totals and rows.
func PrintReport(out *terminal.Writer, report reports.Report) {
	totals := report.Totals
	out.PrintLine("From %s to %s, %s", report.Since, report.Until, formatCount(totals.ProductCount, "item"))
	out.PrintBlankLine()
	out.PrintTable([]string{"", ">"}, [][]string{
		{"Stock value on " + report.Until.String(), totals.StockValue.String()},
		{"Received", totals.ReceivedCost.String()},
		{"Used", totals.UsedCost.String()},
		{"Wasted", totals.WasteCost.String()},
	})
	if totals.UnvaluedCount > 0 {
		out.PrintLine(`These sums leave out %s with no cost: "inventory-mcp item set ITEM --cost COST".`, formatCount(totals.UnvaluedCount, "item"))
	}
	if totals.UncountedCount > 0 {
		out.PrintLine("The stock value leaves out %s whose stock is unknown.", formatCount(totals.UncountedCount, "item"))
	}
	out.PrintBlankLine()
	out.PrintTable(
		[]string{"Item", "Unit", ">Opening", ">Received", ">Returned", ">Used", ">Wasted", ">Adjusted", ">Closing", ">Value", ">Days of cover", "Last used", "Expires"},
		mapRows(report.Products, func(row reports.Row) []string {
			value := ""
			if row.Value != nil {
				value = row.Value.String()
			}
			return []string{
				formatItemTitle(row.Name, row.SKU), row.Unit, formatStock(row.Opening, ""), formatNonZero(row.Received, ""), formatNonZero(row.Returned, ""),
				formatNonZero(row.Used, ""), formatNonZero(row.Wasted, ""), formatNonZero(row.Adjusted, ""), formatStock(row.Closing, ""),
				value, formatTenths(row.DaysOfCover), formatDate(row.LastUsed), formatDate(row.Expires),
			}
		}))
}
