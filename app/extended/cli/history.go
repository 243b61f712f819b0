package cli

import (
	"context"

	"github.com/spf13/cobra"

	"inventory-mcp/app/extended/cli/render"
	"inventory-mcp/app/extended/ledger"
	"inventory-mcp/app/extended/sqlite"
)

func (p *program) newHistoryCommand() *cobra.Command {
	var limit int
	var cursor string
	cmd := &cobra.Command{
		Use: "history ITEM", Short: "Show an item's entries, newest first", Args: validateArguments,
		Example: "  inventory-mcp history Flour\n  inventory-mcp history Flour --limit 200",
		RunE: func(cmd *cobra.Command, args []string) error {
			return runCommand(p, cmd, sqlite.ReadOnly, func(ctx context.Context, s *openLedger) (ledger.HistoryPage, error) {
				return s.Ledger.GetHistory(ctx, args[0], cursor, limit)
			}, render.PrintHistory)
		},
	}
	cmd.Flags().IntVar(&limit, "limit", 100, "show at most `N` entries")
	cmd.Flags().StringVar(&cursor, "cursor", "", "continue from the `CURSOR` that the last page gave")
	return p.addDemoFlag(cmd)
}
