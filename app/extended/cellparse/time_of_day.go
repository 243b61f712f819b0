package cellparse

import (
	"math"
	"regexp"
	"strconv"
	"strings"

	"inventory-mcp/app/extended/domain"
)

const secondsPerDay = 24 * 60 * 60

// ParseTimeOfDay returns the time in text as seconds from midnight. If hasZone
// is true, they count from midnight UTC, and may fall outside that day.
func ParseTimeOfDay(text string) (secondOfDay domain.LocalDateTime, hasZone bool, err error) {
	if secondOfDay, hasZone, ok := parseTime(punctuationReplacer.Replace(text)); ok {
		return secondOfDay, hasZone, nil
	}
	// A spreadsheet stores a time as a fraction of a day, with or without the day.
	if days, err := strconv.ParseFloat(text, 64); err == nil && (days >= 0 && days < 1 || days > 25569 && days < 99999) {
		return min(domain.LocalDateTime(math.Round(math.Mod(days, 1)*secondsPerDay)), secondsPerDay-1), false, nil
	}
	if date, ok := parseCalendarDate(text, DMY); ok && !date.UTC {
		return date.At % secondsPerDay, false, nil
	}
	return 0, false, domain.NewInputError("cell.not_a_time", TruncateText(text))
}

func parseTime(text string) (secondOfDay domain.LocalDateTime, hasZone, ok bool) {
	hour, rest, ok := cutTwoDigits(text, 23)
	rest, hasColon := strings.CutPrefix(rest, ":")
	minute, rest, minuteOK := cutTwoDigits(rest, 59)
	if !ok || !hasColon || !minuteOK {
		return 0, false, false
	}
	second := 0
	if after, found := strings.CutPrefix(rest, ":"); found {
		if second, rest, ok = cutTwoDigits(after, 59); !ok {
			return 0, false, false
		}
		if strings.HasPrefix(rest, ".") || strings.HasPrefix(rest, ",") {
			rest = strings.TrimLeft(rest[1:], "0123456789")
		}
	}
	offset := 0
	if rest != "" {
		rest = strings.ToLower(strings.ReplaceAll(strings.ReplaceAll(rest, " ", ""), ".", ""))
		if am, pm := strings.HasPrefix(rest, "am"), strings.HasPrefix(rest, "pm"); am || pm {
			if am && hour > 12 {
				return 0, false, false
			}
			if hour, rest = hour%12, rest[2:]; pm {
				hour += 12
			}
		}
		offset, hasZone, ok = parseZone(rest)
	}
	return domain.LocalDateTime((hour*60+minute-offset)*60 + second), hasZone, ok
}

// cutTwoDigits parses the one or two digits at the start of text.
func cutTwoDigits(text string, maxValue int) (value int, rest string, ok bool) {
	i := 0
	for ; i < len(text) && i < 2 && isDigit(text[i]); i++ {
		value = value*10 + int(text[i]-'0')
	}
	return value, text[i:], i > 0 && value <= maxValue
}

var zoneOffsetPattern = regexp.MustCompile(`^(?:utc|gmt)?([-+])([01]?\d):?([0-5]\d)?(?:\(.*\))?$`)

// parseZone returns the offset east of UTC. It rejects abbreviations such as CST, which are ambiguous.
func parseZone(text string) (minutes int, hasZone, ok bool) {
	switch text {
	case "", "h", "hs", "hrs", "uhr":
		return 0, false, true
	case "z", "utc", "gmt":
		return 0, true, true
	}
	match := zoneOffsetPattern.FindStringSubmatch(text)
	if match == nil {
		return 0, false, false
	}
	hours, _ := strconv.Atoi(match[1] + match[2])
	minutes, _ = strconv.Atoi(match[1] + "0" + match[3])
	return hours*60 + minutes, true, true
}
