// Package model runs seeded random sequences of operations on a real ledger and on a naive one, and compares every balance.
// To add an operation, write a method of simulation that applies it to both, and list it in operations.
package model

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"strconv"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"inventory-mcp/app/extended"
	"inventory-mcp/app/extended/domain"
	"inventory-mcp/app/extended/sqlite"
	"inventory-mcp/app/extended/stock"
	"inventory-mcp/tests/ledgertest"
)

const stepCount = 120

var (
	seedCount = flag.Uint64("seeds", 3, "the number of random sequences")
	startDate = ledgertest.ParseDate("2026-01-25")
)

type savedBackup struct {
	path      string
	reference *referenceLedger
}

// simulation holds both ledgers, and the clock of the real one.
type simulation struct {
	*extended.Services
	t         *testing.T
	random    *rand.Rand
	path      string
	store     *sqlite.Store
	reference *referenceLedger
	backups   []savedBackup
	today     domain.Date
	hour      int
}

func (s *simulation) getTime() time.Time {
	return time.Unix(int64(s.today.StartOfDay()), 0).UTC().Add(time.Duration(s.hour) * time.Hour)
}

func (s *simulation) openStore() {
	var err error
	s.store, err = sqlite.Open(s.t.Context(), s.path, sqlite.Create)
	require.NoError(s.t, err)
	s.Services = extended.NewServices(s.store, stock.Clock{Now: s.getTime})
}

func (s *simulation) compareBalances() {
	for _, name := range s.reference.items {
		product, err := s.Stock.GetProduct(s.t.Context(), name)
		require.NoError(s.t, err)
		require.Equal(s.t, s.getExpectedQuantity(name, s.today), product.Quantity, name)
		require.NoError(s.t, s.Stock.Read(s.t.Context(), func(view *stock.View) error {
			for date := startDate; date <= s.today; date++ {
				day, err := view.GetLastDailyBalance(product.ID, date)
				if err != nil {
					return err
				}
				require.Equal(s.t, s.getExpectedQuantity(name, date), day.Quantity(), "%s on %s", name, date)
			}
			return nil
		}))
	}
}

func (s *simulation) getExpectedQuantity(name string, date domain.Date) *domain.Decimal {
	if quantity, isKnown := s.reference.getBalance(name, date); isKnown {
		return new(toDecimal(quantity))
	}
	return nil
}

func toDecimal(quantity int64) domain.Decimal { return domain.Decimal(quantity) * domain.One }

func TestLedgerMatchesTheReference(t *testing.T) {
	for seed := range *seedCount {
		t.Run("seed "+strconv.FormatUint(seed, 10), func(t *testing.T) {
			s := &simulation{
				t: t, random: rand.New(rand.NewPCG(seed, 0)), path: filepath.Join(t.TempDir(), "ledger.db"), today: startDate, hour: firstHour,
				reference: &referenceLedger{parts: map[string][]string{}, mergeDates: map[string]domain.Date{}},
			}
			s.openStore()
			var history string
			defer func() {
				if t.Failed() {
					t.Log(history)
				}
				require.NoError(t, s.store.Close())
			}()
			s.addItems()
			for step := range stepCount {
				operation := pickRandomValue(s.random, operations)
				history += fmt.Sprintf("%d:%s ", step, operation.name)
				operation.apply(s)
				s.compareBalances()
			}
			result, err := s.Ledger.CheckLedger(t.Context())
			require.NoError(t, err)
			require.Empty(t, result.Rebuilt)
		})
	}
}

func pickRandomValue[T any](random *rand.Rand, values []T) T { return values[random.IntN(len(values))] }
