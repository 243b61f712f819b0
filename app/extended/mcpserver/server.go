// Package mcpserver offers the ledger to a model, in English or in Spanish: tools, a
// resource, prompts and completion. Each handler parses, calls one service method and presents.
package mcpserver

import (
	"context"
	"slices"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"

	"inventory-mcp/app/extended/auditlog"
	"inventory-mcp/app/extended/domain"
	"inventory-mcp/app/extended/i18n"
	"inventory-mcp/app/extended/proposals"
	"inventory-mcp/app/extended/replenishment"
	"inventory-mcp/app/extended/reports"
	"inventory-mcp/app/extended/stock"
	"inventory-mcp/app/transport"
)

// Options configures a server.
type Options struct {
	Version string
	// Toolset is the language of the tools' names and descriptions. The default is English.
	Toolset i18n.Language
	// AllowProposals adds the proposing tools, for the clients whose scope allows them.
	AllowProposals bool
	// IsDemo is true if the ledger is the temporary sample, whose proposals nobody can approve.
	IsDemo  bool
	Clock   stock.Clock
	CallLog *auditlog.Log
}

// Server is an MCP server over one ledger.
type Server struct {
	*server.MCPServer
	recorder *callRecorder
}

// Store is the storage that the tools need. It cannot change stock.
type Store interface {
	stock.Store
	proposals.Store
}

// toolset holds every service that a model can reach. None of them changes stock.
type toolset struct {
	stock         *stock.Service
	replenishment *replenishment.Service
	reports       *reports.Service
	proposals     *proposals.Service
	options       Options
	hooks         *server.Hooks
}

// definition is the content of a server in one language.
type definition struct {
	name, instructions string
	tools              []server.ServerTool
	resource           pagedResource
	prompts            promptSet
}

// NewServer returns a server over store.
func NewServer(store Store, options Options) *Server {
	stockService := stock.NewService(store, options.Clock)
	t := &toolset{
		stock: stockService, replenishment: replenishment.NewService(stockService), proposals: proposals.NewService(store, stockService),
		reports: reports.NewService(stockService), options: options, hooks: &server.Hooks{},
	}
	define := t.defineEnglishServer
	if options.Toolset == i18n.LanguageSpanish {
		define = t.defineSpanishServer
	}
	content := define()
	serverOptions := []server.ServerOption{
		server.WithInstructions(content.instructions),
		server.WithHooks(t.hooks),
		server.WithToolCapabilities(false),
		server.WithPromptCapabilities(false),
		server.WithResourceCapabilities(false, false),
		server.WithCompletions(),
		server.WithPromptCompletionProvider(promptCompleter{t, content.prompts}),
	}
	if options.AllowProposals {
		serverOptions = append(serverOptions, server.WithToolFilter(filterToolsByScope))
	} else {
		content.tools = slices.DeleteFunc(content.tools, func(tool server.ServerTool) bool { return writesProposals(tool.Tool) })
	}
	mcpServer := server.NewMCPServer(content.name, options.Version, serverOptions...)
	mcpServer.AddTools(content.tools...)
	t.addResource(mcpServer, content.resource)
	for _, prompt := range content.prompts.prompts {
		t.addPrompt(mcpServer, prompt)
	}
	return &Server{mcpServer, t.newCallRecorder(content.tools)}
}

// filterToolsByScope removes the proposing tools unless the client may propose. mcp-go applies it to calls as well as to lists.
func filterToolsByScope(ctx context.Context, tools []mcp.Tool) []mcp.Tool {
	if domain.Scope(getClient(ctx).Scope) == domain.ScopePropose {
		return tools
	}
	return slices.DeleteFunc(tools, writesProposals)
}

func writesProposals(tool mcp.Tool) bool { return !*tool.Annotations.ReadOnlyHint }

// getClient returns the principal of the request. Only a stdio client has no token, and it chose the server's flags.
func getClient(ctx context.Context) transport.Principal {
	if principal, found := transport.GetPrincipal(ctx); found {
		return principal
	}
	return transport.Principal{Name: transport.StdioClientName, Scope: string(domain.ScopePropose)}
}

var spanishPrinter = i18n.NewPrinter(i18n.LanguageSpanish, "")

// getPrinter returns the printer for messages: always Spanish in the Spanish toolset, and otherwise that of the ledger's settings.
func (t *toolset) getPrinter(ctx context.Context) *i18n.Printer {
	if t.options.Toolset == i18n.LanguageSpanish {
		return spanishPrinter
	}
	printer, err := t.stock.GetPrinter(ctx)
	if err != nil { // An unreadable ledger must not hide the message that reports it.
		return i18n.English
	}
	return printer
}
