package toolschema

import (
	"fmt"
	"strings"
)

// Rule identifies the requirement that an argument does not meet.
type Rule string

// The rules. The first six are the JSON types.
const (
	RuleObject    Rule = "object"
	RuleArray     Rule = "array"
	RuleString    Rule = "string"
	RuleBoolean   Rule = "boolean"
	RuleInteger   Rule = "integer"
	RuleNumber    Rule = "number"
	RuleRange     Rule = "range"
	RuleMaxLength Rule = "max_length"
	RuleEnum      Rule = "enum"
	RuleFormat    Rule = "format"
	RuleRequired  Rule = "required"
	RuleUnknown   Rule = "unknown"
)

var predicates = map[Rule]string{
	RuleObject:  "must be a JSON object",
	RuleArray:   "must be a list",
	RuleString:  "must be a string",
	RuleBoolean: "must be true or false",
	RuleInteger: "must be a whole number",
	RuleNumber:  "must be a number, such as 2.5",
	RuleRange:   "is out of range",
}

// ArgumentError describes one invalid argument as data, so that a server can state it in any language.
type ArgumentError struct {
	Rule Rule
	// Path locates the argument, as in "lines[2].quantity". It is empty for the arguments as a whole.
	Path string
	// Label is the field's label tag, or empty.
	Label string
	// MaxLength is set for RuleMaxLength.
	MaxLength int
	// Allowed lists the values for RuleEnum, and the argument names for RuleUnknown and RuleObject.
	Allowed []string
	// Cause is the error of the type's own decoder, for RuleFormat.
	Cause error
}

// GetCode returns the error's stable code.
func (e *ArgumentError) GetCode() string {
	switch e.Rule {
	case RuleRequired:
		return "missing_argument"
	case RuleUnknown:
		return "unknown_argument"
	default:
		return "invalid_input"
	}
}

// Error returns the English text.
func (e *ArgumentError) Error() string {
	subject, allowed := e.Label, strings.Join(e.Allowed, ", ")
	if subject == "" {
		subject = fmt.Sprintf("Argument %q", e.Path)
	}
	usage := "This tool takes: " + allowed
	if allowed == "" {
		usage = "This tool takes no arguments"
	}
	switch {
	case e.Rule == RuleRequired:
		return fmt.Sprintf("Missing required argument %q", e.Path)
	case e.Rule == RuleUnknown:
		return fmt.Sprintf("Unknown argument %q. %s", e.Path, usage)
	case e.Path == "":
		return "Arguments must be a JSON object. " + usage
	case e.Rule == RuleMaxLength:
		return fmt.Sprintf("%s must be at most %d characters", subject, e.MaxLength)
	case e.Rule == RuleEnum:
		return subject + " must be one of: " + allowed
	case e.Rule == RuleFormat:
		return fmt.Sprintf("%s is not valid: %v", subject, e.Cause)
	}
	return subject + " " + predicates[e.Rule]
}

// ArgumentErrors is the error of a call with invalid arguments. It has one
// error for each invalid element of a list, and otherwise only the first error.
type ArgumentErrors []*ArgumentError

// Error returns the English text, with one line for each error.
func (e ArgumentErrors) Error() string {
	lines := make([]string, len(e))
	for index, err := range e {
		lines[index] = err.Error()
	}
	return strings.Join(lines, "\n")
}

// addPathPrefix makes the errors' paths relative to the parent value, in which they are at segment.
func (e ArgumentErrors) addPathPrefix(segment string) ArgumentErrors {
	for _, err := range e {
		if err.Path != "" && err.Path[0] != '[' {
			err.Path = "." + err.Path
		}
		err.Path = segment + err.Path
	}
	return e
}
