package hostio

import (
	"encoding/json/jsontext"
	"encoding/json/v2"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"
)

// Arguments keeps each value as it was written, so that the server gets 7.0 if that was typed.
type Arguments map[string]jsontext.Value

// AddPairs adds arguments in the form NAME=VALUE. Each value takes the type that inputSchema gives its name.
// A list is a JSON array, or values with commas between them. With no schema, every value is a string.
func (a Arguments) AddPairs(pairs []string, inputSchema any) error {
	var schema jsonschema.Schema
	if err := ConvertJSON(inputSchema, &schema); err != nil {
		return fmt.Errorf("cannot read the tool's input schema: %w", err)
	}
	for _, pair := range pairs {
		name, text, found := strings.Cut(pair, "=")
		if !found {
			return fmt.Errorf("expected NAME=VALUE, not %q", pair)
		}
		value, err := encodeValue(text, schema.Properties[name])
		if err != nil {
			return fmt.Errorf("argument %s: %w", name, err)
		}
		a[name] = value
	}
	return nil
}

func encodeValue(text string, schema *jsonschema.Schema) (jsontext.Value, error) {
	types, value := ListTypes(schema), jsontext.Value(text)
	switch {
	case len(types) == 0 || slices.Contains(types, "string"):
		return jsontext.AppendQuote(nil, text)
	case value.IsValid() && (value.Kind() == '[' || !slices.Contains(types, "array")):
		return value, nil
	case slices.Contains(types, "array"):
		elements := []jsontext.Value{}
		for part := range strings.FieldsFuncSeq(text, func(r rune) bool { return r == ',' }) {
			element, err := encodeValue(strings.TrimSpace(part), findItemSchema(schema))
			if err != nil {
				return nil, err
			}
			elements = append(elements, element)
		}
		return json.Marshal(elements)
	}
	return nil, fmt.Errorf("%q is not a JSON %s", text, strings.Join(types, " or "))
}

// ListTypes returns the JSON types that schema allows, without null.
func ListTypes(schema *jsonschema.Schema) (types []string) {
	if schema == nil {
		return nil
	}
	types = append([]string{schema.Type}, schema.Types...)
	for _, alternative := range slices.Concat(schema.AnyOf, schema.OneOf) {
		types = append(types, ListTypes(alternative)...)
	}
	return slices.DeleteFunc(types, func(name string) bool { return name == "" || name == "null" })
}

func findItemSchema(schema *jsonschema.Schema) *jsonschema.Schema {
	for _, candidate := range slices.Concat([]*jsonschema.Schema{schema}, schema.AnyOf, schema.OneOf) {
		if candidate.Items != nil {
			return candidate.Items
		}
	}
	return nil
}

var pairStartPattern = regexp.MustCompile(`\s+[\w-]+=`)

// SplitPairs splits a typed line such as `name=Café mug days=7` before each NAME=, and removes quotes around a value.
func SplitPairs(line string) (pairs []string) {
	for line != "" {
		pair := line
		if location := pairStartPattern.FindStringIndex(line); location != nil {
			pair = line[:location[0]]
		}
		line = strings.TrimSpace(line[len(pair):])
		name, text, _ := strings.Cut(pair, "=")
		if unquoted, err := strconv.Unquote(text); err == nil {
			pair = name + "=" + unquoted
		}
		pairs = append(pairs, pair)
	}
	return pairs
}

// ConvertJSON copies source into target, which has another type with the same JSON form.
func ConvertJSON(source, target any) error {
	encoded, err := json.Marshal(source)
	if err != nil || string(encoded) == "null" {
		return err
	}
	return json.Unmarshal(encoded, target)
}
