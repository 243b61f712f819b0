package sheetparse_test

import (
	"encoding/json/v2"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"inventory-mcp/app/extended/domain"
	"inventory-mcp/app/extended/i18n"
)

// storeProfile parses content, and returns its profile after a JSON round trip.
func storeProfile(t *testing.T, content string, flags ...string) (profiles []domain.ImportProfile) {
	t.Helper()
	encoded, err := json.Marshal([]domain.ImportProfile{mustParse(t, content, flags...).Profile})
	require.NoError(t, err)
	require.NoError(t, json.Unmarshal(encoded, &profiles))
	return profiles
}

func TestOptionsAreRemembered(t *testing.T) {
	for _, testCase := range []struct {
		name, first, second string
		flags, expectedRows []string
		expectedNote        string
	}{
		{"columns", "Title\nWhat,Left\nRye,1\n", "Title\nLEFT;WHAT\n2;Oat\n", newStringList("map=name=#1", "map=quantity=Left"), newStringList("Oat 2"), `--map "name=What"`},
		{"encoding", "Art\xedculo,Stock\nSal,1\n", "Art\xedculo,Stock\nAz\xfacar,2\n", newStringList("encoding=windows-1252"), newStringList("Azúcar 2"), "--encoding windows-1252"},
		{"UTF-8 after another encoding", "name,qty\nAz\xfacar,1\n", "name,qty\nAzúcar,2\n", newStringList("encoding=windows-1252"), newStringList("Azúcar 2"), ""},
		{"a detected date order", "date,item,sold\n03/14/2026,a,1\n", "date,item,sold\n04/01/2026,a,2\n", nil, newStringList("2026-04-01 a use 2"), "--date-order mdy"},
		{"a file that shows its format", "name;qty\na;1,375\n", "name;qty\na;2.5\n", newStringList("decimal=comma"), newStringList("a 2.5"), ""},
		{"an indicated kind", "date,item,qty sold\n2026-04-01,a,1\n", "date,item,qty sold\n2026-04-02,a,2\n", newStringList("kind=use"), newStringList("2026-04-02 a use 2"), "--kind use"},
		{"duplicates", "name,qty\na,1\na,2\n", "name,qty\nb,2\nb,2\n", newStringList("duplicates=sum"), newStringList("b 4"), "--duplicates sum"},
	} {
		t.Run(testCase.name, func(t *testing.T) {
			sheet, report, err := parseWithProfiles(testCase.second, storeProfile(t, testCase.first, testCase.flags...))
			require.NoError(t, err)
			assert.Equal(t, testCase.expectedRows, formatRows(sheet))
			if testCase.expectedNote == "" {
				assert.Empty(t, report.Remembered)
			} else {
				assert.Contains(t, formatReport(report, i18n.English), testCase.expectedNote)
			}
		})
	}
}

func TestAKindThatTheHeadersDoNotIndicateIsNotRemembered(t *testing.T) {
	const content = "date,item,quantity\n2026-04-01,a,1\n"
	for _, flag := range newStringList("kind=use", "map=out=quantity") {
		_, _, err := parseWithProfiles(content, storeProfile(t, content, flag))
		assert.Equal(t, "kind_needed", domain.GetCode(err), flag)
	}
}

func TestAProfileAppliesOnlyToItsHeaders(t *testing.T) {
	profiles := storeProfile(t, "name,qty\nAz\xfacar,1\n", "encoding=windows-1252")
	_, _, err := parseWithProfiles("item,stock\nAz\xfacar,1\n", profiles)
	assert.Equal(t, "bad_encoding", domain.GetCode(err))
}

func TestAnOptionOverridesTheProfile(t *testing.T) {
	const content = "name,a,b\nRye,1,2\n"
	sheet, _, err := parseWithProfiles(content, storeProfile(t, content, "map=quantity=a"), "map=quantity=b")
	require.NoError(t, err)
	assert.Equal(t, newStringList("Rye 2"), formatRows(sheet))
	assert.Equal(t, "b", sheet.Profile.Map[domain.FieldQuantity])
}
