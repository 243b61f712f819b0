package mcpserver

import (
	"context"
	"errors"
	"log/slog"
	"strings"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"

	"inventory-mcp/app/extended/domain"
	"inventory-mcp/app/toolschema"
)

const jsonMIMEType = "application/json"

// pagedResource has its first page at uri, and the others at uri?cursor=….
type pagedResource struct {
	uri, name, description string
	// nextPageText precedes the URI of the next page.
	nextPageText string
	readPage     func(ctx context.Context, cursor string) (page any, nextCursor string, err error)
}

func (t *toolset) addResource(mcpServer *server.MCPServer, resource pagedResource) {
	handler := func(ctx context.Context, request mcp.ReadResourceRequest) ([]mcp.ResourceContents, error) {
		_, cursor, _ := strings.Cut(request.Params.URI, "?cursor=")
		page, nextCursor, err := resource.readPage(ctx, cursor)
		if err != nil {
			return nil, t.newProtocolError(ctx, err)
		}
		encoded, err := toolschema.Encode(page)
		if err != nil {
			return nil, t.newProtocolError(ctx, err)
		}
		contents := []mcp.ResourceContents{mcp.TextResourceContents{URI: request.Params.URI, MIMEType: jsonMIMEType, Text: string(encoded)}}
		if nextCursor != "" {
			text := resource.nextPageText + resource.uri + "?cursor=" + nextCursor
			contents = append(contents, mcp.TextResourceContents{URI: request.Params.URI, MIMEType: "text/plain", Text: text})
		}
		return contents, nil
	}
	mcpServer.AddResource(mcp.NewResource(resource.uri, resource.name,
		mcp.WithResourceDescription(resource.description), mcp.WithMIMEType(jsonMIMEType)), handler)
	mcpServer.AddResourceTemplate(mcp.NewResourceTemplate(resource.uri+"{?cursor}", resource.name,
		mcp.WithTemplateDescription(resource.description), mcp.WithTemplateMIMEType(jsonMIMEType)), handler)
}

// newProtocolError returns the error for a request that is not a tool call. Only the text of a coded error reaches the client.
func (t *toolset) newProtocolError(ctx context.Context, err error) error {
	printer := t.getPrinter(ctx)
	if coded, ok := errors.AsType[*domain.Error](err); ok {
		return server.NewHandlerError(invalidParamsError(coded.Localize(printer)))
	}
	slog.Error("request failed", "error", err)
	return errors.New(printer.Format("tool.internal_error"))
}

type invalidParamsError string

func (e invalidParamsError) Error() string { return string(e) }

func (e invalidParamsError) JSONRPCError() mcp.JSONRPCError {
	return mcp.NewJSONRPCError(mcp.NewRequestId(nil), mcp.INVALID_PARAMS, string(e), nil)
}
