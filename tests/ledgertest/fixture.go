// Package ledgertest gives a test a real ledger, with helpers that fill it.
package ledgertest

import (
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"inventory-mcp/app/extended"
	"inventory-mcp/app/extended/domain"
	"inventory-mcp/app/extended/importer"
	"inventory-mcp/app/extended/ledger"
	"inventory-mcp/app/extended/sqlite"
	"inventory-mcp/app/extended/stock"
)

// Fixture is a ledger in a temporary directory. Its helpers fail the test on any error.
type Fixture struct {
	*extended.Services
	Store *sqlite.Store
	t     testing.TB
}

// New returns an empty ledger whose clock is stopped at the close of a day.
func New(t testing.TB, today string) *Fixture {
	t.Helper()
	return Open(t, filepath.Join(t.TempDir(), "ledger.db"), today)
}

// Open is New for the ledger at a path, which may exist already.
func Open(t testing.TB, path, today string) *Fixture {
	t.Helper()
	opened, err := sqlite.Open(t.Context(), path, sqlite.Create)
	require.NoError(t, err)
	t.Cleanup(func() { require.NoError(t, opened.Close()) })
	return (&Fixture{Store: opened, t: t}).WithToday(today)
}

// WithToday returns the same ledger at the close of another day.
func (s *Fixture) WithToday(today string) *Fixture {
	return s.WithClock(stock.Clock{Now: func() time.Time { return time.Now().UTC() }, StoppedAt: ParseDate(today)})
}

// WithClock returns the same ledger under another clock.
func (s *Fixture) WithClock(clock stock.Clock) *Fixture {
	return &Fixture{Services: extended.NewServices(s.Store, clock), Store: s.Store, t: s.t}
}

// ParseDate parses YYYY-MM-DD.
func ParseDate(text string) domain.Date { return must(domain.ParseDate(text)) }

// ParseTime parses a date with or without a time. Empty text means now.
func ParseTime(text string) domain.TimeInput { return must(domain.ParseTimeInput(text)) }

// ParseDecimal parses a number.
func ParseDecimal(text string) domain.Decimal { return must(domain.ParseDecimal(text)) }

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// AddItem adds an item. Fields come in pairs, such as "pack_size", "25".
func (s *Fixture) AddItem(name string, fields ...string) domain.Item {
	s.t.Helper()
	item := domain.Item{Name: name}
	for i := 0; i < len(fields); i += 2 {
		require.NoError(s.t, item.SetField(domain.Field(fields[i]), fields[i+1]))
	}
	product, err := s.Catalog.AddItem(s.t.Context(), item, nil)
	require.NoError(s.t, err)
	return product.Item
}

// TryRecord records a movement, and returns any error. An empty date means now.
func (s *Fixture) TryRecord(kind domain.Kind, name, quantity, date string) (ledger.MovementResult, error) {
	return s.Ledger.RecordMovement(s.t.Context(), ledger.MovementRequest{Name: name, Kind: kind, Quantity: ParseDecimal(quantity), When: ParseTime(date)})
}

// Record records a movement. An empty date means now.
func (s *Fixture) Record(kind domain.Kind, name, quantity, date string) ledger.MovementResult {
	s.t.Helper()
	recorded, err := s.TryRecord(kind, name, quantity, date)
	require.NoError(s.t, err)
	return recorded
}

// ImportSheet imports a sheet.
func (s *Fixture) ImportSheet(sheet domain.Sheet) importer.Result {
	s.t.Helper()
	report, err := s.Importer.ImportSheet(s.t.Context(), sheet, importer.Options{Dates: importer.DatesDay})
	require.NoError(s.t, err)
	return report
}

// GetQuantity returns an item's stock as text, or "unknown".
func (s *Fixture) GetQuantity(name string) string {
	s.t.Helper()
	product, err := s.Stock.GetProduct(s.t.Context(), name)
	require.NoError(s.t, err)
	if product.Quantity == nil {
		return "unknown"
	}
	return product.Quantity.String()
}

// RequireConsistent fails the test unless all derived data agrees with the journal.
func (s *Fixture) RequireConsistent() {
	s.t.Helper()
	checked, err := s.Ledger.CheckLedger(s.t.Context())
	require.NoError(s.t, err)
	require.Empty(s.t, checked.Rebuilt)
}
