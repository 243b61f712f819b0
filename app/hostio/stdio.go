// Package hostio is what the client and the agent share: starting a server, reading typed arguments and printing results.
package hostio

import (
	"context"
	"fmt"
	"log/slog"
	"os"
	"os/exec"
	"time"

	"github.com/mark3labs/mcp-go/client"
	"github.com/mark3labs/mcp-go/client/transport"
	"github.com/mark3labs/mcp-go/mcp"
)

// NewStdioTransport returns a transport that starts command, or the classroom server if command is empty.
func NewStdioTransport(command []string) transport.Interface {
	if len(command) == 0 {
		// An import path, unlike ./app/server, works from any directory of the checkout.
		command = []string{"go", "run", "inventory-mcp/app/server", "--transport", "stdio"}
	}
	return transport.NewStdioWithOptions(command[0], nil, command[1:],
		transport.WithCommandLogger(slog.New(slog.DiscardHandler)), transport.WithCommandFunc(newServerCommand))
}

// newServerCommand passes on the standard error of the server, so that the user sees why it did not start.
func newServerCommand(ctx context.Context, name string, _, args []string) (*exec.Cmd, error) {
	cmd := exec.CommandContext(ctx, name, args...) //nolint:gosec // Running the user's command is the purpose.
	cmd.Stderr = os.Stderr
	return cmd, nil
}

// GetStdioOptions returns the client options for a server that NewStdioTransport starts with command.
func GetStdioOptions(command []string) []client.ClientOption {
	if len(command) > 0 {
		return nil
	}
	return []client.ClientOption{client.WithDiscoverTimeout(10 * time.Minute)} // The first run compiles the server.
}

// StartSession opens the transport, and agrees on a protocol revision. An empty protocol means the newest.
// command is the server's command, if the user gave one.
func StartSession(ctx context.Context, session *client.Client, clientName, protocol string, command []string) (*mcp.InitializeResult, error) {
	if len(command) > 0 {
		// This only warns, because a server that is still compiling cannot be distinguished from one that listens on a port.
		defer time.AfterFunc(5*time.Second, func() {
			fmt.Fprintf(os.Stderr, "Still waiting for %s to answer on stdio. If it needs --transport stdio, press Ctrl+C and add that\n", command[0])
		}).Stop()
	}
	if err := session.Start(ctx); err != nil {
		return nil, err
	}
	server, err := session.Initialize(ctx, mcp.InitializeRequest{Params: mcp.InitializeParams{
		ProtocolVersion: protocol, ClientInfo: mcp.Implementation{Name: clientName, Version: "0.1.0"},
	}})
	if err != nil {
		_ = session.Close() // The error from Initialize is the cause.
	}
	return server, err
}
