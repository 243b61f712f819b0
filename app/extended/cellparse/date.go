package cellparse

import (
	"math"
	"regexp"
	"strconv"
	"strings"
	"time"

	"golang.org/x/text/width"

	"inventory-mcp/app/extended/domain"
)

// DateOrder is the order of a date's parts. The empty value means unknown.
type DateOrder string

// The orders of day, month and year.
const (
	DMY DateOrder = "dmy"
	MDY DateOrder = "mdy"
	YMD DateOrder = "ymd"
)

// Date is a parsed date cell.
type Date struct {
	domain.TimeInput
	// Day is the calendar day as written, before a zone offset is applied.
	Day domain.Date
	// DetectedOrder is DMY or MDY if the text is valid in only that order.
	DetectedOrder DateOrder
	// Ambiguous reports whether DMY and MDY give different valid days.
	Ambiguous bool
	// YearFirst is the day that a date with a two-digit year gives as YMD, or zero.
	YearFirst domain.Date
}

// ParseDate parses a date with an optional time and zone. assumed applies only to
// ambiguous text such as 03/04/2026. epoch1904 selects the epoch of serial numbers.
func ParseDate(text string, assumed DateOrder, epoch1904 bool) (Date, error) {
	const maxLength = 100
	var date Date
	ok := len(text) <= maxLength
	if ok {
		if date, ok = parseSerialDate(text, epoch1904); ok {
			date.Day = date.At.Date()
		} else {
			date, ok = parseCalendarDate(text, assumed)
		}
	}
	if !ok {
		return Date{}, domain.NewInputError("cell.not_a_date", TruncateText(text))
	}
	return date, date.At.Date().Validate()
}

// parseSerialDate parses a spreadsheet's serial number or a Unix time.
func parseSerialDate(text string, epoch1904 bool) (Date, bool) {
	const unixSecondDigits, unixMilliDigits = 10, 13
	// Serial numbers have five digits until the year 2173. A larger number is more likely a date such as 260403.
	const minSerial, maxSerial = 10_000, 110_000
	whole, fraction, _ := strings.Cut(strings.Replace(text, ",", ".", 1), ".")
	if !IsAllDigits(whole) || fraction != "" && !IsAllDigits(fraction) {
		return Date{}, false
	}
	value, _ := strconv.ParseFloat(whole+"."+fraction, 64)
	switch {
	case minSerial <= value && value < maxSerial && whole[0] != '0':
		unixEpoch := 25569.0
		if epoch1904 {
			unixEpoch = 24107
		}
		at := domain.LocalDateTime(math.Round((value - unixEpoch) * secondsPerDay))
		return Date{At: at, DateOnly: at%secondsPerDay == 0}, true
	case len(whole) == unixSecondDigits:
		return Date{At: domain.LocalDateTime(value), UTC: true}, true
	case len(whole) == unixMilliDigits:
		return Date{At: domain.LocalDateTime(value / 1000), UTC: true}, true
	}
	return Date{}, false
}

// datePart is a number in a date. Its digitCount is zero for a month's name.
type datePart struct {
	value, digitCount int
}

func (p datePart) isMonthName() bool { return p.digitCount == 0 }

func parseCalendarDate(text string, assumed DateOrder) (Date, bool) {
	if strings.ContainsFunc(text, func(r rune) bool { return r > 127 }) {
		text = kanjiTimeReplacer.Replace(punctuationReplacer.Replace(domain.RemoveAccents(width.Fold.String(text))))
	}
	day, timeText := cutTime(text)
	parts, ok := splitDateParts(day)
	if !ok {
		return Date{}, false
	}
	date, ok := resolveDate(parts, assumed)
	if date.DateOnly = timeText == ""; !ok || date.DateOnly {
		return date, ok
	}
	secondOfDay, hasZone, ok := parseTime(timeText)
	date.At, date.UTC = date.At+secondOfDay, hasZone
	return date, ok
}

var (
	kanjiTimeReplacer = strings.NewReplacer("時", ":", "分", "", "秒", "")
	// trailingYearPattern matches the end of "Mon Apr 3 10:00:00 2026", as C and Java print it.
	trailingYearPattern = regexp.MustCompile(`^(.*) (\d{4})$`)
)

// cutTime splits text before the hour that precedes its first colon.
func cutTime(text string) (day, timeText string) {
	colonIndex := strings.IndexByte(text, ':')
	if colonIndex < 0 {
		return text, ""
	}
	start := colonIndex
	for start > 0 && isDigit(text[start-1]) {
		start--
	}
	day, timeText = text[:start], text[start:]
	if len(timeText) > len("00:00:00") && timeText[len(timeText)-5] == ' ' {
		if match := trailingYearPattern.FindStringSubmatch(timeText); match != nil {
			return day + match[2], match[1]
		}
	}
	return day, timeText
}

