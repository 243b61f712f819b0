package importer_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"inventory-mcp/app/extended/catalog"
	"inventory-mcp/app/extended/domain"
	"inventory-mcp/app/extended/importer"
	"inventory-mcp/app/extended/stock"
	"inventory-mcp/tests/ledgertest"
)

const logHeader = "date,item,kind,quantity"

func TestUntimedSalesFollowAMorningCount(t *testing.T) {
	t.Parallel()
	shop := newFixture(t, "Flour")
	shop.Record(domain.KindCount, "Flour", "50", "2026-11-02 07:00")
	assert.Zero(t, shop.importText(joinLines(salesHeader, "2026-11-02,Flour,30")).Absorbed.Count)
	assert.Equal(t, "20", shop.GetQuantity("Flour"))
}

func TestADatedCountClosesItsDayInEitherOrder(t *testing.T) {
	t.Parallel()
	sales := joinLines(salesHeader, "2026-11-02,Flour,12")
	for name, recordCount := range map[string]func(fixture){
		"typed":          func(shop fixture) { shop.Record(domain.KindCount, "Flour", "38", "2026-11-02") },
		"items file":     func(shop fixture) { shop.importText("name,stock\nFlour,38\n", "date=2026-11-02") },
		"movements file": func(shop fixture) { shop.importText(joinLines(logHeader, "2026-11-02,Flour,count,38")) },
	} {
		countFirst, salesFirst := newFixture(t, "Flour"), newFixture(t, "Flour")
		recordCount(countFirst)
		assert.Equal(t, []note{{2, "Flour", "before the count of 38 on 2026-11-02 (entry 2)"}}, listNotes(countFirst.importText(sales).Absorbed), name)
		salesFirst.importText(sales)
		recordCount(salesFirst)
		assert.Equal(t, []string{"38", "38"}, []string{countFirst.GetQuantity("Flour"), salesFirst.GetQuantity("Flour")}, name)
	}
}

func TestUntimedRowsKeepTheirOrderAroundACount(t *testing.T) {
	t.Parallel()
	shop := newFixture(t, "Flour")
	newLog := func(rows ...string) string {
		return joinLines(logHeader, "2026-11-02,Flour,"+strings.Join(rows, "\n2026-11-02,Flour,"))
	}
	shop.importText(newLog("use,5", "count,40", "receipt,10", "use,3"))
	assert.Equal(t, "47", shop.GetQuantity("Flour"))
	corrected := shop.importText(newLog("use,6", "count,41", "receipt,10", "use,3"), "replace")
	assert.Equal(t, "48", shop.GetQuantity("Flour"))
	shop.undoImport(corrected.ImportID)
	assert.Equal(t, "47", shop.GetQuantity("Flour"))

	closing := joinLines(logHeader, "2026-11-03,Flour,count,30")
	shop.importText(closing)
	shop.importText(closing + "2026-11-03,Flour,use,1\n")
	assert.Equal(t, "29", shop.GetQuantity("Flour"), "a row that a later export adds after the count")
}

func TestOnlyTheShareAfterACountComesOffIt(t *testing.T) {
	t.Parallel()
	shop := newFixture(t, "Flour")
	shop.Record(domain.KindCount, "Flour", "40", "2026-11-25")
	summary, period := "item,sold\nFlour,70\n", "period=2026-11-23..2026-11-29"
	assert.Equal(t, 3, shop.importText(summary, period).Absorbed.Count)
	assert.Equal(t, "0", shop.GetQuantity("Flour"))
	assert.Equal(t, "2026-11-29", shop.getItem("Flour").ImportedThrough.String())

	shop.changeSettings(catalog.SettingsChange{OpenDays: new(domain.EveryDay &^ 1)})
	assert.Equal(t, 1, shop.importText(summary, period).Repeated.Count, "identity does not depend on the calendar")
	shop.requireRefusal(overlapCode, joinLines(salesHeader, "2026-11-26,Flour,9"))
	shop.requireRefusal(overlapCode, "item,sold\nFlour,77\n", period)
}

