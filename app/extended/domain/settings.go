package domain

import (
	_ "embed"
	"strings"
	"time"

	"inventory-mcp/app/extended/i18n"
)

// Settings describe the shop.
type Settings struct {
	// TimeZone is an IANA name, or empty for the computer's zone.
	TimeZone string   `json:"time_zone"`
	OpenDays Weekdays `json:"open_days"`
	// OpenDaysSetByOwner is true once the owner has chosen OpenDays. Imports then do not change them.
	OpenDaysSetByOwner bool `json:"open_days_set_by_owner"`
	// ClosedDates are sorted.
	ClosedDates []Date `json:"closed_dates"`
	// ReviewDays is the number of open days from one review of the stock to the next.
	ReviewDays int `json:"review_days"`
	// Country is an upper-case ISO 3166 code that selects public holidays, or empty.
	Country  string        `json:"country"`
	Language i18n.Language `json:"language"`
}

// The fields of the settings.
const (
	FieldTimeZone   Field = "time_zone"
	FieldOpenDays   Field = "open_days"
	FieldReviewDays Field = "review_days"
	FieldCountry    Field = "country"
	FieldLanguage   Field = "language"
)

// MaxReviewDays bounds Settings.ReviewDays.
const MaxReviewDays = 90

// NewPrinter returns the printer for the shop's language, which is English by default.
func (s Settings) NewPrinter() *i18n.Printer { return i18n.NewPrinter(s.Language, s.Country) }

// LoadTimeZone returns the shop's zone, or defaultZone if it has none.
func (s Settings) LoadTimeZone(defaultZone *time.Location) (*time.Location, error) {
	if s.TimeZone == "" {
		return defaultZone, nil
	}
	zone, err := time.LoadLocation(s.TimeZone)
	if err != nil {
		return nil, NewError("unknown_time_zone", "settings.stored_zone_unknown", s.TimeZone)
	}
	return zone, nil
}

// timeZoneNames lists the names in the IANA time zone database, one on each line.
//
//go:embed time_zones.txt
var timeZoneNames string

// ListTimeZones returns every IANA time zone name, sorted.
func ListTimeZones() []string { return strings.Fields(timeZoneNames) }

// ParseTimeZone returns the canonical spelling of a zone name in any letter case. Empty text stays empty.
// Some file systems ignore case, so a name that loads on one computer may not load on another.
func ParseTimeZone(text string) (string, error) {
	name := strings.ReplaceAll(CollapseWhitespace(text), " ", "_")
	if name == "" {
		return "", nil
	}
	for canonicalName := range strings.FieldsSeq(timeZoneNames) {
		if strings.EqualFold(canonicalName, name) {
			return canonicalName, nil
		}
	}
	return "", NewInputError("settings.zone_unknown", text).WithField(FieldTimeZone)
}
