package sheetparse

import (
	"cmp"
	"slices"
	"strings"

	"inventory-mcp/app/extended/cellparse"
	"inventory-mcp/app/extended/domain"
	"inventory-mcp/app/extended/i18n"
)

// SheetType is what the rows of a file are.
type SheetType string

// The sheet types.
const (
	TypeItems     SheetType = "items"
	TypeMovements SheetType = "movements"
)

// DuplicatePolicy says what to do with two rows of one item.
type DuplicatePolicy string

// DuplicatesSum adds the quantities of such rows, and DuplicatesKeep makes each row an item of its own.
const (
	DuplicatesSum  DuplicatePolicy = "sum"
	DuplicatesKeep DuplicatePolicy = "keep"
)

// Options resolve the ambiguities of a file. With the zero value, everything is detected.
type Options struct {
	As SheetType
	// Kind is the kind of the movements that have none in a column.
	Kind domain.Kind
	// Map assigns a column to a field, by header or as "#3". An empty value omits the field.
	Map map[domain.Field]string
	// KindWords assigns a kind to values of the kind column.
	KindWords map[string]domain.Kind
	// Sheet names a sheet of a workbook, or a list in a JSON object.
	Sheet     string
	Encoding  string
	Decimal   cellparse.DecimalSeparator
	DateOrder cellparse.DateOrder
	// Period is the period that the rows are totals over, in a file with no dates.
	Period domain.Period
	// Duplicates resolves two rows of one item in an items file.
	Duplicates DuplicatePolicy
	// Profiles are the Sheet.Profile values of earlier imports, newest first. The first one
	// with the file's header signature supplies the options that are not set here.
	Profiles []domain.ImportProfile
	// Progress, if set, is called periodically with the number of bytes parsed.
	// The number restarts from zero if the file needs a second pass.
	Progress func(done, total int64)
}

// Flags are Options as text, from a command line or a form.
type Flags struct {
	As, Kind, Sheet, Encoding, Decimal, DateOrder, Period, Duplicates string
	// Map holds FIELD=HEADER, or kind:WORD=KIND.
	Map []string
}

// Options parses and validates the flags.
func (f Flags) Options() (Options, error) {
	options := Options{Sheet: f.Sheet, Encoding: strings.TrimSpace(f.Encoding)}
	err := cmp.Or(
		parseEnum(&options.As, "as", f.As, TypeItems, TypeMovements),
		parseEnum(&options.Decimal, "decimal", f.Decimal, cellparse.Point, cellparse.Comma),
		parseEnum(&options.DateOrder, "date-order", f.DateOrder, cellparse.DMY, cellparse.MDY, cellparse.YMD),
		parseEnum(&options.Duplicates, "duplicates", f.Duplicates, DuplicatesSum, DuplicatesKeep),
	)
	if err == nil && f.Period != "" {
		options.Period, err = domain.ParsePeriod(f.Period)
	}
	if err == nil && f.Kind != "" {
		options.Kind, err = domain.ParseKind(f.Kind)
	}
	for _, pair := range f.Map {
		err = cmp.Or(err, options.addMapping(pair))
	}
	if err != nil {
		return Options{}, err
	}
	return options, nil
}

func (o *Options) addMapping(pair string) error {
	name, header, found := strings.Cut(pair, "=")
	if !found {
		return domain.NewInputError("sheet.invalid_mapping", pair)
	}
	if word, isKindWord := strings.CutPrefix(name, "kind:"); isKindWord {
		if o.KindWords == nil {
			o.KindWords = map[string]domain.Kind{}
		}
		kind, err := domain.ParseKind(header)
		o.KindWords[word] = kind
		return err
	}
	field := domain.Field(strings.ToLower(strings.TrimSpace(name)))
	if !slices.Contains(ListFields(""), field) {
		return domain.NewInputError("sheet.unknown_field", name, i18n.JoinWithAnd(ListFields("")))
	}
	if o.Map == nil {
		o.Map = map[domain.Field]string{}
	}
	o.Map[field] = strings.TrimSpace(header)
	return nil
}

// parseEnum stores text in target if it is empty or one of values.
func parseEnum[T ~string](target *T, option, text string, values ...T) error {
	*target = T(strings.ToLower(strings.TrimSpace(text)))
	if *target != "" && !slices.Contains(values, *target) {
		return domain.NewInputError("sheet.invalid_option", option, i18n.JoinWithOr(values), text)
	}
	return nil
}

// Fields that control how a row is parsed, and are not stored.
const (
	fieldHandle    domain.Field = "handle"
	fieldItemID    domain.Field = "item_id"
	fieldOption    domain.Field = "option"
	fieldVariant   domain.Field = "variant"
	fieldLocation  domain.Field = "location"
	fieldTime      domain.Field = "time"
	fieldIn        domain.Field = "in"
	fieldOut       domain.Field = "out"
	fieldWaste     domain.Field = "waste"
	fieldChange    domain.Field = "change"
	fieldReturned  domain.Field = "returned"
	fieldReference domain.Field = "reference"
	fieldStatus    domain.Field = "status"
	fieldVoid      domain.Field = "void"
)

// ListFields returns the fields that Options.Map accepts for sheetType, or for both types if sheetType is empty.
func ListFields(sheetType SheetType) []domain.Field {
	var fields []domain.Field
	if sheetType != TypeMovements {
		fields = slices.Concat(domain.ItemColumns, []domain.Field{
			domain.FieldExpires, domain.FieldAsOf, fieldOption, fieldVariant, fieldLocation, fieldHandle, fieldItemID,
		})
	}
	if sheetType != TypeItems {
		for _, field := range slices.Concat(domain.MovementColumns, []domain.Field{
			fieldTime, fieldIn, fieldOut, fieldWaste, fieldChange, fieldReturned, fieldReference, fieldStatus, fieldVoid, fieldOption, fieldVariant,
			domain.FieldUnit, domain.FieldPrice, domain.FieldCost, domain.FieldSupplier, domain.FieldExpires, domain.FieldReason,
		}) {
			if !slices.Contains(fields, field) {
				fields = append(fields, field)
			}
		}
	}
	return fields
}
