package toolschema

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"runtime/debug"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"
)

// HideInternalErrors logs the errors and panics of handler, and returns a fixed
// tool error in their place. Without it, mcp-go sends their text to the client.
func HideInternalErrors(handler server.ToolHandlerFunc) server.ToolHandlerFunc {
	return func(ctx context.Context, request mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		result, err := CallWithRecovery(ctx, handler, request)
		switch {
		case err == nil:
			return result, nil
		case errors.Is(err, context.Canceled):
			return mcp.NewToolResultError("The call was cancelled"), nil
		}
		slog.Error("tool failed", "tool", request.Params.Name, "error", err)
		return mcp.NewToolResultError("internal_error: the call failed. The server's log has the cause"), nil
	}
}

// CallWithRecovery calls handler, and returns a panic as an error that includes the stack.
func CallWithRecovery(ctx context.Context, handler server.ToolHandlerFunc, request mcp.CallToolRequest) (result *mcp.CallToolResult, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("panic: %v\n%s", cause, debug.Stack())
		}
	}()
	return handler(ctx, request)
}
