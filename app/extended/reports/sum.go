package reports

import (
	"cmp"
	"slices"

	"inventory-mcp/app/extended/domain"
	"inventory-mcp/app/extended/stock"
)

// Row is one item's period. While Closing is known,
// Opening + Received + Returned - Used - Wasted + Adjusted = Closing, where an unknown Opening counts as zero.
type Row struct {
	domain.ItemLabel
	Supplier string          `json:"-"`
	Archived bool            `json:"archived,omitzero"`
	Opening  *domain.Decimal `json:"opening,omitempty"`
	Received domain.Decimal  `json:"received"`
	Returned domain.Decimal  `json:"returned"`
	Used     domain.Decimal  `json:"used"`
	Wasted   domain.Decimal  `json:"wasted"`
	// Adjusted is the effect of counts and adjustments.
	Adjusted domain.Decimal  `json:"adjusted"`
	Closing  *domain.Decimal `json:"closing,omitempty"`
	// Value is Closing at the moving average cost. It is nil if either is unknown.
	Value        *domain.Money `json:"value,omitempty"`
	ReceivedCost domain.Money  `json:"received_cost,omitzero"`
	UsedCost     domain.Money  `json:"used_cost,omitzero"`
	WasteCost    domain.Money  `json:"waste_cost,omitzero"`
	LastUsed     domain.Date   `json:"last_used,omitzero"`

	// The remaining fields are as of today. A report on a past period omits them, unless it is sorted by one.
	DaysOfCover *domain.Statistic `json:"days_of_cover,omitempty"`
	Expires     domain.Date       `json:"expires,omitzero"`
	// ExpiringUnused is the stock that is expected to expire before it is used.
	ExpiringUnused domain.Statistic `json:"expiring_unused,omitzero"`
	stock.Estimate

	item *domain.Item
}

// Totals are sums over all of a report's rows.
type Totals struct {
	ProductCount int          `json:"products"`
	StockValue   domain.Money `json:"stock_value" description:"At the close of until, at moving average cost."`
	ReceivedCost domain.Money `json:"received_cost"`
	UsedCost     domain.Money `json:"used_cost"`
	WasteCost    domain.Money `json:"waste_cost"`
	// UnvaluedCount and UncountedCount are the items that StockValue omits, for lack of a cost or else of a known stock.
	UnvaluedCount  int `json:"unvalued_products" description:"They have no cost, and are left out of the sums."`
	UncountedCount int `json:"uncounted_products,omitzero" description:"Their stock is unknown, and is left out of stock_value."`
	// UnusedCount is the number of items with no use in the period.
	UnusedCount int `json:"unused_products"`
}

// DailyTotals are the stock value at the close of one date, and the cost of that date's waste.
type DailyTotals struct {
	Date                  domain.Date
	StockValue, WasteCost domain.Money
}

// sumPeriod fills the rows, the totals and the days.
func (r *Report) sumPeriod(view *stock.View, items []domain.Item) error {
	// Until the end, each day's StockValue is the change from the day before.
	r.Days = make([]DailyTotals, r.Until-r.Since+1)
	rows := make([]Row, len(items))
	rowsByItemID := make(map[int64]*Row, len(items))
	for index := range items {
		item := &items[index]
		rows[index] = Row{ItemLabel: domain.NewItemLabel(*item), Supplier: item.Supplier, Archived: item.Archived, item: item}
		rowsByItemID[item.ID] = &rows[index]
	}
	err := view.ScanPeriodBalances(r.Since, r.Until, func(itemID int64, opening domain.DailyBalance, days []domain.DailyBalance) error {
		row := rowsByItemID[itemID]
		if row == nil {
			return nil
		}
		return r.sumItem(view, row, opening, days)
	})
	if err != nil {
		return err
	}
	r.Products = slices.DeleteFunc(rows, func(row Row) bool { return row.Archived && row.isEmpty() })
	r.Totals.ProductCount = len(r.Products)
	for index := range r.Days {
		r.Days[index].Date = r.Since + domain.Date(index) //nolint:gosec // The index is less than the period's length in days.
		r.Totals.StockValue = r.Totals.StockValue.Add(r.Days[index].StockValue)
		r.Days[index].StockValue = r.Totals.StockValue
	}
	if max(r.Totals.StockValue, -r.Totals.StockValue, r.Totals.ReceivedCost, r.Totals.UsedCost, r.Totals.WasteCost) >= domain.Money(domain.MaxDecimal) {
		return domain.NewInputError("report.total_over_limit")
	}
	return nil
}

