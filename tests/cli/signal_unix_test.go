//go:build unix

package cli_test

import (
	"os"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"inventory-mcp/tests/harness"
)

func TestInterruptEndsAnImportThatWaitsForInput(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	cmd := s.newCommand("import", "-").WithEnv("TMPDIR=" + s.directory).PrepareProcess(t)
	var stderr strings.Builder
	cmd.Stderr = &stderr
	_, err := cmd.StdinPipe()
	require.NoError(t, err)
	require.NoError(t, cmd.Start())
	require.Eventually(t, func() bool { return len(listFileNames(t, s.directory)) > 0 }, harness.Timeout, time.Millisecond, "the input is spooled")

	require.NoError(t, cmd.Process.Signal(os.Interrupt))
	require.EqualError(t, cmd.Wait(), "exit status 130")
	assert.Contains(t, stderr.String(), "Interrupted")
	assert.Empty(t, listFileNames(t, s.directory))
}

func TestClosedPipeLeavesNoTemporaryFiles(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	reader, writer, err := os.Pipe()
	require.NoError(t, err)
	require.NoError(t, reader.Close())
	defer writer.Close()
	cmd := s.newCommand("demo").WithEnv("TMPDIR=" + s.directory).PrepareProcess(t)
	var stderr strings.Builder
	cmd.Stdout, cmd.Stderr = writer, &stderr
	require.EqualError(t, cmd.Run(), "exit status 1")
	assert.Empty(t, stderr.String())
	assert.Empty(t, listFileNames(t, s.directory))
}
