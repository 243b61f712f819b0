//go:build linux

package resilience

import (
	"bytes"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"inventory-mcp/tests/harness"
)

// runExpectingFailure runs cmd, requires exit code 1, and returns the combined output.
func runExpectingFailure(t *testing.T, cmd *exec.Cmd) string {
	output, err := cmd.CombinedOutput()
	require.Error(t, err, string(output))
	require.Equal(t, 1, cmd.ProcessState.ExitCode(), string(output))
	return string(output)
}

// A limit on the size of files makes writes fail as a full disk does, and needs no privileges.
func TestFullDiskLosesNoData(t *testing.T) {
	file := newFlourLedger(t)
	file.newCommand("import", writeReceiptsFile(t, 3000, "first")).Output(t)
	before, backupPath, exportPath := file.exportMovements(), filepath.Join(t.TempDir(), "copy.db"), filepath.Join(t.TempDir(), "journal.csv")
	largeImport := file.newCommand("import", writeReceiptsFile(t, 3000, "second"), "--append")
	for expectedError, command := range map[string]harness.Command{
		"nothing was written": largeImport, "full": file.newCommand("backup", backupPath), "too large": file.newCommand("export", "movements", "--output", exportPath),
	} {
		cmd := command.PrepareProcess(t)
		cmd.Path, cmd.Args = "/bin/sh", append([]string{"sh", "-c", `ulimit -f 128 && exec "$@"`, "sh"}, cmd.Args...)
		assert.Contains(t, runExpectingFailure(t, cmd), expectedError)
	}
	for _, outputPath := range []string{backupPath, exportPath} {
		leftovers, err := os.ReadDir(filepath.Dir(outputPath))
		require.NoError(t, err)
		assert.Empty(t, leftovers)
	}
	assert.Equal(t, before, file.exportMovements())
	largeImport.Output(t)
	file.requireConsistent()
}

// newUnprivilegedCmd returns command as a user other than root, since root ignores file permissions.
func newUnprivilegedCmd(t *testing.T, command harness.Command, directory string) *exec.Cmd {
	cmd := command.PrepareProcess(t)
	if os.Getuid() != 0 {
		return cmd
	}
	const nobodyID = 65534
	for _, parent := range []string{filepath.Dir(cmd.Path), filepath.Dir(directory)} {
		require.NoError(t, os.Chmod(parent, 0o755))
	}
	require.NoError(t, filepath.WalkDir(directory, func(path string, _ fs.DirEntry, _ error) error { return os.Chown(path, nobodyID, nobodyID) }))
	cmd.SysProcAttr = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: nobodyID, Gid: nobodyID}}
	return cmd
}

func TestReadOnlyDirectoryLosesNoData(t *testing.T) {
	file := newFlourLedger(t)
	directory := filepath.Dir(file.path)
	require.NoError(t, os.Chmod(directory, 0o500))
	assert.Contains(t, runExpectingFailure(t, newUnprivilegedCmd(t, file.newCommand("record", "receipt", "flour", "1"), directory)), "read-only")
	newLedger := ledgerFile{t, filepath.Join(directory, "new.db")}
	assert.Contains(t, runExpectingFailure(t, newUnprivilegedCmd(t, newLedger.newCommand("item", "add", "rye"), directory)), "permission denied")

	require.NoError(t, os.Chmod(directory, 0o700))
	assert.Equal(t, map[string]int{"": 1}, file.countEntriesByNote())
	file.requireConsistent()
}

func TestWriteProtectedFormat1LedgerIsReadable(t *testing.T) {
	content, err := os.ReadFile("../migration/testdata/format1/ledger.db")
	require.NoError(t, err)
	for _, modes := range []struct{ file, directory fs.FileMode }{{0o400, 0o700}, {0o600, 0o500}} {
		file := newLedgerFile(t)
		directory := filepath.Dir(file.path)
		require.NoError(t, os.WriteFile(file.path, content, modes.file))
		require.NoError(t, os.Chmod(directory, modes.directory))
		output, err := newUnprivilegedCmd(t, file.newCommand("stock", "Flour"), directory).CombinedOutput()
		require.NoError(t, err, string(output))
		assert.Contains(t, string(output), "252")

		require.NoError(t, os.Chmod(directory, 0o700))
		actual, err := os.ReadFile(file.path)
		require.NoError(t, err)
		assert.Equal(t, content, actual)
	}
}

func TestCorruptFileIsReportedAndUnchanged(t *testing.T) {
	source := newFlourLedger(t)
	source.newCommand("import", writeReceiptsFile(t, 2000, "kept")).Output(t)
	intact, err := os.ReadFile(source.path)
	require.NoError(t, err)
	const pageSize = 4096
	for name, damaged := range map[string][]byte{
		"truncated":   intact[:len(intact)/2],
		"overwritten": append(bytes.Clone(intact[:2*pageSize]), bytes.Repeat([]byte{0xA5}, len(intact)-2*pageSize)...),
	} {
		t.Run(name, func(t *testing.T) {
			file := newLedgerFile(t)
			require.NoError(t, os.WriteFile(file.path, damaged, 0o600))
			for _, args := range [][]string{{"check"}, {"stock"}, {"record", "receipt", "flour", "1"}} {
				assert.Contains(t, runExpectingFailure(t, file.newCommand(args...).PrepareProcess(t)), "restore a backup", args)
			}
			after, err := os.ReadFile(file.path)
			require.NoError(t, err)
			assert.Equal(t, damaged, after)
		})
	}
}
