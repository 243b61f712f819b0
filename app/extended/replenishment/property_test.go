package replenishment_test

import (
	"encoding/json/v2"
	"fmt"
	"strconv"
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"inventory-mcp/app/extended/catalog"
	"inventory-mcp/app/extended/domain"
	"inventory-mcp/app/extended/replenishment"
	"inventory-mcp/tests/ledgertest"
)

func TestResultsAreFiniteForAnyJournal(t *testing.T) {
	stopped := ledgertest.New(t, goodFriday)
	live := withLiveClock(stopped, goodFriday+" 12:00")
	setDeliveryDays(t, stopped, "Mill", "tue")
	changeSettings(t, stopped, catalog.SettingsChange{Country: new("DE")})
	items := 0
	ledgertest.CheckProperty(t, 30, func(r *rapid.T) {
		drawChoice := func(choices ...string) string { return rapid.SampledFrom(choices).Draw(r, "choice") }
		items++
		name := "item " + strconv.Itoa(items)
		stopped.AddItem(name, "lead_time_days", drawChoice("2", "0", "365", ""), "pack_size", drawChoice("", "0.000001", "25", "1000000000"),
			"minimum", drawChoice("", "0", "5"), "service_level", drawChoice("", "0.5", "0.9999"), "usual_order_packs", drawChoice("", "1000000000"),
			"shelf_life_days", drawChoice("", "1", "3650"), "supplier", drawChoice("", "Mill"))
		var lines []string
		for range rapid.IntRange(1, 30).Draw(r, "entries") {
			lines = append(lines, fmt.Sprintf("%s,%s,%s,%s", getDate(-rapid.IntRange(0, 40).Draw(r, "age")), name,
				drawChoice("use", "count", "receipt", "waste", "return"), drawChoice("1", "0", "7.5", "0.000001", "1000000000")))
		}
		stopped.ImportSheet(ledgertest.NewMovementsSheet(lines...))

		isValidResult := func(result any, err error) bool {
			if _, expected := domain.AsNoAnswer(err); expected {
				return false
			}
			require.NoError(r, err)
			_, err = json.Marshal(result) // NaN and infinity are not valid JSON.
			require.NoError(r, err)
			return true
		}
		service := rapid.SampledFrom([]*ledgertest.Fixture{stopped, live}).Draw(r, "clock").Replenishment
		isValidResult(service.GetChart(t.Context(), name, 0))
		isValidResult(service.ComparePolicies(t.Context(), name, replenishment.PolicyOverrides{}))
		isValidResult(service.SimulateItem(t.Context(), name, replenishment.SimulateOptions{Cycles: 10}))
		if advice, err := service.GetReorderPoint(t.Context(), name, replenishment.ReorderOptions{}); isValidResult(advice, err) {
			require.GreaterOrEqual(r, float64(advice.ReorderPoint), 0.0)
			require.GreaterOrEqual(r, advice.ReorderPointPacks, 0)
			require.True(r, advice.SuggestedQuantity == nil || *advice.SuggestedQuantity >= 0)
		}
		if coverage, err := service.GetCoverage(t.Context(), name, getDate(rapid.IntRange(0, 366).Draw(r, "until")).String()); isValidResult(coverage, err) {
			require.InDelta(r, 0.5, float64(coverage.Probability), 0.5)
			require.GreaterOrEqual(r, float64(coverage.ExpectedShortfall), 0.0)
		}
	})
}
