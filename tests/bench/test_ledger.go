package main

import (
	"bufio"
	"encoding/json"
	"fmt"
	"log"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"time"
)

// testLedger is a ledger that the program imported from two CSV files.
type testLedger struct {
	name, ledger, items, movements string
	// program is the start of every command on this ledger.
	program    []string
	isBaseline bool
	today      time.Time
	// products have the stock that the files add up to. The driver's writes go to writtenSKU, which is not among them.
	products             []expectedStock
	writtenSKU, supplier string
	rowCount             int
	importResult         commandResult
}

func (s *testLedger) buildCommand(args ...string) []string { return slices.Concat(s.program, args) }

// withPath returns the same data with another ledger file.
func (s *testLedger) withPath(ledger string) *testLedger {
	other := *s
	other.ledger, other.program = ledger, slices.Clone(s.program)
	other.program[slices.Index(s.program, s.ledger)] = ledger
	return &other
}

// The ledgers, by name. A week has eight movements for each item.
var ledgerSizes = map[string]struct{ items, days int }{
	"thousand": {25, 35},
	"million":  {2400, 365},
	"year":     {3000, 365},
	"tenth":    {300, 365},
	"tenfold":  {30000, 365},
}

// testLedger makes a ledger on first use.
func (b *benchmark) getLedger(name string) *testLedger {
	if s := b.ledgers[name]; s != nil {
		return s
	}
	log.Printf("making the %s ledger", name)
	stem := filepath.Join(b.workDirectory, name)
	s := &testLedger{name: name, ledger: stem + ".db", items: stem + "-items.csv", movements: stem + "-movements.csv", today: time.Now()}
	s.program = []string{filepath.Join(b.workDirectory, "inventory-mcp"), "--db", s.ledger}
	if name == "sample" {
		s.items, s.movements, s.today = "data/bakery_items.csv", "data/bakery_movements.csv", time.Date(2026, 4, 3, 0, 0, 0, 0, time.Local)
		s.program = append(s.program, "--today", s.formatDate(0))
		s.writtenSKU, s.supplier = "H25", "Abastos del Centro" // The driver restocks the flour, so the mill would have no order.
	} else {
		s.generateFiles(ledgerSizes[name].items, ledgerSizes[name].days)
	}
	b.importFiles(s)
	b.ledgers[name] = s
	return s
}

func (b *benchmark) importFiles(s *testLedger) {
	b.runCommand(s.buildCommand("import", s.items)...)
	s.importResult = b.runCommand(s.buildCommand("import", s.movements)...)
}

func (s *testLedger) formatDate(fromToday int) string {
	return s.today.AddDate(0, 0, fromToday).Format(time.DateOnly)
}

// recordReceipt changes the ledger from another process, as its owner would.
func (b *benchmark) recordReceipt(s *testLedger) {
	b.runCommand(s.buildCommand("record", "receipt", s.writtenSKU, "1")...)
}

func (b *benchmark) newToken(s *testLedger, name string) string {
	var created struct{ Token string }
	panicOnError(json.Unmarshal([]byte(b.runCommand(s.buildCommand("token", "create", name, "--json")...).output), &created))
	return created.Token
}

var (
	goods  = []string{"Flour", "Sugar", "Butter", "Yeast", "Almonds", "Cocoa", "Raisins", "Honey", "Cream", "Café", "Salt", "Oats", "Paper bags"}
	grades = []string{"fine", "coarse", "organic", "dark", "light", "premium", "bulk"}
)

func formatSKU(item int) string { return "SKU" + strconv.Itoa(item) }

func formatName(item int) string {
	return fmt.Sprintf("%s %s %d", goods[item%len(goods)], grades[item%len(grades)], item)
}

// generateFiles writes a seeded history that ends yesterday. Each item is used daily and restocked weekly.
func (s *testLedger) generateFiles(items, days int) {
	writeFile(s.items, func(w *bufio.Writer) {
		fmt.Fprintln(w, "sku,name,unit,cost,supplier,pack_name,pack_size,lead_time_days,usual_order_packs")
		for i := range items {
			fmt.Fprintf(w, "%s,%s,kg,%d.50,Supplier %d,sack,10,%d,4\n", formatSKU(i), formatName(i), 1+i%40, i%20, 1+i%5)
		}
	})
	random := rand.New(rand.NewPCG(uint64(items), uint64(days)))
	hundredths := make([]int, items)
	writeFile(s.movements, func(w *bufio.Writer) {
		fmt.Fprintln(w, "date,sku,kind,quantity")
		for day := range days {
			date := s.formatDate(day - days)
			for i := range items {
				move := func(kind string, amount, sign int) {
					fmt.Fprintf(w, "%s,SKU%d,%s,%d.%02d\n", date, i, kind, amount/100, amount%100)
					hundredths[i] += sign * amount
					s.rowCount++
				}
				most := 100 * (2 + i%9)
				if day == 0 || (day+i)%7 == 0 {
					move("receipt", 7*most-hundredths[i], 1)
				}
				move("use", 1+random.IntN(most), -1)
			}
		}
	})
	s.writtenSKU, s.supplier = formatSKU(0), "Supplier 4"
	for i := 1; i < items; i++ {
		s.products = append(s.products, expectedStock{formatName(i), float64(hundredths[i]) / 100})
	}
}

func writeFile(path string, fill func(*bufio.Writer)) {
	file := must(os.Create(path))
	w := bufio.NewWriter(file)
	fill(w)
	panicOnError(w.Flush())
	panicOnError(file.Close())
}
