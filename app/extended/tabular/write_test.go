package tabular_test

import (
	"bytes"
	"errors"
	"io"
	"iter"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/xuri/excelize/v2"
	"pgregory.net/rapid"

	"inventory-mcp/app/extended/domain"
	"inventory-mcp/app/extended/tabular"
	"inventory-mcp/tests/ledgertest"
)

var writableFormats = []tabular.Format{tabular.CSV, tabular.XLSX, tabular.JSON}

func iterateOnce(row []tabular.Value, err error) iter.Seq2[[]tabular.Value, error] {
	return func(yield func([]tabular.Value, error) bool) { yield(row, err) }
}

// writeRow returns a file with one row, whose headers are a, b, c and so on.
func writeRow(t require.TestingT, format tabular.Format, row ...tabular.Value) string {
	columns := make([]tabular.Column, len(row))
	for i := range columns {
		columns[i].Header = string(rune('a' + i))
	}
	var output bytes.Buffer
	require.NoError(t, tabular.Write(&output, format, "items", columns, iterateOnce(row, nil)))
	return output.String()
}

func TestWriteTypedValues(t *testing.T) {
	date, err := domain.ParseDate("2026-04-03")
	require.NoError(t, err)
	row := []tabular.Value{
		tabular.NewText("=SUM(A1)"), tabular.NewText("a;=1"), tabular.NewDecimal(new(-domain.One * 11 / 8)), tabular.NewDecimal(nil),
		tabular.NewInteger(7), tabular.NewBool(true), tabular.NewDate(date), tabular.NewDateTime(date.StartOfDay()),
	}
	assert.Equal(t, "\ufeffa,b,c,d,e,f,g,h\n'=SUM(A1),\"a;=1\",-1.3750,,7,true,2026-04-03,2026-04-03 00:00:00\n", writeRow(t, tabular.CSV, row...))
	assert.JSONEq(t, `[{"a":"=SUM(A1)","b":"a;=1","c":-1.375,"d":null,"e":7,"f":true,"g":"2026-04-03","h":"2026-04-03 00:00:00"}]`, writeRow(t, tabular.JSON, row...))

	book, err := excelize.OpenReader(strings.NewReader(writeRow(t, tabular.XLSX, row...)))
	require.NoError(t, err)
	actual, err := book.GetRows("items")
	require.NoError(t, err)
	assert.Equal(t, []string{"=SUM(A1)", "a;=1", "-1.375", "", "7", "true", "2026-04-03", "2026-04-03 00:00:00"}, actual[1])
	formula, err := book.GetCellFormula("items", "A2")
	require.NoError(t, err)
	assert.Empty(t, formula)
}

func TestWrittenTextIsReadBackUnchanged(t *testing.T) {
	fragments := rapid.SampledFrom([]string{
		"=SUM(A1)", "<b>x</b>", "'", `"`, `="007"`, "007", "1.375", "-", "+", "@", "#", "#N/A", "＝", ";", ",", "|", "\t", "\n", "\r\n", "\r", " ",
		"Azúcar", "🍞", "_x000D_", "_x005F", "_", "&amp;", `\`, "[", "{",
	})
	texts := rapid.Map(rapid.SliceOfN(fragments, 1, 3), func(parts []string) string { return strings.Join(parts, "") })
	ledgertest.CheckProperty(t, 40, func(t *rapid.T) {
		format, expected := rapid.SampledFrom(writableFormats).Draw(t, "format"), rapid.SliceOfN(texts, 20, 20).Draw(t, "texts")
		var values []tabular.Value
		for _, text := range expected {
			values = append(values, tabular.NewText(text))
		}
		file, err := tabular.Open(newSource(writeRow(t, format, values...)))
		require.NoError(t, err)
		var actual []string
		for row, err := range file.Tables[0].Rows {
			require.NoError(t, err)
			actual = slices.Clone(row.Cells)
			for column, cell := range actual {
				require.False(t, row.IsUnreadable(column), cell)
				actual[column] = tabular.UnescapeFormula(file.Format, cell)
			}
		}
		require.Equal(t, expected, actual)
	})
}

func TestUnescapeFormulaKeepsLeadingZeros(t *testing.T) {
	for _, text := range []string{`="007"`, "'007", "007"} {
		assert.Equal(t, "007", tabular.UnescapeFormula(tabular.CSV, text))
	}
}

func TestWriteReturnsErrorsOfRowsAndOutput(t *testing.T) {
	expected, columns := errors.New("input/output error"), []tabular.Column{{Header: "name"}}
	reader, closedOutput := io.Pipe()
	require.NoError(t, reader.CloseWithError(expected))
	for _, format := range writableFormats {
		require.ErrorIs(t, tabular.Write(io.Discard, format, "items", columns, iterateOnce(nil, expected)), expected, format)
		require.ErrorIs(t, tabular.Write(closedOutput, format, "items", columns, iterateOnce([]tabular.Value{{}}, nil)), expected, format)
	}
}
