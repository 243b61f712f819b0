package services

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"

	"inventory-mcp/app/schemas"
)

func TestParseReadsFilesAsWindowsSavesThem(t *testing.T) {
	const file = "[\r\n  {\"Name\": \" Café \", \"Quantity\": 3.0, \"Price\": 0, \"shelf\": \"B2\"}\r\n]\r\n"
	for _, fileEncoding := range []encoding.Encoding{
		unicode.UTF8, unicode.UTF8BOM,
		unicode.UTF16(unicode.LittleEndian, unicode.UseBOM), unicode.UTF16(unicode.BigEndian, unicode.UseBOM),
	} {
		content, err := fileEncoding.NewEncoder().Bytes([]byte(file))
		require.NoError(t, err)
		inventory, err := ParseInventory(content)
		require.NoError(t, err, fileEncoding)
		assert.Equal(t, Inventory{"café": {Name: "Café", Quantity: 3}}, inventory)
	}
}

func TestParseNamesTheInvalidField(t *testing.T) {
	const valid = `{"name":"Straße","quantity":1,"price":1}`
	for record, expected := range map[string]string{
		`{"name":"Pen","price":1}`:                           `record 2 ("Pen"): "quantity"`,
		`{"name":"Pen","quantity":null,"price":1}`:           `record 2 ("Pen"): "quantity"`,
		`{"name":"Pen","quantity":-1,"price":1}`:             `record 2 ("Pen"): "quantity"`,
		`{"name":"Pen","quantity":2.5,"price":1}`:            `record 2 ("Pen"): "quantity"`,
		`{"name":"Pen","quantity":1e10,"price":1}`:           `record 2 ("Pen"): "quantity"`,
		`{"Quantity":"2","name":"Pen","price":1}`:            `record 2 ("Pen"): "quantity"`,
		`{"name":"Pen","quantity":1}`:                        `record 2 ("Pen"): "price"`,
		`{"name":"Pen","quantity":1,"price":-0.01}`:          `record 2 ("Pen"): "price"`,
		`{"name":"Pen","quantity":1,"price":1e999}`:          `record 2 ("Pen"): "price"`,
		`{"name":" ","quantity":1,"price":1}`:                `record 2: "name"`,
		`{"name":7,"quantity":1,"price":1}`:                  `record 2: "name"`,
		`{"name":"` + strings.Repeat("n", 201) + `"}`:        "at most 200 characters",
		`{"name":"STRASSE","quantity":1,"price":1}`:          `record 2 ("STRASSE"): "name" is a duplicate of "Straße"`,
		`{"name":"Pen","quantity":1,"Quantity":2,"price":1}`: `record 2 ("Pen"): must be an object with each field once`,
		`{"name":"Pen","quantity":1,"quantity":2,"price":1}`: "line 2 is not valid JSON: duplicate",
		`"Pen"`:                  "record 2: must be an object",
		`null`:                   `record 2: "name"`,
		`{"name":"Pen",}`:        "line 2 is not valid JSON",
		"{\"name\":\"Caf\xe9\"}": "line 2 is not UTF-8",
	} {
		_, err := ParseInventory([]byte("[" + valid + ",\n" + record + "]"))
		require.ErrorContains(t, err, expected, record)
	}
	for file, expected := range map[string]string{"": "not valid JSON", "null": "JSON array", valid: "JSON array", "[] []": "not valid JSON"} {
		_, err := ParseInventory([]byte(file))
		require.ErrorContains(t, err, expected, file)
	}
}

func TestFindDistinguishesUnknownFromInvalidNames(t *testing.T) {
	inventory, err := ParseInventory([]byte("[]"))
	require.NoError(t, err)
	_, err = inventory.Find(" Monitor ")
	assert.Equal(t, schemas.NewProductNotFound("Monitor"), err)
	_, err = inventory.Find("\u00a0")
	assert.Equal(t, schemas.ToolError("Product name must not be empty"), err)
}

func TestFileSeesEverySave(t *testing.T) {
	path := filepath.Join(t.TempDir(), "shop.json")
	now := time.Date(2026, 4, 3, 12, 0, 0, 0, time.UTC)
	writeFile := func(quantity string) {
		require.NoError(t, os.WriteFile(path, []byte(`[{"name":"Pen","quantity":`+quantity+`,"price":1}]`), 0o600))
		require.NoError(t, os.Chtimes(path, now, now))
	}
	writeFile("1")
	file, err := OpenFile(path, func() time.Time { return now })
	require.NoError(t, err)
	assertQuantity := func(expected int, description string) {
		product, err := file.Find("pen")
		require.NoError(t, err, description)
		assert.Equal(t, expected, product.Quantity, description)
	}

	writeFile("2")
	assertQuantity(2, "after a save with the same size and timestamp")
	now = now.Add(time.Hour)
	assertQuantity(2, "after the timestamp resolution has passed")
	writeFile("3")
	assertQuantity(3, "after a later save")

	writeFile("x")
	for range 2 {
		now = now.Add(time.Hour)
		_, err = file.Find("pen")
		require.ErrorContains(t, err, "shop.json: line 1 is not valid JSON")
	}
	require.NoError(t, os.Remove(path))
	_, err = file.Find("pen")
	require.ErrorAs(t, err, new(schemas.ToolError))
	assert.NotContains(t, err.Error(), filepath.Dir(path))
	writeFile("4")
	assertQuantity(4, "after the file came back")
}

func TestOpenFileRejectsDirectoriesAndOversizeFiles(t *testing.T) {
	directory := t.TempDir()
	_, err := OpenFile(directory, time.Now)
	require.ErrorContains(t, err, "not a regular file")

	oversizePath := filepath.Join(directory, "huge.json")
	require.NoError(t, os.WriteFile(oversizePath, nil, 0o600))
	require.NoError(t, os.Truncate(oversizePath, 512<<20+1))
	_, err = OpenFile(oversizePath, time.Now)
	require.ErrorContains(t, err, "512 MiB")
}
