package classroom

import (
	"context"
	"encoding/json/v2"
	"net/http/httptest"
	"testing"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"
	"github.com/stretchr/testify/assert"

	"inventory-mcp/tests/harness"
)

// connectToOtherServer returns a client command for a server that has none of the classroom's tools.
func connectToOtherServer(t *testing.T) harness.Command {
	other := server.NewMCPServer("other", "1")
	other.AddTool(mcp.NewToolWithRawSchema("echo", "Returns its arguments.", []byte(`{"type":"object","required":["a"],"properties":{
		"a":{"type":"integer","description":"First number."},"code":{"type":"string"},"exact":{"anyOf":[{"type":"boolean"},{"type":"null"}]},
		"sizes":{"type":"array","items":{"type":"number"}},"tags":{"type":"array","items":{"type":"string"}}}}`)),
		func(_ context.Context, request mcp.CallToolRequest) (*mcp.CallToolResult, error) {
			encoded, err := json.Marshal(request.GetArguments())
			return mcp.NewToolResultText(string(encoded)), err
		})
	other.AddTool(mcp.NewTool("draw"), func(context.Context, mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		return &mcp.CallToolResult{Content: []mcp.Content{mcp.NewImageContent("AAAAAA==", "image/png"), mcp.NewResourceLink("shop://logo", "logo", "", "")}}, nil
	})
	other.AddResource(mcp.NewResource("shop://logo", "logo"), func(context.Context, mcp.ReadResourceRequest) ([]mcp.ResourceContents, error) {
		return []mcp.ResourceContents{mcp.BlobResourceContents{URI: "shop://logo", MIMEType: "image/png", Blob: "AAAA"}}, nil
	})
	other.AddPrompt(mcp.NewPrompt("ask", mcp.WithArgument("item", mcp.RequiredArgument())), nil)
	httpServer := httptest.NewServer(server.NewStreamableHTTPServer(other))
	t.Cleanup(httpServer.Close)
	return harness.NewClientCommand("--url", httpServer.URL)
}

func TestClientListsAnotherServerInPlaceOfTheTour(t *testing.T) {
	command := connectToOtherServer(t)
	listing := command.With("--list").Output(t)
	assert.Regexp(t, `echo, \d+ bytes`, listing)
	for _, expected := range []string{"a (integer, required) First number.", "exact (boolean, optional)", "shop://logo", "ask\n    item (required)"} {
		assert.Contains(t, listing, expected)
	}
	assert.Equal(t, listing, command.Output(t))
}

func TestClientTakesArgumentTypesFromTheSchema(t *testing.T) {
	command := connectToOtherServer(t).With("--call", "echo")
	output := command.With("--arg", "a=2", "--arg", "code=007", "--arg", "exact=true", "--arg", "sizes=1, 2.5", "--arg", "tags=7").Output(t)
	assert.JSONEq(t, `{"a":2,"code":"007","exact":true,"sizes":[1,2.5],"tags":["7"]}`, output)
	assert.Contains(t, command.With("--arg", "a=two").Run(t).Stderr, `argument a: "two" is not a JSON integer`)
}

func TestClientDescribesBinaryContent(t *testing.T) {
	command := connectToOtherServer(t)
	assert.Equal(t, "[image: image/png, 4 bytes]\n[link to the resource logo: shop://logo]\n", command.With("--call", "draw").Output(t))
	assert.Equal(t, "[shop://logo: image/png, 3 bytes]\n", command.With("--resource", "shop://logo").Output(t))
}
