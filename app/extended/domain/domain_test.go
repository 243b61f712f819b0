package domain_test

import (
	"encoding/json"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"inventory-mcp/app/extended/domain"
)

func TestParseTypedDecimal(t *testing.T) {
	for text, expected := range map[string]string{"13,75": "13.75", "0,375": "0.375", "-2": "-2", "1e3": "1000", "0.0000005": "0.000001", "1.375": "1.375"} {
		amount, err := domain.ParseTypedDecimal(text)
		require.NoError(t, err)
		assert.Equal(t, expected, amount.String())
	}
	for text, cause := range map[string]string{
		"1,375": "write 1375 or 1.375", "1.234,5": "thousands marks", "NaN": "not a number", "": "not a number", "1e999999999": "not a number", "1e13": "limit",
	} {
		_, err := domain.ParseTypedDecimal(text)
		require.ErrorContains(t, err, cause, text)
	}
}

func TestMovementRoundTripsThroughJSON(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 2000 {
		expected := domain.Movement{
			Kind:     domain.KindUse,
			Quantity: domain.Decimal(random.Int64N(2*int64(domain.MaxDecimal))-int64(domain.MaxDecimal)) >> random.IntN(60),
			At:       domain.FirstDate.StartOfDay() + domain.LocalDateTime(random.Int64N(int64(domain.LastDate.StartOfDay()-domain.FirstDate.StartOfDay()))),
		}
		encoded, err := json.Marshal(expected)
		require.NoError(t, err)
		var actual domain.Movement
		require.NoError(t, json.Unmarshal(encoded, &actual))
		require.Equal(t, expected, actual)
		require.Equal(t, expected.At.Time().Weekday(), expected.At.Date().Weekday())
	}
}

func TestParseTimeInput(t *testing.T) {
	tokyo := time.FixedZone("", 9*3600)
	for text, expected := range map[string]string{
		"2026-04-03": "2026-04-03", "2026-04-03 18:30": "2026-04-03 18:30:00", "2026-04-03T18:30:00-06:00": "2026-04-04 09:30:00",
	} {
		when, err := domain.ParseTimeInput(text)
		require.NoError(t, err)
		assert.Equal(t, expected, when.In(tokyo).String())
	}
	for _, text := range []string{"03/04/2026", "2026-02-30", "0026-04-03", "1970-01-01"} {
		_, err := domain.ParseTimeInput(text)
		require.Error(t, err, text)
	}
}

func TestParseWeekdays(t *testing.T) {
	days, err := domain.ParseWeekdays("Friday-mon, wed")
	require.NoError(t, err)
	assert.Equal(t, "mon,wed,fri,sat,sun", days.String())
	_, err = domain.ParseWeekdays("mon-funday")
	require.ErrorContains(t, err, `"mon-funday" is not a weekday`)
}

func TestItemFieldsRoundTripThroughText(t *testing.T) {
	var item domain.Item
	for field, typed := range map[domain.Field][2]string{
		domain.FieldName: {" rye\n flour ", "rye flour"}, domain.FieldPrice: {"2,50", "2.5"},
		domain.FieldServiceLevel: {"98%", "0.98"}, domain.FieldLeadTimeDays: {"3.0", "3"}, domain.FieldMinimum: {"", ""},
	} {
		require.NoError(t, item.SetField(field, typed[0]))
		assert.Equal(t, typed[1], item.FormatField(field))
	}
	require.NoError(t, item.Validate())
	require.ErrorContains(t, item.SetField(domain.FieldLeadTimeDays, "2.5"), "lead_time_days must be a whole number")
}
