package httpserver

import (
	"context"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

var echoPath = http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { _, _ = io.WriteString(w, r.URL.Path) })

func newTestSite(t *testing.T, address, publicURL string) *Site {
	site, err := NewSite(address, publicURL)
	require.NoError(t, err)
	return site
}

// getStatus passes a request with one header, in the form "Name: value", through the checks.
func getStatus(site *Site, policy OriginPolicy, method, header string) int {
	request, recorder := httptest.NewRequest(method, "http://127.0.0.1:8000/", nil), httptest.NewRecorder()
	if name, value, _ := strings.Cut(header, ": "); name == "Host" {
		request.Host = value
	} else {
		request.Header.Set(name, value)
	}
	site.CheckHostAndOrigin(policy, echoPath).ServeHTTP(recorder, request)
	return recorder.Code
}

func TestCheckHostAndOrigin(t *testing.T) {
	site := newTestSite(t, "127.0.0.1:8000", "https://shop.example")
	for _, header := range []string{
		"Origin: https://other.example", "Origin: null", "Origin: http://localhost:1", "Origin: http://shop.example",
		"Origin: https://shop.example:8443", "Sec-Fetch-Site: cross-site", "Sec-Fetch-Site: same-site",
	} {
		assert.Equal(t, http.StatusForbidden, getStatus(site, DenyCrossOrigin, http.MethodGet, header), header)
		assert.Equal(t, http.StatusForbidden, getStatus(site, AllowCrossOriginLinks, http.MethodPost, header), header)
		assert.Equal(t, http.StatusOK, getStatus(site, AllowCrossOriginLinks, http.MethodGet, header), header)
	}
	for _, header := range []string{"Host: other.example", "Host: localhost.other.example", "Host: 192.0.2.1", "Host: "} {
		assert.Equal(t, http.StatusForbidden, getStatus(site, AllowCrossOriginLinks, http.MethodGet, header), header)
	}
	for _, header := range []string{
		"Origin: http://127.0.0.1:8000", "Origin: http://localhost:8000", "Origin: https://shop.example",
		"Host: SHOP.example:443", "Host: [::1]:8000", "Sec-Fetch-Site: same-origin",
	} {
		assert.Equal(t, http.StatusOK, getStatus(site, DenyCrossOrigin, http.MethodPost, header), header)
	}
}

func TestExposedSiteAcceptsIPAddressesButNoOtherNames(t *testing.T) {
	site := newTestSite(t, "0.0.0.0:8000", "")
	assert.True(t, site.IsExposed())
	for host, expected := range map[string]bool{"192.0.2.9": true, "other.example": false, "": false} {
		assert.Equal(t, expected, site.isAllowedHost(host), host)
	}
}

func TestPublicURL(t *testing.T) {
	site := newTestSite(t, "127.0.0.1:8000", "https://Shop.example:443/owner/")
	assert.Equal(t, "https://shop.example/owner/today", site.GetURL("/today"))
	assert.True(t, site.IsHTTPS())
	assert.False(t, site.IsLocal())
	for _, path := range []string{"/owner/today", "/today"} {
		recorder := httptest.NewRecorder()
		site.StripPrefix(echoPath).ServeHTTP(recorder, httptest.NewRequest(http.MethodGet, path, nil))
		assert.Equal(t, "/today", recorder.Body.String())
	}
	for _, invalid := range []string{"shop.example", "ftp://shop.example", "https://a@shop.example", "https://shop.example?a", "https://shop.example/a;b", "https://shop.example/../a"} {
		_, err := NewSite("127.0.0.1:8000", invalid)
		assert.ErrorContains(t, err, "--public-url must look like", invalid)
	}
}

func TestServeCancelsRequestsAfterTheShutdownTimeout(t *testing.T) {
	site := newTestSite(t, "127.0.0.1:0", "")
	listener, err := site.Listen()
	require.NoError(t, err)
	ctx, cancel := context.WithCancel(t.Context())
	requestCancelled := make(chan struct{})
	go func() {
		if response, err := http.Get(site.GetURL("/")); err == nil {
			_ = response.Body.Close()
		}
	}()
	require.NoError(t, Serve(ctx, listener, http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		cancel()
		<-r.Context().Done()
		close(requestCancelled)
	}), time.Millisecond))
	<-requestCancelled
}
