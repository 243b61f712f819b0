package toolschema

import (
	"encoding/json/jsontext"
	"encoding/json/v2"
	"fmt"
	"reflect"

	"github.com/mark3labs/mcp-go/mcp"
)

// wrapper holds a result that is not a JSON object, because a structured result must be one.
type wrapper[Out any] struct {
	Result Out `json:"result"`
}

// Output describes and encodes the results of one tool.
type Output[Out any] struct {
	// Schema is the tool's output schema.
	Schema    []byte
	isWrapped bool
}

// NewOutput derives the output schema of a tool that returns an Out or an ErrorResult.
// Clients validate both against it, so it has the properties of both and requires none.
// An Out that is not a struct, such as a string or a slice, is sent as {"result": value}.
func NewOutput[Out, ErrorResult any]() Output[Out] {
	root := deriveSchema(reflect.TypeFor[Out](), false)
	isWrapped := root.properties == nil
	if isWrapped {
		root = deriveSchema(reflect.TypeFor[wrapper[Out]](), false)
	}
	root.schema.Required = nil
	for name, property := range deriveSchema(reflect.TypeFor[ErrorResult](), false).schema.Properties {
		if existing, exists := root.schema.Properties[name]; !exists {
			root.schema.Properties[name] = property
		} else if existing.Type != property.Type {
			panic(fmt.Sprintf("toolschema: the key %q of %s is reserved for errors, where it is a %s", name, root.goType, property.Type))
		}
	}
	return Output[Out]{Schema: MarshalSchema(root.schema), isWrapped: isWrapped}
}

// NewResult returns value as a result that matches Schema.
func (o Output[Out]) NewResult(value Out, options ...json.Options) (*mcp.CallToolResult, error) {
	if o.isWrapped {
		return NewResult(&wrapper[Out]{value}, options...)
	}
	return NewResult(&value, options...)
}

// NewResult returns object both as text and as structured content, because some hosts show the model only one of them.
func NewResult(object any, options ...json.Options) (*mcp.CallToolResult, error) {
	encoded, err := Encode(object, options...)
	if err != nil {
		return nil, err
	}
	return &mcp.CallToolResult{Content: []mcp.Content{mcp.NewTextContent(string(encoded))}, RawStructuredContent: encoded}, nil
}

var encodeOptions = json.JoinOptions(jsontext.AllowInvalidUTF8(true), json.Deterministic(true))

// Encode returns value as JSON. Invalid UTF-8 becomes U+FFFD.
func Encode(value any, options ...json.Options) ([]byte, error) {
	if len(options) == 0 {
		return json.Marshal(value, encodeOptions)
	}
	return json.Marshal(value, append([]json.Options{encodeOptions}, options...)...)
}
