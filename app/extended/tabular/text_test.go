package tabular_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"inventory-mcp/app/extended/tabular"
)

var csvCases = []readCase{
	{name: "pipes", content: "name|qty\nRye, dark|1", expectedRows: "1:name|qty 2:Rye, dark|1"},
	{name: "separator line", content: "sep=;\r\nname;qty\r\nRye;1\r\n", expectedRows: "1:sep=| 2:name|qty 3:Rye|1"},
	{name: "CR line endings", content: "name,qty\rRye,1\r", expectedRows: "1:name|qty 2:Rye|1"},
	{name: "row numbers", content: "name,qty\n\"a\nb\",1\n\nc,\n", expectedRows: "1:name|qty 2:a\nb|1 4:c|"},
	{name: "error values", content: "#N/A,#¡REF! ,#1,'#N/A", expectedRows: "1:#N/A(unreadable)|#¡REF! (unreadable)|#1|'#N/A"},
	{name: "UTF-16 with a byte order mark", content: "\xff\xfen\x00\n\x00\xe9\x00", expectedRows: "1:n 2:é"},
	{name: "named encoding", content: "Az\xfacar", encoding: "windows-1252", expectedRows: "1:Azúcar"},
	{name: "invalid UTF-8 after the first buffer", content: strings.Repeat("a,\n", 30_000) + "Az\xfacar,1\n", expectedError: "line 30001 is not valid utf-8"},
	{name: "invalid UTF-8 after a byte order mark", content: "\ufeffname\n\xfa\n", expectedError: "line 2"},
	{name: "wrong encoding", content: "name\n\x81\n", encoding: "shift_jis", expectedError: "line 2 is not valid shift_jis"},
	{name: "unknown encoding", content: "name", encoding: "utf-9", expectedError: `"utf-9"`},
	{name: "bare quote", content: "name,qty\n12\" pipe,2\n\"a,b\",3", expectedRows: `1:name|qty 2:12" pipe|2 3:a,b|3`},
	{name: "unclosed quote", content: "name,qty\n\"Rye,1\nOat,2\n\"Salt\",3\n", expectedError: "line 2 has a quotation mark"},
	{name: "unclosed quote after a bare quote", content: "name,qty\n1\" nail,5\n\"Rye,1\nOat,2\n\"Salt\",3\n", expectedError: "line 3 has a quotation mark"},
	{name: "unclosed quote before short rows", content: "name,qty,note\n1\" nail,5\nRye,1,\"dark\nOat,2\n", expectedError: "line 3 has a quotation mark"},
	{name: "unclosed quote in the last row", content: "name,qty\n1\" nail,5\n\"Rye,1", expectedError: "line 3 has a quotation mark"},
	{name: "empty", content: "\n", expectedError: "empty"},
	{name: "XLS", content: "\xd0\xcf\x11\xe0....", expectedError: ".xls"},
	{name: "HTML", content: "<table>", expectedError: "HTML"},
}

var jsonCases = []readCase{
	{name: "types", content: `[{"name": "rye", "qty": 1.375}, {"qty": "2", "name": null, "ok": true}]`, expectedRows: "1:rye|1.375(number)| 2:|2|true"},
	{name: "JSON Lines", content: "{\"name\": \"a\"}\n{\"name\": \"b\"}\n", expectedRows: "1:a 2:b"},
	{name: "rows as arrays", content: `[["name", "qty"], ["rye", 2]]`, expectedRows: "1:name|qty 2:rye|2(number)"},
	{name: "no list", content: `{"rye": 2}`, expectedError: "no list"},
	{name: "truncated", content: "[\n{\"name\": \"a\"},\n{\"name\"", expectedError: "line 3"},
	{name: "truncated between records", content: `[{"name": "a"},`, expectedError: "not valid JSON"},
	{name: "trailing text", content: "[{\"name\": \"a\"}]\n]{\"name\": \"b\"}", expectedError: "line 2"},
	{name: "invalid line", content: "{\"name\": \"a\"}\n{\"name\": \"b\"}\nname\n{\"name\": \"c\"}", expectedError: "line 3"},
	{name: "too many lists", content: "{" + strings.Repeat(`"a": [],`, 100) + `"b": [1]}`, expectedError: "100 lists"},
}

func TestReadCSV(t *testing.T) { runReadCases(t, csvCases) }

func TestReadJSON(t *testing.T) { runReadCases(t, jsonCases) }

func TestJSONListsAreNamedByPathAndRecordsAreFlattened(t *testing.T) {
	file, err := tabular.Open(newSource(`{"tags": ["x"], "data": {"items": [{"supplier": {"name": "Mill", "id": 1}, "n\u0061me": "rye", "lots": [1]}]}}`))
	require.NoError(t, err)
	require.Len(t, file.Tables, 2)
	assert.Equal(t, "data.items", file.Tables[1].Name)
	assert.Equal(t, []string{"supplier.name", "supplier.id", "name", "lots"}, file.Tables[1].Keys)
	assert.Equal(t, []string{"lots"}, file.Tables[1].NestedKeys)
}

func TestFileThatShrinksWhileItIsReadIsRefused(t *testing.T) {
	source := newSource(strings.Repeat("Rye,1\n", 20_000))
	source.Size += 6
	_, err := formatRows(source)
	require.ErrorContains(t, err, "changed while it was being read")
}
