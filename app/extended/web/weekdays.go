package web

import (
	"strconv"
	"strings"
	"time"

	"inventory-mcp/app/extended/domain"
	"inventory-mcp/app/extended/i18n"
)

// weekdaysInput is a tracked group of seven checkboxes, for the partial "weekdays_input".
type weekdaysInput struct {
	*input
	Days []checkbox
}

type checkbox struct {
	option
	IsChecked bool
}

// NewWeekdaysInput returns the checkboxes called name, from Monday on.
func (f form) NewWeekdaysInput(name string, selected domain.Weekdays, hint i18n.Message) weekdaysInput {
	control := weekdaysInput{input: f.NewInput(name, selected)}
	control.Hint = hint
	for index, value := range domain.EveryDay.Names() {
		day := time.Weekday(index+1) % 7
		label := i18n.NewMessage("format.weekday_short." + strconv.Itoa(int(day)))
		control.Days = append(control.Days, checkbox{option{value, label}, f.IsChecked(name, value, selected.Has(day))})
	}
	return control
}

// formatWeekdays returns the names of days from Monday on, as in "Tuesday and Friday".
func formatWeekdays(days domain.Weekdays) i18n.Message {
	var names []i18n.Message
	for index := range 7 {
		if day := time.Weekday(index+1) % 7; days.Has(day) {
			names = append(names, i18n.NewMessage("format.weekday."+strconv.Itoa(int(day))))
		}
	}
	return i18n.JoinWithAnd(names)
}

// getChangedWeekdays returns the checked days of a weekdaysInput, or nil if the user did not change them.
func (f *submission) getChangedWeekdays(field domain.Field) *domain.Weekdays {
	switch text := strings.Join(f.Values[string(field)], ","); text {
	case f.Get(originalValuePrefix + string(field)):
		return nil
	case "":
		return new(domain.Weekdays)
	default:
		days, err := domain.ParseWeekdays(text)
		f.addError(field, err)
		return &days
	}
}
