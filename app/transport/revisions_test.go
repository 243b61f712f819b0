package transport

import (
	"bytes"
	"context"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const (
	initialized    = `{"jsonrpc":"2.0","method":"notifications/initialized"}`
	batch          = `[` + ping + `,` + initialized + `,{"jsonrpc":"2.0","id":2,"method":"ping"}]`
	batchResponse  = `[` + pong + `,{"jsonrpc":"2.0","id":2,"result":{}}]`
	invalidRequest = `"code":-32600`
)

func formatInitialize(protocolVersion string) string {
	return fmt.Sprintf(`{"jsonrpc":"2.0","id":0,"method":"initialize","params":{"protocolVersion":%q}}`+"\n", protocolVersion)
}

func TestPublicURLMayNameAnEndpoint(t *testing.T) {
	for _, publicURL := range []string{"https://shop.example/stock/mcp", "https://shop.example/stock/sse"} {
		n := newHTTPFixture(t, Options{PublicURL: publicURL})
		assert.JSONEq(t, pong, n.sendRequest("/stock/mcp", "ana", ping, "Host: shop.example").readRemainder())
		stream := n.sendRequest("/stock/sse", "ana", "", "Host: shop.example")
		n.sendRequest(stream.readEventData(), "ana", ping, "Host: shop.example")
		assert.JSONEq(t, pong, stream.readEventData())
	}
}

func TestCancellationOverHTTPAppliesOnlyToItsOwnSession(t *testing.T) {
	n := newHTTPFixture(t, Options{})
	openSession := func() string {
		id := n.sendRequest("/mcp", "ana", formatInitialize("2025-11-25")).header.Get(sessionIDHeader)
		require.NotEmpty(t, id)
		return sessionIDHeader + ": " + id
	}
	first, second := openSession(), openSession()
	var firstCall, secondCall sync.WaitGroup
	firstCall.Go(func() {
		response := n.sendRequest("/mcp", "ana", formatCall(1, "wait"), first)
		assert.Equal(t, "text/event-stream", response.header.Get("Content-Type"))
		assert.Empty(t, response.readRemainder())
	})
	secondCall.Go(func() {
		assert.Contains(t, n.sendRequest("/mcp", "ana", formatCall(1, "wait"), second).readRemainder(), "released")
	})
	<-n.callStarted
	<-n.callStarted
	n.sendRequest("/mcp", "bo", cancelFirstRequest, second)
	assert.Equal(t, http.StatusAccepted, n.sendRequest("/mcp", "ana", cancelFirstRequest, first).status)
	firstCall.Wait()
	close(n.finishCall)
	secondCall.Wait()
}

func TestBatchOverStdioDependsOnTheRevision(t *testing.T) {
	assert.JSONEq(t, batchResponse, serveInput(t, formatInitialize("2025-03-26")+batch)[1])
	assert.Contains(t, serveInput(t, formatInitialize("2025-06-18")+batch)[1], invalidRequest)
	assert.Equal(t, []string{pong}, serveInput(t, "["+initialized+"]\n"+ping))
	for _, invalid := range []string{"[]", "[1]", "[[]]", `[{"params":{"_meta":{"io.modelcontextprotocol/protocolVersion":"2026-07-28"}}}]`, "[" + strings.Repeat(ping+",", maxBatchSize) + ping + "]"} {
		assert.Contains(t, serveInput(t, invalid)[0], invalidRequest)
	}
}

func TestBatchOverHTTPDependsOnTheRevision(t *testing.T) {
	n := newHTTPFixture(t, Options{})
	assert.JSONEq(t, batchResponse, n.sendRequest("/mcp", "ana", " "+batch).readRemainder())
	assert.Contains(t, n.sendRequest("/mcp", "ana", "["+formatCall(1, "who")+"]").readRemainder(), "ana may read")
	assert.Equal(t, http.StatusAccepted, n.sendRequest("/mcp", "ana", "["+initialized+"]").status)
	rejected := n.sendRequest("/mcp", "ana", batch, "Mcp-Protocol-Version: 2025-06-18")
	assert.Equal(t, http.StatusBadRequest, rejected.status)
	assert.Contains(t, rejected.readRemainder(), invalidRequest)

	stream := n.sendRequest("/sse", "ana", "")
	assert.Equal(t, http.StatusAccepted, n.sendRequest(stream.readEventData(), "ana", batch).status)
	assert.JSONEq(t, batchResponse, stream.readEventData())
}

func TestRateLimitCountsEachMessageOfABatch(t *testing.T) {
	assert.Equal(t, http.StatusTooManyRequests, newHTTPFixture(t, Options{RequestsPerSecond: 2}).sendRequest("/mcp", "ana", batch).status)
}

func TestUnknownCursorIsInvalidParams(t *testing.T) {
	const list, expected = `{"jsonrpc":"2.0","id":1,"method":"tools/list","params":{"cursor":"enp6"}}`, `"id":1,"error":{"code":-32602`
	assert.Contains(t, serveInput(t, list)[0], expected)
	n := newHTTPFixture(t, Options{})
	assert.Contains(t, n.sendRequest("/mcp", "ana", list).readRemainder(), expected)
	stream := n.sendRequest("/sse", "ana", "")
	n.sendRequest(stream.readEventData(), "ana", list)
	assert.Contains(t, stream.readEventData(), expected)
}

func TestBlockedCallIsCancelledAfterTheEndOfInput(t *testing.T) {
	defer func(original time.Duration) { drainTimeout = original }(drainTimeout)
	drainTimeout = time.Millisecond
	var output bytes.Buffer
	require.NoError(t, ServeStdio(t.Context(), newTestServer().MCPServer, strings.NewReader(formatCall(1, "wait")), &output))
	assert.Contains(t, output.String(), "cancelled")
}

func TestTextThatAToolPrintsGoesToStandardError(t *testing.T) {
	directory := t.TempDir()
	for name, stream := range map[string]**os.File{"stdin": &os.Stdin, "stdout": &os.Stdout, "stderr": &os.Stderr} {
		file, err := os.Create(filepath.Join(directory, name))
		require.NoError(t, err)
		original := *stream
		*stream = file
		t.Cleanup(func() { *stream, _ = original, file.Close() })
	}
	require.NoError(t, os.WriteFile(os.Stdin.Name(), []byte(formatCall(1, "print")), 0o600))
	mcpServer := newTestServer().MCPServer
	mcpServer.AddTool(mcp.NewTool("print"), func(context.Context, mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		fmt.Printf("debug")
		return mcp.NewToolResultText("done"), nil
	})
	require.NoError(t, Serve(t.Context(), mcpServer, Options{Transport: "stdio"}))
	for name, expected := range map[string]string{"stdout": `{"jsonrpc":"2.0","id":1,"result":{"content":[{"type":"text","text":"done"}]}}`, "stderr": "debug"} {
		actual, err := os.ReadFile(filepath.Join(directory, name))
		require.NoError(t, err)
		assert.Equal(t, expected, strings.TrimSpace(string(actual)))
	}
}
