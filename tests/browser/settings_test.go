package browser_test

import (
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"inventory-mcp/app/extended/catalog"
	"inventory-mcp/app/extended/domain"
	"inventory-mcp/tests/ledgertest"
)

func TestThePageFollowsTheBrowserAndSavesOnlyChangedSettings(t *testing.T) {
	shop := newFlourShop(t)
	shop.Record(domain.KindWaste, "Flour", "0.5", "")
	owner := openBrowser(t, chromedp.Flag("accept-lang", "es-ES"))
	owner.signIn(startPage(t, shop, "127.0.0.1:0"))
	owner.clickText("Existencias")
	assert.Contains(t, owner.getText(), "19,5 kg")
	owner.clickText("Flour")
	assert.Regexp(t, `Probablemente se agote el \pL+ \d de abril`, owner.getText())

	owner.clickText("Ajustes")
	otherDevice := catalog.SettingsChange{TimeZone: new("America/Mexico_City"), OpenDays: new(domain.Weekdays(0b1111110)), Close: []domain.Date{ledgertest.ParseDate("2026-12-25")}}
	expected, err := shop.Catalog.ChangeSettings(t.Context(), otherDevice)
	require.NoError(t, err)
	owner.setValue("[name=country]", "ES")
	owner.setValue("[name=language]", "en")
	owner.clickText("Guardar los ajustes")
	assert.Contains(t, owner.getText(), "The settings are saved")
	assert.Equal(t, "America/Mexico_City", owner.getValue("[name=time_zone]"))

	actual, err := shop.Catalog.GetSettings(t.Context())
	require.NoError(t, err)
	expected.Country, expected.Language = "ES", "en"
	assert.Equal(t, expected, actual)
}
