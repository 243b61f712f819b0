package web

import (
	"inventory-mcp/app/extended/domain"
	"inventory-mcp/app/extended/i18n"
	"inventory-mcp/app/extended/replenishment"
)

func (s *server) registerTodayRoutes() { s.handleScreen("/{$}", s.showToday) }

// todayView holds the three sections of the Today screen.
type todayView struct {
	FullDate    i18n.Message
	Proposals   proposalsSection
	Deliveries  deliveriesSection
	Suggestions suggestionsSection
}

func (s *server) showToday(page *pageRequest) (view, error) {
	plan, err := s.Services.Replenishment.GetPlan(page.ctx, "")
	if err != nil {
		return view{}, err
	}
	data := todayView{FullDate: page.Today.Format(domain.DateFull), Suggestions: page.newSuggestionsSection(plan)}
	if data.Proposals, err = s.loadProposalsSection(page); err != nil {
		return view{}, err
	}
	if plan.Totals == (replenishment.PlanTotals{}) && len(data.Proposals.Cards) == 0 {
		return view{RedirectPath: "/import"}, nil
	}
	data.Deliveries, err = s.loadDeliveriesSection(page, "")
	return view{Template: "today", Title: i18n.NewMessage("web.tab_today"), Tab: "today", Data: data}, err
}
