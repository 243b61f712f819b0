package forecast

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"
)

func newSeries(days int, demand func(t int) float64) []Day {
	history := make([]Day, days)
	for t := range history {
		history[t] = Day{Weekday: time.Weekday(t % 7), Demand: demand(t)}
	}
	return history
}

// newDays returns dayCount consecutive days from a Sunday on.
func newDays(dayCount int) []CalendarDay {
	return listCalendarDays(newSeries(dayCount, func(int) float64 { return 0 }))
}

func trainModel(history []Day) *Model {
	var model Model
	for _, day := range history {
		model.ObserveDay(day)
	}
	return &model
}

func newRandom() *rand.Rand { return rand.New(rand.NewPCG(1, 2)) } //nolint:gosec // Test data must be reproducible.

func TestModelMatchesReferenceValues(t *testing.T) {
	demand := PredictTotal(trainModel(readDemand(t, "flour_demand_by_day.csv")), []CalendarDay{{Weekday: time.Saturday}, {Weekday: time.Monday}, {Weekday: time.Tuesday}})
	assert.InDelta(t, 121.250180, demand.Mean, 1e-6)
	assert.InDelta(t, 208.658025, demand.Variance, 1e-6)
	levelOfRoundedFactor := (1 + math.Erf(1.6449/math.Sqrt2)) / 2
	assert.InDelta(t, 145.946568, demand.GetQuantile(levelOfRoundedFactor), 1e-6)
	assert.InDelta(t, 0.95, demand.GetProbability(demand.GetQuantile(0.95)), 0.0005)
}

func TestModelLearnsWeekdayProfile(t *testing.T) {
	model := trainModel(newSeries(55, func(t int) float64 {
		if time.Weekday(t%7) == time.Saturday {
			return 80
		}
		return 30
	}))
	saturday := PredictTotal(model, []CalendarDay{{Weekday: time.Saturday}})
	assert.InDelta(t, 20, saturday.GetExpectedShortfall(60), 3)
	assert.Less(t, saturday.GetProbability(60), 0.1)
	assert.InDelta(t, 30, PredictTotal(model, []CalendarDay{{Weekday: time.Monday}}).Mean, 2)
}

func TestCensoredDaysDoNotLowerForecast(t *testing.T) {
	model := trainModel(newSeries(28, func(int) float64 { return 10 }))
	for weekday := range time.Weekday(7) {
		model.ObserveDay(Day{Weekday: weekday, Demand: 1, IsCensored: true})
	}
	assert.InDelta(t, 10, PredictTotal(model, []CalendarDay{{Weekday: time.Sunday}}).Mean, 1e-9)
}

func TestDaysWithoutStockAreSkipped(t *testing.T) {
	history := newSeries(14, func(t int) float64 { return float64(5 + t*t%9) })
	model := trainModel(history)
	for _, day := range newSeries(63, func(int) float64 { return 0 }) {
		day.IsCensored = true
		model.ObserveDay(day)
	}
	assert.Equal(t, PredictTotal(trainModel(history), newDays(3)), PredictTotal(model, newDays(3)))
}

func TestUnstockedItemIsNotCensored(t *testing.T) {
	history := newSeries(70, func(t int) float64 { return float64(14 * (1 - min(t%7, 1))) })
	for i := range history {
		history[i].IsCensored = true
	}
	assert.InDelta(t, 14, PredictTotal(trainModel(history), newDays(7)).Mean, 3)
}

func TestIntegerDemandGivesIntegerQuantiles(t *testing.T) {
	random := newRandom()
	model := trainModel(newSeries(200, func(int) float64 { return float64(random.IntN(3)) }))
	point := GetMixtureQuantile([]MixtureComponent{
		{Distribution: PredictTotal(model, newDays(3)), Weight: 0.75}, {Distribution: PredictTotal(model, newDays(6)), Weight: 0.25},
	}, 0.95)
	assert.InDelta(t, math.Round(point), point, 0)

	demand := PredictTotal(model, newDays(3))
	assert.GreaterOrEqual(t, demand.GetProbability(demand.GetQuantile(0.95)), 0.95)
	assert.Less(t, demand.GetProbability(demand.GetQuantile(0.95)-1), 0.95)
	assert.InDelta(t, 1, Distribution{Mean: 0.01, Variance: 0.01, IsInteger: true}.GetQuantile(0.95), 0)
}

