package transport

import (
	"bytes"
	"context"
	"encoding/json/jsontext"
	"encoding/json/v2"
	"fmt"
	"log/slog"
	"runtime/debug"
	"slices"
	"strings"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"
)

const maxBatchSize = 100

// envelope holds the members of a message that the transports inspect.
// They decode it only for the rare messages that contain a keyword, and mcp-go parses all messages.
type envelope struct {
	ID     mcp.RequestId `json:"id"`
	Method string        `json:"method"`
	Params struct {
		Cursor    string              `json:"cursor"`
		RequestID mcp.RequestId       `json:"requestId"`
		Ref       mcp.PromptReference `json:"ref"`
	} `json:"params"`
}

// parseEnvelope returns the zero envelope if message is malformed or does not contain keyword.
func parseEnvelope(message []byte, keyword string) envelope {
	if !bytes.Contains(message, []byte(keyword)) {
		return envelope{}
	}
	var parsed envelope
	if json.Unmarshal(message, &parsed) != nil {
		return envelope{}
	}
	return parsed
}

// checkParams returns an error response for the invalid parameters that mcp-go
// would accept or would report as an internal error, and otherwise nil.
func checkParams(mcpServer *server.MCPServer, message []byte) mcp.JSONRPCMessage {
	// The servers send each list whole, and never issue a cursor.
	if list := parseEnvelope(message, `/list"`); list.Params.Cursor != "" && !list.ID.IsNil() && strings.HasSuffix(list.Method, "/list") {
		return mcp.NewJSONRPCError(list.ID, mcp.INVALID_PARAMS, "Invalid cursor: this list has only one page", nil)
	}
	completion := parseEnvelope(message, `/complete"`)
	if completion.Method != string(mcp.MethodCompletionComplete) || completion.ID.IsNil() || completion.Params.Ref.Type != "ref/prompt" {
		return nil
	}
	if prompts := mcpServer.ListPrompts(); len(prompts) > 0 && prompts[completion.Params.Ref.Name] == nil {
		return mcp.NewJSONRPCError(completion.ID, mcp.INVALID_PARAMS, fmt.Sprintf("Unknown prompt %.60q", completion.Params.Ref.Name), nil)
	}
	return nil
}

// dispatchMessage returns the response to one message, or nil for a notification.
func dispatchMessage(ctx context.Context, mcpServer *server.MCPServer, message []byte) (response mcp.JSONRPCMessage) {
	defer func() {
		if cause := recover(); cause != nil {
			slog.Error("handler panicked", "cause", cause, "stack", string(debug.Stack()))
			if id := parseEnvelope(message, "").ID; !id.IsNil() {
				response = newInternalError(id)
			}
		}
	}()
	if response = checkParams(mcpServer, message); response != nil {
		return response
	}
	return mcpServer.HandleMessage(ctx, message)
}

func newInternalError(id mcp.RequestId) mcp.JSONRPCError {
	return mcp.NewJSONRPCError(id, mcp.INTERNAL_ERROR, "internal_error: the request failed. The server's log has the cause", nil)
}

func newInvalidRequestError(message string) mcp.JSONRPCError {
	return mcp.NewJSONRPCError(mcp.NewRequestId(nil), mcp.INVALID_REQUEST, message, nil)
}

// splitBatch returns the elements of a JSON array, or nil if message is not one.
func splitBatch(message []byte) []jsontext.Value {
	if jsontext.Value(message).Kind() != '[' {
		return nil
	}
	var batch []jsontext.Value
	if json.Unmarshal(message, &batch) != nil {
		return nil
	}
	return batch
}

// checkBatch returns an error response if batch is not valid in protocolVersion, and otherwise nil.
// Revision 2025-03-26 requires batches, and 2025-06-18 removed them. An empty protocolVersion is accepted.
func checkBatch(batch []jsontext.Value, protocolVersion string) mcp.JSONRPCMessage {
	// Since 2026-07-28, each request names its revision.
	namesRevision := func(message jsontext.Value) bool { return bytes.Contains(message, []byte(`/protocolVersion"`)) }
	switch {
	case protocolVersion > mcp.ProtocolVersion20250326 || slices.ContainsFunc(batch, namesRevision):
		return newInvalidRequestError("Batches are supported only in protocol revision " + mcp.ProtocolVersion20250326)
	case len(batch) == 0 || len(batch) > maxBatchSize:
		return newInvalidRequestError(fmt.Sprintf("A batch must have from 1 to %d messages", maxBatchSize))
	}
	return nil
}

// dispatchBatch passes the messages to dispatch in order. It returns the list of their responses, or nil if there are none.
func dispatchBatch(batch []jsontext.Value, dispatch func(message []byte) mcp.JSONRPCMessage) mcp.JSONRPCMessage {
	var responses []mcp.JSONRPCMessage
	for _, message := range batch {
		if message.Kind() != '{' {
			responses = append(responses, newInvalidRequestError("Each message of a batch must be a JSON object"))
		} else if response := dispatch(message); response != nil {
			responses = append(responses, response)
		}
	}
	if responses == nil {
		return nil
	}
	return responses
}
