package cli

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"

	"github.com/spf13/cobra"
)

const serverName = "inventory"

// hostConfig is a host's configuration file. Each host reads one of the two keys.
type hostConfig struct {
	MCPServers map[string]serverConfig `json:"mcpServers,omitempty"`
	Servers    map[string]serverConfig `json:"servers,omitempty"`
}

// serverConfig tells a host how to start the server.
type serverConfig struct {
	Type    string   `json:"type,omitempty"`
	Command string   `json:"command"`
	Args    []string `json:"args"`
}

var hostNames = []string{"claude-desktop", "claude-code", "vscode", "cursor"}

func (p *program) newConfigCommand() *cobra.Command {
	var allowProposals bool
	var toolset string
	cmd := &cobra.Command{
		Use: "config HOST", Short: "Print the configuration for " + strings.Join(hostNames, ", "), Args: validateArguments, ValidArgs: hostNames,
		Long: `Print the configuration that lets an MCP host start this server on your ledger.
HOST is claude-desktop, claude-code, vscode or cursor. The JSON goes to standard
output, and where to put it to standard error. No file is changed.`,
		Example: `  inventory-mcp config claude-desktop
  inventory-mcp config vscode --allow-proposals
  inventory-mcp config cursor --demo`,
		RunE: func(_ *cobra.Command, args []string) error {
			if !slices.Contains(hostNames, args[0]) {
				return newUsageError("HOST must be one of %s, not %q", strings.Join(hostNames, ", "), args[0])
			}
			if err := validateToolset(cmp.Or(toolset, "en")); err != nil {
				return err
			}
			server, err := p.newServerConfig(allowProposals, toolset)
			if err != nil {
				return err
			}
			config, instructions := newHostConfig(args[0], server)
			if err := p.stdout.PrintJSON(config); err != nil || p.json {
				return err
			}
			p.stderr.PrintLines("\n" + instructions)
			return nil
		},
	}
	cmd.Flags().BoolVar(&allowProposals, "allow-proposals", false, "let the AI propose movements, orders and items for you to approve")
	cmd.Flags().StringVar(&toolset, "toolset", "", "the tools' `LANGUAGE`: en (the default) or es")
	return p.addDemoFlag(cmd)
}

var goBuildDirectoryPattern = regexp.MustCompile(`/go-build([0-9]+/b[0-9]+/exe|/[0-9a-f]{2}/[0-9a-f]+-d)/`)

// newServerConfig uses only absolute paths, because a host starts the server in any directory and without the user's environment.
func (p *program) newServerConfig(allowProposals bool, toolset string) (serverConfig, error) {
	executable, err := os.Executable()
	if err != nil {
		return serverConfig{}, err
	}
	if goBuildDirectoryPattern.MatchString(filepath.ToSlash(executable)) {
		return serverConfig{}, errors.New(`"go run" keeps this program only for a while, so a host could not rely on it. ` +
			`Run "go install ./app/cmd/inventory-mcp", and then "inventory-mcp config"`)
	}
	args := []string{"serve", "--demo"}
	if !p.demo {
		path, err := p.resolveLedgerPath()
		if err != nil {
			return serverConfig{}, err
		}
		if _, err := os.Stat(path); errors.Is(err, fs.ErrNotExist) {
			p.stderr.PrintLine(`There is no ledger at %s yet. Start it with "inventory-mcp import FILE" before you start the host.`, path)
		}
		args = []string{"serve", "--db", path}
	}
	if allowProposals {
		args = append(args, "--allow-proposals")
	}
	if toolset != "" {
		args = append(args, "--toolset", toolset)
	}
	if p.today != 0 {
		args = append(args, "--today", p.today.String())
	}
	return serverConfig{Type: "stdio", Command: executable, Args: args}, nil
}

// newHostConfig returns the configuration for host, and the instructions for installing it.
func newHostConfig(host string, server serverConfig) (config hostConfig, instructions string) {
	const mergeAdvice = "\nIf the file lists other servers already, add \"" + serverName + "\" beside them."
	switch host {
	case "claude-desktop":
		server.Type = ""
		instructions = "In Claude Desktop, open Settings, Developer, Edit Config. Put this in\nclaude_desktop_config.json, then quit Claude and start it again." + mergeAdvice
		if runtime.GOOS == "windows" {
			instructions += "\nIf there is a copy of that file in %LOCALAPPDATA%\\Packages\\Claude_*\\LocalCache\\Roaming\\Claude, edit that copy."
		}
	case "claude-code":
		instructions = "Put this in .mcp.json in a project's directory. Or, for all your projects, run:\n\n  claude mcp add --transport stdio --scope user " +
			serverName + " -- " + formatCommandLine(server)
	case "cursor":
		instructions = "Put this in .cursor/mcp.json in your home directory, or in a project's directory." + mergeAdvice
	case "vscode":
		instructions = "In VS Code, run \"MCP: Open User Configuration\" and put this there, or put it in\n.vscode/mcp.json in a project's directory." + mergeAdvice
		return hostConfig{Servers: map[string]serverConfig{serverName: server}}, instructions
	}
	return hostConfig{MCPServers: map[string]serverConfig{serverName: server}}, instructions
}

var unquotedArgumentPattern = regexp.MustCompile(`^[\w./:-]+$`)

// formatCommandLine quotes for a POSIX shell or, on Windows, for PowerShell.
func formatCommandLine(server serverConfig) string {
	escapedQuote := `'\''`
	if runtime.GOOS == "windows" {
		escapedQuote = `''`
	}
	arguments := slices.Concat([]string{server.Command}, server.Args)
	for i, argument := range arguments {
		if !unquotedArgumentPattern.MatchString(argument) {
			arguments[i] = "'" + strings.ReplaceAll(argument, "'", escapedQuote) + "'"
		}
	}
	return strings.Join(arguments, " ")
}
