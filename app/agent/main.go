// Command agent is a minimal MCP host. It gives a server's tools to a model, and runs the calls that the model chooses.
// This file is the whole host. The model is an API (endpoint.go, chat.go) or you (student.go).
package main

import (
	"cmp"
	"context"
	"encoding/json/jsontext"
	"errors"
	"flag"
	"fmt"
	"os"
	"strings"

	"github.com/mark3labs/mcp-go/client"
	"github.com/mark3labs/mcp-go/mcp"

	"inventory-mcp/app/hostio"
)

// model returns the next message of a conversation: an answer, or calls to tools.
type model func(context.Context, chatRequest) (chatResponse, error)

func main() {
	if err := runAgent(context.Background()); err != nil {
		fmt.Fprintln(os.Stderr, "agent:", hostio.ReplaceControlChars(err.Error()))
		os.Exit(1)
	}
}

func runAgent(ctx context.Context) error {
	modelURL := flag.String("model-url", "", "the base `URL` of an OpenAI-compatible API (default: you are the model)")
	modelName := flag.String("model", "", "the model's `NAME`")
	maxTurns := flag.Int("max-turns", 8, "stop after `N` requests to the model")
	flag.Parse()
	question, serverCommand := flag.Arg(0), flag.Args()[min(2, flag.NArg()):]
	if question == "" || flag.NArg() > 1 && flag.Arg(1) != "--" {
		return errors.New(`usage: agent [flags] "QUESTION" [-- SERVER COMMAND]. Put flags first, and the question in quotes`)
	}
	askModel, err := selectModel(*modelURL, *modelName)
	if err != nil {
		return err
	}

	session := client.NewClient(hostio.NewStdioTransport(serverCommand), hostio.GetStdioOptions(serverCommand)...)
	server, err := hostio.StartSession(ctx, session, "inventory-agent", "", serverCommand)
	if err != nil {
		return fmt.Errorf("the server did not start: %w", err)
	}
	defer session.Close()

	// The model never talks to the server. It sees only this request, which grows with each turn.
	request := chatRequest{Model: *modelName, Messages: []message{
		{Role: "system", Content: cmp.Or(server.Instructions, "Answer with the tools. Do not guess a figure.")},
		{Role: "user", Content: question},
	}}
	if request.Tools, err = listFunctions(ctx, session); err != nil {
		return err
	}
	return runConversation(ctx, session, askModel, request, *maxTurns)
}

// listFunctions converts the server's tools into the form that a model's API takes.
func listFunctions(ctx context.Context, session *client.Client) (functions []chatTool, _ error) {
	listed, err := session.ListTools(ctx, mcp.ListToolsRequest{})
	if err != nil {
		return nil, err
	}
	for _, tool := range listed.Tools {
		functions = append(functions, chatTool{Type: "function", Function: functionDefinition{tool.Name, tool.Description, tool.InputSchema}})
	}
	return functions, nil
}

// runConversation is the loop of every host: ask the model, run its calls, add the results, and ask again.
func runConversation(ctx context.Context, session *client.Client, askModel model, request chatRequest, maxTurns int) error {
	var inputTokens, outputTokens int
	for turn := 1; turn <= maxTurns; turn++ {
		response, err := askModel(ctx, request)
		if err != nil {
			return err
		}
		inputTokens, outputTokens = inputTokens+response.Usage.PromptTokens, outputTokens+response.Usage.CompletionTokens
		if len(response.Choices) == 0 {
			return errors.New("the model's reply has no message")
		}
		reply := response.Choices[0]
		if reply.FinishReason == "length" || reply.FinishReason == "content_filter" {
			return fmt.Errorf("the model's reply was cut off (finish_reason %s), so it was not used", reply.FinishReason)
		}
		if len(reply.Message.ToolCalls) == 0 {
			hostio.PrintLine("\nAnswer: %s", cmp.Or(reply.Message.Content, reply.Message.Refusal, "(empty)"))
			if inputTokens > 0 {
				hostio.PrintLine("Tokens: %d sent and %d received. Requests to the model: %d.", inputTokens, outputTokens, turn)
			}
			return nil
		}

		request.Messages = append(request.Messages, reply.Message)
		for _, call := range reply.Message.ToolCalls {
			hostio.PrintLine("\nTurn %d: the model chooses %s\n  call:   %[2]s %s", turn, call.Function.Name, call.Function.Arguments)
			result := callTool(ctx, session, call.Function.Name, call.Function.Arguments)
			hostio.PrintLine("  result: %s", result)
			request.Messages = append(request.Messages, message{Role: "tool", Content: result, ToolCallID: call.ID})
		}
	}
	return fmt.Errorf("no answer after %d turns: --max-turns raises the limit", maxTurns)
}

// callTool returns a failure as text too, so that the model can read it and try again.
func callTool(ctx context.Context, session *client.Client, name, argumentsText string) string {
	arguments := jsontext.Value(cmp.Or(strings.TrimSpace(argumentsText), "{}"))
	if !arguments.IsValid() || arguments.Kind() != '{' {
		return "Error: the arguments must be one valid JSON object."
	}
	result, err := session.CallTool(ctx, mcp.CallToolRequest{Params: mcp.CallToolParams{Name: name, Arguments: arguments}})
	switch {
	case err != nil:
		return "Error: " + err.Error()
	case result.IsError:
		return "Error: " + hostio.FormatResult(result)
	}
	return hostio.FormatResult(result)
}
