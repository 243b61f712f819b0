// Package stock reads the ledger: items, stock, movements, use history and orders.
package stock

import (
	"context"
	"sync/atomic"
)

// Service runs queries on one ledger. It is safe for concurrent use.
type Service struct {
	store       Store
	clock       Clock
	latestCache atomic.Pointer[revisionCache]
}

// NewService returns a service over store.
func NewService(store Store, clock Clock) *Service {
	return &Service{store: store, clock: clock}
}

// View is one revision of the ledger on one date. It is valid for the duration of its transaction.
type View struct {
	Reader
	Calendar *BusinessCalendar
	cache    *revisionCache
	// reportProgress is nil unless Service.Read made the view.
	reportProgress ProgressFunc
}

// Read calls work with a view of the current revision.
func (s *Service) Read(ctx context.Context, work func(*View) error) error {
	return s.store.Read(ctx, func(reader Reader) error {
		view, err := s.NewSharedView(reader)
		if err != nil {
			return err
		}
		view.reportProgress = GetProgressFunc(ctx)
		return work(view)
	})
}

// NewSharedView returns a view for a read transaction. All such views of one revision and date share a cache.
func (s *Service) NewSharedView(reader Reader) (*View, error) {
	revision, err := reader.GetRevision()
	if err != nil {
		return nil, err
	}
	if cache := s.findCache(revision); cache != nil {
		return &View{Reader: reader, Calendar: cache.calendar, cache: cache}, nil
	}
	view, err := s.NewView(reader)
	if err != nil {
		return nil, err
	}
	view.cache.revision = revision
	if latest := s.latestCache.Load(); latest == nil || latest.revision <= revision {
		s.latestCache.CompareAndSwap(latest, view.cache)
	}
	return view, nil
}

// NewView returns a view with a private cache, as a write transaction requires.
func (s *Service) NewView(reader Reader) (*View, error) {
	calendar, err := loadCalendar(reader, s.clock)
	if err != nil {
		return nil, err
	}
	return &View{Reader: reader, Calendar: calendar, cache: &revisionCache{calendar: calendar}}, nil
}

// findCache returns the cache for revision and the current date, or nil if there is none.
func (s *Service) findCache(revision int64) *revisionCache {
	cache := s.latestCache.Load()
	if cache == nil || cache.revision != revision || cache.calendar.Today != cache.calendar.Now().Date() {
		return nil
	}
	return cache
}
