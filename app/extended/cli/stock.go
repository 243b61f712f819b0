package cli

import (
	"context"

	"github.com/spf13/cobra"

	"inventory-mcp/app/extended/cli/render"
	"inventory-mcp/app/extended/replenishment"
	"inventory-mcp/app/extended/sqlite"
	"inventory-mcp/app/extended/stock"
)

func (p *program) newStockCommand() *cobra.Command {
	var until string
	cmd := &cobra.Command{
		Use: "stock [ITEM]", Short: "Show what is in stock, and how long it lasts", Args: validateArguments,
		Example: `  inventory-mcp stock
  inventory-mcp stock Flour
  inventory-mcp stock Flour --until saturday`,
		RunE: func(cmd *cobra.Command, args []string) error {
			switch {
			case len(args) == 0 && until != "":
				return newUsageError("--until needs an ITEM")
			case len(args) == 0:
				return runCommand(p, cmd, sqlite.ReadOnly, func(ctx context.Context, s *openLedger) ([]stock.Stock, error) {
					return s.Stock.ListStocks(ctx)
				}, render.PrintStocks)
			case until != "":
				return runCommand(p, cmd, sqlite.ReadOnly, func(ctx context.Context, s *openLedger) (replenishment.Coverage, error) {
					return s.Replenishment.GetCoverage(ctx, args[0], until)
				}, render.PrintCoverage)
			}
			return runCommand(p, cmd, sqlite.ReadOnly, func(ctx context.Context, s *openLedger) (stock.Stock, error) {
				return s.Stock.DescribeStock(ctx, args[0])
			}, render.PrintStock)
		},
	}
	cmd.Flags().StringVar(&until, "until", "", "ask whether the item lasts through a `DAY`: a date, a weekday or tomorrow")
	return p.addDemoFlag(cmd)
}
