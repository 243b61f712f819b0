// Package toolschema derives JSON schemas from Go types, decodes a tool's
// arguments and encodes its results. It is not part of the classroom reading path.
//
// These struct tags describe a field:
//
//	json:"days,omitzero"    its name; omitzero or omitempty makes it optional
//	description:"..."       the text that a model reads
//	enum:"use,waste"        the allowed values, which are numbers if the field is a number
//	label:"Product name"    the argument's name in error messages (default: Argument "name")
//	maxlen:"500"            the maximum number of characters in a string argument (default 200)
//
// A type with its own JSON methods is a string, unless it has a method JSONType() string.
// A type that JSON cannot represent, such as a channel, causes a panic when the tool is defined.
package toolschema

import (
	"encoding"
	"encoding/json/v2"
	"fmt"
	"iter"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"
)

const defaultMaxLength = 200

// node is a schema together with the Go type and the struct tags that it came from.
type node struct {
	schema    *jsonschema.Schema
	goType    reflect.Type
	label     string
	maxLength int
	// hasJSONMethods is true if goType encodes and decodes itself.
	hasJSONMethods bool
	// properties describes a struct's fields, and element the values of a slice or a map.
	properties map[string]*node
	element    *node
}

// deriveSchema returns the schema of goType, restricted to the keywords that every host accepts.
func deriveSchema(goType reflect.Type, isInput bool) *node {
	overrides := map[reflect.Type]*jsonschema.Schema{}
	collectOverrides(goType, overrides)
	schema, err := jsonschema.ForType(goType, &jsonschema.ForOptions{TypeSchemas: overrides})
	if err != nil {
		panic(fmt.Sprintf("toolschema: %v", err))
	}
	return newNode(schema, goType, "", isInput)
}

// collectOverrides maps every type inside goType to its schema if it has JSON methods, and otherwise to nil.
func collectOverrides(goType reflect.Type, overrides map[reflect.Type]*jsonschema.Schema) {
	goType = dereferenceType(goType)
	if _, isVisited := overrides[goType]; isVisited {
		return
	}
	overrides[goType] = nil
	switch kind := goType.Kind(); {
	case getCustomJSONType(goType) != "":
		overrides[goType] = &jsonschema.Schema{Type: getCustomJSONType(goType)}
	case kind == reflect.Slice || kind == reflect.Array || kind == reflect.Map:
		collectOverrides(goType.Elem(), overrides)
	case kind == reflect.Struct:
		for _, field := range listJSONFields(goType) {
			collectOverrides(field.Type, overrides)
		}
	}
}

// getCustomJSONType returns the JSON type of a Go type that encodes itself, or "" for any other.
func getCustomJSONType(goType reflect.Type) string {
	switch value := reflect.New(goType).Interface().(type) {
	case interface{ JSONType() string }:
		return value.JSONType()
	case encoding.TextMarshaler, *[]byte:
		return "string"
	}
	return ""
}

// newNode applies tag to schema, and removes type arrays and numeric bounds, which some hosts reject.
func newNode(schema *jsonschema.Schema, goType reflect.Type, tag reflect.StructTag, isInput bool) *node {
	goType = dereferenceType(goType)
	n := &node{schema: schema, goType: goType, label: tag.Get("label"), maxLength: defaultMaxLength, hasJSONMethods: getCustomJSONType(goType) != ""}
	if maxLength, err := strconv.Atoi(tag.Get("maxlen")); err == nil {
		n.maxLength = maxLength
	}
	if len(schema.Types) > 0 { // ["null", TYPE]
		schema.Type, schema.Types = schema.Types[1], nil
	}
	schema.Minimum, schema.Maximum = nil, nil
	switch {
	case schema.Items != nil:
		n.element = newNode(schema.Items, goType.Elem(), tag, isInput)
	case goType.Kind() == reflect.Map && !n.hasJSONMethods:
		n.element = newNode(schema.AdditionalProperties, goType.Elem(), tag, isInput)
	case goType.Kind() == reflect.Struct && !n.hasJSONMethods:
		n.addProperties(isInput)
	case tag.Get("enum") != "":
		for text := range strings.SplitSeq(tag.Get("enum"), ",") {
			schema.Enum = append(schema.Enum, CoerceValue(text, schema.Type))
		}
	}
	return n
}

func (n *node) addProperties(isInput bool) {
	schema := n.schema
	n.properties, schema.Required = map[string]*node{}, nil
	if schema.Properties == nil {
		schema.Properties = map[string]*jsonschema.Schema{}
	}
	if !isInput {
		schema.AdditionalProperties = nil // A later release may add keys to a result.
	}
	for name, field := range listJSONFields(n.goType) {
		property := schema.Properties[name]
		n.properties[name] = newNode(property, field.Type, field.Tag, isInput)
		if description := field.Tag.Get("description"); description != "" {
			property.Description = description
		}
		_, options, _ := strings.Cut(field.Tag.Get("json"), ",")
		isPointer := field.Type.Kind() == reflect.Pointer
		switch {
		case strings.Contains(options, "omitzero") || strings.Contains(options, "omitempty"):
		case isPointer && !isInput:
			property.Type = "" // The value may be null.
		case !isPointer && !isBehindPointer(n.goType, field.Index):
			schema.Required = append(schema.Required, name)
		}
	}
}

// listJSONFields yields the encoded fields of structType by JSON name. Of several with one name, it yields the last, as jsonschema-go does.
func listJSONFields(structType reflect.Type) iter.Seq2[string, reflect.StructField] {
	getName := func(field reflect.StructField) string {
		name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
		if name == "" {
			return field.Name
		}
		return name
	}
	fields := slices.DeleteFunc(reflect.VisibleFields(structType), func(field reflect.StructField) bool {
		return field.Anonymous || !field.IsExported() || field.Tag.Get("json") == "-"
	})
	return func(yield func(string, reflect.StructField) bool) {
		for index, field := range fields {
			name := getName(field)
			isShadowed := slices.ContainsFunc(fields[index+1:], func(later reflect.StructField) bool { return getName(later) == name })
			if !isShadowed && !yield(name, field) {
				return
			}
		}
	}
}

// isBehindPointer reports whether the field at index is promoted through an embedded pointer, which may be nil.
func isBehindPointer(structType reflect.Type, index []int) bool {
	for depth := 1; depth < len(index); depth++ {
		if structType.FieldByIndex(index[:depth]).Type.Kind() == reflect.Pointer {
			return true
		}
	}
	return false
}

func dereferenceType(goType reflect.Type) reflect.Type {
	for goType.Kind() == reflect.Pointer {
		goType = goType.Elem()
	}
	return goType
}

// MarshalSchema returns schema as JSON.
func MarshalSchema(schema *jsonschema.Schema) []byte {
	encoded, err := json.Marshal(schema)
	if err != nil {
		panic(fmt.Sprintf("toolschema: %v", err))
	}
	return encoded
}
