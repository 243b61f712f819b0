package render

import (
	"fmt"
	"strings"

	"inventory-mcp/app/extended/cli/terminal"
	"inventory-mcp/app/extended/forecast"
	"inventory-mcp/app/extended/replenishment"
)

// NewBatchPrinter returns a function that prints each result with printResult, then the skipped items, and then legend.
func NewBatchPrinter[T any](printResult func(*terminal.Writer, T), legend string) func(*terminal.Writer, replenishment.BatchResult[T]) {
	return func(out *terminal.Writer, batch replenishment.BatchResult[T]) {
		for _, result := range batch.Results {
			printResult(out, result)
			out.PrintBlankLine()
		}
		for _, skipped := range batch.Skipped {
			out.PrintLine("%s", skipped.Message)
		}
		switch {
		case len(batch.Results) == 0 && len(batch.Skipped) == 0:
			out.PrintLine(noItemsMessage)
		case len(batch.Results) > 0:
			if len(batch.Skipped) > 0 {
				out.PrintBlankLine()
			}
			out.PrintLines(legend)
		}
	}
}

// ComparisonLegend explains the rules of a Comparison.
const ComparisonLegend = `by eye    orders when stock is down to the average use of the lead time
textbook  adds a safety stock for the spread of daily use
forecast  is what "plan" uses: it also knows weekdays and the review period`

// PrintComparison prints the outcome of each policy.
func PrintComparison(out *terminal.Writer, c replenishment.Comparison) {
	out.PrintLine("%s, replayed from %s to %s", formatItemTitle(c.Name, c.SKU), c.Since, c.Through)
	out.PrintLine("%s, a lead time of %d, a review every %d, a service level of %s", formatCount(c.Days, "open day"), c.LeadTimeDays, c.ReviewDays, formatServiceLevel(c.ServiceLevel))
	if len(c.DeliveryDays) > 0 {
		out.PrintLine("Deliveries on %s", strings.Join(c.DeliveryDays, ", "))
	}
	out.PrintBlankLine()
	rows := mapRows(c.Policies, func(p replenishment.PolicyResult) []string {
		return []string{
			"  " + strings.ReplaceAll(p.Policy, "_", " "), formatInteger(p.ShortageDays), formatStatistic(p.Unserved, c.Unit),
			formatStatistic(p.AverageStock, c.Unit), textIf(p.ExtraStock != 0, formatStatistic(p.ExtraStock, c.Unit)), formatInteger(p.Orders),
			textIf(p.Expired != 0, formatStatistic(p.Expired, c.Unit)),
		}
	})
	rows = append(rows, []string{"  as recorded", formatInteger(c.RecordedShortageDays), formatStatistic(c.RecordedUnserved, c.Unit)})
	out.PrintTable([]string{"  Rule", ">Shortage days", ">Unserved", ">Average stock", ">Extra stock", ">Orders", ">Expired"}, rows)
	out.PrintBlankLine()
	out.PrintParagraph("", "%s", c.Summary)
}

// SimulationLegend explains the columns of a Simulation.
const SimulationLegend = `Three reorder points, each followed by the share of cycles that ran short:
Textbook   assumes a fixed lead time, and is tried on a fixed and a varying one
Corrected  is the textbook's formula for a varying lead time
Mixture    weighs each lead time as a case of its own, as "plan" does`

// PrintSimulation prints the risk of a shortage at each service level.
func PrintSimulation(out *terminal.Writer, s replenishment.Simulation) {
	var shares []string
	for _, lead := range s.VaryingLead {
		shares = append(shares, fmt.Sprintf("%s (%.0f%%)", formatCount(lead.Days, "day"), float64(lead.Share)*100))
	}
	source := "assumed"
	if s.LeadMeasured {
		source = "measured"
	}
	out.PrintLine("%s, over %d order cycles (seed %d)", formatItemTitle(s.Name, s.SKU), s.Cycles, s.Seed)
	out.PrintLine("Daily use is %s, with a deviation of %s.", formatStatistic(s.DailyMean, s.Unit), formatTenths(&s.DailyStdDev))
	out.PrintParagraph("", "The fixed lead time is %s. The varying one is %s to be %s.", formatCount(s.LeadTimeDays, "day"), source, strings.Join(shares, " or "))
	out.PrintBlankLine()
	out.PrintTable([]string{">Level", ">Factor", ">Textbook", ">If fixed", ">If varying", ">Corrected", ">Risk", ">Mixture", ">Risk"},
		mapRows(s.Levels, func(r replenishment.Risk) []string {
			return []string{
				formatServiceLevel(r.ServiceLevel), fmt.Sprintf("%.2f", float64(r.ServiceFactor)),
				formatTenths(&r.ReorderPoint), formatPercent(r.RiskFixed), formatPercent(r.RiskVarying),
				formatTenths(&r.CorrectedPoint), formatPercent(r.RiskCorrected), formatTenths(&r.MixturePoint), formatPercent(r.RiskMixture),
			}
		}))
}

// PrintScore prints the coverage and the loss of both methods.
func PrintScore(out *terminal.Writer, s replenishment.Score) {
	out.PrintLine("%s on %s, each made knowing only the days before it", formatCount(s.Forecasts, "forecast"), formatCount(s.Items, "item"))
	out.PrintBlankLine()
	out.PrintTable([]string{">Promised", ">Forecast held", ">Textbook held"}, mapRows(s.Coverage, func(c forecast.Coverage) []string {
		return []string{formatPercent(c.Level), formatPercent(c.Forecast), formatPercent(c.Textbook)}
	}))
	out.PrintBlankLine()
	out.PrintLine("With only 28 days of history, the forecast's 95%% held %s of the time.", formatPercent(s.ShortHistoryCoverage))
	if s.HolidayCoverage != nil {
		out.PrintLine("Over two or three days around a holiday, it held %s of the time.", formatPercent(*s.HolidayCoverage))
	}
	if s.Loss != nil {
		out.PrintLine("Its pinball loss is %.3f of the textbook's. Lower is better.", *s.Loss)
	}
}
