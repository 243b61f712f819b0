package tools

import (
	"bytes"
	"context"
	"encoding/json/v2"
	"errors"
	"fmt"
	"log/slog"
	"math"
	"testing"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"inventory-mcp/app/schemas"
)

func TestReadingConvertsResultsAndErrors(t *testing.T) {
	const internalError = `{"content":[{"type":"text","text":"internal_error: the call failed. The server's log has the cause"}],"isError":true}`
	failWith := func(err error) func() (float64, error) { return func() (float64, error) { return 0, err } }
	for name, testCase := range map[string]struct {
		run                         func() (float64, error)
		expectedResult, expectedLog string
	}{
		"result": {
			run:            func() (float64, error) { return 2.5, nil },
			expectedResult: `{"content":[{"type":"text","text":"{\"result\":2.5}"}],"structuredContent":{"result":2.5}}`,
		},
		"error result": {
			run:            failWith(fmt.Errorf("wrapped: %w", &schemas.ErrorResult{Code: "none", Message: "No"})),
			expectedResult: `{"content":[{"type":"text","text":"{\"error\":\"none\",\"message\":\"No\"}"}],"structuredContent":{"error":"none","message":"No"}}`,
		},
		"tool error": {
			run:            failWith(fmt.Errorf("wrapped: %w", schemas.ToolError("Too many"))),
			expectedResult: `{"content":[{"type":"text","text":"Too many"}],"isError":true}`,
		},
		"cancellation": {
			run:            failWith(context.Canceled),
			expectedResult: `{"content":[{"type":"text","text":"The call was cancelled"}],"isError":true}`,
		},
		"other error": {failWith(errors.New("secret path")), internalError, "secret path"},
		"panic":       {func() (float64, error) { panic("secret state") }, internalError, "secret state"},
		"infinity":    {func() (float64, error) { return math.Inf(1), nil }, internalError, "+Inf"},
	} {
		t.Run(name, func(t *testing.T) {
			var log bytes.Buffer
			defer slog.SetDefault(slog.Default())
			slog.SetDefault(slog.New(slog.NewTextHandler(&log, nil)))
			tool := Reading(Spec{Name: "example"}, func(context.Context, struct{}) (float64, error) { return testCase.run() })

			result, err := tool.Handler(t.Context(), mcp.CallToolRequest{})
			require.NoError(t, err)
			actual, err := json.Marshal(result)
			require.NoError(t, err)
			assert.JSONEq(t, testCase.expectedResult, string(actual))
			assert.Contains(t, log.String(), testCase.expectedLog)
		})
	}
}
