package exporter

import (
	"context"
	"iter"
	"slices"

	"inventory-mcp/app/extended/domain"
	"inventory-mcp/app/extended/ledger"
	"inventory-mcp/app/extended/stock"
	"inventory-mcp/app/extended/tabular"
)

var itemFields = slices.Concat(domain.ItemColumns, []domain.Field{domain.FieldAsOf})

// iterateItemRows yields every item, archived or not, with its stock.
func (s *Service) iterateItemRows(ctx context.Context) iter.Seq2[[]tabular.Value, error] {
	return func(yield func([]tabular.Value, error) bool) {
		var exportTime domain.LocalDateTime
		products, err := ledger.Read(ctx, s.ledger, func(tx ledger.ReadTx) ([]stock.Product, error) {
			exportTime = tx.Calendar.Now()
			items, err := tx.GetAllItems()
			if err != nil {
				return nil, err
			}
			return stock.MapAll(items, tx.GetProduct)
		})
		if err != nil {
			yield(nil, err)
			return
		}
		row := make([]tabular.Value, len(itemFields))
		for _, product := range products {
			for i, field := range itemFields {
				row[i] = getItemValue(&product, field, exportTime)
			}
			if !yield(row, nil) {
				return
			}
		}
	}
}

func getItemValue(product *stock.Product, field domain.Field, exportTime domain.LocalDateTime) tabular.Value {
	if field == domain.FieldQuantity {
		return tabular.NewDecimal(product.Quantity)
	}
	if field == domain.FieldAsOf {
		return tabular.NewText(domain.AsOf{At: exportTime, Quantity: product.Quantity}.String())
	}
	itemField, _ := domain.FindItemField(field) // Every other column is an item field.
	switch pointer := itemField.GetPointer(&product.Item).(type) {
	case *string:
		return tabular.NewText(*pointer)
	case **domain.Decimal:
		return tabular.NewDecimal(*pointer)
	case **int:
		if *pointer != nil {
			return tabular.NewInteger(int64(**pointer))
		}
	case *bool:
		if *pointer {
			return tabular.NewBool(true)
		}
	}
	return tabular.Value{}
}
