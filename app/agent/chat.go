package main

import (
	"encoding/json/jsontext"

	"github.com/mark3labs/mcp-go/mcp"
)

// These types are the JSON of the Chat Completions API, which OpenAI defined and most model servers offer.

type chatRequest struct {
	Model    string     `json:"model,omitempty"`
	Tools    []chatTool `json:"tools,omitempty"`
	Messages []message  `json:"messages"`
}

type chatTool struct {
	Type     string             `json:"type"`
	Function functionDefinition `json:"function"`
}

type functionDefinition struct {
	Name        string              `json:"name"`
	Description string              `json:"description"`
	Parameters  mcp.ToolInputSchema `json:"parameters"`
}

// message has the role system, user, assistant (the model) or tool (a result).
type message struct {
	Role       string     `json:"role"`
	Content    string     `json:"content"`
	Refusal    string     `json:"refusal,omitempty"`
	ToolCalls  []toolCall `json:"tool_calls,omitempty"`
	ToolCallID string     `json:"tool_call_id,omitempty"`
	// Other holds members that some APIs add to a reply and require in the next request, such as reasoning_content.
	Other jsontext.Value `json:",embed"`
}

type toolCall struct {
	ID       string       `json:"id"`
	Type     string       `json:"type"`
	Function functionCall `json:"function"`
	// Other holds members that some APIs add to a call and require in the next request.
	Other jsontext.Value `json:",embed"`
}

type functionCall struct {
	Name string `json:"name"`
	// Arguments is text that the model wrote. It may be invalid JSON.
	Arguments string `json:"arguments"`
}

type chatResponse struct {
	Choices []choice `json:"choices"`
	Usage   struct {
		PromptTokens     int `json:"prompt_tokens"`
		CompletionTokens int `json:"completion_tokens"`
	} `json:"usage"`
}

type choice struct {
	Message      message `json:"message"`
	FinishReason string  `json:"finish_reason"`
}
