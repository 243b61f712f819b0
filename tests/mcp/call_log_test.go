package mcp

import (
	"encoding/json/jsontext"
	"fmt"
	"os"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"inventory-mcp/tests/harness"
)

type loggedCall struct {
	Time                          time.Time
	Tool, Client, Outcome, Reason string
	Arguments                     jsontext.Value
}

func (l testLedger) listCalls(filter ...string) []loggedCall {
	l.t.Helper()
	return parseJSON[[]loggedCall](l.t, l.newCommand("calls", "--json").With(filter...).Output(l.t))
}

var pseudonymPattern = regexp.MustCompile(`hmac:[0-9a-f]{12}`)

func TestTheLogHoldsEveryCallAndNoFreeText(t *testing.T) {
	const secret = "Wilhelmina"
	// In the arguments @ stands for the secret, and in the log # for its pseudonym.
	cases := []struct{ tool, arguments, logged string }{
		{"get_stock", `{"name":"H25"}`, `get_stock {"name":"H25"} ok`},
		{"get_stock", `{"name":"@"}`, `get_stock {"name":"#"} no_answer product_not_found`},
		{"get_stock", `{"name":["@"]}`, `get_stock {"name":"#"} refused invalid_input`},
		{"get_stock", `{"name":5551234}`, `get_stock {"name":"#"} refused invalid_input`},
		{"get_stock", `{"name":"H25","@":5551234}`, `get_stock {"#":"#","name":"H25"} refused unknown_argument`},
		{"get_stock", `"@"`, `get_stock "#" refused invalid_input`},
		{"search_products", `{"query":"@"}`, `search_products {"query":"#"} ok`},
		{"plan_orders", `{"supplier":"@","cursor":"@"}`, `plan_orders {"cursor":"#","supplier":"#"} no_answer supplier_not_found`},
		{"get_consumption", `{"name":"H25","days":"@"}`, `get_consumption {"days":"#","name":"H25"} refused invalid_input`},
		{"check_coverage", `{"until":"@","name":"@"}`, `check_coverage {"name":"#","until":"#"} refused invalid_input`},
		{"check_coverage", `{"until":"2026-04-04","name":"H25"}`, `check_coverage {"name":"H25","until":"2026-04-04"} ok`},
		{"propose_order", `{"packs":2,"request_id":"@","name":"@"}`, `propose_order {"name":"#","packs":2,"request_id":"#"} no_answer product_not_found`},
		{
			"propose_movement", `{"quantity":-5,"note":"@","name":"H25","kind":"waste","reason":"@"}`,
			`propose_movement {"kind":"waste","name":"H25","note":"#","quantity":-5,"reason":"#"} refused invalid_input`,
		},
		{"propose_batch", `{"lines":[{"name":"@","kind":"use","quantity":1,"date":"@","@":1}]}`, `propose_batch {"lines":"#"} refused unknown_argument`},
		{"propose_item", `{"name":"@","cost":-2,"supplier":"@"}`, `propose_item {"cost":-2,"name":"#","supplier":"#"} refused invalid_input`},
		{"list_orders", `{"due_by":"@"}`, `list_orders {"due_by":"#"} refused invalid_input`},
		{secret, `{"name":"@"}`, `# {"#":"#"} refused unknown_tool`},
	}
	harness.RunOnEachRoute(t, func(t *testing.T, route harness.Route) {
		t.Parallel()
		l, client := newBakeryLedger(t), "stdio"
		var session *harness.Session
		var stop func()
		if route.Transport == harness.Stdio {
			session = l.connectClient(route, "--allow-proposals")
			stop = func() { require.NoError(t, session.Close()) }
		} else {
			client, route.Token = "Zacarias", l.createToken("Zacarias", "propose")
			server := l.newServeCommand("--allow-proposals").Listen(t, route.Transport)
			session = server.Connect(t, route)
			stop = func() { assert.Zero(t, server.Stop()); assert.NotContains(t, server.GetLog(), secret) }
		}
		var expected, actual []string
		for _, c := range cases {
			_, _ = session.TryCall(c.tool, strings.ReplaceAll(c.arguments, "@", secret))
			expected = append(expected, c.logged)
		}
		stop()

		for _, call := range slices.Backward(l.listCalls("--client", client)) {
			line := fmt.Sprintf("%s %s %s %s", call.Tool, encodeJSON(t, call.Arguments), call.Outcome, call.Reason)
			actual = append(actual, strings.TrimSpace(pseudonymPattern.ReplaceAllString(line, "#")))
			assert.Regexp(t, `^[0-9a-f]{12}$`, call.Client)
			assert.NotEqual(t, bakeryToday, call.Time.Format(time.DateOnly), "the log keeps real time")
		}
		assert.Equal(t, expected, actual)
		assert.NotContains(t, l.readLedgerFiles(), secret)
		log, err := os.ReadFile(l.path + ".calls")
		require.NoError(t, err)
		assert.NotContains(t, string(log), client)
	})
}

