package cli

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"inventory-mcp/app/extended/auditlog"
	"inventory-mcp/app/extended/cli/terminal"
	"inventory-mcp/app/extended/domain"
	"inventory-mcp/app/extended/sqlite"
)

func (p *program) newCallsCommand() *cobra.Command {
	var filter auditlog.Filter
	var date, since, until domain.Date
	cmd := &cobra.Command{
		Use: "calls", Short: "Show what AI clients have asked, newest first", Args: validateArguments,
		Long: `Show the log of tool calls, newest first, in this computer's time zone.

Clients and free text stand in it as pseudonyms. "inventory-mcp token list" shows
each client's.`,
		Example: `  inventory-mcp calls
  inventory-mcp calls --client till --tool propose_order
  inventory-mcp calls --since 2026-04-01 --limit 1000 --json`,
		RunE: func(cmd *cobra.Command, _ []string) error {
			switch {
			case filter.Limit < 1:
				return newUsageError("--limit must be at least 1")
			case date != 0 && (since != 0 || until != 0):
				return newUsageError("give --date, or --since and --until")
			}
			if first := cmp.Or(date, since); first != 0 {
				filter.From = getLocalMidnight(first)
			}
			if last := cmp.Or(date, until); last != 0 {
				filter.Before = getLocalMidnight(last + 1)
			}
			return runCommand(p, cmd, sqlite.ReadOnly, func(ctx context.Context, s *openLedger) ([]auditlog.Call, error) {
				return auditlog.ListCalls(ctx, s.Store.Path(), filter)
			}, func(out *terminal.Writer, calls []auditlog.Call) { printCalls(out, calls, filter) })
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&filter.Client, "client", "", "only this client's: a token's `NAME`, stdio, or env for INVENTORY_MCP_TOKEN")
	flags.StringVar(&filter.Tool, "tool", "", "only calls to this `TOOL`")
	flags.Func("date", "only on this `DATE`", bindFlag(&date, domain.ParseDate))
	flags.Func("since", "from this `DATE` on", bindFlag(&since, domain.ParseDate))
	flags.Func("until", "up to and with this `DATE`", bindFlag(&until, domain.ParseDate))
	flags.IntVar(&filter.Limit, "limit", auditlog.DefaultLimit, "show at most `N` calls")
	return cmd
}

func getLocalMidnight(date domain.Date) time.Time {
	year, month, day := date.StartOfDay().Time().Date()
	return time.Date(year, month, day, 0, 0, 0, 0, time.Local)
}

func printCalls(out *terminal.Writer, calls []auditlog.Call, filter auditlog.Filter) {
	if len(calls) == 0 {
		out.PrintLine("No calls were found.")
		return
	}
	var rows [][]string
	for _, call := range calls {
		outcome := strings.TrimSuffix(string(call.Outcome)+": "+call.Reason, ": ")
		rows = append(rows, []string{formatLocalTime(call.Time), call.Client, call.Tool, outcome, fmt.Sprintf("%.2f", call.DurationMS), string(call.Arguments)})
	}
	out.PrintTable([]string{"TIME", "CLIENT", "TOOL", "OUTCOME", ">MS", "ARGUMENTS"}, rows)
	if len(calls) == filter.Limit {
		out.PrintLine("These are the newest %d. A higher --limit shows any others.", len(calls))
	}
}
