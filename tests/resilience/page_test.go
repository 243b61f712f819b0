//go:build linux

package resilience

import (
	"html"
	"io"
	"net/http"
	"net/http/cookiejar"
	"net/url"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// pageClient is signed in to the owner's page.
type pageClient struct {
	t       *testing.T
	client  *http.Client
	baseURL string
}

func (file ledgerFile) openPage() pageClient {
	link := file.newCommand("web", "--addr", "127.0.0.1:0").Start(file.t).WaitFor(`http://\S+/sign-in\?code=\w+`)
	jar, err := cookiejar.New(nil)
	require.NoError(file.t, err)
	baseURL, query, _ := strings.Cut(link, "/sign-in")
	page := pageClient{t: file.t, client: &http.Client{Jar: jar}, baseURL: baseURL}
	page.sendRequest(http.MethodGet, "/sign-in"+query, nil)
	return page
}

func (p pageClient) sendRequest(method, path string, form url.Values) (status int, body string) {
	request, err := http.NewRequestWithContext(p.t.Context(), method, p.baseURL+path, strings.NewReader(form.Encode()))
	require.NoError(p.t, err)
	request.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	request.Header.Set("Origin", p.baseURL)
	response, err := p.client.Do(request)
	require.NoError(p.t, err)
	defer response.Body.Close()
	content, err := io.ReadAll(response.Body)
	require.NoError(p.t, err)
	return response.StatusCode, string(content)
}

// readForm returns the URL and the hidden fields of the first form on the screen at path whose URL starts with action.
func (p pageClient) readForm(path, action string) (target string, form url.Values) {
	_, body := p.sendRequest(http.MethodGet, path, nil)
	match := regexp.MustCompile(`(?s)<form[^>]* action="(` + action + `[^"]*)"(.*?)</form>`).FindStringSubmatch(body)
	require.NotNil(p.t, match, body)
	form = url.Values{}
	for _, field := range regexp.MustCompile(`type="hidden" name="([^"]*)" value="([^"]*)"`).FindAllStringSubmatch(match[2], -1) {
		form.Add(field[1], html.UnescapeString(field[2]))
	}
	return html.UnescapeString(match[1]), form
}

func TestPageRejectsASaveAfterItsLedgerIsDeleted(t *testing.T) {
	file := newFlourLedger(t)
	page := file.openPage()
	target, form := page.readForm("/items/1", "/items/1/record")
	form.Set("kind", "receipt")
	form.Set("quantity", "5")
	require.NoError(t, os.Remove(file.path))

	for method, path := range map[string]string{http.MethodPost: target, http.MethodGet: "/items/1"} {
		status, body := page.sendRequest(method, path, form)
		assert.GreaterOrEqual(t, status, http.StatusBadRequest, method)
		assert.Contains(t, body, replacedFileText, method)
	}
}

func TestRestoreKeepsOpenSessionsAndRevivesNoEndedOne(t *testing.T) {
	file := newFlourLedger(t)
	page := file.openPage()
	backup := file.saveBackup()
	file.newCommand("restore", backup.path).Output(t)
	status, _ := page.sendRequest(http.MethodGet, "/items/1", nil)
	require.Equal(t, http.StatusOK, status)

	baseURL, err := url.Parse(page.baseURL)
	require.NoError(t, err)
	cookies := page.client.Jar.Cookies(baseURL)
	page.sendRequest(http.MethodPost, "/sign-out-everywhere", nil)
	file.newCommand("restore", backup.path).Output(t)
	page.client.Jar.SetCookies(baseURL, cookies)
	status, _ = page.sendRequest(http.MethodGet, "/items/1", nil)
	assert.Equal(t, http.StatusUnauthorized, status)
}
