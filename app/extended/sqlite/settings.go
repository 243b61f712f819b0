package sqlite

import (
	"encoding/json/v2"

	"inventory-mcp/app/extended/domain"
)

func (t *tx) GetRevision() (revision int64, err error) {
	err = t.queryRow("SELECT revision FROM settings", nil, &revision)
	return revision, err
}

func (t *tx) GetSettings() (settings domain.Settings, err error) {
	var closed []byte
	err = t.queryRow("SELECT time_zone, open_days, own_calendar, closed_dates, review_days, country, language FROM settings", nil,
		&settings.TimeZone, &settings.OpenDays, &settings.OpenDaysSetByOwner, &closed, &settings.ReviewDays, &settings.Country, &settings.Language)
	if err == nil {
		err = json.Unmarshal(closed, &settings.ClosedDates)
	}
	return settings, err
}

func (t *tx) SaveSettings(settings domain.Settings) error {
	closed, err := json.Marshal(settings.ClosedDates)
	if err != nil {
		return err
	}
	return t.exec("UPDATE settings SET time_zone = ?, open_days = ?, own_calendar = ?, closed_dates = ?, review_days = ?, country = ?, language = ?",
		settings.TimeZone, settings.OpenDays, settings.OpenDaysSetByOwner, string(closed), settings.ReviewDays, settings.Country, settings.Language)
}
