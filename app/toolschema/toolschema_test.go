package toolschema

import (
	"encoding/json/v2"
	"strings"
	"testing"
	"time"

	"github.com/google/jsonschema-go/jsonschema"
	"github.com/mark3labs/mcp-go/mcp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"inventory-mcp/app/extended/domain"
	"inventory-mcp/app/schemas"
)

type item struct {
	SKU string `json:"sku" description:"Which item." enum:"H25,7"`
}

type line struct {
	Count uint8        `json:"count"`
	Date  *domain.Date `json:"date,omitzero"`
}

type request struct {
	item
	Packs  *int32         `json:"packs,omitzero"`
	Level  float64        `json:"level,omitzero" enum:"0.9,0.95"`
	Amount domain.Decimal `json:"amount,omitzero"`
	Until  *domain.Date   `json:"until,omitzero"`
	Note   string         `json:"note,omitzero" maxlen:"5" label:"The note"`
	Urgent bool           `json:"urgent,omitzero"`
	Lines  []line         `json:"lines,omitzero"`
	Tags   []string       `json:"tags,omitzero" enum:"a,b"`
	Totals map[string]int `json:"totals,omitzero"`
}

var requestInput = NewInput[request]()

func decodeArguments(t require.TestingT, arguments string) (request, error) {
	var params mcp.CallToolParams
	require.NoError(t, json.Unmarshal([]byte(`{"arguments":`+arguments+`}`), &params))
	return requestInput.Decode(params)
}

func TestInputSchema(t *testing.T) {
	assert.JSONEq(t, `{"type":"object","additionalProperties":false,"required":["sku"],"properties":{
		"sku":{"type":"string","description":"Which item.","enum":["H25","7"]},
		"packs":{"type":"integer"},
		"level":{"type":"number","enum":[0.9,0.95]},
		"amount":{"type":"number"},
		"until":{"type":"string"},
		"note":{"type":"string"},
		"urgent":{"type":"boolean"},
		"lines":{"type":"array","items":{"type":"object","additionalProperties":false,"required":["count"],
			"properties":{"count":{"type":"integer"},"date":{"type":"string"}}}},
		"tags":{"type":"array","items":{"type":"string","enum":["a","b"]}},
		"totals":{"type":"object","additionalProperties":{"type":"integer"}}}}`, string(requestInput.Schema))
	assert.JSONEq(t, `{"type":"object","properties":{},"additionalProperties":false}`, string(NewInput[struct{}]().Schema))
}

func TestDecodeAcceptsWhatHostsSend(t *testing.T) {
	for arguments, expected := range map[string]string{
		`"packs":7.0`:                                   `"packs":7`,
		`"packs":"7"`:                                   `"packs":7`,
		`"packs":0`:                                     `"packs":0`,
		`"level":"0.950"`:                               `"level":0.95`,
		`"amount":"2.5"`:                                `"amount":2.5`,
		`"amount":999999999.999999`:                     `"amount":999999999.999999`,
		`"until":"2026-04-04","urgent":"true"`:          `"until":"2026-04-04","urgent":true`,
		`"note":"ñandú","packs":null,"until":""`:        `"note":"ñandú"`,
		`"lines":[{"count":1},{"count":"2","date":""}]`: `"lines":[{"count":1},{"count":2}]`,
		`"tags":"[\"a\"]","totals":{"x":"1","y":2.0}`:   `"tags":["a"],"totals":{"x":1,"y":2}`,
	} {
		decoded, err := decodeArguments(t, `{"sku":"H25",`+arguments+`}`)
		require.NoError(t, err, arguments)
		actual, err := Encode(decoded)
		require.NoError(t, err)
		assert.JSONEq(t, `{"sku":"H25",`+expected+`}`, string(actual))
	}
}

func TestDecodeNamesTheInvalidArgument(t *testing.T) {
	for arguments, expected := range map[string]string{
		`null`:                           `Missing required argument "sku"`,
		`["H25"]`:                        "Arguments must be a JSON object. This tool takes: sku,",
		`{"SKU":"H25","z":1}`:            `Unknown argument "SKU". This tool takes: sku, packs,`,
		`{"sku":null}`:                   `Argument "sku" must be a string`,
		`{"sku":7}`:                      `Argument "sku" must be a string`,
		`{"sku":"h25"}`:                  `Argument "sku" must be one of: "H25", "7"`,
		`{"sku":"7","packs":2.7}`:        `Argument "packs" must be a whole number`,
		`{"sku":"7","packs":true}`:       `Argument "packs" must be a whole number`,
		`{"sku":"7","packs":3e9}`:        `Argument "packs" is out of range`,
		`{"sku":"7","packs":1e300}`:      `Argument "packs" is out of range`,
		`{"sku":"7","level":0.5}`:        `Argument "level" must be one of: 0.9, 0.95`,
		`{"sku":"7","level":"NaN"}`:      `Argument "level" must be a number`,
		`{"sku":"7","amount":"1,5"}`:     `Argument "amount" must be a number`,
		`{"sku":"7","amount":1e300}`:     `Argument "amount" is not valid`,
		`{"sku":"7","until":"Saturday"}`: `Argument "until" is not valid`,
		`{"sku":"7","note":"sixsix"}`:    "The note must be at most 5 characters",
		`{"sku":"7","urgent":1}`:         `Argument "urgent" must be true or false`,
		`{"sku":"7","lines":{}}`:         `Argument "lines" must be a list`,
		`{"sku":"7","tags":["c"]}`:       `Argument "tags[0]" must be one of: "a", "b"`,
		`{"sku":"7","totals":{"x":"y"}}`: `Argument "totals.x" must be a whole number`,
	} {
		_, err := decodeArguments(t, arguments)
		require.ErrorAs(t, err, new(ArgumentErrors), arguments)
		require.ErrorContains(t, err, expected)
	}
}

