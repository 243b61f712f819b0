package transport

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"inventory-mcp/app/httpserver"
)

// httpFixture serves a testServer on loopback. The tokens "ana" and "bo" are the names of their principals.
type httpFixture struct {
	*testServer
	t             *testing.T
	httpServer    *httptest.Server
	revoked       sync.Map
	tokenAccepted chan struct{} // receives after each accepted token
}

func newHTTPFixture(t *testing.T, options Options) *httpFixture {
	n := &httpFixture{testServer: newTestServer(), t: t, tokenAccepted: make(chan struct{}, 10_000)}
	options.Authenticate = func(_ context.Context, token string) (Principal, error) {
		if token == "broken" {
			return Principal{}, errors.New("secret cause")
		}
		if _, revoked := n.revoked.Load(token); revoked || token != "ana" && token != "bo" {
			return Principal{}, ErrUnknownToken
		}
		n.tokenAccepted <- struct{}{}
		return Principal{Name: token, Scope: "read"}, nil
	}
	site, err := httpserver.NewSite("127.0.0.1:0", options.PublicURL)
	require.NoError(t, err)
	n.httpServer = httptest.NewServer(newRouter(t.Context(), n.MCPServer, site, options))
	t.Cleanup(n.httpServer.Close)
	return n
}

type testResponse struct {
	status int
	header http.Header
	body   *bufio.Reader
}

func (r testResponse) readRemainder() string {
	readRemainder, _ := io.ReadAll(r.body)
	return string(readRemainder)
}

// readEventData returns the data of the stream's next event.
func (r testResponse) readEventData() string {
	for {
		line, err := r.body.ReadString('\n')
		if data, ok := strings.CutPrefix(line, "data: "); ok || err != nil {
			return strings.TrimSpace(data)
		}
	}
}

// sendRequest is a GET when there is no body. Headers are "Name: value".
func (n *httpFixture) sendRequest(path, token, body string, headers ...string) testResponse {
	method := http.MethodPost
	if body == "" {
		method = http.MethodGet
	}
	request, err := http.NewRequestWithContext(n.t.Context(), method, n.httpServer.URL+path, strings.NewReader(body))
	require.NoError(n.t, err)
	if token != "" {
		request.Header.Set("Authorization", "bearer "+token)
	}
	for _, header := range headers {
		name, value, _ := strings.Cut(header, ": ")
		request.Header.Set(name, value)
	}
	request.Host = request.Header.Get("Host")
	response, err := n.httpServer.Client().Do(request) //nolint:bodyclose // closed when the test ends
	require.NoError(n.t, err)
	n.t.Cleanup(func() { _ = response.Body.Close() })
	return testResponse{response.StatusCode, response.Header, bufio.NewReader(response.Body)}
}

// sendPostHeader sends the head of a request whose body is still to come.
func (n *httpFixture) sendPostHeader(token string, length int) (net.Conn, func() string) {
	conn, err := net.Dial("tcp", n.httpServer.Listener.Addr().String())
	require.NoError(n.t, err)
	n.t.Cleanup(func() { _ = conn.Close() })
	_, err = fmt.Fprintf(conn, "POST /mcp HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer %s\r\nContent-Length: %d\r\n\r\n", token, length)
	require.NoError(n.t, err)
	return conn, func() string {
		status, _ := bufio.NewReader(conn).ReadString('\n')
		return status
	}
}

var endpoints = map[string]string{"/mcp": ping, "/message": ping, "/sse": ""}

func TestEveryEndpointChecksHostAndOrigin(t *testing.T) {
	n := newHTTPFixture(t, Options{PublicURL: "https://shop.example"})
	for path, body := range endpoints {
		for _, header := range []string{
			"Origin: https://other.example", "Origin: null", "Origin: http://localhost:1", "Origin: http://shop.example",
			"Origin: https://shop.example:8443", "Host: other.example", "Host: localhost.other.example", "Host: 192.0.2.1",
			"Sec-Fetch-Site: cross-site",
		} {
			assert.Equal(t, http.StatusForbidden, n.sendRequest(path, "ana", body, header).status, "%s %s", path, header)
		}
	}
	for _, header := range []string{
		"Origin: " + n.httpServer.URL, "Origin: " + strings.Replace(n.httpServer.URL, "127.0.0.1", "localhost", 1),
		"Origin: https://shop.example", "Host: SHOP.example:443", "Host: [::1]:8000",
	} {
		assert.Equal(t, http.StatusOK, n.sendRequest("/mcp", "ana", ping, header).status, header)
	}
}

func TestTokenIsCheckedEverywhereAndFirst(t *testing.T) {
	n := newHTTPFixture(t, Options{})
	for path, body := range endpoints {
		for token, challenge := range map[string]string{"": `Bearer realm="inventory-mcp"`, "guess": `Bearer realm="inventory-mcp", error="invalid_token"`} {
			response := n.sendRequest(path, token, body)
			assert.Equal(t, http.StatusUnauthorized, response.status)
			assert.Equal(t, challenge, response.header.Get("WWW-Authenticate"))
		}
	}
	_, status := n.sendPostHeader("guess", 100)
	assert.Contains(t, status(), "401", "without waiting for the body")
	assert.Equal(t, http.StatusNotFound, n.sendRequest("/.well-known/oauth-protected-resource", "", "").status)

	unchecked := n.sendRequest("/mcp", "broken", ping)
	assert.Equal(t, http.StatusServiceUnavailable, unchecked.status)
	assert.NotContains(t, unchecked.readRemainder(), "secret")
}

