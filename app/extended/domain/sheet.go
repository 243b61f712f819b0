package domain

import (
	"strings"

	"inventory-mcp/app/extended/i18n"
)

// Sheet is the parsed and validated content of an imported file.
type Sheet struct {
	// Items are the rows of an items file. No two have the same SKU and name.
	Items []ItemRow
	// Named are the distinct pairs of SKU and name that Movements refer to, either of
	// which may be empty. Their other fields are the initial values of a new item.
	Named []ItemRow
	// SecondNames give "Hat" for the row named "Hat - M", and the reverse, by row number.
	// A movements file always names the variant, but a catalog only if there are several.
	SecondNames []ItemRow
	// Movements are in entry order: the file's order, reversed if the file lists the newest row first.
	Movements MovementList
	// Voided are the rows of voided or cancelled sales. They add no entry and create no item.
	// Their Named field indexes VoidedNamed.
	Voided      MovementList
	VoidedNamed []ItemRow
	// Period is set if the rows are totals over a period. Every row is then dated Period.To.
	Period Period
	// OpenDays is the shop's week, if the file's format implies one.
	OpenDays Weekdays
	// ExportFormat is 1 or 2 if this program wrote the file from a ledger of that format, and otherwise 0.
	ExportFormat int
	// HeadersIndicateKind reports whether the headers alone imply the kind of the movements, as "sold" does.
	HeadersIndicateKind bool
	// Profile holds the header signature, and the options to reuse for a file with that signature.
	Profile ImportProfile
}

// ItemRow is one item of a file. Row is its row number.
type ItemRow struct {
	Row int
	Item
	// Quantity is nil if the stock is not known.
	Quantity *Decimal
	// Expires is the expiry date of the counted stock, or zero.
	Expires Date
	// IsArchived is nil if the row has no value in an archived column.
	IsArchived *bool
	// AsOf is nil unless the row comes from an items export.
	AsOf *AsOf
}

// Period is an inclusive range of dates. The zero value is no period.
type Period struct {
	From Date `json:"from"`
	To   Date `json:"to"`
}

// ParsePeriod parses FROM..TO, with both dates as YYYY-MM-DD. A single date is a period of one day.
func ParsePeriod(text string) (Period, error) {
	fromText, toText, isRange := strings.Cut(text, "..")
	if !isRange {
		toText = fromText
	}
	from, fromErr := ParseDate(fromText)
	to, toErr := ParseDate(toText)
	if fromErr != nil || toErr != nil || to < from {
		return Period{}, NewInputError("sheet.invalid_period", text)
	}
	return Period{From: from, To: to}, nil
}

// IsZero reports whether p is no period.
func (p Period) IsZero() bool { return p == Period{} }

// ImportProfile is the set of parse options that is stored for one header signature.
type ImportProfile struct {
	// Signature is a hash of the headers that ignores their case, accents, punctuation and order.
	Signature string `json:"signature"`
	// Kind is zero unless the headers indicate it.
	Kind       Kind             `json:"kind,omitzero"`
	Map        map[Field]string `json:"map,omitempty"`
	KindWords  map[string]Kind  `json:"kind_words,omitempty"`
	Encoding   string           `json:"encoding,omitempty"`
	Decimal    string           `json:"decimal,omitempty"`
	DateOrder  string           `json:"date_order,omitempty"`
	Duplicates string           `json:"duplicates,omitempty"`
}

// RecipeRow says that one unit of Product uses Quantity of Item. An empty Item ignores the product.
type RecipeRow struct {
	Row           int
	Product, Item string
	Quantity      Decimal
	// Unit is the unit of Quantity, or empty if the file gives none.
	Unit string
}

// RowErrors collects the errors of a file's rows, so that one error can list them.
type RowErrors struct {
	messages []i18n.Message
	choices  []Choice
	count    int
}

// Add records that row failed with cause. After the first 20, errors are only counted.
func (e *RowErrors) Add(row int, cause error) {
	const maxListed = 20
	if e.count++; e.count <= maxListed {
		e.messages = append(e.messages, i18n.NewMessage("sheet.row_error", row, cause))
		e.choices = appendNewChoices(e.choices, GetChoices(cause))
	}
}

// Err returns an error with the choices of all listed causes, or nil if no error was added.
func (e *RowErrors) Err() error {
	if e.count == 0 {
		return nil
	}
	var remainder i18n.Message
	if unlisted := e.count - len(e.messages); unlisted > 0 {
		remainder = i18n.NewMessage("sheet.more_row_errors", unlisted)
	}
	list := i18n.Join([]i18n.Message{i18n.Join(e.messages, "\n"), remainder}, "\n")
	return NewError("bad_rows", "sheet.bad_rows", list).WithChoices(e.choices...)
}
