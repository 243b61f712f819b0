package mcp

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"inventory-mcp/tests/harness"
)

const (
	maxCallsPerRequest = 2
	maxBytesPerRequest = 12_000
)

// conversation makes the tool calls for one request, and counts them and the text of their results.
type conversation struct {
	*testing.T
	session              *harness.Session
	callCount, byteCount int
}

func (c *conversation) callTool(tool, format string, args ...any) string {
	c.Helper()
	result := c.session.Call(tool, fmt.Sprintf(format, args...))
	require.Empty(c, getMember(c, result, "error"), result)
	c.callCount++
	c.byteCount += len(result)
	return result
}

// submitProposal calls a proposing tool, and returns the proposal's ID.
func (c *conversation) submitProposal(tool, format string, args ...any) string {
	c.Helper()
	result := c.callTool(tool, format, args...)
	id := getMember(c, result, "proposal_id")
	assert.Contains(c, getMember(c, result, "approval"), "proposals approve "+id)
	return id
}

// getToday makes the call that a model needs before it can turn "last month" or "yesterday" into a date.
func (c *conversation) getToday() {
	c.Helper()
	assert.Equal(c, `"`+cafeToday+`"`, getMember(c, c.callTool("get_report", `{}`), "today"))
}

type chatRow struct {
	Name, Supplier, Expires, Due, Kind string
	LastUsed                           string `json:"last_used"`
	ID, Packs                          int
	Used, Wasted, Value, Quantity      float64
}

type chatResult struct {
	Totals                      map[string]float64
	Products, Orders, Movements []chatRow
	NextCursor                  string `json:"next_cursor"`
}

func (c *conversation) getRows(tool, format string, args ...any) chatResult {
	c.Helper()
	return parseJSON[chatResult](c, c.callTool(tool, format, args...))
}

// formatLines returns the lines of a batch, with format applied to the name of each item.
func formatLines(items []cafeItem, format string) string {
	lines := make([]string, len(items))
	for index, item := range items {
		lines[index] = fmt.Sprintf(format, item.name)
	}
	return `{"lines":[` + strings.Join(lines, ",") + `]}`
}

