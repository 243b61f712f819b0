package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/url"
	"strings"

	"inventory-mcp/app/hostio"

	"github.com/mark3labs/mcp-go/client"
	"github.com/mark3labs/mcp-go/client/transport"
	"github.com/mark3labs/mcp-go/mcp"
)

// connectionOptions says which server to reach, and how.
type connectionOptions struct {
	transport, url, protocol, token string
	command                         []string
	trace                           bool
}

// connectToServer opens the transport, and agrees on a protocol revision with the server.
func connectToServer(ctx context.Context, options connectionOptions) (*client.Client, *mcp.InitializeResult, error) {
	if err := options.applyDefaults(); err != nil {
		return nil, nil, err
	}
	connection, err := options.newTransport()
	if err != nil {
		return nil, nil, err
	}
	if options.trace {
		connection = tracingTransport{connection}
	}
	var clientOptions []client.ClientOption
	if options.transport == "stdio" {
		clientOptions = hostio.GetStdioOptions(options.command)
	}
	session := client.NewClient(connection, clientOptions...)
	server, err := hostio.StartSession(ctx, session, "inventory-client", options.protocol, options.command)
	if err != nil {
		return nil, nil, options.describeConnectError(err)
	}
	return session, server, nil
}

// applyDefaults fills in the defaults, and refuses flags that contradict each other.
func (options *connectionOptions) applyDefaults() error {
	impliedTransport := "stdio"
	if strings.HasSuffix(strings.TrimSuffix(options.url, "/"), "/sse") {
		impliedTransport = "sse"
	} else if options.url != "" {
		impliedTransport = "http"
	}
	options.transport = cmp.Or(options.transport, impliedTransport)
	switch {
	case options.protocol != "" && !mcp.IsValidProtocolVersion(options.protocol):
		return fmt.Errorf("unknown protocol revision %q: use one of %s", options.protocol, strings.Join(mcp.ValidProtocolVersions, ", "))
	case options.transport == "stdio" && options.url != "":
		return errors.New("--url needs --transport sse or http")
	case options.transport == "stdio":
		return nil
	case options.transport != "sse" && options.transport != "http":
		return fmt.Errorf("unknown transport %q: use stdio, sse or http", options.transport)
	case len(options.command) > 0:
		return errors.New("a command after -- needs --transport stdio")
	}
	address, err := url.Parse(cmp.Or(options.url, "http://127.0.0.1:8000"))
	if err != nil || address.Host == "" || address.Scheme != "http" && address.Scheme != "https" {
		return fmt.Errorf("--url must look like http://127.0.0.1:8000/mcp, not %q", options.url)
	}
	if strings.Trim(address.Path, "/") == "" {
		address.Path = map[string]string{"sse": "/sse", "http": "/mcp"}[options.transport]
	}
	options.url = address.String()
	return nil
}

func (options *connectionOptions) newTransport() (transport.Interface, error) {
	headers := map[string]string{}
	if token := strings.TrimSpace(options.token); token != "" {
		headers["Authorization"] = "Bearer " + token
	}
	discardLogger := slog.New(slog.DiscardHandler) // failures come back as errors too
	switch options.transport {
	case "sse":
		return transport.NewSSE(options.url, transport.WithHeaders(headers), transport.WithSSELogger(discardLogger))
	case "http":
		return transport.NewStreamableHTTP(options.url, transport.WithHTTPHeaders(headers), transport.WithHTTPLogger(discardLogger))
	}
	return hostio.NewStdioTransport(options.command), nil
}

// describeConnectError adds advice to a connection error.
func (options *connectionOptions) describeConnectError(err error) error {
	dial, isNetwork := errors.AsType[*net.OpError](err)
	switch {
	case isNetwork && dial.Op == "dial":
		start := "go run ./app/server --transport " + options.transport
		if address, ok := dial.Addr.(*net.TCPAddr); ok && address.IP.IsLoopback() && address.Port != 8000 {
			start += " --addr " + address.String()
		}
		return fmt.Errorf("nothing answers at %s (%w)\nStart the server in another terminal:\n\n    %s", options.url, dial.Err, start)
	case errors.Is(err, transport.ErrAuthorizationRequired):
		return fmt.Errorf("%s requires a valid token: set INVENTORY_MCP_TOKEN", options.url)
	case options.transport != "stdio":
		return fmt.Errorf("cannot speak %s with %s: %w", options.transport, options.url, err)
	case len(options.command) == 0 && errors.Is(err, transport.ErrTransportClosed):
		return errors.New("the server did not start, for the reason above. It is built from app/server, in the checkout that you are in")
	case len(options.command) == 0:
		return fmt.Errorf("cannot start the server with go run: %w", err)
	}
	return fmt.Errorf("%s did not answer as a stdio MCP server: %w", options.command[0], err)
}
