package main

import (
	"fmt"
	"io"
	"net/http"
	"net/http/cookiejar"
	"net/url"
	"regexp"
	"strings"
	"time"
)

var pageCases = []struct {
	path        string
	growthLimit growthLimit
}{
	{"/", allItemsGrowth},
	{"/order?supplier=SUPPLIER", allItemsGrowth},
	{"/deliveries", singleItemGrowth},
	{"/stock", allItemsGrowth},
	{"/stock?q=buter", allItemsGrowth},
	{"/count", allItemsGrowth},
	{"/items/1", singleItemGrowth},
	{"/items/new", singleItemGrowth},
	{"/reports", allItemsGrowth},
	{"/suppliers", allItemsGrowth},
	{"/items/archived", allItemsGrowth},
	{"/demand", singleItemGrowth},
	{"/import", singleItemGrowth},
	{"/activity", singleItemGrowth},
	{"/settings", singleItemGrowth},
}

// browser is signed in to a page server of its own.
type browser struct {
	*process
	client http.Client
	origin string
}

func (b *benchmark) openBrowser(s *testLedger) *browser {
	server, link := b.startHTTPServer(s.buildCommand("web", "--addr", "127.0.0.1:0")...)
	w := &browser{process: server, origin: "http://" + must(url.Parse(link)).Host}
	// Following the sign-in to the home page would warm the server up.
	w.client = http.Client{
		Jar: must(cookiejar.New(nil)), Timeout: replyTimeout,
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}
	w.sendRequest(link, nil, http.StatusSeeOther)
	return w
}

// sendRequest posts the form or, without one, gets the page.
func (w *browser) sendRequest(address string, form url.Values, status int) []byte {
	var response *http.Response
	var err error
	if form == nil {
		response, err = w.client.Get(address)
	} else {
		response, err = w.client.PostForm(address, form)
	}
	panicOnError(err)
	defer response.Body.Close()
	page := must(io.ReadAll(response.Body))
	if response.StatusCode != status {
		panic(fmt.Errorf("%s gave %s: %.2000s", address, response.Status, page))
	}
	return page
}

var formKeyPattern = regexp.MustCompile(`name="key" value="([^"]+)"`)

func (b *benchmark) measurePages(results *resultTable, s *testLedger) {
	for _, p := range pageCases {
		b.measureRow(results, s, "`"+p.path+"`", p.growthLimit, func() measurement {
			w := b.openBrowser(s)
			defer w.stop()
			address := w.origin + strings.ReplaceAll(p.path, "SUPPLIER", url.QueryEscape(s.supplier))
			return b.timeColdWarmAndAfterWrite(s, w.process, func() { w.sendRequest(address, nil, http.StatusOK) })
		})
	}
	b.measureRow(results, s, "saving a receipt", singleItemGrowth, func() measurement {
		w := b.openBrowser(s)
		defer w.stop()
		address := w.origin + "/items/1"
		key := formKeyPattern.FindSubmatch(w.sendRequest(address, nil, http.StatusOK))[1]
		form := url.Values{"key": {string(key)}, "kind": {"receipt"}, "quantity": {"1"}}
		return measurement{[]time.Duration{b.timeRequest(w.process, func() { w.sendRequest(address+"/record?from=/items/1", form, http.StatusSeeOther) })}, w.getPeakMB()}
	})
}
