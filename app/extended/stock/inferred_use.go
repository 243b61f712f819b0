package stock

import (
	"inventory-mcp/app/extended/domain"
	"inventory-mcp/app/extended/forecast"
)

// countWindowDays is the number of calendar days whose counts decide whether use is recorded.
const countWindowDays = 90

// isUseUnrecorded reports whether the counts show more use than the entries do.
// It takes two such counts, because one may only correct a wrong entry.
func (h *UseHistory) isUseUnrecorded(importedThrough domain.Date) bool {
	last := &h.Last
	if last.UseDayCount < minUseDayCount || last.CountedOn < last.Date-countWindowDays || last.CountedOn == last.Since {
		return last.UseDayCount < minUseDayCount
	}
	var recordedUse, excessShrinkage float64
	excessCount := 0
	balances := h.listBalancesAfter(last.Date - countWindowDays - 1)
	for index := range balances {
		balance := &balances[index]
		// A later count finds the use that the next import will record.
		if balance.Date > importedThrough && last.Date-importedThrough <= maxImportGapDays {
			break
		}
		if recordedUse += balance.Used.Float(); balance.CountedOn == balance.Date {
			if balance.Shrinkage.Float() > recordedUse {
				excessCount++
			}
			excessShrinkage, recordedUse = excessShrinkage+balance.Shrinkage.Float()-recordedUse, 0
		}
	}
	return excessCount >= 2 && excessShrinkage > 0
}

// inferDays appends the open days between the item's counts to h.buffer, unless no count found a decrease.
func (h *UseHistory) inferDays(calendar *BusinessCalendar) {
	// intervalStart is the last date on which the stock was observed.
	var intervalStart domain.Date
	var used, wasted float64
	hasShrinkage := false
	for index := range h.balances {
		balance := &h.balances[index]
		isCounted := balance.CountedOn == balance.Date
		if intervalStart == 0 {
			if isCounted || balance.Known && balance.Date == balance.Since {
				intervalStart = balance.Date
			}
			continue
		}
		used += (balance.Used - balance.Returned + balance.Shrinkage).Float()
		wasted += h.getRecurringWaste(balance)
		if !isCounted {
			continue
		}
		openDayCount := float64(calendar.CountOpenDays(intervalStart, balance.Date))
		if openDayCount == 0 {
			continue
		}
		// A negative use means that a receipt was not recorded, so the interval is omitted.
		if used >= 0 {
			dailyUse := max(0, used-h.sumPlannedDemand(intervalStart, balance.Date)) / openDayCount
			for date := intervalStart + 1; date <= balance.Date; date++ {
				if calendar.IsOpen(date) {
					h.buffer = append(h.buffer, DailyUse{Date: date, Used: dailyUse, Wasted: wasted / openDayCount})
				}
			}
			h.buffer[len(h.buffer)-1].EndsInterval = true
		}
		hasShrinkage = hasShrinkage || balance.Shrinkage > 0
		intervalStart, used, wasted = balance.Date, 0, 0
	}
	if !hasShrinkage {
		h.buffer = h.buffer[:0]
	}
}

// listIntervals returns the totals from which the days were inferred.
func (h *UseHistory) listIntervals() (intervals []forecast.Interval) {
	var interval forecast.Interval
	for _, day := range h.Days {
		interval.DayCount++
		interval.Use += day.Used + day.Wasted
		if day.EndsInterval {
			intervals, interval = append(intervals, interval), forecast.Interval{}
		}
	}
	return intervals
}

// CountObservations returns the number of independent observations: days, or intervals if use is inferred.
func (h *UseHistory) CountObservations() int {
	if h.IsInferred {
		return len(h.listIntervals())
	}
	return len(h.Days)
}