func TestRequireTokenHoldsOnLoopback(t *testing.T) {
	err := Serve(t.Context(), newTestServer().MCPServer, Options{Transport: "http", Addr: "127.0.0.1:0", RequireToken: true})
	assert.ErrorContains(t, err, "needs a token")
}

func TestPostWorksWithoutHeadersOrSession(t *testing.T) {
	n := newHTTPFixture(t, Options{})
	opened := n.sendRequest("/mcp", "ana", `{"jsonrpc":"2.0","id":1,"method":"initialize"}`, "Content-Type: application/x-www-form-urlencoded")
	assert.Contains(t, opened.readRemainder(), "serverInfo")
	assert.Contains(t, n.sendRequest("/mcp", "bo", formatCall(1, "who")).readRemainder(), "bo may read")
	assert.Equal(t, http.StatusMethodNotAllowed, n.sendRequest("/mcp", "ana", "").status)
}

func TestOversizeMessageIsRefusedUnread(t *testing.T) {
	n := newHTTPFixture(t, Options{})
	_, status := n.sendPostHeader("ana", maxMessageBytes+1)
	assert.Contains(t, status(), "413")
	assert.Equal(t, http.StatusOK, n.sendRequest("/mcp", "ana", ping+strings.Repeat(" ", maxMessageBytes-len(ping))).status)
}

func TestClientWithoutSessionCannotCancelAnotherRequest(t *testing.T) {
	n := newHTTPFixture(t, Options{})
	var other sync.WaitGroup
	other.Go(func() {
		<-n.callStarted
		n.sendRequest("/mcp", "bo", cancelFirstRequest)
		close(n.finishCall)
	})
	assert.Contains(t, n.sendRequest("/mcp", "ana", formatCall(1, "wait")).readRemainder(), "released")
	other.Wait()
}

func TestRateLimitIsForEachPrincipal(t *testing.T) {
	n := newHTTPFixture(t, Options{RequestsPerSecond: 2})
	limited := n.sendRequest("/mcp", "ana", ping)
	for attemptCount := 0; limited.status == http.StatusOK && attemptCount < 100; attemptCount++ {
		n.sendRequest("/mcp", "guess", ping)
		limited = n.sendRequest("/mcp", "ana", ping)
	}
	assert.Equal(t, http.StatusTooManyRequests, limited.status)
	assert.Equal(t, "1", limited.header.Get("Retry-After"))
	assert.Equal(t, http.StatusOK, n.sendRequest("/mcp", "bo", ping).status)
}

func TestSSESessionBelongsToItsPrincipalAndEndsWithItsStream(t *testing.T) {
	n := newHTTPFixture(t, Options{})
	stream := n.sendRequest("/sse", "ana", "")
	assert.Empty(t, stream.header.Get("Access-Control-Allow-Origin"))
	assert.Equal(t, "no", stream.header.Get("X-Accel-Buffering"))
	endpoint := stream.readEventData()

	assert.Equal(t, http.StatusNotFound, n.sendRequest(endpoint, "bo", formatCall(1, "who")).status)
	assert.Equal(t, http.StatusAccepted, n.sendRequest(endpoint, "ana", formatCall(2, "who")).status)
	assert.Contains(t, stream.readEventData(), "ana may read")

	n.httpServer.CloseClientConnections()
	n.httpServer.Client().CloseIdleConnections()
	assert.Eventually(t, func() bool { return n.sendRequest(endpoint, "ana", ping).status == http.StatusNotFound }, time.Minute, 10*time.Millisecond)
}

func TestRevocationEndsStreamsAndWithholdsAnswers(t *testing.T) {
	n := newHTTPFixture(t, Options{})
	idle, busy := n.sendRequest("/sse", "ana", ""), n.sendRequest("/sse", "ana", "")
	idle.readEventData()
	n.sendRequest(busy.readEventData(), "ana", formatCall(1, "wait"))
	<-n.callStarted
	n.revoked.Store("ana", true)
	close(n.finishCall)
	assert.Empty(t, strings.TrimSpace(busy.readRemainder()))
	assert.Empty(t, strings.TrimSpace(idle.readRemainder()))
}

func TestRevocationRejectsARequestWithASlowBody(t *testing.T) {
	n := newHTTPFixture(t, Options{})
	conn, status := n.sendPostHeader("ana", len(ping))
	<-n.tokenAccepted
	n.revoked.Store("ana", true)
	time.Sleep(2 * slowBodyThreshold)
	_, err := io.WriteString(conn, ping)
	require.NoError(t, err)
	assert.Contains(t, status(), "401")
}

func TestProxyMayKeepOrStripItsPrefix(t *testing.T) {
	n := newHTTPFixture(t, Options{PublicURL: "https://shop.example/stock/"})
	for _, forwardedPrefix := range []string{"/stock", ""} {
		assert.JSONEq(t, pong, n.sendRequest(forwardedPrefix+"/mcp", "ana", ping, "Host: shop.example").readRemainder())
		stream := n.sendRequest(forwardedPrefix+"/sse", "ana", "", "Host: shop.example")
		endpoint, prefixed := strings.CutPrefix(stream.readEventData(), "/stock")
		require.True(t, prefixed)
		n.sendRequest(forwardedPrefix+endpoint, "ana", ping, "Host: shop.example")
		assert.JSONEq(t, pong, stream.readEventData())
	}
}
