package replenishment

import (
	"inventory-mcp/app/extended/domain"
	"inventory-mcp/app/extended/i18n"
)

// maxWeekdayDistance is the number of days from today up to which a date is given with its weekday instead of its year.
const maxWeekdayDistance = 90

func (a advisor) formatQuantity(value float64) i18n.Message {
	return domain.Statistic(value).WithUnit(a.Item.Unit)
}

func (a advisor) formatDate(date domain.Date) i18n.Message {
	if max(date-a.Calendar.Today, a.Calendar.Today-date) > maxWeekdayDistance {
		return date.Format(domain.DateWithYear)
	}
	return date.Format(domain.DateWithWeekday)
}

// formatDateAdverbial returns "today", or the date with its preposition.
func (a advisor) formatDateAdverbial(date domain.Date) i18n.Message {
	if date == a.Calendar.Today {
		return i18n.NewMessage("statistics.today")
	}
	return i18n.NewMessage("advice.on_date", a.formatDate(date))
}

// explainDecision returns one sentence that gives the decision and its cause, with any warnings around it.
func (a advisor) explainDecision(decision *orderDecision, position *InventoryPosition) i18n.Message {
	var cause i18n.Message
	reorderPoint, supply := a.describeReorderPoint(decision), a.describeSupply(decision.dueLater)
	if a.IsStockKnown() {
		if expired := a.GetDay(decision.coverageEnd).Expired; expired > 0 {
			supply = i18n.NewMessage("advice.supply_less_expired", supply, a.formatQuantity(expired))
		}
	}
	switch {
	case !a.IsStockKnown():
		cause = i18n.NewMessage("advice.count_first", reorderPoint)
	case decision.packs > 0 && decision.orderDate > a.Calendar.Today:
		cause = i18n.NewMessage("advice.order_later", a.formatDate(decision.orderDate), a.formatDate(decision.arrivalDate), supply, reorderPoint)
	case decision.packs > 0:
		cause = i18n.NewMessage("advice.order_now", a.describeOrder(decision), supply, reorderPoint)
	case decision.unlimitedPacks > 0:
		cause = i18n.NewMessage("advice.no_order_within_shelf_life", supply, reorderPoint)
	case a.OnOrder-decision.dueLater+a.Proposed > 0:
		cause = i18n.NewMessage("advice.no_new_order", supply, reorderPoint)
	default:
		cause = i18n.NewMessage("advice.no_order_yet", supply, reorderPoint)
	}
	sentences := a.newSentences(cause)
	if decision.packs < decision.unlimitedPacks {
		sentences.addSentence("advice.limited_by_shelf_life", *a.Item.ShelfLifeDays)
	}
	if decision.dueLater > 0 {
		sentences.addSentence("advice.excludes_due_later", decision.dueLater.WithUnit(a.Item.Unit))
	}
	sentences.addOverdueWarning()
	nextDelivery := domain.Date(0)
	if a.LeadTime.DeliveryDays != 0 && decision.packs > 0 {
		nextDelivery = decision.arrivalDate
	}
	sentences.addGapWarning(position.RunsOut, nextDelivery)
	if decision.method != MethodTextbook {
		sentences.addDemandNotes(decision.coverageEnd)
	}
	sentences.addDataNotes(decision.method != MethodMinimum)
	return sentences.joinSentences()
}

func (a advisor) describeOrder(decision *orderDecision) i18n.Message {
	order := domain.NewPackAmount(a.Item, decision.packs).Format(a.Item.Unit)
	if packaging := a.getPackaging(); decision.packs == packaging.UsualPacks && decision.packs > packaging.CountPacks(decision.reorderPoint-decision.position) {
		order = i18n.NewMessage("advice.usual_order", order)
	}
	if a.LeadTime.DeliveryDays != 0 && decision.arrivalDate != 0 {
		order = i18n.NewMessage("advice.order_for_date", order, a.formatDate(decision.arrivalDate))
	}
	return order
}

