package importer

import (
	"encoding/binary"

	"inventory-mcp/app/extended/domain"
)

// rowIdentity holds a file's values for one movement, and the entry that it became. It is stored,
// and depends on the file alone: neither on the shop's time zone nor on its calendar.
type rowIdentity struct {
	// Product and Recipe are zero except in an import with recipes. They are keyed hashes of the row's SKU and name, and of the recipe that applied.
	Product, Recipe uint64
	Reference       uint64
	// At is the time as the file has it, in UTC if Flags has flagUTC. Day is the date as the file wrote it.
	At                  domain.LocalDateTime
	Quantity, Shortfall domain.Decimal
	// Total is the quantity of the whole period, if Quantity is one day's share of it.
	Total   domain.Decimal
	EntryID int64
	// Period is zero unless the row is one day of a period.
	Period domain.Period
	Day    domain.Date
	Kind   domain.Kind
	Flags  rowFlags
}

// rowFlags is a set of properties of a row. The values are stored.
type rowFlags uint8

const (
	flagUTC rowFlags = 1 << iota
	flagDateOnly
	// flagNoSeconds marks the rows of a file in which no time has seconds.
	flagNoSeconds
)

// rowState is the outcome of matching a row.
type rowState uint8

const (
	stateUnmatched rowState = iota
	// stateMatched marks a row of the file that the ledger has, and its earlier counterpart.
	stateMatched
	// stateReplaced marks an earlier row that this import replaces.
	stateReplaced
	// stateVoided marks a row of the file that is a cancelled sale.
	stateVoided
)

// sourceRow is a row of the file or of an earlier import.
type sourceRow struct {
	rowIdentity
	// localTime is At on the shop's clock. For a row of the file it becomes the time of the entry.
	localTime domain.LocalDateTime
	// exportedID is the entry's ID in a file that this program exported.
	exportedID int64
	// origin is nil for a row of the file. batchID is zero for an entry of format 1.
	origin  *domain.Import
	batchID int64
	// replacedBy is the earlier import that replaced the row, or zero.
	replacedBy int64
	// index is the row's index in Sheet.Movements or in its batch. number is its row number in the file.
	index, number int32
	state         rowState
}

func (r *rowIdentity) hasTime() bool { return r.Flags&flagDateOnly == 0 }

// getLocalTime returns row.At on the shop's clock.
func (j *importJob) getLocalTime(row *rowIdentity) domain.LocalDateTime {
	return domain.TimeInput{At: row.At, UTC: row.Flags&flagUTC != 0}.In(j.Calendar.Zone)
}

// hasEntry reports whether the row needs an entry. A period's closed days have none.
func (r *rowIdentity) hasEntry() bool {
	return r.Period.IsZero() || r.Quantity != 0 || r.Shortfall != 0
}

const identityFieldCount = 13

//nolint:gosec // The conversions keep the bits of the hashes.
func (r *rowIdentity) toFields() [identityFieldCount]int64 {
	return [...]int64{
		int64(r.Day), int64(r.At - r.Day.StartOfDay()), int64(r.Quantity), r.EntryID, int64(r.Reference), int64(r.Kind), int64(r.Flags),
		int64(r.Shortfall), int64(r.Product), int64(r.Total), int64(r.Period.From), int64(r.Period.To), int64(r.Recipe),
	}
}

//nolint:gosec // Each field returns to the type that toFields converted it from.
func newRowIdentity(fields *[identityFieldCount]int64) rowIdentity {
	day := domain.Date(fields[0])
	return rowIdentity{
		Day: day, At: day.StartOfDay() + domain.LocalDateTime(fields[1]), Quantity: domain.Decimal(fields[2]), EntryID: fields[3],
		Reference: uint64(fields[4]), Kind: domain.Kind(fields[5]), Flags: rowFlags(fields[6]), Shortfall: domain.Decimal(fields[7]),
		Product: uint64(fields[8]), Recipe: uint64(fields[12]),
		Total: domain.Decimal(fields[9]), Period: domain.Period{From: domain.Date(fields[10]), To: domain.Date(fields[11])},
	}
}

// packRows encodes each row as a bit mask of the fields that differ from the previous row's,
// followed by their differences as varints. A day's total takes about 8 bytes.
func packRows(rows []*sourceRow) (packed []byte) {
	var previous [identityFieldCount]int64
	for _, row := range rows {
		fields, mask := row.toFields(), uint64(0)
		for index := range fields {
			if fields[index] != previous[index] {
				mask |= 1 << index
			}
		}
		packed = binary.AppendUvarint(packed, mask)
		for index := range fields {
			if fields[index] != previous[index] {
				packed = binary.AppendVarint(packed, fields[index]-previous[index])
			}
		}
		previous = fields
	}
	return packed
}

// unpackRows decodes the output of packRows. isValid is false if packed is corrupt.
func unpackRows(packed []byte) (rows []rowIdentity, isValid bool) {
	var fields [identityFieldCount]int64
	for len(packed) > 0 {
		mask, size := binary.Uvarint(packed)
		for index := 0; size > 0 && index < len(fields); index++ {
			if mask&(1<<index) != 0 {
				var difference int64
				packed = packed[size:]
				difference, size = binary.Varint(packed)
				fields[index] += difference
			}
		}
		if size <= 0 {
			return nil, false
		}
		rows, packed = append(rows, newRowIdentity(&fields)), packed[size:]
	}
	return rows, true
}
