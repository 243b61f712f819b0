package domain

import (
	"cmp"
	"slices"
	"strings"
)

// Kind is an entry's effect on stock. The numbers are stored.
type Kind uint8

// The kinds of entry. KindUndo voids another entry and has no effect of its own.
const (
	KindReceipt Kind = iota + 1
	KindUse
	KindWaste
	KindAdjustment
	KindCount
	KindUndo
	KindReturn
)

var kindNames = []string{"", "receipt", "use", "waste", "adjustment", "count", "undo", "return"}

// RecordableKinds are the kinds that a person can record.
var RecordableKinds = []Kind{KindReceipt, KindUse, KindWaste, KindReturn, KindAdjustment, KindCount}

// ParseKind parses the name of one of RecordableKinds.
func ParseKind(text string) (Kind, error) {
	for _, kind := range RecordableKinds {
		if strings.EqualFold(strings.TrimSpace(text), kind.String()) {
			return kind, nil
		}
	}
	return 0, FieldKind.NewError("value.unknown_kind", text)
}

func (k Kind) String() string { return kindNames[k] }

// JSONType returns the type's name in a JSON schema.
func (Kind) JSONType() string { return "string" }

// MarshalText returns the kind's name.
func (k Kind) MarshalText() ([]byte, error) { return []byte(k.String()), nil }

// UnmarshalText parses the name of any kind.
func (k *Kind) UnmarshalText(text []byte) (err error) {
	if string(text) == KindUndo.String() {
		*k = KindUndo
		return nil
	}
	*k, err = ParseKind(string(text))
	return err
}

// GetDefaultTime returns the time of an entry of this kind that has a date and no time of day.
// A count closes its day. A use, waste or return stands at noon. Neither is later than now.
// Everything else, including an order (kind zero), stands at the start of the day.
func (k Kind) GetDefaultTime(date Date, now LocalDateTime) LocalDateTime {
	at := date.StartOfDay()
	switch k {
	case KindCount:
		at = date.EndOfDay()
	case KindUse, KindWaste, KindReturn:
		at += secondsPerDay / 2
	default:
	}
	return max(date.StartOfDay(), min(at, now))
}

// Source is the origin of an entry. The numbers are stored.
type Source uint8

// The sources of entries.
const (
	SourceManual Source = iota
	SourceMovementsFile
	SourceItemsFile
	SourceProposal
)

// ReasonExpired is the reason of waste that had passed its expiry date.
const ReasonExpired = "expired"

// Movement is an entry as a model may see it: without its note.
type Movement struct {
	// ID gives the order in which entries were entered.
	ID       int64         `json:"id"`
	At       LocalDateTime `json:"date"`
	Kind     Kind          `json:"kind"`
	Quantity Decimal       `json:"quantity"`
	// Shortfall is demand that a use could not serve.
	Shortfall Decimal `json:"shortfall,omitzero"`
	// UnitCost belongs to a receipt, Reason to waste, and Expires to a receipt or a count.
	UnitCost *Decimal `json:"unit_cost,omitempty"`
	Reason   string   `json:"reason,omitempty"`
	Expires  Date     `json:"expires,omitzero"`
	// Reverses is the entry that an undo voids, and Undone marks that entry.
	Reverses int64 `json:"reverses,omitzero"`
	Undone   bool  `json:"undone,omitzero"`
	// Scope is nil unless the entry was made before its item was merged with another.
	Scope *MergeScope `json:"-"`
}

// MergeScope is the part of a merged item that an entry from before the merge refers to.
type MergeScope struct {
	// ItemID is the item that the entry was made for.
	ItemID int64
	// IncludedIDs are the items that had been merged into ItemID by then.
	IncludedIDs []int64
	// TransformationID identifies the latest merge or unit conversion by then, or is 0.
	TransformationID int64
}

// Entry is one record of the append-only journal.
type Entry struct {
	Movement
	ItemID int64  `json:"-"`
	Source Source `json:"-"`
	Note   string `json:"note,omitempty"`
	// EnteredAt is when the entry was recorded.
	EnteredAt LocalDateTime `json:"entered_at,omitzero"`
}

// Validate returns the error of the first invalid field.
func (e Entry) Validate() error {
	switch {
	case e.Shortfall != 0 && e.Kind != KindUse && e.Kind != KindUndo:
		return FieldShortfall.NewError("value.only_for_use", e.Kind)
	case e.UnitCost != nil && e.Kind != KindReceipt:
		return FieldUnitCost.NewError("value.only_for_receipt", e.Kind)
	case e.Expires != 0 && e.Kind != KindReceipt && e.Kind != KindCount:
		return FieldExpires.NewError("value.only_for_receipt_or_count", e.Kind)
	case e.Reason != "" && e.Kind != KindWaste:
		return FieldReason.NewError("value.only_for_waste", e.Kind)
	case e.Reason != "" && !slices.Contains(WasteReasons, e.Reason):
		return FieldReason.NewError("value.not_one_of", strings.Join(WasteReasons, ", "), e.Reason)
	case e.UnitCost != nil && (*e.UnitCost < 0 || *e.UnitCost > MaxDecimal):
		return FieldUnitCost.ValidateRange(*e.UnitCost, 0, MaxDecimal)
	}
	quantity := e.Quantity
	// Tills export negative stock, and an import keeps it as a count.
	if e.Kind == KindAdjustment || e.Kind == KindCount || e.Kind == KindUndo {
		quantity = quantity.Abs()
	}
	return cmp.Or(
		FieldQuantity.ValidateQuantity(quantity),
		FieldShortfall.ValidateQuantity(e.Shortfall),
		FieldNote.ValidateText(e.Note, MaxNoteLength),
	)
}

// IsBefore defines the journal's order: by time, then by ID.
func (m Movement) IsBefore(other Movement) bool {
	return m.At < other.At || m.At == other.At && m.ID < other.ID
}

// IsEffective reports whether the entry affects stock and statistics.
func (m Movement) IsEffective() bool { return m.Kind != KindUndo && !m.Undone }

// GetStockDelta returns the signed change of stock for any kind but a count or an undo.
func (m Movement) GetStockDelta() Decimal {
	if m.Kind == KindUse || m.Kind == KindWaste {
		return -m.Quantity
	}
	return m.Quantity
}
