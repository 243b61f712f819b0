package cli

import (
	"context"
	"io"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"inventory-mcp/app/extended/cli/render"
	"inventory-mcp/app/extended/exporter"
	"inventory-mcp/app/extended/sqlite"
	"inventory-mcp/app/extended/stock"
	"inventory-mcp/app/extended/tabular"
)

func (p *program) newExportCommand() *cobra.Command {
	var formatName, outputPath string
	var force bool
	cmd := &cobra.Command{
		Use: "export items|movements", Short: "Write the catalog or the journal as CSV, XLSX or JSON", Args: validateArguments,
		ValidArgs: []string{string(exporter.TableItems), string(exporter.TableMovements)},
		Example: `  inventory-mcp export items --output stock.xlsx
  inventory-mcp export movements --output journal.csv --force
  inventory-mcp export items --format json`,
		RunE: func(cmd *cobra.Command, args []string) error {
			table, err := exporter.ParseTable(args[0])
			if err != nil {
				return newUsageError("%v", err)
			}
			format, err := p.resolveExportFormat(formatName, outputPath)
			if err != nil {
				return err
			}
			return p.withLedger(cmd, sqlite.ReadOnly, func(ctx context.Context, s *openLedger) error {
				var rowCount int
				write := func(output io.Writer) (err error) {
					rowCount, err = exporter.NewService(s.Ledger).WriteTable(ctx, output, table, format)
					return err
				}
				if outputPath == "" || outputPath == "-" {
					return p.exportToStdout(format, write)
				}
				if err := s.rejectLedgerFile(outputPath); err != nil {
					return err
				}
				progress := p.stderr.StartProgress("Writing")
				ctx = stock.WithProgress(ctx, progress.Update)
				err := writeFileAtomically(outputPath, force, write)
				progress.Clear()
				if err != nil {
					return err
				}
				render.PrintExport(p.stderr, rowCount, string(table), outputPath)
				return nil
			})
		},
	}
	cmd.Flags().StringVar(&formatName, "format", "", "`csv|xlsx|json` (default: by the extension of --output, or else csv)")
	cmd.Flags().StringVarP(&outputPath, "output", "o", "", "the `FILE` to write (default: standard output)")
	cmd.Flags().BoolVar(&force, "force", false, "replace the --output file if it exists")
	return p.addDemoFlag(cmd)
}

func (p *program) resolveExportFormat(formatName, outputPath string) (tabular.Format, error) {
	if formatName != "" {
		return tabular.ParseFormat(formatName)
	}
	extension := strings.ToLower(strings.TrimPrefix(filepath.Ext(outputPath), "."))
	switch {
	case extension == "" && p.json:
		return tabular.JSON, nil
	case extension == "" || extension == "txt":
		return tabular.CSV, nil
	}
	format, err := tabular.ParseFormat(extension)
	if err != nil {
		return "", newUsageError("cannot write a .%s file: end the name in .csv, .xlsx or .json, or give --format", extension)
	}
	return format, nil
}

// exportToStdout writes the exact bytes to a pipe or a file. For a terminal, it replaces control characters.
func (p *program) exportToStdout(format tabular.Format, write func(io.Writer) error) error {
	if !p.stdout.IsTerminal() {
		return write(p.stdout)
	}
	if format == tabular.XLSX {
		return newUsageError("a workbook cannot be shown on a terminal: add --output FILE")
	}
	var text strings.Builder
	err := write(&text)
	p.stdout.PrintLines(strings.TrimPrefix(text.String(), "\ufeff"))
	return err
}
