package forecast

import (
	"math"
	"math/rand/v2"
	"slices"
	"sort"
)

// Cycles holds the lead time demand of simulated order cycles, in ascending order.
type Cycles []float64

// SimulateCycles draws cycleCount cycles of independent, normally distributed days. It is deterministic for a given seed.
func SimulateCycles(dailyUse Summary, leadTimes LeadTimes, cycleCount int, seed uint64) Cycles {
	random := rand.New(rand.NewPCG(seed, 0)) //nolint:gosec // A simulation must be reproducible.
	cycles := make(Cycles, cycleCount)
	for index := range cycles {
		days := float64(leadTimes.getQuantile(random.Float64()))
		cycles[index] = max(0, dailyUse.Mean*days+dailyUse.StdDev*math.Sqrt(days)*random.NormFloat64())
	}
	slices.Sort(cycles)
	return cycles
}

// GetShortageRisk returns the share of the cycles whose demand exceeds stock.
func (c Cycles) GetShortageRisk(stock float64) float64 {
	coveredCount := sort.Search(len(c), func(index int) bool { return c[index] > stock*(1+relativeTolerance) })
	return float64(len(c)-coveredCount) / float64(len(c))
}
