package render

import (
	"cmp"
	"slices"
	"strings"

	"inventory-mcp/app/extended/cli/terminal"
	"inventory-mcp/app/extended/ledger"
	"inventory-mcp/app/extended/stock"
)

// PrintOrders prints a table of order lines. The column "Part of" appears if any order has several lines.
func PrintOrders(out *terminal.Writer, lines []stock.OrderSummary) {
	if len(lines) == 0 {
		out.PrintLine("No orders are open.")
		return
	}
	header := []string{">ID", "Item", "Supplier", "Order", "Placed", ">Received", "Due", "Status", ">Part of"}
	if !slices.ContainsFunc(lines, func(line stock.OrderSummary) bool { return line.SupplierOrderID != line.ID }) {
		header = header[:len(header)-1]
	}
	out.PrintTable(header, mapRows(lines, func(line stock.OrderSummary) []string {
		status := cmp.Or(textIf(line.Overdue, "overdue"), string(line.Status)+textIf(line.ClosedAt != 0, " "+line.ClosedAt.Date().String()))
		return []string{
			formatInteger(line.ID), line.Name, line.Supplier, line.GetAmount().Format(line.Unit).String(), line.OrderedAt.Date().String(),
			formatNonZero(line.Received, line.Unit), formatDate(line.Due), status, formatInteger(line.SupplierOrderID),
		}[:len(header)]
	}))
}

// PrintCreatedOrder confirms a new order of one line.
func PrintCreatedOrder(out *terminal.Writer, line stock.OrderSummary) {
	PrintCreatedOrders(out, []stock.OrderSummary{line})
}

// PrintCreatedOrders confirms new order lines, supplier by supplier.
func PrintCreatedOrders(out *terminal.Writer, lines []stock.OrderSummary) {
	for _, order := range stock.NewSupplierOrders(lines) {
		for _, line := range order.Lines {
			out.PrintLine("Order %d: %s of %s%s.", line.ID, line.GetAmount().Format(line.Unit), line.Name, textIf(line.Due != 0, ", due on "+formatDate(line.Due)))
		}
		out.PrintLine(`Nothing was sent to %s. When it comes: "inventory-mcp orders receive %d%s"`,
			cmp.Or(order.Supplier, "the supplier"), order.ID, textIf(len(order.Lines) > 1, " --all"))
	}
}

// PrintOrderText prints the message for the supplier.
func PrintOrderText(out *terminal.Writer, order stock.SupplierOrder) {
	if order.Text.IsZero() {
		out.PrintLine("Every line of order %d is cancelled.", order.ID)
	}
	for line := range strings.Lines(order.Text.Localize(out.Printer)) {
		out.PrintLine("%s", strings.TrimSuffix(line, "\n"))
	}
}

// PrintMovements is PrintMovement for each entry.
func PrintMovements(out *terminal.Writer, entries []ledger.MovementResult) {
	for _, entry := range entries {
		PrintMovement(out, entry)
	}
}

// PrintCancelledOrder confirms that an order line is cancelled.
func PrintCancelledOrder(out *terminal.Writer, line stock.OrderSummary) {
	out.PrintLine("Order %d of %s is cancelled. Nothing was sent to %s.", line.ID, line.Name, cmp.Or(line.Supplier, "the supplier"))
	if line.Received > 0 {
		out.PrintLine("What came of it stays in stock: %s.", line.Received.FormatWithUnit(line.Unit))
	}
}

// PrintCancelledOrders is PrintCancelledOrder for each line.
func PrintCancelledOrders(out *terminal.Writer, lines []stock.OrderSummary) {
	for _, line := range lines {
		PrintCancelledOrder(out, line)
	}
}

// PrintReopenedOrders confirms that order lines are open again.
func PrintReopenedOrders(out *terminal.Writer, lines []stock.OrderSummary) {
	for _, line := range lines {
		out.PrintLine("Order %d of %s is open again, with %s to come.", line.ID, line.Name, line.Outstanding.FormatWithUnit(line.Unit))
	}
}
