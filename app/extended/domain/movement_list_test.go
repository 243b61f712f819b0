package domain

import (
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestMovementListEqualsASlice(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	var list MovementList
	var expected []MovementRow
	for index := range int32(3 * chunkLength) {
		row := MovementRow{
			Row: index, Named: random.Int32(), Kind: KindReturn, Quantity: Decimal(random.Int64()) - MaxDecimal,
			At: FirstDate.StartOfDay() + LocalDateTime(random.Int64N(int64(LastDate.StartOfDay()))), UTC: index%2 == 0, DateOnly: index%3 == 0,
		}
		if row.Day = row.At.Date() + Date(random.Int32N(3)) - 1; index > 2*chunkLength {
			row.Reference, row.ID, row.Note, row.Shortfall, row.Target = random.Uint64(), random.Int64(), "note", One, index
			row.UnitCost, row.Expires, row.Reason = new(One), LastDate, ReasonExpired
		}
		list.Append(row)
		expected = append(expected, row)
	}
	for range 100 {
		i, j := random.IntN(len(expected)), random.IntN(len(expected))
		list.Swap(i, j)
		expected[i], expected[j] = expected[j], expected[i]
	}
	require.Equal(t, len(expected), list.Len())
	for index, actual := range list.All() {
		require.Equal(t, expected[index], actual)
	}
}
