package forecast

import "time"

const weekdayCount = 7

var uniformIndices = [weekdayCount]float64{1, 1, 1, 1, 1, 1, 1}

// weekdayProfile holds exponentially weighted statistics for each weekday.
type weekdayProfile struct {
	weight, mean [weekdayCount]float64
	// totalDemand and totalWeight are over all weekdays.
	totalDemand, totalWeight float64
}

// addDay records an observation, and returns the mean demand of all days.
func (p *weekdayProfile) addDay(weekday time.Weekday, demand float64) float64 {
	for index := range p.weight {
		p.weight[index] *= longDecay
	}
	p.weight[weekday]++
	p.mean[weekday] += (demand - p.mean[weekday]) / p.weight[weekday]
	p.totalDemand = longDecay*p.totalDemand + demand
	p.totalWeight = longDecay*p.totalWeight + 1
	return p.totalDemand / p.totalWeight
}

// computeIndices sets indices to each weekday's demand relative to dailyMean. Each is shrunk
// toward 1 by the ratio of noiseVariance to the variance between the weekdays.
func (p *weekdayProfile) computeIndices(indices *[weekdayCount]float64, dailyMean, noiseVariance float64) {
	var observedCount, squaredDeviationSum float64
	for index, weight := range &p.weight {
		if weight > 0 {
			deviation := p.mean[index] - dailyMean
			squaredDeviationSum += weight * deviation * deviation
			observedCount++
		}
	}
	*indices = uniformIndices
	signalVariance := (squaredDeviationSum/max(observedCount-1, 1) - noiseVariance/2) * observedCount / p.totalWeight
	if signalVariance <= 0 {
		return
	}
	for index, weight := range &p.weight {
		if weight > 0 {
			signal := signalVariance * weight
			if indices[index] += (p.mean[index] - dailyMean) * signal / (dailyMean * (signal + noiseVariance)); indices[index] < minWeekdayIndex {
				indices[index] = minWeekdayIndex
			}
		}
	}
}

// smoothedLevel is an exponentially weighted mean of demand, divided by the weekday indices.
type smoothedLevel struct{ demandSum, indexSum, value, squaredErrorSum float64 }

func (l *smoothedLevel) addError(demand, weekdayIndex float64) {
	residual := demand - weekdayIndex*l.value
	l.squaredErrorSum = selectionDecay*l.squaredErrorSum + residual*residual
}

func (l *smoothedLevel) addDay(demand, weekdayIndex, decay float64) {
	l.demandSum = decay*l.demandSum + demand
	l.indexSum = decay*l.indexSum + weekdayIndex
	l.value = l.demandSum / l.indexSum
}

// blendLevels weights the two levels by the eighth power of their inverse recent errors.
// That selects fast after a shift in demand, and slow while demand is stationary.
func blendLevels(fast, slow *smoothedLevel) float64 {
	fastShare := fastPriorShare
	if fast.squaredErrorSum > 0 && slow.squaredErrorSum > 0 {
		odds := fast.squaredErrorSum / slow.squaredErrorSum
		for range 3 {
			odds *= odds
		}
		fastShare = fastPriorShare / (fastPriorShare + (1-fastPriorShare)*odds)
	}
	return fastShare*fast.value + (1-fastShare)*slow.value
}
