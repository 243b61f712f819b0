package stock

import "context"

// ProgressFunc receives the completed and the total steps of a long read. Several goroutines may call it at once.
type ProgressFunc func(done, total int64)

type progressKey struct{}

// WithProgress returns a context whose long reads report to reportProgress.
func WithProgress(ctx context.Context, reportProgress ProgressFunc) context.Context {
	return context.WithValue(ctx, progressKey{}, reportProgress)
}

// GetProgressFunc returns the function that WithProgress stored in ctx, or one that does nothing.
func GetProgressFunc(ctx context.Context) ProgressFunc {
	if reportProgress, ok := ctx.Value(progressKey{}).(ProgressFunc); ok {
		return reportProgress
	}
	return func(int64, int64) {}
}
