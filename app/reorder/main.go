// Command reorder is the example of lesson 6. It replays the sample bakery's demand for flour under three ordering rules.
package main

import (
	"bytes"
	"encoding/csv"
	"errors"
	"flag"
	"fmt"
	"os"
	"slices"
	"strconv"

	"inventory-mcp/app/extended/forecast"
	"inventory-mcp/data"
)

const (
	leadDays      = 2
	batchesPerDay = 4
	openingStock  = 200
	sackSize      = 25
	sacksPerOrder = 6
)

// fixedPolicy orders whenever the stock plus the open orders is below this reorder point.
type fixedPolicy float64

func (fixedPolicy) ObserveDay(forecast.Day) {}

func (p fixedPolicy) GetReorderPoint(*forecast.BacktestConfig, int) float64 { return float64(p) }

func (p fixedPolicy) GetOrderPacks(config *forecast.BacktestConfig, _ int, position float64, _ bool) int {
	return config.GetOrderPacks(position, float64(p))
}

func main() {
	if err := printComparison(); err != nil {
		fmt.Fprintln(os.Stderr, "reorder:", err)
		os.Exit(1)
	}
}

func printComparison() error {
	serviceLevel := flag.Float64("service-level", 0.95, "the `PROBABILITY` that the stock lasts until a delivery")
	if flag.Parse(); flag.NArg() > 0 || !(*serviceLevel >= 0.5 && *serviceLevel < 1) {
		return errors.New("the only argument is --service-level, which must be at least 0.5 and less than 1")
	}
	// A day with a shortfall is left out, because its use is less than its demand.
	dailyUse, useErr := readColumn(data.BakeryMovements, "quantity", map[string]string{"sku": "H25", "kind": "use", "shortfall": ""})
	batchDemand, demandErr := readColumn(data.FlourDemandByBatch, "demand", nil)
	if err := errors.Join(useErr, demandErr); err != nil {
		return err
	}
	use := forecast.SummarizeTotals(dailyUse)
	reorderPoint := use.GetTextbookReorderPoint(leadDays, 0, forecast.GetServiceFactor(*serviceLevel))

	fmt.Printf("Daily use of flour: mean %.2f kg, standard deviation %.2f kg.\n", use.Mean, use.StdDev)
	fmt.Printf("%d open days. An order is %d kg, and its lead time is %d days.\n\n", len(batchDemand)/batchesPerDay, sackSize*sacksPerOrder, leadDays)
	fmt.Println("Rule           Review            Order below  Shortage days  Average stock")
	for _, rule := range []struct {
		name, review     string
		reorderPoint     float64
		batchesPerReview int
	}{
		{"by eye", "at closing", use.Mean * leadDays, batchesPerDay},
		{"reorder point", "at closing", reorderPoint, batchesPerDay},
		{"reorder point", "after each batch", reorderPoint, 1},
	} {
		shortageDayCount, averageStock := replayRule(batchDemand, rule.reorderPoint, rule.batchesPerReview)
		fmt.Printf("%-14s %-16s %9.1f kg %14d %11.1f kg\n", rule.name, rule.review, rule.reorderPoint, shortageDayCount, averageStock)
	}
	return nil
}

// replayRule runs the ledger's backtest with one batch as the unit of time. averageStock is the mean stock at closing.
func replayRule(batchDemand []float64, reorderPoint float64, batchesPerReview int) (shortageDayCount int, averageStock float64) {
	const leadBatches = leadDays * batchesPerDay
	config := forecast.BacktestConfig{
		PackSize: sackSize, UsualPacks: sacksPerOrder, ReviewDays: batchesPerReview, OpeningStock: openingStock,
	}
	for index := range len(batchDemand) + leadBatches {
		config.Calendar = append(config.Calendar, forecast.ScheduledDay{ArrivalIndex: index + leadBatches})
	}
	var history []forecast.Day
	for _, demand := range batchDemand {
		history = append(history, forecast.Day{Demand: demand})
	}

	batchCount, shortageDays, closingStockSum := 0, map[int]bool{}, 0.0
	forecast.ReplayPolicy(history, 0, fixedPolicy(reorderPoint), &config, func(stock, unserved float64) {
		if unserved > 0 {
			shortageDays[batchCount/batchesPerDay] = true
		}
		if batchCount++; batchCount%batchesPerDay == 0 {
			closingStockSum += stock
		}
	})
	return len(shortageDays), closingStockSum / float64(batchCount/batchesPerDay)
}

// readColumn returns the numbers in one column of a CSV file, from the rows that have every value in filter.
func readColumn(content []byte, column string, filter map[string]string) (values []float64, _ error) {
	rows, err := csv.NewReader(bytes.NewReader(content)).ReadAll()
	if err != nil {
		return nil, err
	}
	for _, row := range rows[1:] {
		isSelected := true
		for name, value := range filter {
			isSelected = isSelected && row[slices.Index(rows[0], name)] == value
		}
		if isSelected {
			value, err := strconv.ParseFloat(row[slices.Index(rows[0], column)], 64)
			if err != nil {
				return nil, err
			}
			values = append(values, value)
		}
	}
	return values, nil
}
