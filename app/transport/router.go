package transport

import (
	"context"
	"encoding/json/jsontext"
	"net/http"
	"strings"
	"time"

	"github.com/mark3labs/mcp-go/server"

	"inventory-mcp/app/httpserver"
)

// request is an HTTP request with the values that the middleware adds.
type request struct {
	*http.Request
	startTime time.Time
	principal Principal
	body      []byte
	// batch holds the messages of a JSON-RPC batch, and is nil for any other body.
	batch []jsontext.Value
}

type handler func(w http.ResponseWriter, r *request)

// newRouter checks a request's Host and Origin, then its token, size and rate, and
// only then passes it to mcp-go. Open streams end when ctx is cancelled.
func newRouter(ctx context.Context, mcpServer *server.MCPServer, site *httpserver.Site, options Options) http.Handler {
	authenticate, limiter := options.Authenticate, newRateLimiter(options.RequestsPerSecond)
	prefix := strings.TrimSuffix(site.Prefix, "/sse")
	sse := newSSEEndpoint(ctx, mcpServer, prefix, authenticate)
	routes := map[string]handler{}
	for path, endpoint := range map[string]handler{
		"/mcp":     requireMethod(http.MethodPost, readBody(authenticate, limiter.limitRate(newStreamableEndpoint(mcpServer).handleMessage))),
		"/sse":     requireMethod(http.MethodGet, limiter.limitRate(sse.handleStream)),
		"/message": requireMethod(http.MethodPost, readBody(authenticate, limiter.limitRate(sse.handleMessage))),
	} {
		// A proxy may keep or strip the prefix, and the public URL may name the endpoint itself.
		for _, base := range []string{"", prefix, strings.TrimSuffix(prefix, "/mcp")} {
			routes[base+path] = authenticate.requireToken(endpoint)
		}
	}
	return site.CheckHostAndOrigin(httpserver.DenyCrossOrigin, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		route, found := routes[strings.TrimSuffix(r.URL.Path, "/")]
		if !found {
			httpserver.RejectRequest(w, http.StatusNotFound, "Not found. Streamable HTTP is at /mcp, and SSE at /sse")
			return
		}
		route(w, &request{Request: r, startTime: time.Now()})
	}))
}

func requireMethod(method string, next handler) handler {
	return func(w http.ResponseWriter, r *request) {
		if r.Method != method {
			w.Header().Set("Allow", method)
			httpserver.RejectRequest(w, http.StatusMethodNotAllowed, "This endpoint takes "+method)
			return
		}
		next(w, r)
	}
}
