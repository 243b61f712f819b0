package mcpserver

import (
	"context"
	"slices"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"

	"inventory-mcp/app/extended/domain"
	"inventory-mcp/app/extended/stock"
)

// prompt is a question that a user can send to the model.
type prompt struct {
	name, title, description string
	// argument is the name of the argument that identifies a product, or empty if there is none.
	argument, argumentDescription string
	formatText                    func(product string, today domain.Date) string
}

// promptSet holds a toolset's prompts, and the function that completes their product argument.
type promptSet struct {
	prompts      []prompt
	listProducts func(ctx context.Context, prefix string, limit int) (values []string, total int, err error)
}

func (t *toolset) addPrompt(mcpServer *server.MCPServer, p prompt) {
	definition := mcp.Prompt{Name: p.name, Title: p.title, Description: p.description}
	if p.argument != "" {
		definition.Arguments = []mcp.PromptArgument{{Name: p.argument, Description: p.argumentDescription, Required: true}}
	}
	mcpServer.AddPrompt(definition, func(ctx context.Context, request mcp.GetPromptRequest) (*mcp.GetPromptResult, error) {
		product := domain.CollapseWhitespace(request.Params.Arguments[p.argument])
		if product == "" && p.argument != "" {
			return nil, t.newProtocolError(ctx, domain.NewInputError("tool.missing_argument", p.argument))
		}
		if err := domain.Field(p.argument).ValidateText(product, domain.MaxNameLength); err != nil {
			return nil, t.newProtocolError(ctx, err)
		}
		today, err := t.stock.GetToday(ctx)
		if err != nil {
			return nil, t.newProtocolError(ctx, err)
		}
		message := mcp.NewPromptMessage(mcp.RoleUser, mcp.NewTextContent(p.formatText(product, today)))
		return mcp.NewGetPromptResult(p.description, []mcp.PromptMessage{message}), nil
	})
}

// promptCompleter implements server.PromptCompletionProvider.
type promptCompleter struct {
	toolset *toolset
	promptSet
}

func (c promptCompleter) CompletePromptArgument(ctx context.Context, promptName string, argument mcp.CompleteArgument, _ mcp.CompleteContext) (*mcp.Completion, error) {
	index := slices.IndexFunc(c.prompts, func(p prompt) bool { return p.name == promptName })
	if index < 0 || argument.Name == "" || argument.Name != c.prompts[index].argument {
		return &mcp.Completion{}, nil
	}
	values, total, err := c.listProducts(ctx, argument.Value, stock.MaxPageRows)
	if domain.GetCode(err) == domain.CodeInvalidInput {
		return &mcp.Completion{}, nil // No name has an invalid prefix.
	} else if err != nil {
		return nil, c.toolset.newProtocolError(ctx, err)
	}
	return &mcp.Completion{Values: values, Total: total, HasMore: total > len(values)}, nil
}
