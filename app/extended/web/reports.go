package web

import (
	"cmp"
	"fmt"
	"io"

	"inventory-mcp/app/extended/domain"
	"inventory-mcp/app/extended/exporter"
	"inventory-mcp/app/extended/i18n"
	"inventory-mcp/app/extended/reports"
	"inventory-mcp/app/extended/tabular"
	"inventory-mcp/app/extended/web/chart"
)

func (s *server) registerReportRoutes() {
	s.handleScreen("/reports", s.showReport)
	s.handleRequest("GET /reports/download", s.downloadReport)
}

type reportView struct {
	reports.Report
	// Error, unless zero, says why the query selects no report.
	Error                        i18n.Message
	Periods                      []reportPeriod
	SupplierOptions, SortOptions []option
	ValueChart, WasteChart       chart.MoneyChart
}

type reportPeriod struct {
	Label      i18n.Message
	URL        string
	IsSelected bool
}

func parseReportRequest(page *pageRequest) (reports.Request, error) {
	query := &submission{Values: page.query, page: page}
	request := reports.Request{
		Since: query.getDate("since"), Until: query.getDate("until"),
		Supplier: query.getText(domain.FieldSupplier), Query: query.getText("q"), Sort: reports.SortKey(query.getText("sort")),
	}
	return request, query.getError()
}

func (s *server) showReport(page *pageRequest) (view, error) {
	suppliers, err := s.Services.Catalog.ListSuppliers(page.ctx)
	if err != nil {
		return view{}, err
	}
	data := reportView{SupplierOptions: []option{{"", i18n.NewMessage("web_reports.all_suppliers")}}}
	for _, supplier := range suppliers {
		data.SupplierOptions = append(data.SupplierOptions, option{supplier.Name, supplier.Name})
	}
	for _, key := range reports.SortKeys {
		data.SortOptions = append(data.SortOptions, option{string(key), i18n.NewMessage("web_reports.sort_" + string(key))})
	}
	request, err := parseReportRequest(page)
	if request.Limit, request.Cursor = defaultPageSize, page.GetQuery("cursor"); err == nil {
		data.Report, err = s.Services.Reports.GetReport(page.ctx, request)
	}
	if domain.GetCode(err) != "" {
		data.Error, data.Since, data.Until, err = i18n.NewValueMessage(err), request.Since, request.Until, nil
	} else if err == nil {
		data.ValueChart, data.WasteChart = chart.NewValueChart(data.Days), chart.NewWasteChart(data.Days)
	}
	data.Periods = listReportPeriods(page, data.Since, data.Until)
	return view{Template: "reports", Title: i18n.NewMessage("web.tab_reports"), Tab: "reports", Data: data}, err
}

func listReportPeriods(page *pageRequest, since, until domain.Date) (periods []reportPeriod) {
	today := page.Today
	getMonthStart := func(date domain.Date) domain.Date {
		return domain.NewLocalDateTime(date.StartOfDay().Time().AddDate(0, 0, 1-date.StartOfDay().Time().Day())).Date()
	}
	monthStart := getMonthStart(today)
	yearStart := domain.NewLocalDateTime(today.StartOfDay().Time().AddDate(0, 0, 1-today.StartOfDay().Time().YearDay())).Date()
	for _, period := range []struct {
		label        i18n.Message
		since, until domain.Date
	}{
		{i18n.NewMessage("web_reports.last_days", reports.DefaultPeriodDays), today - reports.DefaultPeriodDays + 1, today},
		{i18n.NewMessage("web_reports.this_month"), monthStart, today},
		{i18n.NewMessage("web_reports.last_month"), getMonthStart(monthStart - 1), monthStart - 1},
		{i18n.NewMessage("web_reports.this_year"), yearStart, today},
	} {
		url := page.BuildURL("since", period.since.String(), "until", period.until.String(), "cursor", "")
		periods = append(periods, reportPeriod{period.label, url, period.since == since && period.until == until})
	}
	return periods
}

// GetDownloadURL returns the URL of the whole report that the screen shows, in format.
func (v reportView) GetDownloadURL(page templateData, format string) string {
	target := "/reports/download?" + page.query.Encode()
	return page.server.site.Prefix + setQuery(target, "since", v.Since.String(), "until", v.Until.String(), "cursor", "", "format", format)
}

func (s *server) downloadReport(page *pageRequest) {
	format, formatErr := tabular.ParseFormat(page.GetQuery("format"))
	request, err := parseReportRequest(page)
	var report reports.Report
	if err = cmp.Or(formatErr, err); err == nil {
		report, err = s.Services.Reports.GetReport(page.ctx, request)
	}
	if err != nil {
		s.serveError(page, err)
		return
	}
	s.serveDownload(page, fmt.Sprintf("report-%s-%s.%s", report.Since, report.Until, format), format.GetMediaType(), func(w io.Writer) error {
		return exporter.WriteReport(w, format, report, page.printer)
	})
}
