package transport

import (
	"context"
	"errors"
	"fmt"
	"log/slog"

	"github.com/mark3labs/mcp-go/server"

	"inventory-mcp/app/httpserver"
)

func serveNetwork(ctx context.Context, mcpServer *server.MCPServer, options Options) error {
	site, err := httpserver.NewSite(options.Addr, options.PublicURL)
	if err != nil {
		return err
	}
	if err := checkExposure(options, site); err != nil {
		return err
	}
	listener, err := site.Listen()
	if err != nil {
		return err
	}
	path := "/mcp"
	if options.Transport == "sse" {
		path = "/sse"
	}
	slog.Info("listening", "url", "http://"+listener.Addr().String()+path, "token_required", options.Authenticate != nil)
	return httpserver.Serve(ctx, listener, newRouter(ctx, mcpServer, site, options), shutdownTimeout)
}

// checkExposure fails if there is no token and other computers could connect.
func checkExposure(options Options, site *httpserver.Site) error {
	const advice = "set INVENTORY_MCP_TOKEN to a long random secret"
	switch {
	case options.Authenticate != nil:
		return nil
	case options.RequireToken:
		return errors.New("serving over the network needs a token: " + advice)
	case options.PublicURL != "":
		return errors.New("--public-url needs a token: " + advice)
	case site.IsExposed():
		return fmt.Errorf("--addr %s is open to other computers, and so needs a token: %s", options.Addr, advice)
	}
	return nil
}
