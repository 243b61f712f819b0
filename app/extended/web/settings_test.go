package web_test

import (
	"net/http"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"inventory-mcp/app/extended/domain"
	"inventory-mcp/app/extended/ledger"
	"inventory-mcp/tests/ledgertest"
)

func TestAStaleSettingsFormWritesOnlyItsChanges(t *testing.T) {
	owner := signIn(t, ledgertest.New(t, today))
	owner.getPage("/settings").findForm("save").submitForm("closed_dates", "2026-05-01 2026-08-15")
	settings, err := owner.Catalog.GetSettings(t.Context())
	require.NoError(t, err)
	assert.False(t, settings.OpenDaysSetByOwner, "an import may still infer the open days")

	stale, other := owner.getPage("/settings").findForm("save"), owner.getPage("/settings").findForm("save")
	other.Values["open_days"] = []string{"tue", "sat"}
	other.submitForm("time_zone", "Europe/Madrid", "country", "ES", "closed_dates", "2026-05-01\r\n2026-08-15\r\n2026-12-25")
	stale.submitForm("review_days", "3", "closed_dates", "2026-05-01")

	actual, err := owner.Catalog.GetSettings(t.Context())
	require.NoError(t, err)
	assert.Equal(t, "tue,sat", actual.OpenDays.String())
	assert.Equal(t, domain.Settings{
		TimeZone: "Europe/Madrid", Country: "ES", OpenDays: actual.OpenDays, OpenDaysSetByOwner: true, ReviewDays: 3,
		ClosedDates: []domain.Date{ledgertest.ParseDate("2026-05-01"), ledgertest.ParseDate("2026-12-25")},
	}, actual)
}

func TestSettingsListAllErrors(t *testing.T) {
	settings := signIn(t, newFlourShop(t)).getPage("/settings").findForm("save")
	settings.Del("open_days")
	actual := settings.submitForm("review_days", "91", "closed_dates", "25/12").findForm("save")
	assert.Len(t, actual.fieldErrors, 3)
	assert.Contains(t, actual.fieldErrors["open_days"], "at least one weekday")
}

func TestSettingsRepairATimeZoneThatDoesNotLoad(t *testing.T) {
	shop := newFlourShop(t)
	require.NoError(t, shop.Store.Write(t.Context(), func(writer ledger.Writer) error {
		return writer.SaveSettings(domain.Settings{TimeZone: "Moon/Base", OpenDays: domain.EveryDay})
	}))
	server := startServer(t, shop, "")
	actual := server.newClient().getPage(<-server.links)
	assert.Contains(t, actual.Text(), "Moon/Base")
	actual = actual.followLink("Settings").findForm("save").submitForm("time_zone", "UTC")
	assert.Contains(t, actual.followLink("Today").Text(), "Friday 3 April")
}

func TestSupplierTermsAreEdited(t *testing.T) {
	owner := signIn(t, newFlourShop(t))
	stale, terms := owner.getPage("/items/1").followLink("Mill").findForm("save"), owner.getPage("/suppliers").followLink("Edit Mill").findForm("save")
	terms.Values["delivery_days"] = []string{"tue", "fri"}
	terms.submitForm()
	assert.Contains(t, stale.submitForm("min_order_value", "80,5").Text(), "Mill 1 item · delivers on Tuesday and Friday · minimum order 80.50")
	assert.Contains(t, owner.getPage("/suppliers/edit").findForm("save").submitForm("supplier", "Dairy").Text(), "Dairy 0 items · delivers on any open day")
}

func TestADownloadedBackupOpensAsALedger(t *testing.T) {
	actual := signIn(t, newFlourShop(t)).getPage("/settings").followLink("Download a backup")
	require.Equal(t, http.StatusOK, actual.Status)
	assert.Equal(t, "attachment; filename=ledger-"+today+".db", actual.Header.Get("Content-Disposition"))
	path := filepath.Join(t.TempDir(), "backup.db")
	require.NoError(t, os.WriteFile(path, []byte(actual.Source), 0o600))
	assert.Equal(t, "20", ledgertest.Open(t, path, today).GetQuantity("Flour"))
}
