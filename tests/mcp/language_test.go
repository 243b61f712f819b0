package mcp

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestMessagesFollowTheLanguageSettingAndKeysDoNot(t *testing.T) {
	l := newBakeryLedger(t)
	session := l.connectClient(stdioRoute, "--allow-proposals")
	const flour, unknown = `{"name":"H25"}`, `{"name":"Monitor"}`
	englishAdvice := parseJSON[map[string]any](t, session.Call("get_reorder_point", flour))
	assert.Contains(t, session.Call("get_stock", unknown), "Product not found")

	l.runCommand("settings", "--language", "es")
	spanishAdvice := parseJSON[map[string]any](t, session.Call("get_reorder_point", flour))
	assert.NotEqual(t, englishAdvice["reason"], spanishAdvice["reason"])
	spanishAdvice["reason"] = englishAdvice["reason"]
	assert.Equal(t, englishAdvice, spanishAdvice)
	assert.Regexp(t, `^\{"error":"product_not_found","message":"[^"]*encontr`, session.Call("get_stock", unknown))
	assert.Equal(t, "El nombre del producto debe ser un texto", session.CallExpectingError("get_stock", `{"name":7}`))
	assert.Contains(t, session.Call("propose_order", `{"name":"H25","packs":1}`), `"status":"pending","approval":"Aún no ha cambiado nada`)
}

func TestSpanishToolsetErrorsAreAlwaysSpanish(t *testing.T) {
	session := newBakeryLedger(t).connectClient(stdioRoute, "--toolset", "es", "--allow-proposals")
	for _, testCase := range []struct{ tool, arguments, expected string }{
		{"consultar_existencias", `{}`, `Falta el argumento obligatorio "insumo"`},
		{"consultar_existencias", `[]`, "Los argumentos deben ser un objeto JSON"},
		{"consultar_existencias", `{"insumo":7}`, `El argumento "insumo" debe ser un texto`},
		{"consultar_existencias", `{"insumo":"H25","x":1}`, `Argumento desconocido: "x"`},
		{"consultar_existencias", `{"insumo":"` + strings.Repeat("a", 201) + `"}`, "como máximo 200 caracteres"},
		{"consultar_consumo", `{"insumo":"H25","dias":2.5}`, "debe ser un número entero"},
		{"consultar_consumo", `{"insumo":"H25","dias":9}`, "debe ser uno de estos valores: 7, 14, 28, 56"},
		{"registrar_merma", `{"insumo":"H25","cantidad":"mucho","motivo":"otro","nota":""}`, "debe ser un número"},
		{"registrar_merma", `{"insumo":"H25","cantidad":1e300,"motivo":"otro","nota":""}`, `El argumento "cantidad" no es válido`},
		{"registrar_merma", `{"insumo":"H25","cantidad":-1,"motivo":"otro","nota":""}`, `"cantidad" debe ser mayor que 0`},
	} {
		actual := session.CallExpectingError(testCase.tool, testCase.arguments)
		assert.Contains(t, actual, testCase.expected)
		assert.NotRegexp(t, `\b(is|must|the|of|not)\b`, actual)
	}
}
