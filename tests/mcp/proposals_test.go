package mcp

import (
	"os"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"inventory-mcp/tests/harness"
)

func TestByDefaultNothingCanWriteToTheLedger(t *testing.T) {
	l := newBakeryLedger(t)
	before, err := os.ReadFile(l.path)
	require.NoError(t, err)
	for toolset, calls := range examples {
		session := l.connectClient(stdioRoute, "--toolset", toolset)
		offered := listToolNames(session)
		assert.Len(t, offered, len(calls)-len(proposingTools[toolset]))
		for tool, arguments := range calls {
			_, err := session.TryCall(tool, arguments)
			assert.Equal(t, slices.Contains(proposingTools[toolset], tool), err != nil, tool)
		}
		require.NoError(t, session.Close())
	}
	after, err := os.ReadFile(l.path)
	require.NoError(t, err)
	assert.Equal(t, before, after)
}

func TestAProposalChangesNothingUntilItIsApproved(t *testing.T) {
	runOnLegacyAndModernRoutes(t, func(t *testing.T, route harness.Route) {
		l := newBakeryLedger(t)
		session := l.connectClient(route, "--allow-proposals")
		const waste, order = `{"name":"H25","kind":"waste","quantity":2.5}`, `{"name":"H25","packs":2}`
		stock := func() string {
			result := session.Call("get_stock", `{"name":"H25"}`)
			return getMember(t, result, "quantity") + " and " + getMember(t, result, "on_order") + " on order"
		}
		assert.Contains(t, session.Call("propose_movement", waste), `{"proposal_id":1,"status":"pending","approval":`)
		assert.Contains(t, session.Call("propose_movement", waste), `{"proposal_id":1,"status":"pending","duplicate":true,"approval":`)
		assert.Contains(t, session.Call("propose_order", order), `{"proposal_id":2,"status":"pending","approval":`)
		assert.Equal(t, "140 and 0 on order", stock())

		l.runCommand("proposals", "approve", "1")
		l.runCommand("proposals", "approve", "2")
		assert.Equal(t, "137.5 and 50 on order", stock())
		assert.Equal(t, "[]", getMember(t, session.Call("list_proposals", `{"status":"pending"}`), "proposals"))
		assert.Equal(t, 2, strings.Count(session.Call("list_proposals", `{}`), `"status":"approved"`))
		assert.Contains(t, session.Call("propose_movement", waste), `{"proposal_id":3,"status":"pending","approval":`)
	})
}

func TestARequestIDTellsARetryFromANewProposal(t *testing.T) {
	session := newBakeryLedger(t).connectClient(stdioRoute, "--allow-proposals")
	assert.Equal(t, "1", getMember(t, session.Call("propose_order", `{"name":"H25","packs":2,"request_id":"a"}`), "proposal_id"))
	assert.Equal(t, "true", getMember(t, session.Call("propose_order", `{"name":"h25","packs":"2","request_id":"a"}`), "duplicate"))
	assert.Equal(t, "2", getMember(t, session.Call("propose_order", `{"name":"H25","packs":2,"request_id":"b"}`), "proposal_id"))
	assert.Equal(t, `"request_id_conflict"`, getMember(t, session.Call("propose_order", `{"name":"H25","packs":3,"request_id":"a"}`), "error"))
}

func TestTheSameProposalToTwoServersAtOnceIsOneProposal(t *testing.T) {
	l := newBakeryLedger(t)
	sessions := []*harness.Session{l.connectClient(stdioRoute, "--allow-proposals"), l.connectClient(stdioRoute, "--allow-proposals")}
	var calls sync.WaitGroup
	for i := range 10 {
		calls.Go(func() {
			if result, err := sessions[i%2].TryCall("propose_order", `{"name":"H25","packs":2}`); assert.NoError(t, err) {
				assert.Contains(t, string(result.RawStructuredContent), `"proposal_id":1,`)
			}
		})
	}
	calls.Wait()
}

