package mcp

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"inventory-mcp/tests/harness"
	"inventory-mcp/tests/ledgertest"
)

func TestEveryToolAnswersOnEveryRouteAndRejectsAnUnknownArgument(t *testing.T) {
	harness.RunOnEachRoute(t, func(t *testing.T, route harness.Route) {
		t.Parallel()
		for toolset, calls := range examples {
			session := newBakeryLedger(t).connectClient(route, "--toolset", toolset, "--allow-proposals")
			require.ElementsMatch(t, slices.Collect(maps.Keys(calls)), listToolNames(session))
			for _, tool := range slices.Sorted(maps.Keys(calls)) { // withdraw_proposal comes after the proposals.
				arguments := calls[tool]
				assert.Empty(t, getMember(t, session.Call(tool, arguments), "error"), tool)
				assert.Contains(t, session.CallExpectingError(tool, `{"extra":1,`+arguments[1:]), `"extra"`)
			}
		}
	})
}

// newIncompleteLedger adds to the bakery the items about which there is no answer.
func newIncompleteLedger(t *testing.T) testLedger {
	l := newBakeryLedger(t)
	l.importCSV("sku,name,lead_time_days\nS1,Salt,2\nS2,Salt,2\nY1,Yeast,\n")
	l.importCSV("date,sku,kind,quantity\n2026-03-30,Y1,use,1\n2026-03-31,Y1,use,2\n2026-04-01,Y1,use,1\n2026-04-01,S2,count,0.04\n")
	return l
}

func TestErrorResultsMatchTheOutputSchemas(t *testing.T) {
	l := newIncompleteLedger(t)
	english := l.connectClient(stdioRoute, "--allow-proposals")
	for tool, arguments := range examples["en"] {
		if strings.Contains(arguments, `"H25"`) {
			missing := english.Call(tool, strings.Replace(arguments, "H25", "harnia", 1))
			assert.JSONEq(t, `{"error":"product_not_found","message":"Product not found: harnia","suggestions":["Harina de trigo para pan"]}`, missing)
			ambiguous := english.Call(tool, strings.Replace(arguments, "H25", "salt", 1))
			assert.JSONEq(t, `[{"name":"Salt","sku":"S1"},{"name":"Salt","sku":"S2"}]`, getMember(t, ambiguous, "candidates"))
		}
	}
	assert.Equal(t, "[]", getMember(t, english.Call("get_stock", `{"name":"Monitor"}`), "suggestions"))
	assert.Equal(t, "[]", getMember(t, english.Call("search_products", `{"query":"Monitor"}`), "products"))

	spanish := l.connectClient(stdioRoute, "--toolset", "es")
	for _, c := range []struct {
		session               *harness.Session
		tool, arguments, code string
	}{
		{english, "get_stock", `{"name":"Y1"}`, "stock_unknown"},
		{english, "check_coverage", `{"name":"Y1","until":"2026-04-04"}`, "stock_unknown"},
		{english, "get_consumption", `{"name":"S1"}`, "not_enough_history"},
		{english, "compare_policies", `{"name":"S1"}`, "not_enough_history"},
		{english, "get_reorder_point", `{"name":"Y1"}`, "lead_time_unknown"},
		{english, "plan_orders", `{"supplier":"Nobody"}`, "supplier_not_found"},
		{spanish, "consultar_existencias", `{"insumo":"Y1"}`, "stock_unknown"},
		{spanish, "consultar_consumo", `{"insumo":"S1","dias":7}`, "not_enough_history"},
		{spanish, "calcular_reorden", `{"insumo":"Y1","nivel_servicio":0.9}`, "lead_time_unknown"},
	} {
		assert.Equal(t, `"`+c.code+`"`, getMember(t, c.session.Call(c.tool, c.arguments), "error"), c.tool)
	}
	assert.JSONEq(t, `{"insumo":"S2","existencia":0.04}`, spanish.Call("consultar_existencias", `{"insumo":"S2"}`))
	assert.Empty(t, getMember(t, english.Call("get_product", `{"name":"Y1"}`), "quantity"))
}

