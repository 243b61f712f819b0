//go:build exercise || lowstock

// Package exercise checks the tools that a student adds in lessons 4 and 4b. Each has a build tag, which keeps it
// out of "go test ./...". A test stops at its first failure, so that there is one message to read.
package exercise

import (
	"encoding/json/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/mark3labs/mcp-go/mcp"

	"inventory-mcp/tests/harness"
)

func TestMain(m *testing.M) { harness.Main(m) }

// toolCase is one call. An empty expected means a tool error.
type toolCase struct{ arguments, expected, hint string }

// checkTool checks the definition of the tool called name, whose description must contain keyword, and then each case.
// The server reads its own inventory, so an edit to data/inventory.json changes no result.
func checkTool(t *testing.T, name, keyword string, cases []toolCase) {
	session := harness.NewServerCommand("--inventory", "testdata/inventory.json").Connect(t, harness.Route{Transport: harness.Stdio})
	tools := session.GetTools()
	index := slices.IndexFunc(tools, func(tool mcp.Tool) bool { return tool.Name == name })
	if index < 0 {
		t.Fatalf("The server has no %s yet. Write it in app/tools, and add it in app/server/main.go.", name)
	}
	switch tool := tools[index]; {
	case tool.Title == "":
		t.Fatal("Give the tool a Title, which a host shows to people.")
	case !strings.Contains(strings.ToLower(tool.Description), keyword):
		t.Fatalf("A model chooses a tool by its Description. Use the word %q there.", keyword)
	case tool.Annotations.ReadOnlyHint == nil || !*tool.Annotations.ReadOnlyHint:
		t.Fatal("The tool changes nothing, so make it with Reading.")
	}

	for _, testCase := range cases {
		result, err := session.TryCall(name, testCase.arguments)
		if err != nil {
			t.Fatal(err)
		}
		switch actual := mcp.GetTextFromContent(result.Content[0]); {
		case testCase.expected == "" && !result.IsError:
			t.Fatalf("%s\n    call: %s\n  actual: %s\nexpected: a tool error", testCase.hint, testCase.arguments, actual)
		case testCase.expected != "" && (result.IsError || !isEqualJSON(actual, testCase.expected)):
			t.Fatalf("%s\n    call: %s\n  actual: %s\nexpected: %s", testCase.hint, testCase.arguments, actual, testCase.expected)
		}
	}
}

func isEqualJSON(actual, expected string) bool {
	var actualValue, expectedValue any
	return json.Unmarshal([]byte(actual), &actualValue) == nil && json.Unmarshal([]byte(expected), &expectedValue) == nil &&
		reflect.DeepEqual(actualValue, expectedValue)
}
