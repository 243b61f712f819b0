package holiday

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"inventory-mcp/app/extended/domain"
)

func TestEveryCountryHasGoodFridayOnce(t *testing.T) {
	western, err := domain.ParseDate("2026-04-03")
	require.NoError(t, err)
	for _, country := range ListCountries() {
		var dates []domain.Date
		for _, occurrence := range ListOccurrences(country, western, western) {
			dates = append(dates, occurrence.Date)
		}
		assert.True(t, slices.IsSorted(dates), country)
		assert.Len(t, slices.Compact(slices.Clone(dates)), len(dates), country)
		// The Orthodox Easter of 2026 is one week later.
		assert.True(t, slices.Contains(dates, western) || slices.Contains(dates, western+7), country)
	}
}

func TestParseCountry(t *testing.T) {
	for text, expected := range map[string]string{"mx": "MX", "DE": "DE", "": ""} {
		actual, err := ParseCountry(text)
		require.NoError(t, err)
		assert.Equal(t, expected, actual)
	}
	_, err := ParseCountry("XX")
	require.ErrorContains(t, err, "MX")
}
