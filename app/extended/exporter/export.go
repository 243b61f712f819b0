// Package exporter maps the ledger's items and movements to the rows of a file.
package exporter

import (
	"context"
	"io"

	"inventory-mcp/app/extended/domain"
	"inventory-mcp/app/extended/ledger"
	"inventory-mcp/app/extended/tabular"
)

// Table is a part of the ledger that can be exported.
type Table string

// The tables.
const (
	TableItems     Table = "items"
	TableMovements Table = "movements"
)

// ParseTable returns the table named by text.
func ParseTable(text string) (Table, error) {
	if table := Table(text); table == TableItems || table == TableMovements {
		return table, nil
	}
	return "", domain.NewInputError("export.unknown_table", text)
}

// Service exports a ledger.
type Service struct {
	ledger *ledger.Service
}

// NewService returns a service that reads through ledgerService.
func NewService(ledgerService *ledger.Service) *Service { return &Service{ledger: ledgerService} }

// WriteTable writes one consistent state of table to output. After an error, the output is incomplete.
func (s *Service) WriteTable(ctx context.Context, output io.Writer, table Table, format tabular.Format) (rowCount int, err error) {
	fields, rows := itemFields, s.iterateItemRows(ctx)
	if table == TableMovements {
		fields, rows = domain.MovementColumns, s.iterateMovementRows(ctx)
	}
	columns := make([]tabular.Column, len(fields))
	for i, field := range fields {
		columns[i] = tabular.Column{Header: string(field), Width: columnWidths[field]}
	}
	err = tabular.Write(output, format, string(table), columns, func(yield func([]tabular.Value, error) bool) {
		for row, err := range rows {
			if rowCount++; !yield(row, err) {
				return
			}
		}
	})
	return rowCount, err
}

var columnWidths = map[domain.Field]int{
	domain.FieldName: 36, domain.FieldNote: 36, domain.FieldSupplier: 24, domain.FieldDate: 20, domain.FieldAsOf: 40,
}
