package tools

import (
	"context"
	"errors"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"

	"inventory-mcp/app/schemas"
	"inventory-mcp/app/toolschema"
)

// Spec is what a model reads to choose a tool.
type Spec struct{ Name, Title, Description string }

// Reading turns a typed function into a read-only tool: the definition that tools/list returns, and
// the handler that tools/call runs. The schemas come from In and Out. Package toolschema lists the struct tags.
func Reading[In, Out any](spec Spec, run func(context.Context, In) (Out, error)) server.ServerTool {
	input, output := toolschema.NewInput[In](), toolschema.NewOutput[Out, schemas.ErrorResult]()
	definition := mcp.Tool{
		Name: spec.Name, Title: spec.Title, Description: spec.Description,
		RawInputSchema: input.Schema, RawOutputSchema: output.Schema,
		// Without these hints, a host assumes that the tool can destroy data. new(x) is a pointer to x.
		Annotations: mcp.ToolAnnotation{
			Title: spec.Title, ReadOnlyHint: new(true), IdempotentHint: new(true), DestructiveHint: new(false), OpenWorldHint: new(false),
		},
	}
	return server.ServerTool{Tool: definition, Handler: toolschema.HideInternalErrors(func(ctx context.Context, request mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		in, err := input.Decode(request.Params)
		if err != nil {
			return mcp.NewToolResultError(err.Error()), nil
		}
		out, err := run(ctx, in)
		if err != nil {
			return convertError(err)
		}
		return output.NewResult(out)
	})}
}

// convertError returns an ErrorResult as an ordinary result, and a ToolError as a result with isError set.
func convertError(err error) (*mcp.CallToolResult, error) {
	if errorResult, ok := errors.AsType[*schemas.ErrorResult](err); ok {
		return toolschema.NewResult(errorResult)
	}
	if toolError, ok := errors.AsType[schemas.ToolError](err); ok {
		return mcp.NewToolResultError(toolError.Error()), nil
	}
	return nil, err
}
