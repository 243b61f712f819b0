package stock

import (
	"cmp"
	"maps"
	"slices"
	"sync"

	"inventory-mcp/app/extended/domain"
	"inventory-mcp/app/extended/forecast"
)

// minBulkItemCount is the number of items from which one query for all items is faster than a query for each.
const minBulkItemCount = 32

// commitments holds the open orders, proposed orders and planned demand of one item or of all, by item ID.
type commitments struct {
	openOrders    map[int64][]domain.PurchaseOrder
	proposed      map[int64]domain.Decimal
	plannedDemand map[int64][]domain.PlannedDemand
	// hasClosedOrders is false only if none of the items has a closed order.
	hasClosedOrders bool
}

// loadCommitments reads those of all items if itemID is 0.
func (v *View) loadCommitments(itemID int64) (*commitments, error) {
	now := v.Calendar.Horizon.EndOfDay()
	loaded := &commitments{openOrders: map[int64][]domain.PurchaseOrder{}, plannedDemand: map[int64][]domain.PlannedDemand{}, hasClosedOrders: true}
	openOrders, err := v.ListOpenOrders(itemID, now)
	if err != nil {
		return nil, err
	}
	for _, order := range openOrders {
		loaded.openOrders[order.ItemID] = append(loaded.openOrders[order.ItemID], order)
	}
	plannedDemand, err := v.ListPlannedDemand(itemID)
	if err != nil {
		return nil, err
	}
	for _, demand := range plannedDemand {
		loaded.plannedDemand[demand.ItemID] = append(loaded.plannedDemand[demand.ItemID], demand)
	}
	if itemID == 0 {
		closedOrders, err := v.ListClosedOrders(0, now, 1)
		if err != nil {
			return nil, err
		}
		loaded.hasClosedOrders = len(closedOrders) > 0
	}
	loaded.proposed, err = v.GetProposedOrderQuantities(itemID)
	return loaded, err
}

// projectionPool holds projections for their buffers, which would otherwise be most of a plan's allocations.
var projectionPool = sync.Pool{New: func() any { return new(Projection) }}

// ProjectItem calls compute with the item's projection, whose history holds up to window days
// without a shortage. The projection is valid only during the call.
func (v *View) ProjectItem[T any](item domain.Item, window int, compute func(*Projection) (T, error)) (none T, err error) {
	loaded, err := v.loadCommitments(item.ID)
	if err != nil {
		return none, err
	}
	return v.runProjection(item, loaded, window, compute)
}

// ProjectItems is ProjectItem for each of items, in parallel. The results are in the order of items.
func (v *View) ProjectItems[T any](items []domain.Item, window int, compute func(*Projection) (T, error)) ([]T, error) {
	if len(items) < minBulkItemCount {
		return MapAll(items, func(item domain.Item) (T, error) { return v.ProjectItem(item, window, compute) })
	}
	loaded, err := v.loadCommitments(0)
	if err != nil {
		return nil, err
	}
	return MapParallel(v, items, func(worker *View, item domain.Item) (T, error) {
		return worker.runProjection(item, loaded, window, compute)
	})
}

func (v *View) runProjection[T any](item domain.Item, loaded *commitments, window int, compute func(*Projection) (T, error)) (none T, err error) {
	projection, _ := projectionPool.Get().(*Projection)
	defer projectionPool.Put(projection)
	if err := v.loadProjection(projection, item, loaded, window); err != nil {
		return none, err
	}
	return compute(projection)
}

// loadProjection overwrites p, and reuses its buffers.
func (v *View) loadProjection(p *Projection, item domain.Item, loaded *commitments, window int) (err error) {
	*p = Projection{Calendar: v.Calendar, Item: item, Proposed: loaded.proposed[item.ID], History: p.History, model: p.model, timeline: timeline{days: p.timeline.days[:0]}}
	if err = v.loadUseHistory(&p.History, &item, loaded.plannedDemand[item.ID], window); err != nil {
		return err
	}
	var closedOrders []domain.PurchaseOrder
	now := v.Calendar.Horizon.EndOfDay()
	if loaded.hasClosedOrders {
		if closedOrders, err = v.ListClosedOrders(item.ID, now, maxDeliveryCount); err != nil {
			return err
		}
	}
	p.LeadTime = v.Calendar.measureLeadTime(&item, closedOrders)
	p.scheduleReceipts(loaded.openOrders[item.ID], now)
	if p.lastObservedDate, err = v.findLastObservedDate(p); err != nil {
		return err
	}
	if p.History.Last.Stock > 0 && (item.ShelfLifeDays != nil || p.History.Last.HasExpiry) {
		p.bookLots, err = v.deriveLots(&item, &p.History.Last)
	}
	return err
}

// scheduleReceipts sums what is outstanding of openOrders at now by due date.
func (p *Projection) scheduleReceipts(openOrders []domain.PurchaseOrder, now domain.LocalDateTime) {
	if len(openOrders) == 0 {
		return
	}
	quantities := map[domain.Date]domain.Decimal{}
	for _, order := range openOrders {
		outstanding, dueDate := min(order.GetOutstanding(now), domain.MaxDecimal-p.OnOrder), p.Calendar.GetDueDate(order, p.LeadTime)
		p.OnOrder += outstanding
		if order.At.Date() >= p.Calendar.Today && dueDate <= p.Calendar.GetDueDate(domain.PurchaseOrder{At: order.At}, p.LeadTime) {
			p.OrderedToday += outstanding
		}
		quantities[dueDate] += outstanding
	}
	for _, dueDate := range slices.Sorted(maps.Keys(quantities)) {
		p.EarliestDue = cmp.Or(p.EarliestDue, dueDate)
		if p.Calendar.IsOverdue(dueDate) {
			p.Overdue += quantities[dueDate]
		} else if dueDate != 0 {
			p.Receipts = append(p.Receipts, ScheduledReceipt{dueDate, quantities[dueDate]})
		}
	}
}

// findLastObservedDate returns the last date whose use the book stock reflects, through an entry or a count.
func (v *View) findLastObservedDate(p *Projection) (domain.Date, error) {
	history, countDate := &p.History, p.History.Last.CountedOn
	if history.RecordedThrough == 0 || countDate <= history.RecordedThrough || countDate > v.Calendar.LastCompleteDay {
		return max(history.RecordedThrough, countDate), nil
	}
	// A count in the morning precedes that day's use, which will be recorded at noon.
	for movement, err := range v.iterateMovements(p.Item.ID, domain.Movement{At: countDate.EndOfDay() + 1}) {
		if err != nil || movement.Kind == domain.KindCount {
			if movement.At > countDate.StartOfDay() && movement.At < domain.KindUse.GetDefaultTime(countDate, domain.MaxDateTime) {
				countDate--
			}
			return countDate, err
		}
	}
	return countDate, nil
}

// trainForecaster returns nil if the history is too short for a rate.
func (p *Projection) trainForecaster() forecast.Forecaster {
	switch {
	case len(p.History.Days) < MinWindow:
		return nil
	case p.History.IsInferred:
		return forecast.EstimateRate(p.History.listIntervals())
	}
	model := &p.model
	model.Reset()
	for index := range p.History.Days {
		model.ObserveDay(p.History.Days[index].ToObservation(p.Calendar))
	}
	return model
}
