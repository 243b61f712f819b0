package tabular_test

import (
	"archive/zip"
	"bytes"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"inventory-mcp/app/extended/tabular"
)

const maxAllocation = 200_000_000

// paddedFile is prefix followed by an endless repetition of padding.
type paddedFile struct {
	prefix  string
	padding byte
}

func (f paddedFile) ReadAt(buffer []byte, offset int64) (int, error) {
	for i := copy(buffer, f.prefix[min(offset, int64(len(f.prefix))):]); i < len(buffer); i++ {
		buffer[i] = f.padding
	}
	return len(buffer), nil
}

func newPaddedSource(prefix string, padding byte, size int64) tabular.Source {
	return tabular.Source{Data: paddedFile{prefix, padding}, Size: size}
}

func buildJSONRecord(keyCount int) string {
	members := make([]string, keyCount)
	for i := range members {
		members[i] = fmt.Sprintf(`"k%d": 1`, i)
	}
	return "[{" + strings.Join(members, ",") + "}]"
}

func TestInputPastALimitIsRefusedInBoundedMemory(t *testing.T) {
	const columnLimit, cellLimit = "1,000 columns", "32,767 characters"
	withSharedString := func(length int) tabular.Source {
		rows := strings.Repeat(`<row><c t="s"><v>0</v></c></row>`, 20_000)
		return newSource(buildWorkbook(t, wrapSheetData(rows), "xl/sharedStrings.xml", "<sst><si><t>"+strings.Repeat("x", length)+"</t></si></sst>"))
	}
	withRow := func(cells string) tabular.Source {
		return newSource(buildWorkbook(t, wrapSheetData("<row>"+cells+"</row>")))
	}
	var oversized bytes.Buffer
	archive := zip.NewWriter(&oversized)
	_, err := archive.CreateRaw(&zip.FileHeader{Name: sheetPartName, Method: zip.Deflate, UncompressedSize64: tabular.MaxSize + 1})
	require.NoError(t, err)
	require.NoError(t, archive.Close())

	for name, testCase := range map[string]struct {
		source        tabular.Source
		expectedError string
	}{
		"file size":                  {tabular.Source{Size: tabular.MaxSize + 1}, "512 MiB"},
		"decompressed size":          {newSource(oversized.String()), "512 MiB"},
		"CSV of 200,000 columns":     {newSource(strings.Repeat("a,", 200_000)), columnLimit},
		"CSV of 1,001 columns":       {newSource(strings.Repeat("a,", 1000) + "\n" + strings.Repeat(",", 1000) + "a"), columnLimit},
		"CSV of separators":          {newPaddedSource("a", ',', 200e6), columnLimit},
		"CSV with an unclosed quote": {newPaddedSource("name,qty\n\"Rye", '\n', 200e6), "quotation mark"},
		"CSV cell of 100 MB":         {newPaddedSource("name,qty\n", 'x', 100e6), cellLimit},
		"CSV cell of 32,768":         {newSource("name\n" + strings.Repeat("é", 32_768)), "row 2 has a cell past the limit of " + cellLimit},
		"JSON cell of 100 MB":        {newPaddedSource(`[{"name": "`, 'x', 100e6), cellLimit},
		"JSON cell of 32,768":        {newSource(`[{"name": "` + strings.Repeat("x", 32_768) + `"}]`), cellLimit},
		"JSON of 1,001 keys":         {newSource(buildJSONRecord(1001)), columnLimit},
		"XLSX shared string of 32KB": {withSharedString(32_768), cellLimit},
		"XLSX repeated text":         {withSharedString(32_000), "32 MiB"},
		"XLSX cell of 10 MB":         {withRow(newTextCell(strings.Repeat("x", 10e6))), cellLimit},
		"XLSX cell of many runs":     {withRow(newTextCell(strings.Repeat(strings.Repeat("x", 1000)+"</t><t>", 2000))), cellLimit},
		"XLSX of 1,001 columns":      {withRow(strings.Repeat("<c><v>1</v></c>", 1001)), columnLimit},
	} {
		t.Run(name, func(t *testing.T) {
			allocation := measureAllocation(func() {
				require.ErrorContains(t, visitRows(testCase.source, func(tabular.Row) {}), testCase.expectedError)
			})
			assert.Less(t, allocation, uint64(maxAllocation))
		})
	}
}

func TestInputAtALimitIsRead(t *testing.T) {
	for name, content := range map[string]string{
		"1,000 columns":          strings.Repeat("a,", 1000) + strings.Repeat(",", 16_000),
		"1,000 keys":             buildJSONRecord(1000),
		"32,767 characters":      strings.Repeat("🍞", 32_767),
		"escaped JSON cell":      `[{"name": "` + strings.Repeat(`\ud83c\udf5e`, 32_767) + `"}]`,
		"blank lines after rows": "a" + strings.Repeat("\n", 5<<20),
	} {
		rows, err := formatRows(newSource(content))
		require.NoError(t, err, name)
		assert.Len(t, rows, 1, name)
	}
}

func TestDistantCellsDoNotWidenRows(t *testing.T) {
	const rowCount = 3000
	for distantCell, expectedWidth := range map[string]int{`<c r="XFD1" s="1"/>`: 1, `<c r="XFD1"><v>7</v></c>`: 2001} {
		source := newSource(buildWorkbook(t, wrapSheetData(strings.Repeat("<row>"+newTextCell("Rye")+distantCell+"</row>", rowCount))))
		cellCount := 0
		allocation := measureAllocation(func() {
			require.NoError(t, visitRows(source, func(row tabular.Row) { cellCount += len(row.Cells) }))
		})
		assert.Equal(t, expectedWidth*rowCount, cellCount)
		assert.Less(t, allocation, uint64(maxAllocation))
	}
}

func BenchmarkReadCSV(b *testing.B) {
	content := strings.Repeat("2026-04-03 10:15:33,SKU1234,Harina de trigo,use,12.5,,,1234567,\n", 1_000_000)
	b.SetBytes(int64(len(content)))
	b.ReportAllocs()
	for b.Loop() {
		require.NoError(b, visitRows(newSource(content), func(tabular.Row) {}))
	}
}
