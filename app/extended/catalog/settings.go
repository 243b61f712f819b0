package catalog

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"inventory-mcp/app/extended/domain"
	"inventory-mcp/app/extended/holiday"
	"inventory-mcp/app/extended/i18n"
)

// SettingsChange holds the settings to change. A nil field keeps its stored value.
type SettingsChange struct {
	// TimeZone, Country and Language are parsed, and empty text clears them.
	TimeZone, Country, Language *string
	OpenDays                    *domain.Weekdays
	ReviewDays                  *int
	// Close and Reopen add dates to the closed dates and remove dates from them.
	Close, Reopen []domain.Date
}

// GetSettings returns the shop's settings.
func (s *Service) GetSettings(ctx context.Context) (domain.Settings, error) {
	return s.ledger.GetSettings(ctx)
}

// ChangeSettings applies change, and returns the resulting settings.
func (s *Service) ChangeSettings(ctx context.Context, change SettingsChange) (domain.Settings, error) {
	return s.ledger.UpdateSettings(ctx, change.Apply)
}

// Apply changes settings, and returns the errors of all invalid fields, joined.
func (c SettingsChange) Apply(settings *domain.Settings) error {
	var zoneErr, countryErr, languageErr, openDaysErr, reviewErr error
	if c.TimeZone != nil {
		settings.TimeZone, zoneErr = domain.ParseTimeZone(*c.TimeZone)
	}
	if c.Country != nil {
		settings.Country, countryErr = holiday.ParseCountry(*c.Country)
	}
	if c.Language != nil {
		settings.Language = i18n.Language(strings.ToLower(strings.TrimSpace(*c.Language)))
		if settings.Language != "" && !slices.Contains(i18n.Languages, settings.Language) {
			languageErr = domain.FieldLanguage.NewError("value.not_one_of", i18n.Join(i18n.Languages, ", "), *c.Language)
		}
	}
	if c.OpenDays != nil {
		settings.OpenDays, settings.OpenDaysSetByOwner = *c.OpenDays, true
	}
	if settings.OpenDays == 0 {
		openDaysErr = domain.NewInputError("settings.no_open_day").WithField(domain.FieldOpenDays)
	}
	if settings.ReviewDays = *cmp.Or(c.ReviewDays, &settings.ReviewDays); settings.ReviewDays < 0 || settings.ReviewDays > domain.MaxReviewDays {
		reviewErr = domain.NewInputError("settings.review_days_out_of_range", domain.MaxReviewDays, settings.ReviewDays).WithField(domain.FieldReviewDays)
	}
	closedDates := slices.DeleteFunc(slices.Concat(settings.ClosedDates, c.Close), func(date domain.Date) bool { return slices.Contains(c.Reopen, date) })
	slices.Sort(closedDates)
	settings.ClosedDates = slices.Compact(closedDates)
	return errors.Join(zoneErr, countryErr, languageErr, openDaysErr, reviewErr)
}
