package interop

import (
	"debug/buildinfo"
	"encoding/json/v2"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"inventory-mcp/tests/harness"
)

const flourFile = "Product;Stock;Unit\nFlour;12,5;kg\nCafé;3;kg\n"

// release is a directory that "make dist" filled. These tests run its Linux programs.
type release struct{ directory, version string }

func findRelease(t *testing.T) release {
	directory := requireEnv(t, "INVENTORY_TEST_DIST")
	bundles, _ := filepath.Glob(filepath.Join(directory, "*.mcpb"))
	require.Len(t, bundles, 1)
	return release{directory, strings.TrimSuffix(strings.TrimPrefix(filepath.Base(bundles[0]), "inventory-mcp_"), ".mcpb")}
}

func (r release) getFilePath(suffix string) string {
	return filepath.Join(r.directory, "inventory-mcp_"+r.version+suffix)
}

// unpackArchive opens an archive outside the checkout, and returns the program in it.
func (r release) unpackArchive(t *testing.T, goos, goarch string) string {
	archive, directory := r.getFilePath("_"+goos+"_"+goarch), t.TempDir()
	program := filepath.Join(directory, filepath.Base(archive), "inventory-mcp")
	if goos == "windows" {
		runCommand(t, newIsolatedCommand(t, "unzip", archive+".zip", "-d", directory))
		return program + ".exe"
	}
	runCommand(t, newIsolatedCommand(t, "tar", "-xzf", archive+".tar.gz", "-C", directory))
	return program
}

func TestReleaseHasEveryPlatformWithItsChecksum(t *testing.T) {
	r := findRelease(t)
	verify := newIsolatedCommand(t, "sha256sum", "--check", "--strict", "SHA256SUMS")
	verify.Dir = r.directory
	verified, _ := runCommand(t, verify)
	assert.Equal(t, 7, strings.Count(verified, ": OK\n"), "six archives and a bundle")

	for _, goos := range []string{"linux", "darwin", "windows"} {
		for _, goarch := range []string{"amd64", "arm64"} {
			program := r.unpackArchive(t, goos, goarch)
			assertBuiltFor(t, program, goos, goarch)
			assert.FileExists(t, filepath.Join(filepath.Dir(program), "docs", "install.md"))
		}
	}
}

func assertBuiltFor(t *testing.T, program, goos, goarch string) {
	info, err := buildinfo.ReadFile(program)
	require.NoError(t, err)
	assert.Subset(t, info.Settings, []debug.BuildSetting{{Key: "GOOS", Value: goos}, {Key: "GOARCH", Value: goarch}, {Key: "CGO_ENABLED", Value: "0"}})
	content, err := os.ReadFile(program)
	require.NoError(t, err)
	// In the built-in database, each zone's data follows its name.
	assert.NotEqual(t, -1, strings.Index(string(content), "America/Mexico_CityTZif"), "%s has no time zones", program)
}

func TestReleaseArchiveImportsAndAnswers(t *testing.T) {
	r := findRelease(t)
	program := r.unpackArchive(t, "linux", runtime.GOARCH)
	version, _ := runCommand(t, newIsolatedCommand(t, program, "--version"))
	assert.Equal(t, "inventory-mcp "+r.version+"\n", version)
	assertImportsAndAnswers(t, program)
}

func TestReleaseFromACloneImportsAndAnswers(t *testing.T) {
	findRelease(t)
	clone, bin := t.TempDir(), t.TempDir()
	runCommand(t, exec.Command("git", "clone", "file://"+harness.GetRoot(), clone))
	install := exec.Command("go", "install", "./app/cmd/inventory-mcp")
	install.Dir, install.Env = clone, append(os.Environ(), "GOBIN="+bin)
	runCommand(t, install)
	require.NoError(t, os.RemoveAll(clone))
	assertImportsAndAnswers(t, filepath.Join(bin, "inventory-mcp"))
}

// assertImportsAndAnswers does as a new owner would, and then as their host would.
func assertImportsAndAnswers(t *testing.T, program string) {
	home := "HOME=" + t.TempDir()
	run := func(args ...string) *exec.Cmd { return serverConfig{program, args, nil}.newCommand(t, home) }
	runCommand(t, run("import", writeCSV(t, flourFile)))
	configured := runAndParseJSON[struct{ MCPServers map[string]serverConfig }](t, run("config", "claude-desktop"))
	require.Len(t, configured.MCPServers, 1)
	for _, server := range configured.MCPServers {
		assert.Contains(t, callTool(t, server.newCommand(t), "get_stock", `{"name":"flour"}`), `"quantity":12.5`)
	}
}

