package stock_test

import (
	"encoding/json/v2"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"inventory-mcp/app/extended/domain"
	"inventory-mcp/app/extended/i18n"
	"inventory-mcp/app/extended/stock"
	"inventory-mcp/tests/ledgertest"
)

const testDate = "2026-03-06"

func newSearchFixture(t *testing.T) *ledgertest.Fixture {
	t.Helper()
	fixture := ledgertest.New(t, testDate)
	fixture.ImportSheet(ledgertest.NewItemsSheet("AZ50/Azúcar estándar,50", "AZG/Azúcar glas,2", "Pan de azúcar", "M10/Mantequilla sin sal,9", "Straße,1", "Box 25", "Box 26"))
	return fixture
}

func TestSearchRanksMatchesAndToleratesTypos(t *testing.T) {
	fixture := newSearchFixture(t)
	for query, expected := range map[string][]string{
		"AZUCAR":      {"Azúcar estándar", "Azúcar glas", "Pan de azúcar"},
		"glas azucar": {"Azúcar glas"},
		"mantequila":  {"Mantequilla sin sal"},
		"matneq":      {"Mantequilla sin sal"},
		"m10":         {"Mantequilla sin sal"},
		"box 25":      {"Box 25"},
		"%":           nil,
	} {
		page, err := fixture.Stock.SearchProducts(t.Context(), query, "")
		require.NoError(t, err)
		var names []string
		for _, product := range page.Products {
			names = append(names, product.Name)
		}
		assert.Equal(t, expected, names, query)
	}
}

func TestLookupIsExactAndSuggests(t *testing.T) {
	fixture := newSearchFixture(t)
	assert.Equal(t, []string{"1", "2"}, []string{fixture.GetQuantity(" STRASSE "), fixture.GetQuantity("azu\u0301car GLAS")})
	_, err := fixture.Stock.GetStock(t.Context(), "azucar glas")
	notFound, _ := domain.AsNoAnswer(err)
	assert.Equal(t, &domain.Error{Code: "product_not_found", NoAnswer: true, Message: i18n.NewMessage("lookup.product_not_found", "azucar glas"), Suggestions: []string{"Azúcar glas"}}, notFound)
	_, err = fixture.Stock.GetStock(t.Context(), "la mantequilla fresca")
	require.ErrorAs(t, err, &notFound)
	assert.Equal(t, []string{"Mantequilla sin sal"}, notFound.Suggestions)
	_, err = fixture.Stock.GetStock(t.Context(), strings.Repeat("é", 201))
	require.ErrorContains(t, err, "at most 200 characters")
}

func TestPagesAreBoundedAndComplete(t *testing.T) {
	fixture := ledgertest.New(t, testDate)
	var lines []string
	for i := range 250 {
		lines = append(lines, fmt.Sprintf(`%03d %s,1`, i, strings.Repeat(`"粉`, i%99)))
	}
	fixture.ImportSheet(ledgertest.NewItemsSheet(lines...))
	rowCount := 0
	for cursor := "0"; cursor != ""; {
		page, err := fixture.Stock.SearchProducts(t.Context(), "", cursor)
		require.NoError(t, err)
		encoded, err := json.Marshal(page)
		require.NoError(t, err)
		require.Less(t, 2*len(encoded), 40_000)
		require.LessOrEqual(t, len(page.Products), stock.MaxPageRows)
		require.Equal(t, fmt.Sprintf("%03d", rowCount), page.Products[0].Name[:3])
		rowCount, cursor = rowCount+len(page.Products), page.NextCursor
	}
	assert.Equal(t, 250, rowCount)
	_, err := fixture.Stock.SearchProducts(t.Context(), "", "-1")
	require.ErrorContains(t, err, "cursor")
}

func TestNewEntriesDoNotShiftAPageOfMovements(t *testing.T) {
	fixture := ledgertest.New(t, testDate)
	total := fixture.ImportSheet(ledgertest.GenerateSheet(1, 30, 5, testDate)).Movements
	first, err := fixture.Stock.ListMovements(t.Context(), "SKU0", "")
	require.NoError(t, err)
	fixture.Record(domain.KindReceipt, "SKU0", "1", "")
	second, err := fixture.Stock.ListMovements(t.Context(), "SKU0", first.NextCursor)
	require.NoError(t, err)
	assert.Len(t, second.Movements, total-stock.MaxPageRows)
	assert.True(t, second.Movements[0].IsBefore(first.Movements[stock.MaxPageRows-1]))
	assert.Empty(t, second.NextCursor)
}

func TestCachedResultsExpireAtMidnight(t *testing.T) {
	now := time.Date(2026, time.March, 6, 23, 59, 0, 0, time.UTC)
	fixture := ledgertest.New(t, testDate).WithClock(stock.Clock{Now: func() time.Time { return now }})
	fixture.ImportSheet(ledgertest.NewMovementsSheet("2026-03-04,rye,receipt,100", "2026-03-04,rye,use,5", "2026-03-05,rye,use,5", "2026-03-06,rye,use,50"))
	for _, expectedCover := range []domain.Statistic{8, 2} {
		stock, err := fixture.Stock.GetStock(t.Context(), "rye")
		require.NoError(t, err)
		assert.Equal(t, &expectedCover, stock.AverageDaysOfCover)
		now = now.Add(time.Minute)
	}
}

// The cold case has an empty cache, like the first call after a write.
func BenchmarkStock(b *testing.B) {
	for _, size := range []struct {
		name                       string
		items, days, dailyUseCount int
	}{{"thousand", 10, 88, 1}, {"million", 2400, 365, 1}, {"million at 300 a day", 10, 334, 300}} {
		fixture := ledgertest.New(b, testDate)
		fixture.ImportSheet(ledgertest.GenerateSheet(size.items, size.days, size.dailyUseCount, testDate))
		for _, state := range []string{"warm", "cold"} {
			b.Run(state+"/"+size.name, func(b *testing.B) {
				for b.Loop() {
					if state == "cold" {
						fixture = fixture.WithToday(testDate)
					}
					if _, err := fixture.Stock.GetStock(b.Context(), "SKU7"); err != nil {
						b.Fatal(err)
					}
				}
			})
		}
	}
}
