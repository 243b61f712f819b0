package cli

import (
	"io"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestFileCreatedDuringAnExportIsKept(t *testing.T) {
	directory := t.TempDir()
	path := filepath.Join(directory, "stock.csv")
	err := writeFileAtomically(path, false, func(io.Writer) error { return os.WriteFile(path, []byte("the owner's sheet"), 0o600) })
	require.ErrorContains(t, err, "--force")
	actual, err := os.ReadFile(path)
	require.NoError(t, err)
	assert.Equal(t, "the owner's sheet", string(actual))
	entries, err := os.ReadDir(directory)
	require.NoError(t, err)
	assert.Len(t, entries, 1, "the temporary file must be removed")
}