// serverConfig is how a host's configuration starts a server.
type serverConfig struct {
	Command string
	Args    []string
	Env     map[string]string
}

func (l serverConfig) newCommand(t *testing.T, env ...string) *exec.Cmd {
	cmd := newIsolatedCommand(t, l.Command, l.Args...)
	cmd.Env = append(cmd.Env, env...)
	for name, value := range l.Env {
		cmd.Env = append(cmd.Env, name+"="+value)
	}
	return cmd
}

// callTool makes one call to a stdio server, and returns the reply as it came.
func callTool(t *testing.T, server *exec.Cmd, tool, args string) string {
	server.Stdin = strings.NewReader(`{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"` + tool + `","arguments":` + args +
		`,"_meta":{"io.modelcontextprotocol/protocolVersion":"` + harness.Modern + `","io.modelcontextprotocol/clientCapabilities":{}}}}` + "\n")
	reply, _ := runCommand(t, server)
	return reply
}

func TestReleaseBundleIsValidAndStarts(t *testing.T) {
	r := findRelease(t)
	directory := filepath.Join(t.TempDir(), "Claude Extensions")
	runCommand(t, newNPMCommand(t, "mcpb", "unpack", r.getFilePath(".mcpb"), directory))
	runCommand(t, newNPMCommand(t, "mcpb", "validate", filepath.Join(directory, "manifest.json")))
	manifest, _ := os.ReadFile(filepath.Join(directory, "manifest.json"))
	assert.Contains(t, string(manifest), `"version": "`+r.version+`"`)
	// Some hosts drop file modes.
	require.NoError(t, filepath.WalkDir(directory, func(file string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		return os.Chmod(file, 0o600)
	}))
	getServerConfig := func(platform, settings string) serverConfig {
		return runAndParseJSON[serverConfig](t, newIsolatedCommand(t, getInterpreterPath(t, "node"), getScriptPath("bundle.js"), directory, platform, settings))
	}

	home, program := "HOME="+t.TempDir(), r.unpackArchive(t, "linux", runtime.GOARCH)
	ledger := filepath.Join(t.TempDir(), "my shop.db")
	runCommand(t, serverConfig{Command: program, Args: []string{"import", writeCSV(t, flourFile)}}.newCommand(t, home))
	runCommand(t, newIsolatedCommand(t, program, "import", writeCSV(t, "name,quantity\nFlour,40\n"), "--db", ledger))
	ledgerSettings, err := json.Marshal(map[string]string{"ledger": ledger})
	require.NoError(t, err)
	for _, c := range []struct{ settings, tool, args, expectedText string }{
		{`{}`, "get_stock", `{"name":"flour"}`, `"quantity":12.5`},
		{`{}`, "propose_order", `{"name":"flour","packs":1}`, "not found"},
		{`{"proposals":true}`, "propose_order", `{"name":"flour","packs":1}`, `"status":"pending"`},
		{`{"demo":true}`, "get_stock", `{"name":"H25"}`, `"quantity":140`},
		{string(ledgerSettings), "get_stock", `{"name":"flour"}`, `"quantity":40`},
	} {
		assert.Contains(t, callTool(t, getServerConfig("linux", c.settings).newCommand(t, home), c.tool, c.args), c.expectedText, c.settings)
	}

	// The other platforms cannot run here, but each must reach a program built for it, with the same arguments.
	linux, windows := getServerConfig("linux", `{}`), getServerConfig("win32", `{}`)
	assertBuiltFor(t, windows.Command, "windows", "amd64")
	assert.Equal(t, serverConfig{windows.Command, linux.Args[1:], linux.Env}, windows)
	for machine, goarch := range map[string]string{"x86_64": "amd64", "arm64": "arm64"} {
		mac := filepath.Join(directory, "server", "inventory-mcp_darwin_"+goarch)
		assertBuiltFor(t, mac, "darwin", goarch)
		require.NoError(t, os.WriteFile(mac, []byte("#!/bin/sh\necho "+goarch+` "$@"`), 0o600))
		bin := t.TempDir()
		require.NoError(t, os.WriteFile(filepath.Join(bin, "uname"), []byte("#!/bin/sh\n[ $1 = -s ] && echo Darwin || echo "+machine), 0o700))
		started, _ := runCommand(t, getServerConfig("darwin", `{}`).newCommand(t, "PATH="+bin+":/usr/bin:/bin"))
		assert.Equal(t, goarch+" "+strings.Join(windows.Args, " ")+"\n", started)
	}
}
