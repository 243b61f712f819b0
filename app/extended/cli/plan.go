package cli

import (
	"context"

	"github.com/spf13/cobra"

	"inventory-mcp/app/extended/cli/render"
	"inventory-mcp/app/extended/cli/terminal"
	"inventory-mcp/app/extended/domain"
	"inventory-mcp/app/extended/replenishment"
	"inventory-mcp/app/extended/sqlite"
)

func (p *program) newPlanCommand() *cobra.Command {
	var supplier, method string
	var printsText bool
	var overrides replenishment.PolicyOverrides
	var dayCount *int
	cmd := &cobra.Command{
		Use: "plan [ITEM]", Short: "Say what to order today, and why", Args: validateArguments,
		Long: "Say what to order today, by supplier and in whole packs. With an ITEM, show its reorder point.",
		Example: `  inventory-mcp plan
  inventory-mcp plan --supplier Espiga --text   # the order, ready to send
  inventory-mcp plan Flour --service-level 98%
  inventory-mcp plan Flour --method textbook`,
		RunE: func(cmd *cobra.Command, args []string) error {
			options := replenishment.ReorderOptions{Method: replenishment.Method(method), ServiceLevel: overrides.ServiceLevel, LeadTimeDays: overrides.LeadTimeDays, Days: dayCount}
			switch {
			case len(args) == 0 && options != replenishment.ReorderOptions{}:
				return newUsageError("--method, --days, --service-level and --lead-time-days need an ITEM")
			case len(args) == 1 && (printsText || supplier != ""):
				return newUsageError("--supplier and --text are for the whole plan: leave out the ITEM")
			case len(args) == 1:
				return runCommand(p, cmd, sqlite.ReadOnly, func(ctx context.Context, s *openLedger) (replenishment.ReorderRecommendation, error) {
					return s.Replenishment.GetReorderPoint(ctx, args[0], options)
				}, render.PrintRecommendation)
			}
			return runCommand(p, cmd, sqlite.ReadOnly, func(ctx context.Context, s *openLedger) (replenishment.Plan, error) {
				return s.Replenishment.GetPlan(ctx, supplier)
			}, func(out *terminal.Writer, plan replenishment.Plan) {
				switch {
				case !printsText:
					render.PrintPlan(out, plan)
				case len(plan.Orders) == 0:
					p.stderr.PrintLine("There is no order to send today.")
				default:
					render.PrintOrderTexts(out, plan)
				}
			})
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&supplier, "supplier", "", "plan for one supplier, by `NAME` or a part of it")
	flags.BoolVar(&printsText, "text", false, "print each supplier's order as a message for you to send")
	flags.StringVar(&method, "method", "", "for an ITEM, the `METHOD`: forecast (the default) or textbook")
	flags.Func("days", "for an ITEM, go by its last `N` open days", bindOptionalFlag(&dayCount, parseInteger))
	addOverrideFlags(cmd, &overrides)
	return p.addDemoFlag(cmd)
}

func addOverrideFlags(cmd *cobra.Command, overrides *replenishment.PolicyOverrides) {
	flags := cmd.Flags()
	flags.Func("service-level", "try this `SHARE`, such as 98%, in place of the item's own", bindOptionalFlag(&overrides.ServiceLevel, domain.ParseServiceLevel))
	flags.Func("lead-time-days", "try a lead time of so many open `DAYS` in place of the item's own", bindOptionalFlag(&overrides.LeadTimeDays, parseInteger))
}
