// Package jsonfile reads a JSON file that a person edits by hand, and reloads it
// when it changes. It is not part of the classroom reading path.
package jsonfile

import (
	"bytes"
	"encoding/json/jsontext"
	"encoding/json/v2"
	"errors"
	"fmt"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// SplitArray returns the elements of the JSON array in content. A syntax error names its line.
func SplitArray(content []byte) ([]jsontext.Value, error) {
	// Notepad and PowerShell may start a file with a UTF-8 or UTF-16 byte order mark.
	text, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), content)
	if err != nil {
		return nil, err
	}
	lineNumber := 0
	for line := range bytes.Lines(text) {
		if lineNumber++; !utf8.Valid(line) || bytes.IndexByte(line, 0) >= 0 {
			return nil, fmt.Errorf("line %d is not UTF-8 text: save the file as UTF-8", lineNumber)
		}
	}
	var elements []jsontext.Value
	err = json.Unmarshal(text, &elements)
	if syntax, ok := errors.AsType[*jsontext.SyntacticError](err); ok {
		return nil, fmt.Errorf("line %d is not valid JSON: %w", 1+bytes.Count(text[:syntax.ByteOffset], []byte("\n")), syntax.Err)
	}
	if err != nil || elements == nil {
		return nil, errors.New("the file must hold a JSON array: [{...}, {...}]")
	}
	return elements, nil
}
