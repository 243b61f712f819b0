package web

import (
	"slices"

	"inventory-mcp/app/extended/i18n"
	"inventory-mcp/app/extended/replenishment"
)

func (s *server) registerStockRoutes() { s.handleScreen("/stock", s.showStock) }

type stockView struct {
	Lines      []*replenishment.PlanLine
	Pagination pagination
	Filters    []statusFilter
}

// statusFilter is the number of matching items that have one status.
type statusFilter struct {
	Status    replenishment.Status
	ItemCount int
}

var filterStatuses = []replenishment.Status{
	replenishment.StatusOrder, replenishment.StatusOverdue, replenishment.StatusAwaitingApproval,
	replenishment.StatusOrderLater, replenishment.StatusOnOrder, replenishment.StatusSufficient, replenishment.StatusInsufficientData,
}

// showStock lists the most urgent item first or, after a search, the best match.
func (s *server) showStock(page *pageRequest) (view, error) {
	lines, err := s.Services.Replenishment.ListPlanLines(page.ctx)
	if err == nil && page.GetQuery("q") != "" {
		lines, err = s.searchPlanLines(page, lines)
	}
	if err != nil {
		return view{}, err
	}
	var data stockView
	itemCounts := map[replenishment.Status]int{}
	for _, line := range lines {
		itemCounts[line.Status]++
	}
	for _, status := range filterStatuses {
		if itemCounts[status] > 0 {
			data.Filters = append(data.Filters, statusFilter{status, itemCounts[status]})
		}
	}
	if status := replenishment.Status(page.GetQuery("state")); status != "" {
		lines = slices.DeleteFunc(slices.Clone(lines), func(line *replenishment.PlanLine) bool { return line.Status != status })
	}
	data.Lines, data.Pagination = paginateRows(page, "page", lines, defaultPageSize)
	return view{Template: "stock", Title: i18n.NewMessage("web.tab_stock"), Tab: "stock", Data: data}, nil
}

// searchPlanLines returns the lines whose items match the query parameter "q", best match first.
func (s *server) searchPlanLines(page *pageRequest, lines []*replenishment.PlanLine) ([]*replenishment.PlanLine, error) {
	items, err := s.Services.Stock.SearchItems(page.ctx, page.GetQuery("q"))
	linesByItemID := make(map[int64]*replenishment.PlanLine, len(lines))
	for _, line := range lines {
		linesByItemID[line.Item.ID] = line
	}
	matches := make([]*replenishment.PlanLine, 0, len(items))
	for _, item := range items {
		if line := linesByItemID[item.ID]; line != nil {
			matches = append(matches, line)
		}
	}
	return matches, err
}
