package replenishment

import (
	"cmp"

	"inventory-mcp/app/extended/domain"
	"inventory-mcp/app/extended/forecast"
	"inventory-mcp/app/extended/stock"
)

// An item's data is stale after staleCalendarDays without news. If its use is typed
// in a shop that records use daily, it is also stale after staleOpenDays without any.
const (
	staleCalendarDays = 60
	staleOpenDays     = 3
)

// advisor computes the advice on one item from its projection.
type advisor struct{ *stock.Projection }

// DataBasis identifies an item, and states the limitations of its data.
type DataBasis struct {
	Name        string `json:"name"`
	SKU         string `json:"sku,omitempty"`
	Unit        string `json:"unit,omitempty"`
	UseInferred bool   `json:"use_inferred,omitzero" description:"Use is not logged, and was inferred from counts."`
	Stale       bool   `json:"stale,omitzero" description:"The last entry is old, so the figures may no longer hold."`
	Archived    bool   `json:"archived,omitzero"`
}

// InventoryPosition is an item's stock and its expected deliveries.
type InventoryPosition struct {
	// Stock is the book quantity.
	Stock *domain.Decimal `json:"stock,omitempty"`
	stock.Estimate
	// EstimatedStock equals EstimatedQuantity, and is set only if use is inferred.
	EstimatedStock *domain.Statistic `json:"estimated_stock,omitempty"`
	DaysOfCover    *domain.Statistic `json:"days_of_cover,omitempty"`
	RunsOut        domain.Date       `json:"runs_out,omitzero" description:"The likely day, counting deliveries that are due."`
	// Expires is the earliest expiry date of the stock on hand.
	Expires domain.Date `json:"expires,omitzero"`
	// ExpiringUnused is the stock on hand that is expected to expire before it is used.
	ExpiringUnused domain.Statistic `json:"expiring_unused,omitzero"`
	OnOrder        domain.Decimal   `json:"on_order,omitzero"`
	// Due is the earliest due date of the open orders.
	Due      domain.Date    `json:"due,omitzero"`
	Overdue  domain.Decimal `json:"overdue,omitzero" description:"The part of on_order that is late."`
	Proposed domain.Decimal `json:"awaiting_approval,omitzero"`
}

func (a advisor) getDataBasis() DataBasis {
	return DataBasis{
		Name: a.Item.Name, SKU: a.Item.SKU, Unit: a.Item.Unit,
		UseInferred: a.History.IsInferred, Stale: a.getStaleDate() != 0, Archived: a.Item.Archived,
	}
}

func (a advisor) getInventoryPosition() InventoryPosition {
	expires, expiringUnused := a.GetExpiry()
	position := InventoryPosition{
		Stock: a.GetBookStock(), Estimate: a.GetEstimate(), DaysOfCover: a.GetDaysOfCover(), RunsOut: a.GetRunOutDate(),
		Expires: expires, ExpiringUnused: domain.Statistic(expiringUnused).Round(6),
		OnOrder: a.OnOrder, Due: a.EarliestDue, Overdue: a.Overdue, Proposed: a.Proposed,
	}
	if a.History.IsInferred {
		position.EstimatedStock = position.EstimatedQuantity
	}
	return position
}

// getStaleDate returns the date on which the item's data ends if it is stale, and else zero.
func (a advisor) getStaleDate() domain.Date {
	history, calendar := &a.History, a.Calendar
	lastDate := max(history.RecordedThrough, history.Last.CountedOn)
	if !a.HasForecast() || !history.IsInferred && a.Item.ImportedThrough == 0 {
		if calendar.Today-history.Last.Date <= staleCalendarDays && a.HasForecast() && calendar.RecordsUseDaily &&
			calendar.AddOpenDays(lastDate, staleOpenDays+1) <= calendar.LastCompleteDay {
			return lastDate
		}
		lastDate = history.Last.Date
	}
	if calendar.Today-lastDate > staleCalendarDays {
		return lastDate
	}
	return 0
}

func (a advisor) getServiceLevel() domain.Decimal {
	return *cmp.Or(a.Item.ServiceLevel, new(domain.DefaultServiceLevel))
}

func (a advisor) getMinimum() float64 {
	if a.Item.Minimum == nil {
		return 0
	}
	return a.Item.Minimum.Float()
}

func (a advisor) getPackaging() forecast.Packaging {
	return forecast.Packaging{PackSize: a.Item.GetPackSize().Float(), UsualPacks: *cmp.Or(a.Item.UsualOrderPacks, new(0))}
}

// sumDueAfter returns the quantity on order that is due after date.
func (a advisor) sumDueAfter(date domain.Date) (total domain.Decimal) {
	for _, receipt := range a.Receipts {
		if receipt.Due > date {
			total += receipt.Quantity
		}
	}
	return total
}
