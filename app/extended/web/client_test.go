package web_test

import (
	"bytes"
	"context"
	"io"
	"maps"
	"mime/multipart"
	"net"
	"net/http"
	"net/http/cookiejar"
	"net/url"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"golang.org/x/net/html"

	"inventory-mcp/app/extended/auth"
	"inventory-mcp/app/extended/web"
	"inventory-mcp/tests/ledgertest"
)

const today = "2026-04-03"

// testServer is a running page over a real ledger.
type testServer struct {
	*ledgertest.Fixture
	t testing.TB
	// baseURL is the listen address, which may differ from the public URL.
	baseURL string
	config  web.Config
	links   chan string
	// clockOffset is added to the real time.
	clockOffset atomic.Int64
	stop        func()
}

func startServer(t testing.TB, shop *ledgertest.Fixture, publicURL string) *testServer {
	t.Helper()
	s := &testServer{Fixture: shop, t: t, links: make(chan string, 10)}
	s.config = web.Config{
		Services: shop.Services, Tokens: auth.NewTokenService(shop.Store, time.Now), LedgerPath: shop.Store.Path(),
		Addr: "127.0.0.1:0", PublicURL: publicURL, Announce: func(link string) { s.links <- link },
		Now: func() time.Time { return time.Now().Add(time.Duration(s.clockOffset.Load())) },
	}
	s.config.Sessions = auth.NewSessionService(shop.Store, s.config.Now)
	if publicURL != "" {
		// The sign-in link will not contain the port, so the test selects a free one.
		listener, err := net.Listen("tcp", s.config.Addr)
		require.NoError(t, err)
		s.config.Addr = listener.Addr().String()
		require.NoError(t, listener.Close())
	}
	s.startServing()
	return s
}

// startServing starts the page and waits for its sign-in link.
func (s *testServer) startServing() {
	ctx, cancel := context.WithCancel(s.t.Context())
	result, config := make(chan error, 1), s.config
	go func() { result <- web.Serve(ctx, config); close(result) }()
	s.stop = func() { cancel(); require.NoError(s.t, <-result) }
	s.t.Cleanup(s.stop)
	select {
	case link := <-s.links:
		if config.PublicURL == "" {
			s.config.Addr, _, _ = strings.Cut(strings.TrimPrefix(link, "http://"), "/")
		}
		s.baseURL = "http://" + s.config.Addr
		s.links <- link
	case err := <-result:
		require.FailNow(s.t, "the page did not start", "%v", err)
	}
}

// restartServer replaces the page with a new one on the same address and ledger.
func (c *client) restartServer() {
	c.httpClient.CloseIdleConnections()
	c.stop()
	c.startServing()
}

// client keeps cookies, follows redirects and fills in forms.
type client struct {
	*testServer
	httpClient *http.Client
}

func (s *testServer) newClient() *client {
	jar, _ := cookiejar.New(nil)
	transport := &http.Transport{}
	stop := s.stop
	s.t.Cleanup(func() { transport.CloseIdleConnections(); stop() })
	return &client{s, &http.Client{Jar: jar, Transport: transport}}
}

// signIn starts a server for shop, and returns a client with a session.
func signIn(t testing.TB, shop *ledgertest.Fixture) *client {
	t.Helper()
	c := startServer(t, shop, "").newClient()
	require.Equal(t, http.StatusOK, c.getPage(<-c.links).Status)
	return c
}

type page struct {
	Status int
	Header http.Header
	URL    *url.URL
	Source string
	root   *html.Node
	c      *client
}

// sendRequest takes headers as pairs of name and value.
func (c *client) sendRequest(method, address string, body io.Reader, headers ...string) page {
	if strings.HasPrefix(address, "/") {
		address = c.baseURL + address
	}
	request, err := http.NewRequestWithContext(c.t.Context(), method, address, body)
	require.NoError(c.t, err)
	for i := 0; i < len(headers); i += 2 {
		request.Header.Set(headers[i], headers[i+1])
	}
	if host := request.Header.Get("Host"); host != "" {
		request.Host = host
	}
	response, err := c.httpClient.Do(request)
	require.NoError(c.t, err)
	defer response.Body.Close()
	source, err := io.ReadAll(response.Body)
	require.NoError(c.t, err)
	root, err := html.Parse(bytes.NewReader(source))
	require.NoError(c.t, err)
	return page{response.StatusCode, response.Header, response.Request.URL, string(source), root, c}
}

