package classroom

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"inventory-mcp/tests/harness"
)

// studentTools has a list argument, a list result, a string result and output that would corrupt stdio.
const studentTools = `package tools

import (
	"context"
	"fmt"

	"github.com/mark3labs/mcp-go/server"
)

func ListQuantities(inventory Finder) server.ServerTool {
	return Reading(Spec{Name: "list_quantities"}, func(_ context.Context, in struct{ Names []string }) (quantities []int, _ error) {
		fmt.Printf("debug %v", in.Names)
		for _, name := range in.Names {
			product, err := inventory.Find(name)
			if err != nil {
				return nil, err
			}
			quantities = append(quantities, product.Quantity)
		}
		return quantities, nil
	})
}

func GetGreeting() server.ServerTool {
	return Reading(Spec{Name: "get_greeting"}, func(context.Context, struct{}) (string, error) { return "hello", nil })
}
`

func replaceInFile(t *testing.T, path, before, after string) {
	content, err := os.ReadFile(path)
	require.NoError(t, err)
	require.Contains(t, string(content), before)
	require.NoError(t, os.WriteFile(path, []byte(strings.Replace(string(content), before, after, 1)), 0o600))
}

func TestStudentEditsACopyOfTheCheckout(t *testing.T) {
	checkout := t.TempDir()
	for _, directory := range []string{"app", "data"} {
		require.NoError(t, os.CopyFS(filepath.Join(checkout, directory), os.DirFS(filepath.Join(harness.GetRoot(), directory))))
	}
	require.NoError(t, os.WriteFile(filepath.Join(checkout, "app/tools/student.go"), []byte(studentTools), 0o600))
	for _, name := range []string{"go.mod", "go.sum"} {
		content, err := os.ReadFile(filepath.Join(harness.GetRoot(), name))
		require.NoError(t, err)
		require.NoError(t, os.WriteFile(filepath.Join(checkout, name), content, 0o600))
	}
	replaceInFile(t, filepath.Join(checkout, "app/server/main.go"), "tools.GetStock(inventory),", "tools.GetStock(inventory), tools.ListQuantities(inventory), tools.GetGreeting(),")
	serverPath := filepath.Join(t.TempDir(), "server.exe")
	// With -trimpath the program does not know the path of its checkout.
	output, err := exec.Command("go", "build", "-C", checkout, "-trimpath=false", "-buildvcs=false", "-o", serverPath, "./app/server").CombinedOutput()
	require.NoError(t, err, string(output))

	t.Run("a tool takes a list, returns a list and prints", func(t *testing.T) {
		result := harness.NewClientCommand("--call", "list_quantities", "--arg", "Names=mouse,webcam", "--", serverPath, "--transport", "stdio").Run(t)
		assert.JSONEq(t, `{"result":[25,0]}`, result.Stdout)
		assert.Contains(t, result.Stderr, "debug [mouse webcam]")
	})
	t.Run("a tool returns a string", func(t *testing.T) {
		assert.Contains(t, harness.NewClientCommand("--call", "get_greeting", "--", serverPath, "--transport", "stdio").Output(t), "hello")
	})
	t.Run("a running server follows data/inventory.json", func(t *testing.T) {
		session := harness.Command{Main: serverPath}.Connect(t, overStdio)
		inventoryPath := filepath.Join(checkout, "data/inventory.json")
		assert.JSONEq(t, `{"quantity":25}`, session.Call("get_stock", `{"name":"Mouse"}`))
		replaceInFile(t, inventoryPath, `"quantity": 25`, `"quantity": 3`)
		assert.JSONEq(t, `{"quantity":3}`, session.Call("get_stock", `{"name":"Mouse"}`))
		replaceInFile(t, inventoryPath, `"quantity": 3,`, `"quantity": 3`)
		assert.Contains(t, session.CallExpectingError("get_stock", `{"name":"Mouse"}`), "inventory.json")
	})
}
