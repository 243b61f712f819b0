package stock

import (
	"reflect"
	"slices"
	"time"

	"inventory-mcp/app/extended/domain"
)

// Clock is the ledger's source of time.
type Clock struct {
	// Now returns the real time, in the zone that applies until the settings name one.
	Now func() time.Time
	// StoppedAt, unless zero, fixes the ledger's time at the close of that date.
	StoppedAt domain.Date
}

// ShopState holds every input of advice that does not belong to one item.
type ShopState struct {
	domain.Settings
	Today domain.Date
	// LastCompleteDay is the last date that has ended. Statistics use no later one.
	LastCompleteDay domain.Date
	// Horizon is the last date whose entries are visible.
	Horizon domain.Date
	// UseDates are the dates with a use of any item, in order.
	UseDates []domain.Date
	// suppliers is keyed by domain.NormalizeSearchText of the name.
	suppliers map[string]domain.Supplier
}

// IsEqual reports whether every field of s equals that of other.
func (s *ShopState) IsEqual(other *ShopState) bool { return reflect.DeepEqual(s, other) }

// GetSupplier returns the terms of the supplier with name, or the zero value if none are stored.
func (s *ShopState) GetSupplier(name string) domain.Supplier {
	if len(s.suppliers) == 0 {
		return domain.Supplier{}
	}
	return s.suppliers[domain.NormalizeSearchText(name)]
}

// BusinessCalendar is the shop's calendar as of one date. It is immutable.
type BusinessCalendar struct {
	ShopState
	Zone *time.Location
	// RecordsUseDaily means that a date with no use of any item is missing data, and not zero demand.
	RecordsUseDaily bool

	clock       Clock
	getHolidays func() *holidayTable
}

func loadCalendar(reader Reader, clock Clock) (*BusinessCalendar, error) {
	settings, err := reader.GetSettings()
	if err != nil {
		return nil, err
	}
	useDates, err := reader.ListUseDates()
	if err != nil {
		return nil, err
	}
	suppliers, err := reader.ListSuppliers()
	if err != nil {
		return nil, err
	}
	calendar := &BusinessCalendar{Settings: settings, suppliers: map[string]domain.Supplier{}, clock: clock}
	if calendar.Zone, err = settings.LoadTimeZone(clock.Now().Location()); err != nil {
		return nil, err
	}
	for _, supplier := range suppliers {
		calendar.suppliers[domain.NormalizeSearchText(supplier.Name)] = supplier
	}
	calendar.Today = calendar.Now().Date()
	calendar.LastCompleteDay, calendar.Horizon = calendar.Today, calendar.Today
	if clock.StoppedAt == 0 {
		// A change to a zone further west must not hide the latest entries.
		calendar.LastCompleteDay, calendar.Horizon = calendar.Today-1, calendar.Today+1
	}
	calendar.UseDates = truncateDates(useDates, calendar.Today)
	calendar.RecordsUseDaily = calendar.coversMostOpenDays(truncateDates(useDates, calendar.LastCompleteDay))
	calendar.getHolidays = calendar.newHolidayLoader()
	return calendar, nil
}

// coversMostOpenDays reports whether useDates are over half of the open days that they span.
// A gap counts as at most maxGapDays, so that an off-season does not outweigh the recorded days.
func (c *BusinessCalendar) coversMostOpenDays(useDates []domain.Date) bool {
	const maxGapDays = 28
	openDayCount := min(len(useDates), 1)
	for index := 1; index < len(useDates); index++ {
		openDayCount += 1 + c.CountOpenDays(max(useDates[index-1], useDates[index]-maxGapDays), useDates[index]-1)
	}
	return 2*len(useDates) > openDayCount
}

// truncateDates returns the sorted dates that are not after lastDate.
func truncateDates(dates []domain.Date, lastDate domain.Date) []domain.Date {
	endIndex, _ := slices.BinarySearch(dates, lastDate+1)
	return dates[:endIndex]
}

// Now returns the ledger's time.
func (c *BusinessCalendar) Now() domain.LocalDateTime {
	if c.clock.StoppedAt != 0 {
		return c.clock.StoppedAt.EndOfDay()
	}
	return domain.NewLocalDateTime(c.clock.Now().In(c.Zone))
}

// LatestDate returns the last date that an entry can have. A stopped clock hides later entries, but allows them.
func (c *BusinessCalendar) LatestDate() domain.Date {
	return max(c.Today, domain.NewLocalDateTime(c.clock.Now().In(c.Zone)).Date())
}

// IsOpen reports whether the settings make date an open day, or it has a use.
func (c *BusinessCalendar) IsOpen(date domain.Date) bool {
	if _, isClosed := slices.BinarySearch(c.ClosedDates, date); !isClosed && c.OpenDays.Has(date.Weekday()) {
		return true
	}
	_, hasUse := slices.BinarySearch(c.UseDates, date)
	return hasUse
}

// CountOpenDays returns the number of open days in the interval (after, through].
func (c *BusinessCalendar) CountOpenDays(after, through domain.Date) int {
	dayCount := 0
	for date := after + 1; date <= through; date++ {
		if c.IsOpen(date) {
			dayCount++
		}
	}
	return dayCount
}

// AddOpenDays returns the date that is dayCount open days after date.
func (c *BusinessCalendar) AddOpenDays(date domain.Date, dayCount int) domain.Date {
	for dayCount > 0 {
		if date++; c.IsOpen(date) {
			dayCount--
		}
	}
	return date
}

// listObservedDates returns the dates in [from, through] on which no entry means zero use. Callers must not modify them.
func (c *BusinessCalendar) listObservedDates(from, through domain.Date) []domain.Date {
	if c.RecordsUseDaily {
		dates := truncateDates(c.UseDates, through)
		startIndex, _ := slices.BinarySearch(dates, from)
		return dates[startIndex:]
	}
	dates := make([]domain.Date, 0, max(0, through-from+1))
	for date := from; date <= through; date++ {
		if c.IsOpen(date) {
			dates = append(dates, date)
		}
	}
	return dates
}

// GetJournalEnd returns the position in the journal after the last visible entry.
func (v *View) GetJournalEnd() domain.Movement {
	return domain.Movement{At: v.Calendar.Horizon.EndOfDay() + 1}
}
