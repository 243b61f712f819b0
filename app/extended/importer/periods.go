package importer

import (
	"cmp"
	"slices"
	"time"

	"inventory-mcp/app/extended/domain"
	"inventory-mcp/app/extended/i18n"
)

// Period lengths are in days, except monthLength, which denotes a calendar month.
const (
	monthLength = -1
	weekLength  = 7
	// maxPeriodDays bounds the rows that one total expands to.
	maxPeriodDays = 2 * 366
	// minSpacedDates is the number of dates from which a regular interval needs an explanation.
	minSpacedDates = 4
)

// resolvePeriods sets getPeriod from the options, the remembered meaning and the distinct dates of the file's uses.
func (j *importJob) resolvePeriods(useDates []domain.Date) error {
	j.getPeriod = func(*sourceRow) domain.Period { return domain.Period{} }
	if period := j.sheet.Period; !period.IsZero() {
		if period.To-period.From >= maxPeriodDays {
			return domain.NewInputError("import.period_too_long", maxPeriodDays)
		}
		j.getPeriod = func(row *sourceRow) domain.Period {
			if row.Kind == domain.KindCount {
				return domain.Period{}
			}
			return period
		}
		return nil
	}
	if j.sheet.ExportFormat != 0 || len(useDates) == 0 {
		return nil
	}
	meaning, length, err := j.resolveDateMeaning(useDates)
	if j.record.DateMeaning, j.record.PeriodLength = string(meaning), length; err != nil || length == 0 {
		return err
	}
	j.getPeriod = func(row *sourceRow) domain.Period {
		switch {
		case !slices.Contains([]domain.Kind{domain.KindUse, domain.KindWaste, domain.KindReturn}, row.Kind):
			return domain.Period{}
		case meaning == DatesPeriodStart:
			return domain.Period{From: row.Day, To: addPeriods(row.Day, length, 1) - 1}
		}
		return domain.Period{From: addPeriods(row.Day+1, length, -1), To: row.Day}
	}
	return nil
}

// resolveDateMeaning returns the DateMeaning of useDates, and the length of their period, which is zero for single days.
func (j *importJob) resolveDateMeaning(useDates []domain.Date) (meaning DateMeaning, length int, err error) {
	meaning = j.Dates
	remembered := j.history.findLatest(j.sheet.Profile.Signature, func(record domain.Import) bool { return record.DateMeaning != "" })
	if remembered != nil {
		meaning, length = cmp.Or(meaning, DateMeaning(remembered.DateMeaning)), remembered.PeriodLength
	}
	interval := getInterval(useDates)
	choices := []domain.Choice{dateChoices[DatesPeriodEnd], dateChoices[DatesPeriodStart], dateChoices[DatesDay]}
	switch {
	case meaning == "" && len(useDates) >= minSpacedDates && (interval == weekLength || interval == monthLength):
		return "", 0, domain.NewError("dates_needed", "import.dates_needed", describePeriodLength(interval), choices[0], choices[1], choices[2]).WithChoices(choices...)
	case meaning == "" || meaning == DatesDay:
		length = 0
	case len(useDates) == 1 && length == 0:
		return "", 0, domain.NewError("period_needed", "import.period_length_unknown", choicePeriod).WithChoices(choicePeriod)
	case len(useDates) == 1 || length > 0 && interval > 0 && interval%length == 0:
		// The remembered length fits.
	case interval == 0 || j.Dates == "" && interval != length:
		return "", 0, domain.NewError("dates_needed", "import.dates_irregular", dateChoices[meaning], choices[2]).WithChoices(choices...)
	default:
		length = interval
	}
	if j.Dates == "" && meaning != "" {
		j.addNote("import.dates_remembered", dateChoices[meaning])
	}
	if length != 0 {
		j.addNote("import.totals_spread", describePeriodLength(length))
	}
	return meaning, length, nil
}

