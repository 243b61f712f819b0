package interop

import (
	"encoding/json/jsontext"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"inventory-mcp/tests/harness"
)

// serverCase is a server with what it must answer.
type serverCase struct {
	name     string
	toolset  string // blank for the classroom server
	calls    []call
	resource string
	prompt   prompt
}

type prompt struct {
	Name      string            `json:"name"`
	Arguments map[string]string `json:"arguments"`
}

// call is a request, and a piece of the text that must come back.
type call struct {
	Tool         string         `json:"tool"`
	Args         jsontext.Value `json:"args"`
	outcome      outcome
	expectedText string
}

type outcome int

const (
	result outcome = iota // an expected outcome is a result too
	toolError
	protocolError
)

func newCall(tool, args string, outcome outcome, expectedText string) call {
	return call{tool, jsontext.Value(args), outcome, expectedText}
}

var serverCases = []serverCase{
	{name: "classroom", calls: []call{
		newCall("get_product", `{"name":"  MOUSE "}`, result, `{"name":"Mouse","quantity":25,"price":89.9}`),
		newCall("get_product", `{"name":"STRASSE"}`, result, `"name":"Straße"`),
		newCall("get_product", `{"name":"Monitor"}`, result, `{"error":"product_not_found","message":"Product not found: Monitor"}`),
		newCall("get_product", `{"name":7}`, toolError, "Product name must be a string"),
		newCall("get_stock", `{"name":"Webcam"}`, result, `{"quantity":0}`),
		newCall("get_stock", `{"name":"Monitor"}`, result, `"product_not_found"`),
		newCall("get_stock", `{"name":" "}`, toolError, "Product name must not be empty"),
		newCall("get_stock", `{}`, toolError, `"name"`),
	}},
	{
		name: "english", toolset: "en", resource: "inventory://products",
		prompt: prompt{"friday_question", map[string]string{"name": "H25"}},
		calls: []call{
			newCall("get_product", `{"name":"h25"}`, result, `"supplier":"Molino La Espiga"`),
			newCall("get_product", `{"name":"Harina"}`, result, `"suggestions":["Harina de trigo para pan"`),
			newCall("get_stock", `{"name":"H25"}`, result, `"quantity":140`),
			newCall("get_stock", `{"name":"Sal"}`, result, `"ambiguous_product"`),
			newCall("get_stock", `{"name":"LEV"}`, result, `"stock_unknown"`),
			newCall("get_stock", `{"name":" "}`, toolError, "Product name must not be empty"),
			newCall("search_products", `{"query":"azucar"}`, result, `"Azúcar estándar"`),
			newCall("search_products", `{"query":"zzzzzz"}`, result, `"products":[]`),
			newCall("search_products", `{"cursor":"?"}`, toolError, "cursor"),
			newCall("list_movements", `{"name":"H25"}`, result, `"kind":"use"`),
			newCall("list_movements", `{"name":"Monitor"}`, result, `"product_not_found"`),
			newCall("get_consumption", `{"name":"H25"}`, result, `"valid_days":28`),
			newCall("get_consumption", `{"name":"S1"}`, result, `"not_enough_history"`),
			newCall("get_consumption", `{"name":"H25","days":2.7}`, toolError, "days"),
			newCall("get_reorder_point", `{"name":"H25"}`, result, `"order_now":true`),
			newCall("get_reorder_point", `{"name":"H25","method":"textbook"}`, result, `"reorder_point_packs":4`),
			newCall("get_reorder_point", `{"name":"LEV"}`, result, `"lead_time_unknown"`),
			newCall("get_reorder_point", `{"name":"H25","service_level":2}`, toolError, "service"),
			newCall("check_coverage", `{"name":"H25","until":"2026-04-04"}`, result, `"enough":true`),
			newCall("check_coverage", `{"name":"LEV","until":"2026-04-04"}`, result, `"stock_unknown"`),
			newCall("check_coverage", `{"name":"H25","until":"Saturday"}`, result, `"until":"2026-04-04"`),
			newCall("check_coverage", `{"name":"H25","until":"soon"}`, toolError, "until"),
			newCall("plan_orders", `{}`, result, `"sku":"H25"`),
			newCall("compare_policies", `{"name":"H25"}`, result, `"shortage_days"`),
			newCall("compare_policies", `{"name":"S1"}`, result, `"not_enough_history"`),
			newCall("list_proposals", `{}`, result, `"proposals":[]`),
			newCall("propose_movement", `{"name":"H25","kind":"waste","quantity":2.5,"reason":"pests"}`, result, `"status":"pending"`),
			newCall("propose_movement", `{"name":"H25","kind":"use","quantity":-1}`, toolError, "quantity"),
			newCall("propose_order", `{"name":"H25","packs":2,"request_id":"a"}`, result, `"proposal_id":2`),
			newCall("propose_order", `{"name":"H25","packs":2,"request_id":"a"}`, result, `"duplicate":true`),
			newCall("propose_order", `{"name":"H25","packs":3,"request_id":"a"}`, result, `"request_id_conflict"`),
			newCall("list_proposals", `{"status":"pending"}`, result, `"proposal_id":2`),
			newCall("get_report", `{"sort":"used"}`, result, `"stock_value"`),
			newCall("list_orders", `{}`, result, `"orders":[]`),
			newCall("propose_batch", `{"lines":[{"name":"H25","kind":"receipt","packs":2},{"name":"M10","kind":"count","quantity":4}]}`, result, `"proposal_id":3`),
			newCall("propose_batch", `{"lines":[{"name":"harnia","kind":"use","quantity":1}]}`, toolError, "Harina de trigo"),
			newCall("propose_item", `{"name":"Pistache","unit":"kg","quantity":5}`, result, `"proposal_id":4`),
			newCall("list_proposals", `{}`, result, `"line_count":2`),
			newCall("withdraw_proposal", `{"proposal_id":3}`, result, `"withdrawn"`),
		},
	},
	{
		name: "spanish", toolset: "es", resource: "inventario://insumos",
		prompt: prompt{"pregunta_del_viernes", map[string]string{"insumo": "H25"}},
		calls: []call{
			newCall("consultar_existencias", `{"insumo":"H25"}`, result, `{"insumo":"H25","existencia":140,"unidad":"kg","dias_de_cobertura":3.7}`),
			newCall("consultar_existencias", `{"insumo":"LEV"}`, result, `"stock_unknown"`),
			newCall("consultar_existencias", `{"insumo":"X"}`, toolError, "insumo"),
			newCall("consultar_consumo", `{"insumo":"H25","dias":28}`, result, `"media_diaria":37.95`),
			newCall("consultar_consumo", `{"insumo":"S1","dias":28}`, result, `"not_enough_history"`),
			newCall("consultar_consumo", `{"insumo":"H25","dias":9}`, toolError, "dias"),
			newCall("calcular_reorden", `{"insumo":"H25","nivel_servicio":0.95}`, result, `"punto_de_reorden":93.8`),
			newCall("calcular_reorden", `{"insumo":"LEV","nivel_servicio":0.95}`, result, `"lead_time_unknown"`),
			newCall("registrar_merma", `{"insumo":"H25","cantidad":2.5,"motivo":"saco roto","nota":"se mojó"}`, result, "pendiente de aprobación"),
			newCall("registrar_merma", `{"insumo":"H25","cantidad":0,"motivo":"otro","nota":"nada"}`, toolError, "cantidad"),
			newCall("proponer_pedido_proveedor", `{"insumo":"H25","presentaciones":2}`, result, `"propuesta":2`),
			newCall("proponer_pedido_proveedor", `{"insumo":"H25","presentaciones":9}`, toolError, "presentaciones"),
		},
	},
}