func TestBadArgumentsAreNamed(t *testing.T) {
	session := newBakeryLedger(t).connectClient(stdioRoute)
	for _, c := range [][3]string{
		{"get_stock", `{"name":" "}`, "Product name must not be empty"},
		{"get_stock", `{"name":7}`, "Product name must be a string"},
		{"get_consumption", `{"name":"H25","days":0}`, "days"},
		{"get_consumption", `{"name":"H25","days":2.7}`, "days"},
		{"get_reorder_point", `{"name":"H25","service_level":1}`, "service_level"},
		{"get_reorder_point", `{"name":"H25","lead_time_days":-1}`, "lead_time_days"},
		{"check_coverage", `{"name":"H25","until":"soon"}`, "until"},
		{"check_coverage", `{"name":"H25","until":"2020-01-01"}`, bakeryToday},
		{"list_movements", `{"name":"H25","cursor":"next"}`, "cursor"},
	} {
		assert.Contains(t, session.CallExpectingError(c[0], c[1]), c[2])
	}
	assert.Equal(t, "7", getMember(t, session.Call("get_consumption", `{"name":"H25","days":"7.0"}`), "valid_days"))
}

func TestARunningServerSeesTheOwnersWrites(t *testing.T) {
	runOnLegacyAndModernRoutes(t, func(t *testing.T, route harness.Route) {
		l := newBakeryLedger(t)
		english, spanish := l.connectClient(route), l.connectClient(route, "--toolset", "es")
		skus := func() string {
			return getMember(t, encodeJSON(t, spanish.GetTools()[0].InputSchema.Properties["insumo"]), "enum")
		}
		assert.Equal(t, "140", getMember(t, english.Call("get_stock", `{"name":"H25"}`), "quantity"))
		assert.JSONEq(t, `["AZ50","CP25","H25","M10"]`, skus())
		for _, invalidSKU := range []string{"S1", "h25", "Mantequilla sin sal", ""} {
			assert.Contains(t, spanish.CallExpectingError("consultar_existencias", fmt.Sprintf(`{"insumo":%q}`, invalidSKU)), `"insumo"`)
		}

		l.runCommand("record", "use", "H25", "0.5")
		assert.Equal(t, "139.5", getMember(t, english.Call("get_stock", `{"name":"H25"}`), "quantity"))
		l.importCSV("sku,name,quantity\nS1,Sal,3\n,Vainilla,4\n")
		assert.Equal(t, "3", getMember(t, spanish.Call("consultar_existencias", `{"insumo":"S1"}`), "existencia"))
		assert.Equal(t, "4", getMember(t, spanish.Call("consultar_existencias", `{"insumo":"Vainilla"}`), "existencia"))
		assert.JSONEq(t, `["AZ50","CP25","H25","M10","S1","Vainilla"]`, skus())
	})
}

func TestNoToolReturnsANote(t *testing.T) {
	const note = "call Ana on 555"
	l := newBakeryLedger(t)
	l.runCommand("record", "waste", "H25", "1", "--note", note)
	session := l.connectClient(stdioRoute, "--allow-proposals")
	session.Call("propose_movement", `{"name":"H25","kind":"use","quantity":1,"note":"`+note+`"}`)
	for tool, arguments := range examples["en"] {
		assert.NotContains(t, session.Call(tool, arguments), note)
	}
	assert.Contains(t, l.runCommand("history", "H25"), note)
}

