package domain

import (
	"math"
	"strconv"
)

// Statistic is an estimate. It keeps its precision, and is rounded only when
// formatted: to two places, or to three digits if it is below one.
type Statistic float64

// Round returns f rounded to places decimal places.
func (f Statistic) Round(places int) Statistic {
	// Formatting rounds the exact value, where scaling would round twice.
	rounded, _ := strconv.ParseFloat(strconv.FormatFloat(float64(f), 'f', places, 64), 64)
	if rounded == 0 {
		return 0 // Avoids negative zero.
	}
	return Statistic(rounded)
}

func (f Statistic) String() string {
	places := 2
	for size := math.Abs(float64(f)); size < 1 && places < 6; size *= 10 {
		places++
	}
	return strconv.FormatFloat(float64(f.Round(places)), 'f', -1, 64)
}

// JSONType returns the type's name in a JSON schema.
func (Statistic) JSONType() string { return "number" }

// MarshalJSON returns the same digits as String.
func (f Statistic) MarshalJSON() ([]byte, error) { return []byte(f.String()), nil }
