package web_test

import (
	"strconv"
	"testing"

	"github.com/stretchr/testify/assert"

	"inventory-mcp/tests/ledgertest"
)

func TestStockIsUrgentFirstSearchedAndPaged(t *testing.T) {
	shop := newFlourShop(t)
	var rows []string
	for i := range 60 {
		rows = append(rows, "Azúcar "+strconv.Itoa(i)+",5")
	}
	shop.ImportSheet(ledgertest.NewItemsSheet(rows...))
	c := signIn(t, shop)
	first := c.getPage("/stock")
	assert.Contains(t, first.Text(), "Status Flour Mill 20 kg 2 days Order now")
	assert.Contains(t, first.followLink("Next").Text(), "51–61 of 61")
	assert.Contains(t, c.getPage("/stock?page=99").Text(), "51–61 of 61")
	assert.NotContains(t, first.followLink("Order now").Text(), "Azúcar")
	assert.Contains(t, c.getPage("/stock?q=azucar+59").Text(), "1 item, best match first")
	assert.Contains(t, c.getPage("/stock?q=nothing&page=-1").Text(), "No item matches")
}
