package web_test

import (
	"net/http"
	"net/url"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"inventory-mcp/app/extended/auth"
	"inventory-mcp/app/extended/domain"
	"inventory-mcp/app/extended/web"
	"inventory-mcp/tests/ledgertest"
)

var screenPaths = []string{
	"/reports", "/suppliers", "/suppliers/edit", "/demand", "/items/archived",
	"/", "/order?supplier=Mill", "/deliveries", "/stock", "/count", "/items/1", "/items/new", "/import", "/activity", "/settings",
}

func TestAClientWithoutASessionSeesNothing(t *testing.T) {
	shop := newFlourShop(t)
	issued, err := auth.NewTokenService(shop.Store, time.Now).CreateToken(t.Context(), "till", domain.ScopePropose)
	require.NoError(t, err)
	anonymous := startServer(t, shop, "").newClient()
	for _, path := range append(screenPaths, "/backup", "/reports/download", "/export?what=items", "/sign-in", "/sign-in?code="+issued.Secret, "/join?code=x") {
		actual := anonymous.getPage(path, "Authorization", "Bearer "+issued.Secret)
		assert.Equal(t, http.StatusUnauthorized, actual.Status, path)
		assert.NotContains(t, actual.Source, "Flour", path)
		assert.NotContains(t, actual.Source, `name="key"`, path)
	}
	for _, path := range []string{"/", "/count/draft", "/upload", "/invite", "/sign-out-everywhere"} {
		assert.Equal(t, http.StatusUnauthorized, anonymous.sendRequest(http.MethodPost, path, nil).Status, path)
	}
}

func TestALinkSignsInOnce(t *testing.T) {
	page := startServer(t, newFlourShop(t), "")
	link, owner, second := <-page.links, page.newClient(), page.newClient()
	second.sendRequest(http.MethodHead, link, nil)

	actual := owner.getPage(link, "Sec-Fetch-Site", "cross-site")
	assert.Contains(t, actual.Text(), "Waiting for you")
	assert.Empty(t, actual.URL.RawQuery, "the code leaves the address bar")
	assert.Equal(t, http.StatusOK, owner.getPage(link).Status, "the owner may open it again")
	assert.Contains(t, second.getPage(link).Text(), "That link no longer works")

	for range 3 {
		assert.NotContains(t, second.sendRequest(http.MethodPost, "/new-link", nil).Source, "code=")
	}
	require.Len(t, page.links, 1, "a repeated request prints no second link")
	assert.Equal(t, http.StatusOK, second.getPage(<-page.links).Status)
	assert.Equal(t, http.StatusOK, owner.getPage("/").Status)
}

func TestLinksAndSessionsExpire(t *testing.T) {
	owner := signIn(t, newFlourShop(t))
	owner.sendRequest(http.MethodPost, "/new-link", nil)
	owner.clockOffset.Store(int64(30 * time.Minute))
	assert.Equal(t, http.StatusUnauthorized, owner.newClient().getPage(<-owner.links).Status)
	assert.Equal(t, http.StatusOK, owner.getPage("/").Status)
	owner.clockOffset.Store(int64(auth.SessionLifetime))
	assert.Equal(t, http.StatusUnauthorized, owner.getPage("/").Status)
}

func TestAnInvitationSurvivesAPreviewAndSignsInAnotherDevice(t *testing.T) {
	owner := signIn(t, newFlourShop(t))
	invite := func() *client {
		link := regexp.MustCompile(`http://\S+/join\?code=\w+`).FindString(owner.sendRequest(http.MethodPost, "/invite", nil).Text())
		chat, phone := owner.newClient(), owner.newClient()
		chat.getPage(link)
		assert.Equal(t, http.StatusUnauthorized, chat.getPage("/").Status)
		require.Equal(t, http.StatusOK, phone.getPage(link).findForm("sign-in").submitForm().Status)
		return phone
	}
	phone, tablet := invite(), invite()
	assert.Equal(t, http.StatusUnauthorized, phone.sendRequest(http.MethodPost, "/sign-out", nil).Status)
	assert.Equal(t, http.StatusOK, tablet.getPage("/").Status)
	owner.sendRequest(http.MethodPost, "/sign-out-everywhere", nil)
	assert.Equal(t, http.StatusUnauthorized, tablet.getPage("/").Status)
}

func TestSessionsOutlastARestartUntilTheyAreEnded(t *testing.T) {
	owner := signIn(t, newFlourShop(t))
	record := owner.getPage("/items/1").findForm("record")
	owner.restartServer()
	actual := record.submitForm("quantity", "2")
	assert.Contains(t, actual.Text(), "out of date")
	assert.Contains(t, actual.findForm("record").submitForm().Text(), "Stock is now 18 kg", "the typed values are kept")

	cookie := owner.httpClient.Jar.Cookies(actual.URL)[0]
	assert.NotContains(t, owner.getPage("/backup").Source, cookie.Value, "only the hash is stored")
	owner.sendRequest(http.MethodPost, "/sign-out-everywhere", nil)
	assert.Equal(t, http.StatusUnauthorized, owner.getPage(<-owner.links).Status, "an unused link is revoked too")
	owner.restartServer()
	assert.Equal(t, http.StatusUnauthorized, owner.getPage("/", "Cookie", cookie.String()).Status)
}

