package ledger_test

import (
	"cmp"
	"flag"
	"os"
	"slices"
	"strconv"
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"inventory-mcp/app/extended/domain"
	"inventory-mcp/app/extended/importer"
	"inventory-mcp/app/extended/ledger"
	"inventory-mcp/app/extended/stock"
	"inventory-mcp/tests/ledgertest"
)

// The seed is fixed unless -rapid.seed says otherwise.
func TestMain(m *testing.M) {
	for name, value := range map[string]string{"rapid.seed": "20260403", "rapid.checks": "25", "rapid.nofailfile": "true"} {
		if err := flag.Set(name, value); err != nil {
			panic(err)
		}
	}
	os.Exit(m.Run())
}

// naiveJournal is the ledger's rules with nothing stored: it shares no code with them.
type naiveJournal []domain.Movement

func (j naiveJournal) getBalance(date domain.Date) (stock *domain.Decimal, used domain.Decimal) {
	standing := slices.DeleteFunc(slices.Clone(j), func(m domain.Movement) bool { return m.Undone || m.At.Date() > date })
	slices.SortStableFunc(standing, func(a, b domain.Movement) int { return cmp.Compare(a.At, b.At) })
	if len(standing) > 0 && (standing[0].Kind == domain.KindReceipt || standing[0].Kind == domain.KindAdjustment) {
		stock = new(domain.Decimal)
	}
	for _, m := range standing {
		sign := map[domain.Kind]domain.Decimal{domain.KindReceipt: 1, domain.KindAdjustment: 1, domain.KindUse: -1, domain.KindWaste: -1}[m.Kind]
		if m.Kind == domain.KindCount {
			stock = new(m.Quantity)
		} else if stock != nil {
			*stock += sign * m.Quantity
		}
		if m.Kind == domain.KindUse && m.At.Date() == date {
			used += m.Quantity
		}
	}
	return stock, used
}

func TestStoredBalancesEqualANaiveReplay(t *testing.T) {
	const span = 70 // three blocks of stored days
	shop := ledgertest.New(t, ledgertest.Friday)
	first := ledgertest.ParseDate(ledgertest.Friday) - span
	movements := rapid.Custom(func(t *rapid.T) domain.Movement {
		m := domain.Movement{
			At:       (first + domain.Date(rapid.IntRange(0, span).Draw(t, "day"))).StartOfDay() + domain.LocalDateTime(rapid.IntRange(0, 2).Draw(t, "second")),
			Kind:     domain.Kind(rapid.IntRange(int(domain.KindReceipt), int(domain.KindCount)).Draw(t, "kind")),
			Quantity: domain.Decimal(rapid.Int64Range(0, 50_000_000).Draw(t, "quantity")),
		}
		if m.Kind == domain.KindAdjustment {
			m.Quantity -= 25 * domain.One
		}
		return m
	})
	items := 0
	rapid.Check(t, func(t *rapid.T) {
		items++
		item := shop.AddItem("item " + strconv.Itoa(items))
		var journal naiveJournal
		t.Repeat(map[string]func(*rapid.T){
			"record": func(t *rapid.T) {
				m := movements.Draw(t, "movement")
				recorded, err := shop.Ledger.RecordMovement(t.Context(), ledger.MovementRequest{
					Name: item.Name, Kind: m.Kind, Quantity: m.Quantity, When: domain.TimeInput{At: m.At}, Force: rapid.Bool().Draw(t, "force"),
				})
				if ledgertest.DescribeError(err) != ledger.CodeBelowZero {
					require.NoError(t, err)
					journal = append(journal, recorded.Movement)
				}
			},
			"import": func(t *rapid.T) {
				sheet := domain.Sheet{Named: []domain.ItemRow{{Item: item}}}
				for _, m := range rapid.SliceOfN(movements, 1, 5).Draw(t, "rows") {
					sheet.Movements.Append(domain.MovementRow{At: m.At, Kind: m.Kind, Quantity: m.Quantity})
					journal = append(journal, m)
				}
				_, err := shop.Importer.ImportSheet(t.Context(), sheet, importer.Options{Append: true})
				require.NoError(t, err)
			},
			"undo": func(t *rapid.T) {
				i := rapid.IntRange(0, len(journal)).Draw(t, "entry")
				if i < len(journal) && journal[i].ID != 0 && !journal[i].Undone {
					_, err := shop.Ledger.UndoEntry(t.Context(), journal[i].ID, "", true)
					require.NoError(t, err)
					journal[i].Undone = true
				}
			},
		})
		require.NoError(t, shop.Stock.Read(t.Context(), func(view *stock.View) error {
			for date := first; date <= first+span; date++ {
				day, err := view.GetLastDailyBalance(item.ID, date)
				require.NoError(t, err)
				if day.Date != date {
					day.Used = 0
				}
				stock, used := journal.getBalance(date)
				require.Equal(t, stock, day.Quantity(), date)
				require.Equal(t, used, day.Used, date)
			}
			return nil
		}))
	})
	shop.RequireConsistent()
}
