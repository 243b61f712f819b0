package main

import (
	"log"
	"time"
)

// flushDelay lets deferred work, such as writing its call log, count in a server's CPU time.
const flushDelay = 600 * time.Millisecond

// series holds a sample from each round.
type series struct{ cpuMicros, perSecond []float64 }

func (s series) getMedianCPU() float64 { return getMedian(s.cpuMicros) }

func (s series) getMedianRate() float64 { return getMedian(s.perSecond) }

// serverTask is one server's part in a round. Its work returns the number of calls made.
type serverTask struct {
	server  *process
	samples *series
	work    func() int
}

// runInterleaved runs every task in each round, so that other load on the machine affects all servers equally.
func (b *benchmark) runInterleaved(tasks []serverTask) {
	for round := range b.roundCount {
		before, calls := make([]time.Duration, len(tasks)), make([]float64, len(tasks))
		for offset := range tasks {
			i := (offset + round) % len(tasks)
			before[i] = tasks[i].server.getCPUTime()
			startTime := time.Now()
			calls[i] = float64(tasks[i].work())
			tasks[i].samples.perSecond = append(tasks[i].samples.perSecond, calls[i]/time.Since(startTime).Seconds())
		}
		time.Sleep(flushDelay)
		for i, t := range tasks {
			t.samples.cpuMicros = append(t.samples.cpuMicros, toMicroseconds(t.server.getCPUTime()-before[i])/calls[i])
		}
	}
}

func (b *benchmark) measureStdio(servers []*serverUnderTest) {
	log.Print("calling over stdio")
	var sequential, pipelined []serverTask
	for _, c := range servers {
		client, calls := b.connectStdio(c.revision, c.command("stdio")...), newWorkload(c.revision, c.products)
		defer client.stop()
		client.runWorkload(calls, pipelineDepth, newTimeLimit(c.warmUp))
		client.runWorkload(calls, 1, newTimeLimit(c.warmUp/2))
		sequential = append(sequential, serverTask{client.process, &c.sequential, func() int { return client.runWorkload(calls, 1, newTimeLimit(b.roundDuration)) }})
		pipelined = append(pipelined, serverTask{client.process, &c.pipelined, func() int { return client.runWorkload(calls, pipelineDepth, newTimeLimit(b.roundDuration)) }})
	}
	time.Sleep(flushDelay)
	b.runInterleaved(sequential)
	b.runInterleaved(pipelined)
	for i, c := range servers {
		c.peakMB = pipelined[i].server.getPeakMB()
	}
}

func (b *benchmark) measureHTTP(servers []*serverUnderTest) {
	log.Print("calling over HTTP")
	var tasks []serverTask
	for _, c := range servers {
		server, url := b.startHTTPServer(c.command("http")...)
		defer server.stop()
		clients, calls := dialClients(c.revision, url, c.token), newWorkload(c.revision, c.products)
		defer clients.closeConnections()
		clients.runWorkload(calls, c.warmUp)
		tasks = append(tasks, serverTask{server, &c.http, func() int { return clients.runWorkload(calls, b.roundDuration) }})
	}
	time.Sleep(flushDelay)
	b.runInterleaved(tasks)
}

// measureStart runs from the launch, through any handshake, to the first checked answer.
func (b *benchmark) measureStart(servers []*serverUnderTest) {
	log.Print("starting each server")
	for range b.roundCount {
		for _, c := range servers {
			calls, startTime := newWorkload(c.revision, c.products[:2]), time.Now()
			client := b.connectStdio(c.revision, c.command("stdio")...)
			client.runWorkload(calls, 1, newCountLimit(1))
			c.startTimes = append(c.startTimes, time.Since(startTime))
			client.stop()
		}
	}
}
