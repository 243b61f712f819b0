package forecast

// The days from MinHolidayOffset to MaxHolidayOffset around a public holiday have their own demand factors.
const (
	MinHolidayOffset = -2
	MaxHolidayOffset = 1
)

const (
	// factorPriorVariance is the prior variance of a holiday factor.
	factorPriorVariance = 0.02
	// factorRelativeVariance is the variance of a factor relative to its squared distance from 1.
	factorRelativeVariance = 0.25
	// An observed ratio overrides the prior if it differs from it by more than this many standard errors.
	significantStandardErrors = 3
	// holidayResidualShare is the share of a forecast error around a holiday that updates the level and the weekday profile.
	holidayResidualShare = 0.7
	maxHolidayFactor     = 4
)

// HolidayKey identifies a day on or around a public holiday. The zero value is an ordinary day.
type HolidayKey struct {
	// ID is positive, and is the same for a holiday in every year.
	ID int16
	// Offset is the number of calendar days since the holiday.
	Offset int16
}

// holidayTotal compares the demand of the days with one key to their forecasts without a factor.
type holidayTotal struct {
	key                        HolidayKey
	demand, baseline, dayCount float64
}

// holidayEffects learns the factors by which holidays multiply one item's demand.
type holidayEffects struct {
	byOffset [MaxHolidayOffset - MinHolidayOffset + 1]holidayTotal
	byKey    []holidayTotal
}

// findTotal returns nil if no day with key has been observed.
func (e *holidayEffects) findTotal(key HolidayKey) *holidayTotal {
	for index := range e.byKey {
		if e.byKey[index].key == key {
			return &e.byKey[index]
		}
	}
	return nil
}

func (e *holidayEffects) addDay(key HolidayKey, demand, baseline float64) {
	if e.findTotal(key) == nil {
		e.byKey = append(e.byKey, holidayTotal{key: key})
	}
	for _, total := range []*holidayTotal{&e.byOffset[key.Offset-MinHolidayOffset], e.findTotal(key)} {
		total.demand += demand
		total.baseline += baseline
		total.dayCount++
	}
}

// estimateFactor returns the factor for key and its variance. It starts from 1, and updates
// that with all holidays' days at the same offset, and then with this holiday's.
// The variance is doubled for a key that has never been observed.
func (e *holidayEffects) estimateFactor(key HolidayKey, noiseVariance float64) (factor, variance float64) {
	factor = e.byOffset[key.Offset-MinHolidayOffset].updateFactor(1, noiseVariance)
	total := e.findTotal(key)
	if total != nil {
		factor = total.updateFactor(factor, noiseVariance)
	}
	variance = factorPriorVariance + factorRelativeVariance*(factor-1)*(factor-1)
	if total == nil {
		variance *= 2
	}
	return factor, variance
}

// updateFactor moves prior toward the observed ratio of demand to baseline. The
// step grows with the precision of the ratio, and with any significant difference.
func (t *holidayTotal) updateFactor(prior, noiseVariance float64) float64 {
	if t.baseline <= 0 {
		return prior
	}
	difference := min(t.demand/t.baseline, maxHolidayFactor) - prior
	samplingVariance := noiseVariance * t.dayCount / (t.baseline * t.baseline)
	signalVariance := factorPriorVariance + max(0, difference*difference-significantStandardErrors*significantStandardErrors*samplingVariance)
	return prior + difference*signalVariance/(signalVariance+samplingVariance)
}
