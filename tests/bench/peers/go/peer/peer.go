// Package peer is what the Go peers share. Their arguments are stdio or http,
// the protocol revision, and the inventory.
package peer

import (
	"encoding/json"
	"fmt"
	"log"
	"net"
	"net/http"
	"os"
	"strings"
)

// Query is the arguments of get_stock.
type Query struct {
	Name string `json:"name"`
}

// Stock is its result.
type Stock struct {
	Quantity int `json:"quantity"`
}

// Inventory holds stock under lower-case names.
type Inventory map[string]Stock

// Load reads the inventory that the arguments name.
func Load() Inventory {
	file, err := os.ReadFile(os.Args[3])
	if err != nil {
		log.Fatal(err)
	}
	var products []struct {
		Query
		Stock
	}
	if err := json.Unmarshal(file, &products); err != nil {
		log.Fatal(err)
	}
	inventory := Inventory{}
	for _, product := range products {
		inventory[strings.ToLower(product.Name)] = product.Stock
	}
	return inventory
}

// Find looks a product up.
func (inventory Inventory) Find(query Query) (Stock, error) {
	stock, found := inventory[strings.ToLower(strings.TrimSpace(query.Name))]
	if !found {
		return stock, fmt.Errorf("product not found: %s", query.Name)
	}
	return stock, nil
}

// Listen serves on a free port, which it prints.
func Listen(handler http.Handler) error {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return err
	}
	fmt.Fprintf(os.Stderr, "http://%s/mcp\n", listener.Addr())
	return http.Serve(listener, handler)
}