func TestInvalidProposalsAreToolErrors(t *testing.T) {
	l := newBakeryLedger(t)
	english, spanish := l.connectClient(stdioRoute, "--allow-proposals"), l.connectClient(stdioRoute, "--allow-proposals", "--toolset", "es")
	for _, quantity := range []string{"-5", "0", "0.0000001", "1000000001"} {
		assert.Contains(t, english.CallExpectingError("propose_movement", `{"name":"H25","kind":"waste","quantity":`+quantity+`}`), "quantity")
		assert.Contains(t, spanish.CallExpectingError("registrar_merma", `{"insumo":"H25","motivo":"otro","nota":"","cantidad":`+quantity+`}`), "cantidad")
	}
	for _, packs := range []string{"0", "-1", "1.5", "1000000000"} {
		assert.Contains(t, english.CallExpectingError("propose_order", `{"name":"H25","packs":`+packs+`}`), "packs")
		assert.Contains(t, spanish.CallExpectingError("proponer_pedido_proveedor", `{"insumo":"H25","presentaciones":`+packs+`}`), "presentaciones")
	}
	assert.Contains(t, english.CallExpectingError("propose_movement", `{"name":"H25","kind":"adjustment","quantity":1}`), "kind")
	assert.Contains(t, english.CallExpectingError("propose_movement", `{"name":"H25","kind":"use","quantity":1,"note":"`+strings.Repeat("a", 501)+`"}`), "500")
	assert.Equal(t, "[]", getMember(t, english.Call("list_proposals", `{}`), "proposals"))
}

func TestSpanishProposalsAreTheSameProposals(t *testing.T) {
	l := newBakeryLedger(t)
	english, spanish := l.connectClient(stdioRoute), l.connectClient(stdioRoute, "--allow-proposals", "--toolset", "es")
	waste := `{"insumo":"H25","cantidad":3,"motivo":"saco roto","nota":"` + strings.Repeat("ñ", 600) + `"}`
	assert.JSONEq(t, `{"propuesta":1,"estado":"pendiente de aprobación"}`, spanish.Call("registrar_merma", waste))
	assert.JSONEq(t, `{"propuesta":1,"estado":"pendiente de aprobación","duplicada":true}`, spanish.Call("registrar_merma", waste))
	assert.JSONEq(t, `{"propuesta":2,"estado":"pendiente de aprobación"}`, spanish.Call("proponer_pedido_proveedor", `{"insumo":"H25","presentaciones":8}`))
	assert.Regexp(t, `"kind":"order".*"quantity":200.*"kind":"waste".*"reason":"damaged"`, english.Call("list_proposals", `{}`))
	assert.Equal(t, 120, strings.Count(l.runCommand("proposals", "list", "--json"), "ñ"))
}

func TestBatchErrorListsEveryInvalidLine(t *testing.T) {
	session := newBakeryLedger(t).connectClient(stdioRoute, "--allow-proposals")
	const valid = `{"name":"H25","kind":"use","quantity":1}`
	assert.Regexp(t, `(?s)1.*harnia.*Harina de trigo para pan.*2.*quantity`,
		session.CallExpectingError("propose_batch", `{"lines":[`+valid+`,{"name":"harnia","kind":"use","quantity":1},{"name":"H25","kind":"use"}]}`))
	assert.Equal(t, `Argument "lines[0].packs" must be a whole number`+"\n"+`Missing required argument "lines[2].kind"`,
		session.CallExpectingError("propose_batch", `{"lines":[{"name":"H25","kind":"use","packs":1.5},`+valid+`,{"name":"H25"}]}`))
	assert.Contains(t, session.CallExpectingError("propose_batch", `{"lines":[`+strings.Repeat(valid+",", 200)+valid+`]}`), "200")
	for _, invalidCost := range []string{`"quantity":1,"pack_cost":5`, `"packs":1,"pack_cost":5,"unit_cost":1`, `"packs":1,"pack_cost":-5`} {
		assert.Contains(t, session.CallExpectingError("propose_batch", `{"lines":[{"name":"H25","kind":"receipt",`+invalidCost+`}]}`), "pack_cost")
	}
	assert.Equal(t, "[]", getMember(t, session.Call("list_proposals", `{}`), "proposals"))
}

func TestOnlyTheAuthorWithdrawsAProposal(t *testing.T) {
	l := newBakeryLedger(t)
	authorToken, otherToken := l.createToken("author", "propose"), l.createToken("other", "propose")
	server := l.newServeCommand("--allow-proposals").Listen(t, harness.HTTP)
	author := server.Connect(t, harness.Route{Transport: harness.HTTP, Token: authorToken})
	author.Call("propose_order", `{"name":"H25","packs":2}`)
	_, err := server.Connect(t, harness.Route{Transport: harness.HTTP, Token: otherToken}).TryCall("withdraw_proposal", `{"proposal_id":1}`)
	require.NoError(t, err)
	assert.Contains(t, author.Call("list_proposals", `{}`), `"status":"pending"`)
	assert.JSONEq(t, `{"proposal_id":1,"status":"withdrawn"}`, author.Call("withdraw_proposal", `{"proposal_id":1}`))
}
