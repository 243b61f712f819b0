package mcpserver

import (
	"context"
	"encoding/json/v2"
	"fmt"
	"math"
	"slices"
	"unicode/utf8"

	"github.com/google/jsonschema-go/jsonschema"
	"github.com/mark3labs/mcp-go/mcp"

	"inventory-mcp/app/extended/auditlog"
	"inventory-mcp/app/extended/domain"
	"inventory-mcp/app/toolschema"
)

const (
	// maxLoggedNumber is the largest quantity. A larger number could be a telephone number.
	maxLoggedNumber = 1e9
	// maxLoggedNumberLength limits a number that arrives as a string.
	maxLoggedNumberLength = 24
)

var (
	productArguments = []string{"name", "insumo"}
	dateArguments    = []string{"until", "since", "date", "due", "due_by"}
)

// newArgumentClassifier returns the function that tells the call log which arguments of one
// call hold no free text. It returns nil if the tool does not exist. A list is always redacted whole.
func (r *callRecorder) newArgumentClassifier(ctx context.Context, toolName string, isAnswered bool) auditlog.ArgumentClassifier {
	schema := r.inputSchemas[toolName]
	if schema == nil {
		return nil
	}
	return func(name string, value any) (isDeclared, isLoggable bool) {
		property := schema.Properties[name]
		text, isString := value.(string)
		switch {
		case property == nil:
			return false, false
		case isString && slices.Contains(productArguments, name):
			// An answer proves that the name is in the catalog, except in a proposal for a new item.
			return true, isAnswered && toolName != proposeItemToolName || r.isInCatalog(ctx, text)
		case isString && slices.Contains(dateArguments, name):
			date, err := domain.ParseDate(text)
			return true, err == nil && date.String() == text
		case property.Type == "string":
			return true, isString && slices.Contains(property.Enum, value)
		case len(text) > maxLoggedNumberLength:
			return true, false
		}
		coerced := toolschema.CoerceValue(value, property.Type)
		number, isNumber := coerced.(float64)
		_, isBoolean := coerced.(bool)
		return true, isBoolean || isNumber && math.Abs(number) <= maxLoggedNumber
	}
}

func (r *callRecorder) isInCatalog(ctx context.Context, name string) bool {
	if utf8.RuneCountInString(name) > domain.MaxNameLength {
		return false
	}
	exists, err := r.stock.HasItem(context.WithoutCancel(ctx), name)
	return exists && err == nil
}

func parseInputSchema(tool mcp.Tool) *jsonschema.Schema {
	var schema jsonschema.Schema
	if err := json.Unmarshal(tool.RawInputSchema, &schema); err != nil {
		panic(fmt.Sprintf("the input schema of %s: %v", tool.Name, err))
	}
	return &schema
}
