package cli

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"inventory-mcp/app/extended/catalog"
	"inventory-mcp/app/extended/cli/render"
	"inventory-mcp/app/extended/cli/terminal"
	"inventory-mcp/app/extended/domain"
	"inventory-mcp/app/extended/i18n"
	"inventory-mcp/app/extended/sqlite"
	"inventory-mcp/app/extended/stock"
)

const factorUsage = "the `NUMBER` of new units in one old unit, such as 0.001 or 1/12"

func (p *program) newItemCommand() *cobra.Command {
	return newParentCommand("item", "Add, change, merge and list the items of the catalog",
		p.newItemAddCommand(), p.newItemSetCommand(), p.newItemListCommand(), p.newItemMergeCommand(),
		p.newItemArchiveCommand("archive", "Take an item out of plans, lists and searches. Its history stays", "Archived.", true),
		p.newItemArchiveCommand("unarchive", "Bring an archived item back", "Unarchived.", false))
}

func (p *program) newItemAddCommand() *cobra.Command {
	var quantity *domain.Decimal
	cmd := &cobra.Command{
		Use: "add NAME", Short: "Add an item, and start the ledger if there is none", Args: validateArguments,
		Example: `  inventory-mcp item add Flour --unit kg --quantity 140
  inventory-mcp item add "Unsalted butter" --sku M10 --unit kg --supplier "Santa Clara" \
    --pack-name "10 kg box" --pack-size 10 --lead-time-days 3`,
		RunE: func(cmd *cobra.Command, args []string) error {
			item := domain.Item{Name: domain.CollapseWhitespace(args[0])}
			// Validation comes first, so that invalid input creates no ledger.
			if err := cmp.Or(item.SetFields(getItemFlagValues(cmd)), item.Validate()); err != nil {
				return err
			}
			return runCommand(p, cmd, sqlite.Create, func(ctx context.Context, s *openLedger) (stock.Product, error) {
				return s.Catalog.AddItem(ctx, item, quantity)
			}, newProductPrinter("Added."))
		},
	}
	cmd.Flags().Func("quantity", "the `QUANTITY` in stock now, which becomes its first count", func(text string) error {
		if err := bindOptionalFlag(&quantity, domain.ParseTypedDecimal)(text); err != nil {
			return err
		}
		return domain.FieldQuantity.ValidateQuantity(*quantity)
	})
	addItemFlags(cmd, domain.FieldName, domain.FieldArchived)
	return cmd
}

func (p *program) newItemSetCommand() *cobra.Command {
	var factor *domain.Factor
	cmd := &cobra.Command{
		Use: "set ITEM", Short: "Change an item. An empty value clears a field", Args: validateArguments,
		Example: `  inventory-mcp item set Flour --lead-time-days 2 --service-level 98%
  inventory-mcp item set Flour --name "Bread flour" --minimum ""
  inventory-mcp item set Yeast --unit kg --factor 0.001   # it was in grams`,
		RunE: func(cmd *cobra.Command, args []string) error {
			if cmd.Flags().Changed("quantity") {
				return errors.New(`stock follows from the journal: enter what is there with "inventory-mcp record count ITEM QUANTITY"`)
			}
			if !hasLocalFlag(cmd) {
				return newUsageError("say what to change, such as --lead-time-days 2")
			}
			return runCommand(p, cmd, sqlite.ReadWrite, func(ctx context.Context, s *openLedger) (stock.Product, error) {
				return s.Catalog.EditItem(ctx, catalog.EditItemRequest{Name: args[0], Values: getItemFlagValues(cmd), Factor: factor})
			}, newProductPrinter("Saved."))
		},
	}
	cmd.Flags().Func("factor", "with --unit, convert stock and history: "+factorUsage, bindOptionalFlag(&factor, domain.ParseFactor))
	cmd.Flags().String("quantity", "", "")
	_ = cmd.Flags().MarkHidden("quantity") // It exists only to refer the user to "record count".
	addItemFlags(cmd, domain.FieldArchived)
	return cmd
}

func (p *program) newItemListCommand() *cobra.Command {
	var archived bool
	cmd := &cobra.Command{
		Use: "list", Short: "List the catalog", Args: validateArguments,
		Example: "  inventory-mcp item list\n  inventory-mcp item list --archived --json",
		RunE: func(cmd *cobra.Command, _ []string) error {
			return runCommand(p, cmd, sqlite.ReadOnly, func(ctx context.Context, s *openLedger) ([]stock.Product, error) {
				return s.Catalog.ListProducts(ctx, archived)
			}, func(out *terminal.Writer, products []stock.Product) {
				if archived && len(products) == 0 {
					out.PrintLine("No item is archived.")
					return
				}
				render.PrintProducts(out, products)
			})
		},
	}
	cmd.Flags().BoolVar(&archived, "archived", false, "list the archived items instead")
	return p.addDemoFlag(cmd)
}

func (p *program) newItemArchiveCommand(name, summary, confirmation string, archived bool) *cobra.Command {
	return &cobra.Command{
		Use: name + " ITEM", Short: summary, Args: validateArguments,
		Example: "  inventory-mcp item " + name + ` "Oat milk"`,
		RunE: func(cmd *cobra.Command, args []string) error {
			return runCommand(p, cmd, sqlite.ReadWrite, func(ctx context.Context, s *openLedger) (stock.Product, error) {
				return s.Catalog.SetArchived(ctx, args[0], archived)
			}, newProductPrinter(confirmation))
		},
	}
}

func (p *program) newItemMergeCommand() *cobra.Command {
	var factor *domain.Factor
	cmd := &cobra.Command{
		Use: "merge FROM INTO", Short: "Make one item of two, with both histories", Args: validateArguments,
		Long: `Make one item of two. INTO keeps its name and fields, and gains the stock, history and
orders of FROM. Both names find it. A merge cannot be undone.`,
		Example: "  inventory-mcp item merge Oatmilk \"Oat milk\"\n  inventory-mcp item merge \"Yeast (g)\" Yeast --factor 0.001",
		RunE: func(cmd *cobra.Command, args []string) error {
			return runCommand(p, cmd, sqlite.ReadWrite, func(ctx context.Context, s *openLedger) (stock.Product, error) {
				return s.Catalog.MergeItems(ctx, catalog.MergeRequest{From: args[0], Into: args[1], Factor: factor})
			}, newProductPrinter("Merged."))
		},
	}
	cmd.Flags().Func("factor", "if the units differ, "+factorUsage, bindOptionalFlag(&factor, domain.ParseFactor))
	return cmd
}

func newProductPrinter(confirmation string) func(*terminal.Writer, stock.Product) {
	return func(out *terminal.Writer, product stock.Product) {
		out.PrintLine("%s", confirmation)
		render.PrintProduct(out, product)
	}
}

func getFlagName(field domain.Field) string { return strings.ReplaceAll(string(field), "_", "-") }

// addItemFlags adds a flag for each item field except those in excluded.
func addItemFlags(cmd *cobra.Command, excluded ...domain.Field) {
	for _, field := range domain.ItemFields {
		if !slices.Contains(excluded, field.Name) {
			cmd.Flags().String(getFlagName(field.Name), "", i18n.English.Format("item_flag."+string(field.Name)))
		}
	}
}

func getItemFlagValues(cmd *cobra.Command) (values []domain.FieldValue) {
	for _, field := range domain.ItemFields {
		if flag := cmd.Flag(getFlagName(field.Name)); flag != nil && flag.Changed {
			values = append(values, domain.FieldValue{Field: field.Name, Text: flag.Value.String()})
		}
	}
	return values
}
