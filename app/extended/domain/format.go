package domain

import (
	"strconv"
	"strings"

	"inventory-mcp/app/extended/i18n"
)

// Localize returns the exact value with the language's decimal separator.
func (a Decimal) Localize(printer *i18n.Printer) string { return printer.FormatNumber(a.String()) }

// Localize returns the rounded value with the language's decimal separator.
func (f Statistic) Localize(printer *i18n.Printer) string { return printer.FormatNumber(f.String()) }

// WithUnit returns a message such as "2.5 kg", or the number alone if unit is empty.
func (a Decimal) WithUnit(unit string) i18n.Message { return newQuantityMessage(a, unit) }

// WithUnit returns a message such as "93.8 kg", with the precision of Approximate.
func (f Statistic) WithUnit(unit string) i18n.Message {
	if f > 0 && f < 0.0001 {
		return newQuantityMessage(i18n.NewMessage("format.under", One/10_000), unit)
	}
	return newQuantityMessage(f.Approximate(), unit)
}

// Approximate rounds f to the precision used in a sentence: 146, 93.8 or 0.35.
func (f Statistic) Approximate() Statistic {
	switch magnitude := max(f, -f); {
	case magnitude >= 100:
		return f.Round(0)
	case magnitude >= 1:
		return f.Round(1)
	case magnitude >= 0.01:
		return f.Round(2)
	}
	return f
}

func newQuantityMessage(number i18n.Localizer, unit string) i18n.Message {
	if unit == "" {
		return i18n.NewValueMessage(number)
	}
	return i18n.NewMessage("format.quantity", number, unit)
}

// numberText is a formatted number with a decimal point.
type numberText string

func (n numberText) Localize(printer *i18n.Printer) string { return printer.FormatNumber(string(n)) }

// AsMoney returns a total rounded half away from zero to two decimal places.
func (a Decimal) AsMoney() i18n.Message {
	return i18n.NewValueMessage(Money(a))
}

// AsUnitPrice returns a price or cost of one unit with all of its decimal places, and at least two.
func (a Decimal) AsUnitPrice() i18n.Message {
	whole, fraction, _ := strings.Cut(a.String(), ".")
	return i18n.NewValueMessage(numberText(whole + "." + fraction + "00"[min(len(fraction), 2):]))
}

// AsPercent returns a share such as 0.95 as "95%".
func (a Decimal) AsPercent() i18n.Message { return i18n.NewMessage("format.percent", a*100) }

// DateStyle is the catalog key of a date format. Its arguments are the weekday,
// day, month, year, abbreviated weekday and abbreviated month.
type DateStyle string

// The date styles. A Date that is a message argument prints as YYYY-MM-DD.
const (
	DateWeekday       DateStyle = "format.date_weekday"            // Friday
	DateWeekdayShort  DateStyle = "format.date_weekday_short"      // Fri
	DateWithWeekday   DateStyle = "format.date_with_weekday"       // Friday 3 April
	DateWithYear      DateStyle = "format.date_with_year"          // 3 April 2026
	DateFull          DateStyle = "format.date_full"               // Friday 3 April 2026
	DateShort         DateStyle = "format.date_short"              // 3 Apr
	DateShortWithDay  DateStyle = "format.date_short_with_weekday" // Fri 3 Apr
	DateShortWithYear DateStyle = "format.date_short_with_year"    // 3 Apr 2026
)

// Format returns the date in style.
func (d Date) Format(style DateStyle) i18n.Message {
	year, month, day := d.StartOfDay().Time().Date()
	weekdayNumber, monthNumber := strconv.Itoa(int(d.Weekday())), strconv.Itoa(int(month))
	return i18n.NewMessage(string(style),
		i18n.NewMessage("format.weekday."+weekdayNumber), day, i18n.NewMessage("format.month."+monthNumber), year,
		i18n.NewMessage("format.weekday_short."+weekdayNumber), i18n.NewMessage("format.month_short."+monthNumber))
}