func (row *Row) isEmpty() bool {
	return row.Received|row.Returned|row.Used|row.Wasted|row.Adjusted|*cmp.Or(row.Closing, new(domain.Decimal)) == 0
}

// sumItem fills row from the item's last day before the period and its days within it, and adds it to the totals.
func (r *Report) sumItem(view *stock.View, row *Row, opening domain.DailyBalance, days []domain.DailyBalance) error {
	closing := &opening
	for index := range days {
		closing = &days[index]
		row.Received, row.Returned = row.Received+closing.Received, row.Returned+closing.Returned
		row.Used, row.Wasted = row.Used+closing.Used, row.Wasted+closing.Wasted
		row.ReceivedCost = row.ReceivedCost.Add(domain.Money(closing.ReceivedCost))
		row.UsedCost = row.UsedCost.Add(domain.Money(closing.UsedCost))
		row.WasteCost = row.WasteCost.Add(domain.Money(closing.WasteCost))
		dailyTotals := &r.Days[closing.Date-r.Since]
		dailyTotals.WasteCost = dailyTotals.WasteCost.Add(domain.Money(closing.WasteCost))
	}
	row.Opening, row.Closing, row.LastUsed = opening.Quantity(), closing.Quantity(), closing.LastUsedOn
	if closing.Known {
		row.Adjusted = closing.Stock - (opening.Stock + row.Received + row.Returned - row.Used - row.Wasted)
		if opening.Date == 0 {
			row.Opening = new(domain.Decimal)
		}
	}
	valuation, err := r.addDailyValues(view, row.item.ID, opening, days)
	if err != nil || row.Archived && row.isEmpty() {
		return err
	}
	switch {
	case !valuation.HasCost():
		r.Totals.UnvaluedCount++
	case !closing.Known:
		r.Totals.UncountedCount++
	default:
		row.Value = new(domain.Money(valuation.GetValue(closing.Stock)))
	}
	if row.Used == 0 {
		r.Totals.UnusedCount++
	}
	r.Totals.ReceivedCost = r.Totals.ReceivedCost.Add(row.ReceivedCost)
	r.Totals.UsedCost, r.Totals.WasteCost = r.Totals.UsedCost.Add(row.UsedCost), r.Totals.WasteCost.Add(row.WasteCost)
	return nil
}

// addDailyValues adds the changes of one item's stock value to r.Days, and returns its closing valuation.
func (r *Report) addDailyValues(view *stock.View, itemID int64, opening domain.DailyBalance, days []domain.DailyBalance) (valuation domain.Valuation, err error) {
	// Stock that has had no movement since its first cost was entered is valued at that cost.
	var costChanges []domain.CostChange
	if !opening.HasCost() {
		if costChanges, err = view.ListCostChanges(itemID); err != nil {
			return valuation, err
		}
	}
	var previousValue domain.Money
	for date, current := r.Since, &opening; date <= r.Until; date++ {
		if len(days) > 0 && days[0].Date == date {
			current, days = &days[0], days[1:]
		}
		if valuation = current.Valuation; !valuation.HasCost() {
			valuation = domain.NewValuation(domain.FindCost(costChanges, domain.Movement{At: date.EndOfDay() + 1}))
		}
		value := domain.Money(valuation.GetValue(current.Stock))
		dailyTotals := &r.Days[date-r.Since]
		dailyTotals.StockValue, previousValue = dailyTotals.StockValue.Add(value-previousValue), value
	}
	return valuation, nil
}
