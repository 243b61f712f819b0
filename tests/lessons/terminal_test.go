//go:build unix

package lessons

import (
	"errors"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"inventory-mcp/tests/harness"
)

// The pages show these values. The test uses a free port and a temporary directory.
const (
	documentedAddress = "127.0.0.1:8000"
	documentedHome    = "/home/you"
)

var networkClientPattern = regexp.MustCompile(`\./app/client .*--transport (http|sse)`)

// terminal runs one page's commands in a copy of the checkout.
type terminal struct {
	t                        *testing.T
	homeDirectory, directory string
	env                      []string
	address                  string
	placeholderValues        map[string]string // what a reader copies from one output into a later command
	log                      string            // the output of the newest command in the background
	stopBackgroundCommand    func()            // ends that command
	outputOffset             int               // how much of its output was shown
}

// An argument is bare or in double quotes, with nothing that sh and PowerShell would read differently.
var portableCommandPattern = regexp.MustCompile(`^(?:cat \S+ \| )?(?:(?:"[^"$!\\` + "`" + `]+"|[\pL\d./:=_-]+)(?: |$))+$`)

// newCommand returns the shell that runs line, with the reader's values and the test's address filled in.
func (tm *terminal) newCommand(line string) *exec.Cmd {
	require.Regexp(tm.t, portableCommandPattern, line, "sh and PowerShell may read this differently")
	for placeholder, value := range tm.placeholderValues {
		line = strings.ReplaceAll(line, placeholder, value)
	}
	if networkClientPattern.MatchString(line) && !strings.Contains(line, " --url ") {
		line += " --url http://" + documentedAddress
	}
	if strings.Contains(line, documentedAddress) {
		require.NotEmpty(tm.t, tm.address, "no server runs for: %s", line)
		line = strings.ReplaceAll(line, documentedAddress, tm.address)
	}
	cmd := exec.Command("sh", "-c", line)
	if powerShell := os.Getenv("INVENTORY_TEST_POWERSHELL"); powerShell != "" {
		// On Windows, cat is this alias.
		cmd = exec.Command(powerShell, "-NoProfile", "-NonInteractive", "-Command",
			"$ErrorActionPreference = 'Stop'; Set-Alias cat Get-Content; "+line+"; exit $LASTEXITCODE")
	}
	cmd.Dir, cmd.Env = tm.directory, tm.env
	return cmd
}

// runCommand returns all that a command prints, and whether it succeeded.
func (tm *terminal) runCommand(line string, typedLines []string) (output string, ok bool) {
	if assignment, found := strings.CutPrefix(line, "export "); found {
		tm.env = append(tm.env, strings.ReplaceAll(assignment, "YOUR_TOKEN", tm.placeholderValues["YOUR_TOKEN"]))
		return "", true
	}
	cmd := tm.newCommand(line)
	cmd.Stdin = strings.NewReader(strings.Join(typedLines, ""))
	printed, err := cmd.CombinedOutput()
	if !errors.As(err, new(*exec.ExitError)) {
		require.NoError(tm.t, err, line)
	}
	return insertTypedLines(string(printed), typedLines), err == nil
}

// startBackgroundCommand leaves a command running until the page ends, and returns its first output.
func (tm *terminal) startBackgroundCommand(line string) string {
	isServer := !strings.HasPrefix(line, "curl ")
	if isServer {
		line += " --addr 127.0.0.1:0"
	}
	log, err := os.Create(filepath.Join(tm.t.TempDir(), "output"))
	require.NoError(tm.t, err)
	cmd := tm.newCommand(line)
	// The shell and "go run" do not forward a signal, so it goes to their process group.
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	// With a writer that is not a file, Wait returns only after every process of the group has closed its output.
	cmd.Stdout = io.MultiWriter(log)
	cmd.Stderr = cmd.Stdout
	require.NoError(tm.t, cmd.Start())
	tm.stopBackgroundCommand = sync.OnceFunc(func() {
		_ = syscall.Kill(-cmd.Process.Pid, syscall.SIGTERM)
		_ = cmd.Wait()
		_ = log.Close()
	})
	tm.t.Cleanup(tm.stopBackgroundCommand)
	tm.log, tm.outputOffset = log.Name(), 0
	output := tm.readBackgroundOutput()
	if isServer {
		tm.address = regexp.MustCompile(`127\.0\.0\.1:\d+`).FindString(output)
		require.NotEmpty(tm.t, tm.address, output)
	}
	return output
}

