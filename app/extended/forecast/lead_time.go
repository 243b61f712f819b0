package forecast

import (
	"maps"
	"math"
	"slices"
)

// LeadTime is one lead time in open days, with its share of the deliveries.
type LeadTime struct {
	Days  int
	Share float64
}

// LeadTimes is a discrete distribution, shortest first. The shares sum to 1.
type LeadTimes []LeadTime

// NewFixedLeadTime returns the distribution with the single value days.
func NewFixedLeadTime(days int) LeadTimes { return LeadTimes{{days, 1}} }

// NewDelayedLeadTimes returns the distribution in which lateShare of the deliveries take days + 1.
func NewDelayedLeadTimes(days int, lateShare float64) LeadTimes {
	return slices.DeleteFunc(LeadTimes{{days, 1 - lateShare}, {days + 1, lateShare}}, func(l LeadTime) bool { return l.Share == 0 })
}

// NewEmpiricalLeadTimes returns the empirical distribution of samples.
func NewEmpiricalLeadTimes(samples []int) LeadTimes {
	counts := map[int]float64{}
	for _, days := range samples {
		counts[days]++
	}
	var leadTimes LeadTimes
	for _, days := range slices.Sorted(maps.Keys(counts)) {
		leadTimes = append(leadTimes, LeadTime{days, counts[days] / float64(len(samples))})
	}
	return leadTimes
}

// GetMean returns the mean in open days.
func (l LeadTimes) GetMean() float64 {
	var mean float64
	for _, leadTime := range l {
		mean += leadTime.Share * float64(leadTime.Days)
	}
	return mean
}

// GetStdDev returns the standard deviation in open days.
func (l LeadTimes) GetStdDev() float64 {
	mean := l.GetMean()
	var variance float64
	for _, leadTime := range l {
		deviation := float64(leadTime.Days) - mean
		variance += leadTime.Share * deviation * deviation
	}
	return math.Sqrt(variance)
}

// GetMedian returns the upper median in open days.
func (l LeadTimes) GetMedian() int { return l.getQuantile(0.5) }

// GetMaximum returns the longest lead time in open days.
func (l LeadTimes) GetMaximum() int { return l[len(l)-1].Days }

func (l LeadTimes) getQuantile(level float64) int {
	for _, leadTime := range l {
		if level -= leadTime.Share; level < 0 {
			return leadTime.Days
		}
	}
	return l.GetMaximum()
}
