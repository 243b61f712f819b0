package forecast

import (
	"math"

	"gonum.org/v1/gonum/mathext"
)

// TextbookDayCount is the length of the history that the textbook method uses.
const TextbookDayCount = 28

// Summary describes a series of daily totals.
type Summary struct {
	DayCount int
	Mean     float64
	// StdDev is the sample standard deviation, and is zero if DayCount is under 2.
	StdDev float64
}

// SummarizeTotals returns the mean and the sample standard deviation of dailyTotals.
func SummarizeTotals(dailyTotals []float64) Summary {
	summary := Summary{DayCount: len(dailyTotals)}
	if len(dailyTotals) == 0 {
		return summary
	}
	summary.Mean = sumValues(dailyTotals) / float64(len(dailyTotals))
	if len(dailyTotals) == 1 {
		return summary
	}
	var squaredDeviationSum float64
	for _, total := range dailyTotals {
		squaredDeviationSum += (total - summary.Mean) * (total - summary.Mean)
	}
	summary.StdDev = math.Sqrt(squaredDeviationSum / float64(len(dailyTotals)-1))
	return summary
}

// GetMixtureReorderPoint returns the quantile at level of the demand of independent
// days over leadTimes, with each lead time as a component of a mixture.
func (s Summary) GetMixtureReorderPoint(leadTimes LeadTimes, level float64) float64 {
	components := make([]MixtureComponent, len(leadTimes))
	for index, leadTime := range leadTimes {
		days := float64(leadTime.Days)
		components[index] = MixtureComponent{Mean: s.Mean * days, Variance: s.StdDev * s.StdDev * days, Weight: leadTime.Share}
	}
	return GetMixtureQuantile(components, level)
}

// GetTextbookReorderPoint returns d·L + z·√(L·σ² + d²·σ_L²), where L is leadDays, σ_L is leadStdDev and z is serviceFactor.
func (s Summary) GetTextbookReorderPoint(leadDays, leadStdDev, serviceFactor float64) float64 {
	return s.Mean*leadDays + serviceFactor*math.Sqrt(leadDays*s.StdDev*s.StdDev+s.Mean*s.Mean*leadStdDev*leadStdDev)
}

// GetServiceFactor returns z, the standard normal quantile at level, which is between 0 and 1.
func GetServiceFactor(level float64) float64 { return mathext.NormalQuantile(level) }

func sumValues(values []float64) float64 {
	var total float64
	for _, value := range values {
		total += value
	}
	return total
}
