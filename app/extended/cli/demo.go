package cli

import (
	"errors"

	"github.com/spf13/cobra"

	"inventory-mcp/app/extended/cli/render"
)

func (p *program) newDemoCommand() *cobra.Command {
	var servesPage bool
	var addr string
	cmd := &cobra.Command{
		Use: "demo", Short: "See it work on a sample bakery. Nothing is kept", Args: validateArguments,
		Long: `Answer a sample bakery's Friday question: will everything last through Saturday,
and what must be ordered? On a terminal, then serve the owner's page until you
press Ctrl+C. Your own ledger is not opened.`,
		Example: "  inventory-mcp demo\n  inventory-mcp demo --web=false\n  inventory-mcp demo --addr 127.0.0.1:9000",
		RunE: func(cmd *cobra.Command, _ []string) (err error) {
			if !cmd.Flags().Changed("web") {
				servesPage = cmd.Flags().Changed("addr") || p.stdout.IsTerminal() && !p.json
			}
			s, err := p.openBakery(cmd.Context())
			if err != nil {
				return err
			}
			defer func() { err = errors.Join(err, s.Close()) }()
			report, err := s.Replenishment.GetDemoReport(cmd.Context(), sampleFlourSKU, "saturday")
			if err == nil {
				err = printResult(p, report, render.PrintDemo)
			}
			switch {
			case err != nil:
				return err
			case servesPage:
				if !p.json {
					p.stdout.PrintBlankLine()
				}
				return p.serveSamplePage(cmd.Context(), s, pageAddress{addr: addr})
			case !p.json:
				p.stdout.PrintBlankLine()
				p.stdout.PrintLine(`"inventory-mcp demo --web" also serves the owner's page, with a few proposals waiting.`)
			}
			return nil
		},
	}
	cmd.Flags().BoolVar(&servesPage, "web", false, "serve the owner's page (default: only on a terminal)")
	cmd.Flags().StringVar(&addr, "addr", defaultPageAddr, "the `HOST:PORT` to serve the page on")
	return cmd
}
