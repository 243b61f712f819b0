package classroom

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"inventory-mcp/tests/harness"
)

func TestMain(m *testing.M) { harness.Main(m) }

var overStdio = harness.Route{Transport: harness.Stdio, Protocol: harness.Legacy}

func TestToolSnapshots(t *testing.T) {
	harness.NewServerCommand().Connect(t, overStdio).SnapshotTools("testdata/tools")
}

func TestEveryRouteGivesTheSameAnswers(t *testing.T) {
	harness.RunOnEachRoute(t, func(t *testing.T, route harness.Route) {
		session := harness.NewServerCommand().Connect(t, route)
		assert.Equal(t, "inventory-mcp", session.Info.ServerInfo.Name)
		assert.False(t, session.Info.Capabilities.Tools.ListChanged)

		assert.JSONEq(t, `{"name":"Mouse","quantity":25,"price":89.9}`, session.Call("get_product", `{"name":"  MOUSE "}`))
		assert.JSONEq(t, `{"quantity":25}`, session.Call("get_stock", `{"name":"mouse"}`))
		assert.JSONEq(t, `{"quantity":7}`, session.Call("get_stock", `{"name":"STRASSE"}`))
		assert.JSONEq(t, `{"quantity":0}`, session.Call("get_stock", `{"name":"Webcam"}`))
		require.Len(t, session.GetTools(), 2)
		for _, tool := range session.GetTools() {
			assert.JSONEq(t, `{"error":"product_not_found","message":"Product not found: Monitor"}`, session.Call(tool.Name, `{"name":"Monitor"}`))
			for arguments, message := range map[string]string{
				`{"name":" \t"}`:            "Product name must not be empty",
				`{"name":7}`:                "Product name must be a string",
				`{"name":null}`:             "Product name must be a string",
				`{}`:                        `Missing required argument "name"`,
				`{"name":"Mouse","size":1}`: `Unknown argument "size". This tool takes: name`,
				`{"name":"` + strings.Repeat("é", 201) + `"}`: "Product name must be at most 200 characters",
			} {
				assert.Equal(t, message, session.CallExpectingError(tool.Name, arguments))
			}
		}
		_, err := session.TryCall("delete_product", `{}`)
		assert.ErrorContains(t, err, "not found")
	})
}

func TestCallsFollowEditsToTheFile(t *testing.T) {
	file := filepath.Join(t.TempDir(), "shop.json")
	save := func(content string) { require.NoError(t, os.WriteFile(file, []byte(content), 0o600)) }
	save(`[{"name":"Pen","quantity":1,"price":2}]`)
	session := harness.NewServerCommand("--inventory", file).Connect(t, overStdio)
	assert.JSONEq(t, `{"quantity":1}`, session.Call("get_stock", `{"name":"pen"}`))

	save(`[{"name":"Pen","price":2}]`)
	assert.Contains(t, session.CallExpectingError("get_stock", `{"name":"pen"}`), `shop.json: record 1 ("Pen"): "quantity"`)

	save(`[{"name":"Pen","quantity":2,"price":2}]`)
	assert.JSONEq(t, `{"quantity":2}`, session.Call("get_stock", `{"name":"pen"}`))
}

func TestRefusesToStart(t *testing.T) {
	bad := filepath.Join(t.TempDir(), "bad.json")
	require.NoError(t, os.WriteFile(bad, []byte(`[{"name":"Pen","quantity":1,"price":-2}]`), 0o600))
	for cause, command := range map[string]harness.Command{
		`record 1 ("Pen"): "price"`:   harness.NewServerCommand("--inventory", bad),
		"missing.json":                harness.NewServerCommand("--inventory", "missing.json"),
		"use stdio, sse or http":      harness.NewServerCommand("--transport", "pigeon"),
		`unexpected argument "stdio"`: harness.NewServerCommand("stdio"),
		"--addr must be HOST:PORT":    harness.NewServerCommand("--addr", "8000"),
		"--addr 0.0.0.0:0 is open":    harness.NewServerCommand("--addr", "0.0.0.0:0"),
		"--addr :0 is open":           harness.NewServerCommand("--addr", ":0").WithEnv("INVENTORY_MCP_TOKEN= "),
		"--public-url needs a token":  harness.NewServerCommand("--public-url", "https://shop.example"),
		"--public-url must look like": harness.NewServerCommand("--public-url", "shop.example").WithEnv("INVENTORY_MCP_TOKEN=secret"),
		"another port with --addr":    harness.NewServerCommand("--addr", strings.TrimPrefix(harness.NewServerCommand().Listen(t, harness.HTTP).URL, "http://")),
	} {
		result := command.Run(t)
		assert.Equal(t, 1, result.Code, cause)
		assert.Contains(t, result.Stderr, cause)
		assert.Empty(t, result.Stdout)
	}
}

func TestDefaultTransportIsSSE(t *testing.T) {
	process := harness.NewServerCommand("--addr", "127.0.0.1:0").Start(t)
	assert.Equal(t, "/sse", process.WaitFor(`listening url=http://[0-9.:]+(\S+) `))
}

func TestEitherNetworkTransportServesBothEndpointsBehindTheToken(t *testing.T) {
	for _, started := range []string{harness.SSE, harness.HTTP} {
		process := harness.NewServerCommand().WithEnv("INVENTORY_MCP_TOKEN=secret").Listen(t, started)
		for _, dialled := range []string{harness.SSE, harness.HTTP} {
			session := process.Connect(t, harness.Route{Transport: dialled, Token: "secret"})
			assert.JSONEq(t, `{"quantity":25}`, session.Call("get_stock", `{"name":"Mouse"}`))
			_, err := harness.Dial(t, process.URL, harness.Route{Transport: dialled, Token: "guess"})
			require.ErrorContains(t, err, "authorization required")
		}
		assert.NotContains(t, process.GetLog(), "secret")
	}
}
