package web

import (
	"cmp"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"inventory-mcp/app/extended/domain"
	"inventory-mcp/app/extended/i18n"
	"inventory-mcp/app/extended/importer"
	"inventory-mcp/app/extended/sheetparse"
)

// importOptionNames are those of the import command's flags, except the last four. A field's column is the option "map-FIELD".
var importOptionNames = []string{
	"as", "kind", "sheet", "encoding", "decimal", "date-order", "date", "dates", "match", "duplicates", "recipes",
	"overlap", "period-from", "period-to", "words",
}

var encodingNames = []string{
	"utf-8", "windows-1252", "windows-1250", "windows-1251", "windows-1253", "windows-1254", "windows-1255", "windows-1256", "windows-1257",
	"windows-1258", "windows-874", "macintosh", "shift_jis", "gb18030", "big5", "euc-kr", "utf-16le", "utf-16be",
}

// omittedColumn maps a field to no column. The empty value selects automatic detection.
const omittedColumn = "-"

// filterImportOptions returns the non-empty import options in values, normalized so that a form and a query compare equal.
func filterImportOptions(values url.Values) url.Values {
	options := url.Values{}
	for name := range values {
		value := strings.TrimSpace(strings.ReplaceAll(values.Get(name), "\r", ""))
		if value != "" && (slices.Contains(importOptionNames, name) || strings.HasPrefix(name, "map-")) {
			options.Set(name, value)
		}
	}
	return options
}

func newImportRequest(options url.Values) importer.Request {
	flags := sheetparse.Flags{
		As: options.Get("as"), Kind: options.Get("kind"), Sheet: options.Get("sheet"),
		Encoding: options.Get("encoding"), Decimal: options.Get("decimal"), DateOrder: options.Get("date-order"),
		Duplicates: options.Get("duplicates"),
	}
	if options.Has("period-from") || options.Has("period-to") {
		flags.Period = options.Get("period-from") + ".." + options.Get("period-to")
	}
	for _, field := range sheetparse.ListFields("") {
		if header := options.Get("map-" + string(field)); header == omittedColumn {
			flags.Map = append(flags.Map, string(field)+"=")
		} else if header != "" {
			flags.Map = append(flags.Map, string(field)+"="+header)
		}
	}
	for line := range strings.Lines(options.Get("words")) {
		if word, kind, _ := strings.Cut(line, "="); strings.TrimSpace(line) != "" {
			flags.Map = append(flags.Map, "kind:"+strings.TrimSpace(word)+"="+strings.TrimSpace(kind))
		}
	}
	return importer.Request{
		Flags: flags, Date: options.Get("date"), Dates: options.Get("dates"), Match: options.Get("match"),
		Append: options.Get("overlap") == "append", Replace: options.Get("overlap") == "replace",
	}
}

// choiceLink applies a choice that a refusal names, or leads to its input if the user must supply the value.
type choiceLink struct {
	Label any
	URL   string
}

func listChoiceLinks(page *pageRequest, preview previewView, choices []domain.Choice) (links []choiceLink) {
	for _, choice := range choices {
		name, value := choice.Option, choice.Value
		switch field, column, _ := strings.Cut(choice.Value, "="); {
		case name == "append" || name == "replace":
			name, value = "overlap", name
		case name == "period":
			name = "period-from"
		case name == "recipes":
			value, choice.IsPlaceholder = "yes", false
		case name == "map" && strings.HasPrefix(field, "kind:"):
			name, value = "words", strings.TrimSpace(page.GetQuery("words")+"\n"+strings.TrimPrefix(choice.Value, "kind:"))
		case name == "map":
			name, value = "map-"+field, cmp.Or(column, omittedColumn)
		}
		link := choiceLink{Label: choice.Label, URL: page.BuildURL(name, value)}
		if choice.Label.IsZero() {
			link.Label = choice
		}
		if choice.IsPlaceholder {
			link.URL = "#" + preview.Form.NewInput(name, "").ID
		} else if name == "recipes" && !preview.HasRecipes {
			link.URL = "#recipes-file"
		}
		links = append(links, link)
	}
	return links
}

