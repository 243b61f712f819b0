package transport

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json/jsontext"
	"encoding/json/v2"
	"fmt"
	"io"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// testServer is a server with the tools "who", "wait" and "panic".
type testServer struct {
	*server.MCPServer
	callStarted chan struct{} // receives once for each call of wait
	finishCall  chan struct{} // lets one call of wait end
}

func newTestServer() *testServer {
	p := &testServer{server.NewMCPServer("probe", "1", server.WithToolCapabilities(false)), make(chan struct{}, 1000), make(chan struct{})}
	p.AddTool(mcp.NewTool("who"), func(ctx context.Context, _ mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		principal, _ := GetPrincipal(ctx)
		return mcp.NewToolResultText(principal.Name + " may " + principal.Scope), nil
	})
	p.AddTool(mcp.NewTool("wait"), func(ctx context.Context, _ mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		p.callStarted <- struct{}{}
		select {
		case <-p.finishCall:
			return mcp.NewToolResultText("released"), nil
		case <-ctx.Done():
			return mcp.NewToolResultText("cancelled"), nil
		}
	})
	p.AddTool(mcp.NewTool("panic"), func(context.Context, mcp.CallToolRequest) (*mcp.CallToolResult, error) { panic("secret") })
	return p
}

func formatCall(id int, tool string) string {
	return fmt.Sprintf(`{"jsonrpc":"2.0","id":%d,"method":"tools/call","params":{"name":%q}}`+"\n", id, tool)
}

const (
	ping               = `{"jsonrpc":"2.0","id":"p","method":"ping"}`
	pong               = `{"jsonrpc":"2.0","id":"p","result":{}}`
	cancelFirstRequest = `{"jsonrpc":"2.0","method":"notifications/cancelled","params":{"requestId":1}}`
)

func serveInput(t *testing.T, input string) []string {
	var output bytes.Buffer
	require.NoError(t, ServeStdio(t.Context(), newTestServer().MCPServer, strings.NewReader(input), &output))
	return strings.Split(strings.TrimSpace(output.String()), "\n")
}

func TestStdioContinuesAfterAnInvalidLine(t *testing.T) {
	for invalidLine, expected := range map[string]string{
		"garbage \xff":                            `"code":-32700`,
		strings.Repeat("x", maxMessageBytes+1):    messageTooLarge,
		strings.Repeat("x", 3*maxMessageBytes):    messageTooLarge,
		strings.TrimSpace(formatCall(1, "panic")): `"id":1,"error":{"code":-32603,"message":"internal_error`,
	} {
		output := strings.Join(serveInput(t, invalidLine+"\n"+ping), "\n")
		assert.Equal(t, 1, strings.Count(output, "\n"))
		assert.Contains(t, output, expected)
		assert.Contains(t, output, pong)
		assert.NotContains(t, output, "secret")
	}
}

func TestStdioReadsLinesAsShellsSendThem(t *testing.T) {
	largestMessage := ping + strings.Repeat(" ", maxMessageBytes-len(ping))
	assert.Equal(t, []string{pong}, serveInput(t, "\ufeff"+ping+"\r\n\r\n"))
	assert.Equal(t, []string{pong}, serveInput(t, largestMessage+"\r\n"))
}

func TestStdioAcknowledgesAListenBeforeEndingIt(t *testing.T) {
	output := serveInput(t, `{"jsonrpc":"2.0","id":1,"method":"subscriptions/listen","params":{"notifications":{"toolsListChanged":true},`+
		`"_meta":{"io.modelcontextprotocol/protocolVersion":"2026-07-28","io.modelcontextprotocol/clientCapabilities":{}}}}`)
	require.Len(t, output, 2)
	assert.Contains(t, output[0], "notifications/subscriptions/acknowledged")
	assert.Contains(t, output[1], `"id":1,"result"`)
}

func TestSlowCallBlocksNeitherPingNorCancellation(t *testing.T) {
	in, client := io.Pipe()
	replies, out := io.Pipe()
	serveError := make(chan error)
	go func() { serveError <- ServeStdio(t.Context(), newTestServer().MCPServer, in, out) }()
	lines := bufio.NewScanner(replies)
	roundTrip := func(message string) string {
		_, err := io.WriteString(client, message+"\n")
		require.NoError(t, err)
		require.True(t, lines.Scan())
		return lines.Text()
	}

	assert.JSONEq(t, pong, roundTrip(formatCall(1, "wait")+ping))
	assert.JSONEq(t, pong, roundTrip(cancelFirstRequest+"\n"+ping))
	require.NoError(t, client.Close())
	go func() { _ = out.CloseWithError(<-serveError) }()
	assert.False(t, lines.Scan(), "a cancelled call gets no response")
	assert.NoError(t, lines.Err())
}

