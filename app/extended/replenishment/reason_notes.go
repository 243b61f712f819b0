package replenishment

import (
	"inventory-mcp/app/extended/domain"
	"inventory-mcp/app/extended/forecast"
	"inventory-mcp/app/extended/i18n"
)

// shortHistoryDayCount is the length of history under which a reason states that length.
const shortHistoryDayCount = 14

// sentenceList builds the text of a reason.
type sentenceList struct {
	advisor
	sentences []i18n.Message
}

// newSentences starts a reason with cause. A warning of stale data precedes it, because it may invalidate the advice.
func (a advisor) newSentences(cause i18n.Message) *sentenceList {
	list := &sentenceList{advisor: a}
	if staleDate := a.getStaleDate(); staleDate != 0 {
		list.addSentence("advice.stale", a.formatDateAdverbial(staleDate))
	}
	list.sentences = append(list.sentences, cause)
	return list
}

func (l *sentenceList) addSentence(key string, args ...any) {
	l.sentences = append(l.sentences, i18n.NewMessage(key, args...))
}

func (l *sentenceList) joinSentences() i18n.Message {
	if len(l.sentences) == 1 {
		return l.sentences[0]
	}
	return i18n.JoinSentences(l.sentences...)
}

func (l *sentenceList) addOverdueWarning() {
	if l.Overdue > 0 {
		l.addSentence("advice.overdue", l.Overdue.WithUnit(l.Item.Unit), l.formatDate(l.EarliestDue))
	}
}

// addGapWarning warns if runOutDate precedes a receipt, or suggestedArrival, which may be zero.
func (l *sentenceList) addGapWarning(runOutDate, suggestedArrival domain.Date) {
	nextDelivery := suggestedArrival
	for _, receipt := range l.Receipts {
		if receipt.Due > runOutDate && (nextDelivery <= runOutDate || receipt.Due < nextDelivery) {
			nextDelivery = receipt.Due
		}
	}
	switch {
	case runOutDate == 0 || nextDelivery <= runOutDate:
	case l.GetOnHand() == 0 && runOutDate == l.Calendar.Today:
		l.addSentence("advice.next_delivery", l.formatDate(nextDelivery))
	default:
		l.addSentence("advice.runs_out_before_delivery", l.formatDateAdverbial(runOutDate), l.formatDateAdverbial(nextDelivery))
	}
}

// addDemandNotes names what the demand through lastDate includes besides ordinary use.
func (l *sentenceList) addDemandNotes(lastDate domain.Date) {
	if !l.HasForecast() {
		return
	}
	if planned := l.GetDay(lastDate).Planned; planned > 0 {
		l.addSentence("advice.includes_planned", l.formatQuantity(planned))
	}
	if l.History.HasRecurringWaste {
		l.addSentence("advice.includes_waste")
	}
	observed, unobserved := l.listHolidays(lastDate)
	if len(observed) > 0 {
		l.addSentence("advice.holidays_observed", i18n.JoinWithAnd(observed))
	}
	if len(unobserved) > 0 {
		l.addSentence("advice.holidays_unobserved", i18n.JoinWithAnd(unobserved))
	}
}

// listHolidays returns the holidays that affect an open day from now through
// lastDate, by whether the history includes one of those days in an earlier year.
func (a advisor) listHolidays(lastDate domain.Date) (observed, unobserved []i18n.Message) {
	firstDate := a.Calendar.LastCompleteDay + 1
	for _, occurrence := range a.Calendar.ListHolidays(firstDate, lastDate) {
		isAffected, isObserved := false, false
		for date := max(firstDate, occurrence.Date+forecast.MinHolidayOffset); date <= min(lastDate, occurrence.Date+forecast.MaxHolidayOffset); date++ {
			if key := a.Calendar.GetCalendarDay(date).Holiday; key.ID == occurrence.ID && a.Calendar.IsOpen(date) {
				isAffected, isObserved = true, isObserved || a.HasObservedHoliday(key)
			}
		}
		name := i18n.NewMessage("advice.holiday", occurrence.Name, occurrence.Date.Format(domain.DateShort))
		if isObserved {
			observed = append(observed, name)
		} else if isAffected {
			unobserved = append(unobserved, name)
		}
	}
	return observed, unobserved
}

// addDataNotes states the limitations of the data. The length of the history matters only if usesHistory is true.
func (l *sentenceList) addDataNotes(usesHistory bool) {
	history := &l.History
	if l.IsStockKnown() && history.Last.Stock < 0 {
		l.addSentence("advice.negative_stock", history.Last.Stock.WithUnit(l.Item.Unit))
	}
	if history.IsInferred {
		l.addSentence("advice.use_inferred", l.formatDateAdverbial(history.Last.CountedOn))
	} else if l.HasForecast() && l.Calendar.AddOpenDays(history.RecordedThrough, 1) <= l.Calendar.LastCompleteDay {
		l.addSentence("advice.recorded_through", l.formatDate(history.RecordedThrough))
	}
	if estimatedUse := history.Last.Stock.Float() - l.GetOnHand(); l.GetEstimate().HasUnrecordedUse && estimatedUse > 0 {
		l.addSentence("advice.estimated_use", history.Last.Stock.WithUnit(l.Item.Unit), l.formatQuantity(estimatedUse))
	}
	if dayCount := l.CountSkippedDays(); dayCount > staleOpenDays && l.IsStockKnown() {
		l.addSentence("advice.skipped_days", dayCount)
	}
	if dayCount := len(history.Days); usesHistory && dayCount < shortHistoryDayCount {
		l.addSentence("advice.short_history", dayCount)
	}
}
