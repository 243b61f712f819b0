package mcp

import (
	"bufio"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"inventory-mcp/tests/harness"
)

const listTools = `{"jsonrpc":"2.0","id":1,"method":"tools/list"}`

type httpResponse struct {
	status int
	header http.Header
	body   string
}

// postMessage sends what "curl -d" does: a form's content type, no Accept and no session.
func postMessage(t *testing.T, url, token, body string, headers ...string) httpResponse {
	request, err := http.NewRequestWithContext(t.Context(), http.MethodPost, url, strings.NewReader(body))
	require.NoError(t, err)
	request.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	for _, header := range headers {
		name, value, _ := strings.Cut(header, ": ")
		request.Header.Set(name, value)
	}
	if token != "" {
		request.Header.Set("Authorization", "Bearer "+token)
	}
	response, err := http.DefaultClient.Do(request)
	require.NoError(t, err)
	defer response.Body.Close()
	text, err := io.ReadAll(response.Body)
	require.NoError(t, err)
	return httpResponse{response.StatusCode, response.Header, string(text)}
}

func openStream(t *testing.T, url, token string) io.Reader {
	request, err := http.NewRequestWithContext(t.Context(), http.MethodGet, url+"/sse", nil)
	require.NoError(t, err)
	request.Header.Set("Authorization", "Bearer "+token)
	stream, err := (&http.Client{Timeout: harness.Timeout}).Do(request) //nolint:bodyclose // closed when the test ends
	require.NoError(t, err)
	t.Cleanup(func() { _ = stream.Body.Close() })
	require.Equal(t, http.StatusOK, stream.StatusCode)
	return stream.Body
}

// readLedgerFiles returns the content of the ledger and of the files beside it.
func (l testLedger) readLedgerFiles() string {
	files, err := filepath.Glob(l.path + "*")
	require.NoError(l.t, err)
	var all strings.Builder
	for _, file := range files {
		content, err := os.ReadFile(file)
		require.NoError(l.t, err)
		all.Write(content)
	}
	return all.String()
}

func TestATokenIsShownOnceAndItsNameHoldsUntilRevoked(t *testing.T) {
	l := newBakeryLedger(t)
	secret := l.createToken("till", "propose")
	assert.NotContains(t, l.readLedgerFiles(), secret)
	listed := l.runCommand("token", "list") + l.runCommand("token", "list", "--json")
	assert.Regexp(t, `till +propose`, listed)
	assert.NotContains(t, listed, secret)

	for cause, args := range map[string][]string{
		"already has a token": {"create", " till "},
		"must not be empty":   {"create", " "},
		"choose another":      {"create", "stdio"},
		"read or propose":     {"create", "other", "--scope", "admin"},
		"no live token":       {"revoke", "other"},
	} {
		result := l.newCommand("token").With(args...).Run(t)
		assert.NotZero(t, result.Code)
		assert.Contains(t, result.Stderr, cause)
	}
	l.runCommand("token", "revoke", "till")
	assert.NotEqual(t, secret, l.createToken("till", "read"))
}

func TestAReadTokenNeitherSeesNorCallsTheProposingTools(t *testing.T) {
	l := newBakeryLedger(t)
	reader, proposer := l.createToken("reader", "read"), l.createToken("proposer", "propose")
	for toolset, tool := range map[string]string{"en": "propose_order", "es": "registrar_merma"} {
		server := l.newServeCommand("--allow-proposals", "--toolset", toolset).WithEnv("INVENTORY_MCP_TOKEN=from-env").Listen(t, harness.HTTP)
		for _, transport := range []string{harness.SSE, harness.HTTP} {
			for _, protocol := range []string{harness.Legacy, harness.Modern} {
				for token, mayPropose := range map[string]bool{reader: false, "from-env": false, proposer: true} {
					session := server.Connect(t, harness.Route{Transport: transport, Protocol: protocol, Token: token})
					_, err := session.TryCall(tool, examples[toolset][tool])
					if mayPropose {
						require.NoError(t, err)
						assert.Len(t, session.GetTools(), len(examples[toolset]))
					} else {
						require.ErrorContains(t, err, "not found")
						assert.Len(t, session.GetTools(), len(examples[toolset])-len(proposingTools[toolset]))
					}
				}
			}
		}
		require.Zero(t, server.Stop())
	}
	refused := l.listCalls("--client", "reader")
	require.Len(t, refused, 8)
	for _, call := range refused {
		assert.Equal(t, "outside_scope", call.Reason)
	}
}

