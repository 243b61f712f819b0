package main

import (
	"fmt"
	"log"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"
)

// measureGrowth compares get_stock at a million movements with a thousand, and with a SQL sum.
func (b *benchmark) measureGrowth(targets *targetTable) {
	ledgers := []*testLedger{b.getLedger("thousand"), b.getLedger("million")}
	log.Print("calling the small and the large ledger")
	var repeated, afterWrite [2]series
	var repeating, writing []serverTask
	for i, s := range ledgers {
		client, calls := b.connectStdio(legacyRevision, s.buildCommand("serve")...), newWorkload(legacyRevision, s.products)
		defer client.stop()
		client.runWorkload(calls, 1, newTimeLimit(b.roundDuration))
		repeating = append(repeating, serverTask{client.process, &repeated[i], func() int { return client.runWorkload(calls, 1, newTimeLimit(b.roundDuration)) }})
		// The server caches an answer until the next write. Here no product is asked about twice between writes.
		writing = append(writing, serverTask{client.process, &afterWrite[i], func() (callCount int) {
			for shouldContinue := newTimeLimit(b.roundDuration); shouldContinue(callCount); {
				b.recordReceipt(s)
				callCount += client.runWorkload(calls, 1, newCountLimit(len(ledgers[0].products)))
			}
			return callCount
		}})
	}
	time.Sleep(flushDelay)
	b.runInterleaved(repeating)
	b.runInterleaved(writing)

	const measure, flat = "Ledger get_stock at a million movements, ", "its CPU at a thousand"
	targets.addComparison(measure+"asked again", ratioTarget{atMost: 1.5}, flat, repeated[1].getMedianCPU(), repeated[0].getMedianCPU(), "µs")
	targets.addComparison(measure+"first after a write", ratioTarget{atMost: 1.5}, flat, afterWrite[1].getMedianCPU(), afterWrite[0].getMedianCPU(), "µs")
	plain := filepath.Join(b.workDirectory, "summed.db")
	b.importWithSQLite(ledgers[1], plain)
	scan, indexed := b.timeSumQuery(ledgers[1], plain, "NOT INDEXED", 5), b.timeSumQuery(ledgers[1], plain, "", 500)
	targets.addComparison("Summing the table, against get_stock asked again", ratioTarget{atLeast: 500}, "the CPU", scan, repeated[1].getMedianCPU(), "µs")
	targets.addComparison("Summing the table, against get_stock after a write", ratioTarget{atLeast: 500}, "the CPU", scan, afterWrite[1].getMedianCPU(), "µs")
	targets.addRow("Summing one item's rows by an index, against the same", "none", formatRatio(indexed, afterWrite[1].getMedianCPU(), "µs"), "")
}

func (b *benchmark) runSQLite(database string, commands ...string) commandResult {
	return b.runCommand(slices.Concat([]string{getCachePath("conda/bin/sqlite3"), "-bail", database}, commands)...)
}

func (b *benchmark) importWithSQLite(s *testLedger, database string) commandResult {
	return b.runSQLite(database,
		"CREATE TABLE movements (date TEXT, sku TEXT, kind TEXT, quantity REAL); CREATE INDEX in_order ON movements (sku, date)",
		fmt.Sprintf(".import --csv --skip 1 %q movements", s.movements))
}

// timeSumQuery is the CPU, in µs, that sqlite3 needs to add up one item's stock.
func (b *benchmark) timeSumQuery(s *testLedger, database, hint string, items int) float64 {
	var queries []string
	for i := range items {
		queries = append(queries, fmt.Sprintf("SELECT sum(iif(kind = 'use', -quantity, quantity)) FROM movements %s WHERE sku = '%s'", hint, formatSKU(i+1)))
	}
	var samples []time.Duration
	for range b.roundCount {
		summed := b.runSQLite(database, queries...)
		sums := strings.Fields(summed.output)
		for i, expected := range s.products[:items] {
			if math.Abs(must(strconv.ParseFloat(sums[i], 64))-expected.Quantity) > 1e-6 {
				panic(fmt.Errorf("sqlite3 gives %s a stock of %s", expected.Name, sums[i]))
			}
		}
		samples = append(samples, summed.cpu-b.runSQLite(database, "SELECT 1").cpu)
	}
	return toMicroseconds(getMedian(samples)) / float64(items)
}

func (b *benchmark) measureImport(targets *targetTable) {
	source := b.getLedger("million")
	log.Printf("importing %d movements", source.rowCount)
	var ownValue, baselineValue []time.Duration
	var peakMB float64
	for range min(b.roundCount, 3) {
		directory := must(os.MkdirTemp(b.workDirectory, "import-"))
		s := source.withPath(filepath.Join(directory, "ledger.db"))
		b.importFiles(s)
		ownValue, peakMB = append(ownValue, s.importResult.elapsed), max(peakMB, s.importResult.peakMB)
		baselineValue = append(baselineValue, b.importWithSQLite(s, filepath.Join(directory, "plain.db")).elapsed)

		client := b.connectStdio(legacyRevision, s.buildCommand("serve")...)
		client.runWorkload(newWorkload(legacyRevision, s.products), pipelineDepth, newCountLimit(len(s.products)))
		client.stop()
		panicOnError(os.RemoveAll(directory))
	}
	const measure, limitMB = "Import of a million movements", 300
	targets.addComparison(measure, ratioTarget{atMost: 4}, "sqlite3 .import into an indexed table", getMedian(ownValue).Seconds(), getMedian(baselineValue).Seconds(), "s")
	targets.addRow(measure+", peak memory", fmt.Sprintf("under %d MB", limitMB), formatNumber(peakMB)+" MB", formatVerdict(peakMB < limitMB))
}
