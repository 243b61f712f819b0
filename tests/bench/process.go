package main

import (
	"bufio"
	"bytes"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"syscall"
	"time"
)

// benchmarkToken is the token that our servers require, unless a ledger has its own.
const benchmarkToken = "a-token-that-only-the-benchmarks-use"

func (b *benchmark) newCommand(args ...string) *exec.Cmd {
	cmd := exec.CommandContext(b.ctx, args[0], args[1:]...)
	cmd.Cancel = func() error { return cmd.Process.Signal(syscall.SIGTERM) }
	cmd.WaitDelay = 5 * time.Second
	cmd.Env = slices.DeleteFunc(os.Environ(), func(setting string) bool { return strings.HasPrefix(setting, "INVENTORY_") })
	cmd.Env = append(cmd.Env, "INVENTORY_MCP_TOKEN="+benchmarkToken, "INVENTORY_DB="+filepath.Join(b.workDirectory, "none.db"), "FASTMCP_CHECK_FOR_UPDATES=off")
	return cmd
}

// commandResult is a command that ran to its end.
type commandResult struct {
	elapsed, cpu time.Duration
	peakMB       float64
	// output is the start of what it printed.
	output string
}

// runCommand requires success.
func (b *benchmark) runCommand(args ...string) commandResult {
	var stdout, stderr prefixBuffer
	cmd := b.newCommand(args...)
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	resetOwnPeakMemory()
	startTime := time.Now()
	if err := cmd.Run(); err != nil {
		panic(fmt.Errorf("%s: %w\n%s", cmd, err, stderr))
	}
	state := cmd.ProcessState
	return commandResult{time.Since(startTime), state.UserTime() + state.SystemTime(), getFinalPeakMB(state), string(stdout)}
}

// prefixBuffer keeps the start of a stream.
type prefixBuffer []byte

func (h *prefixBuffer) Write(p []byte) (int, error) {
	*h = append(*h, p[:min(len(p), 64<<10-len(*h))]...)
	return len(p), nil
}

// process is a running server.
type process struct {
	cmd    *exec.Cmd
	in     io.WriteCloser
	out    *os.File
	exited chan struct{}
}

func (b *benchmark) startProcess(cmd *exec.Cmd) *process {
	out, childEnd, err := os.Pipe()
	panicOnError(err)
	defer childEnd.Close()
	p := &process{cmd: cmd, in: must(cmd.StdinPipe()), out: out, exited: make(chan struct{})}
	if cmd.Stdout = childEnd; cmd.Stderr == nil {
		cmd.Stderr = childEnd
	}
	panicOnError(cmd.Start())
	b.processes.Go(func() {
		_ = cmd.Wait() // A server that exits fails its next call.
		close(p.exited)
	})
	return p
}

var loopbackURLPattern = regexp.MustCompile(`http://127\.0\.0\.1:\d+[^\s"]*`)

// startHTTPServer starts a server on a port of its own choosing, and returns the first URL that it prints.
func (b *benchmark) startHTTPServer(args ...string) (*process, string) {
	p := b.startProcess(b.newCommand(args...))
	var printed bytes.Buffer
	for lines := bufio.NewScanner(io.TeeReader(p.out, &printed)); lines.Scan(); {
		if url := loopbackURLPattern.FindString(lines.Text()); url != "" {
			go func() { _, _ = io.Copy(io.Discard, p.out) }()
			return p, url
		}
	}
	panic(fmt.Errorf("%s did not start:\n%s", p.cmd, &printed))
}

func (p *process) stop() {
	_ = p.in.Close()
	_ = p.cmd.Process.Signal(syscall.SIGTERM)
	<-p.exited
	_ = p.out.Close()
}
