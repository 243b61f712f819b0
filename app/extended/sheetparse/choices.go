package sheetparse

import (
	"strings"

	"inventory-mcp/app/extended/cellparse"
	"inventory-mcp/app/extended/domain"
	"inventory-mcp/app/extended/i18n"
)

// newChoiceError returns an error whose message has args and then the list of choices as its arguments.
func newChoiceError(code, key string, choices []domain.Choice, args ...any) error {
	return domain.NewError(code, key, append(args, i18n.JoinWithOr(choices))...).WithChoices(choices...)
}

// newEnumChoice returns the choice of value for an option with a fixed set of values.
func newEnumChoice[T ~string](option string, value T) domain.Choice {
	label := i18n.NewMessage("sheet.label." + strings.ReplaceAll(option, "-", "_") + "." + string(value))
	return domain.Choice{Option: option, Value: string(value), Label: label}
}

func newKindChoice(kind domain.Kind) domain.Choice { return newEnumChoice("kind", kind.String()) }

func newKindWordChoice(word string, kind domain.Kind) domain.Choice {
	label := i18n.NewMessage("sheet.kind_word_label", word, newKindChoice(kind).Label)
	return domain.Choice{Option: "map", Value: "kind:" + word + "=" + kind.String(), Label: label}
}

// newMapChoice returns the choice of the column with header for field, or of no column if header is empty.
func newMapChoice(field domain.Field, header string) domain.Choice {
	label := i18n.NewMessage("sheet.map_label", field, header)
	if header == "" {
		label = i18n.NewMessage("sheet.omit_label", field)
	}
	return domain.Choice{Option: "map", Value: string(field) + "=" + header, Label: label}
}

func newSheetChoice(name string) domain.Choice {
	name = cellparse.TruncateText(name)
	return domain.Choice{Option: "sheet", Value: name, Label: i18n.NewValueMessage(name)}
}

func newPeriodChoice() domain.Choice {
	return domain.Choice{Option: "period", Value: "FROM..TO", IsPlaceholder: true, Label: i18n.NewMessage("sheet.period_label")}
}

// listMapChoices returns one choice for each of columns.
func (l *tableLayout) listMapChoices(field domain.Field, columns []int) (choices []domain.Choice) {
	for _, column := range columns[:min(len(columns), maxListed)] {
		choices = append(choices, newMapChoice(field, l.getLabel(column)))
	}
	return choices
}
