package interop

import (
	"bytes"
	"encoding/json/v2"
	"io"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"inventory-mcp/tests/harness"
)

// The suite's other scenarios call fixture tools that only its own sample server has.
var scenarios = map[string][]string{
	harness.Legacy: {
		"server-initialize", "server-session-lifecycle", "ping", "tools-list", "resources-list", "prompts-list",
		"server-sse-multiple-streams", "dns-rebinding-protection",
	},
	harness.Modern: {
		"tools-list", "resources-list", "prompts-list", "caching", "http-header-validation",
		"sep-2164-resource-not-found", "dns-rebinding-protection", "server-stateless",
	},
}

var (
	needResourcesOrPrompts = []string{"resources-list", "prompts-list", "sep-2164-resource-not-found"}
	knownWarnings          = []string{
		"sep-2164-data-uri", // mcp-go builds the error for an unknown resource, and gives it no data
	}
)

type check struct{ ID, Status, ErrorMessage string }

// isExempt reports whether a check is a known warning, or about something that the server does not claim to have.
func (s serverCase) isExempt(c check) bool {
	return c.Status == "INFO" || c.Status == "SKIPPED" ||
		c.Status == "WARNING" && slices.Contains(knownWarnings, c.ID) ||
		strings.HasPrefix(c.ErrorMessage, "Not testable: server does not list the diagnostic tool") ||
		s.resource == "" && noResourcesOrPrompts.MatchString(c.ErrorMessage)
}

var noResourcesOrPrompts = regexp.MustCompile(`-32601: (resources|prompts) not supported$`)

func TestConformance(t *testing.T) {
	getInterpreterPath(t, "node")
	for _, s := range serverCases {
		t.Run(s.name, func(t *testing.T) {
			t.Parallel()
			address := startTokenProxy(t, s.startServer(t, harness.HTTP)) + "/mcp"
			for revision, names := range scenarios {
				for _, name := range names {
					if s.resource == "" && slices.Contains(needResourcesOrPrompts, name) {
						continue
					}
					t.Run(revision+"/"+name, func(t *testing.T) {
						passed := s.countPasses(t, runScenario(t, address, revision, name))
						t.Logf("checks passed: %d", passed)
						assert.Positive(t, passed)
					})
				}
			}
		})
	}
}

// startTokenProxy adds the token, which the suite cannot send. Host and Origin pass as they came.
func startTokenProxy(t *testing.T, address string) string {
	target, err := url.Parse(address)
	require.NoError(t, err)
	proxy := httptest.NewServer(&httputil.ReverseProxy{Rewrite: func(r *httputil.ProxyRequest) {
		r.SetURL(target)
		r.Out.Host = r.In.Host
		r.Out.Header.Set("Authorization", "Bearer "+token)
		// Go closes a request's body once the reply begins, which would cut a reply that is still being copied.
		if r.Out.Body != nil {
			body, _ := io.ReadAll(r.Out.Body)
			r.Out.Body = io.NopCloser(bytes.NewReader(body))
		}
	}})
	t.Cleanup(proxy.Close)
	return proxy.URL
}

func runScenario(t *testing.T, address, revision, name string) (checks []check) {
	directory := t.TempDir()
	// The exit code also counts the checks that need fixtures, so read the report.
	output, _ := newNPMCommand(t, "conformance", "server", "--url", address, "--spec-version", revision, "--scenario", name, "--output-dir", directory).CombinedOutput()
	reports, _ := filepath.Glob(filepath.Join(directory, "*", "checks.json"))
	require.Len(t, reports, 1, "%s", output)
	encoded, err := os.ReadFile(reports[0])
	require.NoError(t, err)
	require.NoError(t, json.Unmarshal(encoded, &checks, json.MatchCaseInsensitiveNames(true)))
	return checks
}

func (s serverCase) countPasses(t *testing.T, checks []check) (passed int) {
	require.NotEmpty(t, checks)
	for _, c := range checks {
		switch {
		case c.Status == "SUCCESS":
			passed++
		case s.isExempt(c):
			t.Log("excused:", c)
		default:
			t.Error(c)
		}
	}
	return passed
}
