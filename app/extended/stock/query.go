package stock

import (
	"cmp"
	"context"
	"sync/atomic"

	"inventory-mcp/app/extended/domain"
)

// Query returns the result of compute on the current revision.
func Query[T any](ctx context.Context, s *Service, compute func(*View) (T, error)) (result T, err error) {
	err = s.Read(ctx, func(view *View) error {
		result, err = compute(view)
		return err
	})
	return result, err
}

// QueryItem is Query for the item whose name or SKU is name.
func QueryItem[T any](ctx context.Context, s *Service, name string, compute func(*View, domain.Item) (T, error)) (T, error) {
	return Query(ctx, s, WithItem(name, compute))
}

// WithItem returns a function that finds the item whose name or SKU is name, and passes it to compute.
func WithItem[T any](name string, compute func(*View, domain.Item) (T, error)) func(*View) (T, error) {
	return func(view *View) (zero T, err error) {
		item, err := view.FindItem(name)
		if err != nil {
			return zero, err
		}
		return compute(view, item)
	}
}

// MapAll converts each of inputs, and stops at the first error. The result is never nil.
func MapAll[S, T any](inputs []S, convert func(S) (T, error)) (results []T, err error) {
	results = make([]T, len(inputs))
	for index, input := range inputs {
		if results[index], err = convert(input); err != nil {
			return nil, err
		}
	}
	return results, nil
}

// MapParallel is MapAll on several CPUs. compute must read only from the view that it is passed,
// which has the revision, the calendar and the cache of view. A write transaction uses one CPU.
func MapParallel[S, T any](view *View, inputs []S, compute func(*View, S) (T, error)) ([]T, error) {
	results, errs := make([]T, len(inputs)), make([]error, len(inputs))
	inputCount := int64(len(inputs))
	var startedCount atomic.Int64
	runWorker := func(reader Reader) {
		worker := *view
		worker.Reader = reader
		for index := startedCount.Add(1) - 1; index < inputCount; index = startedCount.Add(1) - 1 {
			if view.reportProgress != nil {
				view.reportProgress(index, inputCount)
			}
			if results[index], errs[index] = compute(&worker, inputs[index]); errs[index] != nil {
				startedCount.Store(inputCount)
			}
		}
	}
	if inputCount > 1 {
		view.ReadConcurrently(runWorker)
	} else {
		runWorker(view.Reader)
	}
	if err := cmp.Or(errs...); err != nil {
		return nil, err
	}
	return results, nil
}
