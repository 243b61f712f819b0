package cli

import (
	"context"

	"github.com/spf13/cobra"

	"inventory-mcp/app/extended/cli/render"
	"inventory-mcp/app/extended/domain"
	"inventory-mcp/app/extended/reports"
	"inventory-mcp/app/extended/sqlite"
)

func (p *program) newReportCommand() *cobra.Command {
	var request reports.Request
	cmd := &cobra.Command{
		Use: "report", Short: "Show stock value, purchases, use and waste over a period", Args: validateArguments,
		Long: `Show each item's movements over a period, by default the last 28 days, and their cost.
Stock is valued at moving average cost, as it was known on the day.`,
		Example: `  inventory-mcp report
  inventory-mcp report --since 2026-03-01 --until 2026-03-31 --sort wasted
  inventory-mcp report --supplier Espiga --json`,
		RunE: func(cmd *cobra.Command, _ []string) error {
			return runCommand(p, cmd, sqlite.ReadOnly, func(ctx context.Context, s *openLedger) (reports.Report, error) {
				return s.Reports.GetReport(ctx, request)
			}, render.PrintReport)
		},
	}
	flags := cmd.Flags()
	flags.Func("since", "the period's first `DATE`", bindFlag(&request.Since, domain.ParseDate))
	flags.Func("until", "the period's last `DATE` (default: today)", bindFlag(&request.Until, domain.ParseDate))
	flags.StringVar(&request.Supplier, "supplier", "", "only one supplier's items, by `NAME` or a part of it")
	flags.StringVar(&request.Query, "query", "", "only the items whose name or SKU matches `TEXT`")
	flags.StringVar((*string)(&request.Sort), "sort", "", "the `KEY` to sort by: value (the default), used, wasted, received, days_of_cover, last_used or expires")
	return p.addDemoFlag(cmd)
}
