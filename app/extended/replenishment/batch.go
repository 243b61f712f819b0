package replenishment

import (
	"context"

	"inventory-mcp/app/extended/domain"
	"inventory-mcp/app/extended/stock"
)

// BatchResult holds one evaluation of every item.
type BatchResult[T any] struct {
	Results []T           `json:"results"`
	Skipped []SkippedItem `json:"skipped"`
}

// SkippedItem is an item that lacks an input of the evaluation.
type SkippedItem struct {
	Name string `json:"name"`
	SKU  string `json:"sku,omitempty"`
	*domain.Error
}

// evaluateAllItems calls evaluate for each item that is not archived, and skips an item on an error with NoAnswer set.
func (s *Service) evaluateAllItems[T any](ctx context.Context, window int, evaluate func(*stock.Projection) (T, error)) (BatchResult[T], error) {
	type itemResult struct {
		value    T
		noAnswer *domain.Error
	}
	return stock.Query(ctx, s.stock, func(view *stock.View) (BatchResult[T], error) {
		items, err := view.GetCatalog()
		if err != nil {
			return BatchResult[T]{}, err
		}
		results, err := view.ProjectItems(items, window, func(projection *stock.Projection) (itemResult, error) {
			value, err := evaluate(projection)
			if noAnswer, isNoAnswer := domain.AsNoAnswer(err); isNoAnswer {
				return itemResult{noAnswer: noAnswer}, nil
			}
			return itemResult{value: value}, err
		})
		if err != nil {
			return BatchResult[T]{}, err
		}
		batch := BatchResult[T]{Results: make([]T, 0, len(results)), Skipped: []SkippedItem{}}
		for index, result := range results {
			if result.noAnswer != nil {
				batch.Skipped = append(batch.Skipped, SkippedItem{Name: items[index].Name, SKU: items[index].SKU, Error: result.noAnswer})
			} else {
				batch.Results = append(batch.Results, result.value)
			}
		}
		return batch, nil
	})
}
