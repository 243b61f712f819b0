package domain

import (
	"maps"
	"slices"

	"inventory-mcp/app/extended/i18n"
)

// ProposalStatus is the state of a proposal. It changes once, from ProposalPending.
type ProposalStatus string

// The statuses of a proposal.
const (
	ProposalPending   ProposalStatus = "pending"
	ProposalApproved  ProposalStatus = "approved"
	ProposalRejected  ProposalStatus = "rejected"
	ProposalWithdrawn ProposalStatus = "withdrawn"
)

// Validate accepts a status, or the empty string for any status.
func (s ProposalStatus) Validate() error {
	if !slices.Contains([]ProposalStatus{"", ProposalPending, ProposalApproved, ProposalRejected, ProposalWithdrawn}, s) {
		return NewInputError("proposal.unknown_status")
	}
	return nil
}

// Localize returns the status as a word of a sentence.
func (s ProposalStatus) Localize(printer *i18n.Printer) string {
	return printer.Format("proposal.status." + string(s))
}

// Limits on pending proposals, and on their lines in total.
const (
	MaxPendingProposals = 1000
	MaxPendingLines     = 10_000
)

// WasteReasons are the reasons that a proposal may give for waste.
var WasteReasons = []string{"moisture", "damaged", "expired", "pests", "other"}

// The kinds of a proposal's line that are not kinds of movement.
const (
	LineOrder  = "order"
	LineDemand = "demand"
	LineItem   = "item"
)

// LineKinds are the kinds that a line of a batch may have.
var LineKinds = []string{"receipt", "use", "waste", "return", "count", LineOrder, LineDemand}

// Proposal is a model's request. It changes nothing until a person approves it.
type Proposal struct {
	ID                      int64
	Client, RequestID, Note string
	At                      LocalDateTime
	Status                  ProposalStatus
	DecidedAt               LocalDateTime
	Lines                   []ProposalLine
}

// ValidatePending returns an error with the code already_decided unless the proposal is pending.
func (p Proposal) ValidatePending() error {
	if p.Status != ProposalPending {
		return NewError("already_decided", "proposal.already_decided", p.ID, p.Status, p.DecidedAt.Date())
	}
	return nil
}

// NewProposalNotFoundError returns the error for an ID that no proposal has.
func NewProposalNotFoundError(id int64) error {
	return NewError("proposal_not_found", "proposal.not_found", id)
}

// HasSameArguments reports whether other was submitted with the same note and lines.
func (p Proposal) HasSameArguments(other Proposal) bool {
	return p.Note == other.Note && slices.EqualFunc(p.Lines, other.Lines, ProposalLine.hasSameArguments)
}

// ProposalLine is one movement, order line, planned demand or item change.
// Its amount is fixed when it is proposed, so a later pack size does not affect it.
type ProposalLine struct {
	// ItemID is zero for an item that approval will add.
	ItemID int64
	// Kind is one of LineKinds, or LineItem.
	Kind string
	OrderAmount
	// DateArgument is the date as it was submitted. At is the time of a movement,
	// and Date is the due date of an order or the date of a demand.
	DateArgument string
	At           LocalDateTime
	Date         Date
	Shortfall    Decimal
	UnitCost     *Decimal
	Expires      Date
	Reason       string
	// OrderID is the order line that a receipt names, or the one that approval created.
	OrderID int64
	// Replaces is the entry that approval undoes, or zero.
	Replaces int64
	// Change is set for LineItem.
	Change ItemChange
	// EntryID is reserved for the line's entry, so that entries with equal times keep the order of submission.
	EntryID int64
	// LeftOut marks a line that the approval excluded.
	LeftOut bool
}

// GetMovement returns the movement that the line records, if it records one.
func (l ProposalLine) GetMovement() (movement Movement, exists bool) {
	movement = Movement{ID: l.EntryID, At: l.At, Quantity: l.Quantity, Shortfall: l.Shortfall, UnitCost: l.UnitCost, Expires: l.Expires, Reason: l.Reason}
	if l.Change.Quantity != nil {
		movement.Kind, movement.Quantity = KindCount, *l.Change.Quantity
		return movement, true
	}
	if l.Kind == LineOrder || l.Kind == LineDemand || l.Kind == LineItem {
		return Movement{}, false
	}
	movement.Kind, _ = ParseKind(l.Kind) // Kind was validated on submission.
	// A replacement of zero only undoes its entry.
	return movement, movement.Kind == KindCount || l.Quantity+l.Shortfall > 0
}

func (l ProposalLine) hasSameArguments(other ProposalLine) bool {
	return (l.ItemID == other.ItemID || l.Change.Name != "") && l.Kind == other.Kind &&
		l.Packs == other.Packs && (l.Packs > 0 || l.Quantity == other.Quantity) &&
		l.DateArgument == other.DateArgument && l.Shortfall == other.Shortfall && isEqualOptional(l.UnitCost, other.UnitCost) &&
		l.Expires == other.Expires && l.Reason == other.Reason && l.Replaces == other.Replaces &&
		(l.Kind == LineOrder || l.OrderID == other.OrderID) && l.Change.hasSameArguments(other.Change)
}

// ItemChange is the content of a proposal that adds, changes or archives an item. It is stored as JSON.
type ItemChange struct {
	// Name is the name as it was submitted.
	Name string `json:"name,omitempty"`
	// Fields holds values in the form that Item.SetField reads.
	Fields map[Field]string `json:"fields,omitempty"`
	// Quantity is a count of the item.
	Quantity *Decimal `json:"quantity,omitzero"`
	// BaseUnit is the item's unit at submission, which the other values refer to.
	BaseUnit string `json:"base_unit,omitempty"`
}

// ApplyTo returns item with the change applied and validated. The zero item stands for a new one.
func (c ItemChange) ApplyTo(item Item) (Item, error) {
	if item.ID == 0 {
		item.Name = c.Name
	} else if !IsSameUnit(item.Unit, c.BaseUnit) {
		return item, NewError("proposal_outdated", "proposal.unit_changed", item.Name, c.BaseUnit, item.Unit)
	}
	for _, field := range slices.Sorted(maps.Keys(c.Fields)) {
		if err := item.SetField(field, c.Fields[field]); err != nil {
			return item, err
		}
	}
	return item, item.Validate()
}

func (c ItemChange) hasSameArguments(other ItemChange) bool {
	return c.Name == other.Name && maps.Equal(c.Fields, other.Fields) && isEqualOptional(c.Quantity, other.Quantity)
}

func isEqualOptional(a, b *Decimal) bool { return a == b || a != nil && b != nil && *a == *b }
