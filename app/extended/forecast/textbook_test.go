package forecast

import (
	"bytes"
	"encoding/csv"
	"os"
	"strconv"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"inventory-mcp/data"
)

var (
	dailyUse         = Summary{DayCount: 28, Mean: 38, StdDev: 6}
	delayedLeadTimes = NewEmpiricalLeadTimes([]int{2, 2, 3, 2, 2})
)

func readDemand(t *testing.T, name string) []Day {
	t.Helper()
	content, err := os.ReadFile("testdata/" + name)
	require.NoError(t, err)
	return parseDemand(t, content)
}

func parseDemand(t *testing.T, content []byte) []Day {
	t.Helper()
	rows, err := csv.NewReader(bytes.NewReader(content)).ReadAll()
	require.NoError(t, err)
	var days []Day
	for _, row := range rows[1:] {
		date, err := time.Parse(time.DateOnly, row[0])
		require.NoError(t, err)
		demand, err := strconv.ParseFloat(row[len(row)-1], 64)
		require.NoError(t, err)
		days = append(days, Day{Weekday: date.Weekday(), Demand: demand})
	}
	return days
}

func TestSummarize(t *testing.T) {
	assert.Equal(t, Summary{}, SummarizeTotals(nil))
	assert.Equal(t, Summary{DayCount: 1, Mean: 4}, SummarizeTotals([]float64{4}))
	assert.Equal(t, Summary{DayCount: 3, Mean: 4, StdDev: 2}, SummarizeTotals([]float64{2, 4, 6}))
}

func TestTextbookReorderPoint(t *testing.T) {
	assert.InDelta(t, 1.6449, GetServiceFactor(0.95), 0.00005)
	assert.InDelta(t, 89.96, dailyUse.GetTextbookReorderPoint(2, 0, 1.645), 0.005)

	varying := dailyUse.GetTextbookReorderPoint(delayedLeadTimes.GetMean(), delayedLeadTimes.GetStdDev(), 1.645)
	assert.InDelta(t, 17.61, (varying-38*2.2)/1.645, 0.005)
	assert.InDelta(t, 112.57, varying, 0.005)
}

func TestSimulatedShareOfShortCycles(t *testing.T) {
	fixed, varying := SimulateCycles(dailyUse, NewFixedLeadTime(2), 10_000, 1), SimulateCycles(dailyUse, delayedLeadTimes, 10_000, 1)
	assert.InDelta(t, 0.05, fixed.GetShortageRisk(89.96), 0.01)
	assert.InDelta(t, 0.24, varying.GetShortageRisk(89.96), 0.01)
	assert.InDelta(t, 0.11, varying.GetShortageRisk(112.57), 0.01)
	assert.Equal(t, fixed, SimulateCycles(dailyUse, NewFixedLeadTime(2), 10_000, 1))
	assert.NotEqual(t, fixed, SimulateCycles(dailyUse, NewFixedLeadTime(2), 10_000, 2))
}

func TestMixtureKeepsItsLevelWithLateDeliveries(t *testing.T) {
	cycles := SimulateCycles(dailyUse, delayedLeadTimes, 100_000, 1)
	for _, level := range []float64{0.9, 0.95, 0.98} {
		assert.InDelta(t, 1-level, cycles.GetShortageRisk(dailyUse.GetMixtureReorderPoint(delayedLeadTimes, level)), 0.004)
	}
}

// fixedPolicy has a constant reorder point.
type fixedPolicy float64

func (fixedPolicy) ObserveDay(Day) {}

func (p fixedPolicy) GetReorderPoint(*BacktestConfig, int) float64 { return float64(p) }

func (p fixedPolicy) GetOrderPacks(config *BacktestConfig, _ int, position float64, _ bool) int {
	return config.GetOrderPacks(position, float64(p))
}

func newPolicies() []Policy {
	return []Policy{NewMeanDemandPolicy(), NewTextbookPolicy(0.95), NewForecastPolicy(&Model{}, 0.95)}
}

func newFlourConfig(history []Day, leadDays int) *BacktestConfig {
	config := &BacktestConfig{PackSize: 25, UsualPacks: 6, ReviewDays: 1, OpeningStock: 200}
	for index, day := range append(listCalendarDays(history), newDays(leadDays+1)...) {
		config.Calendar = append(config.Calendar, ScheduledDay{CalendarDay: day, ArrivalIndex: index + leadDays})
	}
	return config
}

func TestReplayMatchesReferenceValues(t *testing.T) {
	days, batches := readDemand(t, "flour_demand_by_day.csv"), parseDemand(t, data.FlourDemandByBatch)
	for _, testCase := range []struct {
		name                                      string
		history                                   []Day
		point                                     fixedPolicy
		leadDays, shortageDayCount, deliveryCount int
		unserved, stock                           float64
	}{
		{"by eye", days, 76, 2, 10, 10, 248.3, 55.2},
		{"reorder point at the close", days, 92.51, 2, 4, 11, 54.0, 66.3},
		{"reorder point after each batch", batches, 92.51, 8, 1, 11, 21.9, 84.6},
	} {
		t.Run(testCase.name, func(t *testing.T) {
			periodsPerDay, periodIndex := len(testCase.history)/len(days), 0
			shortageDays := map[int]bool{}
			var closingStock float64
			result := ReplayPolicy(testCase.history, 0, testCase.point, newFlourConfig(testCase.history, testCase.leadDays), func(stock, unserved float64) {
				if unserved > 0 {
					shortageDays[periodIndex/periodsPerDay] = true
				}
				if periodIndex++; periodIndex%periodsPerDay == 0 {
					closingStock += stock / float64(len(days))
				}
			})
			assert.Len(t, shortageDays, testCase.shortageDayCount)
			assert.InDelta(t, testCase.unserved, result.Unserved, 0.05)
			assert.InDelta(t, testCase.stock, closingStock, 0.05)
			assert.Equal(t, testCase.deliveryCount, result.DeliveryCount)
		})
	}
}

func TestReplayDiscardsExpiredStock(t *testing.T) {
	history := newSeries(10, func(int) float64 { return 10 })
	config := newFlourConfig(history, 20)
	for index := range config.Calendar {
		config.Calendar[index].ExpiryIndex = index + 3
	}
	result := ReplayPolicy(history, 0, fixedPolicy(0), config, nil)
	assert.InDelta(t, 160, result.Expired, 1e-9)
	assert.Equal(t, 6, result.ShortageDayCount)
}

func TestOrdersAreWholePacks(t *testing.T) {
	assert.Equal(t, 4, Packaging{PackSize: 10}.GetOrderPacks(10, 50))
	assert.Equal(t, 5, Packaging{PackSize: 10}.GetOrderPacks(10, 50.001))
	assert.Equal(t, 3, Packaging{PackSize: 0.1}.GetOrderPacks(0.1, 0.4))
	assert.Equal(t, 6, Packaging{PackSize: 10, UsualPacks: 6}.GetOrderPacks(10, 50))
	assert.Zero(t, Packaging{PackSize: 10, UsualPacks: 6}.GetOrderPacks(50, 50))
}
