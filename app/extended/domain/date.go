package domain

import (
	"cmp"
	"strings"
	"time"
)

// Date is a day on the shop's calendar, counted from 1 January 1970.
// Zero means no date.
type Date int32

// LocalDateTime is a time on the shop's wall clock, in seconds from the start of
// Date zero. It has no zone, so an entry keeps its day wherever it is read.
type LocalDateTime int64

const secondsPerDay = 24 * 60 * 60

// FirstDate (1971-01-01) and LastDate (2199-12-31) bound every date.
const (
	FirstDate Date = 365
	LastDate  Date = 84005
)

// NewLocalDateTime returns the wall-clock time of t, in t's own zone.
func NewLocalDateTime(t time.Time) LocalDateTime {
	_, offset := t.Zone()
	return LocalDateTime(t.Unix() + int64(offset))
}

// Time returns the same wall-clock time in UTC.
func (m LocalDateTime) Time() time.Time { return time.Unix(int64(m), 0).UTC() }

// Date returns the date of m.
func (m LocalDateTime) Date() Date { return Date(m / secondsPerDay) } //nolint:gosec // Years have four digits.

// String omits the time of day at midnight.
func (m LocalDateTime) String() string {
	if m%secondsPerDay == 0 {
		return m.Date().String()
	}
	return m.Time().Format(time.DateTime)
}

// JSONType returns the type's name in a JSON schema.
func (LocalDateTime) JSONType() string { return "string" }

// MarshalText returns the same text as String.
func (m LocalDateTime) MarshalText() ([]byte, error) { return []byte(m.String()), nil }

// UnmarshalText parses the format of String.
func (m *LocalDateTime) UnmarshalText(text []byte) error {
	input, err := ParseTimeInput(string(text))
	*m = input.At
	return err
}

// ParseDate parses YYYY-MM-DD.
func ParseDate(text string) (Date, error) {
	day, err := time.Parse(time.DateOnly, strings.TrimSpace(text))
	if err != nil {
		return 0, NewInputError("value.not_a_date", text)
	}
	date := NewLocalDateTime(day).Date()
	return date, date.Validate()
}

// Validate returns an error for a date outside FirstDate to LastDate.
func (d Date) Validate() error {
	if d < FirstDate || d > LastDate {
		return NewInputError("value.date_out_of_range", d)
	}
	return nil
}

// StartOfDay returns the first second of the day.
func (d Date) StartOfDay() LocalDateTime { return LocalDateTime(d) * secondsPerDay }

// EndOfDay returns the last second of the day.
func (d Date) EndOfDay() LocalDateTime { return (d + 1).StartOfDay() - 1 }

// Weekday returns the day of the week. Date zero was a Thursday.
func (d Date) Weekday() time.Weekday { return (time.Weekday(d) + time.Thursday) % 7 }

func (d Date) String() string { return d.StartOfDay().Time().Format(time.DateOnly) }

// JSONType returns the type's name in a JSON schema.
func (Date) JSONType() string { return "string" }

// MarshalText returns YYYY-MM-DD.
func (d Date) MarshalText() ([]byte, error) { return []byte(d.String()), nil }

// UnmarshalText parses YYYY-MM-DD.
func (d *Date) UnmarshalText(text []byte) (err error) {
	*d, err = ParseDate(string(text))
	return err
}

// TimeInput is a time as a user entered it. The zero value means now.
type TimeInput struct {
	At LocalDateTime
	// UTC is true if the input had a zone offset. At is then in UTC.
	UTC bool
	// DateOnly is true if the input had no time of day.
	DateOnly bool
}

// In returns the wall-clock time in zone.
func (w TimeInput) In(zone *time.Location) LocalDateTime {
	if w.UTC {
		return NewLocalDateTime(w.At.Time().In(zone))
	}
	return w.At
}

// ParseTimeInput parses an ISO date with an optional time and zone. Empty text means now.
func ParseTimeInput(text string) (TimeInput, error) {
	iso := strings.Replace(strings.TrimSpace(text), " ", "T", 1)
	if iso == "" {
		return TimeInput{}, nil
	}
	for _, layout := range []string{time.DateOnly, "2006-01-02T15:04", "2006-01-02T15:04:05", "2006-01-02T15:04Z07:00", time.RFC3339} {
		if t, err := time.Parse(layout, iso); err == nil {
			input := TimeInput{At: NewLocalDateTime(t.UTC()), UTC: strings.Contains(layout, "Z"), DateOnly: layout == time.DateOnly}
			return input, input.At.Date().Validate()
		}
	}
	return TimeInput{}, NewInputError("value.not_a_time", text)
}

// ParseDateList parses comma-separated dates, where FROM..TO is a range of at most a year.
func ParseDateList(text string) (dates []Date, _ error) {
	const maxRangeDays = 366
	for part := range strings.SplitSeq(text, ",") {
		firstText, lastText, isRange := strings.Cut(part, "..")
		if !isRange {
			lastText = firstText
		}
		first, firstErr := ParseDate(firstText)
		last, lastErr := ParseDate(lastText)
		if err := cmp.Or(firstErr, lastErr); err != nil {
			return nil, err
		}
		if last < first || last-first > maxRangeDays {
			return nil, NewInputError("value.date_range")
		}
		for date := first; date <= last; date++ {
			dates = append(dates, date)
		}
	}
	return dates, nil
}
