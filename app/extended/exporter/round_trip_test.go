package exporter_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"inventory-mcp/app/extended/exporter"
	"inventory-mcp/app/extended/tabular"
	"inventory-mcp/tests/ledgertest"
)

func TestExportsImportToTheSameLedger(t *testing.T) {
	original := createShop(t)
	for _, format := range formats {
		t.Run(string(format), func(t *testing.T) {
			imported := ledgertest.New(t, today)
			for _, table := range []exporter.Table{exporter.TableMovements, exporter.TableItems} {
				importFile(t, imported, exportTable(t, original, table, format))
			}
			for _, table := range []exporter.Table{exporter.TableMovements, exporter.TableItems} {
				assert.Equal(t, exportTable(t, original, table, tabular.CSV), exportTable(t, imported, table, tabular.CSV))
			}
		})
	}
}
