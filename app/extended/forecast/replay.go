package forecast

import (
	"cmp"
	"math"
)

// ShareBeforeDelivery is the share of a delivery day's demand that is assumed to precede the delivery.
const ShareBeforeDelivery = 0.5

// BacktestConfig holds the conditions of a replay. Its indexes count open days from the start of the history.
type BacktestConfig struct {
	Packaging
	// Calendar holds the days of the history, and then enough days to cover its last order.
	Calendar []ScheduledDay
	// ReviewDays is the number of open days from one review to the next.
	ReviewDays int
	// Minimum is a lower bound on the reorder point of the forecast policy.
	Minimum float64
	// HasDeliveryDays means that several consecutive reviews can share a delivery.
	HasDeliveryDays bool
	OpeningStock    float64
}

// ScheduledDay is an open day with the supplier's schedule and the item's shelf life applied to it.
type ScheduledDay struct {
	CalendarDay
	// IsDeliveryDay means that an order arrives after ShareBeforeDelivery of this day, instead of at its close.
	IsDeliveryDay bool
	// ArrivalIndex is the day on which an order placed at this day's close arrives.
	ArrivalIndex int
	// ExpiryIndex is the last day on which a delivery of this day can be used. Zero means no expiry.
	ExpiryIndex int
}

// getCoverageEnd returns the arrival index of an order placed at the review after dayIndex.
func (c *BacktestConfig) getCoverageEnd(dayIndex int) int {
	return c.Calendar[dayIndex+c.ReviewDays].ArrivalIndex
}

// Policy decides orders from the days that it has observed.
type Policy interface {
	ObserveDay(day Day)
	// GetReorderPoint returns the reorder point at the close of dayIndex.
	GetReorderPoint(config *BacktestConfig, dayIndex int) float64
	// GetOrderPacks returns the packs to order at the close of dayIndex, for the stock plus open orders in position.
	GetOrderPacks(config *BacktestConfig, dayIndex int, position float64, isDeliveryDue bool) int
}

// NewMeanDemandPolicy returns a policy whose reorder point is the mean demand over the lead time.
func NewMeanDemandPolicy() Policy { return &movingAveragePolicy{} }

// NewTextbookPolicy returns a policy with the textbook's reorder point at serviceLevel.
func NewTextbookPolicy(serviceLevel float64) Policy {
	return &movingAveragePolicy{serviceFactor: GetServiceFactor(serviceLevel)}
}

// NewForecastPolicy returns the policy of the default advice. It learns into model, which must be in its zero state.
func NewForecastPolicy(model *Model, serviceLevel float64) Policy {
	return &forecastPolicy{Model: model, serviceFactor: GetServiceFactor(serviceLevel)}
}

// movingAveragePolicy uses the last TextbookDayCount days, which it holds in a ring buffer.
type movingAveragePolicy struct {
	serviceFactor   float64
	window          [TextbookDayCount]float64
	observedCount   int
	sum, squaredSum float64
}

func (p *movingAveragePolicy) ObserveDay(day Day) {
	slot := &p.window[p.observedCount%TextbookDayCount]
	removed := *slot
	*slot = day.Demand
	p.observedCount++
	p.sum += day.Demand - removed
	p.squaredSum += day.Demand*day.Demand - removed*removed
	// Subtracting a dominant value would leave its rounding error in the sums.
	if removed > p.sum {
		p.sum, p.squaredSum = 0, 0
		for _, demand := range &p.window {
			p.sum, p.squaredSum = p.sum+demand, p.squaredSum+demand*demand
		}
	}
}

func (p *movingAveragePolicy) getMean() float64 {
	return p.sum / float64(max(1, min(p.observedCount, TextbookDayCount)))
}

func (p *movingAveragePolicy) GetReorderPoint(config *BacktestConfig, dayIndex int) float64 {
	summary := Summary{DayCount: min(p.observedCount, TextbookDayCount), Mean: p.getMean()}
	// With a lead time of zero the formula gives zero, and nothing would be ordered.
	leadDays := float64(max(config.getCoverageEnd(dayIndex)-dayIndex-config.ReviewDays, 1))
	if p.serviceFactor == 0 {
		return summary.Mean * leadDays
	}
	if variation := p.squaredSum - p.sum*summary.Mean; variation > 1e-12*p.squaredSum && summary.DayCount > 1 {
		summary.StdDev = math.Sqrt(variation / float64(summary.DayCount-1))
	}
	return summary.GetTextbookReorderPoint(leadDays, 0, p.serviceFactor)
}

// GetOrderPacks orders at least the mean demand of a cycle if the item has no usual order. These policies
// define no order quantity, and ordering only up to the reorder point would bias the comparison against them.
func (p *movingAveragePolicy) GetOrderPacks(config *BacktestConfig, dayIndex int, position float64, _ bool) int {
	packs := config.CountPacks(p.GetReorderPoint(config, dayIndex) - position)
	if packs == 0 {
		return 0
	}
	return max(packs, cmp.Or(config.UsualPacks, config.CountPacks(p.getMean()*float64(config.getCoverageEnd(dayIndex)-dayIndex))))
}

type forecastPolicy struct {
	*Model
	serviceFactor float64
}

// forecastPeriod returns the forecast of the days after afterIndex, through throughIndex.
func (p *forecastPolicy) forecastPeriod(config *BacktestConfig, afterIndex, throughIndex int) (period Period) {
	for index := afterIndex + 1; index <= throughIndex; index++ {
		period = period.Add(p.ForecastDay(config.Calendar[index].CalendarDay), 1)
	}
	return period
}

