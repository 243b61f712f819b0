package tabular_test

import (
	"archive/zip"
	"bytes"
	"fmt"
	"io"
	"maps"
	"runtime/metrics"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"inventory-mcp/app/extended/domain"
	"inventory-mcp/app/extended/tabular"
)

func newSource(content string) tabular.Source {
	return tabular.Source{Data: strings.NewReader(content), Size: int64(len(content))}
}

// visitRows calls visit for each row of the last table of source. For CSV, that is the last candidate separator.
func visitRows(source tabular.Source, visit func(tabular.Row)) error {
	file, err := tabular.Open(source)
	if err != nil {
		return err
	}
	defer file.Close()
	for row, err := range file.Tables[len(file.Tables)-1].Rows {
		if err != nil {
			return err
		}
		visit(row)
	}
	return nil
}

// formatRows returns each row as "NUMBER:CELL|CELL". A cell's suffix is its type, unless that is text.
func formatRows(source tabular.Source) (lines []string, err error) {
	err = visitRows(source, func(row tabular.Row) {
		cells := make([]string, len(row.Cells))
		for column := range cells {
			switch cells[column] = row.GetPaddedText(column); {
			case row.IsUnreadable(column):
				cells[column] += "(unreadable)"
			case row.IsDate(column):
				cells[column] += "(date)"
			case row.IsNumeric(column):
				cells[column] += "(number)"
			case cells[column] == "" && row.GetMergedText(column) != "":
				cells[column] = row.GetMergedText(column) + "(merged)"
			}
		}
		lines = append(lines, fmt.Sprintf("%d:%s", row.Number, strings.Join(cells, "|")))
	})
	return lines, err
}

// readCase is a file with its expected rows, joined by spaces, or a substring of its expected error.
type readCase struct {
	name, content, encoding     string
	expectedRows, expectedError string
}

func runReadCases(t *testing.T, cases []readCase) {
	for _, testCase := range cases {
		t.Run(testCase.name, func(t *testing.T) {
			source := newSource(testCase.content)
			source.Encoding = testCase.encoding
			actual, err := formatRows(source)
			if testCase.expectedError != "" {
				require.ErrorContains(t, err, testCase.expectedError)
				require.NotEmpty(t, domain.GetCode(err))
				return
			}
			require.NoError(t, err)
			require.Equal(t, testCase.expectedRows, strings.Join(actual, " "))
		})
	}
}

// measureAllocation returns the total bytes that operation allocates, which bounds its peak memory.
func measureAllocation(operation func()) uint64 {
	samples := []metrics.Sample{{Name: "/gc/heap/allocs:bytes"}}
	metrics.Read(samples)
	allocatedBefore := samples[0].Value.Uint64()
	operation()
	metrics.Read(samples)
	return samples[0].Value.Uint64() - allocatedBefore
}

func wrapSheetData(rows string) string {
	return "<worksheet><sheetData>" + rows + "</sheetData></worksheet>"
}

const sheetPartName = "xl/worksheets/sheet1.xml"

// buildWorkbook returns an XLSX file with one worksheet. extraParts are pairs of a part's name and its XML.
func buildWorkbook(t testing.TB, sheetXML string, extraParts ...string) string {
	parts := map[string]string{
		"xl/workbook.xml":            `<workbook><sheets><sheet name="Stock" r:id="r1"/></sheets></workbook>`,
		"xl/_rels/workbook.xml.rels": `<Relationships><Relationship Id="r1" Type="x/worksheet" Target="worksheets/sheet1.xml"/></Relationships>`,
		sheetPartName:                sheetXML,
	}
	for pair := range slices.Chunk(extraParts, 2) {
		parts[pair[0]] = pair[1]
	}
	var content bytes.Buffer
	archive := zip.NewWriter(&content)
	for _, name := range slices.Sorted(maps.Keys(parts)) {
		part, err := archive.Create(name)
		require.NoError(t, err)
		_, err = io.WriteString(part, parts[name])
		require.NoError(t, err)
	}
	require.NoError(t, archive.Close())
	return content.String()
}

func newTextCell(text string) string { return `<c t="inlineStr"><is><t>` + text + `</t></is></c>` }
