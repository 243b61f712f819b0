package classroom

import (
	"context"
	"encoding/json"
	"net/http/httptest"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"
	"github.com/stretchr/testify/assert"

	"inventory-mcp/tests/harness"
)

func assertTour(t *testing.T, output string) {
	t.Helper()
	for _, line := range []string{
		"get_product [read-only, non-destructive, idempotent, closed-world]",
		`result: {"name":"Mouse","quantity":25,"price":89.9}`,
		`result: {"quantity":25}`,
		`result: {"error":"product_not_found","message":"Product not found: Monitor"}`,
		"error:  Product name must not be empty",
	} {
		assert.Contains(t, output, line)
	}
}

func TestClientStartsItsServerFromAnyDirectory(t *testing.T) {
	command := harness.NewClientCommand()
	command.Dir = filepath.Join(harness.GetRoot(), "data")
	assertTour(t, command.Output(t))
}

func TestClientTracesItsTourOnEveryRoute(t *testing.T) {
	harness.RunOnEachRoute(t, func(t *testing.T, route harness.Route) {
		command := harness.NewClientCommand("--trace", "--protocol", route.Protocol, "--transport", route.Transport).WithEnv("INVENTORY_MCP_TOKEN=secret")
		if route.Transport == harness.Stdio {
			command = command.With("--", harness.BuildBinary(t, "app/server"), "--transport", "stdio")
		} else {
			command = command.With("--url", harness.NewServerCommand().WithEnv("INVENTORY_MCP_TOKEN=secret").Listen(t, route.Transport).URL)
		}
		result := command.Run(t)
		assert.Zero(t, result.Code, result.Stderr)
		assertTour(t, result.Stdout)
		assert.Contains(t, result.Stdout, "speaking MCP "+route.Protocol)

		arrows := map[string]int{}
		for line := range strings.Lines(result.Stderr) {
			arrow, message, _ := strings.Cut(line, " ")
			assert.True(t, json.Valid([]byte(message)), line)
			arrows[arrow]++
		}
		assert.Equal(t, 6, arrows["<--"], "an opening, a list and four calls")
		assert.GreaterOrEqual(t, arrows["-->"], 6)
	})
}

func TestClientMakesOneCall(t *testing.T) {
	command := harness.NewClientCommand("--url", harness.NewServerCommand().Listen(t, harness.SSE).URL+"/sse", "--call", "get_stock")
	assert.JSONEq(t, `{"quantity":12}`, command.With("--args", `{"name":"keyboard"}`).Output(t))
	assert.JSONEq(t, `{"quantity":36}`, command.With("--arg", "name=CAFÉ MUG").Output(t))

	refused := command.Run(t)
	assert.Equal(t, 1, refused.Code)
	assert.Contains(t, refused.Stderr, `tool error: Missing required argument "name"`)
}

func TestClientReadsResourcesAndPromptsAsPlainText(t *testing.T) {
	other := server.NewMCPServer("other", "1", server.WithToolCapabilities(false))
	other.AddResource(mcp.NewResource("shop://notice", "notice"), func(context.Context, mcp.ReadResourceRequest) ([]mcp.ResourceContents, error) {
		return []mcp.ResourceContents{mcp.TextResourceContents{URI: "shop://notice", Text: "Closed\x1b[2J today"}}, nil
	})
	other.AddPrompt(mcp.NewPrompt("ask"), func(_ context.Context, request mcp.GetPromptRequest) (*mcp.GetPromptResult, error) {
		text := request.Params.Arguments["item"] + " for " + request.Params.Arguments["days"]
		return mcp.NewGetPromptResult("", []mcp.PromptMessage{mcp.NewPromptMessage(mcp.RoleUser, mcp.NewTextContent(text))}), nil
	})
	web := httptest.NewServer(server.NewStreamableHTTPServer(other))
	defer web.Close()

	command := harness.NewClientCommand("--url", web.URL)
	assert.Equal(t, "Closed\uFFFD[2J today\n", command.With("--resource", "shop://notice").Output(t))
	assert.Equal(t, "user: flour for 7\n", command.With("--prompt", "ask", "--args", `{"item":"flour","days":7}`).Output(t))
}

func TestClientSaysHowToGoOn(t *testing.T) {
	guarded := harness.NewServerCommand().WithEnv("INVENTORY_MCP_TOKEN=secret").Listen(t, harness.HTTP)
	gone := harness.NewServerCommand().Listen(t, harness.HTTP)
	gone.Stop()
	addr := strings.TrimPrefix(gone.URL, "http://")
	for _, c := range []struct {
		advice string
		args   []string
	}{
		{"go run ./app/server --transport sse --addr " + addr, []string{"--url", gone.URL + "/sse"}},
		{"go run ./app/server --transport http --addr " + addr, []string{"--url", gone.URL + "/mcp"}},
		{"set INVENTORY_MCP_TOKEN", []string{"--url", guarded.URL + "/sse"}},
		{"set INVENTORY_MCP_TOKEN", []string{"--url", guarded.URL + "/mcp"}},
		{"use --arg name=Mouse", []string{"--call", "get_stock", "--args", "{name:Mouse}"}},
		{"put -- before", []string{"get_stock"}},
		{"choose one of", []string{"--call", "a", "--prompt", "b"}},
		{"2025-11-25", []string{"--protocol", "2"}},
		{"missing.json", []string{"--", harness.BuildBinary(t, "app/server"), "--inventory", "missing.json"}},
	} {
		result := harness.NewClientCommand(c.args...).Run(t)
		assert.NotZero(t, result.Code, c.args)
		assert.Contains(t, result.Stderr, c.advice)
	}
}

func TestClientSaysWhyAServerOnAPortIsSilent(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("killing the client would leave its server running")
	}
	t.Parallel()
	client := harness.NewClientCommand("--", harness.BuildBinary(t, "app/server"), "--addr", "127.0.0.1:0").Start(t)
	client.WaitFor("If it needs --transport stdio")
	assert.Equal(t, 1, client.Stop())
}

func TestClientPointsToWhyItsServerDidNotBuild(t *testing.T) {
	command := harness.NewClientCommand()
	command.Dir = t.TempDir()
	result := command.Run(t)
	assert.Equal(t, 1, result.Code)
	assert.Regexp(t, `(?s)inventory-mcp/app/server.*did not start, for the reason above`, result.Stderr)
}
