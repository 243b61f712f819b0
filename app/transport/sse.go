package transport

import (
	"bytes"
	"context"
	"crypto/rand"
	"fmt"
	"io"
	"net/http"
	"sync"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"

	"inventory-mcp/app/httpserver"
)

// maxStreamsPerPrincipal keeps one client from exhausting the process's file descriptors.
const maxStreamsPerPrincipal = 1000

// sseEndpoint binds each of mcp-go's SSE sessions to the principal that opened it.
type sseEndpoint struct {
	serverContext context.Context
	authenticate  Authenticator
	mcpServer     *server.MCPServer
	library       *server.SSEServer

	mutex        sync.Mutex
	sessions     map[sessionKey]bool
	streamCounts map[Principal]int
}

type sessionIDKey struct{}

func newSSEEndpoint(serverContext context.Context, mcpServer *server.MCPServer, prefix string, authenticate Authenticator) *sseEndpoint {
	// Without a base URL the message endpoint is a path, which works both directly and through a proxy.
	library := server.NewSSEServer(mcpServer,
		server.WithStaticBasePath(prefix),
		server.WithSSEDisableLocalhostProtection(true), // httpserver checks Host on every interface.
		server.WithSessionIDGenerator(func(ctx context.Context, _ *http.Request) (string, error) {
			id, _ := ctx.Value(sessionIDKey{}).(string)
			return id, nil
		}),
	)
	return &sseEndpoint{
		serverContext: serverContext, authenticate: authenticate, mcpServer: mcpServer, library: library,
		sessions: map[sessionKey]bool{}, streamCounts: map[Principal]int{},
	}
}

func (e *sseEndpoint) handleStream(w http.ResponseWriter, r *request) {
	session := sessionKey{r.principal, rand.Text()}
	if !e.openSession(session) {
		w.Header().Set("Retry-After", "1")
		httpserver.RejectRequest(w, http.StatusTooManyRequests, fmt.Sprintf("Over the limit of %d open streams", maxStreamsPerPrincipal))
		return
	}
	defer e.closeSession(session)

	ctx, cancel := context.WithCancel(context.WithValue(r.Context(), sessionIDKey{}, session.id))
	stream := &eventStream{ResponseWriter: w, checkToken: func() error { return e.authenticate.revalidateToken(r) }, cancel: cancel}
	var monitor sync.WaitGroup
	monitor.Go(func() { stream.monitorConnection(ctx, e.serverContext) })
	defer monitor.Wait()
	defer cancel()
	e.library.SSEHandler().ServeHTTP(stream, r.WithContext(ctx))
}

func (e *sseEndpoint) handleMessage(w http.ResponseWriter, r *request) {
	session := sessionKey{r.principal, r.URL.Query().Get("sessionId")}
	e.mutex.Lock()
	isOpen := e.sessions[session]
	e.mutex.Unlock()
	if !isOpen {
		http.Error(w, "Unknown session. Open a new stream at /sse", http.StatusNotFound)
		return
	}
	response := checkParams(e.mcpServer, r.body)
	if r.batch != nil {
		if response = checkBatch(r.batch, r.Header.Get(mcp.HeaderProtocolVersion)); response != nil {
			writeResponse(w, http.StatusBadRequest, response)
			return
		}
		ctx := e.mcpServer.WithContext(r.Context(), requestSession{newNotificationQueue(), session.id})
		response = dispatchBatch(r.batch, func(message []byte) mcp.JSONRPCMessage { return dispatchMessage(ctx, e.mcpServer, message) })
	} else if response == nil {
		// With this header, mcp-go would require the other Streamable HTTP headers, which SSE clients do not send.
		r.Header.Del(mcp.HeaderProtocolVersion)
		r.Body = io.NopCloser(bytes.NewReader(r.body))
		e.library.MessageHandler().ServeHTTP(w, r.Request)
		return
	}
	if response != nil && e.library.SendEventToSession(session.id, response) != nil {
		http.Error(w, "The stream is closed or its queue is full", http.StatusServiceUnavailable)
		return
	}
	w.WriteHeader(http.StatusAccepted)
}

// openSession reports false if the session's principal has too many streams.
func (e *sseEndpoint) openSession(session sessionKey) bool {
	e.mutex.Lock()
	defer e.mutex.Unlock()
	if e.streamCounts[session.principal] >= maxStreamsPerPrincipal {
		return false
	}
	e.sessions[session] = true
	e.streamCounts[session.principal]++
	return true
}

func (e *sseEndpoint) closeSession(session sessionKey) {
	e.mutex.Lock()
	defer e.mutex.Unlock()
	delete(e.sessions, session)
	e.streamCounts[session.principal]--
}
