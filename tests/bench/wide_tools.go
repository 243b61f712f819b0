package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"strconv"
	"strings"
	"time"
)

// requestCase is one request. In its params ITEM is a SKU, DATE is three days on, and SERIAL is new each time.
type requestCase struct {
	name, method, params string
	growthLimit          growthLimit
	// expectedText occurs in every successful result.
	expectedText string
}

func newToolCase(name, arguments, expected string, limit growthLimit) requestCase {
	tool, _, _ := strings.Cut(name, ",")
	return requestCase{name, "tools/call", formatToolCall(tool, arguments), limit, expected}
}

var requestCases = map[string][]requestCase{
	"en": {
		{"tools/list", "tools/list", "", singleItemGrowth, "plan_orders"},
		newToolCase("get_product", `{"name":"ITEM"}`, "quantity", singleItemGrowth),
		newToolCase("get_stock", `{"name":"ITEM"}`, "days_of_cover", singleItemGrowth),
		newToolCase("get_stock, misspelt", `{"name":"Flor corse 1"}`, "product_not_found", allItemsGrowth),
		newToolCase("search_products, all", `{}`, "sku", allItemsGrowth),
		newToolCase("search_products, misspelt", `{"query":"buter"}`, "products", allItemsGrowth),
		newToolCase("list_movements", `{"name":"ITEM"}`, "receipt", singleItemGrowth),
		newToolCase("get_consumption", `{"name":"ITEM"}`, "daily_mean", singleItemGrowth),
		newToolCase("get_reorder_point", `{"name":"ITEM"}`, "safety_stock", singleItemGrowth),
		newToolCase("check_coverage", `{"name":"ITEM","until":"DATE"}`, "probability", singleItemGrowth),
		newToolCase("plan_orders", `{}`, "orders", allItemsGrowth),
		newToolCase("compare_policies", `{"name":"ITEM"}`, "average_stock", singleItemGrowth),
		newToolCase("propose_movement", `{"name":"ITEM","kind":"receipt","quantity":1,"request_id":"SERIAL"}`, "pending", singleItemGrowth),
		newToolCase("propose_order", `{"name":"ITEM","packs":1,"request_id":"SERIAL"}`, "pending", singleItemGrowth),
		newToolCase("get_report", `{}`, "stock_value", allItemsGrowth),
		newToolCase("get_report, by days of cover", `{"sort":"days_of_cover"}`, "stock_value", allItemsGrowth),
		newToolCase("plan_orders, brief", `{"brief":true}`, "orders", allItemsGrowth),
		newToolCase("list_orders", `{}`, "orders", singleItemGrowth),
		newToolCase("propose_batch", `{"lines":[{"name":"ITEM","kind":"receipt","quantity":1},{"name":"ITEM","kind":"order","packs":1}],"request_id":"SERIAL"}`, "pending", singleItemGrowth),
		newToolCase("propose_item", `{"name":"ITEM","price":SERIAL}`, "pending", singleItemGrowth),
		newToolCase("list_proposals", `{}`, "proposals", singleItemGrowth),
		{"resources/read", "resources/read", `"uri":"inventory://products"`, allItemsGrowth, "sku"},
		{"prompts/get", "prompts/get", `"name":"friday_question","arguments":{"name":"ITEM"}`, singleItemGrowth, "messages"},
		{
			"completion/complete", "completion/complete",
			`"ref":{"type":"ref/prompt","name":"friday_question"},"argument":{"name":"name","value":"h"}`, allItemsGrowth, "values",
		},
	},
	"es": {
		{"tools/list, es", "tools/list", "", allItemsGrowth, "calcular_reorden"},
		newToolCase("consultar_existencias", `{"insumo":"ITEM"}`, "dias_de_cobertura", singleItemGrowth),
		newToolCase("consultar_consumo", `{"insumo":"ITEM","dias":28}`, "media_diaria", singleItemGrowth),
		newToolCase("calcular_reorden", `{"insumo":"ITEM","nivel_servicio":0.95}`, "punto_de_reorden", singleItemGrowth),
		newToolCase("registrar_merma", `{"insumo":"ITEM","cantidad":0.SERIAL,"motivo":"otro","nota":"SERIAL"}`, "pendiente", singleItemGrowth),
		newToolCase("proponer_pedido_proveedor", `{"insumo":"ITEM","presentaciones":2}`, "pendiente", singleItemGrowth),
		{"resources/read, es", "resources/read", `"uri":"inventario://insumos"`, allItemsGrowth, "clave"},
	},
}

func (b *benchmark) measureTools(results *resultTable, s *testLedger, revision protocolRevision) {
	for _, toolset := range []string{"en", "es"} {
		b.measureRow(results, s, "start, "+toolset, singleItemGrowth, func() measurement {
			startTime := time.Now()
			client := b.startLedgerServer(s, revision, toolset)
			defer client.stop()
			return measurement{[]time.Duration{b.selectDuration(time.Since(startTime), client.getCPUTime())}, client.getPeakMB()}
		})
		for _, p := range requestCases[toolset] {
			b.measureRow(results, s, p.name, p.growthLimit, func() measurement {
				client := b.startLedgerServer(s, revision, toolset)
				defer client.stop()
				var replies [][]byte
				result := b.timeColdWarmAndAfterWrite(s, client.process, func() {
					replies = append(replies, client.sendRequest(revision.newRequest(p.method, b.expandPlaceholders(s, p.params))))
				})
				for _, reply := range replies {
					requireResult(reply, p.expectedText)
				}
				return result
			})
		}
	}
}

// startLedgerServer returns once the server has answered its first message.
func (b *benchmark) startLedgerServer(s *testLedger, revision protocolRevision, toolset string) *stdioClient {
	client := b.connectStdio(revision, s.buildCommand("serve", "--allow-proposals", "--toolset", toolset)...)
	if revision == modernRevision {
		requireResult(client.sendRequest(revision.newRequest("server/discover", "")), string(revision))
	}
	return client
}

func (b *benchmark) expandPlaceholders(s *testLedger, text string) string {
	b.sequenceNumber++
	return strings.NewReplacer("ITEM", s.writtenSKU, "DATE", s.formatDate(3), "SERIAL", strconv.Itoa(b.sequenceNumber)).Replace(text)
}

// requireResult requires a result that contains expected, and returns its structured content.
func requireResult(reply []byte, expected string) json.RawMessage {
	var message struct {
		Result *struct {
			IsError           bool
			StructuredContent json.RawMessage
		}
	}
	if json.Unmarshal(reply, &message) != nil || message.Result == nil || message.Result.IsError || !bytes.Contains(reply, []byte(expected)) {
		panic(fmt.Errorf("expected a result with %q, got %.2000s", expected, reply))
	}
	return message.Result.StructuredContent
}
