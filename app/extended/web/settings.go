package web

import (
	"context"
	"slices"
	"strings"

	"golang.org/x/text/language"
	"golang.org/x/text/language/display"

	"inventory-mcp/app/extended/catalog"
	"inventory-mcp/app/extended/domain"
	"inventory-mcp/app/extended/holiday"
	"inventory-mcp/app/extended/i18n"
)

const fieldClosedDates domain.Field = "closed_dates"

func (s *server) registerSettingsRoutes() {
	s.handleScreen("/settings", s.showSettings)
	s.handleAction("/settings/save", s.saveSettings)
}

type settingsView struct {
	domain.Settings
	Form                            form
	Languages, Countries, TimeZones []option
	ClosedDatesText                 i18n.Message
}

func (s *server) showSettings(page *pageRequest) (view, error) {
	data := settingsView{
		Settings: page.settings, Form: page.NewForm("/settings/save"), ClosedDatesText: i18n.Join(page.settings.ClosedDates, "\n"),
		Languages: []option{{"", i18n.NewMessage("web_settings.language_automatic")}, {"en", "English"}, {"es", "Español"}},
		Countries: listCountryOptions(page.printer),
		TimeZones: []option{{"", i18n.NewMessage("web_settings.computer_time_zone")}},
	}
	for _, name := range domain.ListTimeZones() {
		data.TimeZones = append(data.TimeZones, option{name, strings.ReplaceAll(name, "_", " ")})
	}
	return view{Template: "settings", Title: i18n.NewMessage("web.tab_settings"), Tab: "settings", Data: data}, nil
}

// listCountryOptions returns the countries with known holidays, named and sorted in the printer's language.
func listCountryOptions(printer *i18n.Printer) (options []option) {
	names, collator := display.Regions(language.Make(string(printer.GetLanguage()))), printer.NewCollator()
	for _, code := range holiday.ListCountries() {
		options = append(options, option{code, names.Name(language.MustParseRegion(code))})
	}
	slices.SortFunc(options, func(a, b option) int { return collator.CompareString(a.Label.(string), b.Label.(string)) })
	return slices.Insert(options, 0, option{"", i18n.NewMessage("web_settings.no_country")})
}

// saveSettings writes only what the user changed. For the closed dates, that is each date added or removed.
func (s *server) saveSettings(ctx context.Context, form *submission) (actionResult, error) {
	change := catalog.SettingsChange{
		TimeZone: form.getChangedText(domain.FieldTimeZone), Country: form.getChangedText(domain.FieldCountry),
		Language: form.getChangedText(domain.FieldLanguage), OpenDays: form.getChangedWeekdays(domain.FieldOpenDays),
	}
	if form.isChanged(domain.FieldReviewDays) {
		change.ReviewDays = new(form.getInteger(domain.FieldReviewDays))
	}
	if form.isChanged(fieldClosedDates) {
		dates, originalDates := form.getDateList(fieldClosedDates), form.getDateList(originalValuePrefix+fieldClosedDates)
		change.Close, change.Reopen = subtractDates(dates, originalDates), subtractDates(originalDates, dates)
	}
	// Applying the change to a copy adds the service's errors to those of parsing.
	form.errors = append(form.errors, change.Apply(new(form.page.settings)))
	if err := form.getError(); err != nil {
		return actionResult{}, err
	}
	_, err := s.Services.Catalog.ChangeSettings(ctx, change)
	return newActionResult("web_settings.saved"), err
}

// getDateList parses dates and date ranges that are separated by white space, commas or semicolons.
func (f *submission) getDateList(field domain.Field) []domain.Date {
	parts := strings.Fields(strings.NewReplacer(",", " ", ";", " ").Replace(f.getText(field)))
	if len(parts) == 0 {
		return nil
	}
	dates, err := domain.ParseDateList(strings.Join(parts, ","))
	f.addError(field, err)
	return dates
}

func subtractDates(dates, excluded []domain.Date) []domain.Date {
	excluded = slices.Sorted(slices.Values(excluded))
	return slices.DeleteFunc(slices.Clone(dates), func(date domain.Date) bool {
		_, found := slices.BinarySearch(excluded, date)
		return found
	})
}
