package mcpserver

import (
	"context"
	"errors"
	"sync"
	"time"

	"github.com/google/jsonschema-go/jsonschema"
	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"

	"inventory-mcp/app/extended/auditlog"
	"inventory-mcp/app/extended/stock"
)

// callRecorder writes the call log from mcp-go's hooks. Unlike middleware, hooks also see the calls that reach no tool.
type callRecorder struct {
	log   *auditlog.Log
	now   func() time.Time
	stock *stock.Service
	// inputSchemas has every tool of the server, whatever a client's scope.
	inputSchemas map[string]*jsonschema.Schema

	mutex      sync.Mutex
	startTimes map[*mcp.CallToolRequest]time.Time
}

func (t *toolset) newCallRecorder(tools []server.ServerTool) *callRecorder {
	r := &callRecorder{
		log: t.options.CallLog, now: t.options.Clock.Now, stock: t.stock,
		inputSchemas: map[string]*jsonschema.Schema{}, startTimes: map[*mcp.CallToolRequest]time.Time{},
	}
	for _, tool := range tools {
		r.inputSchemas[tool.Tool.Name] = parseInputSchema(tool.Tool)
	}
	t.hooks.AddBeforeCallTool(r.recordStart)
	t.hooks.AddAfterCallTool(r.recordResult)
	t.hooks.AddOnError(r.recordRejection)
	return r
}

// WaitForActiveCalls gives active calls up to a second to reach the call log. An SSE call outlives its HTTP request.
func (s *Server) WaitForActiveCalls() {
	for range 1000 {
		s.recorder.mutex.Lock()
		activeCount := len(s.recorder.startTimes)
		s.recorder.mutex.Unlock()
		if activeCount == 0 {
			return
		}
		time.Sleep(time.Millisecond)
	}
}

func (r *callRecorder) recordStart(_ context.Context, _ any, request *mcp.CallToolRequest) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	r.startTimes[request] = r.now()
}

func (r *callRecorder) recordResult(ctx context.Context, _ any, request *mcp.CallToolRequest, result any) {
	toolResult, ok := result.(*mcp.CallToolResult)
	if !ok || len(toolResult.Content) == 0 {
		r.recordCall(ctx, request, auditlog.OutcomeFailed, codeInternalError)
	} else if content, isError := toolResult.Content[0].(errorContent); isError {
		r.recordCall(ctx, request, content.outcome, content.code)
	} else {
		r.recordCall(ctx, request, auditlog.OutcomeOK, "")
	}
}

func (r *callRecorder) recordRejection(ctx context.Context, _ any, _ mcp.MCPMethod, message any, err error) {
	request, isCall := message.(*mcp.CallToolRequest)
	switch {
	case !isCall:
	case !errors.Is(err, server.ErrToolNotFound):
		r.recordCall(ctx, request, auditlog.OutcomeRefused, "malformed_request")
	case r.inputSchemas[request.Params.Name] != nil:
		r.recordCall(ctx, request, auditlog.OutcomeRefused, "outside_scope")
	default:
		r.recordCall(ctx, request, auditlog.OutcomeRefused, "unknown_tool")
	}
}

func (r *callRecorder) recordCall(ctx context.Context, request *mcp.CallToolRequest, outcome auditlog.Outcome, reason string) {
	endTime := r.now()
	r.mutex.Lock()
	startTime, isStarted := r.startTimes[request]
	r.mutex.Unlock()
	if !isStarted { // A malformed request reaches no BeforeCallTool hook.
		startTime = endTime
	}
	r.log.RecordCall(auditlog.Event{
		Time: startTime, Duration: endTime.Sub(startTime), Client: getClient(ctx).Name,
		Tool: request.Params.Name, Arguments: request.Params.Arguments,
		ClassifyArgument: r.newArgumentClassifier(ctx, request.Params.Name, outcome == auditlog.OutcomeOK),
		Outcome:          outcome, Reason: reason,
	})
	r.mutex.Lock()
	defer r.mutex.Unlock()
	delete(r.startTimes, request)
}
