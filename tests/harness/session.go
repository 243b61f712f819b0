package harness

import (
	"bytes"
	"context"
	"encoding/json/jsontext"
	"encoding/json/v2"
	"os/exec"
	"strings"
	"testing"

	"github.com/mark3labs/mcp-go/client"
	"github.com/mark3labs/mcp-go/client/transport"
	"github.com/mark3labs/mcp-go/mcp"
	"github.com/santhosh-tekuri/jsonschema/v6"
	"github.com/stretchr/testify/require"
)

// The transports, as --transport names them, and a protocol revision of each era.
const (
	Stdio  = "stdio"
	SSE    = "sse"
	HTTP   = "http"
	Legacy = "2025-11-25"
	Modern = "2026-07-28"
)

// Route is one way to reach a server.
type Route struct {
	Transport, Protocol string
	// Token is sent over the network. Connect also gives it to the server that it starts.
	Token string
}

// RunOnEachRoute runs a subtest for every transport in both eras.
func RunOnEachRoute(t *testing.T, test func(*testing.T, Route)) {
	for _, name := range []string{Stdio, SSE, HTTP} {
		for _, protocol := range []string{Legacy, Modern} {
			t.Run(name+"/"+protocol, func(t *testing.T) { test(t, Route{Transport: name, Protocol: protocol}) })
		}
	}
}

// Session is an initialized client. Close ends it early, and a stdio server with it.
type Session struct {
	*client.Client
	Info *mcp.InitializeResult

	t             testing.TB
	outputSchemas map[string]*jsonschema.Schema
}

// Connect starts the command as a server on the route's transport, and connects to it.
func (c Command) Connect(t testing.TB, route Route) *Session {
	t.Helper()
	if route.Transport != Stdio {
		if route.Token != "" {
			c = c.WithEnv("INVENTORY_MCP_TOKEN=" + route.Token)
		}
		return c.Listen(t, route.Transport).Connect(t, route)
	}
	var log outputBuffer
	cmd := c.With("--transport", Stdio).PrepareProcess(t)
	cmd.Stderr = &log
	t.Cleanup(func() { log.checkOutput(t) })
	session, err := openSession(t, route, transport.NewStdioWithOptions(cmd.Path, nil, nil,
		transport.WithCommandFunc(func(context.Context, string, []string, []string) (*exec.Cmd, error) { return cmd, nil })))
	require.NoError(t, err)
	return session
}

// Connect opens one more session with a listening server.
func (p *Process) Connect(t testing.TB, route Route) *Session {
	t.Helper()
	session, err := Dial(t, p.URL, route)
	require.NoError(t, err)
	return session
}

// Dial connects to the /sse or /mcp under baseURL, for a test that goes through a proxy or expects an error.
func Dial(t testing.TB, baseURL string, route Route) (*Session, error) {
	t.Helper()
	headers := map[string]string{}
	if route.Token != "" {
		headers["Authorization"] = "Bearer " + route.Token
	}
	var connection transport.Interface
	var err error
	if route.Transport == SSE {
		connection, err = transport.NewSSE(baseURL+"/sse", transport.WithHeaders(headers))
	} else {
		connection, err = transport.NewStreamableHTTP(baseURL+"/mcp", transport.WithHTTPHeaders(headers))
	}
	require.NoError(t, err)
	return openSession(t, route, connection)
}

func openSession(t testing.TB, route Route, connection transport.Interface) (*Session, error) {
	t.Helper()
	s := &Session{Client: client.NewClient(connection, client.WithDiscoverTimeout(Timeout)), t: t, outputSchemas: map[string]*jsonschema.Schema{}}
	t.Cleanup(func() { _ = s.Close() })
	if err := s.Start(t.Context()); err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(t.Context(), Timeout)
	defer cancel()
	var err error
	s.Info, err = s.Initialize(ctx, mcp.InitializeRequest{Params: mcp.InitializeParams{
		ProtocolVersion: route.Protocol,
		ClientInfo:      mcp.Implementation{Name: "harness", Version: "1"},
	}})
	if err == nil && route.Protocol != "" {
		require.Equal(t, route.Protocol, s.Info.ProtocolVersion)
	}
	return s, err
}

// WithTest returns a copy of the session that reports failures to t, for use in a subtest.
func (s *Session) WithTest(t testing.TB) *Session {
	clone := *s
	clone.t = t
	return &clone
}

// GetTools lists the server's tools.
func (s *Session) GetTools() []mcp.Tool {
	s.t.Helper()
	listed, err := s.ListTools(s.t.Context(), mcp.ListToolsRequest{})
	require.NoError(s.t, err)
	return listed.Tools
}

// TryCall calls a tool with JSON arguments and checks nothing.
func (s *Session) TryCall(tool, arguments string) (*mcp.CallToolResult, error) {
	ctx, cancel := context.WithTimeout(s.t.Context(), Timeout)
	defer cancel()
	return s.CallTool(ctx, mcp.CallToolRequest{Params: mcp.CallToolParams{Name: tool, Arguments: jsontext.Value(arguments)}})
}

// Call requires a result or an error result, and returns its JSON. The text and
// the structured content must agree, and fit the tool's output schema.
func (s *Session) Call(tool, arguments string) string {
	s.t.Helper()
	result, text := s.callForText(tool, arguments)
	require.False(s.t, result.IsError, "%s %s: %s", tool, arguments, text)
	require.JSONEq(s.t, text, string(result.RawStructuredContent))
	value, err := jsonschema.UnmarshalJSON(strings.NewReader(text))
	require.NoError(s.t, err)
	require.NoError(s.t, s.getOutputSchema(tool).Validate(value))
	return text
}

// CallExpectingError requires a tool error, and returns its message.
func (s *Session) CallExpectingError(tool, arguments string) string {
	s.t.Helper()
	result, text := s.callForText(tool, arguments)
	require.True(s.t, result.IsError, "%s %s: %s", tool, arguments, text)
	require.Nil(s.t, result.StructuredContent)
	return text
}

func (s *Session) callForText(tool, arguments string) (*mcp.CallToolResult, string) {
	s.t.Helper()
	result, err := s.TryCall(tool, arguments)
	require.NoError(s.t, err)
	require.Len(s.t, result.Content, 1)
	return result, mcp.GetTextFromContent(result.Content[0])
}

func (s *Session) getOutputSchema(name string) *jsonschema.Schema {
	s.t.Helper()
	if s.outputSchemas[name] == nil {
		for _, tool := range s.GetTools() {
			encoded, err := json.Marshal(tool.OutputSchema)
			require.NoError(s.t, err)
			document, err := jsonschema.UnmarshalJSON(bytes.NewReader(encoded))
			require.NoError(s.t, err)
			compiler := jsonschema.NewCompiler()
			require.NoError(s.t, compiler.AddResource("urn:output", document))
			s.outputSchemas[tool.Name], err = compiler.Compile("urn:output")
			require.NoError(s.t, err)
		}
	}
	return s.outputSchemas[name]
}
