package replenishment

import (
	"cmp"
	"math"

	"inventory-mcp/app/extended/domain"
	"inventory-mcp/app/extended/i18n"
	"inventory-mcp/app/extended/stock"
)

// Status is the action that an item needs.
type Status string

// The statuses of an item.
const (
	StatusOrder            Status = "order"
	StatusOverdue          Status = "overdue"
	StatusAwaitingApproval Status = "awaiting_approval"
	StatusOnOrder          Status = "on_order"
	StatusOrderLater       Status = "order_later"
	StatusInsufficientData Status = "cannot_judge"
	StatusSufficient       Status = "ok"
)

// getPriority is lowest for the statuses that need the owner today.
func (s Status) getPriority() int {
	switch s {
	case StatusOrder, StatusOverdue, StatusAwaitingApproval:
		return 0
	case StatusOnOrder, StatusOrderLater:
		return 1
	case StatusSufficient:
		return 2
	default:
		return 3
	}
}

// MissingInput is an input that advice requires. Its value is also the code of the error for a single item.
type MissingInput string

// The inputs that an item may lack.
const (
	MissingStock    MissingInput = stock.CodeStockUnknown
	MissingHistory  MissingInput = stock.CodeNotEnoughHistory
	MissingLeadTime MissingInput = "lead_time_unknown"
)

func (m MissingInput) newError(item domain.Item) error {
	switch m {
	case MissingStock:
		return stock.NewStockUnknownError(item)
	case MissingHistory:
		return stock.NewHistoryError(item)
	default:
		return domain.NewNoAnswer(string(m), "advice.lead_time_unknown", item.Name)
	}
}

// PlanLine is the default advice on one item.
type PlanLine struct {
	Item domain.Item `json:"-"`
	DataBasis
	Supplier string `json:"supplier,omitempty"`
	// Status is omitted from the orders of a brief plan.
	Status Status `json:"status,omitempty"`
	// Packs, PackName, Quantity and Cost are set only with StatusOrder.
	Packs    int             `json:"packs,omitzero"`
	PackName string          `json:"pack_name,omitempty"`
	Quantity domain.Decimal  `json:"quantity,omitzero"`
	Cost     *domain.Decimal `json:"cost,omitempty"`
	// OrderOn is a later date on which to order, and Arrives is the delivery date of the suggested order.
	OrderOn      domain.Date       `json:"order_on,omitzero"`
	Arrives      domain.Date       `json:"arrives,omitzero"`
	Reason       i18n.Message      `json:"reason,omitzero"`
	Method       Method            `json:"method,omitempty"`
	ReorderPoint *domain.Statistic `json:"reorder_point,omitempty"`
	InventoryPosition
	MissingInputs []MissingInput `json:"lacks,omitempty"`
}

func (a advisor) buildPlanLine() *PlanLine {
	line := &PlanLine{Item: a.Item, Supplier: a.Item.Supplier}
	if !a.IsStockKnown() {
		line.MissingInputs = []MissingInput{MissingStock}
	}
	if decision, missingInputs := a.decideOrder(MethodForecast, 0); missingInputs == nil {
		recommendation := a.buildRecommendation(&decision)
		line.DataBasis, line.InventoryPosition, line.Reason = recommendation.DataBasis, recommendation.InventoryPosition, recommendation.Reason
		line.Method, line.ReorderPoint = recommendation.Method, new(recommendation.ReorderPoint)
		line.OrderOn, line.Arrives = recommendation.OrderOn, recommendation.Arrives
		if a.IsStockKnown() {
			line.Packs, line.Quantity = *recommendation.SuggestedPacks, *recommendation.SuggestedQuantity
		}
	} else {
		line.MissingInputs = append(line.MissingInputs, missingInputs...)
		line.DataBasis, line.InventoryPosition, line.Reason = a.getDataBasis(), a.getInventoryPosition(), a.explainMissingInputs(line.MissingInputs)
	}
	if line.Status = line.deriveStatus(); line.Status == StatusOrder {
		line.PackName = a.Item.PackName
		if a.Item.Cost != nil {
			if cost, isInRange := line.Quantity.Multiply(*a.Item.Cost); isInRange {
				line.Cost = &cost
			}
		}
	}
	return line
}

func (l *PlanLine) deriveStatus() Status {
	switch {
	case l.Packs > 0:
		return StatusOrder
	case l.Overdue > 0:
		return StatusOverdue
	case l.Proposed > 0:
		return StatusAwaitingApproval
	case l.OnOrder > 0:
		return StatusOnOrder
	case l.OrderOn != 0:
		return StatusOrderLater
	case len(l.MissingInputs) > 0:
		return StatusInsufficientData
	}
	return StatusSufficient
}

// compareUrgency orders lines by the priority of their status, and then by when they run out.
func compareUrgency(a, b *PlanLine) int {
	if order := cmp.Or(
		cmp.Compare(a.Status.getPriority(), b.Status.getPriority()),
		cmp.Compare(a.getDeadline(), b.getDeadline()), cmp.Compare(a.getSortableCover(), b.getSortableCover()),
	); order != 0 {
		return order
	}
	return cmp.Or(cmp.Compare(a.Name, b.Name), cmp.Compare(a.Item.ID, b.Item.ID))
}

// getDeadline sorts an item with stale data last, because it may no longer be stocked.
func (l *PlanLine) getDeadline() domain.Date {
	switch {
	case l.Stale:
		return math.MaxInt32
	case l.Stock != nil && *l.Stock <= 0:
		return 0
	case l.RunsOut == 0:
		return domain.LastDate
	}
	return l.RunsOut
}

func (l *PlanLine) getSortableCover() domain.Statistic {
	if l.DaysOfCover == nil {
		return math.MaxFloat64
	}
	return *l.DaysOfCover
}