// splitDateParts returns the three parts of a date. It ignores punctuation, weekdays and words such as "de" and "th".
func splitDateParts(text string) (parts [3]datePart, ok bool) {
	var found [4]datePart
	count := 0
	for i := 0; i < len(text); {
		start := i
		var next datePart
		switch c := text[i]; {
		case isDigit(c):
			for ; i < len(text) && isDigit(text[i]) && i-start <= 8; i++ {
				next.value = next.value*10 + int(text[i]-'0')
			}
			next.digitCount = i - start
		case isLetter(c):
			for i < len(text) && isLetter(text[i]) {
				i++
			}
			month, known := monthsByWord[strings.ToLower(text[start:i])]
			if !known {
				return parts, false
			}
			if next.value = month; month == 0 {
				continue
			}
		default:
			i++
			continue
		}
		if count == len(found) {
			return parts, false
		}
		found[count] = next
		count++
	}
	switch first := found[0]; {
	case count == 1 && first.digitCount == 8:
		return [3]datePart{{first.value / 10000, 4}, {first.value / 100 % 100, 2}, {first.value % 100, 2}}, true
	case count == 4 && first == datePart{value: int(time.March)}: // "mar" is also Tuesday, in Spanish and French.
		return [3]datePart(found[1:]), true
	}
	return [3]datePart(found[:3]), count == 3
}

func isLetter(c byte) bool { return 'a' <= c|0x20 && c|0x20 <= 'z' }

func resolveDate(parts [3]datePart, assumed DateOrder) (date Date, ok bool) {
	first, second, third := parts[0], parts[1], parts[2]
	var day domain.Date
	switch {
	case first.digitCount == 4 || assumed == YMD && third.digitCount == 2 && !first.isMonthName():
		day, ok = buildDate(first, second, third)
	case first.isMonthName():
		day, ok = buildDate(third, first, second)
	case second.isMonthName():
		day, ok = buildDate(third, second, first)
	default:
		dayFirst, fitsDMY := buildDate(third, second, first)
		monthFirst, fitsMDY := buildDate(third, first, second)
		day, ok = dayFirst, fitsDMY || fitsMDY
		switch {
		case !fitsMDY:
			date.DetectedOrder = DMY
		case !fitsDMY:
			date.DetectedOrder, day = MDY, monthFirst
		case dayFirst != monthFirst:
			if date.Ambiguous = true; assumed == MDY {
				day = monthFirst
			}
		}
		if yearFirst, fits := buildDate(first, second, third); fits {
			date.YearFirst = yearFirst
		}
	}
	date.At, date.Day = day.StartOfDay(), day
	return date, ok
}

func buildDate(year, month, day datePart) (domain.Date, bool) {
	if year.digitCount != 2 && year.digitCount != 4 || month.digitCount > 2 || day.digitCount > 2 || day.isMonthName() {
		return 0, false
	}
	if year.digitCount == 2 {
		if year.value += 1900; year.value < 1971 {
			year.value += 100
		}
	}
	t := time.Date(year.value, time.Month(month.value), day.value, 0, 0, 0, 0, time.UTC)
	return domain.NewLocalDateTime(t).Date(), month.value >= 1 && month.value <= 12 && t.Day() == day.value
}

// monthsByWord maps a month's name to its number, and a word that a date may contain but does not need to zero.
var monthsByWord = func() map[string]int {
	words := map[string]int{}
	for month, names := range []string{
		`t at de del of the st nd rd th er a as um le den
		mon tue tues wed thu thur thurs fri sat sun monday tuesday wednesday thursday friday saturday sunday
		lun mie jue vie sab dom lunes martes miercoles jueves viernes sabado domingo
		seg ter qua qui sex segunda terca quarta quinta sexta feira
		mer jeu ven sam dim lundi mardi mercredi jeudi vendredi samedi dimanche
		mo di mi do fr sa so montag dienstag mittwoch donnerstag freitag samstag sonntag`,
		"jan january ene enero janeiro janv janvier januar janner",
		"feb february febrero fev fevereiro fevr fevrier februar",
		"mar march marzo marco mars marz mrz",
		"apr april abr abril avr avril",
		"may mayo mai maio",
		"jun june junio junho juin juni",
		"jul july julio julho juil juillet juli",
		"aug august ago agosto aout",
		"sep sept september septiembre set setiembre setembro septembre",
		"oct october octubre out outubro octobre okt oktober",
		"nov november noviembre novembro novembre",
		"dec december dic diciembre dez dezembro decembre dezember",
	} {
		for name := range strings.FieldsSeq(names) {
			words[name] = month
		}
	}
	return words
}()
