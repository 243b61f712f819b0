package stock

import (
	"context"

	"inventory-mcp/app/extended/domain"
	"inventory-mcp/app/services"
)

// GetToday returns the shop's date, which is in the past if the clock is stopped.
func (s *Service) GetToday(ctx context.Context) (domain.Date, error) {
	return Query(ctx, s, func(view *View) (domain.Date, error) { return view.Calendar.Today, nil })
}

// HasItem reports whether name is an item's name or SKU.
func (s *Service) HasItem(ctx context.Context, name string) (bool, error) {
	return Query(ctx, s, func(view *View) (bool, error) {
		items, err := view.FindItemsByKey(services.FoldName(name))
		return len(items) > 0, err
	})
}

// GetIdentifier returns the identifier of the item with a name or a SKU.
func (s *Service) GetIdentifier(ctx context.Context, name string) (string, error) {
	return QueryCached(ctx, s, CacheKey{Topic: "identifier", Subject: name}, WithItem(name, (*View).GetIdentifier))
}

// ListIdentifiers returns the identifiers of the first limit items that match query, and the number of all matches.
func (s *Service) ListIdentifiers(ctx context.Context, query string, limit int) (identifiers []string, total int, err error) {
	return s.listLabels(ctx, query, limit, (*View).GetIdentifier)
}

// ListNames is ListIdentifiers with each item's name, where that is unique.
func (s *Service) ListNames(ctx context.Context, query string, limit int) (names []string, total int, err error) {
	return s.listLabels(ctx, query, limit, func(view *View, item domain.Item) (string, error) {
		if matches, err := view.FindItemsByKey(services.FoldName(item.Name)); err != nil || len(matches) == 1 {
			return item.Name, err
		}
		return view.GetIdentifier(item)
	})
}

func (s *Service) listLabels(ctx context.Context, query string, limit int, getLabel func(*View, domain.Item) (string, error)) (labels []string, total int, err error) {
	err = s.Read(ctx, func(view *View) error {
		items, err := view.SearchItems(query)
		total, labels = len(items), make([]string, min(len(items), limit))
		for i := 0; i < len(labels) && err == nil; i++ {
			labels[i], err = getLabel(view, items[i])
		}
		return err
	})
	return labels, total, err
}

// GetCatalogPage returns a page of the catalog, with each row built from an item and its identifier.
func GetCatalogPage[Row any](ctx context.Context, s *Service, cursor string, buildRow func(item domain.Item, identifier string) Row) (rows []Row, nextCursor string, err error) {
	err = s.Read(ctx, func(view *View) error {
		items, err := view.GetCatalog()
		if err != nil {
			return err
		}
		rows, nextCursor, err = Paginate(items, cursor, func(item domain.Item) (Row, error) {
			identifier, err := view.GetIdentifier(item)
			return buildRow(item, identifier), err
		})
		return err
	})
	return rows, nextCursor, err
}
