package transport

import (
	"context"
	"net/http"
	"sync"
	"time"
)

const (
	tokenCheckInterval = 500 * time.Millisecond
	// keepAliveInterval is below the idle timeout of proxies, which is 60 s in nginx.
	keepAliveInterval = 15 * time.Second
	eventWriteTimeout = 30 * time.Second
)

// eventStream writes an event only while the token is valid. A failed write closes the stream.
type eventStream struct {
	http.ResponseWriter
	checkToken func() error
	cancel     context.CancelFunc

	mutex     sync.Mutex
	hasHeader bool
}

func (s *eventStream) Write(event []byte) (n int, err error) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	defer func() {
		if err != nil {
			s.cancel()
		}
	}()
	if !s.hasHeader {
		s.hasHeader = true
		s.Header().Del("Access-Control-Allow-Origin") // mcp-go sets a wildcard.
		s.Header().Set("X-Accel-Buffering", "no")     // nginx would buffer the events.
	}
	if err := s.checkToken(); err != nil {
		return 0, err
	}
	controller := http.NewResponseController(s.ResponseWriter)
	if err := controller.SetWriteDeadline(time.Now().Add(eventWriteTimeout)); err != nil {
		return 0, err
	}
	if n, err = s.ResponseWriter.Write(event); err != nil {
		return n, err
	}
	return n, controller.Flush()
}

// Flush does nothing, because Write flushes. mcp-go streams only to an http.Flusher.
func (*eventStream) Flush() {}

// monitorConnection sends keep-alive comments, and closes the stream when its token is revoked or serverContext is cancelled.
func (s *eventStream) monitorConnection(ctx, serverContext context.Context) {
	defer s.cancel()
	tokenTicks, keepAliveTicks := time.Tick(tokenCheckInterval), time.Tick(keepAliveInterval)
	for {
		select {
		case <-ctx.Done():
			return
		case <-serverContext.Done():
			return
		case <-keepAliveTicks:
			_, _ = s.Write([]byte(": keep-alive\n\n")) // A failure cancels ctx.
		case <-tokenTicks:
			if s.checkToken() != nil {
				return
			}
		}
	}
}
