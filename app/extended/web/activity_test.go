package web_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"inventory-mcp/app/extended/auditlog"
	"inventory-mcp/app/extended/auth"
	"inventory-mcp/app/extended/domain"
	"inventory-mcp/tests/ledgertest"
)

func logCalls(t testing.TB, shop *ledgertest.Fixture, count int, client, name string) {
	_, err := auth.NewTokenService(shop.Store, time.Now).CreateToken(t.Context(), client, domain.ScopeRead)
	require.NoError(t, err)
	log, err := auditlog.OpenLog(shop.Store.Path(), 24*time.Hour, time.Now)
	require.NoError(t, err)
	for i := range count {
		log.RecordCall(auditlog.Event{
			Time: time.Now().Add(-time.Duration(i) * time.Second), Client: client, Tool: "get_stock", Outcome: auditlog.OutcomeOK,
			Arguments:        map[string]any{"name": name, "note": "private"},
			ClassifyArgument: func(argument string, _ any) (bool, bool) { return true, argument == "name" },
		})
	}
	require.NoError(t, log.Close())
}

func TestActivityPagesThroughTheCallLog(t *testing.T) {
	c := signIn(t, newFlourShop(t))
	assert.Contains(t, c.getPage("/activity").Text(), "No AI has called yet")
	logCalls(t, c.Fixture, 51, "till", "Flour")
	older := c.getPage("/activity").followLink("till").followLink("Older")
	assert.Regexp(t, `Who Looked up stock Flour Answered .*, [\d:]+ till Newest`, older.Text())
	assert.Contains(t, older.followLink("An AI on this computer").Text(), "No call matches")
}

func TestActivityShowsTheNameOfAnItemThatWasRequestedBySKU(t *testing.T) {
	shop := newFlourShop(t)
	shop.AddItem("Salt", "sku", "S1")
	logCalls(t, shop, 1, "till", "s1")
	assert.Contains(t, signIn(t, shop).getPage("/activity").Text(), "Looked up stock Salt (S1) Answered")
}

func TestActivityShowsNoDigests(t *testing.T) {
	c := signIn(t, newFlourShop(t))
	log, err := auditlog.OpenLog(c.Store.Path(), 24*time.Hour, time.Now)
	require.NoError(t, err)
	log.RecordCall(auditlog.Event{Time: time.Now(), Client: auth.StdioClient, Tool: "hmac:40d80e6dec1e", Outcome: auditlog.OutcomeRefused})
	require.NoError(t, log.Close())
	actual := c.getPage("/activity").Text()
	assert.Contains(t, actual, "Unknown tool")
	assert.NotContains(t, actual, "hmac")
}
