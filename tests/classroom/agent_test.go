package classroom

import (
	"encoding/json/v2"
	"fmt"
	"net/http"
	"net/http/httptest"
	"runtime"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"inventory-mcp/tests/harness"
)

const modelKey = "sk-test-1234567890"

// modelRequest is the part of a chat completion request that the tests read.
type modelRequest struct {
	Authorization string
	Model         string `json:"model"`
	Messages      []struct {
		Role       string `json:"role"`
		Content    string `json:"content"`
		ToolCallID string `json:"tool_call_id"`
		Reasoning  string `json:"reasoning_content"`
	} `json:"messages"`
	Tools []struct {
		Function struct {
			Name string `json:"name"`
		} `json:"function"`
	} `json:"tools"`
}

// scriptedEndpoint answers each request with the next handler of a script, and then repeats the last one.
type scriptedEndpoint struct {
	url      string
	mutex    sync.Mutex
	requests []modelRequest
}

func startEndpoint(t *testing.T, script ...http.HandlerFunc) *scriptedEndpoint {
	endpoint := &scriptedEndpoint{}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		endpoint.mutex.Lock()
		defer endpoint.mutex.Unlock()
		request := modelRequest{Authorization: r.Header.Get("Authorization")}
		assert.Equal(t, "/v1/chat/completions", r.URL.Path)
		assert.NoError(t, json.UnmarshalRead(r.Body, &request))
		w.Header().Set("Content-Type", "application/json")
		script[min(len(endpoint.requests), len(script)-1)](w, r)
		endpoint.requests = append(endpoint.requests, request)
	}))
	t.Cleanup(server.Close)
	endpoint.url = server.URL + "/v1"
	return endpoint
}

func (e *scriptedEndpoint) listRequests() []modelRequest {
	e.mutex.Lock()
	defer e.mutex.Unlock()
	return e.requests
}

func replyWith(finishReason, messageMembers string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		_, _ = fmt.Fprintf(w, `{"choices":[{"finish_reason":%q,"message":{"role":"assistant",%s}}],"usage":{"prompt_tokens":100,"completion_tokens":7}}`, finishReason, messageMembers)
	}
}

func failWith(status int) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Retry-After", "0")
		w.WriteHeader(status)
		_, _ = fmt.Fprintf(w, `{"error":{"message":"Refused: %s"}}`, r.Header.Get("Authorization"))
	}
}

func formatCall(id, tool, arguments string) string {
	return fmt.Sprintf(`{"id":%q,"type":"function","function":{"name":%q,"arguments":%q}}`, id, tool, arguments)
}

var callForMice = `"tool_calls":[` + formatCall("a", "get_stock", `{"name":"Mouse"}`) + "]"

func newAgentCommand(t *testing.T, flags ...string) harness.Command {
	return harness.Command{Main: "app/agent", Args: flags}.
		With("How many mice are left?", "--", harness.BuildBinary(t, "app/server"), "--transport", "stdio").WithEnv("MODEL_API_KEY=" + modelKey)
}

func TestAgentReturnsEveryResultOfATurnToTheModel(t *testing.T) {
	endpoint := startEndpoint(t,
		failWith(http.StatusTooManyRequests),
		replyWith("tool_calls", fmt.Sprintf(`"tool_calls":[%s,%s,%s,%s]`, formatCall("a", "get_stock", `{"name":"Mouse"}`),
			formatCall("b", "get_stock", `{"name":`), formatCall("c", "get_stock", `{"name":" "}`), formatCall("d", "get_weather", ""))),
		replyWith("stop", `"content":"25 mice.\u001b[2J"`))
	output := newAgentCommand(t, "--model-url", endpoint.url, "--model", "small").WithEnv("OPENAI_API_KEY=other", "OPENAI_BASE_URL="+endpoint.url+"/other").Output(t)
	assert.Contains(t, output, "call:   get_stock {\"name\":\"Mouse\"}\n  result: {\"quantity\":25}")
	assert.Contains(t, output, "Answer: 25 mice.\uFFFD[2J\nTokens: 200 sent and 14 received")

	requests := endpoint.listRequests()
	require.Len(t, requests, 3)
	last := requests[2]
	assert.Equal(t, "Bearer "+modelKey, last.Authorization)
	assert.Equal(t, "small", last.Model)
	assert.Equal(t, "get_product", last.Tools[0].Function.Name)
	require.Len(t, last.Messages, 7)
	for index, expected := range []string{`a {"quantity":25}`, "b Error: the arguments must be", "c Error: Product name must not be empty", "d Error: "} {
		assert.Contains(t, last.Messages[3+index].ToolCallID+" "+last.Messages[3+index].Content, expected)
	}
}

