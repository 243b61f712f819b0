package ledger

import (
	"context"
	"slices"

	"inventory-mcp/app/extended/domain"
	"inventory-mcp/app/extended/stock"
)

// CodeBelowZero is the code of the error that Force overrides.
const CodeBelowZero = "below_zero"

// MovementRequest is a movement that the owner records.
type MovementRequest struct {
	// Name is a name, a SKU or a Ref.
	Name                string
	Kind                domain.Kind
	Quantity, Shortfall domain.Decimal
	UnitCost            *domain.Decimal
	Expires             domain.Date
	Reason, Note        string
	When                domain.TimeInput
	// Force allows known stock to go below zero.
	Force bool
}

// MovementResult is a new entry with its effects.
type MovementResult struct {
	domain.Entry
	domain.ItemLabel
	StockChange
	CountRelation
	// Filled are the orders that a receipt was allocated to, and Reopened those that its undo reopened.
	Filled   []stock.OrderSummary `json:"filled_orders,omitempty"`
	Reopened []stock.OrderSummary `json:"reopened_orders,omitempty"`
}

// RecordMovement appends one movement to the journal.
func (s *Service) RecordMovement(ctx context.Context, request MovementRequest) (MovementResult, error) {
	return Write(ctx, s, func(w WriteTx) (MovementResult, error) { return w.RecordMovement(request, 0) })
}

// RecordMovements appends all of the movements, or none.
func (s *Service) RecordMovements(ctx context.Context, requests []MovementRequest) ([]MovementResult, error) {
	return Write(ctx, s, func(w WriteTx) ([]MovementResult, error) {
		return stock.MapAll(requests, func(request MovementRequest) (MovementResult, error) { return w.RecordMovement(request, 0) })
	})
}

// RecordMovement appends one movement. A receipt fills only the order with orderID, unless that is zero.
func (w WriteTx) RecordMovement(request MovementRequest, orderID int64) (MovementResult, error) {
	if !slices.Contains(domain.RecordableKinds, request.Kind) {
		return MovementResult{}, domain.FieldKind.NewError("value.unknown_kind", request.Kind)
	}
	if request.Kind == domain.KindCount && request.Quantity < 0 {
		return MovementResult{}, domain.FieldQuantity.NewError("value.negative")
	}
	item, err := w.FindItem(request.Name)
	if err != nil {
		return MovementResult{}, err
	}
	entry := domain.Entry{
		Note: request.Note,
		Kind: request.Kind, Quantity: request.Quantity, Shortfall: request.Shortfall,
		UnitCost: request.UnitCost, Expires: request.Expires, Reason: request.Reason,
	}
	if entry.At, err = w.ResolveTime(item.ID, request.Kind, request.When); err != nil {
		return MovementResult{}, err
	}
	if entry.Expires != 0 && entry.Kind == domain.KindReceipt && entry.Expires < entry.At.Date() {
		return MovementResult{}, domain.FieldExpires.NewError("ledger.expires_before_receipt", entry.Expires, entry.At.Date())
	}
	result, err := w.AppendEntry(item, entry, entry.At.Date(), request.Force)
	if err == nil {
		result.Filled, err = w.AllocateReceipt(item, result.Movement, orderID)
	}
	return result, err
}

// AppendEntry stores entry, which affects the days from the date from on. It assigns an ID unless entry has one.
func (w WriteTx) AppendEntry(item domain.Item, entry domain.Entry, from domain.Date, force bool) (_ MovementResult, err error) {
	if err := entry.Validate(); err != nil {
		return MovementResult{}, err
	}
	entry.ItemID = item.ID
	if entry.EnteredAt, err = w.GetWriteTime(); err != nil {
		return MovementResult{}, err
	}
	if entry.ID == 0 {
		if entry.ID, err = w.Writer.GetNextEntryID(); err != nil {
			return MovementResult{}, err
		}
	}
	projection, err := w.ProjectBalances(item.ID, from, []domain.Movement{entry.Movement})
	if err != nil {
		return MovementResult{}, err
	}
	if minimum := projection.Minimum; minimum.Stock < 0 && !force {
		return MovementResult{}, domain.NewError(CodeBelowZero, "ledger.below_zero",
			item.Name, minimum.Stock.WithUnit(item.Unit), minimum.Date).WithField(domain.FieldQuantity)
	}
	result := MovementResult{Entry: entry, ItemLabel: domain.NewItemLabel(item), StockChange: projection.GetStockChange()}
	if result.CountRelation, err = w.findCountRelation(item, entry.Movement, projection); err != nil {
		return MovementResult{}, err
	}
	if err := w.Writer.AddEntries(slices.Values([]domain.Entry{entry})); err != nil {
		return MovementResult{}, err
	}
	return result, w.SaveProjection(projection)
}
