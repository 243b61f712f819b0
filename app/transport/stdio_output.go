package transport

import (
	"bufio"
	jsonv1 "encoding/json"
	"encoding/json/jsontext"
	"encoding/json/v2"
	"io"
	"log/slog"
	"sync"

	"github.com/mark3labs/mcp-go/mcp"
)

// encodeOptions gives mcp-go's types the encoding that their struct tags were written for.
var encodeOptions = json.JoinOptions(jsonv1.DefaultOptionsV1(), jsontext.EscapeForHTML(false))

// notificationQueue is the minimal mcp-go session: it collects the notifications that calls send.
type notificationQueue chan mcp.JSONRPCNotification

func newNotificationQueue() notificationQueue { return make(notificationQueue, maxActiveCalls) }

func (notificationQueue) SessionID() string { return "stdio" }

func (notificationQueue) Initialize() {}

func (notificationQueue) Initialized() bool { return true }

func (q notificationQueue) NotificationChannel() chan<- mcp.JSONRPCNotification { return q }

// messageWriter buffers the messages to a stdio client, one on each line.
type messageWriter struct {
	notifications notificationQueue

	mutex  sync.Mutex
	buffer *bufio.Writer
}

func newMessageWriter(w io.Writer) *messageWriter {
	return &messageWriter{buffer: bufio.NewWriterSize(w, 64<<10), notifications: newNotificationQueue()}
}

// writeResponse buffers the queued notifications, and then response unless it is nil.
func (w *messageWriter) writeResponse(response mcp.JSONRPCMessage) {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	for len(w.notifications) > 0 {
		w.writeLine(<-w.notifications)
	}
	if success, isSuccess := response.(mcp.JSONRPCResponse); isSuccess {
		if !w.writeLine(flattenResponse(success)) {
			w.writeLine(newInternalError(success.ID))
		}
	} else if response != nil {
		w.writeLine(response)
	}
}

// writeLine reports whether message could be encoded. A write error stays in the buffer, and flush returns it.
func (w *messageWriter) writeLine(message any) bool {
	line, err := json.Marshal(message, encodeOptions)
	if err != nil {
		slog.Error("cannot encode a message", "error", err)
		return false
	}
	_, _ = w.buffer.Write(line)
	_ = w.buffer.WriteByte('\n')
	return true
}

func (w *messageWriter) flushMessages() error {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	return w.buffer.Flush()
}

// toolResponse encodes to the same JSON as mcp-go's response, which builds a map and scans the result twice.
type toolResponse struct {
	JSONRPC string `json:"jsonrpc"`
	ID      any    `json:"id"`
	Result  struct {
		Meta              *mcp.Meta      `json:"_meta,omitzero"`
		Content           []mcp.Content  `json:"content"`
		IsError           bool           `json:"isError,omitzero"`
		ResultType        mcp.ResultType `json:"resultType,omitzero"`
		StructuredContent jsontext.Value `json:"structuredContent,omitzero"`
	} `json:"result"`
}

func flattenResponse(response mcp.JSONRPCResponse) any {
	result, ok := response.Result.(*mcp.CallToolResult)
	if !ok || result.Content == nil || result.StructuredContent != nil || !result.ResultType.IsComplete() {
		return response
	}
	flat := &toolResponse{JSONRPC: response.JSONRPC, ID: response.ID.Value()}
	flat.Result.Meta = result.Meta
	flat.Result.Content = result.Content
	flat.Result.IsError = result.IsError
	flat.Result.ResultType = result.ResultType
	flat.Result.StructuredContent = jsontext.Value(result.RawStructuredContent)
	return flat
}