func (c *client) getPage(address string, headers ...string) page {
	return c.sendRequest(http.MethodGet, address, nil, headers...)
}

func (c *client) uploadFile(name, content string) page {
	var body bytes.Buffer
	parts := multipart.NewWriter(&body)
	file, err := parts.CreateFormFile("file", name)
	require.NoError(c.t, err)
	_, err = io.WriteString(file, content)
	require.NoError(c.t, err)
	require.NoError(c.t, parts.Close())
	return c.sendRequest(http.MethodPost, "/upload", &body, "Content-Type", parts.FormDataContentType())
}

func getAttribute(node *html.Node, name string) (string, bool) {
	for _, attribute := range node.Attr {
		if attribute.Key == name {
			return attribute.Val, true
		}
	}
	return "", false
}

func getText(node *html.Node) string {
	var words []string
	for child := range node.Descendants() {
		if child.Type == html.TextNode {
			words = append(words, strings.Fields(child.Data)...)
		}
	}
	return strings.Join(words, " ")
}

// Text returns the text of the document.
func (p page) Text() string { return getText(p.root) }

// followLink opens the first link that has the text.
func (p page) followLink(text string) page {
	for node := range p.root.Descendants() {
		if address, _ := getAttribute(node, "href"); node.Data == "a" && strings.Contains(getText(node), text) {
			return p.c.getPage(address)
		}
	}
	require.FailNow(p.c.t, "no such link", "%q in %s", text, p.Text())
	return page{}
}

type form struct {
	url.Values
	action string
	// fieldErrors holds the error shown beside each input, by name.
	fieldErrors map[string]string
	c           *client
}

// findForm returns the first form whose action path ends with suffix, with the values that a browser would send.
func (p page) findForm(suffix string) form {
	for node := range p.root.Descendants() {
		if node.Data == "form" {
			if f := p.readForm(node); strings.HasSuffix(strings.Split(f.action, "?")[0], "/"+suffix) {
				return f
			}
		}
	}
	require.FailNow(p.c.t, "no such form", "%q in %s", suffix, p.Text())
	return form{}
}

func (p page) readForm(root *html.Node) form {
	f := form{Values: url.Values{}, fieldErrors: map[string]string{}, c: p.c}
	f.action, _ = getAttribute(root, "action")
	name := ""
	for node := range root.Descendants() {
		value, _ := getAttribute(node, "value")
		kind, _ := getAttribute(node, "type")
		class, _ := getAttribute(node, "class")
		_, checked := getAttribute(node, "checked")
		_, selected := getAttribute(node, "selected")
		if own, named := getAttribute(node, "name"); named {
			name = own
		}
		switch {
		case node.Data == "input" && (kind != "checkbox" || checked), node.Data == "option" && selected:
			f.Add(name, value)
		case node.Data == "textarea" && node.FirstChild != nil:
			f.Add(name, node.FirstChild.Data)
		case node.Data == "textarea":
			f.Add(name, "")
		case class == "field-error":
			f.fieldErrors[strings.TrimPrefix(name, "original-")] = getText(node)
		}
	}
	return f
}

// submitForm takes the fields to change as pairs of name and value.
func (f form) submitForm(changes ...string) page { return f.submitWith(nil, changes...) }

func (f form) submitWith(headers []string, changes ...string) page {
	values := maps.Clone(f.Values)
	for i := 0; i < len(changes); i += 2 {
		values.Set(changes[i], changes[i+1])
	}
	return f.c.sendRequest(http.MethodPost, f.action, strings.NewReader(values.Encode()), append(headers, "Content-Type", "application/x-www-form-urlencoded")...)
}
