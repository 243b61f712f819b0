package stock

import (
	"sync"

	"inventory-mcp/app/extended/domain"
	"inventory-mcp/app/extended/forecast"
	"inventory-mcp/app/extended/holiday"
)

// holidayTableDaysAhead exceeds the longest lead time plus review period of a shop that is open on most days.
const holidayTableDaysAhead = 2 * MaxProjectedDays

// holidayTable maps the dates from firstDate on to their holiday keys.
type holidayTable struct {
	occurrences []holiday.Occurrence
	firstDate   domain.Date
	keys        []forecast.HolidayKey
}

// newHolidayLoader returns a function that builds the table on its first call.
func (c *BusinessCalendar) newHolidayLoader() func() *holidayTable {
	return sync.OnceValue(func() *holidayTable {
		table := &holidayTable{firstDate: c.Today}
		if len(c.UseDates) > 0 {
			table.firstDate = c.UseDates[0]
		}
		lastDate := c.Today + holidayTableDaysAhead
		table.occurrences = holiday.ListOccurrences(c.Country, table.firstDate-forecast.MaxHolidayOffset, lastDate)
		table.keys = make([]forecast.HolidayKey, lastDate-table.firstDate+1)
		// A date near two holidays gets the first of these offsets.
		for _, offset := range []int16{0, -1, forecast.MaxHolidayOffset, forecast.MinHolidayOffset} {
			for _, occurrence := range table.occurrences {
				index := int(occurrence.Date-table.firstDate) + int(offset)
				if index >= 0 && index < len(table.keys) && table.keys[index].ID == 0 {
					table.keys[index] = forecast.HolidayKey{ID: occurrence.ID, Offset: offset}
				}
			}
		}
		return table
	})
}

// GetCalendarDay returns the weekday and the holiday key of date.
func (c *BusinessCalendar) GetCalendarDay(date domain.Date) forecast.CalendarDay {
	day := forecast.CalendarDay{Weekday: date.Weekday()}
	if c.Country != "" {
		if table := c.getHolidays(); date >= table.firstDate && int(date-table.firstDate) < len(table.keys) {
			day.Holiday = table.keys[date-table.firstDate]
		}
	}
	return day
}

// ListHolidays returns the public holidays that affect the demand of a date in [from, through].
func (c *BusinessCalendar) ListHolidays(from, through domain.Date) (occurrences []holiday.Occurrence) {
	if c.Country == "" || through < from {
		return nil
	}
	for _, occurrence := range c.getHolidays().occurrences {
		if occurrence.Date+forecast.MaxHolidayOffset >= from && occurrence.Date+forecast.MinHolidayOffset <= through {
			occurrences = append(occurrences, occurrence)
		}
	}
	return occurrences
}
