package httpserver

import (
	"cmp"
	"net"
	"net/http"
	"net/url"
	"strings"
)

// OriginPolicy selects the requests that another web site may cause.
type OriginPolicy int

const (
	// DenyCrossOrigin rejects every cross-origin request.
	DenyCrossOrigin OriginPolicy = iota
	// AllowCrossOriginLinks accepts cross-origin GET and HEAD requests, so that links to the site work.
	AllowCrossOriginLinks
)

// CheckHostAndOrigin answers 403 to a request with an unknown Host header, which
// indicates DNS rebinding, and to a cross-origin request that policy does not allow.
func (s *Site) CheckHostAndOrigin(policy OriginPolicy, next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		target := &url.URL{Scheme: "http", Host: r.Host}
		isAllowedLink := policy == AllowCrossOriginLinks && (r.Method == http.MethodGet || r.Method == http.MethodHead)
		switch {
		case !s.isAllowedHost(target.Hostname()):
			RejectRequest(w, http.StatusForbidden, "Forbidden Host. To be reached under another name, start the server with --public-url")
		case !isAllowedLink && s.isCrossOrigin(r.Header, target):
			RejectRequest(w, http.StatusForbidden, "Forbidden Origin: another site may not send requests to this server")
		default:
			next.ServeHTTP(w, r)
		}
	})
}

func (s *Site) isAllowedHost(host string) bool {
	return isLoopback(host) ||
		host != "" && strings.EqualFold(host, s.addressHost) ||
		s.publicOrigin != nil && strings.EqualFold(host, s.publicOrigin.Hostname()) ||
		s.IsExposed() && net.ParseIP(host) != nil // DNS rebinding needs a host name.
}

func (s *Site) isCrossOrigin(header http.Header, target *url.URL) bool {
	// A browser sends Sec-Fetch-Site also with a GET request, which has no Origin header.
	if fetchSite := header.Get("Sec-Fetch-Site"); fetchSite == "cross-site" || fetchSite == "same-site" {
		return true
	}
	if header.Get("Origin") == "" {
		return false
	}
	origin, err := url.Parse(header.Get("Origin"))
	switch {
	case err != nil:
		return true
	case isLoopback(origin.Hostname()) && isLoopback(target.Hostname()) && hasSameSchemeAndPort(origin, target):
		return false
	case s.publicOrigin != nil && strings.EqualFold(origin.Hostname(), s.publicOrigin.Hostname()):
		return !hasSameSchemeAndPort(origin, s.publicOrigin)
	}
	return !strings.EqualFold(origin.Hostname(), target.Hostname()) || !hasSameSchemeAndPort(origin, target)
}

func hasSameSchemeAndPort(a, b *url.URL) bool {
	return a.Scheme == b.Scheme && cmp.Or(a.Port(), defaultPorts[a.Scheme]) == cmp.Or(b.Port(), defaultPorts[b.Scheme])
}
