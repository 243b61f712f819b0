package cli_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestReportPrintsTotalsAndRows(t *testing.T) {
	t.Parallel()
	s := newShopWithFlour(t)
	s.runCommand("record", "receipt", "flour", "60", "--unit-cost", "0,5", "--expires", "2026-06-01")
	s.runCommand("record", "waste", "flour", "3", "--reason", "moisture")
	text := collapseWhitespace(s.runCommand("report"))
	assert.Contains(t, text, "Stock value on 2026-04-03 98.50 Received 30.00 Used 0.00 Wasted 1.50")
	assert.Contains(t, text, "Flour (H25) kg 0 60 3 140 197 98.50")
	assert.Contains(t, s.runFailingCommand(1, "report", "--sort", "price"), "sort must be one of value, used")
}

func TestSupplierAndDemandCommands(t *testing.T) {
	t.Parallel()
	s := newShopWithFlour(t)
	s.runCommand("item", "set", "flour", "--supplier", "Mill")
	s.runCommand("supplier", "set", "mill", "--delivery-days", "tue,fri", "--min-order-value", "150")
	s.runCommand("supplier", "set", "mill", "--min-order-value", "")
	assert.JSONEq(t, `[{"name": "Mill", "delivery_days": ["tue", "fri"], "items": 1}]`, s.runCommand("supplier", "list", "--json"))

	assert.Contains(t, s.runCommand("demand", "add", "flour", "40", "--date", "2026-04-14"), "Planned demand 1 is added: 40 kg of Flour")
	assert.Contains(t, collapseWhitespace(s.runCommand("demand", "list")), "1 Tue 2026-04-14 Flour (H25) 40 kg")
	s.runCommand("demand", "remove", "1")
	assert.JSONEq(t, "[]", s.runCommand("demand", "list", "--json"))
}

func TestItemsAreConvertedMergedAndArchived(t *testing.T) {
	t.Parallel()
	s := newShopWithFlour(t)
	s.runCommand("item", "add", "Flour (g)", "--unit", "g", "--quantity", "5000")
	assert.Contains(t, s.runFailingCommand(1, "item", "set", "Flour (g)", "--unit", "kg"), "--factor")
	s.runCommand("item", "set", "Flour (g)", "--unit", "kg", "--factor", "0.001")
	s.runCommand("item", "merge", "Flour (g)", "H25")
	assert.Equal(t, "145", s.getQuantity("Flour (g)"))

	s.runCommand("item", "archive", "flour")
	assert.JSONEq(t, "[]", s.runCommand("item", "list", "--json"))
	assert.Contains(t, s.runCommand("item", "list", "--archived"), "Flour")
}

func TestMessagesFollowTheLanguageSetting(t *testing.T) {
	t.Parallel()
	s := newShopWithFlour(t)
	s.runCommand("settings", "--language", "es")
	assert.Contains(t, s.runFailingCommand(1, "record", "use", "flour", "140.5"), "dejaría las existencias de Flour en -0,5 kg")
}
