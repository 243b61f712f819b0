package web

import (
	"cmp"
	"strconv"

	"inventory-mcp/app/extended/domain"
	"inventory-mcp/app/extended/i18n"
	"inventory-mcp/app/extended/ledger"
	"inventory-mcp/app/extended/replenishment"
	"inventory-mcp/app/extended/web/chart"
)

const historyPageSize = 10

func (s *server) registerItemRoutes() {
	s.handleScreen("/items/{id}", s.showItem)
	s.handleScreen("/items/new", s.showNewItem)
	s.handleAction("/items/new/save", s.addItem)
	s.handleAction("/items/{id}/edit", s.editItem)
}

type itemView struct {
	replenishment.PlanLine
	Series        replenishment.Chart
	Chart         chart.StockChart
	PeriodOptions []option
	Period        string
	// UntilOptions are the coming days. Coverage or CoverageError answers the query parameter "until".
	UntilOptions  []option
	Coverage      *replenishment.Coverage
	CoverageError i18n.Message
	// Comparison is nil if ComparisonError is set.
	Comparison                          *replenishment.Comparison
	ComparisonError                     i18n.Message
	Policies                            []policyColumn
	History                             ledger.HistoryPage
	Orders                              itemOrdersSection
	Demand                              demandSection
	MovementOptions, WasteReasonOptions []option
	Editor                              itemEditor
}

// policyColumn is one policy's result, with two of its values as percentages of the largest among the policies.
type policyColumn struct {
	replenishment.PolicyResult
	ShortagePercent, StockPercent int
}

func (s *server) showItem(page *pageRequest) (view, error) {
	id := page.getPathID()
	if id <= 0 {
		return view{}, errPageNotFound
	}
	days, _ := strconv.Atoi(page.GetQuery("days"))
	days = cmp.Or(days, replenishment.DefaultChartDays)
	series, err := s.Services.Replenishment.GetChart(page.ctx, getItemRef(id), days)
	if err != nil {
		return view{}, err
	}
	data := itemView{
		PlanLine: series.Line, Series: series, Chart: chart.NewStockChart(series), Period: strconv.Itoa(days),
		MovementOptions: listMovementOptions(), WasteReasonOptions: listWasteReasonOptions(), Editor: page.newItemEditor(series.Line.Item),
	}
	for _, period := range []string{"30", "90", "365"} {
		data.PeriodOptions = append(data.PeriodOptions, option{period, i18n.NewMessage("web_chart.period_" + period)})
	}
	if err := cmp.Or(s.loadCoverage(page, &data), s.loadComparison(page, &data)); err != nil {
		return view{}, err
	}
	if data.Orders, err = s.loadItemOrdersSection(page, series.Line); err != nil {
		return view{}, err
	}
	if data.Demand, err = s.loadDemandSection(page, id, historyPageSize); err != nil {
		return view{}, err
	}
	data.History, err = s.Services.Ledger.GetHistory(page.ctx, data.Item.Ref(), page.GetQuery("older"), historyPageSize)
	return view{Template: "item", Title: data.Name, Tab: "stock", Data: data}, err
}

// IsOutOfStock reports whether the estimate or, without one, the book figure is zero or less.
func (v itemView) IsOutOfStock() bool {
	if v.HasUnrecordedUse && v.EstimatedQuantity != nil {
		return *v.EstimatedQuantity <= 0
	}
	return v.Stock != nil && *v.Stock <= 0
}

// FormatDay returns "today", or date with its weekday as it reads after a verb or a preposition.
func (v itemView) FormatDay(date domain.Date) i18n.Message {
	if date == v.Series.Today {
		return i18n.NewMessage("web.today")
	}
	return i18n.NewMessage("web_item.day", date.Format(domain.DateWithWeekday))
}

func (s *server) loadCoverage(page *pageRequest, data *itemView) error {
	for date := page.Today + 1; date <= page.Today+7; date++ {
		data.UntilOptions = append(data.UntilOptions, option{date.String(), date.Format(domain.DateWeekdayShort)})
	}
	if page.GetQuery("until") == "" {
		return nil
	}
	coverage, err := s.Services.Replenishment.GetCoverage(page.ctx, data.Item.Ref(), page.GetQuery("until"))
	if domain.GetCode(err) != "" {
		data.CoverageError = i18n.NewValueMessage(err)
		return nil
	}
	data.Coverage = &coverage
	return err
}

func (s *server) loadComparison(page *pageRequest, data *itemView) error {
	comparison, err := s.Services.Replenishment.ComparePolicies(page.ctx, data.Item.Ref(), replenishment.PolicyOverrides{})
	if noAnswer, ok := domain.AsNoAnswer(err); ok {
		if data.ComparisonError = noAnswer.Message; noAnswer.Code == string(replenishment.MissingLeadTime) {
			data.ComparisonError = i18n.NewMessage("web_item.needs_lead_time")
		}
		return nil
	}
	maxShortageDays, maxStock := 1, domain.Statistic(1e-9)
	for _, policy := range comparison.Policies {
		maxShortageDays, maxStock = max(maxShortageDays, policy.ShortageDays), max(maxStock, policy.AverageStock)
	}
	for _, policy := range comparison.Policies {
		data.Policies = append(data.Policies, policyColumn{policy, 100 * policy.ShortageDays / maxShortageDays, int(100 * policy.AverageStock / maxStock)})
	}
	data.Comparison = &comparison
	return err
}
