package forecast

import (
	"math"
	"slices"
)

// Interval is the total use between two counts.
type Interval struct {
	DayCount int
	Use      float64
}

// Rate is the Forecaster of an item whose use is known only from counts.
type Rate struct {
	DailyMean, DailyVariance float64
	weightedDayCount         float64
}

// priorIntervalCount is the weight of the prior that a day's standard deviation
// equals its mean. One or two intervals cannot show the variance.
const priorIntervalCount = 1

// EstimateRate estimates daily use from intervals, oldest first, with more weight on the recent
// ones. It works on the totals, because spreading each over its days would understate the variance.
func EstimateRate(intervals []Interval) Rate {
	weights := make([]float64, len(intervals))
	var rate Rate
	var ageDays int
	for index, interval := range slices.Backward(intervals) {
		weights[index] = math.Pow(slowDecay*slowDecay, float64(ageDays))
		rate.DailyMean += weights[index] * interval.Use
		rate.weightedDayCount += weights[index] * float64(interval.DayCount)
		ageDays += interval.DayCount
	}
	if rate.weightedDayCount == 0 {
		return Rate{}
	}
	rate.DailyMean /= rate.weightedDayCount
	var squaredErrorSum, weightSum float64
	for index, interval := range intervals {
		if interval.DayCount > 0 {
			residual := interval.Use - rate.DailyMean*float64(interval.DayCount)
			squaredErrorSum += weights[index] * residual * residual / float64(interval.DayCount)
			weightSum += weights[index]
		}
	}
	rate.DailyVariance = (squaredErrorSum + priorIntervalCount*rate.DailyMean*rate.DailyMean) / (weightSum - 1 + priorIntervalCount)
	return rate
}

// ForecastDay returns the same mean for every day.
func (r Rate) ForecastDay(CalendarDay) Period { return Period{DayCount: 1, Mean: r.DailyMean} }

// GetDistribution includes the estimation error of DailyMean in the variance.
func (r Rate) GetDistribution(period Period) Distribution {
	if r.weightedDayCount == 0 {
		return Distribution{}
	}
	return Distribution{Mean: period.Mean, Variance: r.DailyVariance * period.DayCount * (1 + period.DayCount/r.weightedDayCount)}
}
