//go:build unix

// Package lessons tests README.md and docs/lessons. It runs each console block and compares its output, which
// "make snapshots" rewrites. A line that starts with "> " is input that the reader types. The pages share one copy
// of the checkout, so a page sees the edits of earlier ones. A comment on the line before a block can say more:
//
//	<!-- fails -->       its commands may exit non-zero
//	<!-- background -->  its command goes on running, and a later block without a command shows more of its output
//	<!-- stop -->        the reader first stops that command
//	<!-- quote FILE -->  it is a piece of that file
//	<!-- write FILE -->  the reader saves it as that file
//	<!-- edit FILE -->   the reader applies it to that file, as a diff
//
// The shell is sh, or the PowerShell that INVENTORY_TEST_POWERSHELL names. The Inspector's
// commands run only if INVENTORY_TEST_TOOLS is set, which means that .ci/tools has installed it.
package lessons

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"inventory-mcp/tests/harness"
)

func TestMain(m *testing.M) { harness.Main(m) }

func listPages(t *testing.T, patterns ...string) (files []string) {
	for _, pattern := range patterns {
		found, err := filepath.Glob(filepath.Join(harness.GetRoot(), pattern))
		require.NoError(t, err)
		files = append(files, found...)
	}
	require.NotEmpty(t, files)
	return files
}

func TestSnapshotOfPages(t *testing.T) {
	homeDirectory := copyCheckout(t)
	for _, file := range listPages(t, "README.md", "docs/lessons/*.md") {
		t.Run(filepath.Base(file), func(t *testing.T) {
			page := readFile(t, file)
			if _, err := exec.LookPath("curl"); err != nil && strings.Contains(page, "\n$ curl ") && os.Getenv("INVENTORY_TEST_CURL") != "required" {
				t.Skip("this page needs curl")
			}
			tm := newTerminal(t, homeDirectory)
			if filepath.Dir(file) == harness.GetRoot() {
				tm.directory = harness.GetRoot() // The README edits no file, and here "go run" reuses the build cache.
			}
			harness.SnapshotFile(t, file, rewriteBlocks(page, tm.applyBlock))
		})
	}
}

// applyBlock does what a block tells its reader, and returns what the block should say.
func (tm *terminal) applyBlock(b block) string {
	file := filepath.Join(tm.directory, b.file)
	switch b.directive {
	case "quote":
		text, found := findExcerpt(readFile(tm.t, file), b.body)
		require.True(tm.t, found, "%s no longer has the first or the last line of:\n%s", b.file, b.body)
		return text
	case "write":
		writeFile(tm.t, file, strings.ReplaceAll(b.body, documentedHome, tm.homeDirectory))
	case "edit":
		source := readFile(tm.t, file)
		before, after := splitDiff(b.body)
		require.Equal(tm.t, 1, strings.Count(source, before), "%s must have this once:\n%s", b.file, before)
		writeFile(tm.t, file, strings.Replace(source, before, after, 1))
	case "stop":
		tm.stopBackgroundCommand()
		return tm.runConsoleBlock(b)
	default:
		require.Contains(tm.t, []string{"", "fails", "background"}, b.directive)
		if strings.HasPrefix(b.body, "$ npx ") && os.Getenv("INVENTORY_TEST_TOOLS") == "" {
			tm.t.Log("Not run without INVENTORY_TEST_TOOLS:", parseSteps(b.body)[0].command)
		} else if b.language == "console" {
			return tm.runConsoleBlock(b)
		}
	}
	return b.body
}

func (tm *terminal) runConsoleBlock(b block) (text string) {
	for _, s := range parseSteps(b.body) {
		output, ok := "", true
		switch {
		case s.command == "":
			output = tm.readBackgroundOutput()
		case b.directive == "background":
			output = tm.startBackgroundCommand(s.command)
		default:
			output, ok = tm.runCommand(s.command, s.listTypedLines())
		}
		output = tm.normalizeOutput(output)
		require.True(tm.t, ok || b.directive == "fails", "%s\n%s", s.command, output)
		if s.command != "" {
			text += "$ " + s.command + "\n"
		}
		if matchesOutput(s.documented, output) {
			output = s.documented
		}
		text += output
	}
	return text
}

func TestLinkTargetsExist(t *testing.T) {
	link := regexp.MustCompile(`\]\(([^):#]+)[)#]`)
	for _, file := range listPages(t, "*.md", "docs/*.md", "docs/lessons/*.md") {
		for _, target := range link.FindAllStringSubmatch(readFile(t, file), -1) {
			_, err := os.Stat(filepath.Join(filepath.Dir(file), target[1]))
			assert.NoError(t, err, file)
		}
	}
}

func TestMatchesOutputDetectsStaleText(t *testing.T) {
	const output = "2026/04/03 10:00:00 started\nflour  140 kg\nsugar  35 kg\n"
	for documented, expected := range map[string]bool{
		"2027/01/01 09:30:00 started\nflour 140 kg\nsugar 35 kg\n": true,
		"…\nsugar … kg\n":      true,
		"…\nflour 141 kg\n…\n": false,
		"…\nflour … kg\n":      false,
		"":                     false,
	} {
		assert.Equal(t, expected, matchesOutput(documented, output), documented)
	}
}
