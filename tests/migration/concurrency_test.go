package migration

import (
	"math/rand/v2"
	"path/filepath"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"inventory-mcp/app/extended/sqlite"
)

// The program of format 1 starts each read with the first statement, and ends each write with the second.
const (
	format1ReadStatement  = "SELECT revision FROM shop"
	format1WriteStatement = "UPDATE shop SET revision = revision + 1"
)

func TestFormat1ProcessCannotContinueAfterMigration(t *testing.T) {
	path := copyFixture(t)
	db := openDatabase(t, path)
	db.SetMaxOpenConns(1)
	read, err := db.Prepare(format1ReadStatement)
	require.NoError(t, err)
	defer read.Close()
	write, err := db.Prepare(format1WriteStatement)
	require.NoError(t, err)
	defer write.Close()

	// The migration waits for a write in progress, and its backup includes that write.
	_, err = db.Exec("BEGIN IMMEDIATE; UPDATE items SET supplier = 'Late write' WHERE id = 1")
	require.NoError(t, err)
	migration := newCommand(path, "item", "list").Start(t)
	migration.WaitFor("Waiting for another program")
	_, err = write.Exec()
	require.NoError(t, err)
	_, err = db.Exec("COMMIT")
	require.NoError(t, err)
	migration.WaitFor("upgraded to format")
	assert.Equal(t, 1, queryInteger(t, openDatabase(t, path+".format-1.backup"), "SELECT count(*) FROM items WHERE supplier = 'Late write'"))

	require.ErrorContains(t, read.QueryRow().Scan(new(int)), "no such table")
	_, err = write.Exec()
	require.ErrorContains(t, err, "no such table")
}

func TestConcurrentProcessesMigrateOnce(t *testing.T) {
	path := copyFixture(t)
	var group sync.WaitGroup
	for range 4 {
		group.Go(func() { assert.Zero(t, newCommand(path, "stock").Run(t).Code) })
	}
	group.Wait()
	backups, err := filepath.Glob(path + "*backup*")
	require.NoError(t, err)
	assert.Equal(t, []string{path + ".format-1.backup"}, backups)
}

func TestKilledMigrationLeavesOneCompleteFormat(t *testing.T) {
	const (
		describeSchema = "SELECT sum(length(sql)) FROM sqlite_schema"
		sumEntries     = "SELECT sum(id + quantity) FROM entries"
		sumDerivedData = "SELECT sum(length(packed)) FROM days"
	)
	describeLedger := func(path string) [4]int {
		db := openDatabase(t, path)
		require.Zero(t, queryInteger(t, db, "SELECT count(*) FROM pragma_integrity_check WHERE integrity_check <> 'ok'"))
		return [4]int{
			queryInteger(t, db, "PRAGMA user_version"), queryInteger(t, db, describeSchema),
			queryInteger(t, db, sumEntries), queryInteger(t, db, sumDerivedData),
		}
	}
	migratedPath := copyFixture(t)
	command := newCommand(migratedPath, "settings").PrepareProcess(t)
	start := time.Now()
	require.NoError(t, command.Run())
	duration := time.Since(start)
	before, after := describeLedger(copyFixture(t)), describeLedger(migratedPath)
	require.Equal(t, sqlite.FormatVersion, after[0])

	random := rand.New(rand.NewPCG(1, 2))
	for range 20 {
		path := copyFixture(t)
		command := newCommand(path, "settings").PrepareProcess(t)
		require.NoError(t, command.Start())
		time.Sleep(time.Duration(random.Int64N(int64(duration))))
		_ = command.Process.Kill() // It may have exited.
		_ = command.Wait()
		state := describeLedger(path)
		require.Contains(t, [][4]int{before, after}, state)
		if state == after {
			require.Equal(t, before, describeLedger(path+".format-1.backup"))
		}
		newCommand(path, "check").Output(t)
		require.Equal(t, after, describeLedger(path))
	}
}
