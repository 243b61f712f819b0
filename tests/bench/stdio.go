package main

import (
	"bufio"
	"fmt"
	"os"
	"time"
)

const (
	// pipelineDepth stays under the 100 calls in flight at which plain mcp-go refuses.
	pipelineDepth = 64
	replyTimeout  = 3 * time.Minute
)

// stdioClient talks to a server that it started.
type stdioClient struct {
	*process
	replies     *bufio.Reader
	writeBuffer []byte
	lastID      int
}

func (b *benchmark) connectStdio(revision protocolRevision, args ...string) *stdioClient {
	cmd := b.newCommand(args...)
	cmd.Stderr = os.Stderr
	c := &stdioClient{process: b.startProcess(cmd)}
	c.replies = bufio.NewReaderSize(c.out, 64<<10)
	if revision == legacyRevision {
		c.sendRequest(initializeRequest)
		c.writeBuffer = []byte(initializedNotification + "\n")
	}
	return c
}

func (c *stdioClient) flushRequests() {
	must(c.in.Write(c.writeBuffer))
	c.writeBuffer = c.writeBuffer[:0]
}

func (c *stdioClient) readReply() []byte {
	reply, err := c.replies.ReadBytes('\n')
	if err != nil {
		panic(fmt.Errorf("%s gave no reply: %w", c.cmd, err))
	}
	return reply
}

func (c *stdioClient) sendRequest(r request) []byte {
	c.lastID++
	c.writeBuffer = append(r.appendTo(c.writeBuffer, c.lastID), '\n')
	panicOnError(c.out.SetReadDeadline(time.Now().Add(replyTimeout)))
	c.flushRequests()
	return c.readReply()
}

// runWorkload keeps depth calls in flight for as long as shouldContinue allows, and returns how many were answered.
func (c *stdioClient) runWorkload(calls workload, depth int, shouldContinue func(sent int) bool) (sent int) {
	panicOnError(c.out.SetReadDeadline(time.Now().Add(replyTimeout)))
	waiting := make(map[int]bool, depth)
	for {
		for len(waiting) < depth && shouldContinue(sent) {
			sent++
			c.lastID++
			waiting[c.lastID] = true
			c.writeBuffer = append(calls.appendRequest(c.writeBuffer, c.lastID), '\n')
		}
		if len(waiting) == 0 {
			return sent
		}
		// Half a window at a time keeps the server busy while its replies are checked.
		if len(c.writeBuffer) > 0 && (c.replies.Buffered() == 0 || sent%max(depth/2, 1) == 0) {
			c.flushRequests()
		}
		id := must(calls.verifyReply(c.readReply()))
		if !waiting[id] {
			panic(fmt.Errorf("%s answered request %d, which was not waiting", c.cmd, id))
		}
		delete(waiting, id)
	}
}

func newTimeLimit(span time.Duration) func(int) bool {
	end := time.Now().Add(span)
	return func(sent int) bool { return sent == 0 || time.Now().Before(end) }
}

func newCountLimit(calls int) func(int) bool { return func(sent int) bool { return sent < calls } }

// stop ends the input first, as a host does.
func (c *stdioClient) stop() {
	_ = c.in.Close()
	select {
	case <-c.exited:
	case <-time.After(time.Second):
	}
	c.process.stop()
}
