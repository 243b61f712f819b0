package harness

import (
	"os/exec"
	"regexp"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const (
	// Timeout bounds a wait for something that should happen at once. It only keeps a broken test from hanging.
	Timeout    = time.Minute
	raceReport = "WARNING: DATA RACE"
)

// Process is a running program. It is stopped when the test ends.
type Process struct {
	// URL is set by Listen, and has no path: http://127.0.0.1:PORT.
	URL string
	Cmd *exec.Cmd

	t      testing.TB
	log    outputBuffer
	exited chan struct{}
}

// Start starts the command and collects what it prints.
func (c Command) Start(t testing.TB) *Process {
	t.Helper()
	p := &Process{Cmd: c.PrepareProcess(t), t: t, exited: make(chan struct{})}
	p.Cmd.Stdout, p.Cmd.Stderr = &p.log, &p.log
	require.NoError(t, p.Cmd.Start())
	go func() {
		_ = p.Cmd.Wait() // Stop reports the exit code
		close(p.exited)
	}()
	t.Cleanup(func() {
		p.Stop()
		p.log.checkOutput(t)
	})
	return p
}

// Listen starts a server on a free port, with transport SSE or HTTP, and waits for its address.
func (c Command) Listen(t testing.TB, transport string) *Process {
	t.Helper()
	p := c.With("--transport", transport, "--addr", "127.0.0.1:0").Start(t)
	p.URL = p.WaitFor(`listening.*?(http://[0-9.:]+)`)
	return p
}

// WaitFor waits until the output matches, and returns the pattern's last group, or else the whole match.
func (p *Process) WaitFor(pattern string) string {
	p.t.Helper()
	expected, deadline := regexp.MustCompile(pattern), time.After(Timeout)
	for isFinished := false; ; {
		if match := expected.FindStringSubmatch(p.GetLog()); match != nil {
			return match[len(match)-1]
		}
		require.False(p.t, isFinished, "the process never printed %s", pattern)
		select {
		case <-p.exited:
			isFinished = true
		case <-deadline:
			isFinished = true
		case <-time.After(2 * time.Millisecond):
		}
	}
}

// GetLog is all that the process has printed, on both streams.
func (p *Process) GetLog() string { return p.log.String() }

// Stop sends SIGTERM and returns the exit code. Windows has no such signal, so there it kills.
func (p *Process) Stop() int {
	p.t.Helper()
	if p.Cmd.Process.Signal(syscall.SIGTERM) != nil {
		_ = p.Cmd.Process.Kill()
	}
	select {
	case <-p.exited:
	case <-time.After(Timeout):
		require.Fail(p.t, "the process ignored SIGTERM")
	}
	return p.Cmd.ProcessState.ExitCode()
}

// outputBuffer is a process's output, safe to read while it grows.
type outputBuffer struct {
	mutex sync.Mutex
	text  strings.Builder
}

func (b *outputBuffer) Write(p []byte) (int, error) {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	return b.text.Write(p)
}

func (b *outputBuffer) String() string {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	return b.text.String()
}

func (b *outputBuffer) checkOutput(t testing.TB) {
	assert.NotContains(t, b.String(), raceReport)
	if t.Failed() && b.String() != "" {
		t.Logf("the process printed:\n%s", b)
	}
}