func TestAPeriodIsSpreadExactlyOverOpenDaysUpToToday(t *testing.T) {
	t.Parallel()
	shop := newFixture(t, "Flour")
	shop.Fixture = shop.WithClock(stock.Clock{Now: func() time.Time { return ledgertest.ParseTime(today + " 18:00").At.Time() }})
	shop.changeSettings(catalog.SettingsChange{OpenDays: new(domain.EveryDay &^ 1)})
	assert.Equal(t, 3, shop.importText("item,sold\nFlour,10\n", "period=2026-11-27..2026-12-06").Movements)
	assert.Equal(t, "90", shop.GetQuantity("Flour"))
	shop.requireRefusal("bad_rows", "item,sold\nFlour,10\n", "period=2199-01-01..2199-01-07")
}

func TestWeeklyDatesNeedAMeaningWhichIsRemembered(t *testing.T) {
	t.Parallel()
	shop := newFixture(t, "Flour")
	weekly := joinLines(salesHeader, "2026-10-04,Flour,7", "2026-10-11,Flour,7", "2026-10-25,Flour,7", "2026-11-01,Flour,7")
	assert.Regexp(t, "a week apart.*--dates period-end.*--dates period-start.*--dates day", shop.requireRefusal("dates_needed", weekly))
	shop.requireRefusal("period_needed", joinLines(salesHeader, "2026-10-04,Flour,7"), "dates=period-end")
	assert.Equal(t, 28, shop.importText(weekly, "dates=period-end").Movements)

	next := shop.importText(joinLines(salesHeader, "2026-11-08,Flour,14"))
	assert.Equal(t, 7, next.Movements)
	assert.Contains(t, fmt.Sprint(next.Notes), "--dates period-end was remembered")
	daily := joinLines(salesHeader, "2026-11-09,Flour,1", "2026-11-10,Flour,1")
	shop.requireRefusal("dates_needed", daily)
	assert.Equal(t, 2, shop.importText(daily, "dates=day").Movements)
}

func TestMonthlyTotalsCoverCalendarMonths(t *testing.T) {
	t.Parallel()
	for meaning, dates := range map[string][]string{
		"period-end":   {"2026-01-31", "2026-02-28", "2026-03-31", "2026-04-30"},
		"period-start": {"2026-01-01", "2026-02-01", "2026-03-01", "2026-04-01"},
	} {
		shop, monthly := newFixture(t), joinLines(salesHeader, strings.Join(dates, ",Flour,30\n")+",Flour,30")
		assert.Contains(t, shop.requireRefusal("dates_needed", monthly), "a month apart")
		assert.Equal(t, 120, shop.importText(monthly, "dates="+meaning).Movements)
		assert.Equal(t, "2026-04-30", shop.getItem("Flour").ImportedThrough.String())
	}
}

func TestImportedThroughCoversEveryItemThatTheHeadersFed(t *testing.T) {
	t.Parallel()
	shop := newFixture(t, "Flour", "Salt", "Yeast")
	listDates := func() (dates []domain.Date) {
		for _, name := range []string{"Flour", "Salt", "Yeast"} {
			dates = append(dates, shop.getItem(name).ImportedThrough)
		}
		return dates
	}
	first, second := ledgertest.ParseDate("2026-11-03"), ledgertest.ParseDate("2026-11-10")
	shop.importText(joinLines(salesHeader, "2026-11-02,Salt,1", "2026-11-03,Flour,1"))
	later := shop.importText(joinLines(salesHeader, "2026-11-10,Flour,1"))
	shop.importText(joinLines(logHeader, "2026-11-20,Flour,receipt,1", "2026-11-20,Yeast,receipt,1"))
	assert.Equal(t, []domain.Date{second, second, 0}, listDates())
	shop.undoImport(later.ImportID)
	assert.Equal(t, []domain.Date{first, first, 0}, listDates())
}

func TestOptionsThatDoNotApplyAreRefused(t *testing.T) {
	t.Parallel()
	shop, sales := newFixture(t), joinLines(salesHeader, "2026-11-02,Flour,1")
	for _, options := range [][]string{{"date=2026-11-02"}, {"append", "replace"}, {"dates=weekly"}, {"match=id"}} {
		shop.requireRefusal(importer.CodeInvalidOption, sales, options...)
	}
	shop.requireRefusal(importer.CodeInvalidOption, "name,stock\nFlour,1\n", "dates=day")
}
