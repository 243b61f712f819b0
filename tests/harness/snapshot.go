package harness

import (
	"encoding/json/jsontext"
	"encoding/json/v2"
	"flag"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

var update = flag.Bool("update", false, "rewrite the tool snapshots")

const updateHint = "if the change is meant, run: make snapshots"

// SnapshotFile compares a generated file with its text. As with SnapshotTools, "make snapshots" rewrites it.
func SnapshotFile(t testing.TB, file, text string) {
	t.Helper()
	if *update {
		require.NoError(t, os.WriteFile(file, []byte(text), 0o644))
	}
	saved, err := os.ReadFile(file)
	require.NoError(t, err, updateHint)
	assert.Equal(t, string(saved), text, updateHint)
}

// SnapshotTools compares each tool's definition with dir/NAME.json, where dir holds no other JSON.
// Give the test a name with "Snapshot" in it, and "make snapshots" will rewrite the files.
func (s *Session) SnapshotTools(directory string) {
	s.t.Helper()
	saved, err := filepath.Glob(filepath.Join(directory, "*.json"))
	require.NoError(s.t, err)
	if *update {
		require.NoError(s.t, os.MkdirAll(directory, 0o755))
		for _, file := range saved {
			require.NoError(s.t, os.Remove(file))
		}
	}
	var served []string
	for _, tool := range s.GetTools() {
		file := filepath.Join(directory, tool.Name+".json")
		served = append(served, file)
		definition, err := json.Marshal(tool, jsontext.WithIndent("  "))
		require.NoError(s.t, err)
		if *update {
			require.NoError(s.t, os.WriteFile(file, append(definition, '\n'), 0o644))
		}
		expected, err := os.ReadFile(file)
		require.NoError(s.t, err, updateHint)
		assert.JSONEq(s.t, string(expected), string(definition), updateHint)
	}
	if !*update {
		assert.ElementsMatch(s.t, saved, served, updateHint)
	}
}
