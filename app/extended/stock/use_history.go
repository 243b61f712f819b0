package stock

import (
	"cmp"
	"math/bits"
	"slices"

	"inventory-mcp/app/extended/domain"
	"inventory-mcp/app/extended/forecast"
)

// UseHistoryReader reads the entries that forecasts are computed from.
type UseHistoryReader interface {
	// AppendRecentDailyBalances appends the item's daily balances up to the date through, in
	// order. They include at least those of the dayCount calendar days before the last one.
	AppendRecentDailyBalances(days []domain.DailyBalance, itemID int64, through domain.Date, dayCount int) ([]domain.DailyBalance, error)
}

const (
	// minUseDayCount is the smallest number of days with a use that determines a rate.
	minUseDayCount = 2
	// After maxImportGapDays without an import, typed uses or counts have replaced the imports.
	maxImportGapDays = 60
	// extraHistoryDays is read beyond a window, to replace its shortage days and unobserved days.
	extraHistoryDays = 365
	// Waste is recurring if it occurred on 1 in recurringWasteDivisor open days of the last recurringWasteWindow calendar days.
	recurringWasteDivisor = 5
	recurringWasteWindow  = 56
)

// DailyUse is one observation of an item's use.
type DailyUse struct {
	Date domain.Date
	// IsCensored means that the day closed with no stock, and no shortfall was recorded.
	IsCensored bool
	// EndsInterval marks the last open day before a count, if use is inferred.
	EndsInterval bool
	// Used is net of returns and of planned demand.
	Used float64
	// Shortfall is recorded demand that was not served. A positive value marks a shortage day.
	Shortfall float64
	// Wasted is zero unless waste is recurring.
	Wasted float64
}

// UseHistory is an item's recent daily use.
type UseHistory struct {
	// Days is oldest first, and is empty if use is neither recorded nor inferable.
	Days []DailyUse
	// IsInferred means that Days holds the decrease between counts, spread evenly over the open days.
	IsInferred bool
	// HasRecurringWaste means that waste, except of expired stock, is part of the demand.
	HasRecurringWaste bool
	// RecordedThrough is the last date whose use is known. It is zero if Days is empty.
	RecordedThrough domain.Date
	// Last is the item's latest daily balance, which holds its book stock.
	Last domain.DailyBalance

	balances []domain.DailyBalance
	// plannedDemand is in date order.
	plannedDemand []domain.PlannedDemand
	// buffer is the array behind Days, for reuse.
	buffer []DailyUse
}

// loadUseHistory fills history with the item's latest days, as far back as holds validDayCount days without a shortage.
func (v *View) loadUseHistory(history *UseHistory, item *domain.Item, plannedDemand []domain.PlannedDemand, validDayCount int) error {
	calendar := v.Calendar
	dayCount := validDayCount*7/max(1, bits.OnesCount8(uint8(calendar.OpenDays))) + extraHistoryDays
	balances, err := v.AppendRecentDailyBalances(history.balances[:0], item.ID, calendar.Horizon, dayCount)
	*history = UseHistory{balances: balances, plannedDemand: plannedDemand, buffer: history.buffer[:0]}
	if err != nil || len(balances) == 0 {
		return err
	}
	history.Last = balances[len(balances)-1]
	history.HasRecurringWaste = history.isWasteRecurring(calendar)
	if history.isUseUnrecorded(item.ImportedThrough) {
		history.inferDays(calendar)
		history.IsInferred, history.RecordedThrough = len(history.buffer) > 0, history.Last.CountedOn
	} else {
		history.RecordedThrough = history.findRecordedThrough(calendar, item)
		from := max(history.Last.Since, history.Last.Date-domain.Date(dayCount)) //nolint:gosec // ValidateWindow bounds dayCount.
		history.collectRecordedDays(calendar.listObservedDates(from, min(history.RecordedThrough, calendar.LastCompleteDay)))
	}
	if history.Days = takeLastValidDays(history.buffer, validDayCount); len(history.Days) == 0 {
		history.RecordedThrough = 0
	}
	return nil
}

// takeLastValidDays returns the shortest suffix of days that holds validDayCount days without a shortage, or else days.
func takeLastValidDays(days []DailyUse, validDayCount int) []DailyUse {
	if len(days) <= validDayCount {
		return days
	}
	startIndex := len(days)
	for ; startIndex > 0 && validDayCount > 0; startIndex-- {
		if days[startIndex-1].Shortfall == 0 {
			validDayCount--
		}
	}
	return days[startIndex:]
}

// findRecordedThrough returns the last date whose use is recorded. For an imported item, that is the
// last date that an import or its own use covers. For any other, it is the shop's last observed date.
func (h *UseHistory) findRecordedThrough(calendar *BusinessCalendar, item *domain.Item) domain.Date {
	switch {
	case item.ImportedThrough != 0:
		return min(h.extendImportedThrough(item.ImportedThrough), calendar.Today)
	case calendar.RecordsUseDaily:
		return calendar.UseDates[len(calendar.UseDates)-1]
	}
	return min(max(calendar.LastCompleteDay, h.Last.LastUsedOn), calendar.Today)
}

