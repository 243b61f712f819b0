package main

import (
	"context"
	"encoding/json/jsontext"
	"encoding/json/v2"
	"errors"
	"fmt"
	"slices"

	"inventory-mcp/app/hostio"

	"github.com/mark3labs/mcp-go/client"
	"github.com/mark3labs/mcp-go/mcp"
)

// printToolResult prints the result alone, so that a script can read it. A tool error is a failure.
func printToolResult(ctx context.Context, session *client.Client, tool string, args arguments) error {
	if len(args.pairs) > 0 {
		listed, err := session.ListTools(ctx, mcp.ListToolsRequest{})
		if err != nil {
			return err
		}
		var inputSchema any
		if index := slices.IndexFunc(listed.Tools, func(candidate mcp.Tool) bool { return candidate.Name == tool }); index >= 0 {
			inputSchema = listed.Tools[index].InputSchema
		}
		if err := args.values.AddPairs(args.pairs, inputSchema); err != nil {
			return err
		}
	}
	text, isError, err := callTool(ctx, session, tool, args.values)
	switch {
	case err != nil:
		return err
	case isError:
		return fmt.Errorf("tool error: %s", text)
	}
	hostio.PrintLine("%s", text)
	return nil
}

func readResource(ctx context.Context, session *client.Client, uri string) error {
	result, err := session.ReadResource(ctx, mcp.ReadResourceRequest{Params: mcp.ReadResourceParams{URI: uri}})
	if err != nil {
		return err
	}
	for _, contents := range result.Contents {
		hostio.PrintLine("%s", hostio.FormatResource(contents))
	}
	return nil
}

func getPrompt(ctx context.Context, session *client.Client, name string, args arguments) error {
	if err := args.values.AddPairs(args.pairs, nil); err != nil {
		return err
	}
	promptArguments := map[string]string{} // a prompt's arguments are all strings
	for argument, value := range args.values {
		text := string(value)
		_ = json.Unmarshal(value, &text) // a number stays as it was written
		promptArguments[argument] = text
	}
	result, err := session.GetPrompt(ctx, mcp.GetPromptRequest{Params: mcp.GetPromptParams{Name: name, Arguments: promptArguments}})
	if err != nil {
		return err
	}
	for _, message := range result.Messages {
		hostio.PrintLine("%s: %s", message.Role, hostio.FormatContent(message.Content))
	}
	return nil
}

// arguments holds the values of --args, and the pairs of --arg until the tool's schema is known.
type arguments struct {
	values hostio.Arguments
	pairs  []string
}

func (a *arguments) addJSON(text string) error {
	if jsontext.Value(text).Kind() != '{' || json.Unmarshal([]byte(text), &a.values) != nil {
		return errors.New(`expected a JSON object such as {"name":"Mouse"}. If your shell drops the quotes, use --arg name=Mouse`)
	}
	return nil
}

func (a *arguments) addPair(pair string) error {
	a.pairs = append(a.pairs, pair)
	return nil
}
