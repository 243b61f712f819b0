package reports

import (
	"cmp"
	"math"
)

// SortKey is the order of a report's rows.
type SortKey string

// The sort keys. The first four put the largest first, and the last three the smallest or earliest.
// An unknown value sorts last, except that an item that was never used is the earliest.
const (
	SortByValue       SortKey = "value"
	SortByUsed        SortKey = "used"
	SortByWasted      SortKey = "wasted"
	SortByReceived    SortKey = "received"
	SortByDaysOfCover SortKey = "days_of_cover"
	SortByLastUsed    SortKey = "last_used"
	SortByExpiry      SortKey = "expires"
)

// SortKeys lists every sort key, the default first.
var SortKeys = []SortKey{SortByValue, SortByUsed, SortByWasted, SortByReceived, SortByDaysOfCover, SortByLastUsed, SortByExpiry}

func (key SortKey) compareRows(a, b Row) int {
	switch key {
	case SortByUsed:
		return cmp.Compare(b.Used, a.Used)
	case SortByWasted:
		return cmp.Compare(b.Wasted, a.Wasted)
	case SortByReceived:
		return cmp.Compare(b.Received, a.Received)
	case SortByDaysOfCover:
		return cmp.Compare(getValueOr(a.DaysOfCover, math.MaxFloat64), getValueOr(b.DaysOfCover, math.MaxFloat64))
	case SortByLastUsed:
		return cmp.Compare(a.LastUsed, b.LastUsed)
	case SortByExpiry:
		return cmp.Compare(cmp.Or(a.Expires, math.MaxInt32), cmp.Or(b.Expires, math.MaxInt32))
	default:
		return cmp.Compare(getValueOr(b.Value, math.MinInt64), getValueOr(a.Value, math.MinInt64))
	}
}

func getValueOr[T any](pointer *T, fallback T) T {
	if pointer == nil {
		return fallback
	}
	return *pointer
}