// readBackgroundOutput waits for the next lines from the background.
func (tm *terminal) readBackgroundOutput() (newOutput string) {
	require.NotEmpty(tm.t, tm.log, "output without a command needs one in the background")
	require.Eventually(tm.t, func() bool {
		printed, _ := os.ReadFile(tm.log)
		newOutput = string(printed[tm.outputOffset:])
		return strings.HasSuffix(newOutput, "\n")
	}, harness.Timeout, 10*time.Millisecond)
	tm.outputOffset += len(newOutput)
	return newOutput
}

// normalizeOutput notes what a reader would copy, and puts the reader's address and home in place of the test's.
func (tm *terminal) normalizeOutput(output string) string {
	for placeholder, pattern := range map[string]*regexp.Regexp{"YOUR_SESSION": sessionIDPattern, "YOUR_TOKEN": tokenPattern} {
		if value := pattern.FindStringSubmatch(output); value != nil {
			tm.placeholderValues[placeholder] = value[1]
		}
	}
	if tm.address != "" {
		output = strings.ReplaceAll(output, tm.address, documentedAddress)
	}
	return trimLineEnds(strings.ReplaceAll(output, tm.homeDirectory, documentedHome))
}

// copyCheckout makes a home directory with the checkout in it, and the program in its bin.
func copyCheckout(t *testing.T) (homeDirectory string) {
	homeDirectory, err := filepath.EvalSymlinks(t.TempDir())
	require.NoError(t, err)
	directory := filepath.Join(homeDirectory, "inventory-mcp")
	for _, subdirectory := range []string{"app", "data", "docs", "tests/classroom", "tests/harness", "tests/lessons"} {
		require.NoError(t, os.CopyFS(filepath.Join(directory, subdirectory), os.DirFS(filepath.Join(harness.GetRoot(), subdirectory))))
	}
	for _, file := range []string{"go.mod", "go.sum"} {
		writeFile(t, filepath.Join(directory, file), readFile(t, filepath.Join(harness.GetRoot(), file)))
	}
	require.NoError(t, os.Mkdir(filepath.Join(directory, "bin"), 0o755))
	require.NoError(t, os.Symlink(harness.BuildBinary(t, "app/cmd/inventory-mcp"), filepath.Join(directory, "bin", "inventory-mcp")))
	// npx finds the Inspector here, and downloads nothing.
	require.NoError(t, os.Symlink(filepath.Join(harness.GetRoot(), ".ci", "clients", "node_modules"), filepath.Join(directory, "node_modules")))
	return homeDirectory
}

// newTerminal starts with no ledger in the data directory.
func newTerminal(t *testing.T, homeDirectory string) *terminal {
	data := filepath.Join(homeDirectory, ".local", "share", "inventory-mcp")
	require.NoError(t, os.RemoveAll(data))
	env := append(os.Environ(), "INVENTORY_MCP_TOKEN=", "INVENTORY_MCP_TOKEN_SCOPE=", "INVENTORY_DB="+filepath.Join(data, "ledger.db"),
		"no_proxy=127.0.0.1", "TZ=UTC", "GOPROXY=off", "npm_config_offline=true", "POWERSHELL_TELEMETRY_OPTOUT=1")
	directory := filepath.Join(homeDirectory, "inventory-mcp")
	env = append(env, "PATH="+filepath.Join(directory, "bin")+":"+os.Getenv("PATH"))
	return &terminal{t: t, homeDirectory: homeDirectory, directory: directory, env: env, placeholderValues: map[string]string{}}
}

func readFile(t *testing.T, file string) string {
	content, err := os.ReadFile(file)
	require.NoError(t, err)
	return string(content)
}

func writeFile(t *testing.T, file, content string) {
	require.NoError(t, os.WriteFile(file, []byte(content), 0o644))
}
