package render

import (
	"cmp"
	"strings"

	"inventory-mcp/app/extended/cli/terminal"
	"inventory-mcp/app/extended/domain"
	"inventory-mcp/app/extended/i18n"
	"inventory-mcp/app/extended/stock"
)

const noItemsMessage = `There are no items yet. Add some with "inventory-mcp import FILE" or "inventory-mcp item add NAME".`

// PrintProduct prints one item's fields.
func PrintProduct(out *terminal.Writer, p stock.Product) {
	out.PrintFields(
		"Name", p.Name, "SKU", p.SKU, "Stock", formatStock(p.Quantity, p.Unit), "Unit", textIf(p.Quantity == nil, p.Unit),
		"Price", formatMoney(p.Price), "Cost", formatMoney(p.Cost), "Supplier", p.Supplier,
		"Pack name", p.PackName, "Pack size", formatOptional(p.PackSize, p.Unit), "Lead time", formatOpenDays(p.LeadTimeDays),
		"Service level", formatItemServiceLevel(p.Item), "Usual order", formatUsualOrder(p.Item), "Minimum", formatOptional(p.Minimum, p.Unit),
		"Shelf life in days", p.FormatField(domain.FieldShelfLifeDays), "Archived", textIf(p.Archived, "yes"),
	)
}

// PrintProducts prints a table of items.
func PrintProducts(out *terminal.Writer, products []stock.Product) {
	if len(products) == 0 {
		out.PrintLine(noItemsMessage)
		return
	}
	out.PrintTable(
		[]string{"SKU", "Name", ">Stock", "Unit", ">Price", ">Cost", "Supplier", "Pack", ">Pack size", ">Lead days", ">Service", ">Usual packs", ">Minimum", ">Shelf life"},
		mapRows(products, func(p stock.Product) []string {
			return []string{
				p.SKU, p.Name, formatStock(p.Quantity, ""), p.Unit, formatMoney(p.Price), formatMoney(p.Cost), p.Supplier, p.PackName, formatOptional(p.PackSize, ""),
				p.FormatField(domain.FieldLeadTimeDays), formatItemServiceLevel(p.Item), p.FormatField(domain.FieldUsualOrderPacks), formatOptional(p.Minimum, ""),
				p.FormatField(domain.FieldShelfLifeDays),
			}
		}))
}

func formatOptional(amount *domain.Decimal, unit string) string {
	return textIf(amount != nil, formatStock(amount, unit))
}

func formatOpenDays(days *int) string {
	if days == nil {
		return ""
	}
	return i18n.English.Format("format.open_days", *days)
}

func formatItemServiceLevel(item domain.Item) string {
	if item.ServiceLevel == nil {
		return ""
	}
	return formatServiceLevel(*item.ServiceLevel)
}

func formatUsualOrder(item domain.Item) string {
	if item.UsualOrderPacks == nil {
		return ""
	}
	return formatCount(*item.UsualOrderPacks, "pack")
}

// ShopSettings are the settings with the ledger that they belong to.
type ShopSettings struct {
	domain.Settings
	Ledger string `json:"ledger"`
}

// PrintSettings prints the shop's settings.
func PrintSettings(out *terminal.Writer, s ShopSettings) {
	out.PrintFields(
		"Ledger", s.Ledger,
		"Time zone", cmp.Or(s.TimeZone, "that of this computer"),
		"Open days", strings.Join(s.OpenDays.Names(), ", "),
		"Closed dates", cmp.Or(formatRanges(s.ClosedDates, "..", domain.Date.String), "none"),
		"Review period", formatCount(s.ReviewDays, "open day"),
		"Country", cmp.Or(s.Country, "none, so no public holidays"),
		"Language", cmp.Or(string(s.Language), "en, and the page follows the browser"),
	)
}
