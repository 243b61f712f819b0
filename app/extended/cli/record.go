package cli

import (
	"context"
	"strings"

	"github.com/spf13/cobra"

	"inventory-mcp/app/extended/cli/render"
	"inventory-mcp/app/extended/domain"
	"inventory-mcp/app/extended/ledger"
	"inventory-mcp/app/extended/sqlite"
)

const (
	forceUsage = "proceed even if the stock falls below zero"
	noteUsage  = "a `TEXT` to keep with the entry. No AI ever sees it"
)

func (p *program) newRecordCommand() *cobra.Command {
	var request ledger.MovementRequest
	cmd := &cobra.Command{
		Use: "record KIND ITEM QUANTITY", Short: "Enter a receipt, a use, waste, a return, an adjustment or a count", Args: validateArguments,
		Long: `Enter one movement in the journal. KIND is one of:

  receipt     stock came in. It fills the open order whose due date is nearest
  use         stock was used or sold
  waste       stock was thrown away
  return      a customer brought it back, and it can be used again
  adjustment  a correction, up or down
  count       all that is on the shelf`,
		Example: `  inventory-mcp record use Flour 38.5
  inventory-mcp record use Flour 20 --shortfall 15 --note "ran out at noon"
  inventory-mcp record receipt Flour 150 --date 2026-04-01 --unit-cost 0.82 --expires 2026-07-01
  inventory-mcp record waste Milk 2 --reason expired
  inventory-mcp record adjustment Flour -3
  inventory-mcp record count Flour 140`,
		RunE: func(cmd *cobra.Command, args []string) (err error) {
			if request.Kind, err = domain.ParseKind(args[0]); err != nil {
				return err
			}
			request.Name = args[1]
			if request.Quantity, err = domain.ParseTypedDecimal(args[2]); err != nil {
				return domain.FieldQuantity.WrapError(err)
			}
			return runCommand(p, cmd, sqlite.ReadWrite, func(ctx context.Context, s *openLedger) (ledger.MovementResult, error) {
				return s.Ledger.RecordMovement(ctx, request)
			}, render.PrintMovement)
		},
	}
	flags := cmd.Flags()
	addDateFlag(cmd, &request.When, "it happened")
	flags.StringVar(&request.Note, "note", "", noteUsage)
	flags.Func("shortfall", "for a use: the `QUANTITY` of demand that could not be served", bindFlag(&request.Shortfall, domain.ParseTypedDecimal))
	flags.Func("unit-cost", "for a receipt: the `COST` of one unit (default: the item's cost)", bindOptionalFlag(&request.UnitCost, domain.ParseTypedDecimal))
	flags.Func("expires", "for a receipt or a count: the expiry `DATE`", bindFlag(&request.Expires, domain.ParseDate))
	flags.StringVar(&request.Reason, "reason", "", "for waste: the `REASON`, one of "+strings.Join(domain.WasteReasons, ", "))
	flags.BoolVar(&request.Force, "force", false, forceUsage)
	return cmd
}

func (p *program) newUndoCommand() *cobra.Command {
	var note string
	var force bool
	cmd := &cobra.Command{
		Use: "undo ID", Short: "Void an entry, as if it had never been made", Args: validateArguments,
		Long:    `Void an entry. It stays in the journal, marked as undone. "history" shows each entry's number.`,
		Example: `  inventory-mcp undo 57 --note "entered twice"`,
		RunE: func(cmd *cobra.Command, args []string) error {
			return runCommandWithID(p, cmd, args[0], func(ctx context.Context, s *openLedger, id int64) (ledger.MovementResult, error) {
				return s.Ledger.UndoEntry(ctx, id, note, force)
			}, render.PrintMovement)
		},
	}
	cmd.Flags().StringVar(&note, "note", "", noteUsage)
	cmd.Flags().BoolVar(&force, "force", false, forceUsage)
	return cmd
}

func addDateFlag(cmd *cobra.Command, when *domain.TimeInput, event string) {
	cmd.Flags().Func("date", "the `DATE` when "+event+", such as 2026-04-03 or 2026-04-03T09:30 (default: now)", bindFlag(when, domain.ParseTimeInput))
}