func listOptionInputs(f form, options url.Values, report sheetparse.ParseReport, hasError bool) []*input {
	newInput := func(name string) *input {
		control := f.NewInput(name, options.Get(name))
		control.Label = i18n.NewMessage("web_import.option_" + strings.ReplaceAll(name, "-", "_"))
		return control
	}
	// newSelect labels each value from the catalog if isTranslated, and marks the detected one in the automatic option.
	newSelect := func(name, detected string, isTranslated bool, values ...string) *input {
		control := newInput(name).withOptions(option{"", i18n.NewMessage("web_import.automatic")})
		for _, value := range values {
			var label any = value
			if isTranslated {
				label = i18n.NewMessage("web_import.value_" + strings.ReplaceAll(value, "-", "_"))
			}
			if control.withOptions(option{value, label}); value == detected {
				control.Options[0].Label = i18n.NewMessage("web_import.automatic_value", label)
			}
		}
		return control.withCurrentOption()
	}
	inputs := []*input{
		newSelect("as", string(report.As), true, "items", "movements"), newSelect("encoding", "", false, encodingNames...),
		newSelect("decimal", string(report.Decimal), true, "point", "comma"), newSelect("date-order", string(report.DateOrder), true, "dmy", "mdy", "ymd"),
	}
	if len(report.OtherSheets) > 0 || options.Has("sheet") {
		inputs = append(inputs, newSelect("sheet", report.Sheet, false, append([]string{report.Sheet}, report.OtherSheets...)...))
	}
	inputs = append(inputs, newSelect("overlap", "", true, "replace", "append"), newSelect("match", "", true, "name", "sku"))
	newDateInput := func(name string, hint i18n.Message) *input {
		control := newInput(name)
		if control.Type = "date"; !hint.IsZero() {
			control.Hint = hint
		}
		return control
	}
	// An input that has a value stays, so that the user can clear it.
	appendRelevant := func(isRelevant bool, candidates ...*input) {
		for _, control := range candidates {
			if isRelevant || options.Has(control.Name) {
				inputs = append(inputs, control)
			}
		}
	}
	appendRelevant(report.As != sheetparse.TypeMovements || hasError,
		newDateInput("date", i18n.NewMessage("web.blank_means_now")), newSelect("duplicates", "", true, "sum", "keep"))
	words := newInput("words")
	words.Type, words.Hint = "textarea", i18n.NewMessage("web_import.words_hint")
	appendRelevant(report.As != sheetparse.TypeItems || hasError,
		newSelect("kind", "", true, "use", "receipt", "waste", "return", "count", "adjustment"), words,
		newInput("recipes").withOptions(option{"", i18n.NewMessage("web_import.without_recipes")}, option{"yes", i18n.NewMessage("import.choice_recipes")}),
		newSelect("dates", "", true, "day", "period-end", "period-start"),
		newDateInput("period-from", i18n.NewMessage("web_import.period_hint")), newDateInput("period-to", i18n.Message{}))
	return inputs
}

func listColumnInputs(f form, options url.Values, report sheetparse.ParseReport) (inputs []*input) {
	var columns []option
	for index, header := range report.Headers {
		columns = append(columns, option{"#" + strconv.Itoa(index+1), getColumnLabel(index, header)})
	}
	for _, field := range sheetparse.ListFields("") {
		name, automatic := "map-"+string(field), i18n.NewMessage("web_import.automatic")
		if !options.Has(name) && (len(columns) == 0 || !slices.Contains(sheetparse.ListFields(report.As), field)) {
			continue
		}
		if i := slices.IndexFunc(report.Columns, func(column sheetparse.Column) bool { return column.Field == field }); i >= 0 && !options.Has(name) {
			automatic = i18n.NewMessage("web_import.automatic_value", getColumnLabel(report.Columns[i].Index, report.Columns[i].Header))
		}
		control := f.NewInput(name, options.Get(name)).withOptions(option{"", automatic}, option{omittedColumn, i18n.NewMessage("web_import.omit_column")})
		control.Label = field
		inputs = append(inputs, control.withOptions(columns...).withCurrentOption())
	}
	return inputs
}

func getColumnLabel(index int, header string) any {
	if header == "" {
		return i18n.NewMessage("web_import.column_number", index+1)
	}
	return header
}
