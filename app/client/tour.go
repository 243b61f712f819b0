package main

import (
	"context"
	"encoding/json/jsontext"

	"inventory-mcp/app/hostio"

	"github.com/mark3labs/mcp-go/client"
	"github.com/mark3labs/mcp-go/mcp"
)

var tourSteps = []struct{ tool, args, explanation string }{
	{"get_product", `{"name":"Mouse"}`, "A call is a tool's name plus JSON arguments, and the answer is JSON too."},
	{"get_stock", `{"name":"  MOUSE "}`, "Models and people type loosely, so the server ignores case and spaces."},
	{"get_product", `{"name":"Monitor"}`, `"Not found" is an ordinary result: the call worked, and a model can act on it.`},
	{"get_stock", `{"name":"   "}`, "Bad input is a tool error (isError), whose message tells the model what to fix."},
}

// runTour does what an AI host does: it asks which tools exist, and then calls them.
func runTour(ctx context.Context, session *client.Client) error {
	listed, err := session.ListTools(ctx, mcp.ListToolsRequest{})
	if err != nil {
		return err
	}
	hostio.PrintLine("\nIts tools. A model chooses by the description. The hints in brackets are for the host.")
	for _, tool := range listed.Tools {
		hostio.PrintLine("\n  %s [%s]\n  %s", tool.Name, formatHints(tool.Annotations), tool.Description)
	}
	for i, step := range tourSteps {
		hostio.PrintLine("\n%d. %s\n   call:   %s %s", i+1, step.explanation, step.tool, step.args)
		text, isError, err := callTool(ctx, session, step.tool, jsontext.Value(step.args))
		switch {
		case err != nil:
			return err
		case isError:
			hostio.PrintLine("   error:  %s", text)
		default:
			hostio.PrintLine("   result: %s", text)
		}
	}
	return nil
}

// callTool distinguishes a tool error (isError) from a failed request (err).
func callTool(ctx context.Context, session *client.Client, tool string, args any) (text string, isError bool, err error) {
	result, err := session.CallTool(ctx, mcp.CallToolRequest{Params: mcp.CallToolParams{Name: tool, Arguments: args}})
	if err != nil {
		return "", false, err
	}
	return hostio.FormatResult(result), result.IsError, nil
}
