package transport

import (
	"bytes"
	"context"
	"crypto/rand"
	"encoding/json/v2"
	"log/slog"
	"net/http"
	"strconv"
	"sync/atomic"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"
)

const sessionIDHeader = "Mcp-Session-Id"

// streamableEndpoint serves Streamable HTTP. It stores no sessions: the session ID
// that initialize returns only lets a client cancel its own requests.
type streamableEndpoint struct {
	mcpServer    *server.MCPServer
	library      *server.StreamableHTTPServer
	activeCalls  callRegistry
	requestCount atomic.Uint64
}

func newStreamableEndpoint(mcpServer *server.MCPServer) *streamableEndpoint {
	e := &streamableEndpoint{mcpServer: mcpServer}
	e.library = server.NewStreamableHTTPServer(mcpServer,
		server.WithStateLess(true),
		server.WithStreamableHTTPLogger(slog.Default()),
		server.WithHTTPContextFunc(func(ctx context.Context, _ *http.Request) context.Context {
			return e.withRequestSession(ctx, server.ClientSessionFromContext(ctx))
		}),
	)
	return e
}

// requestSession is a session with an ID that no other request has. Without it, stateless
// requests share the empty ID, and one client could cancel the request of another.
type requestSession struct {
	server.ClientSession
	id string
}

func (s requestSession) SessionID() string { return s.id }

func (e *streamableEndpoint) withRequestSession(ctx context.Context, session server.ClientSession) context.Context {
	return e.mcpServer.WithContext(ctx, requestSession{session, strconv.FormatUint(e.requestCount.Add(1), 10)})
}

func (e *streamableEndpoint) handleMessage(w http.ResponseWriter, r *request) {
	protocolVersion := r.Header.Get(mcp.HeaderProtocolVersion)
	session := sessionKey{r.principal, r.Header.Get(sessionIDHeader)}
	r.Header.Del(sessionIDHeader)
	if r.batch != nil {
		e.handleBatch(w, r, session, protocolVersion)
		return
	}
	if response := checkParams(e.mcpServer, r.body); response != nil {
		writeResponse(w, http.StatusOK, response)
		return
	}
	if parseEnvelope(r.body, `"initialize"`).Method == string(mcp.MethodInitialize) && !mcp.IsModernProtocol(protocolVersion) {
		w.Header().Set(sessionIDHeader, rand.Text())
	}
	// mcp-go allocates 12 KB of queues for each legacy request that may stream.
	// Only progress could precede the response, and the request has to ask for that.
	writer := &responseWriter{ResponseWriter: w, canStream: mcp.IsModernProtocol(protocolVersion) || bytes.Contains(r.body, []byte(`"progressToken"`))}
	e.runCancellable(r.Context(), session, r.body, func(ctx context.Context, call *activeCall) {
		writer.call = call
		e.library.Handle(writer, &server.HTTPRequest{Method: r.Method, URL: r.URL, Header: r.Header, Body: r.body, Context: ctx})
	})
	if !writer.hasHeader { // The request was cancelled, and gets an event stream without a response.
		w.Header().Set("Content-Type", "text/event-stream")
	}
}

// runCancellable calls handle with a context that a later notifications/cancelled from session can cancel.
func (e *streamableEndpoint) runCancellable(ctx context.Context, session sessionKey, message []byte, handle func(context.Context, *activeCall)) {
	call := &activeCall{session: session, message: message}
	if session.id != "" && !e.activeCalls.applyCancellation(session, message) {
		ctx, call.cancel = context.WithCancel(ctx)
		defer call.cancel()
		e.activeCalls.addCall(call)
		defer e.activeCalls.removeCall(call)
	}
	handle(ctx, call)
}

func (e *streamableEndpoint) handleBatch(w http.ResponseWriter, r *request, session sessionKey, protocolVersion string) {
	if response := checkBatch(r.batch, protocolVersion); response != nil {
		writeResponse(w, http.StatusBadRequest, response)
		return
	}
	responses := dispatchBatch(r.batch, func(message []byte) (response mcp.JSONRPCMessage) {
		e.runCancellable(e.withRequestSession(r.Context(), newNotificationQueue()), session, message, func(ctx context.Context, call *activeCall) {
			if response = dispatchMessage(ctx, e.mcpServer, message); call.isCancelled.Load() {
				response = nil
			}
		})
		return response
	})
	if responses == nil {
		w.WriteHeader(http.StatusAccepted)
		return
	}
	writeResponse(w, http.StatusOK, responses)
}

func writeResponse(w http.ResponseWriter, status int, response mcp.JSONRPCMessage) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	if err := json.MarshalWrite(w, response, encodeOptions); err != nil {
		slog.Warn("cannot send a response", "error", err)
	}
}

// responseWriter implements mcp-go's response writer, and discards all output after the call is cancelled.
type responseWriter struct {
	http.ResponseWriter
	call      *activeCall
	canStream bool
	hasHeader bool
}

func (w *responseWriter) CanStream() bool { return w.canStream }

func (w *responseWriter) WriteHeader(status int) {
	if !w.call.isCancelled.Load() {
		w.hasHeader = true
		w.ResponseWriter.WriteHeader(status)
	}
}

func (w *responseWriter) Write(data []byte) (int, error) {
	isEventStream := w.Header().Get("Content-Type") == "text/event-stream"
	if w.call.isCancelled.Load() && (!w.hasHeader || isEventStream) {
		return len(data), nil
	}
	w.hasHeader = true
	return w.ResponseWriter.Write(data)
}

func (w *responseWriter) Flush() {
	if w.hasHeader || !w.call.isCancelled.Load() {
		w.hasHeader = true
		_ = http.NewResponseController(w.ResponseWriter).Flush() // A lost connection cancels the request's context.
	}
}