// Beside the bakery's own items, two share a name and have no history, and one was used but never counted.
const (
	incompleteItems     = "sku,name\nS1,Sal\nS2,Sal\nLEV,Levadura\n"
	incompleteMovements = "date,sku,kind,quantity\n2026-04-01,LEV,use,2\n2026-04-02,LEV,use,3\n2026-04-03,LEV,use,2\n"
)

// newCommand starts the server, on a ledger of its own if it has one.
func (s serverCase) newCommand(t *testing.T) harness.Command {
	if s.toolset == "" {
		return harness.NewServerCommand()
	}
	directory, samples := t.TempDir(), filepath.Join(harness.GetRoot(), "data")
	program := harness.NewProgramCommand("--db", filepath.Join(directory, "shop.db"), "--today", "2026-04-03")
	for _, file := range []string{
		filepath.Join(samples, "bakery_items.csv"), filepath.Join(samples, "bakery_movements.csv"),
		writeCSV(t, incompleteItems), writeCSV(t, incompleteMovements),
	} {
		program.With("import", file).Output(t)
	}
	return program.With("serve", "--toolset", s.toolset, "--allow-proposals", "--rate-limit", "0")
}

// startServer starts the server behind the token, and returns its address without a path.
func (s serverCase) startServer(t *testing.T, transport string) string {
	return s.newCommand(t).WithEnv("INVENTORY_MCP_TOKEN="+token, "INVENTORY_MCP_TOKEN_SCOPE=propose").Listen(t, transport).URL
}

func writeCSV(t *testing.T, csv string) string {
	file := filepath.Join(t.TempDir(), "stock.csv")
	require.NoError(t, os.WriteFile(file, []byte(csv), 0o600))
	return file
}
