package forecast

import "slices"

// FirstScoredDay is the number of days that a method observes before it is scored.
const FirstScoredDay = 56

// MinScoredDayCount is the shortest history that has room for every horizon.
const MinScoredDayCount = FirstScoredDay + 7

var (
	scoredHorizons = [...]int{2, 3, 5, 7}
	scoredLevels   = [...]float64{0.90, 0.95, 0.98}
)

const (
	// referenceLevel is the service level at which short histories and holidays are scored.
	referenceLevel = 0.95
	// maxHolidayHorizon is the longest horizon that is scored around holidays.
	maxHolidayHorizon = 3
)

// Scorecard compares the forecast with the textbook method. On each day, both give
// a reorder point from the earlier days only. The zero value is ready to use.
type Scorecard struct {
	itemCount, forecastCount                  int
	forecast, textbook                        methodTotals
	shortHistoryCoveredCount                  int
	holidayForecastCount, holidayCoveredCount int
}

type methodTotals struct {
	loss         [len(scoredHorizons)]float64
	coveredCount [len(scoredLevels)]int
}

// addForecast adds the pinball loss, relative to dailyMean. The true quantile minimizes that loss.
func (t *methodTotals) addForecast(horizonIndex, levelIndex int, reorderPoint, actual, dailyMean float64) {
	t.coveredCount[levelIndex] += countIfCovered(reorderPoint, actual)
	residual := (actual - reorderPoint) / dailyMean
	t.loss[horizonIndex] += max(scoredLevels[levelIndex]*residual, (scoredLevels[levelIndex]-1)*residual)
}

func countIfCovered(reorderPoint, actual float64) int {
	if actual <= reorderPoint*(1+relativeTolerance) {
		return 1
	}
	return 0
}

// AddHistory scores one item, unless it has no demand or fewer than MinScoredDayCount days.
func (s *Scorecard) AddHistory(history []Day) {
	demands := make([]float64, len(history))
	for index, day := range history {
		demands[index] = day.Demand
	}
	dailyMean := sumValues(demands) / float64(len(demands))
	if len(history) < MinScoredDayCount || dailyMean == 0 {
		return
	}
	s.itemCount++
	calendar := listCalendarDays(history)
	var model, shortHistoryModel Model
	for _, day := range history[:FirstScoredDay] {
		model.ObserveDay(day)
	}
	for origin := FirstScoredDay; origin < len(history); origin++ {
		summary := SummarizeTotals(demands[origin-TextbookDayCount : origin])
		shortHistoryModel.Reset()
		for _, day := range history[origin-TextbookDayCount : origin] {
			shortHistoryModel.ObserveDay(day)
		}
		for horizonIndex, horizon := range scoredHorizons {
			if origin+horizon > len(history) {
				break
			}
			days := calendar[origin : origin+horizon]
			actual, demand := sumValues(demands[origin:origin+horizon]), PredictTotal(&model, days)
			s.forecastCount++
			for levelIndex, level := range scoredLevels {
				serviceFactor := GetServiceFactor(level)
				s.forecast.addForecast(horizonIndex, levelIndex, demand.getQuantileAt(serviceFactor), actual, dailyMean)
				s.textbook.addForecast(horizonIndex, levelIndex, summary.GetTextbookReorderPoint(float64(horizon), 0, serviceFactor), actual, dailyMean)
			}
			s.shortHistoryCoveredCount += countIfCovered(PredictTotal(&shortHistoryModel, days).GetQuantile(referenceLevel), actual)
			if horizon <= maxHolidayHorizon && slices.ContainsFunc(days, func(day CalendarDay) bool { return day.Holiday.ID != 0 }) {
				s.holidayForecastCount++
				s.holidayCoveredCount += countIfCovered(demand.GetQuantile(referenceLevel), actual)
			}
		}
		model.ObserveDay(history[origin])
	}
}

// Score is the result of a Scorecard.
type Score struct {
	Items     int `json:"items"`
	Forecasts int `json:"forecasts"`
	// Loss is the forecast's pinball loss divided by the textbook's, averaged
	// over the horizons. It is nil if the textbook's loss is zero.
	Loss     *float64   `json:"loss,omitempty"`
	Coverage []Coverage `json:"coverage"`
	// ShortHistoryCoverage is the forecast's coverage at 0.95 from the last 28 days alone.
	ShortHistoryCoverage float64 `json:"coverage_with_28_days"`
	// HolidayCoverage is the coverage at 0.95 of the horizons of two and three days that
	// include a day around a holiday. It is nil if there is no such horizon.
	HolidayCoverage *float64 `json:"coverage_around_holidays,omitempty"`
}

// Coverage is the share of the reorder points at Level that covered the demand.
type Coverage struct {
	Level    float64 `json:"service_level"`
	Forecast float64 `json:"forecast"`
	Textbook float64 `json:"textbook"`
}

// GetScore returns the result for the histories added so far.
func (s *Scorecard) GetScore() Score {
	score := Score{Items: s.itemCount, Forecasts: s.forecastCount}
	if s.forecastCount == 0 {
		return score
	}
	getShare := func(count int) float64 { return float64(count) / float64(s.forecastCount) }
	score.ShortHistoryCoverage = getShare(s.shortHistoryCoveredCount)
	for index, level := range scoredLevels {
		score.Coverage = append(score.Coverage, Coverage{level, getShare(s.forecast.coveredCount[index]), getShare(s.textbook.coveredCount[index])})
	}
	if s.holidayForecastCount > 0 {
		score.HolidayCoverage = new(float64(s.holidayCoveredCount) / float64(s.holidayForecastCount))
	}
	var loss float64
	for index, textbookLoss := range s.textbook.loss {
		if textbookLoss < relativeTolerance*float64(s.forecastCount) {
			return score
		}
		loss += s.forecast.loss[index] / textbookLoss / float64(len(scoredHorizons))
	}
	score.Loss = &loss
	return score
}

// AddScorecard adds the histories that other has scored.
func (s *Scorecard) AddScorecard(other *Scorecard) {
	s.itemCount, s.forecastCount = s.itemCount+other.itemCount, s.forecastCount+other.forecastCount
	s.shortHistoryCoveredCount += other.shortHistoryCoveredCount
	s.holidayForecastCount += other.holidayForecastCount
	s.holidayCoveredCount += other.holidayCoveredCount
	s.forecast.addTotals(&other.forecast)
	s.textbook.addTotals(&other.textbook)
}

func (t *methodTotals) addTotals(other *methodTotals) {
	for index, loss := range other.loss {
		t.loss[index] += loss
	}
	for index, count := range other.coveredCount {
		t.coveredCount[index] += count
	}
}
