// Package forecast is the mathematics of reordering: the distribution of future
// demand, and the replay of a reorder policy on a history. It has no clock and no I/O.
//
// Time is counted in open days. The caller owns the calendar.
package forecast

import "time"

// CalendarDay holds the properties of an open day that are known in advance.
type CalendarDay struct {
	Weekday time.Weekday
	Holiday HolidayKey
}

// Day is one observation of an item's demand.
type Day struct {
	CalendarDay
	// Demand is the use plus any recorded shortfall.
	Demand float64
	// IsCensored means that the stock ran out and no shortfall was recorded, so Demand is a lower bound.
	IsCensored bool
}

// Period is the sum of the point forecasts of some open days.
type Period struct {
	// DayCount is fractional if only a part of a day is included.
	DayCount float64
	Mean     float64
	// HolidayVariance is the variance that is due to the error of the holiday factors.
	HolidayVariance float64
}

// Add returns p extended by the given share of other.
func (p Period) Add(other Period, share float64) Period {
	return Period{p.DayCount + share*other.DayCount, p.Mean + share*other.Mean, p.HolidayVariance + share*other.HolidayVariance}
}

// Forecaster predicts the demand of the open days after those that it has observed.
type Forecaster interface {
	ForecastDay(day CalendarDay) Period
	// GetDistribution returns the distribution of the total demand of period.
	GetDistribution(period Period) Distribution
}

// PredictTotal returns the distribution of the total demand of days.
func PredictTotal(forecaster Forecaster, days []CalendarDay) Distribution {
	var period Period
	for _, day := range days {
		period = period.Add(forecaster.ForecastDay(day), 1)
	}
	return forecaster.GetDistribution(period)
}

func listCalendarDays(history []Day) []CalendarDay {
	days := make([]CalendarDay, len(history))
	for index, day := range history {
		days[index] = day.CalendarDay
	}
	return days
}
