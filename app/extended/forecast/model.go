package forecast

import (
	"math"
	"time"
)

// Each decay is the factor by which the weight of an observation falls with each later one.
const (
	longDecay      = 0.995 // the weekday profile and the forecast errors
	slowDecay      = 0.99
	fastDecay      = 0.8
	selectionDecay = 0.97 // the errors that select between the fast and the slow level
	fastPriorShare = 0.3

	// Squared errors are scaled by the forecast plus this share of the daily
	// mean, so that a weekday with almost no demand still has a variance.
	varianceFloorShare = 0.25
	// Until errors over a whole horizon are measured, each further day adds
	// this share to the daily variance, because errors are autocorrelated.
	priorAutocorrelation = 0.15
	// The measured errors of a horizon have half the weight after this many horizons.
	priorHorizonCount = 4
	// Forecasts from fewer observations than this are not scored.
	firstScoredOrigin = 3
	minWeekdayIndex   = 0.05

	// Errors from few days with demand understate the variance. It is multiplied by
	// 1 + smallSampleInflation × (1/days − 1/largeSampleDayCount), and by at least 1.
	smallSampleInflation = 8
	largeSampleDayCount  = 28.0
	// priorRelativeVariance is a day's variance relative to its squared mean, until a week has been observed.
	priorRelativeVariance = 0.5

	// A day without stock is censored only for an item that has closed at least this
	// many days with stock. Any other item is bought when it is needed.
	minStockedDayCount = 3
)

// Model is the Forecaster of an item whose daily use is recorded. It learns a level, a weekday
// profile, holiday factors and its own errors. The zero value is ready to use. It is not safe for
// concurrent use, because GetDistribution updates the error statistics.
type Model struct {
	profile         weekdayProfile
	holidays        holidayEffects
	fast, slow      smoothedLevel
	dailyErrors     errorStatistics
	state           modelState
	demandDayCount  float64
	stockedDayCount int
	isFractional    bool
	observations    []observation
	horizons        []horizonErrors
}

// modelState is sufficient for a point forecast of an ordinary day.
type modelState struct {
	level, dailyMean float64
	indices          [weekdayCount]float64
}

// observation holds the state before its day, so that a forecast of any horizon can be scored later without look-ahead.
type observation struct {
	prior   modelState
	weekday time.Weekday
	// demand excludes the effect of a holiday.
	demand float64
}

// errorStatistics holds exponentially weighted sums of squared errors, of their scales and of their count.
type errorStatistics struct{ squaredErrorSum, scaleSum, count float64 }

func (s *errorStatistics) addError(residual, scale float64) {
	s.squaredErrorSum = longDecay*s.squaredErrorSum + residual*residual
	s.scaleSum = longDecay*s.scaleSum + scale
	s.count = longDecay*s.count + 1
}

func (s *errorStatistics) getVariancePerScale() float64 {
	if s.scaleSum == 0 {
		return 0
	}
	return s.squaredErrorSum / s.scaleSum
}

func (s *errorStatistics) getMeanSquaredError() float64 { return s.squaredErrorSum / max(s.count, 1) }

// Reset returns the model to its zero state, and keeps its buffers.
func (m *Model) Reset() {
	*m = Model{observations: m.observations[:0], horizons: m.horizons[:0], holidays: holidayEffects{byKey: m.holidays.byKey[:0]}}
}

// ObserveDay updates the model with the next open day.
func (m *Model) ObserveDay(day Day) {
	isCensored := day.IsCensored && m.stockedDayCount >= minStockedDayCount
	if day.IsCensored && day.Demand == 0 && (isCensored || len(m.observations) == 0) {
		return // A day with no stock to sell holds no information on demand.
	}
	if !day.IsCensored {
		m.stockedDayCount++
	}
	m.isFractional = m.isFractional || day.Demand != math.Trunc(day.Demand)
	if len(m.observations) == 0 {
		m.state.indices = uniformIndices
	}
	weekdayIndex := m.state.indices[day.Weekday]
	baseline, factor := m.state.level*weekdayIndex, 1.0
	if day.Holiday.ID != 0 {
		factor, _ = m.holidays.estimateFactor(day.Holiday, m.dailyErrors.getMeanSquaredError())
	}
	demand := day.Demand
	if isCensored {
		demand = max(demand, baseline*factor)
	}
	if day.Holiday.ID != 0 && len(m.observations) >= weekdayCount {
		m.holidays.addDay(day.Holiday, demand, baseline)
		demand = max(0, baseline+holidayResidualShare*(demand-baseline*factor)/max(factor, 1))
	}
	m.observations = append(m.observations, observation{m.state, day.Weekday, demand})
	if demand > 0 {
		m.demandDayCount++
	}

	if m.state.dailyMean > 0 {
		m.dailyErrors.addError(demand-baseline, baseline+varianceFloorShare*m.state.dailyMean)
		m.fast.addError(demand, weekdayIndex)
		m.slow.addError(demand, weekdayIndex)
	}
	m.state.dailyMean = m.profile.addDay(day.Weekday, demand)
	if len(m.observations) >= weekdayCount && m.dailyErrors.count > 0 {
		m.profile.computeIndices(&m.state.indices, m.state.dailyMean, m.dailyErrors.getMeanSquaredError())
	}
	m.fast.addDay(demand, m.state.indices[day.Weekday], fastDecay)
	m.slow.addDay(demand, m.state.indices[day.Weekday], slowDecay)
	m.state.level = blendLevels(&m.fast, &m.slow)
}

