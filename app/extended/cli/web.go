package cli

import (
	"context"
	"time"

	"github.com/spf13/cobra"

	"inventory-mcp/app/extended/auth"
	"inventory-mcp/app/extended/catalog"
	"inventory-mcp/app/extended/domain"
	"inventory-mcp/app/extended/i18n"
	"inventory-mcp/app/extended/proposals"
	"inventory-mcp/app/extended/purchasing"
	"inventory-mcp/app/extended/sqlite"
	"inventory-mcp/app/extended/web"
)

const defaultPageAddr = web.DefaultAddr

// pageAddress holds the page's listen address and its optional public URL.
type pageAddress struct{ addr, publicURL string }

func (p *program) newWebCommand() *cobra.Command {
	var address pageAddress
	cmd := &cobra.Command{
		Use: "web", Short: "Serve the owner's page: see the stock, count, import and approve", Args: validateArguments,
		Long: `Serve the owner's page until you press Ctrl+C. Open the link that is printed:
it signs you in, and works once. With no ledger yet, this starts an empty one.`,
		Example: `  inventory-mcp web
  inventory-mcp web --demo
  inventory-mcp web --public-url https://shop.example/owner   # behind an HTTPS proxy`,
		RunE: func(cmd *cobra.Command, _ []string) error {
			return p.withLedger(cmd, sqlite.Create, func(ctx context.Context, s *openLedger) error {
				if p.demo {
					return p.serveSamplePage(ctx, s, address)
				}
				if p.today != 0 {
					return p.servePage(ctx, s, address, i18n.NewMessage("web_demo.clock_stopped", p.today))
				}
				return p.servePage(ctx, s, address, i18n.Message{})
			})
		},
	}
	cmd.Flags().StringVar(&address.addr, "addr", defaultPageAddr, "the `HOST:PORT` to listen on")
	cmd.Flags().StringVar(&address.publicURL, "public-url", "", "the `URL` under which a proxy offers the page")
	return p.addDemoFlag(cmd)
}

func (p *program) servePage(ctx context.Context, s *openLedger, address pageAddress, banner i18n.Message) error {
	return web.Serve(ctx, web.Config{
		Services: s.Services, Tokens: auth.NewTokenService(s.Store, time.Now), Sessions: auth.NewSessionService(s.Store, time.Now),
		LedgerPath: s.Store.Path(),
		Addr:       address.addr, PublicURL: address.publicURL, Banner: banner, Now: time.Now, Announce: p.announceLink,
	})
}

func (p *program) announceLink(link string) {
	if p.json {
		// p.stdout records a write error, and the program exits with it.
		_ = p.stdout.PrintJSON(struct {
			Link string `json:"link"`
		}{link})
		return
	}
	p.stdout.PrintLine("Open this link to sign in to the owner's page. It works once. Ctrl+C stops the page.")
	p.stdout.PrintLine("%s", link)
}

// serveSamplePage first gives the sample bakery costs, pending proposals and an open order.
func (p *program) serveSamplePage(ctx context.Context, s *openLedger, address pageAddress) error {
	for sku, cost := range map[string]string{"H25": "18", "AZ50": "26", "M10": "165", "CP25": "9.5"} {
		request := catalog.EditItemRequest{Name: sku, Values: []domain.FieldValue{{Field: domain.FieldCost, Text: cost}}}
		if _, err := s.Catalog.EditItem(ctx, request); err != nil {
			return err
		}
	}
	const client = "sample"
	for _, request := range []proposals.MovementRequest{
		{Name: "CP25", Kind: domain.KindCount, Quantity: 14 * domain.One, Note: "Counted in the storeroom at closing time."},
		{Name: "M10", Kind: domain.KindWaste, Quantity: domain.One * 3 / 2, Reason: "expired", Note: "One block was past its date."},
	} {
		if _, err := s.Proposals.ProposeMovement(ctx, client, request); err != nil {
			return err
		}
	}
	if _, err := s.Proposals.ProposeOrder(ctx, client, "AZ50", 1, ""); err != nil {
		return err
	}
	today, err := s.Stock.GetToday(ctx)
	if err == nil {
		_, err = s.Purchasing.CreateOrders(ctx, purchasing.CreateOrderRequest{Name: "CP25", Packs: 2, When: domain.TimeInput{At: (today - 4).StartOfDay()}})
	}
	if err != nil {
		return err
	}
	return p.servePage(ctx, s, address, i18n.NewMessage("web_demo.banner"))
}
