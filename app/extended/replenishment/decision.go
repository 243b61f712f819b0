package replenishment

import (
	"cmp"
	"slices"

	"inventory-mcp/app/extended/domain"
	"inventory-mcp/app/extended/forecast"
	"inventory-mcp/app/extended/stock"
)

// minForecastDayCount is the history from which the forecast is used for an item that has a minimum.
const minForecastDayCount = 7

// orderDecision is the result of comparing an item's inventory position with its reorder point.
type orderDecision struct {
	method Method
	// orderDate is the last review that makes the delivery on arrivalDate. arrivalDate is zero without a lead time.
	orderDate, arrivalDate domain.Date
	// coverageEnd is the last date whose demand the reorder point covers.
	coverageEnd               domain.Date
	reorderPoint, expectedUse float64
	// position is the stock plus what is proposed or on order, less dueLater and the stock that expires by coverageEnd.
	position float64
	// dueLater is on order for after coverageEnd.
	dueLater         domain.Decimal
	isMinimumBinding bool
	// packs is the order for orderDate, and unlimitedPacks is that without the limit of the shelf life.
	packs, unlimitedPacks int
	historyDayCount       int
}

// decideOrder returns the inputs that are missing if method cannot be applied. An unknown stock gives zero packs.
// textbookWindow is the number of days that MethodTextbook averages.
func (a advisor) decideOrder(method Method, textbookWindow int) (orderDecision, []MissingInput) {
	decision := orderDecision{method: method, orderDate: a.Calendar.Today, historyDayCount: len(a.History.Days)}
	hasHistory := a.HasForecast()
	var summary forecast.Summary
	if method == MethodTextbook {
		summary, hasHistory = a.History.SummarizeUse(textbookWindow)
	}
	missingInputs := listMissingInputs(hasHistory, a.LeadTime.IsKnown())
	if method == MethodTextbook && missingInputs != nil {
		return decision, missingInputs
	}
	if method == MethodForecast && (missingInputs != nil || a.Item.Minimum != nil && len(a.History.Days) < minForecastDayCount) {
		decision.method = MethodMinimum
	}
	ends := a.scheduleOrder(&decision)
	switch decision.method {
	case MethodMinimum:
		a.applyReorderPoint(&decision, 0)
		decision.reorderPoint += a.GetDay(decision.coverageEnd).Planned
	case MethodTextbook:
		leadTimes := a.LeadTime.Distribution
		decision.expectedUse, decision.historyDayCount = summary.Mean*leadTimes.GetMean(), summary.DayCount
		a.applyReorderPoint(&decision, summary.GetTextbookReorderPoint(leadTimes.GetMean(), leadTimes.GetStdDev(), forecast.GetServiceFactor(a.getServiceLevel().Float())))
	case MethodForecast:
		decision = a.applyForecast(decision, ends)
	}
	if a.IsStockKnown() {
		maxPacks := int(domain.MaxQuantity / a.Item.GetPackSize())
		// An order that completes today's, or a proposed one, shares the usual quantity with it.
		packaging := a.getPackaging()
		packaging.UsualPacks = max(0, packaging.UsualPacks-packaging.CountPacks((a.OrderedToday+a.Proposed).Float()))
		decision.unlimitedPacks = min(packaging.GetOrderPacks(decision.position, decision.reorderPoint), maxPacks)
		decision.packs = a.limitToShelfLife(decision.unlimitedPacks, cmp.Or(decision.arrivalDate, decision.orderDate))
	}
	// Without a forecast or a minimum, only a planned demand in excess of the stock decides an order.
	if a.Item.Minimum == nil && decision.packs == 0 {
		return decision, missingInputs
	}
	return decision, nil
}

func listMissingInputs(hasHistory, hasLeadTime bool) (missingInputs []MissingInput) {
	if !hasHistory {
		missingInputs = append(missingInputs, MissingHistory)
	}
	if !hasLeadTime {
		missingInputs = append(missingInputs, MissingLeadTime)
	}
	return missingInputs
}

