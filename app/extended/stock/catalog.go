package stock

import (
	"slices"
	"strings"

	"inventory-mcp/app/extended/domain"
)

// GetAllItems returns every item, archived ones included, sorted by name for the ledger's language. Callers must not change it.
func (v *View) GetAllItems() ([]domain.Item, error) {
	return GetOrCompute(v, CacheKey{Topic: "all items"}, func(view *View) ([]domain.Item, error) {
		items, err := view.ListItems()
		view.Calendar.NewPrinter().NewCollator().Sort(itemsByName(items))
		return items, err
	})
}

// itemsByName implements collate.Lister.
type itemsByName []domain.Item

func (items itemsByName) Len() int      { return len(items) }
func (items itemsByName) Swap(i, j int) { items[i], items[j] = items[j], items[i] }
func (items itemsByName) Bytes(index int) []byte {
	return []byte(items[index].Name + "\t" + items[index].SKU)
}

// GetCatalog is GetAllItems without the archived items.
func (v *View) GetCatalog() ([]domain.Item, error) {
	return GetOrCompute(v, CacheKey{Topic: "catalog"}, func(view *View) ([]domain.Item, error) {
		items, err := view.GetAllItems()
		return slices.DeleteFunc(slices.Clone(items), func(item domain.Item) bool { return item.Archived }), err
	})
}

// FilterBySupplier returns the rows whose supplier equals supplier or, if there is none, contains it. Case
// and accents are ignored, and an empty supplier selects all rows. No match is the error supplier_not_found.
func FilterBySupplier[Row any](rows []Row, supplier string, getSupplier func(Row) string) ([]Row, error) {
	key := domain.NormalizeSearchText(supplier)
	if err := domain.FieldSupplier.ValidateText(supplier, domain.MaxNameLength); err != nil || key == "" {
		return rows, err
	}
	var exactMatches, partialMatches []Row
	suggestions := []string{}
	for _, row := range rows {
		switch rowKey := domain.NormalizeSearchText(getSupplier(row)); {
		case rowKey == key:
			exactMatches = append(exactMatches, row)
		case strings.Contains(rowKey, key):
			partialMatches = append(partialMatches, row)
		case rowKey != "" && len(suggestions) < MaxCandidates && !slices.Contains(suggestions, getSupplier(row)):
			suggestions = append(suggestions, getSupplier(row))
		}
	}
	switch {
	case exactMatches != nil:
		return exactMatches, nil
	case partialMatches != nil:
		return partialMatches, nil
	}
	notFound := domain.NewNoAnswer("supplier_not_found", "lookup.supplier_not_found", domain.CollapseWhitespace(supplier))
	slices.Sort(suggestions)
	notFound.Suggestions = suggestions
	return nil, notFound
}
