package classroom

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"

	"inventory-mcp/tests/harness"
)

func TestEnglishNamesFindTheSampleItems(t *testing.T) {
	session := harness.NewProgramCommand("serve", "--demo").Connect(t, overStdio)
	for name, expected := range map[string]string{
		"flour": "Harina de trigo para pan", "Butter": "Mantequilla sin sal", "sugar": "Azúcar estándar", "cake box": "Caja para pastel",
	} {
		assert.Contains(t, session.Call("get_stock", fmt.Sprintf(`{"name":%q}`, name)), `"name":"`+expected+`"`)
		assert.Contains(t, session.Call("search_products", fmt.Sprintf(`{"query":%q}`, name)), `"name":"`+expected+`"`)
	}
	assert.Contains(t, harness.NewProgramCommand("stock", "flour", "--demo").Output(t), "140 kg")

	spanishSession := harness.NewProgramCommand("serve", "--demo", "--toolset", "es").Connect(t, overStdio)
	assert.JSONEq(t, `{"insumo":"H25","existencia":140,"unidad":"kg","dias_de_cobertura":3.7}`, spanishSession.Call("consultar_existencias", `{"insumo":"H25"}`))
}

func TestClientListsTheLedgerInPlaceOfTheTour(t *testing.T) {
	output := harness.NewClientCommand("--", harness.BuildBinary(t, "app/cmd/inventory-mcp"), "serve", "--demo").Output(t)
	assert.Contains(t, output, "inventory://products")
	assert.NotContains(t, output, "Mouse")
}
