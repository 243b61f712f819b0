package cli

import (
	"context"

	"github.com/spf13/cobra"

	"inventory-mcp/app/extended/catalog"
	"inventory-mcp/app/extended/cli/render"
	"inventory-mcp/app/extended/domain"
	"inventory-mcp/app/extended/sqlite"
)

func (p *program) newDemandCommand() *cobra.Command {
	return newParentCommand("demand", "Plan a known extra use, such as a catering job", p.newDemandAddCommand(), p.newDemandListCommand(), p.newDemandRemoveCommand())
}

func (p *program) newDemandAddCommand() *cobra.Command {
	var request catalog.DemandRequest
	cmd := &cobra.Command{
		Use: "add ITEM QUANTITY", Short: "Add extra demand on a date", Args: validateArguments,
		Long:    "Add extra demand on a date. The plan orders for it, and the forecast does not learn from it.",
		Example: "  inventory-mcp demand add Flour 40 --date 2026-04-14",
		RunE: func(cmd *cobra.Command, args []string) (err error) {
			if request.Date == 0 {
				return newUsageError("missing --date")
			}
			request.Name = args[0]
			if request.Quantity, err = domain.ParseTypedDecimal(args[1]); err != nil {
				return domain.FieldQuantity.WrapError(err)
			}
			return runCommand(p, cmd, sqlite.ReadWrite, func(ctx context.Context, s *openLedger) (catalog.DemandSummary, error) {
				return s.Catalog.AddDemand(ctx, request)
			}, render.NewDemandPrinter("added"))
		},
	}
	cmd.Flags().Func("date", "the `DATE` on which it is used", bindFlag(&request.Date, domain.ParseDate))
	return cmd
}

func (p *program) newDemandListCommand() *cobra.Command {
	var includePast bool
	cmd := &cobra.Command{
		Use: "list", Short: "List the planned demand", Args: validateArguments, Example: "  inventory-mcp demand list",
		RunE: func(cmd *cobra.Command, _ []string) error {
			return runCommand(p, cmd, sqlite.ReadOnly, func(ctx context.Context, s *openLedger) ([]catalog.DemandSummary, error) {
				return s.Catalog.ListDemand(ctx, includePast)
			}, render.PrintDemands)
		},
	}
	cmd.Flags().BoolVar(&includePast, "all", false, "include past dates")
	return cmd
}

func (p *program) newDemandRemoveCommand() *cobra.Command {
	return &cobra.Command{
		Use: "remove ID", Short: "Remove planned demand", Args: validateArguments, Example: "  inventory-mcp demand remove 3",
		RunE: func(cmd *cobra.Command, args []string) error {
			return runCommandWithID(p, cmd, args[0], func(ctx context.Context, s *openLedger, id int64) (catalog.DemandSummary, error) {
				return s.Catalog.RemoveDemand(ctx, id)
			}, render.NewDemandPrinter("removed"))
		},
	}
}