func TestTheNameOfAProposedItemIsRedacted(t *testing.T) {
	l := newBakeryLedger(t)
	session := l.connectClient(stdioRoute, "--allow-proposals")
	session.Call("propose_item", `{"name":"Wilhelmina"}`)
	require.NoError(t, session.Close())
	assert.Regexp(t, pseudonymPattern, string(l.listCalls()[0].Arguments))
}

func TestTheSpanishNoteIsHiddenAndItsEnumsAreNot(t *testing.T) {
	l := newBakeryLedger(t)
	session := l.connectClient(stdioRoute, "--toolset", "es", "--allow-proposals")
	session.Call("registrar_merma", examples["es"]["registrar_merma"])
	require.NoError(t, session.Close())
	assert.JSONEq(t, `{"cantidad":2.5,"insumo":"H25","motivo":"saco roto","nota":"#"}`, pseudonymPattern.ReplaceAllString(string(l.listCalls()[0].Arguments), "#"))
}

func TestPipedCallsToSeveralServersAreAllLoggedAndFiltered(t *testing.T) {
	l := newBakeryLedger(t)
	assert.Empty(t, l.listCalls())
	assert.NoFileExists(t, l.path+".calls")
	t.Run("servers", func(t *testing.T) {
		for _, params := range []string{`{"name":"get_stock","arguments":{"name":"H25"}}`, `{"name":"search_products"}`, `{"name":7}`} {
			t.Run("", func(t *testing.T) {
				t.Parallel()
				command := l.newServeCommand()
				for id := range 200 {
					command.Stdin += fmt.Sprintf(`{"jsonrpc":"2.0","id":%d,"method":"tools/call","params":%s}`+"\n", id, params)
				}
				assert.Equal(t, 200, strings.Count(command.Output(t), "\n"))
			})
		}
	})
	all := l.listCalls("--limit", "1000")
	require.Len(t, all, 600)
	assert.Len(t, l.listCalls("--limit", "1000", "--tool", "get_stock"), 200)
	assert.Empty(t, l.listCalls("--client", "nobody"))
	assert.Empty(t, l.listCalls("--until", bakeryToday))
	day := all[0].Time.Local().Format(time.DateOnly)
	assert.Equal(t, all[:1], l.listCalls("--date", day, "--limit", "1"))
	assert.Regexp(t, day+`.* get_stock +ok`, l.runCommand("calls", "--tool", "get_stock", "--since", day))

	for _, file := range []string{l.path + ".calls", l.path + ".key"} {
		if info, err := os.Stat(file); assert.NoError(t, err) && runtime.GOOS != "windows" {
			assert.Equal(t, os.FileMode(0o600), info.Mode())
		}
	}
}

func TestLogFailureLosesNoAnswerOrProposal(t *testing.T) {
	l := newBakeryLedger(t)
	route := harness.Route{Transport: harness.HTTP, Token: l.createToken("till", "propose")}
	server := l.newServeCommand("--allow-proposals").Listen(t, route.Transport)
	require.NoError(t, os.Remove(l.path+".calls"))
	require.NoError(t, os.Mkdir(l.path+".calls", 0o700))
	session := server.Connect(t, route)
	session.Call("propose_order", `{"name":"H25","packs":2}`)
	server.WaitFor("cannot write the call log")
	assert.Contains(t, session.Call("list_proposals", `{}`), `"packs":2`)

	require.NoError(t, os.Remove(l.path+".calls"))
	server.WaitFor("written again")
	require.Zero(t, server.Stop())
	assert.Len(t, l.listCalls("--client", "till"), 2)
}
