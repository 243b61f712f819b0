package render

import (
	"cmp"
	"strings"

	"inventory-mcp/app/extended/catalog"
	"inventory-mcp/app/extended/cli/terminal"
)

// PrintSuppliers prints a table of suppliers.
func PrintSuppliers(out *terminal.Writer, suppliers []catalog.SupplierSummary) {
	if len(suppliers) == 0 {
		out.PrintLine(`No item names a supplier. Add one with "inventory-mcp item set ITEM --supplier NAME".`)
		return
	}
	out.PrintTable([]string{"Supplier", ">Items", "Delivers on", ">Minimum order"}, mapRows(suppliers, func(supplier catalog.SupplierSummary) []string {
		return []string{
			supplier.Name, formatInteger(supplier.ItemCount),
			cmp.Or(strings.Join(supplier.DeliveryDays.Names(), ", "), "any open day"), formatMoney(supplier.MinOrderValue),
		}
	}))
}

// PrintSavedSupplier confirms a supplier's new terms.
func PrintSavedSupplier(out *terminal.Writer, supplier catalog.SupplierSummary) {
	out.PrintLine("Saved.")
	PrintSuppliers(out, []catalog.SupplierSummary{supplier})
	if supplier.ItemCount == 0 {
		out.PrintLine(`No item names this supplier yet, so no advice changes. "inventory-mcp supplier list" shows the names in use.`)
	}
}
