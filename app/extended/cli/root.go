// Package cli implements the commands of inventory-mcp. Each parses its arguments, calls one service method and prints the result.
package cli

import (
	"context"
	"os"
	"os/signal"
	"runtime/debug"
	"syscall"

	"github.com/spf13/cobra"

	"inventory-mcp/app/extended/cli/terminal"
	"inventory-mcp/app/extended/sqlite"
)

// Run executes the command in args and returns its exit code. version is empty outside a release build.
func Run(args []string, version string) int {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	defer stop()
	// The first signal cancels ctx, and a second one ends the process.
	context.AfterFunc(ctx, stop)
	// A closed pipe must not end the process before temporary files are removed.
	signal.Ignore(syscall.SIGPIPE)

	p := &program{version: resolveVersion(version), stdout: terminal.NewWriter(os.Stdout), stderr: terminal.NewWriter(os.Stderr)}
	root := p.newRootCommand()
	root.SetArgs(escapeNegativeNumbers(root, args))
	cmd, err := root.ExecuteContextC(sqlite.WithNotifier(ctx, p.printNotice))
	if err == nil {
		err = p.stdout.Err()
	}
	return p.reportError(cmd, err)
}

func (p *program) newRootCommand() *cobra.Command {
	cobra.EnableCommandSorting = false
	root := newParentCommand("inventory-mcp", "Keep a shop's stock, know what to order, and let an AI read it")
	root.Long = `inventory-mcp keeps a shop's stock in a ledger, says what to order, and serves
the ledger to an AI over MCP. The AI reads and proposes. Only you change stock.

An ITEM is a name or a SKU. Put a name with spaces in quotes.`
	root.Example = `  inventory-mcp demo                   # a sample bakery, nothing kept
  inventory-mcp import stock.xlsx      # start from your own spreadsheet
  inventory-mcp plan                   # what to order today
  inventory-mcp config claude-desktop  # connect an AI`
	root.Version = p.version
	root.SetVersionTemplate("inventory-mcp {{.Version}}\n")
	root.SilenceErrors, root.SilenceUsage = true, true
	root.CompletionOptions.HiddenDefaultCmd = true
	root.SetFlagErrorFunc(func(_ *cobra.Command, err error) error { return usageError{err} })
	p.addSharedFlags(root)

	addGroup(root, "Start", p.newDemoCommand(), p.newImportCommand(), p.newImportsCommand(), p.newWebCommand())
	addGroup(root, "Keep the stock", p.newStockCommand(), p.newHistoryCommand(), p.newReportCommand(),
		p.newRecordCommand(), p.newUndoCommand(), p.newItemCommand(), p.newSettingsCommand())
	addGroup(root, "Order", p.newPlanCommand(), p.newOrdersCommand(), p.newSupplierCommand(), p.newDemandCommand(),
		p.newBacktestCommand(), p.newSimulateCommand(), p.newScoreCommand())
	addGroup(root, "Connect an AI", p.newConfigCommand(), p.newProposalsCommand(), p.newServeCommand(), p.newTokenCommand(), p.newCallsCommand())
	addGroup(root, "Maintain the ledger", p.newExportCommand(), p.newBackupCommand(), p.newRestoreCommand(), p.newCheckCommand())
	return root
}

func addGroup(root *cobra.Command, title string, commands ...*cobra.Command) {
	root.AddGroup(&cobra.Group{ID: title, Title: title + ":"})
	for _, cmd := range commands {
		cmd.GroupID = title
		root.AddCommand(cmd)
	}
}

func resolveVersion(version string) string {
	if version != "" {
		return version
	}
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" && info.Main.Version != "(devel)" {
		return info.Main.Version
	}
	return "devel"
}
