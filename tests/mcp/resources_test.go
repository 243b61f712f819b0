package mcp

import (
	"fmt"
	"strings"
	"testing"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"inventory-mcp/tests/harness"
)

// readPage returns a resource's JSON, and the URI of its next page if it names one.
func readPage(t *testing.T, session *harness.Session, uri string) (page, next string) {
	result, err := session.ReadResource(t.Context(), mcp.ReadResourceRequest{Params: mcp.ReadResourceParams{URI: uri}})
	require.NoError(t, err)
	if len(result.Contents) > 1 {
		words := strings.Fields(result.Contents[1].(mcp.TextResourceContents).Text)
		next = words[len(words)-1]
	}
	return result.Contents[0].(mcp.TextResourceContents).Text, next
}

func getPrompt(t *testing.T, session *harness.Session, name string, arguments map[string]string) (string, error) {
	result, err := session.GetPrompt(t.Context(), mcp.GetPromptRequest{Params: mcp.GetPromptParams{Name: name, Arguments: arguments}})
	if err != nil {
		return "", err
	}
	return mcp.GetTextFromContent(result.Messages[0].Content), nil
}

func completeArgument(t *testing.T, session *harness.Session, prompt, argument, prefix string) mcp.Completion {
	result, err := session.Complete(t.Context(), mcp.CompleteRequest{Params: mcp.CompleteParams{
		Ref: mcp.PromptReference{Type: "ref/prompt", Name: prompt}, Argument: mcp.CompleteArgument{Name: argument, Value: prefix},
	}})
	require.NoError(t, err)
	return result.Completion
}

func TestResourcesPromptsAndCompletion(t *testing.T) {
	runOnLegacyAndModernRoutes(t, func(t *testing.T, route harness.Route) {
		l := newIncompleteLedger(t)
		english, spanish := l.connectClient(route), l.connectClient(route, "--toolset", "es")

		page, next := readPage(t, english, "inventory://products")
		assert.Contains(t, page, `{"name":"Harina de trigo para pan","sku":"H25","quantity":140,"unit":"kg","supplier":"Molino La Espiga"`)
		assert.Empty(t, next)
		page, _ = readPage(t, spanish, "inventario://insumos")
		assert.Contains(t, page, `{"clave":"H25","nombre":"Harina de trigo para pan","unidad":"kg","presentacion":"saco de 25 kg","proveedor":"Molino La Espiga","entrega_dias":2}`)
		_, err := english.ReadResource(t.Context(), mcp.ReadResourceRequest{Params: mcp.ReadResourceParams{URI: "inventory://products?cursor=x"}})
		require.ErrorIs(t, err, mcp.ErrInvalidParams)

		text, err := getPrompt(t, english, "friday_question", map[string]string{"name": "flour\n\"now\""})
		require.NoError(t, err)
		assert.Contains(t, text, `"flour \"now\"" last through Saturday, 2026-04-04`)
		text, err = getPrompt(t, english, "weekly_order", nil)
		require.NoError(t, err)
		assert.Contains(t, text, "plan_orders")
		text, err = getPrompt(t, spanish, "pregunta_del_viernes", map[string]string{"insumo": "H25"})
		require.NoError(t, err)
		assert.Regexp(t, `H25.*mañana.*cobertura.*0\.95`, text)
		for _, name := range []string{" ", strings.Repeat("a", 201)} {
			_, err = getPrompt(t, english, "friday_question", map[string]string{"name": name})
			require.ErrorIs(t, err, mcp.ErrInvalidParams)
		}

		assert.Equal(t, []string{"Azúcar estándar"}, completeArgument(t, english, "friday_question", "name", "azu").Values)
		assert.Equal(t, []string{"S1", "S2"}, completeArgument(t, english, "friday_question", "name", "salt").Values[:2])
		assert.Equal(t, []string{"H25"}, completeArgument(t, spanish, "pregunta_del_viernes", "insumo", "h2").Values)
		assert.Empty(t, completeArgument(t, english, "friday_question", "name", strings.Repeat("a", 201)).Values)
		assert.Empty(t, completeArgument(t, english, "weekly_order", "name", "azu").Values)
		_, err = english.Complete(t.Context(), mcp.CompleteRequest{Params: mcp.CompleteParams{
			Ref: mcp.PromptReference{Type: "ref/prompt", Name: "unknown"}, Argument: mcp.CompleteArgument{Name: "name"},
		}})
		require.ErrorIs(t, err, mcp.ErrInvalidParams)
	})
}

func TestALargeCatalogueComesInBoundedPages(t *testing.T) {
	const items = 1001
	l, file := newEmptyLedger(t), &strings.Builder{}
	file.WriteString("sku,name\n")
	for i := range items {
		fmt.Fprintf(file, "P%d,%s %d\n", i, strings.Repeat("ñ", 190), i)
	}
	l.importCSV(file.String())
	english, spanish := l.connectClient(stdioRoute), l.connectClient(stdioRoute, "--toolset", "es")

	for first, session := range map[string]*harness.Session{"inventory://products": english, "inventario://insumos": spanish} {
		seen := 0
		for page, next := "", first; next != ""; {
			page, next = readPage(t, session, next)
			assert.LessOrEqual(t, len(page), 40_000)
			seen += strings.Count(page, `":"P`)
		}
		assert.Equal(t, items, seen)
	}
	completion := completeArgument(t, english, "friday_question", "name", "")
	assert.Len(t, completion.Values, 100)
	assert.Equal(t, items, completion.Total)
	assert.Less(t, len(encodeJSON(t, spanish.GetTools())), 10_000)
	assert.Equal(t, `"stock_unknown"`, getMember(t, spanish.Call("consultar_existencias", `{"insumo":"P1000"}`), "error"))
}