// extendImportedThrough returns the date of the last use after importedThrough. It returns importedThrough if those
// uses total under minTypedUseShare of the imported rate: they are then an extra, and not the record of their days.
func (h *UseHistory) extendImportedThrough(importedThrough domain.Date) domain.Date {
	const minTypedUseShare = 0.25
	windowStart := max(importedThrough-DefaultWindow, min(h.Last.Since, importedThrough)-1)
	lastUseDate := importedThrough
	var importedUse, typedUse float64
	balances := h.listBalancesAfter(windowStart)
	for index := range balances {
		if balance := &balances[index]; balance.Date <= importedThrough {
			importedUse += balance.Used.Float()
		} else if balance.HasUse {
			typedUse, lastUseDate = typedUse+(balance.Used+balance.Shortfall).Float(), balance.Date
		}
	}
	gapDays := lastUseDate - importedThrough
	if gapDays <= maxImportGapDays && typedUse < minTypedUseShare*importedUse*float64(gapDays)/float64(importedThrough-windowStart) {
		return importedThrough
	}
	return lastUseDate
}

// CountSkippedDays returns the open days of the last DefaultWindow calendar days, since the
// item's last count, on which no use of any item is recorded. They may be a missing import.
func (p *Projection) CountSkippedDays() int {
	history := &p.History
	after := max(history.RecordedThrough-DefaultWindow, history.Last.CountedOn, history.Last.Since)
	if history.IsInferred || !p.Calendar.RecordsUseDaily || after >= history.RecordedThrough {
		return 0
	}
	return p.Calendar.CountOpenDays(after, history.RecordedThrough) - len(p.Calendar.listObservedDates(after+1, history.RecordedThrough))
}

func (h *UseHistory) isWasteRecurring(calendar *BusinessCalendar) bool {
	windowStart, wasteDayCount := calendar.LastCompleteDay-recurringWasteWindow, 0
	for _, balance := range h.listBalancesAfter(windowStart) {
		if balance.Wasted > balance.WastedExpired && balance.Date <= calendar.LastCompleteDay {
			wasteDayCount++
		}
	}
	return wasteDayCount > 0 && wasteDayCount*recurringWasteDivisor >= calendar.CountOpenDays(windowStart, calendar.LastCompleteDay)
}

func (h *UseHistory) listBalancesAfter(date domain.Date) []domain.DailyBalance {
	startIndex := len(h.balances)
	for startIndex > 0 && h.balances[startIndex-1].Date > date {
		startIndex--
	}
	return h.balances[startIndex:]
}

// getRecurringWaste returns the waste in balance that counts as demand.
func (h *UseHistory) getRecurringWaste(balance *domain.DailyBalance) float64 {
	if !h.HasRecurringWaste {
		return 0
	}
	return (balance.Wasted - balance.WastedExpired).Float()
}

// sumPlannedDemand returns the planned demand of the dates in the interval (after, through].
func (h *UseHistory) sumPlannedDemand(after, through domain.Date) (total float64) {
	if len(h.plannedDemand) == 0 {
		return 0
	}
	index, _ := slices.BinarySearchFunc(h.plannedDemand, after+1, func(demand domain.PlannedDemand, date domain.Date) int {
		return cmp.Compare(demand.Date, date)
	})
	for ; index < len(h.plannedDemand) && h.plannedDemand[index].Date <= through; index++ {
		total += h.plannedDemand[index].Quantity.Float()
	}
	return total
}

// collectRecordedDays appends one observation for each of dates to h.buffer.
func (h *UseHistory) collectRecordedDays(dates []domain.Date) {
	closing, nextIndex := &domain.DailyBalance{}, 0
	for _, date := range dates {
		for ; nextIndex < len(h.balances) && h.balances[nextIndex].Date <= date; nextIndex++ {
			closing = &h.balances[nextIndex]
		}
		day := DailyUse{Date: date}
		if closing.Date == date {
			used, planned := closing.GetNetUse().Float(), h.sumPlannedDemand(date-1, date)
			day.Used, day.Wasted = max(0, used-planned), h.getRecurringWaste(closing)
			if closing.Shortfall > 0 {
				day.Shortfall = max(0, closing.Shortfall.Float()-max(0, planned-used))
			}
		}
		day.IsCensored = closing.Known && closing.Stock == 0 && day.Shortfall == 0
		h.buffer = append(h.buffer, day)
	}
}

// SummarizeUse returns the statistics of the last dayCount days without a shortage.
// isSufficient is false if there are fewer than MinWindow of them.
func (h *UseHistory) SummarizeUse(dayCount int) (summary forecast.Summary, isSufficient bool) {
	totals := make([]float64, 0, DefaultWindow)
	for _, day := range takeLastValidDays(h.Days, dayCount) {
		if day.Shortfall == 0 {
			totals = append(totals, day.Used)
		}
	}
	if len(totals) < MinWindow {
		return forecast.Summary{}, false
	}
	return forecast.SummarizeTotals(totals), true
}

// ToObservation returns the day as an observation of demand.
func (d *DailyUse) ToObservation(calendar *BusinessCalendar) forecast.Day {
	return forecast.Day{CalendarDay: calendar.GetCalendarDay(d.Date), Demand: d.Used + d.Shortfall + d.Wasted, IsCensored: d.IsCensored}
}
