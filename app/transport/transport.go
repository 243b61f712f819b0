// Package transport serves an MCP server over stdio, SSE or Streamable HTTP,
// with authentication and limits. It is not part of the classroom reading path.
package transport

import (
	"context"
	"fmt"
	"os"
	"os/signal"
	"runtime"
	"syscall"
	"time"

	"github.com/mark3labs/mcp-go/server"
)

const (
	maxMessageBytes = 1 << 20
	messageTooLarge = "The message is over the limit of 1 MiB"
	// shutdownTimeout is how long active calls may delay an exit.
	shutdownTimeout = 2 * time.Second
	// Go collects garbage when the heap has doubled, which is very often for a small heap. An unused
	// allocation lowers that frequency and, unlike a higher GOGC, barely affects a large heap.
	ballastBytes = 16 << 20
)

// Options configures Serve. Under stdio, only Transport applies.
type Options struct {
	// Transport is "stdio", "sse" or "http". The last two both serve /sse and
	// /mcp, and differ in which address the log announces.
	Transport string
	Addr      string
	// PublicURL is where a proxy in front makes the server reachable. It may have a path.
	PublicURL string
	// Authenticate checks every request. Nil serves this computer without a token.
	Authenticate Authenticator
	// RequireToken refuses to start without Authenticate, on loopback too.
	RequireToken bool
	// RequestsPerSecond limits each principal. Zero means no limit.
	RequestsPerSecond int
}

// Serve answers clients until ctx ends or, under stdio, the input does.
// Either is a clean end, and returns nil.
func Serve(ctx context.Context, mcpServer *server.MCPServer, options Options) error {
	defer runtime.KeepAlive(make([]byte, ballastBytes))
	switch options.Transport {
	case "stdio":
		signal.Ignore(syscall.SIGPIPE) // A closed pipe must not end the process before deferred calls run.
		// Text that a tool prints would corrupt the protocol, so it goes to standard error.
		protocolOutput := os.Stdout
		os.Stdout = os.Stderr
		return ServeStdio(ctx, mcpServer, os.Stdin, protocolOutput)
	case "sse", "http":
		return serveNetwork(ctx, mcpServer, options)
	}
	return fmt.Errorf("unknown transport %q: use stdio, sse or http", options.Transport)
}
