package main

import (
	"bufio"
	"context"
	"encoding/json/jsontext"
	"encoding/json/v2"
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/mark3labs/mcp-go/mcp"

	"inventory-mcp/app/hostio"
)

// newStudentModel returns a model that prints each request, and reads the reply from standard input.
func newStudentModel() model {
	input, printedCount := bufio.NewScanner(os.Stdin), 0
	return func(_ context.Context, request chatRequest) (chatResponse, error) {
		if err := printRequest(request, printedCount); err != nil {
			return chatResponse{}, err
		}
		printedCount = len(request.Messages)
		hostio.PrintLine("\nYou are the model. To call a tool, type TOOL NAME=VALUE. Anything else is your answer.")
		for fmt.Print("> "); input.Scan(); fmt.Print("> ") {
			// PowerShell may start piped text with a byte order mark.
			line := strings.Trim(input.Text(), " \t\ufeff")
			if line == "" {
				continue
			}
			reply, err := parseReply(line, request)
			if err == nil {
				return chatResponse{Choices: []choice{{Message: reply}}}, nil
			}
			hostio.PrintLine("%v. Try again.", err)
		}
		return chatResponse{}, errors.Join(errors.New("the input ended before an answer"), input.Err())
	}
}

// printRequest prints the first request whole. Of a later one, it prints the messages after the first printedCount.
func printRequest(request chatRequest, printedCount int) error {
	body, err := json.Marshal(request)
	if err != nil {
		return err
	}
	heading := fmt.Sprintf("A model would be sent this request, of %d bytes:", len(body))
	if printedCount > 0 {
		heading = fmt.Sprintf("\nA model would be sent all of that again with these messages added, %d bytes in all:", len(body))
		if body, err = json.Marshal(request.Messages[printedCount:]); err != nil {
			return err
		}
	}
	text := jsontext.Value(body)
	if err := text.Format(jsontext.WithIndent("  ")); err != nil {
		return err
	}
	hostio.PrintLine("%s\n%s", heading, text)
	return nil
}

// parseReply returns a tool call if line starts with a tool's name or has the form of a call, and otherwise an answer.
func parseReply(line string, request chatRequest) (message, error) {
	name, argumentsText, _ := strings.Cut(line, " ")
	argumentsText = strings.TrimSpace(argumentsText)
	var inputSchema *mcp.ToolInputSchema
	for _, tool := range request.Tools {
		if tool.Function.Name == name {
			inputSchema = &tool.Function.Parameters
		}
	}
	pairs, isJSON := hostio.SplitPairs(argumentsText), strings.HasPrefix(argumentsText, "{")
	if inputSchema == nil && !isJSON && (len(pairs) == 0 || !strings.Contains(pairs[0], "=")) {
		return message{Role: "assistant", Content: line}, nil
	}
	if !isJSON {
		arguments := hostio.Arguments{}
		if err := arguments.AddPairs(pairs, inputSchema); err != nil {
			return message{}, err
		}
		encoded, err := json.Marshal(arguments, json.Deterministic(true))
		if err != nil {
			return message{}, err
		}
		argumentsText = string(encoded)
	}
	call := toolCall{ID: fmt.Sprintf("call_%d", len(request.Messages)/2), Type: "function", Function: functionCall{name, argumentsText}}
	return message{Role: "assistant", ToolCalls: []toolCall{call}}, nil
}
