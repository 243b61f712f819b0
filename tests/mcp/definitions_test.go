package mcp

import (
	"encoding/json/jsontext"
	"encoding/json/v2"
	"maps"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"inventory-mcp/app/extended/domain"
)

func TestToolSnapshots(t *testing.T) {
	for toolset := range examples {
		newBakeryLedger(t).connectClient(stdioRoute, "--toolset", toolset, "--allow-proposals").SnapshotTools("testdata/tools/" + toolset)
	}
}

// schema holds the keywords that every host accepts, and decodes no other.
type schema struct {
	Type                 string
	Description          string
	Enum                 []jsontext.Value
	Items                *schema
	Properties           map[string]schema
	Required             []string
	AdditionalProperties *bool
}

func TestEnglishToolsAreSmallAndMeetWhatHostsDemand(t *testing.T) {
	listed := newBakeryLedger(t).connectClient(stdioRoute, "--allow-proposals").GetTools()
	require.Len(t, listed, 17)
	size := 0
	for _, tool := range listed {
		input := encodeJSON(t, tool.InputSchema)
		size += len(encodeJSON(t, map[string]any{"name": tool.Name, "description": tool.Description, "inputSchema": tool.InputSchema}))
		assert.Regexp(t, `^[a-z_]{1,64}$`, tool.Name)
		assert.Regexp(t, `^Use this tool `, tool.Description)
		assert.NotEmpty(t, tool.Title)

		root := parseJSONStrictly[schema](t, input)
		assert.Equal(t, "object", root.Type)
		assertPortableSchema(t, tool.Name, root)
		assert.Equal(t, "object", parseJSONStrictly[schema](t, encodeJSON(t, tool.OutputSchema)).Type)
	}
	t.Log("bytes:", size)
	assert.LessOrEqual(t, size, 10_000)
}

func parseJSONStrictly[T any](t *testing.T, text string) (value T) {
	require.NoError(t, json.Unmarshal([]byte(text), &value, json.MatchCaseInsensitiveNames(true), json.RejectUnknownMembers(true)), text)
	return value
}

func assertPortableSchema(t *testing.T, path string, actual schema) {
	switch actual.Type {
	case "object":
		assert.NotEmpty(t, actual.Properties, path)
		assert.Equal(t, new(false), actual.AdditionalProperties, path)
		assert.Subset(t, slices.Collect(maps.Keys(actual.Properties)), actual.Required, path)
		for name, property := range actual.Properties {
			assertPortableSchema(t, path+"."+name, property)
		}
	case "array":
		require.NotNil(t, actual.Items, path)
		assertPortableSchema(t, path+"[]", *actual.Items)
	default:
		assert.Contains(t, []string{"string", "number", "integer", "boolean"}, actual.Type, path)
		assert.True(t, actual.Enum == nil || actual.Type == "string", "%s has a numeric enum", path)
	}
}

func TestProposalSchemasCoverTheDomain(t *testing.T) {
	inputs := map[string]schema{}
	for _, tool := range newBakeryLedger(t).connectClient(stdioRoute, "--allow-proposals").GetTools() {
		inputs[tool.Name] = parseJSON[schema](t, encodeJSON(t, tool.InputSchema))
	}
	for _, field := range domain.ItemFields {
		assert.Contains(t, inputs["propose_item"].Properties, string(field.Name), "add the field to itemFieldArguments")
	}
	line := inputs["propose_batch"].Properties["lines"].Items
	assert.Equal(t, encodeJSON(t, domain.LineKinds), encodeJSON(t, line.Properties["kind"].Enum))
	assert.Equal(t, encodeJSON(t, domain.WasteReasons), encodeJSON(t, line.Properties["reason"].Enum))
}

func TestSpanishArgumentsAreAllRequired(t *testing.T) {
	for _, tool := range newBakeryLedger(t).connectClient(stdioRoute, "--toolset", "es", "--allow-proposals").GetTools() {
		assert.ElementsMatch(t, slices.Collect(maps.Keys(tool.InputSchema.Properties)), tool.InputSchema.Required)
		assert.Regexp(t, `^Úsala cuando `, tool.Description)
	}
}
