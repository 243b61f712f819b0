package domain

import "iter"

// MovementRow is one movement of a file.
type MovementRow struct {
	// Row is the row number in the file.
	Row int32
	// Named indexes Sheet.Named.
	Named int32
	Kind  Kind
	// At is a time on the shop's clock or, if UTC is set, in UTC.
	At  LocalDateTime
	UTC bool
	// DateOnly reports that the row has no time of day. At is then the start of the day.
	DateOnly bool
	// Day is the date as the file wrote it, before any zone conversion.
	// MovementList replaces zero with the date of At.
	Day       Date
	Quantity  Decimal
	Shortfall Decimal
	// Reference is a stable hash of the receipt, order or transaction number, or zero if the row has none.
	Reference uint64
	// ID is the entry's ID in a file that this program exported, and otherwise zero.
	ID int64
	// Target indexes Sheet.Movements: it is the earlier row that an undo voids.
	Target int32
	// UnitCost is set for a receipt only, Expires for a receipt or a count, and Reason for a waste.
	UnitCost *Decimal
	Expires  Date
	Reason   string
	Note     string
}

// MovementList is a list of rows in a compact form: 24 bytes for each row, and 8 more
// with a reference. The other optional fields use memory only in chunks that have them.
// The zero value is an empty list. Copies share their rows, as copies of a slice do.
type MovementList struct {
	length     int
	rows       chunkedArray[packedRow]
	references chunkedArray[uint64]
	ids        chunkedArray[int64]
	notes      chunkedArray[string]
	details    chunkedArray[*rowDetails]
}

// packedRow holds the fields that every row has.
type packedRow struct {
	quantity Decimal
	// bits holds At, the difference between Day and the date of At, Kind and the flags.
	bits       int64
	row, named int32
}

// The layout of packedRow.bits, from the least significant bit.
const (
	utcBit        = 1 << 0
	dateOnlyBit   = 1 << 1
	kindShift     = 8
	dayDeltaShift = 16
	atShift       = 24
)

// rowDetails holds the fields that few rows have.
type rowDetails struct {
	shortfall Decimal
	unitCost  *Decimal
	reason    string
	target    int32
	expires   Date
}

// NewMovementList returns a list of rows.
func NewMovementList(rows ...MovementRow) (list MovementList) {
	for _, row := range rows {
		list.Append(row)
	}
	return list
}

// Len returns the number of rows.
func (l *MovementList) Len() int { return l.length }

// Append adds row at the end.
func (l *MovementList) Append(row MovementRow) {
	l.length++
	l.Set(l.length-1, row)
}

// Set replaces the row at index. row.Day must be within 127 days of row.At.
func (l *MovementList) Set(index int, row MovementRow) {
	bits := int64(row.At)<<atShift | int64(row.Kind)<<kindShift
	if row.Day != 0 {
		bits |= int64(row.Day-row.At.Date()) & 0xff << dayDeltaShift
	}
	if row.UTC {
		bits |= utcBit
	}
	if row.DateOnly {
		bits |= dateOnlyBit
	}
	l.rows.setElement(index, packedRow{quantity: row.Quantity, bits: bits, row: row.Row, named: row.Named})
	l.references.setElement(index, row.Reference)
	l.ids.setElement(index, row.ID)
	l.notes.setElement(index, row.Note)
	if details := (rowDetails{row.Shortfall, row.UnitCost, row.Reason, row.Target, row.Expires}); details != (rowDetails{}) {
		l.details.setElement(index, new(details))
	} else {
		l.details.setElement(index, nil)
	}
}

// Get returns the row at index.
func (l *MovementList) Get(index int) MovementRow {
	packed := l.rows.getElement(index)
	row := MovementRow{
		Row: packed.row, Named: packed.named, Quantity: packed.quantity,
		At: LocalDateTime(packed.bits >> atShift), Kind: Kind(packed.bits >> kindShift & 0xff),
		UTC: packed.bits&utcBit != 0, DateOnly: packed.bits&dateOnlyBit != 0,
		Reference: l.references.getElement(index), ID: l.ids.getElement(index), Note: l.notes.getElement(index),
	}
	row.Day = row.At.Date() + Date(int8(packed.bits>>dayDeltaShift)) //nolint:gosec // The conversion extracts a signed byte.
	if details := l.details.getElement(index); details != nil {
		row.Shortfall, row.UnitCost, row.Reason = details.shortfall, details.unitCost, details.reason
		row.Target, row.Expires = details.target, details.expires
	}
	return row
}

// GetNamed returns the Named field of the row at index, without unpacking the other fields.
func (l *MovementList) GetNamed(index int) int32 { return l.rows.getElement(index).named }

// Swap exchanges the rows at indexes i and j.
func (l *MovementList) Swap(i, j int) {
	first, second := l.Get(i), l.Get(j)
	l.Set(i, second)
	l.Set(j, first)
}

// All iterates over the indexes and rows in order.
func (l *MovementList) All() iter.Seq2[int, MovementRow] {
	return func(yield func(int, MovementRow) bool) {
		for index := range l.length {
			if !yield(index, l.Get(index)) {
				return
			}
		}
	}
}

// ToSlice returns all rows unpacked, which takes several times the list's memory.
func (l *MovementList) ToSlice() []MovementRow {
	rows := make([]MovementRow, l.length)
	for index := range rows {
		rows[index] = l.Get(index)
	}
	return rows
}

const chunkLength = 1024

// chunkedArray grows without copying its elements, and allocates no chunk that holds only zero values.
type chunkedArray[T comparable] []*[chunkLength]T

func (a *chunkedArray[T]) getElement(index int) (value T) {
	if chunk := index / chunkLength; chunk < len(*a) && (*a)[chunk] != nil {
		return (*a)[chunk][index%chunkLength]
	}
	return value
}

func (a *chunkedArray[T]) setElement(index int, value T) {
	chunk := index / chunkLength
	if chunk >= len(*a) || (*a)[chunk] == nil {
		var zero T
		if value == zero {
			return
		}
		*a = append(*a, make(chunkedArray[T], max(0, chunk+1-len(*a)))...)
		(*a)[chunk] = new([chunkLength]T)
	}
	(*a)[chunk][index%chunkLength] = value
}
