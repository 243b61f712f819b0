package tabular_test

import (
	"encoding/xml"
	"errors"
	"io"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/require"

	"inventory-mcp/app/extended/domain"
	"inventory-mcp/app/extended/tabular"
)

// checkReader reads every table of content within maxAllocation, and returns the last error.
// Rows must be in order and valid UTF-8, and each error must have a code.
func checkReader(t *testing.T, content string) (lastErr error) {
	allocation := measureAllocation(func() {
		file, err := tabular.Open(newSource(content))
		if lastErr = err; err != nil {
			require.NotEmpty(t, domain.GetCode(err), err)
			return
		}
		defer file.Close()
		for _, table := range file.Tables {
			previousNumber := 0
			for row, err := range table.Rows {
				if err != nil {
					require.NotEmpty(t, domain.GetCode(err), err)
					lastErr = err
					break
				}
				require.Greater(t, row.Number, previousNumber)
				require.True(t, file.Format == tabular.SQLite || utf8.ValidString(strings.Join(row.Cells, ",")))
				previousNumber = row.Number
			}
		}
	})
	require.Less(t, allocation, uint64(maxAllocation))
	return lastErr
}

func fuzzTextReader(f *testing.F, seeds []readCase) {
	for _, seed := range seeds {
		f.Add(seed.content[:min(len(seed.content), 200)])
	}
	f.Fuzz(func(t *testing.T, content string) { _ = checkReader(t, content) })
}

func FuzzReadCSV(f *testing.F) { fuzzTextReader(f, csvCases) }

func FuzzReadJSON(f *testing.F) { fuzzTextReader(f, jsonCases) }

// FuzzReadXLSX mutates the parts, because a mutated archive rarely passes its checksums.
func FuzzReadXLSX(f *testing.F) {
	f.Add(`<worksheet><sheetData><row r="1"><c r="A1" t="s"><v>0</v></c><c r="XFD1" s="1"><v>7</v></c></row><row>`+unreadableCells+newTextCell("_x000D_")+
		`</row></sheetData><mergeCells><mergeCell ref="A1:B2"/></mergeCells></worksheet>`,
		`<sst><si><r><t>a</t></r><rPh><t>b</t></rPh></si></sst>`,
		`<styleSheet><numFmts><numFmt numFmtId="164" formatCode="000"/></numFmts><cellXfs><xf numFmtId="14"/><xf numFmtId="164"/></cellXfs></styleSheet>`)
	f.Fuzz(func(t *testing.T, sheet, sharedStrings, styles string) {
		if checkReader(t, buildWorkbook(t, sheet, "xl/sharedStrings.xml", sharedStrings, "xl/styles.xml", styles)) != nil {
			return
		}
		for decoder := xml.NewDecoder(strings.NewReader(sheet)); ; {
			_, err := decoder.Token()
			if errors.Is(err, io.EOF) {
				return
			}
			require.NoError(t, err, "a malformed sheet was read without an error")
		}
	})
}
