package web

import (
	"fmt"
	"html/template"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"inventory-mcp/app/extended/domain"
	"inventory-mcp/app/extended/i18n"
)

// getFunctions returns the functions that every template may call.
func (r *renderer) getFunctions() template.FuncMap {
	return template.FuncMap{
		"t":              i18n.NewMessage,
		"localize":       r.localizeValue,
		"getLanguage":    r.printer.GetLanguage,
		"buildURL":       func(pathParts ...any) string { return r.pathPrefix + joinPathParts(pathParts...) },
		"buildItemURL":   func(ref string) string { return r.pathPrefix + getItemPath(ref) },
		"buildAssetURL":  func(name string) string { return r.pathPrefix + getAssets()[name].path },
		"capitalize":     func(value any) string { return capitalizeText(r.printer.FormatValue(value)) },
		"formatSentence": func(value any) string { return formatSentence(r.printer.FormatValue(value)) },
		"formatDate":     r.formatDate,
		"formatDateTime": r.formatDateTime,
		"formatItemName": formatItemName,
		"formatStock":    formatStock,
		"formatWeekdays": formatWeekdays,
		"formatLongDate": func(date domain.Date) i18n.Message { return date.Format(domain.DateWithYear) },
		"formatDays":     formatDays,
		"getClientLabel": getClientLabel,
		"getKindLabel":   getKindLabel,
	}
}

// formatDate returns "today", or the date with its weekday, or with its year if that is not the current one.
func (r *renderer) formatDate(date domain.Date) i18n.Message {
	switch {
	case date == r.today:
		return i18n.NewMessage("web.today")
	case date.StartOfDay().Time().Year() == r.today.StartOfDay().Time().Year():
		return date.Format(domain.DateShortWithDay)
	}
	return date.Format(domain.DateShortWithYear)
}

// formatDateTime is formatDate followed by the time of day, unless that is one of the defaults for an entry without a time.
func (r *renderer) formatDateTime(at domain.LocalDateTime) i18n.Message {
	if clock := at.Time().Format(time.TimeOnly); clock == "00:00:00" || clock == "12:00:00" || clock == "23:59:59" {
		return r.formatDate(at.Date())
	}
	return i18n.NewMessage("web.date_time", r.formatDate(at.Date()), at.Time().Format("15:04"))
}

// formatDays returns a fractional number of days, such as "2.5 days".
func formatDays(days domain.Statistic) i18n.Message {
	if days.Approximate() == 1 {
		return i18n.NewMessage("web.one_day")
	}
	return i18n.NewMessage("web.days", days.Approximate())
}

// getKindLabel returns the noun for a domain.Kind or for the kind of a proposal.
func getKindLabel(kind any) i18n.Message { return i18n.NewMessage("web.kind." + fmt.Sprint(kind)) }

func capitalizeText(text string) string {
	first, size := utf8.DecodeRuneInString(text)
	if size == 0 {
		return ""
	}
	return string(unicode.ToUpper(first)) + text[size:]
}

// formatSentence capitalizes an error message and ends it with a period.
func formatSentence(text string) string {
	if strings.HasSuffix(text, ".") || strings.HasSuffix(text, "?") || strings.Contains(text, "\n") {
		return capitalizeText(text)
	}
	return capitalizeText(text) + "."
}
