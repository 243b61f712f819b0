package cli

import (
	"context"

	"github.com/spf13/cobra"

	"inventory-mcp/app/extended/catalog"
	"inventory-mcp/app/extended/cli/render"
	"inventory-mcp/app/extended/domain"
	"inventory-mcp/app/extended/sqlite"
)

func (p *program) newSettingsCommand() *cobra.Command {
	var change catalog.SettingsChange
	cmd := &cobra.Command{
		Use: "settings", Short: "Show or change the shop's calendar, country and language", Args: validateArguments,
		Example: `  inventory-mcp settings
  inventory-mcp settings --time-zone America/Mexico_City --open-days mon-sat
  inventory-mcp settings --country MX --language es
  inventory-mcp settings --closed 2026-12-24..2026-12-26,2027-01-01
  inventory-mcp settings --review-days 6   # you order once in six open days`,
		RunE: func(cmd *cobra.Command, _ []string) error {
			// Validation comes first, so that invalid input creates no ledger.
			if err := change.Apply(&domain.Settings{OpenDays: domain.EveryDay}); err != nil {
				return err
			}
			mode := sqlite.ReadOnly
			if hasLocalFlag(cmd) {
				mode = sqlite.Create
			}
			return runCommand(p, cmd, mode, func(ctx context.Context, s *openLedger) (result render.ShopSettings, err error) {
				if result.Ledger = s.Store.Path(); mode == sqlite.ReadOnly {
					result.Settings, err = s.Catalog.GetSettings(ctx)
				} else {
					result.Settings, err = s.Catalog.ChangeSettings(ctx, change)
				}
				return result, err
			}, render.PrintSettings)
		},
	}
	flags := cmd.Flags()
	flags.Func("time-zone", "the shop's `ZONE`, such as Europe/Madrid. Empty means that of the computer", bindTextFlag(&change.TimeZone))
	flags.Func("country", "the `CODE` of the country whose public holidays apply, such as MX", bindTextFlag(&change.Country))
	flags.Func("language", "the language of the page, the advice and order text: `en|es`", bindTextFlag(&change.Language))
	flags.Func("open-days", "the `WEEKDAYS` that the shop opens, such as mon-sat or mon,wed,fri", bindOptionalFlag(&change.OpenDays, domain.ParseWeekdays))
	flags.Func("review-days", "the open `DAYS` from one review of the stock to the next", bindOptionalFlag(&change.ReviewDays, parseInteger))
	flags.Func("closed", "add `DATES` on which the shop is closed: a list, with FROM..TO for a range", bindDateListFlag(&change.Close))
	flags.Func("reopen", "remove `DATES` from the closed ones", bindDateListFlag(&change.Reopen))
	return cmd
}

func bindTextFlag(target **string) func(string) error {
	return bindOptionalFlag(target, func(text string) (string, error) { return text, nil })
}

// bindDateListFlag appends to target, so the flag may be repeated.
func bindDateListFlag(target *[]domain.Date) func(string) error {
	return func(text string) error {
		dates, err := domain.ParseDateList(text)
		*target = append(*target, dates...)
		return err
	}
}
