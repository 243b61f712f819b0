package mcpserver

import (
	"context"

	"github.com/mark3labs/mcp-go/server"

	"inventory-mcp/app/extended/domain"
	"inventory-mcp/app/extended/replenishment"
)

func (t *toolset) newGetReorderPointTool() server.ServerTool {
	type arguments struct {
		productArgument
		ServiceLevel *domain.Decimal      `json:"service_level,omitzero" description:"0.5 to 0.9999. Default: the product's."`
		Method       replenishment.Method `json:"method,omitzero" enum:"forecast,textbook" description:"Default forecast."`
		Days         *int                 `json:"days,omitzero" description:"Open days of history, 2 to 3650."`
		LeadTimeDays *int                 `json:"lead_time_days,omitzero" description:"0 to 365. Default: the product's."`
	}
	return t.newTool(toolSpec{
		name: "get_reorder_point", title: "Get reorder point",
		description: "Use this tool for whether to order one product now, how many packs, and why.",
	}, func(ctx context.Context, in arguments) (replenishment.ReorderRecommendation, error) {
		return t.replenishment.GetReorderPoint(ctx, in.Name, replenishment.ReorderOptions{
			Method: in.Method, ServiceLevel: in.ServiceLevel, LeadTimeDays: in.LeadTimeDays, Days: in.Days,
		})
	})
}

func (t *toolset) newCheckCoverageTool() server.ServerTool {
	type arguments struct {
		productArgument
		Until string `json:"until" description:"YYYY-MM-DD, a weekday or tomorrow."`
	}
	return t.newTool(toolSpec{
		name: "check_coverage", title: "Check coverage",
		description: "Use this tool for whether a product will last until a day, counting deliveries due.",
	}, func(ctx context.Context, in arguments) (replenishment.Coverage, error) {
		return t.replenishment.GetCoverage(ctx, in.Name, in.Until)
	})
}

func (t *toolset) newPlanOrdersTool() server.ServerTool {
	type arguments struct {
		Supplier string `json:"supplier,omitzero" description:"Name, or part of it."`
		Brief    bool   `json:"brief,omitzero" description:"Omits the reasons. Set it unless asked why."`
		cursorArgument
	}
	return t.newTool(toolSpec{
		name: "plan_orders", title: "Plan orders",
		description: "Use this tool for what to order or what is running low, most urgent first. It orders nothing.",
	}, func(ctx context.Context, in arguments) (replenishment.PlanPage, error) {
		if in.Brief {
			return t.replenishment.GetBriefPlanPage(ctx, in.Supplier, in.Cursor)
		}
		return t.replenishment.GetPlanPage(ctx, in.Supplier, in.Cursor)
	})
}

func (t *toolset) newComparePoliciesTool() server.ServerTool {
	return t.newTool(toolSpec{
		name: "compare_policies", title: "Compare policies",
		description: "Use this tool for whether the advice can be trusted. It replays a product's history.",
	}, func(ctx context.Context, in productArgument) (replenishment.Comparison, error) {
		return t.replenishment.ComparePolicies(ctx, in.Name, replenishment.PolicyOverrides{})
	})
}