func TestEachBurstIsAnsweredWhileTheInputStaysOpen(t *testing.T) {
	in, client := io.Pipe()
	replies, out := io.Pipe()
	serveError := make(chan error)
	go func() { serveError <- ServeStdio(t.Context(), newTestServer().MCPServer, in, out) }()
	decoder := jsontext.NewDecoder(replies)
	for size := 1; size < 10*backlogThreshold; size++ {
		var burst strings.Builder
		var sent, answered []int
		for id := range size {
			burst.WriteString(formatCall(id, "who"))
			sent = append(sent, id)
		}
		_, err := io.WriteString(client, burst.String())
		require.NoError(t, err)
		for range size {
			var response struct{ ID int }
			require.NoError(t, json.UnmarshalDecode(decoder, &response, json.MatchCaseInsensitiveNames(true)))
			answered = append(answered, response.ID)
		}
		require.ElementsMatch(t, sent, answered)
	}
	require.NoError(t, client.Close())
	assert.NoError(t, <-serveError)
}

func TestSlowCallsInABacklogDelayNoOtherResponse(t *testing.T) {
	const callCount, slowCallInterval = 400, 50
	p := newTestServer()
	var input strings.Builder
	for id := range callCount {
		tool := "who"
		if id%slowCallInterval == 0 {
			tool = "wait"
		}
		input.WriteString(formatCall(id, tool))
	}
	replies, out := io.Pipe()
	serveError := make(chan error)
	go func() { serveError <- ServeStdio(t.Context(), p.MCPServer, strings.NewReader(input.String()), out) }()
	lines := bufio.NewScanner(replies)
	for range callCount - callCount/slowCallInterval {
		require.True(t, lines.Scan())
		require.Contains(t, lines.Text(), " may ")
	}
	for range callCount / slowCallInterval {
		p.finishCall <- struct{}{}
		require.True(t, lines.Scan())
		require.Contains(t, lines.Text(), "released")
	}
	assert.NoError(t, <-serveError)
}

// countingReader returns one line for each read.
type countingReader struct {
	lines int
	read  atomic.Int64
}

func (c *countingReader) Read(p []byte) (int, error) {
	if int(c.read.Load()) == c.lines {
		return 0, io.EOF
	}
	return copy(p, formatCall(int(c.read.Add(1)), "wait")), nil
}

func TestSlowCallsPauseReadingAndFinishAfterEOF(t *testing.T) {
	p, input := newTestServer(), &countingReader{lines: maxActiveCalls + 10}
	var output bytes.Buffer
	serveError := make(chan error)
	go func() { serveError <- ServeStdio(t.Context(), p.MCPServer, input, &output) }()
	for range maxActiveCalls {
		<-p.callStarted
	}
	assert.LessOrEqual(t, int(input.read.Load()), maxActiveCalls+1)
	for range input.lines {
		p.finishCall <- struct{}{}
	}
	require.NoError(t, <-serveError)
	assert.Equal(t, input.lines, strings.Count(output.String(), "released"))
}

func TestShutdownCancelsCallsInFlight(t *testing.T) {
	ctx, stop := context.WithCancel(t.Context())
	p := newTestServer()
	go func() { <-p.callStarted; stop() }()
	var output bytes.Buffer
	require.NoError(t, ServeStdio(ctx, p.MCPServer, strings.NewReader(formatCall(1, "wait")), &output))
	assert.Contains(t, output.String(), "cancelled")
}

func TestFlattenResponseKeepsTheJSON(t *testing.T) {
	modern := mcp.NewToolResultText("<é>")
	modern.RawStructuredContent = []byte(`{"a":1}`)
	modern.SetResultType(mcp.ResultTypeComplete)
	modern.EnsureResultMeta().SetServerInfo(mcp.Implementation{Name: "probe"})
	for _, result := range []*mcp.CallToolResult{modern, mcp.NewToolResultError("no"), mcp.NewToolResultStructuredOnly([]int{1}), {}} {
		response := mcp.NewJSONRPCResultResponse(mcp.NewRequestId("7"), result)
		expected, err := json.Marshal(response, encodeOptions)
		require.NoError(t, err)
		actual, err := json.Marshal(flattenResponse(response), encodeOptions)
		require.NoError(t, err)
		assert.JSONEq(t, string(expected), string(actual))
	}
}