// scheduleOrder sets the decision's dates. For each lead time, it returns the arrival of an
// order that is placed one review after orderDate. The stock must last until then.
func (a advisor) scheduleOrder(decision *orderDecision) (ends []stock.CoverageEnd) {
	calendar, leadTime := a.Calendar, a.LeadTime
	if !leadTime.IsKnown() {
		decision.coverageEnd = calendar.AddOpenDays(calendar.Today, calendar.ReviewDays)
		return nil
	}
	// The textbook assumes a continuous review, and knows no delivery days.
	usesDeliveryDays := leadTime.DeliveryDays != 0 && decision.method != MethodTextbook
	endTime := stock.AtCurrentTime
	if usesDeliveryDays {
		endTime = stock.AtDelivery
	}
	for isLastReview := false; !isLastReview; {
		nextReview := calendar.AddOpenDays(decision.orderDate, calendar.GetReviewDays(leadTime))
		isLastReview, ends = !usesDeliveryDays, ends[:0]
		for _, leadTimeCase := range leadTime.Distribution {
			decision.coverageEnd = calendar.GetArrivalDate(nextReview, leadTimeCase.Days, leadTime)
			isLastReview = isLastReview || decision.coverageEnd > calendar.GetArrivalDate(decision.orderDate, leadTimeCase.Days, leadTime)
			ends = append(ends, stock.CoverageEnd{Date: decision.coverageEnd, Weight: leadTimeCase.Share, Time: endTime})
		}
		if !isLastReview {
			decision.orderDate = nextReview
		}
	}
	decision.arrivalDate = calendar.GetArrivalDate(decision.orderDate, leadTime.Distribution.GetMedian(), leadTime)
	return ends
}

// applyReorderPoint sets the reorder point, with the item's minimum as its floor, and the position to compare with it.
func (a advisor) applyReorderPoint(decision *orderDecision, reorderPoint float64) {
	decision.reorderPoint, decision.isMinimumBinding = max(reorderPoint, a.getMinimum()), a.getMinimum() > reorderPoint
	decision.dueLater = 0
	if a.LeadTime.IsKnown() {
		decision.dueLater = a.sumDueAfter(decision.coverageEnd)
	}
	decision.position = max(0, a.GetOnHand()+(a.OnOrder-decision.dueLater+a.Proposed).Float()-a.GetDay(decision.coverageEnd).Expired)
}

// applyForecast sets the reorder point for ends. An open order that is due late in that period does not
// cover the days before it, so the period ends on the day before such an order if the deficit is then larger.
func (a advisor) applyForecast(decision orderDecision, ends []stock.CoverageEnd) orderDecision {
	evaluate := func(lastDate domain.Date) orderDecision {
		for index := range ends {
			if ends[index].Date > lastDate {
				ends[index].Date, ends[index].Time = lastDate, stock.AtClose
			}
		}
		expectedUse, quantile := a.GetDemandQuantile(ends, a.getServiceLevel().Float())
		candidate := decision
		candidate.coverageEnd, candidate.expectedUse = lastDate, expectedUse
		a.applyReorderPoint(&candidate, quantile)
		return candidate
	}
	worst := evaluate(decision.coverageEnd)
	for _, receipt := range slices.Backward(a.Receipts) {
		if receipt.Due <= decision.coverageEnd && receipt.Due-1 > decision.arrivalDate {
			if candidate := evaluate(receipt.Due - 1); candidate.reorderPoint-candidate.position > max(0, worst.reorderPoint-worst.position) {
				worst = candidate
			}
		}
	}
	return worst
}

// limitToShelfLife reduces packs to the demand that they would serve between arrivalDate and their expiry.
func (a advisor) limitToShelfLife(packs int, arrivalDate domain.Date) int {
	if packs == 0 || a.Item.ShelfLifeDays == nil || !a.HasForecast() {
		return packs
	}
	arrival, expiry := a.GetDay(arrivalDate), a.GetDay(stock.GetShelfLifeEnd(&a.Item, arrivalDate))
	sameDayQuantity := a.sumDueAfter(arrivalDate-1) - a.sumDueAfter(arrivalDate)
	demand := expiry.Demand.Mean + expiry.Planned - arrival.Demand.Mean - arrival.Planned
	usableQuantity := min(expiry.Unserved-arrival.Unserved, demand-sameDayQuantity.Float()) - a.Proposed.Float()
	return a.getPackaging().LimitPacks(packs, usableQuantity, sameDayQuantity+a.Proposed > 0)
}
