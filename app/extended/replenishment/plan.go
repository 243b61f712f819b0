package replenishment

import (
	"context"

	"inventory-mcp/app/extended/domain"
	"inventory-mcp/app/extended/i18n"
	"inventory-mcp/app/extended/stock"
)

// PlanTotals counts the items of a whole plan by status.
type PlanTotals struct {
	ToOrder          int `json:"to_order"`
	OrderLater       int `json:"order_later,omitzero"`
	Waiting          int `json:"waiting"`
	InsufficientData int `json:"cannot_judge"`
	Sufficient       int `json:"ok"`
}

// Plan is what to order today. Callers must not modify its lines.
type Plan struct {
	Today  domain.Date `json:"today"`
	Totals PlanTotals  `json:"totals"`
	// Orders is most urgent first. Suppliers holds the same lines, grouped.
	Orders    []*PlanLine     `json:"orders"`
	Suppliers []SupplierOrder `json:"suppliers"`
	// OrderLater is to be ordered on a later day, in time for the same delivery.
	OrderLater []*PlanLine `json:"order_later,omitempty"`
	// Waiting is overdue, awaiting approval or on order, and needs no new order today.
	Waiting          []*PlanLine `json:"waiting"`
	InsufficientData []*PlanLine `json:"cannot_judge"`
}

// SupplierTotal summarizes the order to one supplier.
type SupplierTotal struct {
	// Supplier is empty for the items that have none.
	Supplier string `json:"supplier,omitempty"`
	// Arrives is the latest delivery date of the lines.
	Arrives domain.Date `json:"arrives,omitzero"`
	// Cost is nil unless every line has a cost.
	Cost          *domain.Decimal `json:"cost,omitempty"`
	MinOrderValue *domain.Decimal `json:"min_order_value,omitempty"`
	// BelowMinimumBy is MinOrderValue less Cost, if both are known and that is positive.
	BelowMinimumBy domain.Decimal `json:"below_minimum_by,omitzero"`
}

// SupplierOrder is the order to one supplier.
type SupplierOrder struct {
	SupplierTotal
	Lines []*PlanLine `json:"-"`
	// Text is the order, for a person to send.
	Text i18n.Message `json:"text"`
}

// GetPlan returns the plan for one supplier or, if supplier is blank, for all.
// It returns an error with the code supplier_not_found if no item's supplier matches.
func (s *Service) GetPlan(ctx context.Context, supplier string) (Plan, error) {
	return stock.QueryCached(ctx, s.stock, newPlanKey(supplier), s.newPlanQuery(supplier))
}

func newPlanKey(supplier string) stock.CacheKey {
	return stock.CacheKey{Topic: "plan", Subject: domain.NormalizeSearchText(supplier)}
}

func (s *Service) newPlanQuery(supplier string) func(*stock.View) (Plan, error) {
	return func(view *stock.View) (Plan, error) {
		lines, err := stock.GetOrCompute(view, planLinesKey, s.updatePlanLines)
		if err == nil {
			lines, err = stock.FilterBySupplier(lines, supplier, func(line *PlanLine) string { return line.Supplier })
		}
		plan := groupByStatus(lines)
		plan.Today, plan.Suppliers = view.Calendar.Today, groupBySupplier(plan.Orders, view.Calendar)
		return plan, err
	}
}

func groupByStatus(lines []*PlanLine) Plan {
	plan := Plan{Orders: []*PlanLine{}, Waiting: []*PlanLine{}, InsufficientData: []*PlanLine{}}
	for _, line := range lines {
		switch line.Status {
		case StatusOrder:
			plan.Orders = append(plan.Orders, line)
		case StatusOrderLater:
			plan.OrderLater = append(plan.OrderLater, line)
		case StatusOverdue, StatusAwaitingApproval, StatusOnOrder:
			plan.Waiting = append(plan.Waiting, line)
		case StatusInsufficientData:
			plan.InsufficientData = append(plan.InsufficientData, line)
		case StatusSufficient:
			plan.Totals.Sufficient++
		}
	}
	plan.Totals.ToOrder, plan.Totals.OrderLater = len(plan.Orders), len(plan.OrderLater)
	plan.Totals.Waiting, plan.Totals.InsufficientData = len(plan.Waiting), len(plan.InsufficientData)
	return plan
}

// groupBySupplier returns the suppliers in the order of their first line.
func groupBySupplier(lines []*PlanLine, calendar *stock.BusinessCalendar) []SupplierOrder {
	orders := []SupplierOrder{}
	indexByName := map[string]int{}
	for _, line := range lines {
		name := domain.NormalizeSearchText(line.Supplier)
		if _, exists := indexByName[name]; !exists {
			indexByName[name] = len(orders)
			orders = append(orders, SupplierOrder{Supplier: line.Supplier})
		}
		orders[indexByName[name]].Lines = append(orders[indexByName[name]].Lines, line)
	}
	for index := range orders {
		orders[index].computeTotals(calendar)
	}
	return orders
}

func (o *SupplierOrder) computeTotals(calendar *stock.BusinessCalendar) {
	o.Cost, o.MinOrderValue = new(domain.Decimal(0)), calendar.GetSupplier(o.Supplier).MinOrderValue
	textLines := make([]domain.OrderTextLine, len(o.Lines))
	for index, line := range o.Lines {
		textLines[index] = domain.OrderTextLine{Item: domain.NewItemLabel(line.Item), Amount: domain.NewPackAmount(line.Item, line.Packs)}
		o.Arrives = max(o.Arrives, line.Arrives)
		if o.Cost == nil || line.Cost == nil || *o.Cost+*line.Cost > domain.MaxDecimal {
			o.Cost = nil
		} else {
			*o.Cost += *line.Cost
		}
	}
	if o.Cost != nil && o.MinOrderValue != nil {
		o.BelowMinimumBy = max(0, *o.MinOrderValue-*o.Cost)
	}
	o.Text = domain.NewOrderText(o.Supplier, calendar.Today, textLines)
}
