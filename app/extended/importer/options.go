package importer

import (
	"cmp"
	"slices"
	"strings"

	"inventory-mcp/app/extended/domain"
	"inventory-mcp/app/extended/i18n"
	"inventory-mcp/app/extended/sheetparse"
)

// CodeInvalidOption is the code of an option that is malformed or does not apply to the file.
const CodeInvalidOption = "invalid_option"

// DateMeaning says what the dates of a file's uses stand for.
type DateMeaning string

// A date is the day of the use, or the first or last day of the period that the row totals.
const (
	DatesDay         DateMeaning = "day"
	DatesPeriodStart DateMeaning = "period-start"
	DatesPeriodEnd   DateMeaning = "period-end"
)

// MatchKey says which field identifies an item where a row's SKU and name disagree.
type MatchKey string

// The values of MatchKey. With the zero value, a disagreement is refused.
const (
	MatchSKU  MatchKey = "sku"
	MatchName MatchKey = "name"
)

// Options control the import of a parsed file.
type Options struct {
	FileName string
	// CountTime is when the quantities of an items file were counted. The zero value means now.
	CountTime domain.TimeInput
	Dates     DateMeaning
	Match     MatchKey
	// Recipes, if not nil, convert the file's products into items.
	Recipes []domain.RecipeRow
	// Append matches no row with earlier imports. Replace lets rows replace the ones that they overlap.
	Append, Replace bool
	// DryRun returns the same result, takes no write lock, and keeps nothing.
	DryRun bool
	// Progress, if not nil, receives the number of rows processed.
	Progress func(done, total int64)

	// given lists the options for the import's record.
	given []domain.ImportOption
}

var (
	choiceReplace = domain.Choice{Option: "replace", Label: i18n.NewMessage("import.choice_replace")}
	choiceAppend  = domain.Choice{Option: "append", Label: i18n.NewMessage("import.choice_append")}
	choiceRecipes = domain.Choice{Option: "recipes", Value: "FILE", IsPlaceholder: true, Label: i18n.NewMessage("import.choice_recipes")}
	choicePeriod  = domain.Choice{Option: "period", Value: "FROM..TO", IsPlaceholder: true, Label: i18n.NewMessage("import.choice_period")}
	choiceNoUnit  = domain.Choice{Option: "map", Value: "unit=", Label: i18n.NewMessage("import.choice_no_unit")}
	matchChoices  = []domain.Choice{
		{Option: "match", Value: string(MatchName), Label: i18n.NewMessage("import.choice_match_name")},
		{Option: "match", Value: string(MatchSKU), Label: i18n.NewMessage("import.choice_match_sku")},
	}
	dateChoices = map[DateMeaning]domain.Choice{
		DatesPeriodEnd:   {Option: "dates", Value: string(DatesPeriodEnd), Label: i18n.NewMessage("import.choice_period_end")},
		DatesPeriodStart: {Option: "dates", Value: string(DatesPeriodStart), Label: i18n.NewMessage("import.choice_period_start")},
		DatesDay:         {Option: "dates", Value: string(DatesDay), Label: i18n.NewMessage("import.choice_day")},
	}
)

func (r Request) parseOptions() (parseOptions sheetparse.Options, options Options, err error) {
	options = Options{
		FileName: r.FileName, Append: r.Append, Replace: r.Replace, DryRun: r.DryRun, Progress: r.WriteProgress,
		given: r.listOptions(),
	}
	parseOptions, flagsErr := r.Options()
	parseOptions.Progress = r.ReadProgress
	var timeErr, datesErr, matchErr error
	options.CountTime, timeErr = domain.ParseTimeInput(r.Date)
	options.Dates, datesErr = parseEnum("dates", r.Dates, DatesPeriodStart, DatesPeriodEnd, DatesDay)
	options.Match, matchErr = parseEnum("match", r.Match, MatchSKU, MatchName)
	switch {
	case r.Append && r.Replace:
		err = domain.NewInputError("import.exclusive_options", choiceAppend, choiceReplace)
	case r.Period != "" && options.Dates != "" && datesErr == nil:
		err = domain.NewInputError("import.exclusive_options", choicePeriod, dateChoices[options.Dates])
	}
	return parseOptions, options, cmp.Or(flagsErr, timeErr, datesErr, matchErr, err)
}

func parseEnum[T ~string](option, text string, values ...T) (T, error) {
	value := T(strings.ToLower(strings.TrimSpace(text)))
	if value != "" && !slices.Contains(values, value) {
		return "", domain.NewInputError("import.invalid_option_value", domain.Choice{Option: option}, i18n.JoinWithOr(values), text)
	}
	return value, nil
}

// listOptions returns the options that are set. It omits the path of the recipes file.
func (r Request) listOptions() (options []domain.ImportOption) {
	add := func(name, value string, isSet bool) {
		if isSet {
			options = append(options, domain.ImportOption{Name: name, Value: value})
		}
	}
	for _, option := range [][2]string{
		{"as", r.As},
		{"kind", r.Kind},
		{"sheet", r.Sheet},
		{"encoding", r.Encoding},
		{"decimal", r.Decimal},
		{"date-order", r.DateOrder},
		{"duplicates", r.Duplicates},
		{"period", r.Period},
		{"date", r.Date},
		{"dates", r.Dates},
		{"match", r.Match},
	} {
		add(option[0], option[1], option[1] != "")
	}
	for _, mapping := range r.Map {
		add("map", mapping, true)
	}
	add("recipes", "", r.RecipesPath != "")
	add("append", "", r.Append)
	add("replace", "", r.Replace)
	return options
}

// validateFor refuses an option that does not apply to a file of sheetType.
func (o Options) validateFor(sheetType sheetparse.SheetType) error {
	switch {
	case sheetType == sheetparse.TypeMovements && o.CountTime != (domain.TimeInput{}):
		return domain.NewError(CodeInvalidOption, "import.date_needs_items")
	case sheetType == sheetparse.TypeItems && o.Recipes != nil:
		return domain.NewError(CodeInvalidOption, "import.option_needs_movements", choiceRecipes)
	case sheetType == sheetparse.TypeItems && o.Dates != "":
		return domain.NewError(CodeInvalidOption, "import.option_needs_movements", dateChoices[o.Dates])
	}
	return nil
}
