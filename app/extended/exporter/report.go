package exporter

import (
	"io"

	"inventory-mcp/app/extended/domain"
	"inventory-mcp/app/extended/i18n"
	"inventory-mcp/app/extended/reports"
	"inventory-mcp/app/extended/tabular"
)

// reportColumnNames are the suffixes of the catalog keys of a report's headers.
var reportColumnNames = []string{
	"name", "sku", "supplier", "unit", "since", "until", "opening", "received", "returned", "used", "wasted", "adjusted", "closing",
	"value", "received_cost", "used_cost", "waste_cost",
}

// WriteReport writes a row for each product and a row of totals, with headers in the printer's language.
// Each sum of money is rounded once, so a total can differ from the sum of its rounded rows.
func WriteReport(output io.Writer, format tabular.Format, report reports.Report, printer *i18n.Printer) error {
	columns := make([]tabular.Column, len(reportColumnNames))
	for index, name := range reportColumnNames {
		columns[index] = tabular.Column{Header: printer.Format("report_file.column_" + name)}
		if name == "name" || name == "supplier" {
			columns[index].Width = 30
		}
	}
	return tabular.Write(output, format, printer.Format("report_file.sheet"), columns, func(yield func([]tabular.Value, error) bool) {
		for _, row := range report.Products {
			if !yield(newReportRow(report, row), nil) {
				return
			}
		}
		totals, values := report.Totals, make([]tabular.Value, len(columns)-4, len(columns))
		if values[0] = tabular.NewText(printer.Format("report_file.total")); totals.UnvaluedCount+totals.UncountedCount > 0 {
			values[0] = tabular.NewText(printer.Format("report_file.partial_total", totals.UnvaluedCount+totals.UncountedCount))
		}
		yield(append(values, newMoney(&totals.StockValue), newMoney(&totals.ReceivedCost), newMoney(&totals.UsedCost), newMoney(&totals.WasteCost)), nil)
	})
}

func newReportRow(report reports.Report, row reports.Row) []tabular.Value {
	values := []tabular.Value{
		tabular.NewText(row.Name), tabular.NewText(row.SKU), tabular.NewText(row.Supplier), tabular.NewText(row.Unit),
		tabular.NewDate(report.Since), tabular.NewDate(report.Until),
	}
	for _, quantity := range []*domain.Decimal{row.Opening, &row.Received, &row.Returned, &row.Used, &row.Wasted, &row.Adjusted, row.Closing} {
		values = append(values, tabular.NewDecimal(quantity))
	}
	values = append(values, newMoney(row.Value))
	for _, cost := range []domain.Money{row.ReceivedCost, row.UsedCost, row.WasteCost} {
		if cost == 0 && row.Value == nil { // The item may have no cost, which is not a cost of zero.
			values = append(values, tabular.Value{})
		} else {
			values = append(values, newMoney(&cost))
		}
	}
	return values
}

// newMoney returns a blank cell if money is nil.
func newMoney(money *domain.Money) tabular.Value {
	if money == nil {
		return tabular.Value{}
	}
	return tabular.NewDecimal(new(money.Round()))
}