func TestHolidayFactorIsLearnedFromOneYear(t *testing.T) {
	random := newRandom()
	peak := CalendarDay{Holiday: HolidayKey{ID: 1}}
	for trueFactor, tolerance := range map[float64]float64{1: 0.1, 3: 0.3, 0: 0.1} {
		history := newSeries(400, func(int) float64 { return 100 * (1 + 0.1*random.NormFloat64()) })
		history[100].Holiday, history[100].Demand = peak.Holiday, 100*trueFactor
		model := trainModel(history)
		assert.InDelta(t, trueFactor, model.ForecastDay(peak).Mean/model.ForecastDay(CalendarDay{}).Mean, tolerance)
		assert.True(t, model.HasObservedHoliday(peak.Holiday))
		assert.False(t, model.HasObservedHoliday(HolidayKey{ID: 1, Offset: 1}))
	}
}

func TestTwoEqualDaysHavePositiveVariance(t *testing.T) {
	getConstantDemand := func(int) float64 { return 10 }
	assert.Greater(t, PredictTotal(trainModel(newSeries(2, getConstantDemand)), newDays(3)).GetQuantile(0.95), 45.0)
	assert.InDelta(t, 30, PredictTotal(trainModel(newSeries(7, getConstantDemand)), newDays(3)).GetQuantile(0.95), 0)
}

func TestGammaOfShapeOneIsExponential(t *testing.T) {
	demand := Distribution{Mean: 10, Variance: 100}
	assert.InDelta(t, 1-math.Exp(-2), demand.GetProbability(20), 1e-12)
	assert.InDelta(t, 10*math.Exp(-2), demand.GetExpectedShortfall(20), 1e-12)
	assert.InEpsilon(t, -10*math.Log(0.05), demand.GetQuantile(0.95), 0.01)
}

func TestCoverageIsCalibratedOnGeneratedDemand(t *testing.T) {
	random := newRandom()
	weekdayFactors := [7]float64{0.5, 0.8, 0.8, 0.9, 1, 1.3, 1.7}
	drawNoise := func(size float64) float64 { return math.Exp(size * random.NormFloat64()) }
	for _, testCase := range []struct {
		name   string
		demand func(t int) float64
	}{
		{"steady", func(int) float64 { return 40 * drawNoise(0.2) }},
		{"weekly", func(t int) float64 { return 40 * weekdayFactors[t%7] * drawNoise(0.3) }},
		{"seasonal", func(t int) float64 { return (40 + 15*math.Sin(float64(t)/58)) * weekdayFactors[t%7] * drawNoise(0.3) }},
		{"lumpy", func(int) float64 { return float64(random.IntN(4)/3) * 10 * drawNoise(0.7) }},
	} {
		t.Run(testCase.name, func(t *testing.T) {
			var scorecard Scorecard
			for range 20 {
				scorecard.AddHistory(newSeries(420, testCase.demand))
			}
			score := scorecard.GetScore()
			assert.Less(t, *score.Loss, 1.0)
			assert.GreaterOrEqual(t, score.ShortHistoryCoverage, 0.92)
			for _, coverage := range score.Coverage {
				assert.InDelta(t, coverage.Level, coverage.Forecast, 0.03)
			}
		})
	}
}

