package auditlog

import (
	"encoding/json/jsontext"
	"encoding/json/v2"
	"slices"
	"strings"
)

// maxArguments is the count above which a call's undeclared arguments share one pseudonym.
const maxArguments = 16

// encodeOptions must not change, or equal values would get different pseudonyms.
var encodeOptions = json.JoinOptions(json.Deterministic(true), jsontext.EscapeForHTML(true), jsontext.EscapeForJS(true), jsontext.AllowInvalidUTF8(true))

// ArgumentClassifier reports whether a tool declares an argument, and whether its value
// cannot be free text, such as a SKU, an enum value or a quantity. Any other value is redacted.
type ArgumentClassifier func(argument string, value any) (isDeclared, isLoggable bool)

// redactArguments returns a call's decoded arguments as JSON, with sorted keys and no free text.
func (k hmacKey) redactArguments(arguments any, classify ArgumentClassifier) []byte {
	argumentsByName, isObject := arguments.(map[string]any)
	if !isObject && arguments != nil {
		return encodeValue(k.redactValue(arguments))
	}
	type member struct {
		name  string
		value any
	}
	members := make([]member, 0, min(len(argumentsByName), maxArguments))
	undeclared := map[string]any{}
	for name, value := range argumentsByName {
		var isDeclared, isLoggable bool
		if classify != nil {
			isDeclared, isLoggable = classify(name, value)
		}
		switch {
		case isDeclared && (isLoggable || value == nil):
			members = append(members, member{name, value})
		case isDeclared:
			members = append(members, member{name, k.redactValue(value)})
		case len(argumentsByName) > maxArguments:
			undeclared[name] = value
		default:
			members = append(members, member{k.redactText(name), k.redactValue(value)})
		}
	}
	if len(undeclared) > 0 {
		members = append(members, member{"(others)", k.redactValue(undeclared)})
	}
	slices.SortFunc(members, func(a, b member) int { return strings.Compare(a.name, b.name) })

	object := append(make([]byte, 0, 64), '{')
	for i, m := range members {
		if i > 0 {
			object = append(object, ',')
		}
		object = append(append(append(object, '"'), m.name...), '"', ':') // Declared names and pseudonyms need no escaping.
		object = append(object, encodeValue(m.value)...)
	}
	return append(object, '}')
}

func (k hmacKey) redactValue(value any) string {
	if text, ok := value.(string); ok {
		return k.redactText(text)
	}
	return k.redactText(string(encodeValue(value)))
}

func encodeValue(value any) []byte {
	encoded, _ := json.Marshal(value, encodeOptions) // value is decoded JSON.
	return encoded
}
