package cli

import (
	"context"
	"errors"
	"strconv"
	"time"

	"github.com/spf13/cobra"

	"inventory-mcp/app/extended"
	"inventory-mcp/app/extended/cli/terminal"
	"inventory-mcp/app/extended/domain"
	"inventory-mcp/app/extended/sqlite"
	"inventory-mcp/app/extended/stock"
)

// program holds what all commands share: the global flags and the output streams.
type program struct {
	version string
	db      string
	today   domain.Date
	json    bool
	// demo selects the sample bakery instead of the ledger.
	demo           bool
	stdout, stderr *terminal.Writer
}

func (p *program) addSharedFlags(root *cobra.Command) {
	flags := root.PersistentFlags()
	flags.Func("db", "the ledger's `FILE` (default: $INVENTORY_DB, or else your data directory)", func(path string) error {
		// An unset shell variable must not send a script's writes to the real ledger.
		if p.db = path; path == "" {
			return errors.New("name a file")
		}
		return nil
	})
	flags.Func("today", "stop the ledger's clock at the close of `DATE`, such as 2026-04-03", bindFlag(&p.today, domain.ParseDate))
	flags.BoolVar(&p.json, "json", false, "print JSON")
}

// openLedger is an open ledger with its services.
type openLedger struct {
	*extended.Services
	Store *sqlite.Store
}

func newOpenLedger(store *sqlite.Store, today domain.Date) *openLedger {
	return &openLedger{Services: extended.NewServices(store, stock.Clock{Now: time.Now, StoppedAt: today}), Store: store}
}

func (s *openLedger) Close() error { return s.Store.Close() }

func (p *program) openLedger(ctx context.Context, mode sqlite.Mode) (*openLedger, error) {
	if p.demo {
		return p.openBakery(ctx)
	}
	path, err := p.resolveLedgerPath()
	if err != nil {
		return nil, err
	}
	store, err := sqlite.Open(ctx, path, mode)
	if err != nil {
		return nil, err
	}
	s := newOpenLedger(store, p.today)
	p.selectLanguage(ctx, s)
	return s, nil
}

// selectLanguage makes the output follow the language setting of s.
func (p *program) selectLanguage(ctx context.Context, s *openLedger) {
	// Unreadable settings leave the output in English. The command's own read reports the cause.
	if settings, err := s.Catalog.GetSettings(ctx); err == nil && settings.Language != "" {
		printer := settings.NewPrinter()
		p.stdout.Printer, p.stderr.Printer = printer, printer
	}
}

// openTemporaryLedger returns an empty ledger, which Close removes.
func openTemporaryLedger(ctx context.Context, today domain.Date) (*openLedger, error) {
	store, err := sqlite.OpenTemporary(ctx)
	if err != nil {
		return nil, err
	}
	return newOpenLedger(store, today), nil
}

// withLedger keeps the ledger open for as long as work runs.
func (p *program) withLedger(cmd *cobra.Command, mode sqlite.Mode, work func(context.Context, *openLedger) error) error {
	s, err := p.openLedger(cmd.Context(), mode)
	if err != nil {
		return err
	}
	return errors.Join(work(cmd.Context(), s), s.Close())
}

// runCommand is the body of most commands: open the ledger, call a service and print the result.
func runCommand[T any](
	p *program, cmd *cobra.Command, mode sqlite.Mode, call func(context.Context, *openLedger) (T, error), printText func(*terminal.Writer, T),
) error {
	return p.withLedger(cmd, mode, func(ctx context.Context, s *openLedger) error {
		progress := p.stderr.StartProgress("Working")
		result, err := call(stock.WithProgress(ctx, progress.Update), s)
		progress.Clear()
		if err != nil {
			return err
		}
		return printResult(p, result, printText)
	})
}

// runCommandWithID is runCommand for a command that changes the record whose ID is idText.
func runCommandWithID[T any](
	p *program, cmd *cobra.Command, idText string, call func(context.Context, *openLedger, int64) (T, error), printText func(*terminal.Writer, T),
) error {
	id, err := strconv.ParseInt(idText, 10, 64)
	if err != nil {
		return newUsageError("ID must be a number, such as 12, not %q", idText)
	}
	return runCommand(p, cmd, sqlite.ReadWrite, func(ctx context.Context, s *openLedger) (T, error) { return call(ctx, s, id) }, printText)
}

// printResult prints a result as text or, with --json, as JSON.
func printResult[T any](p *program, result T, printText func(*terminal.Writer, T)) error {
	if p.json {
		return p.stdout.PrintJSON(result)
	}
	printText(p.stdout, result)
	return nil
}
