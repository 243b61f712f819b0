package render

import (
	"inventory-mcp/app/extended/catalog"
	"inventory-mcp/app/extended/cli/terminal"
)

// PrintDemands prints a table of planned demand.
func PrintDemands(out *terminal.Writer, demands []catalog.DemandSummary) {
	if len(demands) == 0 {
		out.PrintLine("No extra demand is planned.")
		return
	}
	out.PrintTable([]string{">ID", "Date", "Item", ">Quantity"}, mapRows(demands, func(demand catalog.DemandSummary) []string {
		return []string{formatInteger(demand.ID), formatDate(demand.Date), formatItemTitle(demand.Name, demand.SKU), demand.Quantity.FormatWithUnit(demand.Unit)}
	}))
}

// NewDemandPrinter returns a function that confirms an action, such as "added", on planned demand.
func NewDemandPrinter(action string) func(*terminal.Writer, catalog.DemandSummary) {
	return func(out *terminal.Writer, demand catalog.DemandSummary) {
		out.PrintLine("Planned demand %d is %s: %s of %s, on %s.", demand.ID, action, demand.Quantity.FormatWithUnit(demand.Unit), demand.Name, formatDate(demand.Date))
	}
}
