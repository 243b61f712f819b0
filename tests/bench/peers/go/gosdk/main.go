// Command gosdk is get_stock on the official Go SDK.
package main

import (
	"context"
	"log"
	"net/http"
	"os"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"peers/peer"
)

func main() {
	inventory := peer.Load()
	server := mcp.NewServer(&mcp.Implementation{Name: "peer", Version: "1"}, nil)
	mcp.AddTool(server, &mcp.Tool{Name: "get_stock", Description: "The stock of a product."},
		func(_ context.Context, _ *mcp.CallToolRequest, query peer.Query) (*mcp.CallToolResult, peer.Stock, error) {
			stock, err := inventory.Find(query)
			return nil, stock, err
		})

	var err error
	if os.Args[1] == "stdio" {
		err = server.Run(context.Background(), &mcp.StdioTransport{})
	} else {
		// Sessions are the faster way, in the revisions that have them.
		options := &mcp.StreamableHTTPOptions{JSONResponse: true, Stateless: os.Args[2] > "2026"}
		err = peer.Listen(mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return server }, options))
	}
	if err != nil {
		log.Fatal(err)
	}
}
