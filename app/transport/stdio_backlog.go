package transport

import (
	"bytes"
	"context"
)

// backlogThreshold is the number of buffered lines at which a second goroutine pays off.
const backlogThreshold = 16

// hasBufferedLines reports whether lineCount complete lines are in the read buffer. The caller must hold readerMutex.
func (s *stdioServer) hasBufferedLines(lineCount int) bool {
	const maxLookahead = 8 << 10
	buffered, _ := s.reader.Peek(min(s.reader.Buffered(), maxLookahead))
	return bytes.Count(buffered, []byte("\n")) >= lineCount
}

// processBacklog handles buffered lines concurrently with the reader, until there are none.
func (s *stdioServer) processBacklog(ctx context.Context) {
	defer s.isProcessingBacklog.Store(false)
	for ctx.Err() == nil {
		call, found := s.readBufferedCall(ctx)
		if !found {
			return
		}
		if call != nil {
			s.writer.writeResponse(s.runCall(ctx, call))
			<-s.semaphore
		}
	}
}

// readBufferedCall is readCall for a line that is already buffered. It reports false if there is none.
func (s *stdioServer) readBufferedCall(ctx context.Context) (call *activeCall, found bool) {
	if !s.readerMutex.TryLock() {
		_ = s.writer.flushMessages() // The reader may be blocked on a client that waits for the last response.
		s.readerMutex.Lock()
	}
	defer s.readerMutex.Unlock()
	if !s.hasBufferedLines(1) {
		_ = s.writer.flushMessages() // The reader gets the same error.
		return nil, false
	}
	call, _ = s.readCall(ctx) // Reading a buffered line cannot fail.
	return call, true
}
