package cli

import (
	"cmp"
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"runtime/debug"

	"github.com/spf13/cobra"

	"inventory-mcp/app/extended/cli/render"
	"inventory-mcp/app/extended/domain"
	"inventory-mcp/app/extended/importer"
	"inventory-mcp/app/extended/sheetparse"
	"inventory-mcp/app/extended/sqlite"
)

const standardInputPath = "-"

func (p *program) newImportCommand() *cobra.Command {
	var request importer.Request
	cmd := &cobra.Command{
		Use: "import FILE", Short: "Bring in a spreadsheet of items or movements, all or nothing", Args: validateArguments,
		Long: `Bring in a file of items or movements: CSV, TSV, XLSX or JSON. The headers say
which column is what, and a file that could mean two things is refused, naming
the flag that settles it. What an earlier import brought in is not added again,
and "imports undo" takes an import back. A FILE of - is standard input.`,
		Example: `  inventory-mcp import stock.xlsx --dry-run
  inventory-mcp import stock.xlsx
  inventory-mcp import sales.csv --kind use --date-order dmy
  inventory-mcp import summary.csv --period 2026-03-23..2026-03-29
  inventory-mcp import till.csv --recipes recipes.csv
  inventory-mcp import shelf.csv --map quantity="Left over" --date 2026-04-01`,
		RunE: func(cmd *cobra.Command, args []string) error {
			result, err := p.importFile(cmd.Context(), args[0], request)
			if domain.GetCode(err) == importer.CodeInvalidOption {
				return usageError{err}
			} else if err != nil {
				return err
			}
			return printResult(p, result, render.PrintImport)
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&request.As, "as", "", "what the file lists, if its columns do not tell: `items|movements`")
	flags.StringVar(&request.Kind, "kind", "", "the `KIND` of movements that name none, such as use for a sales log")
	addFormatFlags(cmd, &request.Flags)
	flags.StringVar(&request.Date, "date", "", "the `DATE` on which an items file was counted, with or without a time (default: now)")
	flags.StringVar(&request.Period, "period", "", "the rows are totals over the dates `FROM..TO`")
	flags.StringVar(&request.Dates, "dates", "", "what dates a week or a month apart mean: `period-start|period-end|day`")
	flags.StringVar(&request.Match, "match", "", "what identifies an item where SKU and name disagree: `sku|name`")
	flags.StringVar(&request.Duplicates, "duplicates", "", "what to do with two rows of one item: `sum|keep`")
	flags.StringVar(&request.RecipesPath, "recipes", "", "turn products sold into items used, by a `FILE` of product,item,quantity")
	flags.BoolVar(&request.Replace, "replace", false, "where the file overlaps earlier imports, replace their rows")
	flags.BoolVar(&request.Append, "append", false, "add every row, even one that an earlier import brought in")
	flags.BoolVar(&request.DryRun, "dry-run", false, "print the same report, and write nothing")
	return cmd
}

func addFormatFlags(cmd *cobra.Command, format *sheetparse.Flags) {
	flags := cmd.Flags()
	flags.StringArrayVar(&format.Map, "map", nil, "give a field its column: `FIELD=HEADER`, or FIELD=#3, or FIELD= for none.\n"+
		"kind:WORD=KIND gives the meaning of a word in the kind column. May be repeated")
	flags.StringVar(&format.Sheet, "sheet", "", "the `NAME` of the workbook's sheet")
	flags.StringVar(&format.Encoding, "encoding", "", "the text's `ENCODING`, such as windows-1252 or shift_jis (default: UTF-8)")
	flags.StringVar(&format.Decimal, "decimal", "", "the decimal mark: `point|comma`")
	flags.StringVar(&format.DateOrder, "date-order", "", "the order within dates: `dmy|mdy|ymd`")
}

func (p *program) importFile(ctx context.Context, path string, request importer.Request) (result render.ImportResult, err error) {
	if result.Ledger, err = p.resolveLedgerPath(); err != nil {
		return result, err
	}
	result.File, request.Path, request.FileName = path, path, filepath.Base(path)
	if path == standardInputPath {
		request.Stream = newCancellableReader(ctx, os.Stdin)
	}
	readProgress, writeProgress := p.stderr.StartProgress("Reading"), p.stderr.StartProgress("Writing")
	defer readProgress.Clear()
	defer writeProgress.Clear()
	request.ReadProgress, request.WriteProgress = readProgress.Update, writeProgress.Update
	defer limitHeapGrowth(path)()
	runImport := func(ctx context.Context, opened *openLedger) (err error) {
		result.FileResult, err = opened.Importer.ImportFile(ctx, request)
		return cmp.Or(ctx.Err(), err)
	}
	if !request.DryRun {
		err = p.withLedgerOrCreate(ctx, runImport)
		return result, err
	}
	opened, err := p.openLedger(ctx, sqlite.ReadOnly)
	if domain.GetCode(err) == sqlite.CodeNoLedger {
		opened, err = openTemporaryLedger(ctx, p.today)
	}
	if err == nil {
		err = errors.Join(runImport(ctx, opened), opened.Close())
	}
	return result, err
}

// limitHeapGrowth makes the garbage collector run sooner, and returns a function that restores its setting. The rows
// of the file at path stay in memory and hold no pointers, so a collection is cheap and the default would double the peak.
func limitHeapGrowth(path string) (restore func()) {
	const largeFileBytes = 128 << 20
	percent := 25
	if info, err := os.Stat(path); err == nil && info.Size() > largeFileBytes {
		percent = 10
	}
	previous := debug.SetGCPercent(percent)
	return func() { debug.SetGCPercent(previous) }
}

// readSheet parses the file at path without a ledger.
func (p *program) readSheet(ctx context.Context, path string, format sheetparse.Flags) (sheet domain.Sheet, reading sheetparse.ParseReport, err error) {
	options, err := format.Options()
	if err != nil {
		return sheet, reading, usageError{err}
	}
	progress := p.stderr.StartProgress("Reading")
	defer progress.Clear()
	options.Progress = progress.Update
	if path == standardInputPath {
		sheet, reading, err = sheetparse.ReadStream(newCancellableReader(ctx, os.Stdin), options)
	} else {
		sheet, reading, err = sheetparse.ReadFile(path, options)
	}
	return sheet, reading, cmp.Or(ctx.Err(), err)
}

// newCancellableReader returns a reader of source whose blocked Read fails when ctx is cancelled.
func newCancellableReader(ctx context.Context, source io.Reader) io.Reader {
	reader, writer := io.Pipe()
	context.AfterFunc(ctx, func() { writer.CloseWithError(ctx.Err()) })
	go func() {
		_, err := io.Copy(writer, source)
		writer.CloseWithError(err)
	}()
	return reader
}

func (p *program) newImportsCommand() *cobra.Command {
	list := &cobra.Command{
		Use: "list", Short: "List the imports, newest first", Args: validateArguments,
		Example: "  inventory-mcp imports list",
		RunE: func(cmd *cobra.Command, _ []string) error {
			return runCommand(p, cmd, sqlite.ReadOnly, func(ctx context.Context, opened *openLedger) (render.ImportList, error) {
				imports, err := opened.Importer.ListImports(ctx)
				return render.ImportList{Imports: imports}, err
			}, render.PrintImportList)
		},
	}
	undo := &cobra.Command{
		Use: "undo ID", Short: "Take an import back", Args: validateArguments,
		Long: `Void an import's entries, reinstate the ones that it replaced, restore the fields
and settings that it changed unless they were edited since, and remove the items
that only it had used. The same file can then be imported again.`,
		Example: "  inventory-mcp imports undo 3",
		RunE: func(cmd *cobra.Command, args []string) error {
			return runCommandWithID(p, cmd, args[0], func(ctx context.Context, opened *openLedger, importID int64) (importer.UndoResult, error) {
				return opened.Importer.UndoImport(ctx, importID)
			}, render.PrintImportUndo)
		},
	}
	return newParentCommand("imports", "List past imports, or take one back", list, undo)
}
