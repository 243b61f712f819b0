package cli

import (
	"context"
	"slices"
	"strconv"

	"github.com/spf13/cobra"

	"inventory-mcp/app/extended/cli/render"
	"inventory-mcp/app/extended/domain"
	"inventory-mcp/app/extended/ledger"
	"inventory-mcp/app/extended/purchasing"
	"inventory-mcp/app/extended/sqlite"
	"inventory-mcp/app/extended/stock"
)

func (p *program) newOrdersCommand() *cobra.Command {
	return newParentCommand("orders", "Keep track of what you have ordered. Nothing is sent to anyone",
		p.newOrdersListCommand(), p.newOrdersAddCommand(), p.newOrdersTextCommand(),
		p.newOrdersReceiveCommand(), p.newOrdersCancelCommand(), p.newOrdersReopenCommand())
}

func (p *program) newOrdersListCommand() *cobra.Command {
	var closedCount uint16
	cmd := &cobra.Command{
		Use: "list", Short: "List the open order lines, oldest first", Args: validateArguments,
		Example: "  inventory-mcp orders list\n  inventory-mcp orders list --closed 20",
		RunE: func(cmd *cobra.Command, _ []string) error {
			return runCommand(p, cmd, sqlite.ReadOnly, func(ctx context.Context, s *openLedger) ([]stock.OrderSummary, error) {
				return s.Purchasing.ListOrders(ctx, int(closedCount))
			}, render.PrintOrders)
		},
	}
	cmd.Flags().Uint16Var(&closedCount, "closed", 0, "also list the last `N` that were received or cancelled")
	return cmd
}

func (p *program) newOrdersAddCommand() *cobra.Command {
	var orderedAt domain.TimeInput
	var dueText string
	cmd := &cobra.Command{
		Use: "add ITEM PACKS", Short: "Record an order that you have placed",
		Long: "Record an order that you have placed. An item with no pack size is ordered in single units.\n" +
			"Repeat ITEM PACKS for more lines. The lines of one supplier form one order.",
		Example: "  inventory-mcp orders add Flour 6\n  inventory-mcp orders add Flour 6 Sugar 2 --due tuesday",
		Args: func(cmd *cobra.Command, args []string) error {
			if len(args) > 2 && len(args)%2 == 0 {
				return nil
			}
			return validateArguments(cmd, args)
		},
		RunE: func(cmd *cobra.Command, args []string) error {
			var requests []purchasing.CreateOrderRequest
			for pair := range slices.Chunk(args, 2) {
				packs, err := parseInteger(pair[1])
				if err != nil {
					return domain.FieldPacks.WrapError(err)
				}
				requests = append(requests, purchasing.CreateOrderRequest{Name: pair[0], Packs: packs, When: orderedAt, DueText: dueText})
			}
			return p.withLedger(cmd, sqlite.ReadWrite, func(ctx context.Context, s *openLedger) error {
				lines, err := s.Purchasing.CreateOrders(ctx, requests...)
				switch {
				case err != nil:
					return domain.UnwrapFirstLine(err)
				case len(lines) == 1:
					return printResult(p, lines[0], render.PrintCreatedOrder)
				}
				return printResult(p, lines, render.PrintCreatedOrders)
			})
		},
	}
	addDateFlag(cmd, &orderedAt, "it was ordered")
	cmd.Flags().StringVar(&dueText, "due", "", "the `DAY` that the supplier named: a date or a weekday (default: by the lead time)")
	return cmd
}

func (p *program) newOrdersTextCommand() *cobra.Command {
	return &cobra.Command{
		Use: "text ID", Short: "Print the message for the supplier, with every line of the order", Args: validateArguments,
		Example: "  inventory-mcp orders text 1",
		RunE: func(cmd *cobra.Command, args []string) error {
			id, err := strconv.ParseInt(args[0], 10, 64)
			if err != nil {
				return newUsageError("ID must be a number, such as 12, not %q", args[0])
			}
			return runCommand(p, cmd, sqlite.ReadOnly, func(ctx context.Context, s *openLedger) (stock.SupplierOrder, error) {
				return s.Stock.GetSupplierOrder(ctx, id)
			}, render.PrintOrderText)
		},
	}
}

