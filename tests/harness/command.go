// Package harness runs the project's programs as real processes, and talks to
// them with real MCP clients. A test package that uses it needs
//
//	func TestMain(m *testing.M) { harness.Main(m) }
package harness

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"runtime/debug"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/require"
)

var (
	binaryDirectory string
	builds          sync.Map // main package → func() (string, error)
)

// Main runs a package's tests, then removes the programs built for them.
func Main(m *testing.M) {
	var err error
	if binaryDirectory, err = os.MkdirTemp("", "inventory-mcp-test"); err != nil {
		panic(err)
	}
	defer func() { _ = os.RemoveAll(binaryDirectory) }()
	m.Run()
}

// GetRoot is the checkout's root directory.
var GetRoot = sync.OnceValue(func() string {
	goMod, err := exec.Command("go", "env", "GOMOD").Output()
	if err != nil {
		panic(err)
	}
	return filepath.Dir(strings.TrimSpace(string(goMod)))
})

// BuildBinary builds a main, such as "app/server", once for the test run. Under -race it has the detector too.
// An absolute path names a program that is already built.
func BuildBinary(t testing.TB, main string) string {
	t.Helper()
	if filepath.IsAbs(main) {
		return main
	}
	require.NotEmpty(t, binaryDirectory, "TestMain must call harness.Main")
	once, _ := builds.LoadOrStore(main, sync.OnceValues(func() (string, error) { return buildProgram(main) }))
	binary, err := once.(func() (string, error))()
	require.NoError(t, err)
	return binary
}

func buildProgram(main string) (string, error) {
	// go test caches a result until a file that the test looked at changes.
	for _, sources := range []string{"app", "data"} {
		_ = filepath.WalkDir(filepath.Join(GetRoot(), sources), func(string, fs.DirEntry, error) error { return nil })
	}
	binary := filepath.Join(binaryDirectory, path.Base(main)+".exe") // Windows requires the extension.
	args := []string{"build", "-buildvcs=false", "-o", binary}
	if info, ok := debug.ReadBuildInfo(); ok && slices.Contains(info.Settings, debug.BuildSetting{Key: "-race", Value: "true"}) {
		args = append(args, "-race")
	}
	if output, err := exec.Command("go", append(args, "inventory-mcp/"+main)...).CombinedOutput(); err != nil {
		return "", fmt.Errorf("building %s: %w\n%s", main, err, output)
	}
	return binary, nil
}

// Command is a program with its arguments. It inherits no INVENTORY_ variable.
type Command struct {
	Main  string
	Args  []string
	Env   []string
	Dir   string
	Stdin string // for Run
}

// NewServerCommand is the classroom server.
func NewServerCommand(args ...string) Command { return Command{Main: "app/server", Args: args} }

// NewClientCommand is the demo client.
func NewClientCommand(args ...string) Command { return Command{Main: "app/client", Args: args} }

// NewProgramCommand is the installed program, inventory-mcp.
func NewProgramCommand(args ...string) Command {
	return Command{Main: "app/cmd/inventory-mcp", Args: args}
}

// With returns the command with more arguments.
func (c Command) With(args ...string) Command {
	c.Args = slices.Concat(c.Args, args)
	return c
}

// WithEnv returns the command with more NAME=value settings.
func (c Command) WithEnv(settings ...string) Command {
	c.Env = slices.Concat(c.Env, settings)
	return c
}

// PrepareProcess prepares the process, for a test that drives its pipes. It is killed when the test ends.
func (c Command) PrepareProcess(t testing.TB) *exec.Cmd {
	t.Helper()
	cmd := exec.Command(BuildBinary(t, c.Main), c.Args...)
	cmd.Dir = c.Dir
	inherited := slices.DeleteFunc(os.Environ(), func(setting string) bool { return strings.HasPrefix(setting, "INVENTORY_") })
	// The race detector otherwise sleeps for a second at every exit.
	cmd.Env = slices.Concat(inherited, []string{"GORACE=atexit_sleep_ms=0"}, c.Env)
	t.Cleanup(func() {
		if cmd.Process != nil {
			_ = cmd.Process.Kill()
		}
	})
	return cmd
}

// Result holds the output and the exit code of a finished process.
type Result struct {
	Stdout, Stderr string
	Code           int
}

// Run runs the command to its end, whatever its exit code.
func (c Command) Run(t testing.TB) Result {
	t.Helper()
	var stdout, stderr bytes.Buffer
	cmd := c.PrepareProcess(t)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = strings.NewReader(c.Stdin), &stdout, &stderr
	if err := cmd.Run(); !errors.As(err, new(*exec.ExitError)) {
		require.NoError(t, err)
	}
	require.NotContains(t, stderr.String(), raceReport)
	return Result{Stdout: stdout.String(), Stderr: stderr.String(), Code: cmd.ProcessState.ExitCode()}
}

// Output runs the command, requires exit code 0, and returns its standard output.
func (c Command) Output(t testing.TB) string {
	t.Helper()
	result := c.Run(t)
	require.Zero(t, result.Code, "%s %v: %s", c.Main, c.Args, result.Stderr)
	return result.Stdout
}
