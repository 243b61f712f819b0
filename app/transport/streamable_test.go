package transport

import (
	"context"
	"testing"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/stretchr/testify/assert"
)

func TestProgressIsStreamedAheadOfItsReply(t *testing.T) {
	n := newHTTPFixture(t, Options{})
	n.AddTool(mcp.NewTool("work"), func(ctx context.Context, request mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		progress := map[string]any{"progressToken": request.Params.Meta.ProgressToken, "progress": 1}
		return mcp.NewToolResultText("done"), n.SendNotificationToClient(ctx, "notifications/progress", progress)
	})
	events := n.sendRequest("/mcp", "ana", `{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"work","_meta":{"progressToken":7}}}`)
	assert.Contains(t, events.readEventData(), `"progressToken":7`)
	assert.Contains(t, events.readEventData(), "done")
}

func TestAListenerIsAcknowledgedOverHTTP(t *testing.T) {
	events := newHTTPFixture(t, Options{}).sendRequest("/mcp", "ana",
		`{"jsonrpc":"2.0","id":1,"method":"subscriptions/listen","params":{"notifications":{"toolsListChanged":true},`+
			`"_meta":{"io.modelcontextprotocol/protocolVersion":"2026-07-28","io.modelcontextprotocol/clientCapabilities":{}}}}`,
		"Mcp-Protocol-Version: 2026-07-28", "Mcp-Method: subscriptions/listen")
	assert.Contains(t, events.readEventData(), "notifications/subscriptions/acknowledged")
}
