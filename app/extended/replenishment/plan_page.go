package replenishment

import (
	"context"
	"encoding/json/v2"
	"slices"
	"strconv"

	"inventory-mcp/app/extended/domain"
	"inventory-mcp/app/extended/stock"
)

const (
	// maxBriefPageBytes bounds the JSON text of the lines and suppliers of a brief page.
	maxBriefPageBytes = 11_500
	// maxBriefOrdersWithArrival is the number of orders that fit in one brief page with a date each.
	maxBriefOrdersWithArrival = 80
)

// PlanPage is a page of a Plan. Its lists of lines follow one another across the pages.
type PlanPage struct {
	Today domain.Date `json:"today"`
	// RecordedThrough is set on a brief page, and is the earliest of its orders.
	RecordedThrough domain.Date `json:"recorded_through,omitzero"`
	Totals          PlanTotals  `json:"totals" description:"Over all pages."`
	Orders          []*PlanLine `json:"orders" description:"To order today, most urgent first."`
	// Suppliers are those of Orders. Their totals are over all pages.
	Suppliers        []SupplierTotal `json:"suppliers,omitempty"`
	OrderLater       []*PlanLine     `json:"order_later,omitempty"`
	Waiting          []*PlanLine     `json:"waiting" description:"Overdue, awaiting approval or on order. No new order is needed."`
	InsufficientData []*PlanLine     `json:"cannot_judge"`
	NextCursor       string          `json:"next_cursor,omitempty"`
}

// GetPlanPage returns the page of GetPlan that starts at cursor.
func (s *Service) GetPlanPage(ctx context.Context, supplier, cursor string) (PlanPage, error) {
	return s.queryPlanPage(ctx, "plan page ", supplier, cursor, func(plan *Plan) (PlanPage, error) {
		lines, nextCursor, err := stock.Paginate(plan.listLines(), cursor, func(line *PlanLine) (*PlanLine, error) { return line, nil })
		return plan.newPage(lines, nextCursor), err
	})
}

// GetBriefPlanPage is GetPlanPage with only the fields that identify each item and its action.
// The cost is given for each supplier. A long plan gives an arrival date only for a supplier whose lines share it.
func (s *Service) GetBriefPlanPage(ctx context.Context, supplier, cursor string) (PlanPage, error) {
	return s.queryPlanPage(ctx, "brief plan page ", supplier, cursor, func(plan *Plan) (PlanPage, error) {
		startIndex, err := stock.ParseCursor(cursor)
		if err != nil {
			return PlanPage{}, err
		}
		lines := plan.listLines()
		nameCounts := make(map[string]int, len(lines))
		for _, line := range lines {
			nameCounts[line.Name]++
		}
		hasLineArrivals := len(plan.Orders) <= maxBriefOrdersWithArrival
		shorten := func(line *PlanLine) *PlanLine {
			brief := line.toBrief(nameCounts[line.Name] > 1)
			if hasLineArrivals {
				brief.Arrives = line.Arrives
			}
			return brief
		}
		lines = lines[min(startIndex, len(lines)):]
		lineCount, err := plan.countFittingLines(lines, shorten)
		page := plan.newPage(lines[:lineCount], "")
		if lineCount < len(lines) {
			page.NextCursor = strconv.Itoa(startIndex + lineCount)
		}
		for _, order := range plan.Suppliers {
			// One date would be wrong for some of the supplier's lines.
			index := slices.Index(page.Suppliers, order.SupplierTotal)
			if index >= 0 && slices.ContainsFunc(order.Lines, func(line *PlanLine) bool { return line.Arrives != order.Arrives }) {
				page.Suppliers[index].Arrives = 0
			}
		}
		for _, line := range page.Orders {
			if line.RecordedThrough != 0 && (page.RecordedThrough == 0 || line.RecordedThrough < page.RecordedThrough) {
				page.RecordedThrough = line.RecordedThrough
			}
		}
		for _, list := range [][]*PlanLine{page.Orders, page.OrderLater, page.Waiting, page.InsufficientData} {
			for index, line := range list {
				list[index] = shorten(line)
			}
		}
		return page, err
	})
}

func (s *Service) queryPlanPage(ctx context.Context, topic, supplier, cursor string, paginate func(*Plan) (PlanPage, error)) (PlanPage, error) {
	key := stock.CacheKey{Topic: topic + domain.NormalizeSearchText(supplier), Subject: cursor}
	return stock.QueryCached(ctx, s.stock, key, func(view *stock.View) (PlanPage, error) {
		plan, err := stock.GetOrCompute(view, newPlanKey(supplier), s.newPlanQuery(supplier))
		if err != nil {
			return PlanPage{}, err
		}
		return paginate(&plan)
	})
}

func (p *Plan) listLines() []*PlanLine {
	return slices.Concat(p.Orders, p.OrderLater, p.Waiting, p.InsufficientData)
}

// findSupplier returns the total that includes line, or nil if line is not an order.
func (p *Plan) findSupplier(line *PlanLine) *SupplierTotal {
	for index := range p.Suppliers {
		if slices.Contains(p.Suppliers[index].Lines, line) {
			return &p.Suppliers[index].SupplierTotal
		}
	}
	return nil
}

func (p *Plan) newPage(lines []*PlanLine, nextCursor string) PlanPage {
	groups := groupByStatus(lines)
	page := PlanPage{
		Today: p.Today, Totals: p.Totals, NextCursor: nextCursor,
		Orders: groups.Orders, OrderLater: groups.OrderLater, Waiting: groups.Waiting, InsufficientData: groups.InsufficientData,
	}
	for _, line := range page.Orders {
		if total := p.findSupplier(line); !slices.Contains(page.Suppliers, *total) {
			page.Suppliers = append(page.Suppliers, *total)
		}
	}
	return page
}

// countFittingLines returns how many of lines fit in maxBriefPageBytes with their suppliers, and at least one.
func (p *Plan) countFittingLines(lines []*PlanLine, shorten func(*PlanLine) *PlanLine) (int, error) {
	byteCount, isListed := 0, map[*SupplierTotal]bool{nil: true}
	for index, line := range lines {
		values := []any{shorten(line)}
		if total := p.findSupplier(line); !isListed[total] {
			isListed[total], values = true, append(values, total)
		}
		encoded, err := json.Marshal(values)
		if byteCount += len(encoded) - 1; err != nil || byteCount > maxBriefPageBytes && index > 0 {
			return index, err
		}
	}
	return len(lines), nil
}

// toBrief keeps the SKU only if includeSKU is true.
func (l *PlanLine) toBrief(includeSKU bool) *PlanLine {
	brief := &PlanLine{Item: l.Item, Name: l.Name, Stale: l.Stale, OrderOn: l.OrderOn, MissingInputs: l.MissingInputs}
	if includeSKU {
		brief.SKU = l.SKU
	}
	if l.Status == StatusOrder {
		brief.Supplier, brief.Packs, brief.Quantity, brief.Unit = l.Supplier, l.Packs, l.Quantity, l.Unit
	} else if l.Status.getPriority() < StatusSufficient.getPriority() && l.Status != StatusOrderLater {
		brief.Status, brief.Due = l.Status, l.Due
	}
	return brief
}
