// Package services finds products by name. It does not depend on MCP.
package services

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"inventory-mcp/app/jsonfile"
	"inventory-mcp/app/schemas"
)

// Inventory maps the result of FoldName to the product.
type Inventory map[string]schemas.Product

// Find returns the product with this name, in any letter case and spacing.
func (inventory Inventory) Find(name string) (schemas.Product, error) {
	key := FoldName(name)
	if key == "" {
		return schemas.Product{}, schemas.ToolError("Product name must not be empty")
	}
	product, found := inventory[key]
	if !found {
		return schemas.Product{}, schemas.NewProductNotFound(strings.TrimSpace(name))
	}
	return product, nil
}

// List returns every product, sorted by name.
func (inventory Inventory) List() (products []schemas.Product, _ error) {
	for _, key := range slices.Sorted(maps.Keys(inventory)) {
		products = append(products, inventory[key])
	}
	return products, nil
}

// ParseInventory reads a JSON array of products. One invalid record fails the whole file.
func ParseInventory(content []byte) (Inventory, error) {
	records, err := jsonfile.SplitArray(content)
	if err != nil {
		return nil, err
	}
	inventory := make(Inventory, len(records))
	for index, record := range records {
		product, err := schemas.ParseProduct(record)
		key := FoldName(product.Name)
		if existing, isDuplicate := inventory[key]; isDuplicate && err == nil {
			err = fmt.Errorf(`"name" is a duplicate of %q`, existing.Name)
		}
		if err != nil && product.Name == "" {
			return nil, fmt.Errorf("record %d: %w", index+1, err)
		} else if err != nil {
			return nil, fmt.Errorf("record %d (%.60q): %w", index+1, product.Name, err)
		}
		inventory[key] = product
	}
	return inventory, nil
}
