package stock

import (
	"context"
	"strings"

	"inventory-mcp/app/extended/domain"
	"inventory-mcp/app/extended/i18n"
)

// minWeekdayPrefixLength is the shortest abbreviation of a weekday's name.
const minWeekdayPrefixLength = 2

// ParseUpcomingDate parses YYYY-MM-DD, or "today", "tomorrow" or a weekday's name in any supported
// language. A weekday, which may be abbreviated, means the first such day from today on.
func (c *BusinessCalendar) ParseUpcomingDate(text string) (domain.Date, error) {
	word := domain.NormalizeSearchText(text)
	if word != "" && word[0] >= '0' && word[0] <= '9' {
		return domain.ParseDate(text)
	}
	for _, language := range i18n.Languages {
		printer := i18n.NewPrinter(language, "")
		switch word {
		case domain.NormalizeSearchText(printer.Format("statistics.today")):
			return c.Today, nil
		case domain.NormalizeSearchText(printer.Format("statistics.tomorrow")):
			return c.Today + 1, nil
		}
		for date := c.Today; date < c.Today+7; date++ {
			name := domain.NormalizeSearchText(date.Format(domain.DateWeekday).Localize(printer))
			if len(word) >= minWeekdayPrefixLength && strings.HasPrefix(name, word) {
				return date, nil
			}
		}
	}
	return 0, domain.NewInputError("statistics.upcoming_date_invalid", text)
}

// ParseUpcomingDate is BusinessCalendar.ParseUpcomingDate as of today.
func (s *Service) ParseUpcomingDate(ctx context.Context, text string) (domain.Date, error) {
	return Query(ctx, s, func(view *View) (domain.Date, error) { return view.Calendar.ParseUpcomingDate(text) })
}
