package cli

import (
	"cmp"
	"errors"

	"github.com/spf13/cobra"

	"inventory-mcp/app/extended/catalog"
	"inventory-mcp/app/extended/cli/render"
	"inventory-mcp/app/extended/domain"
	"inventory-mcp/app/extended/importer"
	"inventory-mcp/app/extended/sheetparse"
	"inventory-mcp/app/extended/stock"
)

func (p *program) newScoreCommand() *cobra.Command {
	format := sheetparse.Flags{As: string(sheetparse.TypeMovements), Kind: domain.KindUse.String()}
	var country string
	cmd := &cobra.Command{
		Use: "score FILE", Short: "Test the forecast against the textbook on a file of daily demand", Args: validateArguments,
		Long: `Test how well the forecast keeps its service level, on any file with the columns
date, item and quantity. The file is read as uses into a temporary ledger, as of
its last day. Your own ledger is not opened.`,
		Example: "  inventory-mcp score demand.csv --country DE\n  inventory-mcp score sales.xlsx --map quantity=Sold --json",
		RunE: func(cmd *cobra.Command, args []string) (err error) {
			ctx := cmd.Context()
			sheet, _, err := p.readSheet(ctx, args[0], format)
			if err != nil {
				return err
			}
			if sheet.Movements.Len() == 0 {
				return domain.NewInputError("advice.score_file_empty", args[0])
			}
			var lastDate domain.Date
			for index := range sheet.Movements.Len() {
				lastDate = max(lastDate, sheet.Movements.Get(index).At.Date())
			}
			s, err := openTemporaryLedger(ctx, cmp.Or(p.today, lastDate))
			if err != nil {
				return err
			}
			defer func() { err = errors.Join(err, s.Close()) }()
			// The score must not depend on this computer's time zone.
			if _, err := s.Catalog.ChangeSettings(ctx, catalog.SettingsChange{Country: &country, TimeZone: new("UTC")}); err != nil {
				return err
			}
			if _, err := s.Importer.ImportSheet(ctx, sheet, importer.Options{Dates: importer.DatesDay}); err != nil {
				return err
			}
			progress := p.stderr.StartProgress("Scoring")
			score, err := s.Replenishment.ScoreForecast(stock.WithProgress(ctx, progress.Update))
			progress.Clear()
			if err != nil {
				return err
			}
			return printResult(p, score, render.PrintScore)
		},
	}
	cmd.Flags().StringVar(&country, "country", "", "learn the public holidays of the country with this `CODE`, such as MX")
	addFormatFlags(cmd, &format)
	return cmd
}
