package web_test

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"mime/multipart"
	"net"
	"net/http"
	"net/url"
	"os"
	"regexp"
	"runtime"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"inventory-mcp/tests/ledgertest"
)

// useTemporaryUploadDirectory catches the page's temporary files.
func useTemporaryUploadDirectory(t *testing.T) (files func() []os.DirEntry) {
	directory := t.TempDir()
	t.Setenv("TMPDIR", directory)
	t.Setenv("TMP", directory)
	return func() []os.DirEntry {
		entries, err := os.ReadDir(directory)
		require.NoError(t, err)
		return entries
	}
}

func TestAPreviewShowsTheSKUsOfItemsThatShareAName(t *testing.T) {
	owner := signIn(t, ledgertest.New(t, today))
	useTemporaryUploadDirectory(t)
	actual := owner.uploadFile("stock.csv", "name,sku,quantity\nSugar,A1,20\nSugar,A2,5\n").Text()
	assert.Contains(t, actual, "Sugar (A1): unknown → 20 Sugar (A2): unknown → 5")
}

func TestTheSpanishLabelsOfTheItemFormAreReadAsHeaders(t *testing.T) {
	owner := signIn(t, ledgertest.New(t, today))
	useTemporaryUploadDirectory(t)
	owner.uploadFile("stock.csv", "Nombre,Existencias actuales,Existencias mínimas,Costo por unidad,Nombre del paquete,Tamaño del paquete\nSal,5,2,4,caja,6\n").
		findForm("submit").submitForm("confirm", "")
	actual := owner.getPage("/items/1").findForm("edit")
	assert.Equal(t, []string{"2", "4", "caja", "6"}, []string{actual.Get("minimum"), actual.Get("cost"), actual.Get("pack_name"), actual.Get("pack_size")})
}

func TestAFileIsPreviewedThenImportedOnce(t *testing.T) {
	owner, files := signIn(t, ledgertest.New(t, today)), useTemporaryUploadDirectory(t)
	assert.Equal(t, "/import", owner.getPage("/").URL.Path, "an empty ledger opens here")

	preview := owner.uploadFile("log.csv", "date,name,kind,quantity\n2026-04-01,Flour,receipt,10\n2026-04-02,Flour,use,4\n")
	assert.Contains(t, preview.Text(), "New items 1 Changed items 0 Counts 0 Movements 2")
	assert.Contains(t, owner.getPage("/stock").Text(), "no items yet")
	require.Len(t, files(), 1)
	if info, err := files()[0].Info(); assert.NoError(t, err) && runtime.GOOS != "windows" {
		assert.Equal(t, os.FileMode(0o600), info.Mode())
	}

	changed := preview.findForm("submit").submitForm("confirm", "", "overlap", "append")
	assert.Contains(t, changed.Text(), "nothing was imported yet")
	otherTab := owner.getPage(changed.URL.String())
	for _, tab := range []page{changed, changed, otherTab} {
		assert.Contains(t, tab.findForm("submit").submitForm("confirm", "").Text(), "The file is imported")
	}
	assert.Equal(t, "6", owner.GetQuantity("Flour"))
	assert.Empty(t, files())
}

func TestAnUnclearFileIsSettledOnThePage(t *testing.T) {
	owner := signIn(t, ledgertest.New(t, today))
	actual := owner.uploadFile("stock.csv", "name;quantity;shelf\nAz\xfacar;1,375;7\n")
	assert.Contains(t, actual.Text(), "not valid utf-8")
	assert.NotContains(t, actual.Text(), "Import it")

	actual = actual.findForm("submit").submitForm("encoding", "windows-1252", "decimal", "comma")
	assert.Contains(t, actual.Text(), "Azúcar: 1.375")
	assert.Regexp(t, "Columns not used.* shelf Read it another way", actual.Text())

	actual.findForm("submit").submitForm("map-quantity", "#3").findForm("submit").submitForm("confirm", "")
	assert.Equal(t, "7", owner.GetQuantity("Azúcar"))

	actual = owner.uploadFile("log.csv", "date,name,kind,quantity\n2026-04-03 23:59:59,Azúcar,gobbled,2\n")
	actual.findForm("submit").submitForm("words", "gobbled=use").findForm("submit").submitForm("confirm", "")
	assert.Equal(t, "5", owner.GetQuantity("Azúcar"))
}

func TestUploadsDoNotPileUp(t *testing.T) {
	owner, files := signIn(t, ledgertest.New(t, today)), useTemporaryUploadDirectory(t)
	owner.uploadFile("a.csv", "").findForm("discard").submitForm()
	assert.Empty(t, files())
	for range 6 {
		owner.uploadFile("a.csv", "name\nFlour\n")
	}
	assert.Len(t, files(), 4)
	assert.Contains(t, owner.uploadFile("", "").Text(), "Choose a file first")
	owner.stop()
	assert.Empty(t, files())
}

func TestAHugeUploadIsRefusedUnread(t *testing.T) {
	owner := signIn(t, ledgertest.New(t, today))
	address := owner.getPage("/import").URL
	connection, err := net.Dial("tcp", address.Host)
	require.NoError(t, err)
	defer connection.Close()
	fmt.Fprintf(connection, "POST /upload HTTP/1.1\r\nHost: %s\r\nCookie: %s\r\nContent-Length: %d\r\n\r\n",
		address.Host, owner.httpClient.Jar.Cookies(address)[0], 600<<20)
	response, err := http.ReadResponse(bufio.NewReader(connection), nil)
	require.NoError(t, err)
	defer response.Body.Close()
	assert.Equal(t, http.StatusRequestEntityTooLarge, response.StatusCode)
}

