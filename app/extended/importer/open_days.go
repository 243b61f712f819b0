package importer

import (
	"cmp"
	"math/bits"
	"time"

	"inventory-mcp/app/extended/domain"
)

// inferOpenDays sets the shop's open days from a file that runs from first to last, unless the owner has set them.
func (j *importJob) inferOpenDays(first, last domain.Date) error {
	// The days of a spread total come from the calendar, and are no evidence about it.
	if j.Calendar.OpenDaysSetByOwner || j.result.Movements == 0 || j.record.PeriodLength != 0 || !j.sheet.Period.IsZero() {
		return nil
	}
	useDates, err := j.ListUseDates()
	if err != nil {
		return err
	}
	settings := j.Calendar.Settings
	settings.OpenDays = cmp.Or(j.sheet.OpenDays, findOpenDays(useDates, first, last, settings.OpenDays), settings.OpenDays)
	if settings.OpenDays == j.Calendar.OpenDays {
		return nil
	}
	if closedDays := domain.EveryDay &^ settings.OpenDays; closedDays != 0 {
		j.addNote("import.open_days_changed", closedDays, settings.OpenDays)
	} else {
		j.addNote("import.open_every_day")
	}
	j.record.OpenDaysBefore, j.record.OpenDaysAfter = uint8(j.Calendar.OpenDays), uint8(settings.OpenDays)
	return j.Writer.SaveSettings(settings)
}

// findOpenDays returns the weekdays that have uses from first to last, or zero if the sample is too small.
// useDates cover all items, so that the file of one slow item cannot close a weekday.
func findOpenDays(useDates []domain.Date, first, last domain.Date, current domain.Weekdays) (open domain.Weekdays) {
	const minOpenWeekdays = 4
	var weekdayCounts [weekLength]int
	dateCount, dayCount := 0, int(last-first)+1
	for _, date := range useDates {
		if date >= first && date <= last {
			weekdayCounts[date.Weekday()]++
			dateCount++
		}
	}
	for weekday := range time.Weekday(weekLength) {
		// A closed weekday reopens only if it has uses in half of the weeks.
		if weekdayCounts[weekday] > 0 && (current.Has(weekday) || 2*weekLength*weekdayCounts[weekday] >= dayCount) {
			open = open.With(weekday)
		}
	}
	// Four weeks may start or end with the closed days. If most open days have no use, a weekday without one is chance.
	openCount := bits.OnesCount8(uint8(open))
	if openCount < minOpenWeekdays || dayCount < 3*weekLength+openCount || 2*weekLength*dateCount < dayCount*openCount {
		return 0
	}
	return open
}
