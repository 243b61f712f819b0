package main

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"time"
)

const (
	inventoryFile   = "data/inventory.json"
	classroomServer = "classroom server"
	ledgerServer    = "ledger server"
	fastMCP         = "FastMCP"
	echoServer      = "echo: no protocol"
)

// serverUnderTest is one server in one protocol revision, with its measurements.
type serverUnderTest struct {
	name     string
	isOwn    bool
	revision protocolRevision
	command  func(transport string) []string
	token    string
	products []expectedStock
	warmUp   time.Duration

	sequential, pipelined, http series
	startTimes                  []time.Duration
	peakMB                      float64
}

func (b *benchmark) listServers(revision protocolRevision) []*serverUnderTest {
	var products []expectedStock
	panicOnError(json.Unmarshal(must(os.ReadFile(inventoryFile)), &products))
	plain := func(name string, command func(string) []string) *serverUnderTest {
		return &serverUnderTest{name: name, revision: revision, command: command, token: benchmarkToken, products: products, warmUp: b.roundDuration}
	}
	peer := func(name string, args ...string) *serverUnderTest {
		return plain(name, func(transport string) []string {
			return slices.Concat(args, []string{transport, string(revision), inventoryFile})
		})
	}
	node := func(name, script string) *serverUnderTest {
		c := peer(name, "node", getCachePath("typescript", script))
		c.warmUp *= 10 // The JIT compiler needs longer.
		return c
	}

	all := []*serverUnderTest{plain(classroomServer, func(transport string) []string {
		return withTransport([]string{filepath.Join(b.workDirectory, "server")}, transport)
	})}
	all[0].isOwn = true
	if b.servers.MatchString(ledgerServer) {
		all = append(all, b.newLedgerServer(revision, b.getLedger("million")))
	}
	all = append(all, peer("plain mcp-go", getCachePath("bin/mcpgo")), peer("Go SDK", getCachePath("bin/gosdk")), node("TypeScript SDK 2", "v2.js"))
	if revision == legacyRevision { // These two support no later revision.
		all = append(all, node("TypeScript SDK 1", "v1.js"), peer(fastMCP, getCachePath("conda/bin/python"), "tests/bench/peers/fastmcp/server.py"))
	}
	all = append(all, peer(echoServer, getCachePath("bin/floor")))
	return slices.DeleteFunc(all, func(c *serverUnderTest) bool { return !b.servers.MatchString(c.name) })
}

// newLedgerServer enables the rate limiter, with a limit that it cannot reach.
func (b *benchmark) newLedgerServer(revision protocolRevision, s *testLedger) *serverUnderTest {
	return &serverUnderTest{
		name: ledgerServer, isOwn: true, revision: revision, token: b.newToken(s, "bench-"+string(revision)), products: s.products, warmUp: b.roundDuration,
		command: func(transport string) []string {
			return withTransport(s.buildCommand("serve", "--rate-limit", "10000000"), transport)
		},
	}
}

func withTransport(args []string, transport string) []string {
	if args = append(args, "--transport", transport); transport == "http" {
		return append(args, "--addr", "127.0.0.1:0")
	}
	return args
}