// getInterval returns the period length that separates sorted dates, some of which may be missing, or zero if none does.
func getInterval(dates []domain.Date) int {
	const shortestMonth, longestMonth = 28, 31
	var gaps []int
	isSameDayOfMonth, isMonthEnd := true, true
	for index, date := range dates {
		if index > 0 {
			gaps = append(gaps, int(date-dates[index-1]))
		}
		isSameDayOfMonth = isSameDayOfMonth && getDayOfMonth(date) == getDayOfMonth(dates[0])
		isMonthEnd = isMonthEnd && getDayOfMonth(date+1) == 1
	}
	if len(gaps) == 0 {
		return 0
	}
	switch shortest, longest := slices.Min(gaps), slices.Max(gaps); {
	case shortest > longestMonth || shortest == 1:
		return 0
	case isSameDayOfMonth || isMonthEnd || shortest >= shortestMonth && shortest < longest && longest <= longestMonth:
		return monthLength
	case slices.ContainsFunc(gaps, func(gap int) bool { return gap%shortest != 0 }):
		return 0
	default:
		return shortest
	}
}

func getDayOfMonth(date domain.Date) int { return date.StartOfDay().Time().Day() }

// addPeriods returns date moved by count periods of length. A day that the target month lacks becomes the first of the next month.
func addPeriods(date domain.Date, length, count int) domain.Date {
	if length != monthLength {
		return date + domain.Date(length*count) //nolint:gosec // length is at most 31.
	}
	year, month, day := date.StartOfDay().Time().Date()
	getDate := func(months, day int) domain.Date {
		return domain.NewLocalDateTime(time.Date(year, month+time.Month(months), day, 0, 0, 0, 0, time.UTC)).Date()
	}
	return min(getDate(count, day), getDate(count+1, 1))
}

func describePeriodLength(length int) i18n.Message {
	switch length {
	case monthLength:
		return i18n.NewMessage("import.length_month")
	case weekLength:
		return i18n.NewMessage("import.length_week")
	}
	return i18n.NewMessage("import.length_days", length)
}

// spreadPeriods replaces each unmatched total with one row for each day of its period. The open days up to
// today share the quantity. The other days get none, so that identity does not depend on the calendar.
func (j *importJob) spreadPeriods(rows []*sourceRow) []*sourceRow {
	if j.record.PeriodLength == 0 && j.sheet.Period.IsZero() {
		return rows
	}
	var spread []*sourceRow
	for _, row := range rows {
		period := j.getPeriod(row)
		if period.IsZero() || row.state == stateMatched {
			spread = append(spread, row)
			continue
		}
		openDays, sharedCount := j.listOpenDays(period), 0
		for date := period.From; date <= period.To; date++ {
			day := new(*row)
			day.Period, day.Total, day.Quantity, day.Shortfall = period, row.Quantity, 0, 0
			day.Day, day.At, day.localTime, day.Flags = date, date.StartOfDay(), date.StartOfDay(), flagDateOnly
			if sharedCount < len(openDays) && openDays[sharedCount] == date {
				day.Quantity, day.Shortfall = getShare(row.Quantity, sharedCount, len(openDays)), getShare(row.Shortfall, sharedCount, len(openDays))
				sharedCount++
			}
			spread = append(spread, day)
		}
	}
	return spread
}

// listOpenDays returns the period's open days up to today, or all of those days if none is open.
func (j *importJob) listOpenDays(period domain.Period) []domain.Date {
	var all, open []domain.Date
	for date, last := period.From, min(period.To, j.Calendar.LatestDate()); date <= last; date++ {
		if all = append(all, date); j.Calendar.IsOpen(date) {
			open = append(open, date)
		}
	}
	if len(open) == 0 {
		return all
	}
	return open
}

// getShare returns the share at index of count nearly equal shares whose sum is exactly total.
// The products fit an int64, because total is at most MaxQuantity and count at most maxPeriodDays.
func getShare(total domain.Decimal, index, count int) domain.Decimal {
	return total*domain.Decimal(index+1)/domain.Decimal(count) - total*domain.Decimal(index)/domain.Decimal(count)
}
