package sqlite

import (
	"encoding/binary"
	"maps"
	"math/bits"
	"slices"

	"inventory-mcp/app/extended/domain"
)

// Reading a row costs far more than decoding a day, so daily balances are stored many to a row.
// Each day is a bit mask of the numbers that differ from the previous day's, and then those differences, as varints.

// dayNumbers holds the numbers of one DailyBalance. Those that change most often come first, to keep the mask short.
type dayNumbers [19]int64

const (
	flagKnown = 1 << iota
	flagHasUse
	flagHasReceipt
	flagHasExpiry
)

func encodeFlag(isSet bool, flag int64) int64 {
	if isSet {
		return flag
	}
	return 0
}

func encodeDay(day *domain.DailyBalance) dayNumbers {
	flags := encodeFlag(day.Known, flagKnown) | encodeFlag(day.HasUse, flagHasUse) |
		encodeFlag(day.HasReceipt, flagHasReceipt) | encodeFlag(day.HasExpiry, flagHasExpiry)
	return dayNumbers{
		int64(day.Date), int64(day.Stock), int64(day.Used), int64(day.UsedCost), int64(day.UseDayCount), int64(day.LastUsedOn), flags,
		int64(day.Received), int64(day.ReceivedCost), int64(day.BasisCost), int64(day.BasisQuantity), int64(day.Shortfall), int64(day.Shrinkage),
		int64(day.CountedOn), int64(day.Since), int64(day.Returned), int64(day.Wasted), int64(day.WastedExpired), int64(day.WasteCost),
	}
}

//nolint:gosec // Each number returns to the type that encodeDay took it from.
func (n *dayNumbers) decodeDay() domain.DailyBalance {
	return domain.DailyBalance{
		Date:  domain.Date(n[0]),
		Stock: domain.Decimal(n[1]), Known: n[6]&flagKnown != 0, Since: domain.Date(n[14]),
		BasisCost: domain.Decimal(n[9]), BasisQuantity: domain.Decimal(n[10]), HasReceipt: n[6]&flagHasReceipt != 0,
		Used: domain.Decimal(n[2]), UsedCost: domain.Decimal(n[3]), UseDayCount: int32(n[4]), LastUsedOn: domain.Date(n[5]),
		HasUse: n[6]&flagHasUse != 0, HasExpiry: n[6]&flagHasExpiry != 0,
		Received: domain.Decimal(n[7]), ReceivedCost: domain.Decimal(n[8]), Shortfall: domain.Decimal(n[11]), Shrinkage: domain.Decimal(n[12]),
		CountedOn: domain.Date(n[13]), Returned: domain.Decimal(n[15]),
		Wasted: domain.Decimal(n[16]), WastedExpired: domain.Decimal(n[17]), WasteCost: domain.Decimal(n[18]),
	}
}

// packDays returns the encoding of one row.
func packDays(days []domain.DailyBalance) (packed []byte) {
	var previous dayNumbers
	var differences []byte
	for index := range days {
		numbers, mask := encodeDay(&days[index]), uint64(0)
		differences = differences[:0]
		for position, number := range numbers {
			if number != previous[position] {
				mask |= 1 << position
				differences = binary.AppendVarint(differences, number-previous[position])
			}
		}
		packed, previous = append(binary.AppendUvarint(packed, mask), differences...), numbers
	}
	return packed
}

// scanPackedDays decodes one row, and visits its days in order up to the date through.
// visit may call decodeDay on its argument, which is valid only during the call.
func scanPackedDays(packed []byte, through domain.Date, visit func(*dayNumbers)) error {
	var numbers dayNumbers
	for len(packed) > 0 {
		mask, size := binary.Uvarint(packed)
		if size <= 0 || mask>>len(numbers) != 0 {
			return errDerivedDamage
		}
		for packed = packed[size:]; mask != 0; mask &= mask - 1 {
			difference, size := binary.Varint(packed)
			if size <= 0 {
				return errDerivedDamage
			}
			numbers[bits.TrailingZeros64(mask)] += difference
			packed = packed[size:]
		}
		if numbers[0] > int64(through) {
			break
		}
		visit(&numbers)
	}
	return nil
}

// unpackDays appends to days those of one row that are dated from from to through.
func unpackDays(days []domain.DailyBalance, packed []byte, from, through domain.Date) ([]domain.DailyBalance, error) {
	err := scanPackedDays(packed, through, func(numbers *dayNumbers) {
		if numbers[0] >= int64(from) {
			days = append(days, numbers.decodeDay())
		}
	})
	return days, err
}

func unpackVarints(packed []byte, numbers []int64) (rest []byte, err error) {
	for index := range numbers {
		number, size := binary.Varint(packed)
		if size <= 0 {
			return nil, errDerivedDamage
		}
		numbers[index], packed = number, packed[size:]
	}
	return packed, nil
}

// useCounts maps each date with a use to the number of items that were used.
type useCounts map[domain.Date]int64

func (c useCounts) addDays(days []domain.DailyBalance, change int64) {
	for _, day := range days {
		if day.HasUse {
			if c[day.Date] += change; c[day.Date] == 0 {
				delete(c, day.Date)
			}
		}
	}
}

func (c useCounts) packCounts() []byte {
	packed := []byte{}
	for _, date := range slices.Sorted(maps.Keys(c)) {
		packed = binary.AppendVarint(binary.AppendVarint(packed, int64(date)), c[date])
	}
	return packed
}

// unpackUseCounts visits the dates in order.
func unpackUseCounts(packed []byte, visit func(date domain.Date, itemCount int64)) (err error) {
	var pair [2]int64
	for len(packed) > 0 {
		if packed, err = unpackVarints(packed, pair[:]); err != nil {
			return err
		}
		visit(domain.Date(pair[0]), pair[1]) //nolint:gosec // It was packed from a date.
	}
	return nil
}
