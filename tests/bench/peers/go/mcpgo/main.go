// Command mcpgo is get_stock on plain mcp-go, which by default validates nothing.
package main

import (
	"context"
	"log"
	"os"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"

	"peers/peer"
)

func main() {
	inventory := peer.Load()
	mcpServer := server.NewMCPServer("peer", "1", server.WithToolCapabilities(false))
	tool := mcp.NewTool("get_stock", mcp.WithDescription("The stock of a product."),
		mcp.WithString("name", mcp.Required()), mcp.WithOutputSchema[peer.Stock]())
	mcpServer.AddTool(tool, func(_ context.Context, request mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		stock, err := inventory.Find(peer.Query{Name: request.GetString("name", "")})
		if err != nil {
			return mcp.NewToolResultError(err.Error()), nil
		}
		return mcp.NewToolResultStructuredOnly(stock), nil
	})

	var err error
	if os.Args[1] == "stdio" {
		err = server.ServeStdio(mcpServer)
	} else {
		err = peer.Listen(server.NewStreamableHTTPServer(mcpServer))
	}
	if err != nil {
		log.Fatal(err)
	}
}
