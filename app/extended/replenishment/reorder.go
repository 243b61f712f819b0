package replenishment

import (
	"cmp"
	"context"

	"inventory-mcp/app/extended/domain"
	"inventory-mcp/app/extended/forecast"
	"inventory-mcp/app/extended/i18n"
	"inventory-mcp/app/extended/stock"
)

// Method is the way in which a reorder point is computed.
type Method string

// The methods. MethodMinimum cannot be requested: it replaces the forecast when that lacks an input.
const (
	MethodForecast Method = "forecast"
	MethodTextbook Method = "textbook"
	MethodMinimum  Method = "minimum"
)

// PolicyOverrides replace an item's own values. Nil keeps the item's value.
type PolicyOverrides struct {
	ServiceLevel *domain.Decimal
	LeadTimeDays *int
}

func (o PolicyOverrides) validateRanges() error {
	return domain.Item{Name: "any", ServiceLevel: o.ServiceLevel, LeadTimeDays: o.LeadTimeDays}.Validate()
}

// newAdvisor applies the overrides to projection. The due dates of open orders do not change.
func (o PolicyOverrides) newAdvisor(projection *stock.Projection) advisor {
	projection.Item.ServiceLevel = cmp.Or(o.ServiceLevel, projection.Item.ServiceLevel)
	if o.LeadTimeDays != nil {
		projection.LeadTime.Distribution, projection.LeadTime.DeliveryCount = forecast.NewFixedLeadTime(*o.LeadTimeDays), 0
	}
	return advisor{projection}
}

// ReorderOptions selects a method. The zero value is the forecast with the item's own values.
type ReorderOptions struct {
	Method       Method
	ServiceLevel *domain.Decimal
	LeadTimeDays *int
	// Days is the length of the history to use, in open days without a shortage.
	Days *int
}

// ReorderRecommendation is an item's reorder point, and whether to order now.
type ReorderRecommendation struct {
	DataBasis
	Method            Method            `json:"method"`
	ReorderPoint      domain.Statistic  `json:"reorder_point" description:"Order when stock plus open orders is below this."`
	SafetyStock       *domain.Statistic `json:"safety_stock,omitempty"`
	ReorderPointPacks int               `json:"reorder_point_packs"`
	PackName          string            `json:"pack_name,omitempty"`
	// OrderNow, SuggestedPacks and SuggestedQuantity are nil while the stock is unknown.
	OrderNow          *bool           `json:"order_now,omitempty"`
	SuggestedPacks    *int            `json:"suggested_packs,omitempty"`
	SuggestedQuantity *domain.Decimal `json:"suggested_quantity,omitempty"`
	// OrderOn is a later date on which to order, and Arrives is the delivery date of the suggested order.
	OrderOn domain.Date  `json:"order_on,omitzero"`
	Arrives domain.Date  `json:"arrives,omitzero"`
	Reason  i18n.Message `json:"reason"`
	InventoryPosition
	ServiceLevel domain.Decimal    `json:"service_level,omitzero"`
	LeadTimeDays *domain.Statistic `json:"lead_time_days,omitempty"`
	// MeasuredDeliveries is the number of deliveries that LeadTimeDays is the mean of.
	MeasuredDeliveries int  `json:"measured_deliveries,omitzero"`
	ReviewDays         *int `json:"review_days,omitempty"`
	// ExpectedUse is over the days that the reorder point covers.
	ExpectedUse *domain.Statistic `json:"expected_use,omitempty"`
	HistoryDays int               `json:"history_days,omitzero"`
	Today       domain.Date       `json:"today,omitzero"`
	// Item is the item that the recommendation is for.
	Item domain.Item `json:"-"`
}

// GetReorderPoint returns the advice on the item with name, or an error with the code of MissingHistory or MissingLeadTime.
func (s *Service) GetReorderPoint(ctx context.Context, name string, options ReorderOptions) (ReorderRecommendation, error) {
	method := cmp.Or(options.Method, MethodForecast)
	if method != MethodForecast && method != MethodTextbook {
		return ReorderRecommendation{}, domain.NewInputError("advice.method_invalid")
	}
	textbookWindow, window := *cmp.Or(options.Days, new(stock.DefaultWindow)), *cmp.Or(options.Days, new(stock.ForecastWindow))
	overrides := PolicyOverrides{ServiceLevel: options.ServiceLevel, LeadTimeDays: options.LeadTimeDays}
	if err := cmp.Or(overrides.validateRanges(), stock.ValidateWindow(window)); err != nil {
		return ReorderRecommendation{}, err
	}
	if method == MethodTextbook {
		// The estimate of the stock must not depend on the method.
		window = max(window, stock.ForecastWindow)
	}
	query := newProjectionQuery(name, window, func(projection *stock.Projection) (ReorderRecommendation, error) {
		advisor := overrides.newAdvisor(projection)
		decision, missingInputs := advisor.decideOrder(method, textbookWindow)
		if missingInputs != nil {
			return ReorderRecommendation{}, missingInputs[0].newError(projection.Item)
		}
		recommendation := advisor.buildRecommendation(&decision)
		if method == MethodTextbook {
			recommendation.DaysOfCover = projection.GetAverageDaysOfCover(min(textbookWindow, stock.DefaultWindow))
		}
		return recommendation, nil
	})
	if options == (ReorderOptions{Method: options.Method}) {
		return stock.QueryCached(ctx, s.stock, stock.CacheKey{Topic: "reorder point by " + string(method), Subject: name}, query)
	}
	return stock.Query(ctx, s.stock, query)
}

// newProjectionQuery returns a query that calls compute with the projection of the item with name.
func newProjectionQuery[T any](name string, window int, compute func(*stock.Projection) (T, error)) func(*stock.View) (T, error) {
	return stock.WithItem(name, func(view *stock.View, item domain.Item) (T, error) { return view.ProjectItem(item, window, compute) })
}

func (a advisor) buildRecommendation(decision *orderDecision) ReorderRecommendation {
	recommendation := ReorderRecommendation{
		DataBasis: a.getDataBasis(), Item: a.Item, Today: a.Calendar.Today, Method: decision.method, PackName: a.Item.PackName,
		ReorderPoint: domain.Statistic(decision.reorderPoint), ReorderPointPacks: a.getPackaging().CountPacks(decision.reorderPoint),
		InventoryPosition: a.getInventoryPosition(),
	}
	if decision.method != MethodMinimum {
		recommendation.ExpectedUse = new(domain.Statistic(decision.expectedUse))
		recommendation.SafetyStock = new(domain.Statistic(max(0, decision.reorderPoint-decision.expectedUse)))
		recommendation.ServiceLevel, recommendation.HistoryDays = a.getServiceLevel(), decision.historyDayCount
		recommendation.LeadTimeDays, recommendation.MeasuredDeliveries = new(domain.Statistic(a.LeadTime.Distribution.GetMean())), a.LeadTime.DeliveryCount
	}
	if decision.method == MethodForecast {
		recommendation.ReviewDays = new(a.Calendar.GetReviewDays(a.LeadTime))
	}
	if a.IsStockKnown() {
		packs := decision.packs
		if packs > 0 {
			recommendation.Arrives = decision.arrivalDate
			if decision.orderDate > a.Calendar.Today {
				recommendation.OrderOn, packs = decision.orderDate, 0
			}
		}
		recommendation.OrderNow, recommendation.SuggestedPacks = new(packs > 0), &packs
		recommendation.SuggestedQuantity = new(domain.Decimal(packs) * a.Item.GetPackSize())
	}
	recommendation.Reason = a.explainDecision(decision, &recommendation.InventoryPosition)
	return recommendation
}
