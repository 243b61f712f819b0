// Package httpserver holds what the MCP endpoints and the owner's page share: the
// listen address and public URL, the Host and Origin checks, and graceful shutdown.
package httpserver

import (
	"fmt"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"regexp"
	"strings"
)

var (
	defaultPorts = map[string]string{"http": "80", "https": "443"}
	// pathPattern matches a path that needs no escaping in a URL, a cookie or an HTML attribute.
	pathPattern = regexp.MustCompile(`^(/[\w~-][\w.~-]*)*$`)
)

// Site is the address that a server listens on, and the URL under which clients reach it.
type Site struct {
	// Prefix is the path of the public URL, without a trailing slash.
	Prefix string

	address *net.TCPAddr
	// addressHost is the host of the listen address as the user typed it.
	addressHost string
	// publicOrigin is nil if there is no public URL.
	publicOrigin *url.URL
}

// NewSite validates address (HOST:PORT) and publicURL, which may be empty. It does not listen.
func NewSite(address, publicURL string) (*Site, error) {
	resolved, err := net.ResolveTCPAddr("tcp", address)
	if err != nil {
		return nil, fmt.Errorf("--addr must be HOST:PORT, such as 127.0.0.1:8000: %w", err)
	}
	site := &Site{address: resolved, addressHost: (&url.URL{Host: address}).Hostname()}
	if publicURL == "" {
		return site, nil
	}
	parsed, err := url.Parse(publicURL)
	if err != nil || defaultPorts[parsed.Scheme] == "" || parsed.Hostname() == "" || parsed.User != nil ||
		parsed.RawQuery != "" || parsed.Fragment != "" || !pathPattern.MatchString(strings.TrimRight(parsed.Path, "/")) {
		return nil, fmt.Errorf("--public-url must look like https://shop.example or https://shop.example/stock, not %q", publicURL)
	}
	host := strings.TrimSuffix(strings.ToLower(parsed.Host), ":"+defaultPorts[parsed.Scheme])
	site.Prefix, site.publicOrigin = strings.TrimRight(parsed.Path, "/"), &url.URL{Scheme: parsed.Scheme, Host: host}
	return site, nil
}

// Listen opens the listen address. If its port was 0, GetURL then has the assigned port.
func (s *Site) Listen() (net.Listener, error) {
	listener, err := net.ListenTCP("tcp", s.address)
	if err != nil {
		return nil, fmt.Errorf("%w (choose another port with --addr)", err)
	}
	s.address.Port = listener.Addr().(*net.TCPAddr).Port
	return listener, nil
}

// GetURL returns the absolute URL of path, under the public URL if there is one.
func (s *Site) GetURL(path string) string { return s.getOrigin().String() + s.Prefix + path }

// IsExposed reports whether the listen address accepts connections from other computers.
func (s *Site) IsExposed() bool { return !s.address.IP.IsLoopback() }

// IsLocal reports whether only this computer can open the URLs that GetURL returns.
func (s *Site) IsLocal() bool { return isLoopback(s.getOrigin().Hostname()) }

// IsHTTPS reports whether the public URL uses HTTPS.
func (s *Site) IsHTTPS() bool { return s.getOrigin().Scheme == "https" }

// StripPrefix removes Prefix from the request's path, unless a proxy has already removed it.
func (s *Site) StripPrefix(next http.Handler) http.Handler {
	stripped := http.StripPrefix(s.Prefix, next)
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if strings.HasPrefix(r.URL.Path, s.Prefix+"/") {
			stripped.ServeHTTP(w, r)
		} else {
			next.ServeHTTP(w, r)
		}
	})
}

func (s *Site) getOrigin() *url.URL {
	if s.publicOrigin != nil {
		return s.publicOrigin
	}
	return &url.URL{Scheme: "http", Host: s.address.String()}
}

func isLoopback(host string) bool {
	ip, err := netip.ParseAddr(host)
	return err == nil && ip.IsLoopback() || strings.EqualFold(host, "localhost")
}
