package tabular_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/xuri/excelize/v2"

	"inventory-mcp/app/extended/tabular"
)

func TestReadWorkbookOfAnotherLibrary(t *testing.T) {
	book := excelize.NewFile()
	_, err := book.NewSheet("April")
	require.NoError(t, err)
	require.NoError(t, book.SetSheetRow("April", "A2", &[]any{42, "1.375", 1234.56, 46054, time.Date(2026, 4, 3, 18, 0, 0, 0, time.UTC), true, 5, "a\r_x000D_"}))
	require.NoError(t, book.SetSheetRow("April", "C3", &[]any{1}))
	require.NoError(t, book.SetSheetRow("April", "C5", &[]any{2}))
	require.NoError(t, book.SetCellFormula("April", "D5", "C5*2"))
	require.NoError(t, book.MergeCell("April", "B2", "B4"))
	for cell, code := range map[string]string{"A2": "00000", "C2": "#,##0", "D2": "d-mmm", "G2": `0.0 "days"`} {
		style, err := book.NewStyle(&excelize.Style{CustomNumFmt: &code})
		require.NoError(t, err)
		require.NoError(t, book.SetCellStyle("April", cell, cell, style))
	}
	require.NoError(t, book.SetSheetVisible("April", false))
	require.NoError(t, book.SetWorkbookProps(&excelize.WorkbookPropsOptions{Date1904: new(true)}))
	content, err := book.WriteToBuffer()
	require.NoError(t, err)

	actual, err := formatRows(newSource(content.String()))
	require.NoError(t, err)
	assert.Equal(t, []string{
		"2:00042(number)|1.375|1234.56(number)|46054(date)|46115.75(date)|TRUE|5(number)|a\r\r",
		"3:|1.375(merged)|1(number)", "5:||2(number)|=C5*2(unreadable)",
	}, actual)
	file, err := tabular.Open(newSource(content.String()))
	require.NoError(t, err)
	assert.Equal(t, []any{"Sheet1", false, "April", true, true}, []any{file.Tables[0].Name, file.Tables[0].Hidden, file.Tables[1].Name, file.Tables[1].Hidden, file.Tables[1].Epoch1904})
}

const unreadableCells = `<c t="e"><v>#N/A</v></c><c t="e"><f>A0</f><v>#REF!</v></c><c><f>1+1</f></c><c><f>1+1</f><v></v></c>`

func TestReadWorksheetXML(t *testing.T) {
	withRow := func(cells string, extraParts ...string) string {
		return buildWorkbook(t, wrapSheetData("<row>"+cells+"</row>"), extraParts...)
	}
	const results = `<c><f>1-1</f><v>0</v></c><c><f>1+1</f><v>2</v></c><c t="str"><f>""</f><v></v></c>`
	runReadCases(t, []readCase{
		{name: "unreadable cells", content: withRow(unreadableCells + newTextCell("#N/A")), expectedRows: "1:#N/A(unreadable)|#REF!(unreadable)|=1+1(unreadable)|=1+1(unreadable)|#N/A(unreadable)"},
		{name: "calculated formulas", content: withRow(results), expectedRows: "1:0(number)|2(number)"},
		{
			name:         "placeholder results",
			content:      withRow(results, "xl/workbook.xml", `<workbook><sheet name="A" r:id="r1"/><calcPr fullCalcOnLoad="1"/></workbook>`),
			expectedRows: "1:=1-1(unreadable)|2(number)",
		},
		{
			name:         "rich text with a phonetic guide",
			content:      withRow(`<c t="s"><v>1</v></c>`, "xl/sharedStrings.xml", "<sst><si/><si>\n<r><t>米</t></r><r><t> 5_x005F_x0041_</t></r><rPh><t>コメ</t></rPh></si></sst>"),
			expectedRows: "1:米 5_x0041_",
		},
		{
			name:         "namespace prefixes",
			content:      buildWorkbook(t, `<x:worksheet><x:sheetData><x:row r="3"><x:c r="B3"><x:v>1</x:v></x:c></x:row></x:sheetData></x:worksheet>`),
			expectedRows: "3:|1(number)",
		},
		{name: "missing shared string", content: withRow(`<c t="s"><v>0</v></c>`), expectedError: "shared string 0 is missing"},
		{name: "malformed shared strings", content: withRow("", "xl/sharedStrings.xml", "<sst><si><t>a & b</t></si></sst>"), expectedError: "damaged"},
		{name: "two cells at one position", content: withRow(`<c r="A1"><v>1</v></c><c r="A1"><v>2</v></c>`), expectedError: "two cells"},
		{name: "nested row", content: withRow(`<row><c><v>1</v></c></row>`), expectedError: "damaged"},
		{name: "deep nesting", content: withRow("<c>" + strings.Repeat("<a>", 1000)), expectedError: "nested too deeply"},
		{name: "truncated sheet", content: buildWorkbook(t, "<worksheet><sheetData><row></row>"), expectedError: "damaged"},
		{name: "empty sheet part", content: buildWorkbook(t, ""), expectedError: "damaged"},
		{name: "missing sheet part", content: withRow("", "xl/_rels/workbook.xml.rels", "<Relationships/>"), expectedError: "sheet Stock is missing"},
		{name: "truncated archive", content: withRow("")[:200], expectedError: "damaged"},
	})
}

func TestMalformedCellRefusesTheSheet(t *testing.T) {
	for _, text := range []string{"Salt & pepper", "Salt\x1d", "Salt\xff", "Salt</c>"} {
		validRow := "<row>" + newTextCell("Rye") + "</row>"
		rows := strings.Repeat(validRow, 11) + "<row>" + newTextCell(text) + "</row>" + strings.Repeat(validRow, 88)
		_, err := formatRows(newSource(buildWorkbook(t, wrapSheetData(rows))))
		require.ErrorContains(t, err, "damaged in or after row 12", text)
	}
}

func TestCorruptedArchiveNeverGivesOtherRows(t *testing.T) {
	var rows strings.Builder
	for i := range 20 {
		fmt.Fprintf(&rows, `<row><c t="s"><v>0</v></c><c><v>%d</v></c></row>`, i*i)
	}
	content := buildWorkbook(t, wrapSheetData(rows.String()), "xl/sharedStrings.xml", "<sst><si><t>Rye</t></si></sst>")
	expected, err := formatRows(newSource(content))
	require.NoError(t, err)
	for offset := len("PK\x03\x04"); offset < len(content); offset++ {
		corrupted := []byte(content)
		corrupted[offset] ^= 0x11
		if actual, err := formatRows(newSource(string(corrupted))); err == nil {
			require.Equal(t, expected, actual, "offset %d", offset)
		}
	}
}

func TestUnreadableCellsAreMarkedInALargeSheet(t *testing.T) {
	const rowCount = 300
	rows := strings.Repeat("<row>"+unreadableCells+newTextCell(strings.Repeat("x", 30_000))+"</row>", rowCount)
	unreadableCount := 0
	require.NoError(t, visitRows(newSource(buildWorkbook(t, wrapSheetData(rows))), func(row tabular.Row) {
		for column := range row.Cells {
			if row.IsUnreadable(column) {
				unreadableCount++
			}
		}
	}))
	assert.Equal(t, 4*rowCount, unreadableCount)
}
