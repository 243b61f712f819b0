package domain

import (
	"encoding/json/v2"
	"strings"
	"time"
)

// Weekdays is a set of days of the week: bit n stands for time.Weekday(n).
type Weekdays uint8

// EveryDay holds all seven days.
const EveryDay Weekdays = 1<<7 - 1

// With returns the set with day added.
func (w Weekdays) With(day time.Weekday) Weekdays { return w | 1<<day }

// Has reports whether day is in the set.
func (w Weekdays) Has(day time.Weekday) bool { return w&(1<<day) != 0 }

// Names returns the English three-letter names in lower case, from Monday on.
func (w Weekdays) Names() []string {
	names := []string{}
	for day := time.Monday; day <= 7; day++ {
		if w.Has(day % 7) {
			names = append(names, strings.ToLower((day % 7).String()[:3]))
		}
	}
	return names
}

func (w Weekdays) String() string { return strings.Join(w.Names(), ",") }

// MarshalJSON returns the names as an array.
func (w Weekdays) MarshalJSON() ([]byte, error) { return json.Marshal(w.Names()) }

// ParseWeekdays parses days and ranges of days, such as "mon-wed,fri,sat".
func ParseWeekdays(text string) (Weekdays, error) {
	var set Weekdays
	for part := range strings.SplitSeq(text, ",") {
		from, to, isRange := strings.Cut(part, "-")
		if !isRange {
			to = from
		}
		first, firstOK := findWeekday(from)
		last, lastOK := findWeekday(to)
		if !firstOK || !lastOK {
			return 0, NewInputError("value.not_weekdays", part)
		}
		for day := first; day != last; day = (day + 1) % 7 {
			set = set.With(day)
		}
		set = set.With(last)
	}
	return set, nil
}

func findWeekday(name string) (time.Weekday, bool) {
	name = strings.ToLower(strings.TrimSpace(name))
	for day := range time.Weekday(7) {
		if len(name) >= 2 && strings.HasPrefix(strings.ToLower(day.String()), name) {
			return day, true
		}
	}
	return 0, false
}
