package sheetparse_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"inventory-mcp/app/extended/domain"
	"inventory-mcp/app/extended/i18n"
	"inventory-mcp/app/extended/sheetparse"
)

// parseOptions returns the options for flags such as "kind=use" and "map=name=Item".
func parseOptions(flags ...string) (sheetparse.Options, error) {
	var parsed sheetparse.Flags
	targets := map[string]*string{
		"as": &parsed.As, "kind": &parsed.Kind, "sheet": &parsed.Sheet, "encoding": &parsed.Encoding,
		"decimal": &parsed.Decimal, "date-order": &parsed.DateOrder, "period": &parsed.Period, "duplicates": &parsed.Duplicates,
	}
	for _, flag := range flags {
		if name, value, _ := strings.Cut(flag, "="); name == "map" {
			parsed.Map = append(parsed.Map, value)
		} else {
			*targets[name] = value
		}
	}
	return parsed.Options()
}

func parseWithProfiles(content string, profiles []domain.ImportProfile, flags ...string) (domain.Sheet, sheetparse.ParseReport, error) {
	options, err := parseOptions(flags...)
	if err != nil {
		return domain.Sheet{}, sheetparse.ParseReport{}, err
	}
	options.Profiles = profiles
	return sheetparse.Read(strings.NewReader(content), int64(len(content)), options)
}

func parseWithFlags(t *testing.T, content string, flags ...string) (domain.Sheet, sheetparse.ParseReport, error) {
	t.Helper()
	return parseWithProfiles(content, nil, flags...)
}

func mustParse(t *testing.T, content string, flags ...string) domain.Sheet {
	t.Helper()
	sheet, _, err := parseWithFlags(t, content, flags...)
	require.NoError(t, err)
	return sheet
}

func readTestdata(t *testing.T, name string) string {
	t.Helper()
	content, err := os.ReadFile(filepath.Join("testdata", name))
	require.NoError(t, err)
	return string(content)
}

// formatRows formats an item as "SKU/name quantity field=value", and a movement as "date SKU/name kind quantity".
func formatRows(sheet domain.Sheet) (lines []string) {
	formatLabel := func(item domain.Item) string { return strings.TrimPrefix(item.SKU+"/"+item.Name, "/") }
	formatExpiry := func(date domain.Date) string {
		if date == 0 {
			return ""
		}
		return " expires=" + date.String()
	}
	for _, row := range sheet.Items {
		line := formatLabel(row.Item) + " ?"
		if row.Quantity != nil {
			line = formatLabel(row.Item) + " " + row.Quantity.String()
		}
		for _, field := range domain.ItemColumns[3:] {
			if text := row.FormatField(field); text != "" {
				line += fmt.Sprintf(" %s=%s", field, text)
			}
		}
		lines = append(lines, line+formatExpiry(row.Expires))
	}
	for _, row := range sheet.Movements.All() {
		line := fmt.Sprintf("%s %s %s %s", row.At, formatLabel(sheet.Named[row.Named].Item), row.Kind, row.Quantity)
		if row.UTC {
			line += " UTC"
		}
		if row.UnitCost != nil {
			line += " cost=" + row.UnitCost.String()
		}
		if row.Reason != "" {
			line += " reason=" + row.Reason
		}
		lines = append(lines, line+formatExpiry(row.Expires))
	}
	return lines
}

// formatReport returns the notes, skipped rows and unreadable cells of report.
func formatReport(report sheetparse.ParseReport, printer *i18n.Printer) string {
	lines := []string{i18n.Join(report.Notes, "\n").Localize(printer)}
	for _, skipped := range report.Skipped {
		lines = append(lines, fmt.Sprintf("row %d: %s", skipped.Row, skipped.Reason.Localize(printer)))
	}
	for _, cell := range report.Unreadable {
		lines = append(lines, fmt.Sprintf("row %d, %s: %s", cell.Row, cell.Header, cell.Reason.Localize(printer)))
	}
	return strings.Join(lines, "\n")
}

// parseCase is a file with its expected rows, or with substrings of its expected error.
type parseCase struct {
	name, content string
	flags         []string
	expectedRows  []string
	// expectedReport is a substring of the report. If it is empty, the report must list no unreadable cell.
	expectedReport string
	expectedError  []string
}

func newStringList(texts ...string) []string { return texts }

var spanishPagePrinter = i18n.NewPrinter(i18n.LanguageSpanish, "").WithVariant("web")

// requirePageText fails if text has a formatting error or names a flag.
func requirePageText(t *testing.T, text string) {
	t.Helper()
	require.NotRegexp(t, `%!|sheet\.|--[a-z]`, text)
}

func runCases(t *testing.T, cases []parseCase) {
	t.Helper()
	for _, testCase := range cases {
		t.Run(testCase.name, func(t *testing.T) {
			sheet, report, err := parseWithFlags(t, testCase.content, testCase.flags...)
			if testCase.expectedError != nil {
				require.NotEmpty(t, domain.GetCode(err), "parsed as %q", formatRows(sheet))
				for _, substring := range testCase.expectedError {
					require.ErrorContains(t, err, substring)
				}
				require.Empty(t, formatRows(sheet))
				requirePageText(t, spanishPagePrinter.FormatValue(err))
				return
			}
			require.NoError(t, err)
			require.Equal(t, testCase.expectedRows, formatRows(sheet))
			if testCase.expectedReport == "" {
				require.Empty(t, report.Unreadable)
			} else {
				require.Contains(t, formatReport(report, i18n.English), testCase.expectedReport)
			}
			requirePageText(t, formatReport(report, spanishPagePrinter))
		})
	}
}