func TestABarePostNeedsOnlyAToken(t *testing.T) {
	l := newBakeryLedger(t)
	token := l.createToken("curl", "read")
	server := l.newServeCommand().Listen(t, harness.HTTP)
	assert.Contains(t, postMessage(t, server.URL+"/mcp", token, listTools).body, "plan_orders")
	assert.Contains(t, postMessage(t, server.URL+"/mcp", token, `{"jsonrpc":"2.0","id":1,"method":"initialize"}`).body, "instructions")

	for _, path := range []string{"/mcp", "/sse", "/message"} {
		for invalidToken, challenge := range map[string]string{"": `Bearer realm="inventory-mcp"`, token + "x": `Bearer realm="inventory-mcp", error="invalid_token"`} {
			response := postMessage(t, server.URL+path, invalidToken, listTools)
			assert.Equal(t, http.StatusUnauthorized, response.status)
			assert.Equal(t, challenge, response.header.Get("WWW-Authenticate"))
		}
	}
	assert.NotContains(t, server.GetLog(), token)
}

func TestRevocationClosesOnlyTheTokensStreams(t *testing.T) {
	l := newBakeryLedger(t)
	revokedToken := l.createToken("leaked", "read")
	server := l.newServeCommand().Listen(t, harness.SSE)
	later := l.createToken("made while serving", "read")

	stream := openStream(t, server.URL, revokedToken)
	other := server.Connect(t, harness.Route{Transport: harness.SSE, Token: later})

	l.runCommand("token", "revoke", "leaked")
	assert.Equal(t, http.StatusUnauthorized, postMessage(t, server.URL+"/mcp", revokedToken, listTools).status)
	_, err := io.ReadAll(stream)
	require.NoError(t, err, "the server ends the stream")
	other.Call("get_stock", `{"name":"H25"}`)

	l.runCommand("token", "revoke", "made while serving")
	assert.Equal(t, http.StatusUnauthorized, postMessage(t, server.URL+"/mcp", "", listTools).status, "with no token left, the server stays shut")
}

// Official clients name the revision in a header here too, but send none of Streamable HTTP's other headers.
func TestAModernCallOverSSENeedsNoMethodHeader(t *testing.T) {
	server := harness.NewProgramCommand("serve", "--demo").WithEnv("INVENTORY_MCP_TOKEN=secret").Listen(t, harness.SSE)
	events := bufio.NewScanner(openStream(t, server.URL, "secret"))
	readEventData := func() string {
		for events.Scan() {
			if data, found := strings.CutPrefix(events.Text(), "data: "); found {
				return data
			}
		}
		return ""
	}
	postMessage(t, server.URL+readEventData(), "secret", `{"jsonrpc":"2.0","id":1,"method":"tools/list","params":{"_meta":{
		"io.modelcontextprotocol/protocolVersion":"2026-07-28","io.modelcontextprotocol/clientCapabilities":{}}}}`,
		"MCP-Protocol-Version: "+harness.Modern)
	assert.Contains(t, readEventData(), "get_stock")
}

func TestRateLimitAppliesToEachToken(t *testing.T) {
	l := newBakeryLedger(t)
	busyToken, idleToken := l.createToken("greedy", "read"), l.createToken("modest", "read")
	url := l.newServeCommand("--rate-limit", "2").Listen(t, harness.HTTP).URL + "/mcp"
	last := postMessage(t, url, busyToken, listTools)
	for attemptCount := 0; last.status == http.StatusOK && attemptCount < 100; attemptCount++ {
		last = postMessage(t, url, busyToken, listTools)
	}
	assert.Equal(t, http.StatusTooManyRequests, last.status)
	assert.Equal(t, "1", last.header.Get("Retry-After"))
	assert.Equal(t, http.StatusOK, postMessage(t, url, idleToken, listTools).status)
}
