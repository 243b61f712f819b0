package mcpserver

import (
	"cmp"
	"context"

	"github.com/mark3labs/mcp-go/server"

	"inventory-mcp/app/extended/domain"
	"inventory-mcp/app/extended/reports"
)

func (t *toolset) newGetReportTool() server.ServerTool {
	type arguments struct {
		Since    domain.Date     `json:"since,omitzero" description:"YYYY-MM-DD. Default: the last 28 days."`
		Until    domain.Date     `json:"until,omitzero" description:"YYYY-MM-DD. Stock is valued then. Default today."`
		Supplier string          `json:"supplier,omitzero" description:"Name, or part of it."`
		Query    string          `json:"query,omitzero" description:"Part of a product's name."`
		Sort     reports.SortKey `json:"sort,omitzero" enum:"value,used,wasted,received,days_of_cover,last_used,expires" description:"Largest first; the last three, lowest or earliest."`
		Limit    int             `json:"limit,omitzero" description:"Rows, default 20. Totals cover all."`
		cursorArgument
	}
	return t.newTool(toolSpec{
		name: "get_report", title: "Get report",
		description: "Use this tool for totals and rankings over a period: stock value, spending (received), waste, best sellers (used), idle (last_used) or expiring stock. It also gives today's date.",
	}, func(ctx context.Context, in arguments) (reports.Report, error) {
		return t.reports.GetReport(ctx, reports.Request{
			Since: in.Since, Until: in.Until, Supplier: in.Supplier, Query: in.Query, Sort: in.Sort,
			Limit: cmp.Or(in.Limit, reports.DefaultPageSize), Cursor: in.Cursor,
		})
	})
}
