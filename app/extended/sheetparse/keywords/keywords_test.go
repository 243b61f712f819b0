package keywords_test

import (
	"slices"
	"strings"
	"testing"
	"unicode"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"inventory-mcp/app/extended/domain"
	"inventory-mcp/app/extended/sheetparse/keywords"
)

var (
	stockHeaders = []string{"Stock", "unitsInStock", "QUANTIDADE EM ESTOQUE", "Quantité", "In stock [Main]", "Current Quantity High St", "qty_kg", "在庫数", "Stock (kg)"}
	otherHeaders = []string{
		"In stock?", "stock_minimo", "quantityPerUnit", "Stock value", "Stock (min)", "On hand (new)", "Low stock [Main]", "Optimal stock [Main]", "unitsOnOrder",
		"Quantity of included item", "Available for sale [Main]", "New Quantity Main", "Forecasted Quantity", "Par Stock", "Stock In", "Variant Inventory Policy", "",
	}
)

func isStock(header string) bool {
	return slices.ContainsFunc(keywords.MatchHeader(header), func(c keywords.Candidate) bool { return c.Field == domain.FieldQuantity && c.InItems })
}

func TestSimilarHeadersDoNotMatchTheStock(t *testing.T) {
	for _, header := range stockHeaders {
		assert.True(t, isStock(header), header)
	}
	for _, header := range otherHeaders {
		assert.False(t, isStock(header), header)
	}
}

func TestAWordWithTwoDirectionsHasNoKind(t *testing.T) {
	for _, word := range []string{"transfer", "devolución", "stock"} {
		assert.Zero(t, keywords.MatchKind(word, false), word)
	}
}

func FuzzHeader(f *testing.F) {
	for _, header := range slices.Concat(stockHeaders, otherHeaders) {
		f.Add(header)
	}
	f.Fuzz(func(t *testing.T, header string) {
		candidates := keywords.MatchHeader(header)
		if len(header) > 100 || strings.ContainsFunc(header, func(r rune) bool { return r > unicode.MaxASCII }) {
			return
		}
		require.Equal(t, candidates, keywords.MatchHeader("  "+strings.ReplaceAll(header, " ", "  ")+"\t"))
		require.Equal(t, keywords.Normalize(header), keywords.Normalize(strings.ToUpper(header)))
		require.False(t, isStock(header+"?"))
	})
}

func TestHeadersIndicateAKind(t *testing.T) {
	for headers, expected := range map[string]domain.Kind{
		"Item,Qty,Net sales":                      domain.KindUse,
		"Producto,Cantidad vendida":               domain.KindUse,
		"Delivery date,Item,Quantity":             domain.KindReceipt,
		"Date,Item,Qty received,Qty sold":         0,
		"date,item,quantity":                      0,
		"Name,Qty,Sales Price,Sold by weight,Tax": 0,
	} {
		assert.Equal(t, expected, keywords.DetectKind(strings.Split(headers, ",")), headers)
	}
}
