package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"time"

	"github.com/mark3labs/mcp-go/server"
	"github.com/spf13/cobra"

	"inventory-mcp/app/extended/auditlog"
	"inventory-mcp/app/extended/auth"
	"inventory-mcp/app/extended/i18n"
	"inventory-mcp/app/extended/mcpserver"
	"inventory-mcp/app/extended/sqlite"
	"inventory-mcp/app/extended/stock"
	"inventory-mcp/app/services"
	"inventory-mcp/app/tools"
	"inventory-mcp/app/transport"
)

const (
	defaultRateLimit = 100
	defaultLogDays   = 90
	maxLogDays       = 3650
)

type serveFlags struct {
	transport.Options
	toolset, inventoryPath, version string
	allowProposals, demo            bool
	logDays                         int
}

func (p *program) newServeCommand() *cobra.Command {
	f := serveFlags{version: p.version}
	cmd := &cobra.Command{
		Use: "serve", Short: "Serve the ledger to an AI over MCP", Args: validateArguments,
		Long: `Serve the ledger over MCP, read-only unless you allow proposals.

Over stdio, an AI host starts this command itself: see "inventory-mcp config".
Over the network, each client needs a token: see "inventory-mcp token".`,
		Example: `  inventory-mcp serve
  inventory-mcp serve --demo --toolset es
  inventory-mcp serve --transport http --allow-proposals
  inventory-mcp serve --inventory products.json`,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if err := f.validateFlags(cmd.Flags().Changed); err != nil {
				return err
			}
			switch {
			case cmd.Flags().Changed("inventory"):
				return f.serveInventory(cmd.Context())
			case f.demo:
				return p.serveBakery(cmd.Context(), f)
			}
			path, err := p.resolveLedgerPath()
			if err != nil {
				return err
			}
			return f.serveLedger(cmd.Context(), path, stock.Clock{Now: time.Now, StoppedAt: p.today})
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&f.Transport, "transport", "stdio", "stdio, or sse or http, which both serve /sse and /mcp")
	flags.StringVar(&f.Addr, "addr", "127.0.0.1:8000", "the `HOST:PORT` to listen on, for sse and http")
	flags.StringVar(&f.PublicURL, "public-url", "", "the `URL` of a proxy in front")
	flags.IntVar(&f.RequestsPerSecond, "rate-limit", defaultRateLimit, "allow each token `N` requests a second, or any number if 0")
	flags.BoolVar(&f.allowProposals, "allow-proposals", false, "let the AI propose movements, orders and items for you to approve")
	flags.StringVar(&f.toolset, "toolset", "en", "the tools' language: en or es")
	flags.IntVar(&f.logDays, "log-days", defaultLogDays, "keep calls in the log for `N` days")
	flags.BoolVar(&f.demo, "demo", false, "serve the sample bakery, and keep nothing")
	flags.StringVar(&f.inventoryPath, "inventory", "", "serve only get_product and get_stock, from a JSON `FILE`")
	return cmd
}

func (f serveFlags) validateFlags(isSet func(flag string) bool) error {
	switch {
	case f.Transport != "stdio" && f.Transport != "sse" && f.Transport != "http":
		return newUsageError("--transport must be stdio, sse or http, not %q", f.Transport)
	case !isSet("transport") && (isSet("addr") || isSet("public-url")):
		return newUsageError("to serve over the network, add --transport http")
	case f.RequestsPerSecond < 0:
		return newUsageError("--rate-limit must be 0 or more")
	case f.logDays < 1 || f.logDays > maxLogDays:
		return newUsageError("--log-days must be from 1 to %d", maxLogDays)
	case isSet("inventory") && (f.demo || f.allowProposals || f.toolset != "en"):
		return newUsageError("--inventory serves two read-only tools, and cannot go with --demo, --allow-proposals or --toolset es")
	}
	return validateToolset(f.toolset)
}

// serveInventory is the classroom server. It has no ledger, and so no stored tokens and no call log.
func (f serveFlags) serveInventory(ctx context.Context) error {
	inventory, err := services.OpenFile(f.inventoryPath, time.Now)
	if err != nil {
		return err
	}
	if f.Authenticate, err = newEnvAuthenticator(); err != nil {
		return err
	}
	mcpServer := server.NewMCPServer("inventory-mcp", f.version, server.WithToolCapabilities(false))
	mcpServer.AddTools(tools.GetProduct(inventory), tools.GetStock(inventory))
	return transport.Serve(ctx, mcpServer, f.Options)
}

func (p *program) serveBakery(ctx context.Context, f serveFlags) error {
	if authenticator, err := newEnvAuthenticator(); err == nil && authenticator == nil && f.Transport != "stdio" {
		return errors.New("serving the sample over the network needs a token: set INVENTORY_MCP_TOKEN to a long random secret")
	}
	bakery, err := p.openBakery(ctx)
	if err != nil {
		return err
	}
	err = f.serveLedger(ctx, bakery.Store.Path(), stock.Clock{Now: time.Now, StoppedAt: cmp.Or(p.today, bakeryFriday)})
	return errors.Join(err, bakery.Close())
}

// serveLedger opens the ledger with no more rights than the tools need.
func (f serveFlags) serveLedger(ctx context.Context, path string, clock stock.Clock) (err error) {
	mode := sqlite.ReadOnly
	if f.allowProposals {
		mode = sqlite.ProposeOnly
	}
	store, err := sqlite.Open(ctx, path, mode)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, store.Close()) }()
	if f.Transport != "stdio" {
		if f.Authenticate, err = newEnvAuthenticator(); err != nil {
			return err
		}
		if f.Authenticate, err = auth.NewTokenService(store, time.Now).NewAuthenticator(ctx, f.Authenticate); err != nil {
			return err
		}
	}
	callLog, err := auditlog.OpenLog(path, time.Duration(f.logDays)*24*time.Hour, time.Now)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, callLog.Close()) }()

	mcpServer := mcpserver.NewServer(store, mcpserver.Options{
		Version: f.version, Toolset: i18n.Language(f.toolset), AllowProposals: f.allowProposals, IsDemo: f.demo, Clock: clock, CallLog: callLog,
	})
	defer mcpServer.WaitForActiveCalls()
	f.RequireToken = true
	return transport.Serve(ctx, mcpServer.MCPServer, f.Options)
}

// newEnvAuthenticator accepts INVENTORY_MCP_TOKEN. It returns nil if that is not set.
func newEnvAuthenticator() (transport.Authenticator, error) {
	authenticator, err := auth.NewEnvAuthenticator(os.Getenv("INVENTORY_MCP_TOKEN"), os.Getenv("INVENTORY_MCP_TOKEN_SCOPE"))
	if err != nil {
		return nil, fmt.Errorf("INVENTORY_MCP_TOKEN_SCOPE: %w", err)
	}
	return authenticator, nil
}

func validateToolset(toolset string) error {
	if !slices.Contains(i18n.Languages, i18n.Language(toolset)) {
		return newUsageError("--toolset must be en or es, not %q", toolset)
	}
	return nil
}
