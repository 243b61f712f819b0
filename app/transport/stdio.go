package transport

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"encoding/json/jsontext"
	"errors"
	"fmt"
	"io"
	"sync"
	"sync/atomic"
	"syscall"
	"time"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"
)

const (
	// slowCallThreshold is the time after which reading continues without waiting for a call.
	slowCallThreshold = 10 * time.Millisecond
	// maxActiveCalls is the number of slow calls at which reading pauses.
	maxActiveCalls = 64
)

// drainTimeout is how long active calls may run after the end of the input. Tests shorten it.
var drainTimeout = 10 * time.Second

// stdioServer handles each line on the goroutine that read it, because a handoff costs
// more than most calls. Responses therefore keep their order, with two exceptions:
// monitorCalls starts a new reader during a slow call, and processBacklog works beside the reader.
type stdioServer struct {
	mcpServer   *server.MCPServer
	writer      *messageWriter
	activeCalls callRegistry
	// protocolVersion is the revision that initialize negotiated, or nil.
	protocolVersion atomic.Pointer[string]

	readerMutex         sync.Mutex
	reader              *bufio.Reader
	isProcessingBacklog atomic.Bool

	semaphore    chan struct{} // holds one element for each active call
	callCount    atomic.Uint64 // the number of calls that the reader has started
	blockingCall atomic.Uint64 // the sequence number of the call that blocks the reader, or 0
	callStarted  chan struct{} // wakes monitorCalls
	readError    chan error    // receives the error that ended the input
}

// ServeStdio serves one client, with one message on each line. At the end of the input it answers what
// it has read, and cancels the calls that still run after drainTimeout. Cancelling ctx cancels them at once.
func ServeStdio(ctx context.Context, mcpServer *server.MCPServer, input io.Reader, output io.Writer) error {
	writer := newMessageWriter(output)
	ctx, cancel := context.WithCancel(mcpServer.WithContext(ctx, writer.notifications))
	defer cancel()
	s := &stdioServer{
		mcpServer:   mcpServer,
		writer:      writer,
		reader:      bufio.NewReaderSize(flushingReader{input, writer}, maxMessageBytes+len("\r\n")),
		semaphore:   make(chan struct{}, maxActiveCalls),
		callStarted: make(chan struct{}, 1),
		readError:   make(chan error, 1),
	}
	go s.readMessages(ctx)
	go s.monitorCalls(ctx)

	done := make(chan error, 1)
	go func() { done <- s.waitForCompletion(ctx, cancel) }()
	select {
	case err := <-done:
		return err
	case <-ctx.Done():
	}
	select {
	case err := <-done:
		return err
	case <-time.After(shutdownTimeout):
		return nil // A blocked call or client must not keep the process alive.
	}
}

// waitForCompletion waits for the end of the input and for the active calls, and then flushes the output.
func (s *stdioServer) waitForCompletion(ctx context.Context, cancelCalls context.CancelFunc) error {
	var err error
	select {
	case err = <-s.readError:
	case <-ctx.Done():
	}
	drainTimer := time.AfterFunc(drainTimeout, cancelCalls)
	for range maxActiveCalls {
		s.semaphore <- struct{}{}
	}
	drainTimer.Stop()
	if err == nil || errors.Is(err, io.EOF) {
		err = s.writer.flushMessages()
	}
	if err != nil && !errors.Is(err, syscall.EPIPE) {
		return fmt.Errorf("stdio: %w", err)
	}
	return nil
}

func (s *stdioServer) readMessages(ctx context.Context) {
	for ctx.Err() == nil {
		s.readerMutex.Lock()
		call, err := s.readCall(ctx)
		if !s.isProcessingBacklog.Load() && s.hasBufferedLines(backlogThreshold) && s.isProcessingBacklog.CompareAndSwap(false, true) {
			go s.processBacklog(ctx)
		}
		s.readerMutex.Unlock()
		if err != nil {
			s.readError <- err
			return
		}
		if call != nil && !s.runInline(ctx, call) {
			return
		}
	}
}

