package cli_test

import (
	"fmt"
	"math/rand/v2"
	"net/http"
	"runtime"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"inventory-mcp/app/extended/domain"
	"inventory-mcp/tests/ledgertest"
)

type recommendation struct {
	ReorderPoint float64 `json:"reorder_point"`
	OrderNow     bool    `json:"order_now"`
}

func TestDemoAnswersTheFridayQuestionAndKeepsNothing(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	demo := s.newCommand("demo").WithEnv("TMPDIR=" + s.directory)
	text := collapseWhitespace(demo.Output(t))
	for _, expected := range []string{
		`\(AZ50\) 2 kg [\d.]+ kg no`, `\(H25\) 140 kg [\d.]+ kg yes`, `Order from Molino La Espiga`,
		`textbook 93.8 kg wait`, `forecast 14\d\.\d kg order 6 × saco`, `demo --web`,
	} {
		assert.Regexp(t, expected, text)
	}
	answer := decodeJSON[struct {
		Coverage []struct{ Until string }
		Flour    struct{ Textbook, Forecast recommendation }
	}](t, demo.With("--json", "--addr", "127.0.0.1:0", "--web=false").Output(t))
	require.Len(t, answer.Coverage, 4)
	assert.Equal(t, "2026-04-04", answer.Coverage[0].Until)
	assert.False(t, answer.Flour.Textbook.OrderNow)
	assert.True(t, answer.Flour.Forecast.OrderNow)
	assert.InDelta(t, 146, answer.Flour.Forecast.ReorderPoint, 3)
	assert.Empty(t, listFileNames(t, s.directory))
}

func TestDemoServesThePageWhenAsked(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	demo := s.newCommand("demo", "--addr", "127.0.0.1:0").WithEnv("TMPDIR=" + s.directory).Start(t)
	link := demo.WaitFor(`(http://127\.0\.0\.1:\d+\S*)\n`)
	assert.Contains(t, demo.GetLog(), "93.8")
	response, err := http.Get(link)
	require.NoError(t, err)
	require.NoError(t, response.Body.Close())
	assert.Contains(t, response.Header.Get("Content-Type"), "text/html")
	if code := demo.Stop(); runtime.GOOS != "windows" {
		assert.Zero(t, code)
		assert.Empty(t, listFileNames(t, s.directory))
	}
}

func TestPlan(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	assert.Contains(t, s.runCommand("plan", "--demo"), "Friday 3 April 2026: 4 items to order.")
	text := s.runCommand("plan", "--demo", "--supplier", "espiga", "--text")
	assert.True(t, strings.HasPrefix(text, "To: Molino La Espiga\n"), text)
	assert.Contains(t, text, "6 × saco de 25 kg (150 kg)")
	assert.NotContains(t, text, "Mantequilla")
	assert.Contains(t, s.runFailingCommand(1, "plan", "--demo", "--supplier", "nobody"), `"Molino La Espiga"`)
	assert.InDelta(t, 93.8, decodeJSON[recommendation](t, s.runCommand("plan", "H25", "--demo", "--method", "textbook", "--json")).ReorderPoint, 0.05)
	assert.Contains(t, collapseWhitespace(s.runCommand("plan", "H25", "--demo", "--service-level", "98%")), "Service level 98%")
	assert.Contains(t, s.runCommand("stock", "AZ50", "--demo", "--until", "tomorrow"), "not enough through Saturday 4 April 2026")
}

func TestPlanFromAMinimumToAnOrder(t *testing.T) {
	t.Parallel()
	s := newShopWithFlour(t)
	plan := collapseWhitespace(s.runCommand("plan"))
	assert.Contains(t, plan, "Flour (H25) 140 kg history")
	assert.Contains(t, plan, "--minimum")
	assert.Empty(t, s.runCommand("plan", "--text"))
	assert.Contains(t, s.runCommand("backtest"), "Not enough history for Flour")
	assert.Contains(t, s.runCommand("simulate", "--json"), `"error": "not_enough_history"`)
	assert.Contains(t, s.runFailingCommand(1, "backtest", "flour"), "Not enough history")

	s.runCommand("item", "set", "flour", "--minimum", "150")
	assert.Contains(t, s.runCommand("plan"), "1 item to order")
	s.runCommand("orders", "add", "flour", "6")
	assert.Contains(t, s.runCommand("plan"), "Flour (H25): on order")
}

func TestBacktestAndSimulate(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	assert.Regexp(t, `by eye \d+ .* textbook \d+ .* forecast \d+ .* as recorded 9`, collapseWhitespace(s.runCommand("backtest", "H25", "--demo")))
	all := decodeJSON[struct {
		Results []struct{ Policies []struct{ Policy string } }
	}](t, s.runCommand("backtest", "--demo", "--json"))
	require.Len(t, all.Results, 4)
	assert.Len(t, all.Results[0].Policies, 3)

	risks := func(seed string) string {
		_, table, _ := strings.Cut(s.runCommand("simulate", "H25", "--demo", "--seed", seed), "\n\n")
		return collapseWhitespace(table)
	}
	first := risks("7")
	assert.Regexp(t, `95% 1.64 93.8 [45]\.\d% 2\d\.\d%`, first)
	assert.Equal(t, first, risks("7"))
	assert.NotEqual(t, first, risks("8"))
}

func TestScoreDoesNotOpenTheLedger(t *testing.T) {
	t.Parallel()
	s, random := newShop(t), rand.New(rand.NewPCG(1, 2))
	demand := []string{"date,item,quantity"}
	for day := range domain.Date(200) {
		date := ledgertest.ParseDate("2019-01-01") + day
		demand = append(demand, fmt.Sprintf("%s,bread,%d", date, 20+10*int(date.Weekday())+random.IntN(10)))
	}
	file := s.writeFile("demand.csv", strings.Join(demand, "\n"))
	score := decodeJSON[struct {
		Items int
		Loss  float64
	}](t, s.runCommand("score", file, "--json"))
	assert.Equal(t, 1, score.Items)
	assert.Positive(t, score.Loss)
	assert.Less(t, score.Loss, 1.0, "the forecast knows the weekdays")
	assert.Contains(t, s.runCommand("score", file), "Forecast held")
	assert.Contains(t, s.runFailingCommand(1, "score", s.writeFile("short.csv", strings.Join(demand[:20], "\n"))), "Not enough history")
	assert.NoFileExists(t, s.db)
}
