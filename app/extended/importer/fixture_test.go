package importer_test

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"inventory-mcp/app/extended/catalog"
	"inventory-mcp/app/extended/domain"
	"inventory-mcp/app/extended/exporter"
	"inventory-mcp/app/extended/importer"
	"inventory-mcp/app/extended/tabular"
	"inventory-mcp/tests/ledgertest"
)

// today is a Monday.
const today = "2026-11-30"

// fixture is a ledger into which a test imports CSV text.
type fixture struct {
	*ledgertest.Fixture
	t *testing.T
}

// newFixture returns a ledger in which each named item had a count of 100 on 1 September.
func newFixture(t *testing.T, itemNames ...string) fixture {
	t.Helper()
	shop := fixture{ledgertest.New(t, today), t}
	for _, name := range itemNames {
		shop.AddItem(name)
		shop.Record(domain.KindCount, name, "100", "2026-09-01")
	}
	return shop
}

func readTestdata(t *testing.T, path string) string {
	t.Helper()
	content, err := os.ReadFile(path)
	require.NoError(t, err)
	return string(content)
}

func (f fixture) writeFile(content string) string {
	path := filepath.Join(f.t.TempDir(), "file.csv")
	require.NoError(f.t, os.WriteFile(path, []byte(content), 0o600))
	return path
}

// tryImport imports content. Each option is a flag without its dashes, such as "replace" or "kind=use".
func (f fixture) tryImport(content string, options ...string) (importer.FileResult, error) {
	request := importer.Request{Path: f.writeFile(content), FileName: "file.csv"}
	for _, option := range options {
		name, value, _ := strings.Cut(option, "=")
		switch name {
		case "recipes":
			request.RecipesPath = f.writeFile(value)
		case "map":
			request.Map = append(request.Map, value)
		case "append", "replace", "dry-run":
			*map[string]*bool{"append": &request.Append, "replace": &request.Replace, "dry-run": &request.DryRun}[name] = true
		default:
			*map[string]*string{
				"kind": &request.Kind, "date": &request.Date, "dates": &request.Dates, "match": &request.Match,
				"period": &request.Period, "date-order": &request.DateOrder, "as": &request.As,
			}[name] = value
		}
	}
	return f.Importer.ImportFile(f.t.Context(), request)
}

func (f fixture) importText(content string, options ...string) importer.FileResult {
	f.t.Helper()
	result, err := f.tryImport(content, options...)
	require.NoError(f.t, err)
	return result
}

// requireRefusal checks that content is refused with code, and returns the error's English text.
func (f fixture) requireRefusal(code, content string, options ...string) string {
	f.t.Helper()
	_, err := f.tryImport(content, options...)
	require.Equal(f.t, code, ledgertest.DescribeError(err), "%v", err)
	return err.Error()
}

func (f fixture) undoImport(importID int64) importer.UndoResult {
	f.t.Helper()
	result, err := f.Importer.UndoImport(f.t.Context(), importID)
	require.NoError(f.t, err)
	f.RequireConsistent()
	return result
}

func (f fixture) exportTable(table string) string {
	parsed, err := exporter.ParseTable(table)
	require.NoError(f.t, err)
	var output bytes.Buffer
	_, err = exporter.NewService(f.Ledger).WriteTable(f.t.Context(), &output, parsed, tabular.CSV)
	require.NoError(f.t, err)
	return output.String()
}

func (f fixture) getItem(name string) domain.Item {
	f.t.Helper()
	product, err := f.Stock.GetProduct(f.t.Context(), name)
	require.NoError(f.t, err)
	return product.Item
}

func (f fixture) setField(name string, field domain.Field, text string) {
	f.t.Helper()
	_, err := f.Catalog.EditItem(f.t.Context(), catalog.EditItemRequest{Name: name, Values: []domain.FieldValue{{Field: field, Text: text}}})
	require.NoError(f.t, err)
}

func (f fixture) convertUnit(name, unit, factorText string) {
	f.t.Helper()
	factor, err := domain.ParseFactor(factorText)
	require.NoError(f.t, err)
	_, err = f.Catalog.EditItem(f.t.Context(), catalog.EditItemRequest{Name: name, Factor: &factor, Values: []domain.FieldValue{{Field: domain.FieldUnit, Text: unit}}})
	require.NoError(f.t, err)
}

func (f fixture) changeSettings(change catalog.SettingsChange) {
	f.t.Helper()
	_, err := f.Catalog.ChangeSettings(f.t.Context(), change)
	require.NoError(f.t, err)
}

// listItemLabels returns each item as "SKU/name".
func listItemLabels(t *testing.T, shop *ledgertest.Fixture) (labels []string) {
	t.Helper()
	products, err := shop.Catalog.ListProducts(t.Context(), false)
	require.NoError(t, err)
	for _, product := range products {
		labels = append(labels, product.SKU+"/"+product.Name)
	}
	return labels
}

// note is an importer.RowNote with its detail in English.
type note struct {
	Row          int
	Name, Detail string
}

func listNotes(list importer.RowList) (notes []note) {
	for _, rowNote := range list.First {
		notes = append(notes, note{rowNote.Row, rowNote.Name, rowNote.Detail.String()})
	}
	return notes
}

func joinLines(lines ...string) string { return strings.Join(lines, "\n") + "\n" }
