// Package holiday finds the dates on and around a country's public holidays.
package holiday

import (
	"slices"
	"strings"
	"time"

	"github.com/rickar/cal/v2"
	"github.com/rickar/cal/v2/aa"

	"inventory-mcp/app/extended/domain"
	"inventory-mcp/app/extended/i18n"
)

// Name is a holiday's name, in English or in its country's language.
type Name string

var nameKeyReplacer = strings.NewReplacer(" ", "_", "'", "")

// Localize returns the catalog's translation of the name, or else the name itself.
func (n Name) Localize(printer *i18n.Printer) string {
	if key := "holiday." + nameKeyReplacer.Replace(domain.NormalizeSearchText(string(n))); printer.HasMessage(key) {
		return printer.Format(key)
	}
	return string(n)
}

// Occurrence is one public holiday in one year.
type Occurrence struct {
	// ID is the same in every year, and is greater than zero.
	ID   int16
	Name Name
	Date domain.Date
}

// ListOccurrences returns the holidays of countryCode in the years of the dates from and through, in date order.
// It returns nil for an unknown code. Good Friday and Easter Monday move trade even where they are working
// days, so every country has them.
func ListOccurrences(countryCode string, from, through domain.Date) []Occurrence {
	definitions := holidaysByCountry[countryCode]
	if definitions == nil {
		return nil
	}
	definitions = slices.Clip(definitions)
	for _, easterHoliday := range []*cal.Holiday{aa.GoodFriday, aa.EasterMonday} {
		definition := easterHoliday.Clone(nil)
		definition.Julian = slices.ContainsFunc(definitions, func(other *cal.Holiday) bool { return other.Julian && other.Month == 0 })
		definitions = append(definitions, definition)
	}
	var occurrences []Occurrence
	for year := from.StartOfDay().Time().Year(); year <= through.StartOfDay().Time().Year(); year++ {
		for index, definition := range definitions {
			if actual, _ := definition.Calc(year); !actual.IsZero() {
				date := domain.NewLocalDateTime(time.Date(actual.Year(), actual.Month(), actual.Day(), 0, 0, 0, 0, time.UTC)).Date()
				occurrences = append(occurrences, Occurrence{ID: int16(index + 1), Name: Name(definition.Name), Date: date}) //nolint:gosec // A country has few holidays.
			}
		}
	}
	slices.SortStableFunc(occurrences, func(a, b Occurrence) int { return int(a.Date - b.Date) })
	return slices.CompactFunc(occurrences, func(a, b Occurrence) bool { return a.Date == b.Date })
}
