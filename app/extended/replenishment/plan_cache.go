package replenishment

import (
	"context"
	"slices"

	"inventory-mcp/app/extended/domain"
	"inventory-mcp/app/extended/stock"
)

// maxSingleItemReads is the number of changed items up to which reading each is faster than reading the catalog.
const maxSingleItemReads = 64

var planLinesKey = stock.CacheKey{Topic: "plan lines"}

// planLineSet holds the lines of one revision of the ledger. It is immutable. A line is
// valid for as long as the shop's state and its item's revision are unchanged.
type planLineSet struct {
	shopState     *stock.ShopState
	itemRevisions map[int64]int64
	// lines omits archived items.
	lines []*PlanLine
}

// ListPlanLines returns the advice on every item that is not archived, most urgent first. Callers must not modify it.
func (s *Service) ListPlanLines(ctx context.Context) ([]*PlanLine, error) {
	return stock.QueryCached(ctx, s.stock, planLinesKey, s.updatePlanLines)
}

// updatePlanLines recomputes only the lines that are no longer valid.
func (s *Service) updatePlanLines(view *stock.View) ([]*PlanLine, error) {
	revisions, err := view.GetItemRevisions()
	if err != nil {
		return nil, err
	}
	previous := s.previousLines.Load()
	if previous == nil || !previous.shopState.IsEqual(&view.Calendar.ShopState) {
		previous = &planLineSet{}
	}
	changedIDs := map[int64]bool{}
	for itemID, revision := range revisions {
		if previousRevision, isKnown := previous.itemRevisions[itemID]; !isKnown || previousRevision != revision {
			changedIDs[itemID] = true
		}
	}
	changedItems, err := listActiveItems(view, changedIDs)
	if err != nil {
		return nil, err
	}
	lines, err := view.ProjectItems(changedItems, stock.ForecastWindow, func(projection *stock.Projection) (*PlanLine, error) {
		return advisor{projection}.buildPlanLine(), nil
	})
	if err != nil {
		return nil, err
	}
	for _, line := range previous.lines {
		if _, exists := revisions[line.Item.ID]; exists && !changedIDs[line.Item.ID] {
			lines = append(lines, line)
		}
	}
	slices.SortFunc(lines, compareUrgency)
	s.previousLines.Store(&planLineSet{shopState: &view.Calendar.ShopState, itemRevisions: revisions, lines: lines})
	return lines, nil
}

// listActiveItems returns the items with itemIDs that exist and are not archived.
func listActiveItems(view *stock.View, itemIDs map[int64]bool) (items []domain.Item, err error) {
	if len(itemIDs) > maxSingleItemReads {
		items, err = view.GetCatalog()
		return slices.DeleteFunc(slices.Clone(items), func(item domain.Item) bool { return !itemIDs[item.ID] }), err
	}
	for itemID := range itemIDs {
		item, exists, err := view.GetItem(itemID)
		if err != nil {
			return nil, err
		}
		if exists && !item.Archived {
			items = append(items, item)
		}
	}
	return items, nil
}