func TestScorecardSkipsShortAndZeroHistories(t *testing.T) {
	var scorecard Scorecard
	scorecard.AddHistory(nil)
	scorecard.AddHistory(newSeries(30, func(int) float64 { return 1 }))
	scorecard.AddHistory(newSeries(100, func(int) float64 { return 0 }))
	assert.Equal(t, Score{}, scorecard.GetScore())
	scorecard.AddHistory(newSeries(100, func(int) float64 { return 0.1 }))
	assert.Nil(t, scorecard.GetScore().Loss, "no error to compare with")
}

func TestRateQuantileIsCalibrated(t *testing.T) {
	assert.InDelta(t, 7, EstimateRate([]Interval{{DayCount: 10, Use: 70}}).DailyMean, 1e-9)
	assert.Equal(t, Distribution{}, PredictTotal(EstimateRate(nil), newDays(3)))

	random := newRandom()
	drawUse := func(dayCount int) (total float64) {
		for range dayCount {
			total += 10 * random.ExpFloat64()
		}
		return total
	}
	const trialCount = 4000
	for _, horizon := range []int{4, 14} {
		var coveredCount float64
		for range trialCount {
			intervals := make([]Interval, 1+random.IntN(12))
			for index := range intervals {
				intervals[index] = Interval{7, drawUse(7)}
			}
			if drawUse(horizon) <= PredictTotal(EstimateRate(intervals), newDays(horizon)).GetQuantile(0.95) {
				coveredCount++
			}
		}
		assert.InDelta(t, 0.95, coveredCount/trialCount, 0.025)
	}
}

func drawHistory(t *rapid.T) []Day {
	quantity := rapid.OneOf(rapid.Just(0.0), rapid.Just(1e9), rapid.Just(1e-6), rapid.Float64Range(0.01, 100))
	demands := rapid.SliceOfN(quantity, 1, 90).Draw(t, "demand")
	return newSeries(len(demands), func(t int) float64 { return demands[t] })
}

func TestForecastIsValidForAnyHistory(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		history, days := drawHistory(t), newDays(rapid.IntRange(1, 30).Draw(t, "horizon"))
		var incrementalModel Model
		for _, day := range history {
			incrementalModel.ObserveDay(day)
			PredictTotal(&incrementalModel, days)
		}
		demand := PredictTotal(trainModel(history), days)
		require.Equal(t, demand, PredictTotal(&incrementalModel, days))
		require.GreaterOrEqual(t, demand.GetQuantile(0.9), 0.0)
		require.LessOrEqual(t, demand.GetQuantile(0.9), demand.GetQuantile(0.98))
		stock := rapid.Float64Range(0, 2).Draw(t, "stock") * demand.Mean
		require.InDelta(t, 0.5, demand.GetProbability(stock), 0.5)
		require.GreaterOrEqual(t, demand.GetExpectedShortfall(stock), (demand.Mean-stock)-1e-6*demand.Mean)
	})
}

func TestReplayHasNoLookAhead(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		history := drawHistory(t)
		changedIndex := rapid.IntRange(0, len(history)-1).Draw(t, "changed index")
		changedHistory := slices.Clone(history)
		changedHistory[changedIndex].Demand += 500
		listClosingStocks := func(history []Day, policy Policy) (stocks []float64) {
			ReplayPolicy(history, 0, policy, newFlourConfig(history, 2), func(stock, _ float64) { stocks = append(stocks, stock) })
			return stocks[:changedIndex]
		}
		otherPolicies := newPolicies()
		for index, policy := range newPolicies() {
			require.Equal(t, listClosingStocks(history, policy), listClosingStocks(changedHistory, otherPolicies[index]))
		}
	})
}

func BenchmarkYearOfHistory(b *testing.B) {
	random := newRandom()
	history, days := newSeries(365, func(t int) float64 { return float64(10+t%7) * random.ExpFloat64() }), newDays(3)
	var model Model
	for b.Loop() {
		model.Reset()
		for _, day := range history {
			model.ObserveDay(day)
		}
		PredictTotal(&model, days).GetQuantile(0.95)
	}
}
