// Command server is the classroom MCP server: two read-only tools over a JSON file.
package main

import (
	"cmp"
	"context"
	"flag"
	"fmt"
	"os"
	"os/signal"
	"syscall"
	"time"

	"github.com/mark3labs/mcp-go/server"

	"inventory-mcp/app/services"
	"inventory-mcp/app/tools"
	"inventory-mcp/app/transport"
	"inventory-mcp/data"
)

func main() {
	if err := runServer(); err != nil {
		fmt.Fprintln(os.Stderr, "server:", err)
		os.Exit(1)
	}
}

func runServer() error {
	var options transport.Options
	flag.StringVar(&options.Transport, "transport", "sse", "sse, stdio or http")
	flag.StringVar(&options.Addr, "addr", "127.0.0.1:8000", "the `HOST:PORT` to listen on, for sse and http")
	flag.StringVar(&options.PublicURL, "public-url", "", "the `URL` of a proxy in front (needs INVENTORY_MCP_TOKEN)")
	path := flag.String("inventory", "", "a JSON `FILE` of products (default: data/inventory.json)")
	if flag.Parse(); flag.NArg() > 0 {
		return fmt.Errorf("unexpected argument %q: see --help", flag.Arg(0))
	}
	options.Authenticate = transport.NewStaticAuthenticator(os.Getenv("INVENTORY_MCP_TOKEN"), transport.Principal{Name: "class", Scope: "read"})

	inventory, err := loadInventory(cmp.Or(*path, data.FindInventoryFile()))
	if err != nil {
		return err
	}
	// "false" tells clients that the list of tools never changes while the server runs.
	mcpServer := server.NewMCPServer("inventory-mcp", "0.1.0", server.WithToolCapabilities(false))
	mcpServer.AddTools(
		tools.GetProduct(inventory),
		tools.GetStock(inventory),
		// A new tool is one more line here.
	)

	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	return transport.Serve(ctx, mcpServer, options)
}

// loadInventory follows the edits to the file at path. With no path, it uses the sample that is built into the program.
func loadInventory(path string) (tools.Inventory, error) {
	if path == "" {
		return services.ParseInventory(data.Inventory)
	}
	return services.OpenFile(path, time.Now)
}
