package stock

import (
	"context"
	"sync"
)

// maxCacheEntryCount bounds memory, since callers choose the subjects of keys.
const maxCacheEntryCount = 50_000

// CacheKey identifies a cached result among those of the same type.
type CacheKey struct{ Topic, Subject string }

// typedKey makes the result's type part of the key.
type typedKey[T any] CacheKey

// revisionCache holds the results computed from one revision of the ledger on one date.
type revisionCache struct {
	revision int64
	calendar *BusinessCalendar

	mutex sync.RWMutex
	// entries maps a typedKey[T] to a T.
	entries map[any]any
}

func (c *revisionCache) getEntry[T any](key CacheKey) (result T, found bool) {
	c.mutex.RLock()
	defer c.mutex.RUnlock()
	result, found = c.entries[typedKey[T](key)].(T)
	return result, found
}

func (c *revisionCache) setEntry[T any](key CacheKey, result T) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if c.entries == nil || len(c.entries) >= maxCacheEntryCount {
		c.entries = map[any]any{}
	}
	c.entries[typedKey[T](key)] = result
}

// QueryCached is Query, but returns the cached result for key while the revision and the date are unchanged.
// A cache hit costs one query. Callers must not modify the result.
func QueryCached[T any](ctx context.Context, s *Service, key CacheKey, compute func(*View) (T, error)) (zero T, err error) {
	revision, err := s.store.GetRevision(ctx)
	if err != nil {
		return zero, err
	}
	if cache := s.findCache(revision); cache != nil {
		if result, found := cache.getEntry[T](key); found {
			return result, nil
		}
	}
	return Query(ctx, s, func(view *View) (T, error) { return GetOrCompute(view, key, compute) })
}

// GetOrCompute returns the result for key that views of the same revision and date share, and calls compute on a miss.
func GetOrCompute[T any](view *View, key CacheKey, compute func(*View) (T, error)) (T, error) {
	if result, found := view.cache.getEntry[T](key); found {
		return result, nil
	}
	result, err := compute(view)
	if err == nil {
		view.cache.setEntry(key, result)
	}
	return result, err
}
