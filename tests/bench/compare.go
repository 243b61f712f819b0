package main

import (
	"fmt"
	"slices"
)

// compareWithPeers measures the servers and their peers, and compares the results with the targets.
func (b *benchmark) compareWithPeers() {
	fmt.Printf("Each figure is the median of %d interleaved rounds.\n", b.roundCount)
	targets := targetTable{table{{"Measure", "Target", "Result", "Verdict"}}}
	details := map[protocolRevision]table{}
	for _, revision := range b.listRevisions() {
		if !slices.ContainsFunc([]string{"stdio", "http", "start"}, b.rows.MatchString) {
			break
		}
		servers := b.listServers(revision)
		if b.rows.MatchString("stdio") {
			b.measureStdio(servers)
		}
		if b.rows.MatchString("http") {
			b.measureHTTP(servers)
		}
		if b.rows.MatchString("start") {
			b.measureStart(servers)
		}
		targets.addPeerComparisons(revision, servers)
		details[revision] = buildServerTable(servers)
	}
	if b.rows.MatchString("ledger") {
		b.measureGrowth(&targets)
	}
	if b.rows.MatchString("import") {
		b.measureImport(&targets)
	}
	targets.printMarkdown("Targets")
	for _, revision := range b.listRevisions() {
		details[revision].printMarkdown("get_stock in protocol " + string(revision))
	}
}

func buildServerTable(servers []*serverUnderTest) table {
	t := table{{
		"Server", ">stdio CPU, µs a call", ">Pipelined, calls/s", ">HTTP, calls/s", ">HTTP CPU, µs a call", ">First answer, ms", ">stdio peak, MB",
	}}
	for _, c := range servers {
		t.addRow(c.name, formatNumber(c.sequential.getMedianCPU()), formatNumber(c.pipelined.getMedianRate()), formatNumber(c.http.getMedianRate()), formatNumber(c.http.getMedianCPU()),
			formatNumber(toMilliseconds(getMedian(c.startTimes))), formatNumber(c.peakMB))
	}
	return t
}

// targetTable is the table of targets.
type targetTable struct{ table }

// ratioTarget bounds a ratio, from above or from below.
type ratioTarget struct {
	atMost, atLeast float64
}

func (g ratioTarget) String() string {
	if g.atMost > 0 {
		return fmt.Sprintf("at most %.2fx", g.atMost)
	}
	return fmt.Sprintf("at least %vx", g.atLeast)
}

func (g ratioTarget) isMetBy(ratio float64) bool {
	return ratio >= g.atLeast && (g.atMost == 0 || ratio <= g.atMost)
}

// addComparison adds a row, unless either side was not measured.
func (s *targetTable) addComparison(measure string, g ratioTarget, baseline string, ownValue, baselineValue float64, unit string) {
	if ownValue > 0 && baselineValue > 0 {
		s.addRow(measure, g.String()+" "+baseline, formatRatio(ownValue, baselineValue, unit), formatVerdict(g.isMetBy(ownValue/baselineValue)))
	}
}

func formatRatio(ownValue, baselineValue float64, unit string) string {
	return fmt.Sprintf("%sx: %s against %s %s", formatNumber(ownValue/baselineValue), formatNumber(ownValue), formatNumber(baselineValue), unit)
}

func formatVerdict(met bool) string {
	if met {
		return "met"
	}
	return "**missed**"
}

// addPeerComparisons compares each of our servers with the best peer, and with FastMCP.
func (s *targetTable) addPeerComparisons(revision protocolRevision, servers []*serverUnderTest) {
	cpu := func(c *serverUnderTest) float64 { return c.sequential.getMedianCPU() }
	pipelined := func(c *serverUnderTest) float64 { return c.pipelined.getMedianRate() }
	overHTTP := func(c *serverUnderTest) float64 { return c.http.getMedianRate() }
	start := func(c *serverUnderTest) float64 { return toMilliseconds(getMedian(c.startTimes)) }
	for _, target := range []struct {
		measure, unit, peerName string // An empty peerName means the best peer.
		of                      func(*serverUnderTest) float64
		goal                    ratioTarget
	}{
		{"stdio CPU", "µs", "", cpu, ratioTarget{atMost: 1 / 1.4}},
		{"Pipelined stdio", "calls/s", "", pipelined, ratioTarget{atLeast: 1.5}},
		{"Pipelined stdio", "calls/s", fastMCP, pipelined, ratioTarget{atLeast: 80}},
		{"Streamable HTTP", "calls/s", "", overHTTP, ratioTarget{atLeast: 1}},
		{"First answer", "ms", fastMCP, start, ratioTarget{atMost: 0.1}},
	} {
		var best *serverUnderTest
		for _, c := range servers {
			if !c.isOwn && c.name != echoServer && (target.peerName == "" || target.peerName == c.name) &&
				(best == nil || target.of(c) < target.of(best) == (target.goal.atMost > 0)) {
				best = c
			}
		}
		for _, c := range servers {
			if c.isOwn && best != nil {
				baseline := target.peerName
				if baseline == "" {
					baseline = "the best peer (" + best.name + ")"
				}
				s.addComparison(fmt.Sprintf("%s, %s, %s", target.measure, c.name, revision), target.goal, baseline, target.of(c), target.of(best), target.unit)
			}
		}
	}
}