// The requests and the choice of calls are model-written. The expected figures come from the fixture, not from the program.
// Each subtest reads its answer from the results as they are, so that no arithmetic is left to a model.
func TestEveryChatRequestTakesTwoCallsAnd12KB(t *testing.T) {
	l, items := newCafeLedger(t), listCafeItems()
	session := l.connectClient(stdioRoute, "--allow-proposals")
	runRequest := func(request string, answer func(c *conversation)) {
		t.Run(request, func(t *testing.T) {
			c := &conversation{T: t, session: session.WithTest(t)}
			answer(c)
			t.Logf("%d calls, %d bytes", c.callCount, c.byteCount)
			assert.LessOrEqual(t, c.callCount, maxCallsPerRequest)
			assert.LessOrEqual(t, c.byteCount, maxBytesPerRequest)
		})
	}
	// approveAndGet approves a proposal as the owner, and returns one member of an item's product.
	approveAndGet := func(proposalID, name, member string) string {
		l.runCommand("proposals", "approve", proposalID)
		return getMember(t, session.Call("get_product", fmt.Sprintf(`{"name":%q}`, name)), member)
	}
	const november = `"since":"2026-11-01","until":"2026-11-30"`

	runRequest("What is my stock worth?", func(c *conversation) {
		expected := sumCost(func(item cafeItem) int { return item.closing }) + cafePackSize*items[0].cost
		assert.InDelta(c, expected, c.getRows("get_report", `{}`).Totals["stock_value"], 0.001)
	})
	runRequest("What was it worth on 30 November?", func(c *conversation) {
		c.getToday()
		expected := sumCost(func(item cafeItem) int {
			if item.isIdle {
				return item.closing
			}
			return item.closing + 10*item.dailyUse
		})
		assert.InDelta(c, expected, c.getRows("get_report", `{"until":"2026-11-30"}`).Totals["stock_value"], 0.001)
	})
	runRequest("What did I waste last month, and what did it cost?", func(c *conversation) {
		c.getToday()
		report := c.getRows("get_report", `{%s,"sort":"wasted"}`, november)
		assert.InDelta(c, sumCost(func(item cafeItem) int { return item.wasted }), report.Totals["waste_cost"], 0.001)
		assert.InDelta(c, 3, report.Products[14].Wasted, 0)
		assert.Zero(c, report.Products[15].Wasted, "the page shows where the waste ends")
	})
	runRequest("What are my best sellers?", func(c *conversation) {
		assert.InDelta(c, 28*10, c.getRows("get_report", `{"sort":"used"}`).Products[0].Used, 0)
	})
	runRequest("What has not moved in a month?", func(c *conversation) {
		report := c.getRows("get_report", `{"sort":"last_used"}`)
		assert.InDelta(c, 12, report.Totals["unused_products"], 0)
		assert.Equal(c, []string{"2026-10-31", cafeToday}, []string{report.Products[11].LastUsed, report.Products[12].LastUsed})
	})
	runRequest("What did I spend with the dairy in November?", func(c *conversation) {
		c.getToday()
		expected := sumCost(func(item cafeItem) int {
			if item.supplier != dairySupplier {
				return 0
			}
			return item.received
		})
		assert.InDelta(c, expected, c.getRows("get_report", `{%s,"supplier":"dairy"}`, november).Totals["received_cost"], 0.001)
	})
	runRequest("What is arriving this week?", func(c *conversation) {
		orders := c.getRows("list_orders", `{"due_by":"Sunday"}`).Orders
		require.Len(c, orders, 3)
		assert.Equal(c, chatRow{Name: items[10].name, Supplier: items[10].supplier, Due: "2026-12-11", Packs: 2}, orders[0])
	})
	runRequest("What expires this week?", func(c *conversation) {
		products := c.getRows("get_report", `{"sort":"expires"}`).Products
		assert.Equal(c, []string{"Whole milk", "2026-12-12", ""}, []string{products[0].Name, products[0].Expires, products[1].Expires})
	})
	runRequest("What do I order today?", func(c *conversation) {
		plan := c.getRows("plan_orders", `{"brief":true}`)
		assert.GreaterOrEqual(c, len(plan.Orders), 44)
		assert.Len(c, plan.Orders, int(plan.Totals["to_order"]))
	})

	runRequest("Will the flour last until Saturday?", func(c *conversation) {
		assert.Equal(c, "false", getMember(c, c.callTool("check_coverage", `{"name":"Bread flour","until":"Saturday"}`), "enough"))
	})
	runRequest("¿Me alcanza la mantequilla hasta el lunes?", func(c *conversation) {
		assert.Equal(c, "true", getMember(c, c.callTool("check_coverage", `{"name":"Butter","until":"lunes"}`), "enough"))
	})
	runRequest("How much flour is left?", func(c *conversation) {
		name := parseJSON[struct{ Suggestions []string }](c, session.Call("get_stock", `{"name":"flour"}`)).Suggestions[0]
		c.callCount++
		assert.Equal(c, "4", getMember(c, c.callTool("get_stock", `{"name":%q}`, name), "quantity"))
	})
	runRequest("What runs out first?", func(c *conversation) {
		assert.Regexp(c, `^\[\{[^}]*"days_of_cover":1(\.\d+)?[,}]`, getMember(c, c.callTool("get_report", `{"sort":"days_of_cover","limit":5}`), "products"))
	})
	runRequest("¿En qué productos tengo más dinero parado?", func(c *conversation) {
		assert.InDelta(c, 20*10*2.5, c.getRows("get_report", `{"sort":"value","limit":5}`).Products[0].Value, 0)
	})
	runRequest("¿Cuánta mantequilla gasté en noviembre?", func(c *conversation) {
		c.getToday()
		assert.InDelta(c, 30*4, c.getRows("get_report", `{%s,"query":"butter"}`, november).Products[0].Used, 0)
	})
	runRequest("What did the ingredients that I used last week cost?", func(c *conversation) {
		c.getToday()
		expected := sumCost(func(item cafeItem) int {
			if item.isIdle {
				return 0
			}
			return 7 * item.dailyUse
		})
		assert.InDelta(c, expected, c.getRows("get_report", `{"since":"2026-11-30","until":"2026-12-06"}`).Totals["used_cost"], 0.001)
	})
	runRequest("¿Qué me debe el molino?", func(c *conversation) {
		orders := c.getRows("list_orders", `{"supplier":"mill"}`).Orders
		require.Len(c, orders, 1)
		assert.Equal(c, items[13].name, orders[0].Name)
	})
	runRequest("What will the mill's order cost?", func(c *conversation) {
		assert.Regexp(c, `^\[\{"supplier":"Northern Mill"[^}]*"cost":\d`, getMember(c, c.callTool("plan_orders", `{"supplier":"mill","brief":true}`), "suppliers"))
	})
	runRequest("¿Por qué tengo que pedir harina?", func(c *conversation) {
		assert.NotEmpty(c, getMember(c, c.callTool("get_reorder_point", `{"name":"Bread flour"}`), "reason"))
	})
	runRequest("When did butter last come?", func(c *conversation) {
		assert.Regexp(c, `"date":"2026-11-10[^}]*"kind":"receipt","quantity":48`, c.callTool("list_movements", `{"name":"Butter"}`))
	})

	runRequest("Order everything you suggest", func(c *conversation) {
		var lines []string
		for _, line := range c.getRows("plan_orders", `{"brief":true}`).Orders {
			lines = append(lines, fmt.Sprintf(`{"name":%q,"kind":"order","packs":%d}`, line.Name, line.Packs))
		}
		l.runCommand("proposals", "approve", c.submitProposal("propose_batch", `{"lines":[%s]}`, strings.Join(lines, ",")))
		assert.Equal(c, "[]", getMember(c, session.Call("plan_orders", `{"brief":true}`), "orders"))
	})
	runRequest("Here is a delivery note of 15 lines, in cases", func(c *conversation) {
		id := c.submitProposal("propose_batch", "%s", formatLines(items[20:35], `{"name":%q,"kind":"receipt","packs":2}`))
		assert.Equal(c, fmt.Sprint(items[34].closing+2*cafePackSize), approveAndGet(id, items[34].name, "quantity"))
	})
	runRequest("I counted these 20 things", func(c *conversation) {
		id := c.submitProposal("propose_batch", "%s", formatLines(items[40:60], `{"name":%q,"kind":"count","quantity":7.5}`))
		assert.Equal(c, "7.5", approveAndGet(id, items[59].name, "quantity"))
	})
	runRequest("Yesterday 24 l of milk came", func(c *conversation) {
		c.getToday()
		approveAndGet(c.submitProposal("propose_movement", `{"name":"Whole milk","kind":"receipt","quantity":24,"date":"2026-12-09"}`), "Whole milk", "quantity")
		assert.Regexp(c, `"date":"2026-12-09[^}]*"kind":"receipt","quantity":24`, session.Call("list_movements", `{"name":"Whole milk"}`))
	})
	runRequest("I have a catering job on the 14th", func(c *conversation) {
		c.getToday()
		const question = `{"name":"Butter","until":"2026-12-14"}`
		assert.Equal(c, "true", getMember(c, session.Call("check_coverage", question), "enough"))
		l.runCommand("proposals", "approve", c.submitProposal("propose_batch", `{"lines":[{"name":"Butter","kind":"demand","quantity":150,"date":"2026-12-14"}]}`))
		assert.Equal(c, "false", getMember(c, session.Call("check_coverage", question), "enough"))
	})
	runRequest("Add pistachio paste, 5 kg", func(c *conversation) {
		id := c.submitProposal("propose_item", `{"name":"Pistachio paste","unit":"kg","quantity":5}`)
		assert.Equal(c, "5", approveAndGet(id, "Pistachio paste", "quantity"))
	})
	runRequest("Butter went up, and we dropped oat milk", func(c *conversation) {
		assert.Equal(c, "9.25", approveAndGet(c.submitProposal("propose_item", `{"name":"Butter","cost":9.25}`), "Butter", "cost"))
		assert.Equal(c, "true", approveAndGet(c.submitProposal("propose_item", `{"name":"Oat milk","archived":true}`), "Oat milk", "archived"))
	})
	runRequest("That waste was 0.3, not 3 (pending)", func(c *conversation) {
		wrongID := getMember(c, session.Call("propose_movement", `{"name":"Butter","kind":"waste","quantity":3}`), "proposal_id")
		assert.Equal(c, `"withdrawn"`, getMember(c, c.callTool("withdraw_proposal", `{"proposal_id":%s}`, wrongID), "status"))
		assert.Equal(c, "79.7", approveAndGet(c.submitProposal("propose_movement", `{"name":"Butter","kind":"waste","quantity":0.3}`), "Butter", "quantity"))
	})
	runRequest("That waste was 0.3, not 3 (recorded)", func(c *conversation) {
		l.runCommand("record", "waste", "Butter", "3")
		wrong := c.getRows("list_movements", `{"name":"Butter"}`).Movements[0]
		id := c.submitProposal("propose_movement", `{"name":"Butter","kind":"waste","quantity":0.3,"replaces":%d}`, wrong.ID)
		assert.Equal(c, "79.4", approveAndGet(id, "Butter", "quantity"))
	})
	runRequest("We ran out at noon, 8 kg short", func(c *conversation) {
		left := c.callTool("get_stock", `{"name":"Bread flour"}`)
		id := c.submitProposal("propose_movement", `{"name":"Bread flour","kind":"use","quantity":%s,"shortfall":8,"date":"%s 12:00"}`, getMember(c, left, "quantity"), cafeToday)
		assert.Equal(c, "0", approveAndGet(id, "Bread flour", "quantity"))
		assert.Contains(c, session.Call("list_movements", `{"name":"Bread flour"}`), `"shortfall":8`)
	})

	runRequest("Llegaron 2 cajas de leche a 15 la caja, y caducan el 20", func(c *conversation) {
		c.getToday()
		id := c.submitProposal("propose_batch", `{"lines":[{"name":"Whole milk","kind":"receipt","packs":2,"pack_cost":15,"expires":"2026-12-20"}]}`)
		approveAndGet(id, "Whole milk", "quantity")
		assert.Contains(c, session.Call("list_movements", `{"name":"Whole milk"}`), `"quantity":24,"unit_cost":1.25,"expires":"2026-12-20"`)
	})
	runRequest("Un cliente devolvió 1 kg de mantequilla", func(c *conversation) {
		assert.Equal(c, "80.4", approveAndGet(c.submitProposal("propose_movement", `{"name":"Butter","kind":"return","quantity":1}`), "Butter", "quantity"))
	})
	runRequest("Order 3 cases of butter for Tuesday", func(c *conversation) {
		l.runCommand("proposals", "approve", c.submitProposal("propose_order", `{"name":"Butter","packs":3,"due":"Tuesday"}`))
		assert.Contains(c, session.Call("list_orders", `{"name":"Butter"}`), `"due":"2026-12-15"`)
	})
	runRequest("What is waiting for my approval?", func(c *conversation) {
		session.Call("propose_batch", formatLines(items[4:], `{"name":%q,"kind":"count","quantity":1}`))
		assert.Contains(c, c.callTool("list_proposals", `{"status":"pending"}`), `"line_count":116`)
	})
}
