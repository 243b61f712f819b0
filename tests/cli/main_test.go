// Package cli_test runs the owner's commands as real processes, on real ledgers.
package cli_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"inventory-mcp/tests/harness"
)

func TestMain(m *testing.M) { harness.Main(m) }

const friday = "2026-04-03"

// shop is a directory with a ledger that does not exist yet. Its clock stands at the close of friday.
type shop struct {
	t             *testing.T
	directory, db string
}

func newShop(t *testing.T) shop {
	t.Helper()
	dir := t.TempDir()
	return shop{t: t, directory: dir, db: filepath.Join(dir, "shop.db")}
}

// newShopWithFlour has 140 kg of flour, as entry 1.
func newShopWithFlour(t *testing.T) shop {
	t.Helper()
	s := newShop(t)
	s.runCommand("item", "add", "Flour", "--sku", "H25", "--unit", "kg", "--quantity", "140", "--pack-size", "25", "--lead-time-days", "2")
	return s
}

func (s shop) newCommand(args ...string) harness.Command {
	command := harness.NewProgramCommand("--today", friday).With(args...).WithEnv("INVENTORY_DB=" + s.db)
	command.Dir = s.directory
	return command
}

func (s shop) runCommand(args ...string) string {
	s.t.Helper()
	return s.newCommand(args...).Output(s.t)
}

// runFailingCommand requires an exit code and nothing on standard output, and returns standard error.
func (s shop) runFailingCommand(code int, args ...string) string {
	s.t.Helper()
	result := s.newCommand(args...).Run(s.t)
	assert.Equal(s.t, code, result.Code, "%v: %s", args, result.Stderr)
	assert.Empty(s.t, result.Stdout, args)
	return result.Stderr
}

func (s shop) writeFile(name, content string) string {
	s.t.Helper()
	require.NoError(s.t, os.WriteFile(filepath.Join(s.directory, name), []byte(content), 0o600))
	return name
}

func (s shop) readFile(name string) string {
	s.t.Helper()
	content, err := os.ReadFile(filepath.Join(s.directory, name))
	require.NoError(s.t, err)
	return string(content)
}

// getQuantity is blank when the stock is not known.
func (s shop) getQuantity(name string) string {
	s.t.Helper()
	return decodeJSON[struct{ Quantity json.Number }](s.t, s.runCommand("stock", name, "--json")).Quantity.String()
}

func decodeJSON[T any](t *testing.T, text string) (value T) {
	t.Helper()
	require.NoError(t, json.Unmarshal([]byte(text), &value), text)
	return value
}

// collapseWhitespace makes one line of a text, with single spaces.
func collapseWhitespace(text string) string { return strings.Join(strings.Fields(text), " ") }

func listFileNames(t *testing.T, directory string) (names []string) {
	t.Helper()
	entries, err := os.ReadDir(directory)
	require.NoError(t, err)
	for _, entry := range entries {
		names = append(names, entry.Name())
	}
	return names
}
