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

func (p *program) newBacktestCommand() *cobra.Command {
	var overrides replenishment.PolicyOverrides
	cmd := &cobra.Command{
		Use: "backtest [ITEM]", Short: "Replay your history under three reorder rules", Args: validateArguments,
		Example: `  inventory-mcp backtest
  inventory-mcp backtest Flour --service-level 98%
  inventory-mcp backtest H25 --demo`,
		RunE: func(cmd *cobra.Command, args []string) error {
			return runEvaluation(p, cmd, args, overrides, (*replenishment.Service).ComparePolicies, (*replenishment.Service).CompareAllItems,
				render.NewBatchPrinter(render.PrintComparison, render.ComparisonLegend))
		},
	}
	addOverrideFlags(cmd, &overrides)
	return p.addDemoFlag(cmd)
}

func (p *program) newSimulateCommand() *cobra.Command {
	var options replenishment.SimulateOptions
	cmd := &cobra.Command{
		Use: "simulate [ITEM]", Short: "Show the risk of running short at each service level", Args: validateArguments,
		Example: `  inventory-mcp simulate Flour
  inventory-mcp simulate Flour --late-share 0.5 --seed 7
  inventory-mcp simulate H25 --demo`,
		RunE: func(cmd *cobra.Command, args []string) error {
			return runEvaluation(p, cmd, args, options, (*replenishment.Service).SimulateItem, (*replenishment.Service).SimulateAllItems,
				render.NewBatchPrinter(render.PrintSimulation, render.SimulationLegend))
		},
	}
	flags := cmd.Flags()
	flags.IntVar(&options.Cycles, "cycles", replenishment.DefaultCycles, "draw `N` order cycles")
	flags.Uint64Var(&options.Seed, "seed", 1, "the same `NUMBER` gives the same draws")
	flags.Func("late-share", "the `SHARE` of deliveries that come a day late (default: as measured, or else 0.2)", func(text string) error {
		share, err := domain.ParseTypedDecimal(text)
		options.LateShare = new(share.Float())
		return err
	})
	addOverrideFlags(cmd, &options.PolicyOverrides)
	return p.addDemoFlag(cmd)
}

// runEvaluation calls evaluateItem if args names an item, and else evaluateAll.
func runEvaluation[Options, Result any](
	p *program, cmd *cobra.Command, args []string, options Options,
	evaluateItem func(*replenishment.Service, context.Context, string, Options) (Result, error),
	evaluateAll func(*replenishment.Service, context.Context, Options) (replenishment.BatchResult[Result], error),
	printBatch func(*terminal.Writer, replenishment.BatchResult[Result]),
) error {
	if len(args) == 0 {
		return runCommand(p, cmd, sqlite.ReadOnly, func(ctx context.Context, s *openLedger) (replenishment.BatchResult[Result], error) {
			return evaluateAll(s.Replenishment, ctx, options)
		}, printBatch)
	}
	return runCommand(p, cmd, sqlite.ReadOnly, func(ctx context.Context, s *openLedger) (Result, error) {
		return evaluateItem(s.Replenishment, ctx, args[0], options)
	}, func(out *terminal.Writer, result Result) {
		printBatch(out, replenishment.BatchResult[Result]{Results: []Result{result}})
	})
}