// describeReorderPoint returns a noun phrase with the reorder point and its derivation.
func (a advisor) describeReorderPoint(decision *orderDecision) i18n.Message {
	reorderPoint := a.formatQuantity(decision.reorderPoint)
	if domain.Statistic(decision.reorderPoint).Approximate() == domain.Statistic(decision.position).Approximate() {
		// With equal rounded values, the sentence would say that 146 is below 146.
		reorderPoint = domain.NewDecimal(float64(domain.Statistic(decision.reorderPoint).Round(3))).WithUnit(a.Item.Unit)
	}
	serviceLevel, expectedUse := a.getServiceLevel().AsPercent(), a.formatQuantity(decision.expectedUse)
	switch {
	case decision.method == MethodMinimum || decision.isMinimumBinding:
		return a.describeMinimum(decision)
	case decision.method == MethodTextbook:
		return i18n.NewMessage("advice.point_textbook", reorderPoint, expectedUse, a.formatOpenDays(0),
			a.formatQuantity(decision.reorderPoint-decision.expectedUse), serviceLevel)
	case decision.reorderPoint == 0 && decision.expectedUse == 0:
		return i18n.NewMessage("advice.point_zero")
	case a.LeadTime.DeliveryDays != 0:
		return i18n.NewMessage("advice.point_until_delivery", reorderPoint, serviceLevel, a.formatDate(decision.coverageEnd), expectedUse)
	}
	leadTime, reviewDays := i18n.NewMessage("advice.lead_time_typed", a.formatLeadTimeRange(0)), a.Calendar.GetReviewDays(a.LeadTime)
	if a.LeadTime.DeliveryCount > 0 {
		leadTime.Key = "advice.lead_time_measured"
	}
	if decision.coverageEnd < a.Calendar.AddOpenDays(a.Calendar.Today, a.LeadTime.Distribution.GetMaximum()+reviewDays) {
		return i18n.NewMessage("advice.point_until_delivery", reorderPoint, serviceLevel, a.formatDate(decision.coverageEnd+1), expectedUse)
	}
	if reviewDays > 0 {
		leadTime = i18n.NewMessage("advice.lead_time_and_review", leadTime, reviewDays)
	}
	return i18n.NewMessage("advice.point_forecast", reorderPoint, serviceLevel, a.formatOpenDays(reviewDays), leadTime, expectedUse)
}

func (a advisor) describeMinimum(decision *orderDecision) i18n.Message {
	if a.Item.Minimum == nil {
		return i18n.NewMessage("advice.point_planned", a.formatQuantity(decision.reorderPoint))
	}
	minimum := i18n.NewMessage("advice.point_minimum", a.Item.Minimum.WithUnit(a.Item.Unit))
	if planned := decision.reorderPoint - a.getMinimum(); planned > 0 {
		minimum = i18n.NewMessage("advice.point_plus_planned", minimum, a.formatQuantity(planned))
	}
	switch {
	case decision.method != MethodMinimum:
		return minimum
	case len(a.History.Days) < minForecastDayCount:
		return i18n.NewMessage("advice.point_without_history", minimum)
	}
	return i18n.NewMessage("advice.point_without_lead_time", minimum)
}

// formatLeadTimeRange returns the lead time plus extraDays, as a range if it varies.
func (a advisor) formatLeadTimeRange(extraDays int) i18n.Message {
	shortest, longest := a.LeadTime.Distribution[0].Days+extraDays, a.LeadTime.Distribution.GetMaximum()+extraDays
	if shortest == longest {
		return i18n.NewValueMessage(longest)
	}
	return i18n.NewMessage("advice.range", shortest, longest)
}

func (a advisor) formatOpenDays(extraDays int) i18n.Message {
	if len(a.LeadTime.Distribution) == 1 {
		return i18n.NewMessage("format.open_days", a.LeadTime.Distribution.GetMaximum()+extraDays)
	}
	return i18n.NewMessage("advice.open_days_range", a.formatLeadTimeRange(extraDays))
}

// describeStock returns a clause such as "you have about 24 kg".
func (a advisor) describeStock() i18n.Message {
	switch isEstimated := a.GetEstimate().HasUnrecordedUse; {
	case a.GetOnHand() == 0 && isEstimated:
		return i18n.NewMessage("advice.stock_probably_none")
	case a.GetOnHand() == 0:
		return i18n.NewMessage("advice.stock_none")
	case isEstimated:
		return i18n.NewMessage("advice.stock_estimated", a.formatQuantity(a.GetOnHand()))
	}
	return i18n.NewMessage("advice.stock_exact", a.History.Last.Stock.WithUnit(a.Item.Unit))
}

// describeSupply extends describeStock by what is proposed or on order, except dueLater.
func (a advisor) describeSupply(dueLater domain.Decimal) i18n.Message {
	var incoming []i18n.Message
	if onOrder := a.OnOrder - dueLater; onOrder > 0 {
		incoming = append(incoming, i18n.NewMessage("advice.quantity_on_order", onOrder.WithUnit(a.Item.Unit)))
	}
	if a.Proposed > 0 {
		incoming = append(incoming, i18n.NewMessage("advice.quantity_proposed", a.Proposed.WithUnit(a.Item.Unit)))
	}
	if len(incoming) == 0 {
		return a.describeStock()
	}
	return i18n.NewMessage("advice.supply_plus", a.describeStock(), i18n.JoinWithAnd(incoming))
}

func (a advisor) explainMissingInputs(missingInputs []MissingInput) i18n.Message {
	inputs := make([]i18n.Message, len(missingInputs))
	for index, input := range missingInputs {
		inputs[index] = i18n.NewMessage("advice.input." + string(input))
	}
	cause := i18n.NewMessage("advice.inputs_missing", i18n.JoinWithAnd(inputs))
	if a.IsStockKnown() {
		cause = i18n.NewMessage("advice.inputs_missing_with_stock", a.describeSupply(0), i18n.JoinWithAnd(inputs))
	}
	sentences := a.newSentences(cause)
	sentences.addOverdueWarning()
	sentences.addDataNotes(false)
	return sentences.joinSentences()
}