func TestAgentNamesEachFailureAndNeverPrintsTheKey(t *testing.T) {
	otherEndpoint := startEndpoint(t, replyWith("stop", `"content":"reached"`))
	for expected, handler := range map[string]http.HandlerFunc{
		"HTTP 401. Set MODEL_API_KEY":    failWith(http.StatusUnauthorized),
		"HTTP 429":                       failWith(http.StatusTooManyRequests),
		"HTTP 404":                       failWith(http.StatusNotFound),
		"cut off (finish_reason length)": replyWith("length", callForMice),
		"no answer after 2 turns":        replyWith("tool_calls", callForMice),
		"HTTP 307":                       http.RedirectHandler(otherEndpoint.url+"/chat/completions", http.StatusTemporaryRedirect).ServeHTTP,
	} {
		result := newAgentCommand(t, "--model-url", startEndpoint(t, handler).url, "--model", "small", "--max-turns", "2").Run(t)
		assert.Equal(t, 1, result.Code, expected)
		assert.Contains(t, result.Stderr, expected)
		assert.NotContains(t, result.Stdout+result.Stderr, modelKey)
	}
	assert.Empty(t, otherEndpoint.listRequests())
}

func TestAgentWithNoKeySendsNoAuthorization(t *testing.T) {
	endpoint := startEndpoint(t, replyWith("stop", `"content":"Hello"`))
	newAgentCommand(t, "--model-url", endpoint.url, "--model", "small").WithEnv("MODEL_API_KEY=", "OPENAI_API_KEY=other").Output(t)
	assert.Empty(t, endpoint.listRequests()[0].Authorization)
}

func TestAgentHidesTheKeyFromTheServer(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("the server here is a POSIX shell command")
	}
	result := harness.Command{Main: "app/agent"}.With("Hello?", "--", "sh", "-c", "env >&2").WithEnv("MODEL_API_KEY="+modelKey, "MARKER=inherited").Run(t)
	assert.Contains(t, result.Stderr, "MARKER=inherited")
	assert.NotContains(t, result.Stderr, modelKey)
}

func TestStudentIsTheModelByDefault(t *testing.T) {
	command := newAgentCommand(t)
	command.Stdin = "get_stock Mouse\n\nget_stock name=Café mug\nget_stok name=Mouse\nget_stock {\"name\":\"Mouse\"}\nThere are 25 mice.\n"
	output := command.Output(t)
	for _, expected := range []string{
		`"content": "How many mice are left?"`, `"name": "get_product"`, `expected NAME=VALUE, not "Mouse". Try again.`, `result: {"quantity":36}`,
		`"tool_call_id": "call_1"`, `"arguments": "{\"name\":\"Café mug\"}"`, "result: Error: ", `result: {"quantity":25}`, "Answer: There are 25 mice.",
	} {
		assert.Contains(t, output, expected)
	}
}

func TestAgentSendsBackTheMembersThatAnAPIAddsToAReply(t *testing.T) {
	endpoint := startEndpoint(t,
		replyWith("tool_calls", `"content":null,"refusal":null,"reasoning_content":"Look it up.",`+callForMice), replyWith("stop", `"content":"25"`))
	newAgentCommand(t, "--model-url", endpoint.url, "--model", "small").Output(t)
	assert.Equal(t, "Look it up.", endpoint.listRequests()[1].Messages[2].Reasoning)
}
