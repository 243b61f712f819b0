// Package interop tests both servers, and a release, with third-party clients and checkers.
// The tests skip unless .ci/run has installed those programs and says where.
package interop

import (
	"bytes"
	"context"
	"encoding/json/v2"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"inventory-mcp/tests/harness"
)

func TestMain(m *testing.M) { harness.Main(m) }

const token = "a-long-random-secret"

func requireEnv(t *testing.T, variable string) string {
	value := os.Getenv(variable)
	if value == "" {
		t.Skipf("%s is not set: see docs/development.md", variable)
	}
	return value
}

// getInterpreterPath is node or python, as .ci/run installed it.
func getInterpreterPath(t *testing.T, name string) string {
	return filepath.Join(requireEnv(t, "INVENTORY_TEST_TOOLS"), "bin", name)
}

func getScriptPath(name string) string {
	return filepath.Join(harness.GetRoot(), ".ci", "clients", name)
}

// newNPMCommand is a program from .ci/clients/package.json.
func newNPMCommand(t *testing.T, name string, args ...string) *exec.Cmd {
	return newIsolatedCommand(t, getInterpreterPath(t, "node"), append([]string{getScriptPath("node_modules/.bin/" + name)}, args...)...)
}

// newIsolatedCommand prepares a program that knows nothing of this computer's settings, and starts in / as hosts do.
func newIsolatedCommand(t *testing.T, program string, args ...string) *exec.Cmd {
	ctx, cancel := context.WithTimeout(t.Context(), 2*harness.Timeout)
	t.Cleanup(cancel)
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Dir, cmd.Env = "/", []string{"HOME=" + t.TempDir(), "PATH=/usr/bin:/bin"}
	cmd.WaitDelay = harness.Timeout
	return cmd
}

// runCommand runs a program, and returns what it printed on each stream.
func runCommand(t *testing.T, cmd *exec.Cmd) (stdout, stderr string) {
	t.Helper()
	var stdoutBuffer, stderrBuffer bytes.Buffer
	cmd.Stdout, cmd.Stderr = &stdoutBuffer, &stderrBuffer
	require.NoError(t, cmd.Run(), "%s\n%s%s", cmd, &stdoutBuffer, &stderrBuffer)
	return stdoutBuffer.String(), stderrBuffer.String()
}

func runAndParseJSON[T any](t *testing.T, cmd *exec.Cmd) (value T) {
	t.Helper()
	stdout, _ := runCommand(t, cmd)
	require.NoError(t, json.Unmarshal([]byte(stdout), &value, json.MatchCaseInsensitiveNames(true)), stdout)
	return value
}
