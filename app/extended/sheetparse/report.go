package sheetparse

import (
	"strconv"

	"inventory-mcp/app/extended/cellparse"
	"inventory-mcp/app/extended/domain"
	"inventory-mcp/app/extended/i18n"
)

// ParseReport describes how a file was parsed. After an error, it holds what was
// known until then. Its texts are single lines without control characters.
type ParseReport struct {
	// Format is csv, tsv, xlsx, json or sqlite.
	Format    string `json:"format,omitempty"`
	Separator string `json:"separator,omitempty"`
	// Sheet is the sheet of a workbook, or the list in a JSON object.
	Sheet       string   `json:"sheet,omitempty"`
	OtherSheets []string `json:"other_sheets,omitempty"`
	// HeaderRow is zero if the headers are not a row, as in JSON.
	HeaderRow int       `json:"header_row,omitzero"`
	Headers   []string  `json:"headers,omitempty"`
	Columns   []Column  `json:"columns,omitempty"`
	As        SheetType `json:"as,omitempty"`
	// Decimal and DateOrder are empty if no cell depends on them.
	Decimal   cellparse.DecimalSeparator `json:"decimal,omitempty"`
	DateOrder cellparse.DateOrder        `json:"date_order,omitempty"`
	// Rows counts the items or movements that were parsed.
	Rows int `json:"rows"`
	// Sample is the unparsed text of the first rows, with one cell for each header.
	Sample [][]string     `json:"sample,omitempty"`
	Notes  []i18n.Message `json:"notes,omitempty"`
	// Skipped lists the first of the SkippedRows. Neither includes empty rows.
	Skipped     []SkippedRow `json:"skipped,omitempty"`
	SkippedRows int          `json:"skipped_rows"`
	// VoidedRows counts the skipped rows that are voided or cancelled sales.
	VoidedRows int `json:"voided_rows,omitzero"`
	// Unreadable lists the first of the UnreadableCells: the cells of optional columns that were left blank.
	Unreadable      []UnreadableCell `json:"unreadable,omitempty"`
	UnreadableCells int              `json:"unreadable_cells,omitzero"`
	// Remembered lists the options that were taken from Options.Profiles. Notes reports them too.
	Remembered []domain.Choice `json:"remembered,omitempty"`
}

// Column is the assignment of a column to a field.
type Column struct {
	Field  domain.Field `json:"field"`
	Header string       `json:"header"`
	// Index indexes ParseReport.Headers.
	Index int `json:"index"`
}

// SkippedRow is a row that was not imported.
type SkippedRow struct {
	Row    int          `json:"row"`
	Reason i18n.Message `json:"reason"`
}

// UnreadableCell is a cell of an optional column that was left blank.
type UnreadableCell struct {
	Row    int          `json:"row"`
	Header string       `json:"header"`
	Text   string       `json:"text"`
	Reason i18n.Message `json:"reason"`
}

// maxListed is the limit on the length of a list in a report or an error.
const maxListed = 20

func (r *ParseReport) addNote(key string, args ...any) {
	r.Notes = append(r.Notes, i18n.NewMessage(key, args...))
}

func (r *ParseReport) addSkippedRow(row int, key string, args ...any) {
	if r.SkippedRows++; r.SkippedRows <= maxListed {
		r.Skipped = append(r.Skipped, SkippedRow{Row: row, Reason: i18n.NewMessage(key, args...)})
	}
}

func (r *ParseReport) noteRemembered() {
	if len(r.Remembered) > 0 {
		r.addNote("sheet.remembered", i18n.JoinWithAnd(r.Remembered))
	}
}

// rowNumbers collects row numbers for a message such as "rows 3, 4 and 12 more".
type rowNumbers struct {
	listed []int
	count  int
}

func (n *rowNumbers) addRow(row int) {
	const maxListedNumbers = 8
	if n.count++; n.count <= maxListedNumbers {
		n.listed = append(n.listed, row)
	}
}

// Localize returns the row numbers in the printer's language.
func (n rowNumbers) Localize(printer *i18n.Printer) string {
	var parts []any
	for _, row := range n.listed {
		parts = append(parts, row)
	}
	if unlisted := n.count - len(n.listed); unlisted > 0 {
		parts = append(parts, i18n.NewMessage("sheet.more", unlisted))
	}
	if n.count == 1 {
		return printer.Format("sheet.row", parts[0])
	}
	return printer.Format("sheet.rows", i18n.JoinWithAnd(parts))
}

// quoteAll returns the first 40 of texts in the form "a", "b" and "c".
func quoteAll(texts []string) i18n.Message {
	var parts []any
	for i, text := range texts {
		if i == 2*maxListed {
			parts = append(parts, i18n.NewMessage("sheet.more", len(texts)-i))
			break
		}
		parts = append(parts, strconv.Quote(cellparse.TruncateText(text)))
	}
	return i18n.JoinWithAnd(parts)
}
