package importer_test

import (
	"encoding/json/v2"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"inventory-mcp/app/extended/domain"
	"inventory-mcp/app/extended/ledger"
	"inventory-mcp/app/extended/purchasing"
	"inventory-mcp/tests/ledgertest"
)

var itemNames = []string{"Flour", "Butter", "Salt"}

// logLine is a line of a sales log. An export may start or end only where group changes.
type logLine struct {
	text  string
	group int
}

// generateSalesLog returns six days of sales, in which equal quantities and repeated items are common.
func generateSalesLog(random *rand.Rand, hasTimes, hasReferences bool, names []string) (lines []logLine) {
	receiptNumber := 0
	for day := 2; day < 8; day++ {
		for sale := range random.IntN(6) {
			receiptNumber++
			date, reference, group := fmt.Sprintf("2026-11-%02d", day), "", day
			if hasTimes {
				date += fmt.Sprintf(" %02d:%02d:07", 8+sale, random.IntN(60))
			}
			if hasReferences {
				reference = fmt.Sprint(receiptNumber)
			}
			for _, index := range random.Perm(len(names))[:1+random.IntN(2)] {
				if hasTimes || hasReferences {
					group = len(lines)
				}
				// Two lines of one receipt and item are one unit of identity.
				for range 1 + random.IntN(5)/4 {
					lines = append(lines, logLine{fmt.Sprintf("%s,%s,%s,%d,paid", date, reference, names[index], 1+random.IntN(2)), group})
				}
			}
		}
	}
	return lines
}

func formatExport(lines []logLine) string {
	texts := []string{receiptsHeader}
	for _, line := range lines {
		texts = append(texts, line.text)
	}
	return joinLines(texts...)
}

func TestOverlappingExportsEqualOneImport(t *testing.T) {
	t.Parallel()
	for seed := range uint64(16) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			t.Parallel()
			random, names, options := rand.New(rand.NewPCG(seed, 1)), itemNames, []string(nil)
			if seed >= 12 {
				names, options = []string{"Croissant", "Baguette"}, []string{recipes}
			}
			lines := generateSalesLog(random, seed&1 != 0, seed&2 != 0, names)
			var cuts []int
			for index := range len(lines) + 1 {
				if index == 0 || index == len(lines) || lines[index].group != lines[index-1].group {
					cuts = append(cuts, index)
				}
			}
			shop := newFixture(t, itemNames...)
			whole := shop.importText(formatExport(lines), append(options, "dry-run")...)
			for end := 0; end < len(cuts)-1; {
				start := max(0, end-random.IntN(5))
				end = min(len(cuts)-1, max(start+1, end-1+random.IntN(6)))
				export := formatExport(lines[cuts[start]:cuts[end]])
				if _, err := shop.tryImport(export, options...); err != nil {
					require.Equal(t, overlapCode, domain.GetCode(err), "%v", err)
					shop.importText(export, append(options, "replace")...)
				}
			}
			require.NotEmpty(t, whole.Stock.First)
			for _, change := range whole.Stock.First {
				require.Equal(t, change.After.String(), shop.GetQuantity(change.Name), formatExport(lines))
			}
			shop.RequireConsistent()
		})
	}
}

// ledgerState is everything that an undo must restore.
type ledgerState struct {
	Settings domain.Settings
	Items    []domain.Item
	Days     [][]domain.DailyBalance
	UseDates []domain.Date
	Orders   string
}

func (f fixture) readState() ledgerState {
	state, err := ledger.Read(f.t.Context(), f.Ledger, func(tx ledger.ReadTx) (state ledgerState, err error) {
		state.Settings, state.UseDates = tx.Calendar.Settings, tx.Calendar.UseDates
		state.Items, err = tx.ListItems()
		for _, item := range state.Items {
			days, err := tx.ListDailyBalances(item.ID, 0, domain.LastDate)
			require.NoError(f.t, err)
			state.Days = append(state.Days, days)
		}
		return state, err
	})
	require.NoError(f.t, err)
	orders, err := f.Purchasing.ListOrders(f.t.Context(), 100)
	require.NoError(f.t, err)
	encoded, err := json.Marshal(orders)
	require.NoError(f.t, err)
	state.Orders = string(encoded)
	return state
}

// generateFile returns a random items file or movements file, with options under which it may replace earlier rows.
func generateFile(random *rand.Rand) (content string, options []string) {
	names := append(slices.Clone(itemNames), "Rye", "Oats")
	if random.IntN(3) == 0 {
		lines := []string{"name,stock,cost,lead_time_days,supplier"}
		for _, index := range random.Perm(len(names))[:3] {
			lines = append(lines, fmt.Sprintf("%s,%d,%d,%d,S%d", names[index], random.IntN(50), 1+random.IntN(3), 1+random.IntN(3), random.IntN(2)))
		}
		return joinLines(lines...), []string{fmt.Sprintf("date=2026-11-%02d", 1+random.IntN(9))}
	}
	lines, kinds := []string{logHeader}, []string{"use", "use", "receipt", "receipt", "waste", "return", "count"}
	for day := 2; day < 7; day++ {
		for range random.IntN(4) {
			lines = append(lines, fmt.Sprintf("2026-11-%02d,%s,%s,%d", day, names[random.IntN(len(names))], kinds[random.IntN(len(kinds))], 1+random.IntN(9)))
		}
	}
	// Four weeks without Sundays change the open days.
	for date := ledgertest.ParseDate("2026-10-01"); len(lines)%4 == 0 && date < ledgertest.ParseDate("2026-11-01"); date++ {
		if date.Weekday() != 0 {
			lines[0] += fmt.Sprintf("\n%s,Salt,use,1", date)
		}
	}
	return joinLines(lines...), []string{"replace"}
}

func TestUndoRestoresTheLedger(t *testing.T) {
	t.Parallel()
	for seed := range uint64(8) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			t.Parallel()
			random, shop := rand.New(rand.NewPCG(seed, 2)), newFixture(t, itemNames...)
			for _, name := range itemNames {
				_, err := shop.Purchasing.CreateOrders(t.Context(), purchasing.CreateOrderRequest{Name: name, Packs: 8, When: ledgertest.ParseTime("2026-11-01")})
				require.NoError(t, err)
			}
			var states []ledgerState
			var importIDs []int64
			for step := 0; step < 10 || len(states) > 0; step++ {
				if last := len(states) - 1; step >= 10 || last >= 0 && random.IntN(3) == 0 {
					shop.undoImport(importIDs[last])
					require.Equal(t, states[last], shop.readState(), "step %d", step)
					states, importIDs = states[:last], importIDs[:last]
					continue
				}
				content, options := generateFile(random)
				states, importIDs = append(states, shop.readState()), append(importIDs, 0)
				importIDs[len(importIDs)-1] = shop.importText(content, options...).ImportID
			}
		})
	}
}