func (p *program) newOrdersReceiveCommand() *cobra.Command {
	var request purchasing.ReceiveOrderRequest
	var isWholeOrder bool
	cmd := &cobra.Command{
		Use: "receive ID", Short: "Put an order's delivery into stock, in full or in part", Args: validateArguments,
		Example: `  inventory-mcp orders receive 1
  inventory-mcp orders receive 1 --packs 4 --note "two sacks to follow"
  inventory-mcp orders receive 1 --all`,
		RunE: func(cmd *cobra.Command, args []string) error {
			switch {
			case request.Quantity != nil && request.Packs != nil:
				return newUsageError("give --packs or --quantity, not both")
			case isWholeOrder && (request.Quantity != nil || request.Packs != nil || request.UnitCost != nil || request.Expires != 0):
				return newUsageError("--packs, --quantity, --unit-cost and --expires describe one line, so they cannot be used with --all")
			case isWholeOrder:
				return runCommandWithID(p, cmd, args[0], func(ctx context.Context, s *openLedger, id int64) ([]ledger.MovementResult, error) {
					request.OrderID = id
					return s.Purchasing.ReceiveSupplierOrder(ctx, request)
				}, render.PrintMovements)
			}
			return runCommandWithID(p, cmd, args[0], func(ctx context.Context, s *openLedger, id int64) (ledger.MovementResult, error) {
				request.OrderID = id
				return s.Purchasing.ReceiveOrder(ctx, request)
			}, render.PrintMovement)
		},
	}
	flags := cmd.Flags()
	flags.BoolVar(&isWholeOrder, "all", false, "receive every open line of the order that has line ID")
	flags.Func("packs", "the `PACKS` that came (default: all that is outstanding)", bindOptionalFlag(&request.Packs, parseInteger))
	flags.Func("quantity", "the `QUANTITY` that came, in the item's unit", bindOptionalFlag(&request.Quantity, domain.ParseTypedDecimal))
	flags.Func("unit-cost", "the `COST` of one unit (default: the item's cost)", bindOptionalFlag(&request.UnitCost, domain.ParseTypedDecimal))
	flags.Func("expires", "the `DATE` on which the delivery expires", bindFlag(&request.Expires, domain.ParseDate))
	addDateFlag(cmd, &request.When, "it came")
	flags.StringVar(&request.Note, "note", "", noteUsage)
	return cmd
}

func (p *program) newOrdersCancelCommand() *cobra.Command {
	var isWholeOrder bool
	cmd := &cobra.Command{
		Use: "cancel ID", Short: "Close an order that will not come", Args: validateArguments,
		Example: "  inventory-mcp orders cancel 1\n  inventory-mcp orders cancel 1 --all",
		RunE: func(cmd *cobra.Command, args []string) error {
			if isWholeOrder {
				return runCommandWithID(p, cmd, args[0], func(ctx context.Context, s *openLedger, id int64) ([]stock.OrderSummary, error) {
					return s.Purchasing.CancelSupplierOrder(ctx, id)
				}, render.PrintCancelledOrders)
			}
			return runCommandWithID(p, cmd, args[0], func(ctx context.Context, s *openLedger, id int64) (stock.OrderSummary, error) {
				return s.Purchasing.CancelOrder(ctx, id)
			}, render.PrintCancelledOrder)
		},
	}
	cmd.Flags().BoolVar(&isWholeOrder, "all", false, "cancel every open line of the order that has line ID")
	return cmd
}

func (p *program) newOrdersReopenCommand() *cobra.Command {
	var isWholeOrder bool
	cmd := &cobra.Command{
		Use: "reopen ID", Short: "Undo the cancellation of an order", Args: validateArguments,
		Example: "  inventory-mcp orders reopen 1\n  inventory-mcp orders reopen 1 --all",
		RunE: func(cmd *cobra.Command, args []string) error {
			return runCommandWithID(p, cmd, args[0], func(ctx context.Context, s *openLedger, id int64) ([]stock.OrderSummary, error) {
				if isWholeOrder {
					return s.Purchasing.ReopenSupplierOrder(ctx, id)
				}
				return s.Purchasing.ReopenOrders(ctx, id)
			}, render.PrintReopenedOrders)
		},
	}
	cmd.Flags().BoolVar(&isWholeOrder, "all", false, "reopen every cancelled line of the order that has line ID")
	return cmd
}
