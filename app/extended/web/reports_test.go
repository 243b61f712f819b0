package web_test

import (
	"encoding/csv"
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/xuri/excelize/v2"

	"inventory-mcp/app/extended/domain"
	"inventory-mcp/tests/ledgertest"
)

// newReportShop returns a ledger whose March ends with 8 kg of butter at 2.50, after a waste of 2 kg, and with an item that has no cost.
func newReportShop(t *testing.T) *ledgertest.Fixture {
	shop := ledgertest.New(t, "2026-03-01")
	shop.AddItem("=Butter", "unit", "kg", "cost", "2.5", "supplier", "Dairy")
	shop.AddItem("Salt")
	shop = shop.WithToday(today)
	shop.Record(domain.KindCount, "Salt", "3", "2026-03-01")
	shop.Record(domain.KindReceipt, "=Butter", "10", "2026-03-02")
	shop.Record(domain.KindWaste, "=Butter", "2", "2026-03-20")
	shop.Record(domain.KindUse, "=Butter", "5", "2026-04-02")
	return shop
}

func TestAReportShowsAndDownloadsTheSamePeriod(t *testing.T) {
	actual := signIn(t, newReportShop(t)).getPage("/reports").followLink("Last month")
	assert.Contains(t, actual.Text(), "1 March 2026 – 31 March 2026")
	assert.Contains(t, actual.Text(), "Stock value 20.00 Cost of deliveries 25.00 Cost of use 0.00 Cost of waste 5.00")
	assert.Contains(t, actual.Text(), "1 item has no cost")
	assert.Contains(t, actual.Source, `class="bars waste"`)

	file := actual.followLink("Download CSV")
	assert.Equal(t, "attachment; filename=report-2026-03-01-2026-03-31.csv", file.Header.Get("Content-Disposition"))
	records, err := csv.NewReader(strings.NewReader(file.Source)).ReadAll()
	require.NoError(t, err)
	require.Len(t, records, 4)
	assert.NotEqual(t, "=Butter", records[1][0], "a spreadsheet must not run the name")
	assert.Equal(t, []string{"8", "20", "25", "0", "5"}, records[1][12:])
	assert.Equal(t, []string{"3", "", "", "", ""}, records[2][12:])
	assert.Equal(t, []string{"20", "25", "0", "5"}, records[3][13:])
}

func TestAReportDownloadHasHeadersInThePageLanguage(t *testing.T) {
	file := signIn(t, newReportShop(t)).getPage("/reports/download?format=xlsx&supplier=dairy", "Accept-Language", "es")
	workbook, err := excelize.OpenReader(strings.NewReader(file.Source))
	require.NoError(t, err)
	rows, err := workbook.GetRows("Informe")
	require.NoError(t, err)
	require.Len(t, rows, 3)
	assert.Equal(t, []string{"Artículo", "=Butter", "Total"}, []string{rows[0][0], rows[1][0], rows[2][0]})
}

func TestAnInvalidReportQueryKeepsTheFilters(t *testing.T) {
	owner := signIn(t, newReportShop(t))
	for _, query := range []string{"since=2026-04-02&until=2026-04-01", "since=soon", "sort=colour", "supplier=Nobody", "cursor=x"} {
		actual := owner.getPage("/reports?" + query)
		assert.Contains(t, actual.Source, `role="alert"`, query)
		assert.Contains(t, actual.Text(), "Show the report", query)
	}
	assert.Equal(t, http.StatusUnprocessableEntity, owner.getPage("/reports/download?format=pdf").Status)
	assert.Contains(t, owner.getPage("/reports?q=nothing").Text(), "No item matches")
	for _, query := range []string{"since=" + today, "since=1971-01-01", "sort=expires", "sort=last_used", "sort=days_of_cover"} {
		assert.Contains(t, owner.getPage("/reports?"+query).Text(), "Cost of waste", query)
	}
}
