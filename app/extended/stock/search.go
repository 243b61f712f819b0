package stock

import (
	"context"
	"slices"

	"inventory-mcp/app/extended/domain"
)

// ProductPage is a page of the catalog.
type ProductPage struct {
	Products   []ProductSummary `json:"products"`
	Total      int              `json:"total"`
	NextCursor string           `json:"next_cursor,omitempty"`
}

// ProductSummary is a product as a row of a list.
type ProductSummary struct {
	Name     string          `json:"name"`
	SKU      string          `json:"sku,omitempty"`
	Quantity *domain.Decimal `json:"quantity,omitempty"`
	Unit     string          `json:"unit,omitempty"`
	Supplier string          `json:"supplier,omitempty"`
	Estimate
}

// SearchProducts returns a page of the products that match query, best match first.
func (s *Service) SearchProducts(ctx context.Context, query, cursor string) (ProductPage, error) {
	return Query(ctx, s, func(view *View) (ProductPage, error) {
		items, err := view.SearchItems(query)
		if err != nil {
			return ProductPage{}, err
		}
		page := ProductPage{Total: len(items)}
		page.Products, page.NextCursor, err = Paginate(items, cursor, func(item domain.Item) (ProductSummary, error) {
			stock, err := view.GetStock(item)
			return ProductSummary{Name: item.Name, SKU: item.SKU, Quantity: stock.Quantity, Unit: item.Unit, Supplier: item.Supplier, Estimate: stock.Estimate}, err
		})
		return page, err
	})
}

// SearchItems returns every item that matches query, best match first.
func (s *Service) SearchItems(ctx context.Context, query string) ([]domain.Item, error) {
	return Query(ctx, s, func(view *View) ([]domain.Item, error) { return view.SearchItems(query) })
}

// SearchItems finds active items by part of a present or former name or SKU, in any case and with any
// accents, and then those that differ by a typo. An empty query matches the whole catalog.
func (v *View) SearchItems(query string) ([]domain.Item, error) {
	if err := domain.Field("query").ValidateText(query, domain.MaxNameLength); err != nil {
		return nil, err
	}
	items, err := v.GetCatalog()
	query = domain.NormalizeSearchText(query)
	if err != nil || query == "" {
		return items, err
	}
	index, err := GetOrCompute(v, CacheKey{Topic: "search"}, buildSearchIndex)
	if err != nil {
		return nil, err
	}
	matcher := newQueryMatcher(query)
	var itemsByRank [rankNoMatch][]domain.Item
	for _, item := range items {
		bestRank := rankNoMatch
		for _, entry := range index[item.ID] {
			bestRank = min(bestRank, matcher.getRank(entry))
		}
		if bestRank != rankNoMatch {
			itemsByRank[bestRank] = append(itemsByRank[bestRank], item) //nolint:gosec // Every other rank is less than rankNoMatch.
		}
	}
	return slices.Concat(itemsByRank[:]...), nil
}

// buildSearchIndex maps each item's ID to its present name and SKU, and to each former one.
func buildSearchIndex(view *View) (map[int64][]searchEntry, error) {
	items, err := view.GetCatalog()
	if err != nil {
		return nil, err
	}
	index := make(map[int64][]searchEntry, len(items))
	for _, item := range items {
		index[item.ID] = []searchEntry{newSearchEntry(item.Name, item.SKU)}
	}
	formerKeys, err := view.GetFormerKeys()
	for key, itemIDs := range formerKeys {
		for _, itemID := range itemIDs {
			index[itemID] = append(index[itemID], newSearchEntry(key, ""))
		}
	}
	return index, err
}
