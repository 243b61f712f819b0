// Package tools offers the inventory to a model, as MCP tools.
package tools

import (
	"context"

	"github.com/mark3labs/mcp-go/server"

	"inventory-mcp/app/schemas"
)

// Finder looks a product up by name.
type Finder interface {
	Find(name string) (schemas.Product, error)
}

// Inventory is a Finder that can also list its products, sorted by name.
type Inventory interface {
	Finder
	List() ([]schemas.Product, error)
}

// byName holds the arguments of both tools. Its tags become the input schema that a model reads.
type byName struct {
	Name string `json:"name" label:"Product name" description:"The product's name, in any letter case. Not empty, and at most 200 characters."`
}

// GetProduct is the tool that returns every field of a product.
func GetProduct(inventory Finder) server.ServerTool {
	return Reading(Spec{
		Name:        "get_product",
		Title:       "Get product",
		Description: "Use this tool to retrieve the complete data of a product by name, including its price and stock quantity.",
	}, func(_ context.Context, in byName) (schemas.Product, error) {
		return inventory.Find(in.Name)
	})
}

// GetStock is the tool that returns only a product's quantity.
func GetStock(inventory Finder) server.ServerTool {
	return Reading(Spec{
		Name:        "get_stock",
		Title:       "Get stock",
		Description: "Use this tool to retrieve only the current stock quantity of a product by name.",
	}, func(_ context.Context, in byName) (schemas.Stock, error) {
		product, err := inventory.Find(in.Name)
		return schemas.Stock{Quantity: product.Quantity}, err
	})
}