// readCall reads one line, and returns it as a registered call that holds the semaphore.
// It returns nil for an empty line and for a cancellation, which it applies. The caller must hold readerMutex.
func (s *stdioServer) readCall(ctx context.Context) (*activeCall, error) {
	line, err := s.readLine()
	if err != nil || len(line) == 0 {
		return nil, err
	}
	if s.activeCalls.applyCancellation(sessionKey{}, line) {
		dispatchMessage(ctx, s.mcpServer, line)
		return nil, nil
	}
	s.semaphore <- struct{}{}
	call := &activeCall{message: line}
	s.activeCalls.addCall(call)
	return call, nil
}

// readLine returns a copy of the next line. It rejects an oversize line without storing it.
func (s *stdioServer) readLine() ([]byte, error) {
	line, err := s.reader.ReadSlice('\n')
	if len(bytes.TrimRight(line, "\r\n")) > maxMessageBytes || errors.Is(err, bufio.ErrBufferFull) {
		s.writer.writeResponse(newInvalidRequestError(messageTooLarge))
		for errors.Is(err, bufio.ErrBufferFull) {
			_, err = s.reader.ReadSlice('\n')
		}
		return nil, err
	}
	if errors.Is(err, io.EOF) && len(line) > 0 {
		err = nil // The last line needs no line break.
	}
	// PowerShell may start a pipe with a byte order mark.
	return bytes.Clone(bytes.TrimSpace(bytes.TrimPrefix(line, []byte("\ufeff")))), err
}

// runInline handles call, and reports whether this goroutine is still the reader.
func (s *stdioServer) runInline(ctx context.Context, call *activeCall) bool {
	defer func() { <-s.semaphore }()
	sequenceNumber := s.callCount.Add(1)
	s.blockingCall.Store(sequenceNumber)
	select {
	case s.callStarted <- struct{}{}:
	default:
	}

	response := s.runCall(ctx, call)
	isStillReader := s.blockingCall.CompareAndSwap(sequenceNumber, 0)
	s.writer.writeResponse(response)
	if !isStillReader {
		_ = s.writer.flushMessages() // The reader gets the same error.
	}
	return isStillReader
}

// runCall unregisters call and returns its response, which is nil if the client cancelled it.
func (s *stdioServer) runCall(ctx context.Context, call *activeCall) mcp.JSONRPCMessage {
	defer s.activeCalls.removeCall(call)
	if batch := splitBatch(call.message); batch != nil {
		return s.runBatch(ctx, batch)
	}
	response := dispatchMessage(ctx, s.mcpServer, call.message)
	if success, ok := response.(mcp.JSONRPCResponse); ok {
		if result, ok := success.Result.(mcp.InitializeResult); ok {
			s.protocolVersion.Store(new(result.ProtocolVersion))
		}
	}
	if call.isCancelled.Load() {
		return nil
	}
	return response
}

func (s *stdioServer) runBatch(ctx context.Context, batch []jsontext.Value) mcp.JSONRPCMessage {
	protocolVersion := cmp.Or(s.protocolVersion.Load(), new(""))
	if response := checkBatch(batch, *protocolVersion); response != nil {
		return response
	}
	return dispatchBatch(batch, func(message []byte) mcp.JSONRPCMessage {
		s.activeCalls.applyCancellation(sessionKey{}, message)
		call := &activeCall{message: message}
		s.activeCalls.addCall(call)
		return s.runCall(ctx, call)
	})
}

// monitorCalls starts a new reader when a call exceeds slowCallThreshold. It uses no CPU while the server is idle.
func (s *stdioServer) monitorCalls(ctx context.Context) {
	for {
		select {
		case <-ctx.Done():
			return
		case <-s.callStarted:
		}
		sequenceNumber := s.callCount.Load()
		time.Sleep(slowCallThreshold)
		if s.blockingCall.CompareAndSwap(sequenceNumber, 0) {
			go s.readMessages(ctx)
		}
		_ = s.writer.flushMessages() // A long backlog must not delay finished responses.
	}
}

// flushingReader flushes the buffered responses before each read, which may block.
// Pipelined calls therefore share one write, and a single call is not delayed.
type flushingReader struct {
	input  io.Reader
	writer *messageWriter
}

func (r flushingReader) Read(buffer []byte) (int, error) {
	if err := r.writer.flushMessages(); err != nil {
		return 0, err
	}
	return r.input.Read(buffer)
}
