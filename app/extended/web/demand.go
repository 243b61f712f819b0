package web

import (
	"context"
	"net/url"
	"slices"

	"inventory-mcp/app/extended/catalog"
	"inventory-mcp/app/extended/domain"
	"inventory-mcp/app/extended/i18n"
)

func (s *server) registerDemandRoutes() {
	s.handleScreen("/demand", s.showDemand)
	s.handleAction("/items/{id}/demand", s.addDemand)
	s.handleAction("/demand/{id}/remove", s.removeDemand)
}

// demandSection is the data of the partial "demand_rows".
type demandSection struct {
	Page       *pageRequest
	Demands    []catalog.DemandSummary
	Pagination pagination
	ShowsNames bool
}

// loadDemandSection returns the upcoming demand of the item with itemID, or of all items if itemID is zero.
func (s *server) loadDemandSection(page *pageRequest, itemID int64, pageSize int) (demandSection, error) {
	demands, err := s.Services.Catalog.ListDemand(page.ctx, false)
	demands = slices.DeleteFunc(demands, func(demand catalog.DemandSummary) bool { return itemID != 0 && demand.ItemID != itemID })
	section := demandSection{Page: page, ShowsNames: itemID == 0}
	section.Demands, section.Pagination = paginateRows(page, "demand", demands, pageSize)
	return section, err
}

func (s *server) showDemand(page *pageRequest) (view, error) {
	section, err := s.loadDemandSection(page, 0, defaultPageSize)
	return view{Template: "demand", Title: i18n.NewMessage("web.kind.demand"), Tab: "stock", Data: section}, err
}

func (s *server) addDemand(ctx context.Context, form *submission) (actionResult, error) {
	request := catalog.DemandRequest{Name: getItemRef(form.id), Quantity: form.getDecimal(domain.FieldQuantity), Date: form.getDate(domain.FieldDate)}
	if form.getText(domain.FieldDate) == "" {
		form.addError(domain.FieldDate, domain.FieldDate.NewError("value.empty"))
	}
	_, err := s.getDisplayedProduct(ctx, form)
	if err == nil && request.Date < form.page.Today {
		err = form.requireConfirmation(i18n.NewMessage("web_demand.past_question", request.Date.Format(domain.DateFull)))
	}
	if err != nil {
		return actionResult{}, err
	}
	demand, err := s.Services.Catalog.AddDemand(ctx, request)
	result := newActionResult("web_demand.added", demand.Quantity.WithUnit(demand.Unit), demand.Name, demand.Date.Format(domain.DateWithWeekday))
	result.Undo = &undoRequest{Path: joinPathParts("/demand/", demand.ID, "/remove")}
	return result, err
}

func (s *server) removeDemand(ctx context.Context, form *submission) (actionResult, error) {
	demand, err := s.Services.Catalog.RemoveDemand(ctx, form.id)
	result := newActionResult("web_demand.removed", demand.Quantity.WithUnit(demand.Unit), demand.Name, demand.Date.Format(domain.DateWithWeekday))
	result.Undo = &undoRequest{joinPathParts("/items/", demand.ItemID, "/demand"), url.Values{
		"quantity": {form.page.formatInputValue(demand.Quantity)}, "date": {demand.Date.String()}, "displayed_unit": {demand.Unit},
	}}
	return result, err
}
