// Package mcp tests "inventory-mcp serve" as real processes, through real MCP clients.
package mcp

import (
	"encoding/json/jsontext"
	"encoding/json/v2"
	"os"
	"path/filepath"
	"sync"
	"testing"

	"github.com/stretchr/testify/require"

	"inventory-mcp/tests/harness"
)

func TestMain(m *testing.M) { harness.Main(m) }

const bakeryToday = "2026-04-03"

var stdioRoute = harness.Route{Transport: harness.Stdio, Protocol: harness.Legacy}

// testLedger is a temporary ledger whose clock is stopped at today.
type testLedger struct {
	t     *testing.T
	path  string
	today string
}

func newEmptyLedger(t *testing.T) testLedger {
	return testLedger{t, filepath.Join(t.TempDir(), "shop.db"), bakeryToday}
}

var bakeryTemplate struct {
	sync.Once
	ledger []byte
}

// newBakeryLedger returns a copy of the sample bakery, which is imported once.
func newBakeryLedger(t *testing.T) testLedger {
	bakeryTemplate.Do(func() {
		l := newEmptyLedger(t)
		l.runCommand("import", filepath.Join(harness.GetRoot(), "data", "bakery_items.csv"))
		l.runCommand("import", filepath.Join(harness.GetRoot(), "data", "bakery_movements.csv"))
		l.runCommand("backup", l.path+".copy")
		bakeryTemplate.ledger, _ = os.ReadFile(l.path + ".copy")
	})
	require.NotEmpty(t, bakeryTemplate.ledger)
	l := newEmptyLedger(t)
	require.NoError(t, os.WriteFile(l.path, bakeryTemplate.ledger, 0o600))
	return l
}

func (l testLedger) newCommand(args ...string) harness.Command {
	return harness.NewProgramCommand(args...).With("--db", l.path, "--today", l.today)
}

func (l testLedger) runCommand(args ...string) string {
	l.t.Helper()
	return l.newCommand(args...).Output(l.t)
}

func (l testLedger) newServeCommand(flags ...string) harness.Command {
	return l.newCommand("serve").With(flags...)
}

// connectClient starts a server, with a token that may propose.
func (l testLedger) connectClient(route harness.Route, flags ...string) *harness.Session {
	l.t.Helper()
	route.Token = "a long random secret"
	return l.newServeCommand(append(flags, "--rate-limit", "0")...).WithEnv("INVENTORY_MCP_TOKEN_SCOPE=propose").Connect(l.t, route)
}

func (l testLedger) importCSV(text string) {
	l.t.Helper()
	file := filepath.Join(l.t.TempDir(), "file.csv")
	require.NoError(l.t, os.WriteFile(file, []byte(text), 0o600))
	l.runCommand("import", file)
}

func (l testLedger) createToken(name, scope string) string {
	l.t.Helper()
	return parseJSON[struct{ Token string }](l.t, l.runCommand("token", "create", name, "--scope", scope, "--json")).Token
}

func parseJSON[T any](t require.TestingT, text string) (value T) {
	require.NoError(t, json.Unmarshal([]byte(text), &value, json.MatchCaseInsensitiveNames(true)), text)
	return value
}

// getMember returns the JSON text of one member of object, or "" if there is none.
func getMember(t require.TestingT, object, name string) string {
	return string(parseJSON[map[string]jsontext.Value](t, object)[name])
}

func encodeJSON(t require.TestingT, value any) string {
	encoded, err := json.Marshal(value, json.Deterministic(true), jsontext.AllowInvalidUTF8(true))
	require.NoError(t, err)
	return string(encoded)
}

func listToolNames(session *harness.Session) (names []string) {
	for _, tool := range session.GetTools() {
		names = append(names, tool.Name)
	}
	return names
}

// proposingTools lists the tools that need --allow-proposals, by toolset.
var proposingTools = map[string][]string{
	"en": {"propose_movement", "propose_order", "propose_batch", "propose_item", "withdraw_proposal"},
	"es": {"registrar_merma", "proponer_pedido_proveedor"},
}

// examples holds valid arguments for each tool, by toolset.
var examples = map[string]map[string]string{
	"en": {
		"get_product":       `{"name":"H25"}`,
		"get_stock":         `{"name":"H25"}`,
		"search_products":   `{"query":"azucar"}`,
		"list_movements":    `{"name":"H25"}`,
		"get_consumption":   `{"name":"H25","days":14}`,
		"get_reorder_point": `{"name":"H25"}`,
		"check_coverage":    `{"name":"H25","until":"2026-04-04"}`,
		"plan_orders":       `{"supplier":"Molino La Espiga"}`,
		"compare_policies":  `{"name":"H25"}`,
		"list_proposals":    `{"status":"pending"}`,
		"propose_movement":  `{"name":"H25","kind":"waste","quantity":2.5,"reason":"pests"}`,
		"propose_order":     `{"name":"H25","packs":2}`,
		"get_report":        `{"sort":"used","limit":5}`,
		"list_orders":       `{"due_by":"Saturday"}`,
		"propose_batch":     `{"lines":[{"name":"M10","kind":"receipt","packs":2},{"name":"AZ50","kind":"count","quantity":40}]}`,
		"propose_item":      `{"name":"Pasta de pistache","unit":"kg","quantity":5}`,
		"withdraw_proposal": `{"proposal_id":1}`,
	},
	"es": {
		"consultar_existencias":     `{"insumo":"H25"}`,
		"consultar_consumo":         `{"insumo":"H25","dias":28}`,
		"calcular_reorden":          `{"insumo":"H25","nivel_servicio":0.95}`,
		"registrar_merma":           `{"insumo":"H25","cantidad":2.5,"motivo":"saco roto","nota":"se mojó"}`,
		"proponer_pedido_proveedor": `{"insumo":"H25","presentaciones":2}`,
	},
}