// HasObservedHoliday reports whether the history holds a day with key.
func (m *Model) HasObservedHoliday(key HolidayKey) bool { return m.holidays.findTotal(key) != nil }

// ForecastDay returns the level times the day's weekday index and holiday factor.
func (m *Model) ForecastDay(day CalendarDay) Period {
	baseline := m.state.level * m.state.indices[day.Weekday]
	if day.Holiday.ID == 0 {
		return Period{DayCount: 1, Mean: baseline}
	}
	factor, variance := m.holidays.estimateFactor(day.Holiday, m.dailyErrors.getMeanSquaredError())
	return Period{DayCount: 1, Mean: baseline * factor, HolidayVariance: baseline * baseline * variance}
}

// GetDistribution takes the variance from the model's past errors over a horizon of the period's length.
func (m *Model) GetDistribution(period Period) Distribution {
	if period.DayCount <= 0 {
		return Distribution{}
	}
	horizon := max(1, math.Ceil(period.DayCount-relativeTolerance))
	measured := m.measureErrors(int(horizon))
	measuredShare := measured.count / (measured.count + priorHorizonCount*horizon)
	priorVariance := m.dailyErrors.getVariancePerScale() * (1 + priorAutocorrelation*(horizon-1))
	inflation := 1 + smallSampleInflation*max(0, 1/max(m.demandDayCount, 1)-1/largeSampleDayCount)
	scale := period.Mean + varianceFloorShare*m.state.dailyMean*period.DayCount
	variance := inflation * scale * ((1-measuredShare)*priorVariance + measuredShare*measured.getVariancePerScale())
	// Two equal observations must not give a variance of zero.
	levelVariance := priorRelativeVariance * max(0, 1/float64(max(len(m.observations), 1))-1.0/weekdayCount) * period.Mean * period.Mean
	return Distribution{Mean: period.Mean, Variance: variance + levelVariance + period.HolidayVariance, IsInteger: !m.isFractional}
}

// horizonErrors scores the forecasts of dayCount days, with a window that slides over the observations.
type horizonErrors struct {
	dayCount int
	// endIndex is that of the first observation that has not entered the window.
	endIndex      int
	weekdayCounts [weekdayCount]float64
	demandSum     float64
	errors        errorStatistics
}

// measureErrors is incremental, so a call after each observation costs as much in total as one call at the end.
func (m *Model) measureErrors(dayCount int) errorStatistics {
	window := m.getHorizonErrors(dayCount)
	for ; window.endIndex < len(m.observations); window.endIndex++ {
		last := &m.observations[window.endIndex]
		window.weekdayCounts[last.weekday]++
		window.demandSum += last.demand
		originIndex := window.endIndex - dayCount + 1
		if originIndex < 0 {
			continue
		}
		first := &m.observations[originIndex]
		var mean float64
		for weekday, count := range &window.weekdayCounts {
			mean += count * first.prior.indices[weekday]
		}
		mean *= first.prior.level
		if scale := mean + varianceFloorShare*first.prior.dailyMean*float64(dayCount); originIndex >= firstScoredOrigin && scale > 0 {
			window.errors.addError(window.demandSum-mean, scale)
		}
		window.weekdayCounts[first.weekday]--
		window.demandSum -= first.demand
	}
	return window.errors
}

func (m *Model) getHorizonErrors(dayCount int) *horizonErrors {
	for index := range m.horizons {
		if m.horizons[index].dayCount == dayCount {
			return &m.horizons[index]
		}
	}
	m.horizons = append(m.horizons, horizonErrors{dayCount: dayCount})
	return &m.horizons[len(m.horizons)-1]
}