func (p *forecastPolicy) GetReorderPoint(config *BacktestConfig, dayIndex int) float64 {
	endIndex := config.getCoverageEnd(dayIndex)
	period := p.forecastPeriod(config, dayIndex, endIndex)
	lastDay := &config.Calendar[endIndex]
	if !lastDay.IsDeliveryDay {
		return max(config.Minimum, p.GetDistribution(period).getQuantileAt(p.serviceFactor))
	}
	demand := p.GetDistribution(period.Add(p.ForecastDay(lastDay.CalendarDay), ShareBeforeDelivery-1))
	return max(config.Minimum, demand.getQuantileAt(p.serviceFactor), demand.RoundQuantity(period.Mean))
}

func (p *forecastPolicy) GetOrderPacks(config *BacktestConfig, dayIndex int, position float64, isDeliveryDue bool) int {
	packs := config.GetOrderPacks(position, p.GetReorderPoint(config, dayIndex))
	arrivalIndex := config.Calendar[dayIndex].ArrivalIndex
	if expiryIndex := config.Calendar[arrivalIndex].ExpiryIndex; packs > 0 && expiryIndex != 0 {
		stockAtArrival := max(0, position-p.forecastPeriod(config, dayIndex, arrivalIndex).Mean)
		packs = config.LimitPacks(packs, p.forecastPeriod(config, arrivalIndex, expiryIndex).Mean-stockAtArrival, isDeliveryDue)
	}
	return packs
}

// BacktestResult is the outcome of one policy.
type BacktestResult struct {
	ShortageDayCount int
	Unserved         float64
	// AverageStock is the mean of the closing stocks.
	AverageStock  float64
	Expired       float64
	DeliveryCount int
}

// ReplayPolicy runs history from startIndex on under policy, which has observed the earlier days.
// Unserved demand is lost. visitDay, unless nil, receives each day's closing stock and unserved demand.
func ReplayPolicy(history []Day, startIndex int, policy Policy, config *BacktestConfig, visitDay func(stock, unserved float64)) BacktestResult {
	var result BacktestResult
	var stock LotQueue
	var onOrder float64
	// openOrders is in the order of arrival.
	type openOrder struct {
		arrivalIndex int
		quantity     float64
	}
	var openOrders []openOrder
	receiveOrders := func(lastIndex int) {
		for len(openOrders) > 0 && openOrders[0].arrivalIndex <= lastIndex {
			stock.AddLot(Lot{openOrders[0].quantity, config.Calendar[openOrders[0].arrivalIndex].ExpiryIndex})
			onOrder -= openOrders[0].quantity
			openOrders = openOrders[:copy(openOrders, openOrders[1:])]
			result.DeliveryCount++
		}
	}
	stock.AddLot(Lot{config.OpeningStock, config.Calendar[max(startIndex-1, 0)].ExpiryIndex})
	for dayIndex := startIndex; dayIndex < len(history); dayIndex++ {
		today, demand, unserved := &config.Calendar[dayIndex], history[dayIndex].Demand, 0.0
		receiveOrders(dayIndex - 1)
		if today.IsDeliveryDay {
			unserved, demand = stock.ServeDemand(ShareBeforeDelivery*demand), (1-ShareBeforeDelivery)*demand
			receiveOrders(dayIndex)
		}
		unserved += stock.ServeDemand(demand)
		if unserved > quantityTolerance {
			result.ShortageDayCount++
			result.Unserved += unserved
		}
		if today.ExpiryIndex != 0 {
			result.Expired += stock.RemoveExpired(dayIndex + 1)
		}
		result.AverageStock += stock.Total
		if visitDay != nil {
			visitDay(stock.Total, unserved)
		}

		policy.ObserveDay(history[dayIndex])
		isReviewDay := (dayIndex-startIndex+1)%max(config.ReviewDays, 1) == 0
		if !isReviewDay || config.HasDeliveryDays && today.ArrivalIndex == config.getCoverageEnd(dayIndex) {
			continue
		}
		isDeliveryDue := len(openOrders) > 0 && openOrders[len(openOrders)-1].arrivalIndex == today.ArrivalIndex
		if packs := policy.GetOrderPacks(config, dayIndex, stock.Total+onOrder, isDeliveryDue); packs > 0 {
			openOrders = append(openOrders, openOrder{today.ArrivalIndex, float64(packs) * config.PackSize})
			onOrder += float64(packs) * config.PackSize
		}
	}
	result.AverageStock /= float64(len(history) - startIndex)
	return result
}

// ComparePolicies replays each policy on the days after the first warmUpDayCount, which the
// policies only observe. All start with the same stock: the highest of their reorder points.
func ComparePolicies(history []Day, warmUpDayCount int, policies []Policy, config BacktestConfig) []BacktestResult {
	for _, policy := range policies {
		for _, day := range history[:warmUpDayCount] {
			policy.ObserveDay(day)
		}
		config.OpeningStock = max(config.OpeningStock, float64(config.CountPacks(policy.GetReorderPoint(&config, warmUpDayCount-1)))*config.PackSize)
	}
	results := make([]BacktestResult, len(policies))
	for index, policy := range policies {
		results[index] = ReplayPolicy(history, warmUpDayCount, policy, &config, nil)
	}
	return results
}
