// Package render formats the services' results as text for a terminal.
package render

import (
	"fmt"
	"strconv"
	"strings"

	"inventory-mcp/app/extended/domain"
)

func formatCount(count int, noun string) string {
	if count == 1 {
		return "1 " + noun
	}
	return strconv.Itoa(count) + " " + noun + "s"
}

func formatInteger[T int | int64](n T) string { return strconv.FormatInt(int64(n), 10) }

// formatItemTitle returns an item's name, with its SKU if that differs.
func formatItemTitle(name, sku string) string {
	if sku == "" || sku == name {
		return name
	}
	return name + " (" + sku + ")"
}

// formatStock returns "unknown" for nil, never zero.
func formatStock(quantity *domain.Decimal, unit string) string {
	if quantity == nil {
		return "unknown"
	}
	return quantity.FormatWithUnit(unit)
}

func formatNonZero(quantity domain.Decimal, unit string) string {
	if quantity == 0 {
		return ""
	}
	return quantity.FormatWithUnit(unit)
}

// formatMoney formats a price or a cost of one unit, or returns "" for nil.
func formatMoney(amount *domain.Decimal) string {
	if amount == nil {
		return ""
	}
	return amount.AsUnitPrice().String()
}

// formatTenths formats with one decimal place, so that a column aligns. A value below 0.1 keeps its digits.
func formatTenths(value *domain.Statistic) string {
	switch {
	case value == nil:
		return ""
	case *value != 0 && max(*value, -*value) < 0.1:
		return value.String()
	}
	return fmt.Sprintf("%.1f", float64(*value))
}

func formatStatistic(value domain.Statistic, unit string) string {
	return strings.TrimSpace(formatTenths(&value) + " " + unit)
}

func formatPercent[T ~float64](share T) string { return fmt.Sprintf("%.1f%%", float64(share)*100) }

func formatServiceLevel(share domain.Decimal) string { return (share * 100).String() + "%" }

func formatDate(date domain.Date) string {
	if date == 0 {
		return ""
	}
	return date.Weekday().String()[:3] + " " + date.String()
}

func formatLongDate(date domain.Date) string {
	return date.StartOfDay().Time().Format("Monday 2 January 2006")
}

// formatDateTime omits the seconds, and the time at the start or the end of a day.
func formatDateTime(at domain.LocalDateTime) string {
	if date := at.Date(); at == date.StartOfDay() || at == date.EndOfDay() {
		return date.String()
	}
	return at.Time().Format("2006-01-02 15:04")
}

func textIf(condition bool, text string) string {
	if condition {
		return text
	}
	return ""
}

func mapRows[T any](list []T, row func(T) []string) [][]string {
	rows := make([][]string, len(list))
	for i, element := range list {
		rows[i] = row(element)
	}
	return rows
}

// formatRanges formats sorted values with consecutive ones as a range, as in "2-9, 12".
func formatRanges[T ~int | ~int32](values []T, rangeSeparator string, format func(T) string) string {
	var parts []string
	for i := 0; i < len(values); i++ {
		first := values[i]
		for i+1 < len(values) && values[i+1] <= values[i]+1 {
			i++
		}
		parts = append(parts, format(first)+textIf(values[i] != first, rangeSeparator+format(values[i])))
	}
	return strings.Join(parts, ", ")
}