func TestRedirectsStayOnThePage(t *testing.T) {
	owner := signIn(t, newFlourShop(t))
	owner.httpClient.CheckRedirect = func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
	for _, target := range []string{"https://other.example/", "//other.example", `/\other.example`, "/./ /other.example", "%zz"} {
		for _, actual := range []page{owner.getPage("/settings/save?from=" + url.QueryEscape(target)), owner.getPage("/count").findForm("draft").submitForm("next", target)} {
			assert.Regexp(t, `^/([^/\\]|$)`, actual.Header.Get("Location"), target)
		}
	}
}

func TestTwoPagesShareABrowser(t *testing.T) {
	owner, other := signIn(t, newFlourShop(t)), startServer(t, newFlourShop(t), "")
	assert.Equal(t, http.StatusUnauthorized, owner.getPage(other.baseURL+"/").Status)
	assert.Equal(t, http.StatusOK, owner.getPage(<-other.links).Status)
	assert.Equal(t, http.StatusOK, owner.getPage("/").Status)
}

func TestOtherSitesAreRefused(t *testing.T) {
	owner := signIn(t, newFlourShop(t))
	assert.Equal(t, http.StatusForbidden, owner.getPage("/", "Host", "rebound.example").Status)
	record := owner.getPage("/items/1").findForm("record")
	for _, headers := range [][]string{
		{"Sec-Fetch-Site", "cross-site"}, {"Sec-Fetch-Site", "same-site"}, {"Origin", "http://other.example"}, {"Origin", "null"},
	} {
		assert.Equal(t, http.StatusForbidden, record.submitWith(headers, "quantity", "1").Status, headers)
	}
	for _, key := range []string{"", "-1", "guess-1"} {
		assert.Contains(t, record.submitForm("quantity", "1", "key", key).Text(), "out of date")
	}
	assert.Equal(t, http.StatusRequestEntityTooLarge, record.submitForm("quantity", "1", "note", strings.Repeat("x", 1<<20)).Status)
	assert.Equal(t, "20", owner.GetQuantity("Flour"))
}

func TestBehindAProxy(t *testing.T) {
	page := startServer(t, newFlourShop(t), "https://Shop.example:443/stock/")
	owner := page.newClient()
	owner.httpClient.CheckRedirect = func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
	path, public := strings.CutPrefix(<-page.links, "https://shop.example")
	require.True(t, public)

	entered := owner.getPage(path, "Host", "shop.example")
	assert.Equal(t, "/stock/", entered.Header.Get("Location"))
	cookie, err := http.ParseSetCookie(entered.Header.Get("Set-Cookie"))
	require.NoError(t, err)
	assert.True(t, cookie.Secure && cookie.HttpOnly)
	assert.Equal(t, http.SameSiteLaxMode, cookie.SameSite)
	assert.Equal(t, "/stock", cookie.Path)

	session := []string{"Cookie", cookie.Name + "=" + cookie.Value}
	for _, screen := range screenPaths {
		for _, path := range []string{screen, "/stock" + screen} { // A proxy may strip the prefix, or not.
			actual := owner.getPage(path, session...)
			require.Equal(t, http.StatusOK, actual.Status, path)
			for _, link := range regexp.MustCompile(`(?:href|action|src)="([^"#]+)`).FindAllStringSubmatch(actual.Source, -1) {
				assert.True(t, strings.HasPrefix(link[1], "/stock/"), "%s links to %s", path, link[1])
			}
		}
	}
	saved := owner.getPage("/stock/items/1", session...).findForm("record").submitWith(append(session, "Origin", "https://shop.example"), "quantity", "1")
	assert.Contains(t, saved.Header.Get("Location"), "/stock/items/1?")
	assert.Equal(t, "19", owner.GetQuantity("Flour"))
}

func TestThePublicAddressNeedsNoLastSlash(t *testing.T) {
	page := startServer(t, newFlourShop(t), "http://shop.example/owner")
	owner := page.newClient()
	owner.getPage(strings.TrimPrefix(<-page.links, "http://shop.example"))
	assert.Contains(t, owner.getPage("/owner").Text(), "What to order")
}

func TestBadAddressesDoNotStart(t *testing.T) {
	shop := ledgertest.New(t, today)
	for cause, config := range map[string]web.Config{
		"also give --public-url": {Addr: ":0"},
		"HOST:PORT":              {Addr: "8001"},
		`not "shop.example"`:     {Addr: "127.0.0.1:0", PublicURL: "shop.example"},
		`not "https://a/b;c"`:    {Addr: "127.0.0.1:0", PublicURL: "https://a/b;c"},
		"choose another port":    {Addr: strings.TrimPrefix(startServer(t, shop, "").baseURL, "http://")},
	} {
		assert.ErrorContains(t, web.Serve(t.Context(), config), cause)
	}
}