func TestDecodeListsEveryInvalidElement(t *testing.T) {
	_, err := decodeArguments(t, `{"sku":"7","lines":[{"count":-1},{"count":1},{},{"count":1,"size":2},3]}`)
	names := []string{"count", "date"}
	assert.Equal(t, ArgumentErrors{
		{Rule: RuleRange, Path: "lines[0].count"},
		{Rule: RuleRequired, Path: "lines[2].count"},
		{Rule: RuleUnknown, Path: "lines[3].size", Allowed: names},
		{Rule: RuleObject, Path: "lines[4]", Allowed: names},
	}, err)
}

func TestDecodeFailsOnlyWithArgumentErrors(t *testing.T) {
	values := rapid.OneOf(rapid.String().AsAny(), rapid.Float64Range(-1e300, 1e300).AsAny(), rapid.Bool().AsAny(),
		rapid.SampledFrom([]any{nil, []any{1.0}, []any{nil}, map[string]any{"x": nil}, "7", "1e999", "[]", "null", "2026-02-30"}))
	names := rapid.SampledFrom(strings.Fields("packs level amount until note urgent lines tags totals"))
	rapid.Check(t, func(t *rapid.T) {
		_, err := requestInput.Decode(mcp.CallToolParams{Arguments: map[string]any{"sku": "H25", names.Draw(t, "name"): values.Draw(t, "value")}})
		if err != nil {
			require.ErrorAs(t, err, new(ArgumentErrors))
		}
	})
}

// assertResult checks the JSON of value, and that it matches the output schema.
func assertResult[Out any](t *testing.T, value Out, expected string) {
	output := NewOutput[Out, schemas.ErrorResult]()
	result, err := output.NewResult(value)
	require.NoError(t, err)
	assert.JSONEq(t, expected, string(result.RawStructuredContent))
	assert.Equal(t, string(result.RawStructuredContent), mcp.GetTextFromContent(result.Content[0]))

	var schema jsonschema.Schema
	require.NoError(t, json.Unmarshal(output.Schema, &schema))
	assert.NotContains(t, string(output.Schema), `"null"`)
	resolved, err := schema.Resolve(nil)
	require.NoError(t, err)
	for _, text := range []string{expected, `{"error":"product_not_found","message":"No"}`} {
		var instance any
		require.NoError(t, json.Unmarshal([]byte(text), &instance))
		assert.NoError(t, resolved.Validate(instance), text)
	}
}

func TestResultsOfEveryTypeMatchTheirSchema(t *testing.T) {
	type row struct {
		*item
		Stock    *domain.Decimal `json:"stock,omitzero"`
		Tags     []string        `json:"tags"`
		Nullable *int            `json:"nullable"`
		Untagged time.Time
		Internal func() `json:"-"`
	}
	type page struct {
		item
		SKU  int   `json:"sku"`
		Rows []row `json:"rows"`
	}
	assertResult(t, page{Rows: []row{{}}}, `{"sku":0,"rows":[{"tags":[],"nullable":null,"Untagged":"0001-01-01T00:00:00Z"}]}`)
	assertResult(t, &item{"7"}, `{"sku":"7"}`)
	assertResult(t, "M&M \xff", `{"result":"M&M \ufffd"}`)
	assertResult(t, []item(nil), `{"result":[]}`)
	assertResult(t, map[string]int{"a": 1}, `{"result":{"a":1}}`)
	assertResult[any](t, 2.5, `{"result":2.5}`)
}

func TestUnsupportedTypesPanicAtDefinition(t *testing.T) {
	type reservedKey struct {
		Error int `json:"error"`
	}
	assert.Panics(t, func() { NewOutput[reservedKey, schemas.ErrorResult]() })
	assert.Panics(t, func() { NewOutput[chan int, schemas.ErrorResult]() })
	assert.Panics(t, func() { NewInput[string]() })
}
