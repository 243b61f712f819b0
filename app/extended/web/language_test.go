package web_test

import (
	"net/http"
	"regexp"
	"testing"

	"github.com/stretchr/testify/assert"

	"inventory-mcp/app/extended/domain"
	"inventory-mcp/app/extended/proposals"
)

func TestTheLanguageSettingOverridesTheBrowser(t *testing.T) {
	owner := signIn(t, newFlourShop(t))
	assert.Contains(t, owner.getPage("/", "Accept-Language", "fr, es;q=0.8, en;q=0.5").Text(), "viernes 3 de abril de 2026")
	assert.Contains(t, owner.newClient().getPage("/", "Accept-Language", "es").Source, `<html lang="es">`)
	assert.Contains(t, owner.getPage("/", "Accept-Language", "fr").Text(), "Friday 3 April 2026")

	assert.Contains(t, owner.getPage("/settings").findForm("save").submitForm("language", "es").Text(), "Se guardaron los ajustes")
	assert.Contains(t, owner.getPage("/stock", "Accept-Language", "en").Text(), "1 artículo,")
}

var timeZonePattern = regexp.MustCompile(`Africa/Abidjan.*UTC`)

func TestSpanishScreensContainNoEnglishAndNoCatalogKeys(t *testing.T) {
	shop := newShop(t, "Harina", "kg", "Molino")
	proposeMovement(t, shop, "stdio", proposals.MovementRequest{Name: "Harina", Kind: domain.KindWaste, Quantity: domain.One, Reason: "pests"})
	logCalls(t, shop, 1, "caja", "Harina")
	owner := signIn(t, shop)
	owner.getPage("/settings").findForm("save").submitForm("language", "es")
	for _, path := range append(screenPaths, "/items/1?until=2026-04-09") {
		actual := owner.getPage(path)
		assert.Equal(t, http.StatusOK, actual.Status, path)
		assert.NotRegexp(t, `\b(the|and|is|of|to|for|days?|stdio)\b|\bweb[a-z_]*\.[a-z]|%!`, timeZonePattern.ReplaceAllString(actual.Text(), ""), path)
	}
}

func TestANumberWithThreeDecimalsFollowsTheLanguageAndTheCountry(t *testing.T) {
	owner := signIn(t, newFlourShop(t))
	for _, test := range []struct{ language, country, accepted, rejected string }{
		{"en", "", "1.375", "1,375"},
		{"es", "ES", "1,375", "1.375"},
		{"es", "MX", "1.375", "1,375"},
		{"es", "", "1,3750", "1,375"},
		{"es", "", "1,3750", "1.375"},
	} {
		owner.getPage("/settings").findForm("save").submitForm("language", test.language, "country", test.country)
		editor := owner.getPage("/items/1").findForm("edit")
		assert.Contains(t, editor.submitForm("price", test.rejected, "original-price", "").findForm("edit").fieldErrors["price"], test.accepted, test)
		assert.Equal(t, test.accepted, editor.submitForm("price", test.accepted, "original-price", "").findForm("edit").Get("price"), test)
	}
}
