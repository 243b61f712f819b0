package classroom

import (
	"bufio"
	"fmt"
	"io"
	"runtime"
	"strings"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"inventory-mcp/tests/harness"
)

func stockCall(id int) string {
	return fmt.Sprintf(`{"jsonrpc":"2.0","id":%d,"method":"tools/call","params":{"name":"get_stock","arguments":{"name":"Mouse"}}}`+"\n", id)
}

func TestPipedCallsAreAllAnsweredBeforeExit(t *testing.T) {
	const calls = 30_000
	var input strings.Builder
	for id := range calls {
		input.WriteString(stockCall(id))
	}
	command := harness.NewServerCommand("--transport", "stdio")
	command.Stdin = input.String()

	answered := map[int]bool{}
	for line := range strings.Lines(command.Output(t)) {
		var id int
		_, err := fmt.Sscanf(line, `{"jsonrpc":"2.0","id":%d,`, &id)
		require.NoError(t, err, line)
		require.Contains(t, line, `"structuredContent":{"quantity":25}`)
		require.False(t, answered[id])
		answered[id] = true
	}
	assert.Len(t, answered, calls)
}

func TestSIGTERMWithStreamsOpenExitsCleanly(t *testing.T) {
	skipWithoutSignals(t)
	process := harness.NewServerCommand().Listen(t, harness.SSE)
	for _, transport := range []string{harness.SSE, harness.SSE, harness.HTTP} {
		process.Connect(t, harness.Route{Transport: transport}).Call("get_stock", `{"name":"Mouse"}`)
	}
	assert.Zero(t, process.Stop())
}

func TestStdioExitsCleanly(t *testing.T) {
	skipWithoutSignals(t)
	for _, ending := range []string{"SIGTERM", "the client stops reading"} {
		t.Run(ending, func(t *testing.T) {
			cmd := harness.NewServerCommand("--transport", "stdio").PrepareProcess(t)
			stdin, err := cmd.StdinPipe()
			require.NoError(t, err)
			stdout, err := cmd.StdoutPipe()
			require.NoError(t, err)
			require.NoError(t, cmd.Start())
			_, err = io.WriteString(stdin, stockCall(1))
			require.NoError(t, err)
			_, err = bufio.NewReader(stdout).ReadString('\n')
			require.NoError(t, err)

			if ending == "SIGTERM" {
				err = cmd.Process.Signal(syscall.SIGTERM)
			} else {
				require.NoError(t, stdout.Close())
				_, err = io.WriteString(stdin, stockCall(2))
			}
			require.NoError(t, err)
			assert.NoError(t, cmd.Wait())
		})
	}
}

func skipWithoutSignals(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("Windows has no SIGTERM or SIGPIPE")
	}
}
