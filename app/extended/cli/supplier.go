package cli

import (
	"context"

	"github.com/spf13/cobra"

	"inventory-mcp/app/extended/catalog"
	"inventory-mcp/app/extended/cli/render"
	"inventory-mcp/app/extended/domain"
	"inventory-mcp/app/extended/sqlite"
)

func (p *program) newSupplierCommand() *cobra.Command {
	return newParentCommand("supplier", "Set the days that each supplier delivers, and its minimum order", p.newSupplierListCommand(), p.newSupplierSetCommand())
}

func (p *program) newSupplierListCommand() *cobra.Command {
	return p.addDemoFlag(&cobra.Command{
		Use: "list", Short: "List the suppliers", Args: validateArguments, Example: "  inventory-mcp supplier list",
		RunE: func(cmd *cobra.Command, _ []string) error {
			return runCommand(p, cmd, sqlite.ReadOnly, func(ctx context.Context, s *openLedger) ([]catalog.SupplierSummary, error) {
				return s.Catalog.ListSuppliers(ctx)
			}, render.PrintSuppliers)
		},
	})
}

func (p *program) newSupplierSetCommand() *cobra.Command {
	var request catalog.SupplierRequest
	cmd := &cobra.Command{
		Use: "set NAME", Short: "Change a supplier's terms. An empty value clears one", Args: validateArguments,
		Example: `  inventory-mcp supplier set "Santa Clara" --delivery-days tue,fri --min-order-value 150`,
		RunE: func(cmd *cobra.Command, args []string) error {
			if !hasLocalFlag(cmd) {
				return newUsageError("say what to change, such as --delivery-days tue,fri")
			}
			request.Name = args[0]
			return runCommand(p, cmd, sqlite.ReadWrite, func(ctx context.Context, s *openLedger) (catalog.SupplierSummary, error) {
				return s.Catalog.SaveSupplier(ctx, request)
			}, render.PrintSavedSupplier)
		},
	}
	cmd.Flags().Func("delivery-days", "the `WEEKDAYS` on which it delivers (default: any open day)", bindClearableFlag(&request.DeliveryDays, domain.ParseWeekdays))
	cmd.Flags().Func("min-order-value", "the smallest `VALUE` of an order that it accepts", bindClearableFlag(&request.MinOrderValue, domain.ParseTypedDecimal))
	return cmd
}

// bindClearableFlag is bindOptionalFlag where empty text gives the zero value.
func bindClearableFlag[T any](target **T, parse func(string) (T, error)) func(string) error {
	return bindOptionalFlag(target, func(text string) (zero T, _ error) {
		if text == "" {
			return zero, nil
		}
		return parse(text)
	})
}