func TestAnExportImportsIntoAnotherShop(t *testing.T) {
	owner := signIn(t, newFlourShop(t))
	for _, what := range []string{"items", "movements"} {
		for label, format := range map[string]string{"Excel": "xlsx", "CSV": "csv", "JSON": "json"} {
			file := owner.getPage("/import").followLink(strings.ToUpper(what[:1]) + what[1:] + ": " + label)
			assert.Equal(t, "attachment; filename="+what+"-"+today+"."+format, file.Header.Get("Content-Disposition"))
			other := signIn(t, ledgertest.New(t, today))
			other.uploadFile("export", file.Source).findForm("submit").submitForm("confirm", "")
			assert.Equal(t, "20", other.GetQuantity("Flour"), what, format)
		}
	}
}

func TestARefusalOffersItsChoicesAndAnImportCanBeUndone(t *testing.T) {
	owner := signIn(t, ledgertest.New(t, today))
	owner.uploadFile("stock.csv", "name,stock\nFlour,100\n").findForm("submit").submitForm("date", "2026-03-01").findForm("submit").submitForm("confirm", "")
	preview := owner.uploadFile("week1.csv", "date,item,quantity\n2026-04-01,Flour,3\n")
	assert.NotContains(t, preview.Text(), "--kind")
	useLink := regexp.MustCompile(`href="([^"]*kind=use[^"]*)"`).FindStringSubmatch(preview.Source)
	require.NotNil(t, useLink)
	owner.getPage(useLink[1]).findForm("submit").submitForm("confirm", "")

	preview = owner.uploadFile("week2.csv", "date,item,quantity\n2026-04-01,Flour,8\n").findForm("submit").submitForm("kind", "use")
	assert.NotContains(t, preview.Text(), "--replace")
	preview = preview.followLink("Replace the earlier rows")
	assert.Contains(t, preview.Text(), "Stock before and after (1) Flour: 97 → 92 Rows replaced (1)")
	preview.findForm("submit").submitForm("confirm", "")
	assert.Equal(t, "92", owner.GetQuantity("Flour"))

	refused := owner.getPage("/import").findForm("2/undo").submitForm().findForm("2/undo").submitForm()
	assert.Contains(t, refused.Text(), "import 3 (week2.csv) matched or replaced its rows")
	question := owner.getPage("/import").findForm("3/undo").submitForm()
	assert.Contains(t, question.Text(), "This takes back the import of week2.csv: 1 movement added, 1 row replaced.")
	assert.Regexp(t, "The import of week2.csv is undone.* week2.csv undone", question.findForm("3/undo").submitForm().Text())
	assert.Equal(t, "97", owner.GetQuantity("Flour"))
}

func TestRecipesAreKeptInAFileOfTheirOwn(t *testing.T) {
	owner := signIn(t, newFlourShop(t))
	summary := owner.uploadFile("summary.csv", "item,sold\nCroissant,40\n").findForm("submit").submitForm("period-from", today, "period-to", today, "recipes", "yes")
	assert.Contains(t, summary.Text(), "No recipes are saved yet")
	recipesURL := "/recipes?from=" + url.QueryEscape(summary.URL.RequestURI())
	assert.Contains(t, owner.uploadTo(recipesURL, "recipes.csv", "a,b\n1,2\n").Text(), "recipes file")

	preview := owner.uploadTo(recipesURL, "recipes.csv", "product,item,quantity\nCroissant,Yeast,0.05\n")
	assert.Contains(t, preview.Text(), "Movements 1")
	preview.findForm("submit").submitForm("confirm", "")
	for suffix, hasProduct := range map[string]bool{"": false, "-wal": false, ".recipes-key": false, ".recipes": true} {
		content, err := os.ReadFile(owner.Store.Path() + suffix)
		require.NoError(t, err)
		assert.Equal(t, hasProduct, strings.Contains(strings.ToLower(string(content)), "croissant"), suffix)
	}
	owner.getPage("/import").findForm("recipes/delete").submitForm()
	assert.NoFileExists(t, owner.Store.Path()+".recipes")
}

func TestALedgerIsNotImportedAsASpreadsheet(t *testing.T) {
	backup, err := os.ReadFile("../../../tests/migration/testdata/format1/ledger.db")
	require.NoError(t, err)
	owner, listFiles := signIn(t, ledgertest.New(t, today)), useTemporaryUploadDirectory(t)
	assert.Contains(t, owner.uploadFile("backup.db", string(backup)).Text(), `inventory-mcp restore "backup.db"`)
	assert.Empty(t, listFiles())
}

// uploadTo posts one file to the multipart form at address.
func (c *client) uploadTo(address, name, content string) page {
	var body bytes.Buffer
	parts := multipart.NewWriter(&body)
	file, err := parts.CreateFormFile("recipes", name)
	require.NoError(c.t, err)
	_, err = io.WriteString(file, content)
	require.NoError(c.t, errors.Join(err, parts.Close()))
	return c.sendRequest(http.MethodPost, address, &body, "Content-Type", parts.FormDataContentType())
}
