package mcp

import (
	_ "embed"
	"encoding/json/jsontext"
	"fmt"
	"strconv"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"inventory-mcp/tests/harness"
)

// The bakery's figures, worked out apart from this program.
//
//go:embed testdata/bakery_figures.json
var bakeryFiguresJSON string

type bakeryFigures struct {
	ShortageDays int                       `json:"shortage_days"`
	Stock        jsontext.Value            `json:"consultar_existencias"`
	UseByWindow  map[string]jsontext.Value `json:"consultar_consumo"`
	ByLevel      map[string]jsontext.Value `json:"calcular_reorden"`
	ByWindow     map[string]map[string]struct {
		Point  float64 `json:"punto_de_reorden"`
		Safety float64 `json:"existencia_de_seguridad"`
		Packs  int     `json:"en_presentaciones"`
		Pack   string  `json:"presentacion"`
	} `json:"reorder_by_window"`
	AllDays struct {
		Days     int     `json:"valid_days"`
		Mean     float64 `json:"media"`
		StdDev   float64 `json:"desv"`
		Level    float64 `json:"nivel_servicio"`
		Safety   float64 `json:"seguridad"`
		Point    float64 `json:"R"`
		Packs    int     `json:"R_present"`
		OrderNow bool    `json:"pedir_ya"`
	} `json:"all_valid_days"`
}

type reorderResult struct {
	Point    float64 `json:"reorder_point"`
	Safety   float64 `json:"safety_stock"`
	Packs    int     `json:"reorder_point_packs"`
	Pack     string  `json:"pack_name"`
	Level    float64 `json:"service_level"`
	OrderNow bool    `json:"order_now"`
}

func runOnLegacyAndModernRoutes(t *testing.T, test func(*testing.T, harness.Route)) {
	for _, route := range []harness.Route{stdioRoute, {Transport: harness.HTTP, Protocol: harness.Modern}} {
		t.Run(route.Protocol, func(t *testing.T) { test(t, route) })
	}
}

func TestTheBakerysFiguresInSpanish(t *testing.T) {
	runOnLegacyAndModernRoutes(t, func(t *testing.T, route harness.Route) {
		session := newBakeryLedger(t).connectClient(route, "--toolset", "es")
		assert.Equal(t, "trigo_lento", session.Info.ServerInfo.Name)
		items := parseJSON[map[string]bakeryFigures](t, bakeryFiguresJSON)
		require.Len(t, items, 4)
		for sku, expected := range items {
			assert.JSONEq(t, string(expected.Stock), session.Call("consultar_existencias", fmt.Sprintf(`{"insumo":%q}`, sku)))
			for days, use := range expected.UseByWindow {
				assert.JSONEq(t, string(use), session.Call("consultar_consumo", fmt.Sprintf(`{"insumo":%q,"dias":%s}`, sku, days)))
			}
			for level, reorder := range expected.ByLevel {
				assert.JSONEq(t, string(reorder), session.Call("calcular_reorden", fmt.Sprintf(`{"insumo":%q,"nivel_servicio":%s}`, sku, level)))
			}
		}
	})
}

func TestTheBakerysFiguresInEnglish(t *testing.T) {
	// These figures have one decimal place, and the tool gives two.
	const tolerance = 0.05 + 1e-9
	runOnLegacyAndModernRoutes(t, func(t *testing.T, route harness.Route) {
		session := newBakeryLedger(t).connectClient(route)
		for sku, expected := range parseJSON[map[string]bakeryFigures](t, bakeryFiguresJSON) {
			callTool := func(tool, extraArguments string) string {
				return session.Call(tool, fmt.Sprintf(`{"name":%q%s}`, sku, extraArguments))
			}
			stock := callTool("get_stock", "")
			assert.JSONEq(t, getMember(t, string(expected.Stock), "existencia"), getMember(t, stock, "quantity"))
			assert.JSONEq(t, getMember(t, string(expected.Stock), "dias_de_cobertura"), getMember(t, stock, "days_of_cover"))
			assert.JSONEq(t, getMember(t, string(expected.UseByWindow["28"]), "media_diaria"), getMember(t, callTool("get_consumption", ""), "daily_mean"))

			for days, levels := range expected.ByWindow {
				for level, reorder := range levels {
					actual := parseJSON[reorderResult](t, callTool("get_reorder_point", `,"method":"textbook","days":`+days+`,"service_level":`+level))
					assert.InDelta(t, reorder.Point, actual.Point, tolerance, "%s %s %s", sku, days, level)
					assert.InDelta(t, reorder.Safety, actual.Safety, tolerance, "%s %s %s", sku, days, level)
					assert.Equal(t, reorder.Packs, actual.Packs)
					assert.Equal(t, reorder.Pack, actual.Pack)
				}
			}

			all, use := expected.AllDays, callTool("get_consumption", `,"days":365`)
			assert.Equal(t, strconv.Itoa(all.Days), getMember(t, use, "valid_days"))
			assert.Equal(t, strconv.Itoa(expected.ShortageDays), getMember(t, use, "shortage_days"))
			assert.Equal(t, encodeJSON(t, all.Mean), getMember(t, use, "daily_mean"))
			assert.Equal(t, encodeJSON(t, all.StdDev), getMember(t, use, "daily_stddev"))
			actual := parseJSON[reorderResult](t, callTool("get_reorder_point", `,"method":"textbook","days":365`))
			assert.Equal(t, reorderResult{all.Point, all.Safety, all.Packs, actual.Pack, all.Level, all.OrderNow}, actual)
		}
	})
}

func TestTheDemoAnswersTheFridayQuestionWithNoLedger(t *testing.T) {
	unusedLedger := newEmptyLedger(t)
	session := harness.NewProgramCommand("serve", "--demo").WithEnv("INVENTORY_DB="+unusedLedger.path).Connect(t, stdioRoute)
	assert.Contains(t, session.Info.Instructions, bakeryToday)
	assert.Equal(t, "true", getMember(t, session.Call("check_coverage", `{"name":"H25","until":"2026-04-04"}`), "enough"))
	assert.True(t, parseJSON[reorderResult](t, session.Call("get_reorder_point", `{"name":"H25"}`)).OrderNow)
	assert.NoFileExists(t, unusedLedger.path)
}

func TestSpanishKeepsSmallFiguresAndNamesTheKey(t *testing.T) {
	l := newEmptyLedger(t)
	l.runCommand("item", "add", "Vainilla", "--sku", "V1", "--lead-time-days", "2")
	l.importCSV("date,sku,kind,quantity\n2026-04-02,V1,use,0.004\n2026-04-03,V1,use,0.004\n")
	session := l.connectClient(stdioRoute, "--toolset", "es")
	assert.Equal(t, "0.004", getMember(t, session.Call("consultar_consumo", `{"insumo":"V1","dias":7}`), "media_diaria"))
	assert.Equal(t, "0.008", getMember(t, session.Call("calcular_reorden", `{"insumo":"V1","nivel_servicio":0.95}`), "punto_de_reorden"))
	assert.Contains(t, session.CallExpectingError("consultar_existencias", `{"insumo":"vainilla"}`), `Su clave es "V1"`)
}
