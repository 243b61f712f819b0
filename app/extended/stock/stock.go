package stock

import (
	"context"

	"inventory-mcp/app/extended/domain"
)

// Estimate accompanies a book quantity. It is zero for an item whose use cannot be forecast.
type Estimate struct {
	// EstimatedQuantity is the book quantity less the forecast use that is not recorded yet.
	EstimatedQuantity *domain.Statistic `json:"estimated_quantity,omitempty"`
	// RecordedThrough is the last date whose use is recorded.
	RecordedThrough domain.Date `json:"recorded_through,omitzero"`
	// HasUnrecordedUse is true if EstimatedQuantity differs from the book quantity for that reason.
	HasUnrecordedUse bool `json:"-"`
}

// Product is an item with its stock.
type Product struct {
	domain.Item
	Quantity *domain.Decimal `json:"quantity,omitempty"`
	Estimate
	// Value is the book stock at cost or, for an item with no cost, at its price. ValuedAt names that field.
	Value    *domain.Decimal `json:"value,omitempty"`
	ValuedAt domain.Field    `json:"valued_at,omitempty"`
	// Today is zero unless RecordedThrough is set.
	Today domain.Date `json:"today,omitzero"`
}

// Stock is an item's quantity and how long it lasts.
type Stock struct {
	// Quantity is the book stock, or nil if it is unknown.
	Quantity *domain.Decimal `json:"quantity,omitempty"`
	Name     string          `json:"name"`
	SKU      string          `json:"sku,omitempty"`
	Unit     string          `json:"unit,omitempty"`
	// DaysOfCover is the number of open days that the estimated stock lasts without a delivery.
	DaysOfCover *domain.Statistic `json:"days_of_cover,omitempty"`
	OnOrder     domain.Decimal    `json:"on_order"`
	UseInferred bool              `json:"use_inferred,omitzero"`
	Estimate
	// AverageDaysOfCover is the textbook's figure: the stock divided by the mean use of DefaultWindow days.
	AverageDaysOfCover *domain.Statistic `json:"-"`
	// RunsOut counts the deliveries that are due.
	RunsOut domain.Date `json:"runs_out,omitzero"`
	// Expires is the earliest expiry date of the stock on hand.
	Expires domain.Date `json:"expires,omitzero"`
	// ExpiringUnused is the stock on hand that is expected to expire before it is used.
	ExpiringUnused domain.Statistic `json:"expiring_unused,omitzero"`
	Archived       bool             `json:"archived,omitzero"`
	// Today is zero unless another date is set.
	Today domain.Date `json:"today,omitzero"`
}

// GetProduct returns the item with name, and its stock.
func (s *Service) GetProduct(ctx context.Context, name string) (Product, error) {
	return QueryCached(ctx, s, CacheKey{Topic: "product", Subject: name}, WithItem(name, (*View).GetProduct))
}

// GetProduct returns item with its stock and the value of that.
func (v *View) GetProduct(item domain.Item) (Product, error) {
	return v.ProjectItem(item, ForecastWindow, newProduct)
}

// ListProducts returns GetProduct of each of items, in order.
func (v *View) ListProducts(items []domain.Item) ([]Product, error) {
	return v.ProjectItems(items, ForecastWindow, newProduct)
}

func newProduct(projection *Projection) (Product, error) {
	item := projection.Item
	stock, err := newStock(projection)
	product := Product{Item: item, Quantity: stock.Quantity, Estimate: stock.Estimate}
	if stock.RecordedThrough != 0 {
		product.Today = stock.Today
	}
	unitValue, valuedAt := item.Cost, domain.FieldCost
	if unitValue == nil {
		unitValue, valuedAt = item.Price, domain.FieldPrice
	}
	if unitValue != nil && stock.Quantity != nil {
		if value, isInRange := stock.Quantity.Multiply(*unitValue); isInRange {
			product.Value, product.ValuedAt = &value, valuedAt
		}
	}
	return product, err
}

// GetStock returns the stock of the item with name, or an error with CodeStockUnknown.
func (s *Service) GetStock(ctx context.Context, name string) (Stock, error) {
	return QueryCached(ctx, s, CacheKey{Topic: "stock", Subject: name}, WithItem(name, func(view *View, item domain.Item) (Stock, error) {
		stock, err := view.GetStock(item)
		if err == nil && stock.Quantity == nil {
			err = NewStockUnknownError(item)
		}
		return stock, err
	}))
}

// DescribeStock is GetStock, but returns a nil Quantity if the stock is unknown.
func (s *Service) DescribeStock(ctx context.Context, name string) (Stock, error) {
	return QueryItem(ctx, s, name, (*View).GetStock)
}

// ListStocks returns the stock of every item that is not archived, by name.
func (s *Service) ListStocks(ctx context.Context) ([]Stock, error) {
	return Query(ctx, s, func(view *View) ([]Stock, error) {
		items, err := view.GetCatalog()
		if err != nil {
			return nil, err
		}
		return view.ListStocks(items)
	})
}

// GetStock returns the item's stock, with a nil Quantity if that is unknown.
func (v *View) GetStock(item domain.Item) (Stock, error) {
	return v.ProjectItem(item, ForecastWindow, newStock)
}

// ListStocks returns GetStock of each of items, in order.
func (v *View) ListStocks(items []domain.Item) ([]Stock, error) {
	return v.ProjectItems(items, ForecastWindow, newStock)
}

// GetBookStock returns a copy of the book stock, or nil if it is unknown.
func (p *Projection) GetBookStock() *domain.Decimal {
	if !p.IsStockKnown() {
		return nil
	}
	return new(p.History.Last.Stock)
}

func newStock(p *Projection) (Stock, error) {
	stock := Stock{
		Quantity: p.GetBookStock(), Name: p.Item.Name, SKU: p.Item.SKU, Unit: p.Item.Unit, Archived: p.Item.Archived,
		OnOrder: p.OnOrder, UseInferred: p.History.IsInferred, Estimate: p.GetEstimate(),
		DaysOfCover: p.GetDaysOfCover(), AverageDaysOfCover: p.GetAverageDaysOfCover(DefaultWindow), RunsOut: p.GetRunOutDate(),
	}
	expires, expiringUnused := p.GetExpiry()
	stock.Expires, stock.ExpiringUnused = expires, domain.Statistic(expiringUnused).Round(6)
	if stock.Expires != 0 || stock.RecordedThrough != 0 {
		stock.Today = p.Calendar.Today
	}
	return stock, nil
}
