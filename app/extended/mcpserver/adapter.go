package mcpserver

import (
	"context"
	"encoding/json/v2"
	"errors"
	"log/slog"
	"reflect"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"

	"inventory-mcp/app/extended/auditlog"
	"inventory-mcp/app/extended/domain"
	"inventory-mcp/app/extended/i18n"
	"inventory-mcp/app/toolschema"
)

const codeInternalError = "internal_error"

// toolSpec is what a model reads to choose a tool.
type toolSpec struct {
	name, title, description string
	// writesProposals marks a tool that needs --allow-proposals and the scope "propose".
	writesProposals bool
}

// errorResult is the result of a valid question that has no answer.
type errorResult struct {
	Code    string `json:"error" description:"Present only when there is no answer: a code such as product_not_found."`
	Message string `json:"message" description:"The reason in words."`
}

// suggestingErrorResult adds names to try next. The Spanish toolset has an enum of names instead.
type suggestingErrorResult struct {
	errorResult
	Suggestions []string           `json:"suggestions,omitzero"`
	Candidates  []domain.Candidate `json:"candidates,omitzero"`
}

// newTool turns a typed function into a tool whose messages and errors are in the toolset's language.
func (t *toolset) newTool[In, Out any](spec toolSpec, run func(context.Context, In) (Out, error)) server.ServerTool {
	input, output := toolschema.NewInput[In](), toolschema.NewOutput[Out, suggestingErrorResult]()
	if t.options.Toolset == i18n.LanguageSpanish {
		output = toolschema.NewOutput[Out, errorResult]()
	}
	// Finding the language costs a read of the ledger, which a result without messages does not need.
	hasMessages := containsMessage(reflect.TypeFor[Out]())
	handler := func(ctx context.Context, request mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		in, err := input.Decode(request.Params)
		if err != nil {
			return nil, err
		}
		out, err := run(ctx, in)
		if err != nil {
			return nil, err
		}
		var options []json.Options
		if hasMessages {
			options = append(options, t.getPrinter(ctx).GetJSONOptions())
		}
		return output.NewResult(out, options...)
	}
	return server.ServerTool{
		Tool: mcp.Tool{
			Name: spec.name, Title: spec.title, Description: spec.description, RawInputSchema: input.Schema, RawOutputSchema: output.Schema,
			Annotations: mcp.ToolAnnotation{
				Title: spec.title, ReadOnlyHint: new(!spec.writesProposals), IdempotentHint: new(!spec.writesProposals),
				DestructiveHint: new(false), OpenWorldHint: new(false),
			},
		},
		Handler: func(ctx context.Context, request mcp.CallToolRequest) (*mcp.CallToolResult, error) {
			result, err := toolschema.CallWithRecovery(ctx, handler, request)
			if err != nil {
				return t.convertError(ctx, spec.name, err), nil
			}
			return result, nil
		},
	}
}

// containsMessage reports whether a value of goType, which must not be recursive, can hold an i18n.Message.
func containsMessage(goType reflect.Type) bool {
	switch goType.Kind() {
	case reflect.Pointer, reflect.Slice, reflect.Array, reflect.Map:
		return containsMessage(goType.Elem())
	case reflect.Struct:
		for field := range goType.Fields() {
			if (field.IsExported() || field.Anonymous) && field.Tag.Get("json") != "-" && containsMessage(field.Type) {
				return true
			}
		}
	default:
	}
	return goType == reflect.TypeFor[i18n.Message]()
}

// convertError returns the result for a failed call. The text of an error that is not coded reaches only the log.
func (t *toolset) convertError(ctx context.Context, toolName string, err error) *mcp.CallToolResult {
	coded, isCoded := errors.AsType[*domain.Error](err)
	outcome := auditlog.OutcomeRefused
	switch invalid, isInvalid := errors.AsType[toolschema.ArgumentErrors](err); {
	case isInvalid:
		coded = convertArgumentErrors(invalid)
	case isCoded:
	case errors.Is(err, context.Canceled):
		coded = domain.NewError("cancelled", "tool.cancelled")
	default:
		slog.Error("tool failed", "tool", toolName, "error", err)
		coded, outcome = domain.NewError(codeInternalError, "tool.internal_error"), auditlog.OutcomeFailed
	}
	message := coded.Localize(t.getPrinter(context.WithoutCancel(ctx)))
	result := mcp.NewToolResultError(message)
	if coded.NoAnswer {
		outcome = auditlog.OutcomeNoAnswer
		result, _ = toolschema.NewResult(suggestingErrorResult{errorResult{coded.Code, message}, coded.Suggestions, coded.Candidates}) // Strings always encode.
	}
	result.Content[0] = errorContent{result.Content[0].(mcp.TextContent), outcome, coded.Code}
	return result
}

// errorContent encodes as plain text content. Its other fields are for the call log.
type errorContent struct {
	mcp.TextContent
	outcome auditlog.Outcome
	code    string
}
