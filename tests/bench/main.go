// Command bench measures the servers beside their peers or, with -wide, every
// tool, command and page. It runs on Linux from the root of the checkout, and prints Markdown.
package main

import (
	"context"
	"flag"
	"fmt"
	"log"
	"os"
	"os/signal"
	"path/filepath"
	"regexp"
	"sync"
	"syscall"
	"time"
)

// benchmark is one run: its settings, and where its programs and files are.
type benchmark struct {
	// ctx ends every process that the run started.
	ctx            context.Context
	processes      sync.WaitGroup
	workDirectory  string
	ledgers        map[string]*testLedger
	sequenceNumber int

	baselinePath             string
	cpuTime                  bool
	roundCount               int
	roundDuration            time.Duration
	rows, servers, revisions *regexp.Regexp
}

func main() {
	log.SetFlags(log.Ltime)
	if err := runBenchmark(); err != nil {
		log.Fatal(err)
	}
}

func runBenchmark() (err error) {
	b := &benchmark{ledgers: map[string]*testLedger{}}
	wide := flag.Bool("wide", false, "time every tool, command and page")
	sizes := addPatternFlag("sizes", "with -wide, the ledgers to use, of sample, tenth, year and tenfold")
	flag.StringVar(&b.baselinePath, "baseline", "", "with -wide, also time the commands and pages of this other inventory-mcp `PROGRAM`")
	flag.BoolVar(&b.cpuTime, "cpu", false, "with -wide, report CPU time, which suits a busy machine")
	flag.IntVar(&b.roundCount, "rounds", 7, "take the median of so many rounds")
	flag.DurationVar(&b.roundDuration, "span", 300*time.Millisecond, "how long one server is called in one round")
	b.rows = addPatternFlag("rows", "what to measure, of stdio, http, start, ledger and import. With -wide, any part of a row's name")
	b.servers = addPatternFlag("servers", "the servers to compare")
	b.revisions = addPatternFlag("era", "the protocol revisions to speak")
	if flag.Parse(); flag.NArg() > 0 || b.roundCount < 1 || b.roundDuration <= 0 {
		return fmt.Errorf("bad arguments %q: see -help", os.Args[1:])
	}

	// The directory is on the checkout's disk, as the temporary one may be in memory.
	if err := os.MkdirAll(getCachePath(), 0o700); err != nil {
		return err
	}
	if b.workDirectory, err = os.MkdirTemp(getCachePath(), "run-"); err != nil {
		return err
	}
	var stop context.CancelFunc
	b.ctx, stop = signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer func() {
		stop()
		b.processes.Wait()
		_ = os.RemoveAll(b.workDirectory)
		if cause := recover(); cause != nil {
			err = fmt.Errorf("%v", cause)
		}
	}()

	b.runCommand("go", "build", "-buildvcs=false", "-o", b.workDirectory, "./app/server", "./app/cmd/inventory-mcp")
	fmt.Printf("Measured on %s.\n", describeMachine())
	if *wide {
		b.measureAllInterfaces(sizes)
	} else {
		b.compareWithPeers()
	}
	return nil
}

func addPatternFlag(name, usage string) *regexp.Regexp {
	selected := regexp.MustCompile("")
	flag.TextVar(selected, name, regexp.MustCompile(""), "a `REGEXP` for "+usage)
	return selected
}

// getCachePath returns a path in the directory that peers/install.sh fills.
func getCachePath(path ...string) string {
	return filepath.Join(must(filepath.Abs("tests/bench/.cache")), filepath.Join(path...))
}

// panicOnError ends the run, because one failure invalidates all its results.
func panicOnError(err error) {
	if err != nil {
		panic(err)
	}
}

func must[T any](value T, err error) T {
	panicOnError(err)
	return value
}
