// Package reports sums up each item's movements and their cost over a period.
package reports

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"inventory-mcp/app/extended/domain"
	"inventory-mcp/app/extended/i18n"
	"inventory-mcp/app/extended/stock"
)

// DefaultPeriodDays is the length of a period that has no start date.
const DefaultPeriodDays = 28

// DefaultPageSize is the number of rows in a page that has no limit.
const DefaultPageSize = 20

// Service is safe for concurrent use.
type Service struct{ stock *stock.Service }

// NewService returns a service that reads through stockService.
func NewService(stockService *stock.Service) *Service { return &Service{stock: stockService} }

// Request selects a report. Its zero value is all items over the last DefaultPeriodDays, by value.
type Request struct {
	// Since and Until are both included. An Until after today means today.
	Since, Until domain.Date
	// Supplier and Query select items by supplier and by name or SKU.
	Supplier, Query string
	Sort            SortKey
	// Limit is the most rows to return, from Cursor on. Zero returns all rows.
	Limit  int
	Cursor string
}

// Report is a period's totals and some or all of its rows.
type Report struct {
	Today  domain.Date `json:"today"`
	Since  domain.Date `json:"since"`
	Until  domain.Date `json:"until"`
	Totals Totals      `json:"totals" description:"Over all matching products, not only this page."`
	// Products are in the order of the sort key.
	Products   []Row  `json:"products"`
	NextCursor string `json:"next_cursor,omitempty"`
	// Days has one element for each date of the period.
	Days []DailyTotals `json:"-"`
}

// GetReport returns the report that request selects.
func (s *Service) GetReport(ctx context.Context, request Request) (Report, error) {
	request.Sort = cmp.Or(request.Sort, SortByValue)
	if !slices.Contains(SortKeys, request.Sort) {
		return Report{}, domain.Field("sort").NewError("value.not_one_of", i18n.Join(SortKeys, ", "), request.Sort)
	}
	if request.Limit < 0 {
		return Report{}, domain.Field("limit").NewError("value.below_one")
	}
	return stock.Query(ctx, s.stock, func(view *stock.View) (Report, error) {
		report := Report{Today: view.Calendar.Today}
		report.Until = min(cmp.Or(request.Until, report.Today), report.Today)
		report.Since = cmp.Or(request.Since, report.Until-DefaultPeriodDays+1)
		if report.Since > report.Until {
			return report, domain.Field("since").NewError("report.since_after_until", report.Since, report.Until)
		}
		items, err := selectItems(view, request)
		if err != nil {
			return report, err
		}
		if err := report.sumPeriod(view, items); err != nil {
			return report, err
		}
		return report, report.selectRows(view, request)
	})
}

// selectItems includes archived items, so that archiving changes no past figure.
func selectItems(view *stock.View, request Request) ([]domain.Item, error) {
	items, err := view.GetAllItems()
	if err == nil {
		items, err = stock.FilterBySupplier(items, request.Supplier, func(item domain.Item) string { return item.Supplier })
	}
	query := domain.NormalizeSearchText(request.Query)
	if err != nil || query == "" {
		return items, err
	}
	matches, err := view.SearchItems(request.Query)
	matchingIDs := make(map[int64]bool, len(matches))
	for _, item := range matches {
		matchingIDs[item.ID] = true
	}
	return slices.DeleteFunc(slices.Clone(items), func(item domain.Item) bool {
		return !matchingIDs[item.ID] && (!item.Archived || !strings.Contains(domain.NormalizeSearchText(item.Name+" "+item.SKU), query))
	}), err
}

// selectRows sorts the rows and keeps the requested page. The outlook costs a forecast for each
// item, so it is computed only for the rows that are returned, unless the sort key needs it.
func (r *Report) selectRows(view *stock.View, request Request) (err error) {
	sortsByOutlook := request.Sort == SortByDaysOfCover || request.Sort == SortByExpiry
	if sortsByOutlook {
		if err := addOutlook(view, r.Products); err != nil {
			return err
		}
	}
	slices.SortStableFunc(r.Products, request.Sort.compareRows)
	if request.Limit > 0 {
		if r.Products, r.NextCursor, err = stock.SlicePage(r.Products, request.Cursor, request.Limit); err != nil {
			return err
		}
	}
	if sortsByOutlook || r.Until < r.Today {
		return nil
	}
	return addOutlook(view, r.Products)
}

// addOutlook sets the fields that look ahead from today.
func addOutlook(view *stock.View, rows []Row) error {
	items := make([]domain.Item, len(rows))
	for index := range rows {
		items[index] = *rows[index].item
	}
	stocks, err := view.ListStocks(items)
	for index, current := range stocks {
		row := &rows[index]
		row.DaysOfCover, row.Expires, row.ExpiringUnused = current.DaysOfCover, current.Expires, current.ExpiringUnused
		if current.HasUnrecordedUse {
			row.Estimate = current.Estimate
		}
	}
	return err
}
