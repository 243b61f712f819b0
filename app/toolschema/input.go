package toolschema

import (
	"encoding/json/v2"
	"errors"
	"fmt"
	"maps"
	"math"
	"reflect"
	"slices"
	"unicode/utf8"

	"github.com/mark3labs/mcp-go/mcp"
)

const (
	// maxExactInteger is the first integer that a float64 cannot tell from the next one.
	maxExactInteger = 1 << 53
	maxErrorCount   = 200
)

// Input describes and decodes the arguments of one tool.
type Input[In any] struct {
	// Schema is the tool's input schema.
	Schema []byte
	root   *node
}

// NewInput derives the input schema from In, which must be a struct.
func NewInput[In any]() Input[In] {
	root := deriveSchema(reflect.TypeFor[In](), true)
	if root.properties == nil {
		panic(fmt.Sprintf("toolschema: a tool's arguments must be a struct with a field for each argument, not %s", root.goType))
	}
	return Input[In]{Schema: MarshalSchema(root.schema), root: root}
}

// Decode returns the arguments of a call as an In. If they are invalid, the error is an ArgumentErrors.
func (input Input[In]) Decode(params mcp.CallToolParams) (In, error) {
	var decoded In
	arguments := params.Arguments
	if arguments == nil {
		arguments = map[string]any{}
	}
	var v validator
	normalized, invalid := v.validateValue(input.root, arguments)
	if invalid != nil {
		return decoded, invalid
	}
	// The original bytes usually decode. An integer written as 7.0 is one case in which they do not.
	if !v.isModified && json.Unmarshal(params.RawArguments, &decoded) == nil {
		return decoded, nil
	}
	decoded = *new(In)
	err := convertValue(normalized, &decoded)
	return decoded, err
}

// validator checks decoded JSON against a schema, and normalizes the forms that hosts send. It never changes its input.
type validator struct {
	// isModified is true if the normalized value differs from the original.
	isModified bool
}

func (v *validator) validateValue(n *node, value any) (any, ArgumentErrors) {
	if _, isString := value.(string); isString && n.schema.Type != "string" && n.schema.Type != "" {
		value, v.isModified = CoerceValue(value, n.schema.Type), true
	}
	object, isObject := value.(map[string]any)
	array, isArray := value.([]any)
	switch {
	case n.schema.Type == "":
		return value, nil
	case isObject && n.schema.Type == "object":
		return v.validateObject(n, object)
	case isArray && n.element != nil && n.schema.Type == "array":
		return v.validateArray(n, array)
	}
	if err := n.validateScalar(value); err != nil {
		err.Label = n.label
		return nil, ArgumentErrors{err}
	}
	return value, nil
}

func (v *validator) validateObject(n *node, object map[string]any) (any, ArgumentErrors) {
	names := n.schema.PropertyOrder
	if n.element != nil {
		names = slices.Sorted(maps.Keys(object))
	} else if name, found := n.findUnknownName(object); found {
		return nil, ArgumentErrors{{Rule: RuleUnknown, Path: fmt.Sprintf("%.60s", name), Allowed: names}}
	}
	var normalized map[string]any // It stays nil while it would equal object.
	for _, name := range names {
		property := n.element
		if property == nil {
			property = n.properties[name]
		}
		value, isPresent := object[name]
		isRequired := slices.Contains(n.schema.Required, name)
		switch {
		case !isPresent && isRequired:
			return nil, ArgumentErrors{{Rule: RuleRequired, Path: name}}
		case !isPresent:
			continue
		case !isRequired && n.element == nil && (value == nil || value == ""): // Some hosts send these for an omitted argument.
			value, v.isModified = nil, true
		default:
			var invalid ArgumentErrors
			if value, invalid = v.validateValue(property, value); invalid != nil {
				return nil, invalid.addPathPrefix(name)
			}
		}
		if v.isModified {
			if normalized == nil {
				normalized = maps.Clone(object)
			}
			if normalized[name] = value; value == nil {
				delete(normalized, name)
			}
		}
	}
	if normalized == nil {
		return object, nil
	}
	return normalized, nil
}

// findUnknownName returns the first unknown member in sorted order, so that equal calls get equal errors.
func (n *node) findUnknownName(object map[string]any) (first string, found bool) {
	for name := range object {
		if n.properties[name] == nil && (!found || name < first) {
			first, found = name, true
		}
	}
	return first, found
}

func (v *validator) validateArray(n *node, array []any) (any, ArgumentErrors) {
	var allInvalid ArgumentErrors
	normalized := make([]any, len(array))
	for index, element := range array {
		var invalid ArgumentErrors
		if normalized[index], invalid = v.validateValue(n.element, element); invalid != nil {
			if allInvalid = append(allInvalid, invalid.addPathPrefix(fmt.Sprintf("[%d]", index))...); len(allInvalid) >= maxErrorCount {
				break
			}
		}
	}
	return normalized, allInvalid
}

func (n *node) validateScalar(value any) *ArgumentError {
	text, isString := value.(string)
	number, isNumber := value.(float64)
	_, isBoolean := value.(bool)
	switch rule := Rule(n.schema.Type); {
	case rule == RuleObject, rule == RuleArray:
		return &ArgumentError{Rule: rule, Allowed: n.schema.PropertyOrder}
	case rule == RuleString && !isString, rule == RuleBoolean && !isBoolean, rule == RuleNumber && !isNumber,
		rule == RuleInteger && (!isNumber || number != math.Trunc(number)):
		return &ArgumentError{Rule: rule}
	case len(text) > n.maxLength && utf8.RuneCountInString(text) > n.maxLength:
		return &ArgumentError{Rule: RuleMaxLength, MaxLength: n.maxLength}
	case n.schema.Enum != nil && !slices.Contains(n.schema.Enum, value):
		err := &ArgumentError{Rule: RuleEnum}
		for _, allowed := range n.schema.Enum {
			err.Allowed = append(err.Allowed, fmt.Sprintf("%#v", allowed))
		}
		return err
	case n.hasJSONMethods:
		if err := convertValue(value, reflect.New(n.goType).Interface()); err != nil {
			return &ArgumentError{Rule: RuleFormat, Cause: err}
		}
	case isNumber && !canRepresent(n.goType, number):
		return &ArgumentError{Rule: RuleRange}
	}
	return nil
}

func canRepresent(goType reflect.Type, number float64) bool {
	switch zero := reflect.Zero(goType); {
	case zero.CanInt():
		return math.Abs(number) < maxExactInteger && !goType.OverflowInt(int64(number))
	case zero.CanUint():
		return number >= 0 && number < maxExactInteger && !goType.OverflowUint(uint64(number))
	}
	return !goType.OverflowFloat(number)
}

// CoerceValue parses a string as JSON if jsonType is not "string", because
// hosts send both 7 and "7". It returns any other value unchanged.
func CoerceValue(value any, jsonType string) any {
	var parsed any
	if text, isString := value.(string); isString && jsonType != "string" && json.Unmarshal([]byte(text), &parsed) == nil {
		return parsed
	}
	return value
}

// convertValue decodes the JSON form of value into target. If a type's own decoder fails, it returns that decoder's error.
func convertValue(value, target any) error {
	encoded, err := Encode(value)
	if err == nil {
		err = json.Unmarshal(encoded, target)
	}
	if semantic, ok := errors.AsType[*json.SemanticError](err); ok && semantic.Err != nil {
		return semantic.Err
	}
	return err
}
