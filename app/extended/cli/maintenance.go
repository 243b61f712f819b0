package cli

import (
	"context"
	"errors"
	"path/filepath"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"inventory-mcp/app/extended/cli/render"
	"inventory-mcp/app/extended/cli/terminal"
	"inventory-mcp/app/extended/sqlite"
)

type backupResult struct {
	Backup string `json:"backup"`
	Ledger string `json:"ledger"`
}

func (p *program) newBackupCommand() *cobra.Command {
	return &cobra.Command{
		Use: "backup FILE", Short: "Copy the ledger to a new file, even while it is in use", Args: validateArguments,
		Example: `  inventory-mcp backup shop-2026-04-03.db
  inventory-mcp stock --db shop-2026-04-03.db   # a backup is a ledger
  inventory-mcp restore shop-2026-04-03.db`,
		RunE: func(cmd *cobra.Command, args []string) error {
			path, err := filepath.Abs(args[0])
			if err != nil {
				return err
			}
			return runCommand(p, cmd, sqlite.ReadOnly, func(ctx context.Context, s *openLedger) (backupResult, error) {
				if err := s.rejectLedgerFile(path); err != nil {
					return backupResult{}, err
				}
				return backupResult{Backup: path, Ledger: s.Store.Path()}, s.Store.Backup(ctx, path)
			}, func(out *terminal.Writer, result backupResult) {
				out.PrintLine("Copied %s to %s", result.Ledger, result.Backup)
			})
		},
	}
}

func (p *program) newRestoreCommand() *cobra.Command {
	return &cobra.Command{
		Use: "restore FILE", Short: "Replace the ledger's contents with those of a backup", Args: validateArguments,
		Long: `Check the backup, save the present ledger as a backup beside it, and replace its
contents. Running servers see the restored data on their next call. A revoked
token stays revoked, and an ended page session stays ended.`,
		Example: "  inventory-mcp restore shop-2026-04-03.db",
		RunE: func(cmd *cobra.Command, args []string) error {
			path, err := p.resolveLedgerPath()
			if err != nil {
				return err
			}
			result, err := sqlite.Restore(cmd.Context(), path, args[0], time.Now())
			if err != nil {
				return err
			}
			return printResult(p, result, printRestoreResult)
		},
	}
}

func printRestoreResult(out *terminal.Writer, result sqlite.RestoreResult) {
	out.PrintLine("Restored %s to %s", result.Restored, result.Ledger)
	switch {
	case result.Damaged:
		out.PrintLine("The previous file was damaged, and is now %s", result.Backup)
		out.PrintLine("Restart any running server, and see which tokens are left with \"inventory-mcp token list\".")
	case result.Backup != "":
		out.PrintLine("The ledger as it was before is saved as %s", result.Backup)
	}
	if len(result.ActiveTokens) > 0 {
		out.PrintLine("Active tokens: %s", strings.Join(result.ActiveTokens, ", "))
	}
}

func (p *program) newCheckCommand() *cobra.Command {
	return &cobra.Command{
		Use: "check", Short: "Recompute every balance from the journal, and rebuild any that differs", Args: validateArguments,
		Long:    "Recompute every balance from the journal. If one differs, rebuild it and exit with 1.",
		Example: "  inventory-mcp check",
		RunE: func(cmd *cobra.Command, _ []string) error {
			return p.withLedger(cmd, sqlite.ReadWrite, func(ctx context.Context, s *openLedger) error {
				progress := p.stderr.StartProgress("Checking")
				result, err := s.Ledger.CheckLedgerWithProgress(ctx, progress.Update)
				progress.Clear()
				if err == nil {
					err = printResult(p, result, render.PrintCheck)
				}
				if err == nil && !result.OK {
					err = errors.New("some stored figures were wrong, and have been rebuilt. No entry was changed, and another check should pass")
				}
				return err
			})
		},
	}
}
