package data

import _ "embed"

// BakeryItems is the catalogue of Trigo Lento, a simulated bakery, as CSV.
// It has no quantities: stock follows from BakeryMovements.
//
//go:embed bakery_items.csv
var BakeryItems []byte

// BakeryMovements is the bakery's journal, from 2026-02-09 to 2026-04-03, as CSV.
//
//go:embed bakery_movements.csv
var BakeryMovements []byte

// FlourDemandByBatch is the flour that the bakery needed for each of its four daily batches, as CSV.
//
//go:embed flour_demand_by_batch.csv
var FlourDemandByBatch []byte

// BakeryEnglishNames maps the SKU of each item to the English names that also find it.
var BakeryEnglishNames = map[string][]string{
	"H25": {"flour", "bread flour"}, "M10": {"butter"}, "AZ50": {"sugar"}, "CP25": {"cake box", "cake boxes"},
}
