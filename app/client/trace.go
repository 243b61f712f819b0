package main

import (
	"context"
	"encoding/json"
	"fmt"
	"os"

	"inventory-mcp/app/hostio"

	"github.com/mark3labs/mcp-go/client/transport"
	"github.com/mark3labs/mcp-go/mcp"
)

// tracingTransport shows each JSON-RPC message on standard error: --> is sent, <-- is received.
type tracingTransport struct{ transport.Interface }

func (t tracingTransport) SendRequest(ctx context.Context, request transport.JSONRPCRequest) (*transport.JSONRPCResponse, error) {
	printMessage("-->", request)
	response, err := t.Interface.SendRequest(ctx, request)
	if err == nil {
		printMessage("<--", response)
	}
	return response, err
}

func (t tracingTransport) SendNotification(ctx context.Context, notification mcp.JSONRPCNotification) error {
	printMessage("-->", notification)
	return t.Interface.SendNotification(ctx, notification)
}

func (t tracingTransport) SetNotificationHandler(handle func(mcp.JSONRPCNotification)) {
	t.Interface.SetNotificationHandler(func(notification mcp.JSONRPCNotification) {
		printMessage("<--", notification)
		handle(notification)
	})
}

// SetProtocolVersion passes on the agreed revision, which HTTP sends as a header.
func (t tracingTransport) SetProtocolVersion(version string) {
	if httpConnection, ok := t.Interface.(transport.HTTPConnection); ok {
		httpConnection.SetProtocolVersion(version)
	}
}

func printMessage(arrow string, message any) {
	if encoded, err := json.Marshal(message); err == nil {
		fmt.Fprintln(os.Stderr, arrow, hostio.ReplaceControlChars(string(encoded)))
	}
}
