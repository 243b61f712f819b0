package interop

import (
	"bytes"
	"encoding/json/jsontext"
	"encoding/json/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"inventory-mcp/tests/harness"
)

// encodePlan is what a script in .ci/clients reads, and report is what it prints.
type plan struct {
	Transport string   `json:"transport"`
	Command   []string `json:"command"`
	URL       string   `json:"url"`
	Token     string   `json:"token"`
	Calls     []call   `json:"calls"`
	Resource  string   `json:"resource"`
	Prompt    prompt   `json:"prompt"`
}

type report struct {
	Protocol, Resource, Prompt string
	Tools                      []string
	Replies                    []reply
}

type reply struct {
	Text, Rejected string
	IsError        bool
	Structured     *jsontext.Value
}

type externalClient struct {
	name, interpreter string
	args              []string
	protocol          string // blank if the client does not tell
}

var clients = []externalClient{
	{"typescript-1", "node", []string{getScriptPath("typescript.js"), "sdk"}, ""},
	{"typescript-2-legacy", "node", []string{getScriptPath("typescript.js"), "client", "legacy"}, harness.Legacy},
	{"typescript-2-auto", "node", []string{getScriptPath("typescript.js"), "client", "auto"}, harness.Modern},
	{"fastmcp", "python", []string{getScriptPath("python.py")}, harness.Legacy},
}

var paths = map[string]string{harness.SSE: "/sse", harness.HTTP: "/mcp"}

func TestClientsCallEveryTool(t *testing.T) {
	for _, client := range clients {
		program := getInterpreterPath(t, client.interpreter)
		for _, s := range serverCases {
			s.calls = slices.Concat(s.calls, []call{newCall("run_sql", `{}`, protocolError, "run_sql")})
			for _, transport := range []string{harness.Stdio, harness.SSE, harness.HTTP} {
				t.Run(client.name+"/"+s.name+"/"+transport, func(t *testing.T) {
					t.Parallel()
					cmd := newIsolatedCommand(t, program, client.args...)
					cmd.Stdin = bytes.NewReader(s.encodePlan(t, transport))
					actual := runAndParseJSON[report](t, cmd)
					assert.Equal(t, client.protocol, actual.Protocol)
					s.assertReport(t, actual)
				})
			}
		}
	}
}

func (s serverCase) encodePlan(t *testing.T, transport string) []byte {
	p := plan{Transport: transport, Token: token, Calls: s.calls, Resource: s.resource, Prompt: s.prompt}
	if transport == harness.Stdio {
		p.Command = s.newCommand(t).With("--transport", transport).PrepareProcess(t).Args
	} else {
		p.URL = s.startServer(t, transport) + paths[transport]
	}
	encoded, err := json.Marshal(p)
	require.NoError(t, err)
	return encoded
}

func (s serverCase) assertReport(t *testing.T, actual report) {
	require.Len(t, actual.Replies, len(s.calls))
	var answered []string
	for i, c := range s.calls {
		reply, request := actual.Replies[i], c.Tool+" "+string(c.Args)
		if c.outcome == protocolError {
			assert.Contains(t, reply.Rejected, c.expectedText, request)
			continue
		}
		assert.Empty(t, reply.Rejected, request)
		assert.Contains(t, reply.Text, c.expectedText, request)
		assert.Equal(t, c.outcome == toolError, reply.IsError, "%s: %s", request, reply.Text)
		if c.outcome == toolError {
			assert.Nil(t, reply.Structured, request)
		} else if assert.NotNil(t, reply.Structured, request) {
			assert.JSONEq(t, reply.Text, string(*reply.Structured), request)
			answered = append(answered, c.Tool)
		}
	}
	slices.Sort(answered)
	assert.ElementsMatch(t, actual.Tools, slices.Compact(answered), "every tool needs a call in servers_test.go")
	if s.resource != "" {
		assert.Contains(t, actual.Resource, "Azúcar estándar")
		assert.Contains(t, actual.Prompt, `"H25"`)
	}
}

func TestInspectorFindsNoFaultInTheSchemas(t *testing.T) {
	getInterpreterPath(t, "node")
	for _, s := range serverCases {
		for _, era := range []string{"legacy", "modern"} {
			t.Run(s.name+"/"+era, func(t *testing.T) {
				t.Parallel()
				listed, findings := runCommand(t, newNPMCommand(t, "mcp-inspector", "--cli", s.startServer(t, harness.HTTP)+"/mcp",
					"--protocol-era", era, "--method", "tools/list", "--strict", "--header", "Authorization: Bearer "+token))
				assert.Contains(t, listed, s.calls[0].Tool)
				assert.Empty(t, findings, "warnings count too")
			})
		}
	}
}
