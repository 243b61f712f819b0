// Package migration tests the upgrade of a ledger that the program of format 1 wrote. See testdata/generate.sh.
package migration

import (
	"database/sql"
	"encoding/csv"
	"encoding/json/v2"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	_ "modernc.org/sqlite"

	"inventory-mcp/tests/harness"
)

const fixtureDirectory = "testdata/format1"

func TestMain(m *testing.M) { harness.Main(m) }

// copyFixture returns the path of a new copy of the format 1 ledger.
func copyFixture(t *testing.T) string {
	directory := t.TempDir()
	require.NoError(t, os.CopyFS(directory, os.DirFS(fixtureDirectory)))
	return filepath.Join(directory, "ledger.db")
}

func newCommand(path string, args ...string) harness.Command {
	return harness.NewProgramCommand("--db", path, "--today", "2026-04-03").WithEnv("TZ=UTC").With(args...)
}

func readFile(t *testing.T, path ...string) string {
	content, err := os.ReadFile(filepath.Join(path...))
	require.NoError(t, err)
	return string(content)
}

func openDatabase(t *testing.T, path string) *sql.DB {
	db, err := sql.Open("sqlite", path+"?_pragma=busy_timeout(10000)")
	require.NoError(t, err)
	t.Cleanup(func() { require.NoError(t, db.Close()) })
	return db
}

func queryInteger(t *testing.T, db *sql.DB, query string) (value int) {
	require.NoError(t, db.QueryRow(query).Scan(&value))
	return value
}

// parseOutput returns a JSON document, or the rows of a CSV file as JSON objects.
func parseOutput(t *testing.T, name, text string) (document any) {
	if filepath.Ext(name) == ".json" {
		require.NoError(t, json.Unmarshal([]byte(text), &document))
		return document
	}
	rows, err := csv.NewReader(strings.NewReader(strings.TrimPrefix(text, "\ufeff"))).ReadAll()
	require.NoError(t, err)
	var objects []any
	for _, row := range rows[1:] {
		object := map[string]any{}
		for index, header := range rows[0] {
			object[header] = row[index]
		}
		objects = append(objects, object)
	}
	return objects
}

// ignoredKeys are not stored data: a path, and an estimate.
var ignoredKeys = []string{"ledger", "days_of_cover"}

// assertSubset asserts that actual equals expected, except that its objects may have more keys.
func assertSubset(t *testing.T, expected, actual any, location string) {
	switch expected := expected.(type) {
	case map[string]any:
		require.IsType(t, expected, actual, location)
		for key, value := range expected {
			if !slices.Contains(ignoredKeys, key) {
				assertSubset(t, value, actual.(map[string]any)[key], location+"."+key)
			}
		}
	case []any:
		require.IsType(t, expected, actual, location)
		require.Len(t, actual, len(expected), location)
		for index, value := range expected {
			assertSubset(t, value, actual.([]any)[index], fmt.Sprintf("%s[%d]", location, index))
		}
	default:
		assert.Equal(t, expected, actual, location)
	}
}

// assertReleasedOutput compares the output of each command in testdata/commands.txt with that of format 1.
func assertReleasedOutput(t *testing.T, path string) {
	for line := range strings.Lines(readFile(t, "testdata/commands.txt")) {
		name, args := strings.Fields(line)[0], strings.Fields(line)[1:]
		t.Run(name, func(t *testing.T) {
			expected := parseOutput(t, name, readFile(t, fixtureDirectory, "expected", name))
			assertSubset(t, expected, parseOutput(t, name, newCommand(path, args...).Output(t)), name)
		})
	}
}

func TestMigrationKeepsAllData(t *testing.T) {
	path := copyFixture(t)
	backupPath := path + ".format-1.backup"
	assert.Contains(t, newCommand(path, "stock").Run(t).Stderr, backupPath)
	assertReleasedOutput(t, path)

	backup := openDatabase(t, backupPath)
	assert.Equal(t, 1, queryInteger(t, backup, "PRAGMA user_version"))
	const countEntries = "SELECT count(*) FROM entries"
	assert.Equal(t, queryInteger(t, openDatabase(t, path), countEntries), queryInteger(t, backup, countEntries))
}

func TestRestoreOfFormat1BackupKeepsAllData(t *testing.T) {
	backupPath, path := copyFixture(t), copyFixture(t)
	newCommand(path, "record", "count", "Flour", "1").Output(t)
	newCommand(path, "item", "add", "Rye").Output(t)
	newCommand(path, "restore", backupPath).Output(t)
	assertReleasedOutput(t, path)
	assert.Equal(t, readFile(t, fixtureDirectory, "ledger.db"), readFile(t, backupPath), "restore must not change the backup")
}

func TestFormat1ImportsAndProposalsStayUsable(t *testing.T) {
	path := copyFixture(t)
	movements := newCommand(path, "export", "movements").Output(t)
	newCommand(path, "import", filepath.Join(filepath.Dir(path), "sales.csv")).Output(t)
	assert.Equal(t, movements, newCommand(path, "export", "movements").Output(t), "the log was imported under format 1")

	session := newCommand(path, "serve", "--allow-proposals").Connect(t, harness.Route{Transport: harness.Stdio, Protocol: harness.Legacy})
	retry := session.Call("propose_movement", `{"name":"Flour","kind":"count","quantity":200,"request_id":"second"}`)
	assert.Contains(t, retry, `"proposal_id":4`)
	newCommand(path, "proposals", "approve", "4").Output(t)
	newCommand(path, "proposals", "approve", "5").Output(t)
	stock := session.Call("get_stock", `{"name":"Flour"}`)
	assert.Contains(t, stock, `"quantity":189`, "the use of 11 follows the proposed count of 200")
	assert.Contains(t, stock, `"on_order":100`)
	newCommand(path, "check").Output(t)
}

func TestReadOnlyServerOpensFormat1AndHonorsItsTokens(t *testing.T) {
	server := newCommand(copyFixture(t), "serve").Listen(t, harness.HTTP)
	newRoute := func(tokenFile string) harness.Route {
		created := parseOutput(t, tokenFile, readFile(t, fixtureDirectory, tokenFile)).(map[string]any)
		return harness.Route{Transport: harness.HTTP, Protocol: harness.Legacy, Token: created["token"].(string)}
	}
	assert.Contains(t, server.Connect(t, newRoute("token_active.json")).Call("get_stock", `{"name":"Flour"}`), `"quantity":252`)
	_, err := harness.Dial(t, server.URL, newRoute("token_revoked.json"))
	require.Error(t, err)
}
