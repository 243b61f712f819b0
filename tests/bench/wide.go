package main

import (
	"cmp"
	"fmt"
	"log"
	"path/filepath"
	"regexp"
	"strings"
	"time"
)

// growthLimit is the largest acceptable ratio of time or memory for ten times the items, with a margin for noise.
type growthLimit float64

const (
	singleItemGrowth growthLimit = 3
	allItemsGrowth   growthLimit = 15
	// Growth by less than this is noise.
	noiseThreshold = 10 * time.Millisecond
	// A row gets no further round once it has taken this long.
	rowTimeLimit = 500 * time.Millisecond
)

// measurement is one round of one row: a command's time, or a server's three.
type measurement struct {
	times  []time.Duration
	peakMB float64
}

// resultTable has a row for each operation and a column for each ledger.
type resultTable struct {
	title string
	rows  []*resultRow
}

type resultRow struct {
	name               string
	growthLimit        growthLimit
	measurementsBySize map[string]measurement
}

func (b *benchmark) measureAllInterfaces(sizes *regexp.Regexp) {
	clock := map[bool]string{false: "Elapsed", true: "CPU"}[b.cpuTime]
	fmt.Printf("%s time in ms, as the median of up to %d rounds. Three figures are the first request to a fresh process, "+
		"the same again, and the same after a write.\n", clock, b.roundCount)
	commands, pages := &resultTable{title: "Commands"}, &resultTable{title: "Pages"}
	tables, tools := []*resultTable{commands, pages}, map[protocolRevision]*resultTable{}
	for _, revision := range b.listRevisions() {
		tools[revision] = &resultTable{title: "MCP requests over stdio in protocol " + string(revision)}
		tables = append(tables, tools[revision])
	}
	var names []string
	for _, name := range []string{"sample", "tenth", "year", "tenfold"} {
		if !sizes.MatchString(name) {
			continue
		}
		names = append(names, name)
		s := b.getLedger(name)
		if b.baselinePath != "" {
			baseline := b.createBaselineLedger(s)
			names = append(names, baseline.name)
			b.measurePages(pages, baseline)
			b.measureCommands(commands, baseline)
		}
		b.measurePages(pages, s)
		b.measureCommands(commands, s)
		for _, revision := range b.listRevisions() {
			b.measureTools(tools[revision], s, revision)
		}
	}
	for _, results := range tables {
		results.buildTable(names).printMarkdown(results.title)
	}
}

// baselineRowPattern selects the jobs that grow with the ledger, and that every released version has.
var baselineRowPattern = regexp.MustCompile("^`(/|/stock|import (ITEMS|MOVEMENTS).*|stock|plan|backtest|check|export movements)`$")

// createBaselineLedger imports the files of source with the baseline program, into a ledger of its own.
func (b *benchmark) createBaselineLedger(source *testLedger) *testLedger {
	baseline := source.withPath(source.ledger + ".baseline")
	baseline.name, baseline.program[0], baseline.isBaseline = source.name+" baseline", must(filepath.Abs(b.baselinePath)), true
	b.importFiles(baseline)
	return baseline
}

// measureRow adds the medians of a row's rounds to results.
func (b *benchmark) measureRow(results *resultTable, s *testLedger, name string, limit growthLimit, round func() measurement) {
	if !b.rows.MatchString(results.title+" "+name) || s.isBaseline && !baselineRowPattern.MatchString(name) {
		return
	}
	var measurements []measurement
	for shouldContinue := newTimeLimit(rowTimeLimit); len(measurements) < b.roundCount && shouldContinue(len(measurements)); {
		measurements = append(measurements, round())
	}
	var result measurement
	for i := range measurements[0].times {
		var samples []time.Duration
		for _, t := range measurements {
			samples, result.peakMB = append(samples, t.times[i]), max(result.peakMB, t.peakMB)
		}
		result.times = append(result.times, getMedian(samples))
	}
	log.Printf("%s: %s: %s ms, %s MB", s.name, name, result, formatNumber(result.peakMB))
	results.getRow(name, limit).measurementsBySize[s.name] = result
}

func (results *resultTable) getRow(name string, limit growthLimit) *resultRow {
	for _, row := range results.rows {
		if row.name == name {
			return row
		}
	}
	results.rows = append(results.rows, &resultRow{name, limit, map[string]measurement{}})
	return results.rows[len(results.rows)-1]
}

// timeRequest returns the time that server takes for work.
func (b *benchmark) timeRequest(server *process, work func()) time.Duration {
	before, startTime := server.getCPUTime(), time.Now()
	work()
	return b.selectDuration(time.Since(startTime), server.getCPUTime()-before)
}

func (b *benchmark) selectDuration(elapsed, cpu time.Duration) time.Duration {
	if b.cpuTime {
		return cpu
	}
	return elapsed
}

// timeColdWarmAndAfterWrite times a request to a fresh server, the same again, and the same after a write.
func (b *benchmark) timeColdWarmAndAfterWrite(s *testLedger, server *process, sendRequest func()) measurement {
	const repeats = 5
	first := b.timeRequest(server, sendRequest)
	var again []time.Duration
	for shouldContinue := newTimeLimit(rowTimeLimit); len(again) < repeats && shouldContinue(len(again)); {
		again = append(again, b.timeRequest(server, sendRequest))
	}
	b.recordReceipt(s)
	return measurement{[]time.Duration{first, getMedian(again), b.timeRequest(server, sendRequest)}, server.getPeakMB()}
}

func (t measurement) String() string {
	var figures []string
	for _, d := range t.times {
		figures = append(figures, formatNumber(toMilliseconds(d)))
	}
	return strings.Join(figures, " / ")
}

var sizeTitles = map[string]string{"sample": "Sample", "year": "3,000 items", "tenfold": "30,000 items", "tenth": "300 items"}

func (results *resultTable) buildTable(ledgers []string) table {
	headers := []string{"What"}
	for _, name := range ledgers {
		headers = append(headers, ">"+cmp.Or(sizeTitles[name], "Baseline"))
	}
	t := table{append(headers, ">Peak MB", "Growth")}
	for _, row := range results.rows {
		cells, peaks := []string{row.name}, []string{}
		for _, name := range ledgers {
			result, measured := row.measurementsBySize[name]
			if cells = append(cells, result.String()); measured {
				peaks = append(peaks, fmt.Sprintf("%.0f", result.peakMB))
			}
		}
		t.addRow(append(cells, strings.Join(peaks, " / "), row.describeExcessGrowth())...)
	}
	return t
}

// describeExcessGrowth returns a warning if the row grows by more than its growthLimit.
func (r *resultRow) describeExcessGrowth() string {
	small, large := r.measurementsBySize["year"], r.measurementsBySize["tenfold"]
	for i := range min(len(small.times), len(large.times)) {
		if growth := float64(large.times[i]) / float64(small.times[i]); growth > float64(r.growthLimit) && large.times[i]-small.times[i] > noiseThreshold {
			return fmt.Sprintf("**%.0fx the time**", growth)
		}
	}
	if small.peakMB > 0 && large.peakMB > float64(r.growthLimit)*small.peakMB {
		return fmt.Sprintf("**%.0fx the memory**", large.peakMB/small.peakMB)
	}
	return ""
}