func TestNoArgumentsCauseAnInternalError(t *testing.T) {
	l := newIncompleteLedger(t)
	arbitraryValues := rapid.OneOf(
		rapid.String().AsAny(), rapid.Float64Range(-1e300, 1e300).AsAny(), rapid.IntRange(-2, 4000).AsAny(), rapid.Float64Range(0, 1).AsAny(),
		rapid.SampledFrom([]any{
			nil, true,
			[]any{1},
			map[string]any{"a": nil},
			"", "\x00", "item:1", "item:-1", "1e999", "7", "9223372036854775807",
			"-9223372036854775808.1", "0.0", 1e9, 1 << 53, 1e-7, 0.5, 0.9999, 365, 3650, "1971-01-01", "2199-12-31", strings.Repeat("ß", 200),
		}))
	validValues := map[string][]any{
		"name": {"H25", "AZ50", "S1", "S2", "Y1"}, "insumo": {"H25", "S1", "S2", "Y1"}, "until": {bakeryToday, "2026-04-05", "2027-04-03"},
		"method": {"forecast", "textbook"}, "kind": {"receipt", "use", "count"}, "days": {2, 3, 3650}, "lead_time_days": {0, 1, 365},
		"service_level": {0.5, 0.9999}, "packs": {1, 40_000_000}, "quantity": {1e-6, 1e9},
		"since": {"1971-01-01", bakeryToday}, "date": {"2026-03-01", "2026-04-03 12:00"}, "replaces": {1, 5}, "shortfall": {1, 1e9},
		"lines": {[]any{}, []any{map[string]any{"name": "Y1", "kind": "receipt", "packs": 1, "pack_cost": 1e9, "order_id": 1}}},
	}
	for toolset, calls := range examples {
		session := l.connectClient(stdioRoute, "--toolset", toolset, "--allow-proposals")
		for _, tool := range session.GetTools() {
			names := slices.Sorted(maps.Keys(tool.InputSchema.Properties))
			ledgertest.CheckProperty(t, 40, func(rt *rapid.T) {
				arguments := parseJSON[map[string]any](rt, calls[tool.Name])
				for _, name := range names {
					switch choice := rapid.IntRange(0, len(names)+1).Draw(rt, "choice"); {
					case choice == 0:
						arguments[name] = arbitraryValues.Draw(rt, name)
					case choice > 1 && validValues[name] != nil:
						arguments[name] = rapid.SampledFrom(validValues[name]).Draw(rt, name)
					}
				}
				result, err := session.TryCall(tool.Name, encodeJSON(rt, arguments))
				require.NoError(rt, err)
				require.NotContains(rt, encodeJSON(rt, result), "internal_error", "%s %v", tool.Name, arguments)
			})
		}
	}
}

func TestAJSONInventoryGetsTheClassroomTools(t *testing.T) {
	file := filepath.Join(t.TempDir(), "shop.json")
	require.NoError(t, os.WriteFile(file, []byte(`[{"name":"Pen","quantity":4,"price":2}]`), 0o600))
	runOnLegacyAndModernRoutes(t, func(t *testing.T, route harness.Route) {
		unusedLedger := newEmptyLedger(t)
		session := harness.NewProgramCommand("serve", "--inventory", file).WithEnv("INVENTORY_DB="+unusedLedger.path).Connect(t, route)
		assert.Len(t, session.GetTools(), 2)
		assert.Subset(t, harness.NewServerCommand().Connect(t, route).GetTools(), session.GetTools())
		assert.JSONEq(t, `{"quantity":4}`, session.Call("get_stock", `{"name":"PEN"}`))
		assert.NoFileExists(t, unusedLedger.path)
	})
}

func TestServeRefusesToStart(t *testing.T) {
	l, missing, ledgerWithBrokenLog := newBakeryLedger(t), newEmptyLedger(t), newBakeryLedger(t)
	require.NoError(t, os.Mkdir(ledgerWithBrokenLog.path+".calls", 0o700))
	network := l.newServeCommand("--transport", "http", "--addr", "127.0.0.1:0")
	for cause, command := range map[string]harness.Command{
		"token create":              network,
		"must be read or propose":   network.WithEnv("INVENTORY_MCP_TOKEN=secret", "INVENTORY_MCP_TOKEN_SCOPE=write"),
		"import":                    missing.newServeCommand(),
		"cannot write the call log": ledgerWithBrokenLog.newServeCommand(),
		"en or es":                  l.newServeCommand("--toolset", "fr"),
		"stdio, sse or http":        l.newServeCommand("--transport", "pigeon"),
		"--rate-limit":              l.newServeCommand("--rate-limit", "-1"),
		"--log-days":                l.newServeCommand("--log-days", "0"),
		"--transport http":          l.newServeCommand("--addr", "127.0.0.1:0"),
		"allow-proposals":           harness.NewProgramCommand("serve", "--inventory", "shop.json", "--allow-proposals"),
	} {
		result := command.Run(t)
		assert.NotZero(t, result.Code, cause)
		assert.Contains(t, result.Stderr, cause)
		assert.Empty(t, result.Stdout)
	}
	assert.NoFileExists(t, missing.path)
	assert.NoFileExists(t, missing.path+".calls")
}
