// Package browser_test drives the owner's page in Chromium. If no browser is
// installed, the tests are skipped, unless INVENTORY_TEST_BROWSER is "required".
package browser_test

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
	"github.com/stretchr/testify/require"

	"inventory-mcp/tests/harness"
)

func TestMain(m *testing.M) { harness.Main(m) }

// stepTimeout bounds each browser command, so that a missing element fails its test quickly.
const stepTimeout = 30 * time.Second

// Viewport widths in CSS pixels.
const (
	phoneWidth  = 375
	laptopWidth = 1280
)

func findChromium(t *testing.T) string {
	for _, name := range []string{
		"chromium", "chromium-browser", "google-chrome", "chrome",
		"/Applications/Google Chrome.app/Contents/MacOS/Google Chrome", `C:\Program Files\Google\Chrome\Application\chrome.exe`,
	} {
		if path, err := exec.LookPath(name); err == nil {
			return path
		}
	}
	require.NotEqual(t, "required", os.Getenv("INVENTORY_TEST_BROWSER"), "install Chromium or Chrome")
	t.Skip("neither Chromium nor Chrome is installed")
	return ""
}

// tab is a browser tab whose methods fail the test on any error.
type tab struct {
	t   *testing.T
	ctx context.Context
	// baseURL is the origin against which open resolves a path.
	baseURL string
	// navigationCount marks the page that navigate leaves.
	navigationCount int
}

// openBrowser starts a browser with an empty profile.
func openBrowser(t *testing.T, extraOptions ...chromedp.ExecAllocatorOption) *tab {
	// The sandbox does not start in a container, and the tests open only their own pages.
	options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(findChromium(t)), chromedp.NoSandbox,
		chromedp.Flag("accept-lang", "en"), chromedp.WindowSize(laptopWidth, 800))
	ctx, cancel := chromedp.NewExecAllocator(context.Background(), append(options, extraOptions...)...)
	t.Cleanup(cancel)
	ctx, cancel = chromedp.NewContext(ctx)
	t.Cleanup(cancel)
	require.NoError(t, chromedp.Do(ctx)) // The first command starts the process, which lives as long as that command's context.
	return &tab{t: t, ctx: ctx}
}

// runActions executes steps that stay on the current page.
func (b *tab) runActions(steps ...chromedp.Action[chromedp.Void]) {
	b.t.Helper()
	ctx, cancel := context.WithTimeout(b.ctx, stepTimeout)
	defer cancel()
	require.NoError(b.t, chromedp.Do(ctx, steps...))
}

// runNavigation executes steps and waits until another page has loaded. It ends the interval in which that page ignores a double tap.
func (b *tab) runNavigation(steps ...chromedp.Action[chromedp.Void]) {
	b.t.Helper()
	b.navigationCount++
	b.evaluateScript[int](fmt.Sprint(`window.navigationCount = `, b.navigationCount))
	b.runActions(steps...)
	b.waitUntil(fmt.Sprintf(`window.navigationCount != %d && document.readyState == "complete"`, b.navigationCount))
	b.evaluateScript[bool](`document.getAnimations().forEach(animation => animation.finish()); true`)
}

// openPath loads a path of the page.
func (b *tab) openPath(path string) {
	b.t.Helper()
	b.runNavigation(chromedp.Navigate(b.baseURL + path))
}

// evaluateScript returns the value of a JavaScript expression.
func (b *tab) evaluateScript[T any](script string) T {
	b.t.Helper()
	ctx, cancel := context.WithTimeout(b.ctx, stepTimeout)
	defer cancel()
	result, err := chromedp.Run(ctx, chromedp.Evaluate[T](script))
	require.NoError(b.t, err)
	return result
}

// revealElement opens the details elements around the result of a JavaScript expression, and fails at once if it is null.
func (b *tab) revealElement(expression string) {
	b.t.Helper()
	if !b.evaluateScript[bool](`(element => {
		for (let parent = element; parent; parent = parent.parentElement) if (parent.tagName == "DETAILS") parent.open = true;
		element?.scrollIntoView({block: "nearest"});
		return Boolean(element);
	})(` + expression + `)`) {
		require.FailNow(b.t, "element not found", "%s in: %s", expression, b.getText())
	}
}

// clickElement clicks the centre of the result of a JavaScript expression with the mouse, and waits for the next page.
func (b *tab) clickElement(expression string) {
	b.t.Helper()
	b.revealElement(expression)
	centre := b.evaluateScript[[]float64](`(box => [box.x + box.width / 2, box.y + box.height / 2])(` + expression + `.getClientRects()[0])`)
	b.runNavigation(chromedp.MouseClickXY(centre[0], centre[1]))
}

// clickText clicks the first link or button whose text starts with prefix, and waits for the next page.
func (b *tab) clickText(prefix string) {
	b.t.Helper()
	b.clickElement(fmt.Sprintf(`[...document.querySelectorAll("a, button")].find(element => element.textContent.trim().startsWith(%q))`, prefix))
}

// submitForm clicks the primary button inside the element that matches a CSS selector, and waits for the next page.
func (b *tab) submitForm(selector string) {
	b.t.Helper()
	b.clickElement(fmt.Sprintf(`document.querySelector(%q)`, selector+" button.primary"))
}

// goBack presses the browser's Back button.
func (b *tab) goBack() {
	b.t.Helper()
	b.runNavigation(chromedp.Evaluate[chromedp.Void](`history.back()`))
}

// waitUntil polls a JavaScript condition until it is true.
func (b *tab) waitUntil(condition string) {
	b.t.Helper()
	ctx, cancel := context.WithTimeout(b.ctx, stepTimeout)
	defer cancel()
	for {
		// Evaluation fails while the page is being replaced.
		if isTrue, _ := chromedp.Run(ctx, chromedp.Evaluate[bool]("Boolean("+condition+")")); isTrue {
			return
		}
		require.NoError(b.t, ctx.Err(), "timeout while waiting for %s", condition)
		time.Sleep(20 * time.Millisecond)
	}
}

// fillInput replaces the text of the first input that matches a CSS selector, by typing.
func (b *tab) fillInput(selector, text string) {
	b.t.Helper()
	expression := fmt.Sprintf(`document.querySelector(%q)`, selector)
	b.revealElement(expression)
	b.evaluateScript[string](expression + `.focus(); document.activeElement.value = ""`)
	b.runActions(chromedp.KeyEvent(text))
}

// setValue sets the value of a select element or a date input.
func (b *tab) setValue(selector, value string) {
	b.t.Helper()
	expression := fmt.Sprintf(`document.querySelector(%q)`, selector)
	b.revealElement(expression)
	b.evaluateScript[string](fmt.Sprintf(`%s.value = %q`, expression, value))
	require.Equal(b.t, value, b.getValue(selector))
}

func (b *tab) getValue(selector string) string {
	b.t.Helper()
	return b.evaluateScript[string](fmt.Sprintf(`document.querySelector(%q).value`, selector))
}

// getText returns the visible text of the page, with white space collapsed.
func (b *tab) getText() string {
	b.t.Helper()
	return strings.Join(strings.Fields(b.evaluateScript[string](`document.body.innerText`)), " ")
}
