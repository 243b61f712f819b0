// Package data holds the samples, built into the programs so that they run from any directory.
package data

import _ "embed"

// Inventory is the classroom's sample, a JSON array of products.
//
//go:embed inventory.json
var Inventory []byte
