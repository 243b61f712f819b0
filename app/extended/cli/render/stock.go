package render

import (
	"inventory-mcp/app/extended/cli/terminal"
	"inventory-mcp/app/extended/stock"
)

// PrintStock shows one item's stock.
func PrintStock(out *terminal.Writer, s stock.Stock) {
	out.PrintLine("%s: %s", formatItemTitle(s.Name, s.SKU), formatStock(s.Quantity, s.Unit)+textIf(s.Archived, " (archived)"))
	if s.Quantity == nil {
		out.PrintLine(`It has never been counted. Enter a count with "inventory-mcp record count ITEM QUANTITY".`)
	}
	switch {
	case s.UseInferred && s.EstimatedQuantity != nil:
		out.PrintLine("Its use is not logged. Going by your counts, about %s is left by now.", formatStatistic(*s.EstimatedQuantity, s.Unit))
	case s.HasUnrecordedUse:
		out.PrintLine("Its use is recorded through %s. About %s is left by now.", formatDate(s.RecordedThrough), formatStatistic(*s.EstimatedQuantity, s.Unit))
	}
	if s.DaysOfCover != nil {
		out.PrintLine("That covers %s open days of expected use.", formatTenths(s.DaysOfCover))
	}
	if s.RunsOut != 0 {
		out.PrintLine("Likely to run out: %s", formatDate(s.RunsOut))
	}
	if s.Expires != 0 {
		out.PrintLine("Next expiry: %s", formatDate(s.Expires))
	}
	if s.OnOrder > 0 {
		out.PrintLine("On order: %s", s.OnOrder.FormatWithUnit(s.Unit))
	}
}

// PrintStocks lists the stock of every item.
func PrintStocks(out *terminal.Writer, stocks []stock.Stock) {
	if len(stocks) == 0 {
		out.PrintLine(noItemsMessage)
		return
	}
	out.PrintTable([]string{"SKU", "Name", ">Stock", "Unit", ">Likely now", "Recorded through", ">Days of cover", ">On order", "Expires"},
		mapRows(stocks, func(s stock.Stock) []string {
			return []string{
				s.SKU, s.Name, formatStock(s.Quantity, ""), s.Unit,
				textIf(s.HasUnrecordedUse, formatTenths(s.EstimatedQuantity)), textIf(s.HasUnrecordedUse, formatDate(s.RecordedThrough)),
				formatTenths(s.DaysOfCover), formatNonZero(s.OnOrder, ""), formatDate(s.Expires),
			}
		}))
}
