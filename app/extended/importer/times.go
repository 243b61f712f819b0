package importer

import (
	"maps"
	"slices"

	"inventory-mcp/app/extended/domain"
)

// fileDates summarizes the dates of a movements file, on the shop's clock.
type fileDates struct {
	first, last domain.Date
	// uses are the distinct dates of the uses, in order. lastUse also covers returns and cancelled sales.
	uses    []domain.Date
	lastUse domain.Date
}

// scanDates refuses rows dated after today, and sets the file's time range and precision.
func (j *importJob) scanDates() fileDates {
	dates, useDates := fileDates{first: domain.LastDate}, map[domain.Date]bool{}
	latestDate, lastUseDate := j.Calendar.LatestDate(), domain.Date(0)
	j.matcher.firstTime, j.fileFlags = domain.MaxDateTime, flagNoSeconds
	for _, list := range []*domain.MovementList{&j.sheet.Movements, &j.sheet.Voided} {
		isVoided := list == &j.sheet.Voided
		for _, row := range list.All() {
			localTime := domain.TimeInput{At: row.At, UTC: row.UTC}.In(j.Calendar.Zone)
			date := localTime.Date()
			if !row.DateOnly || row.ID != 0 {
				j.matcher.firstTime, j.matcher.lastTime = min(j.matcher.firstTime, localTime), max(j.matcher.lastTime, localTime)
			}
			if localTime%60 != 0 {
				j.fileFlags = 0
			}
			// A period may end after today. Its total is then spread over the days so far.
			if startDate := min(date, j.sheet.Period.From); !isVoided && date > latestDate && (startDate == 0 || startDate > latestDate || row.Kind == domain.KindCount) {
				j.rowErrors.Add(int(row.Row), domain.FieldDate.NewError("value.date_after_today", date, latestDate))
			}
			dates.first, dates.last = min(dates.first, date), max(dates.last, date)
			if row.Kind == domain.KindUse || row.Kind == domain.KindReturn {
				dates.lastUse = max(dates.lastUse, date)
			}
			if row.Kind == domain.KindUse && !isVoided && row.Day != lastUseDate {
				lastUseDate, useDates[row.Day] = row.Day, true
			}
		}
	}
	dates.uses = slices.Sorted(maps.Keys(useDates))
	return dates
}

// getDefaultTime returns the time of a row that has only a date.
func (j *importJob) getDefaultTime(kind domain.Kind, date domain.Date) domain.LocalDateTime {
	// A stopped clock hides later days, but does not move their entries.
	if date > j.now.Date() {
		return kind.GetDefaultTime(date, domain.MaxDateTime)
	}
	return kind.GetDefaultTime(date, j.now)
}

// assignTimes sets the localTime of an item's rows that have no time of day.
func (j *importJob) assignTimes(rows []*sourceRow) error {
	var countDays map[domain.Date]bool
	for _, row := range rows {
		if !row.hasTime() {
			if row.localTime = j.getDefaultTime(row.Kind, row.Day); row.Kind == domain.KindCount {
				if countDays == nil {
					countDays = map[domain.Date]bool{}
				}
				countDays[row.Day] = true
			}
		}
	}
	if countDays == nil {
		return nil
	}
	untimed := filterRows(rows, func(row *sourceRow) bool { return !row.hasTime() && row.state != stateVoided && countDays[row.Day] })
	_, rowsByDay := groupRows(untimed, func(row *sourceRow) domain.Date { return row.Day })
	for _, dayRows := range rowsByDay {
		if err := j.keepFileOrder(dayRows); err != nil {
			return err
		}
	}
	return nil
}

// keepFileOrder gives ascending times to the untimed rows of a day that has an untimed count. Only a
// count in the last row closes the day. A count is one second apart from its neighbors, so that a row
// which a later import replaces or reinstates, and which then has a higher ID, stays on its side of the count.
func (j *importJob) keepFileOrder(rows []*sourceRow) error {
	if !slices.ContainsFunc(rows, func(row *sourceRow) bool { return row.state == stateUnmatched }) {
		return nil
	}
	for index, row := range rows {
		isCount := row.Kind == domain.KindCount
		if isCount && index < len(rows)-1 {
			row.localTime = row.Day.StartOfDay()
		}
		if index > 0 {
			earliest := rows[index-1].localTime
			if isCount || rows[index-1].Kind == domain.KindCount {
				earliest++
			}
			row.localTime = min(max(row.localTime, earliest), row.Day.EndOfDay())
		}
		if isCount && row.state == stateMatched {
			entry, _, err := j.Journal.GetEntry(row.EntryID)
			if err != nil {
				return err
			}
			row.localTime = entry.At
		}
	}
	return nil
}
