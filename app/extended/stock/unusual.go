package stock

import (
	"context"
	"math"

	"inventory-mcp/app/extended/domain"
	"inventory-mcp/app/extended/i18n"
)

// The ratios above which a quantity is unusual, and the length of the history that it is compared with.
const (
	unusualHistoryRatio = 3
	unusualOrderRatio   = 2
	unusualHistoryDays  = 365
	// estimatedStockDays of the largest daily use replace the largest stock of an item that was never counted.
	estimatedStockDays = 28
)

// QuantityLimits holds the maxima that an item's quantities are compared with.
type QuantityLimits struct {
	// OnOrder is the outstanding quantity of all open orders.
	OnOrder                       domain.Decimal
	unit                          string
	stock                         domain.Decimal
	maxStock, maxUse, maxReceived domain.Decimal
}

// GetQuantityLimits reads the item's open orders, and the year that ends with its last entry.
func (v *View) GetQuantityLimits(item domain.Item) (QuantityLimits, error) {
	lastDay, err := v.GetLastDailyBalance(item.ID, v.Calendar.Horizon)
	if err != nil {
		return QuantityLimits{}, err
	}
	days, err := v.ListDailyBalances(item.ID, lastDay.Date-unusualHistoryDays, lastDay.Date)
	if err != nil {
		return QuantityLimits{}, err
	}
	limits := QuantityLimits{unit: item.Unit, stock: lastDay.Stock}
	for _, day := range days {
		limits.maxStock = max(limits.maxStock, day.Stock, day.Received)
		limits.maxUse, limits.maxReceived = max(limits.maxUse, day.Used), max(limits.maxReceived, day.Received)
	}
	limits.OnOrder, err = v.SumOutstanding(item.ID)
	return limits, err
}

// DescribeUnusual returns why quantity is unusual for a movement of kind, or the zero message if it is not.
// The message completes "this is", as in "10 times the largest delivery (150 kg)".
func (l QuantityLimits) DescribeUnusual(kind domain.Kind, quantity domain.Decimal) i18n.Message {
	reference, key := l.maxStock, "unusual.times_stock"
	switch isOutflow := kind == domain.KindUse || kind == domain.KindWaste; {
	case kind == domain.KindReceipt && l.OnOrder > l.maxReceived:
		reference, key = l.OnOrder, "unusual.times_on_order"
	case kind == domain.KindReceipt && l.maxReceived > 0:
		reference, key = l.maxReceived, "unusual.times_delivery"
	case isOutflow && l.maxUse > 0:
		reference, key = l.maxUse, "unusual.times_use"
	case kind == domain.KindCount && l.stock-quantity > unusualHistoryRatio*l.maxUse && quantity < l.stock/(unusualHistoryRatio*unusualHistoryRatio):
		return i18n.NewMessage("unusual.small_count", l.stock.WithUnit(l.unit))
	case l.maxStock <= 0:
		reference, key = min(l.maxUse, domain.MaxQuantity)*estimatedStockDays, "unusual.times_four_weeks"
	}
	return describeExcess(key, quantity.Abs(), reference, unusualHistoryRatio, l.unit)
}

// DescribeUnusualDelivery is DescribeUnusual for a receipt that names an order line with the quantity outstanding.
func DescribeUnusualDelivery(quantity, outstanding domain.Decimal, unit string) i18n.Message {
	return describeExcess("unusual.times_on_order", quantity, outstanding, unusualOrderRatio, unit)
}

func describeExcess(key string, quantity, reference, maxRatio domain.Decimal, unit string) i18n.Message {
	if reference <= 0 || quantity <= maxRatio*reference {
		return i18n.Message{}
	}
	return i18n.NewMessage(key, int64(math.Round(quantity.Float()/reference.Float())), reference.WithUnit(unit))
}

// QuantityCheck is a movement that is about to be recorded. Name is a name, a SKU or a Ref.
type QuantityCheck struct {
	Name     string
	Kind     domain.Kind
	Quantity domain.Decimal
}

// CheckQuantities returns one question for each check, which asks the owner to confirm
// an unusual quantity. It is the zero message for a usual one.
func (s *Service) CheckQuantities(ctx context.Context, checks ...QuantityCheck) (questions []i18n.Message, err error) {
	questions = make([]i18n.Message, len(checks))
	return questions, s.Read(ctx, func(view *View) error {
		for i, check := range checks {
			item, err := view.FindItem(check.Name)
			if err != nil {
				return err
			}
			limits, err := view.GetQuantityLimits(item)
			if err != nil {
				return err
			}
			questions[i] = NewQuantityQuestion(check.Quantity, item.Unit, limits.DescribeUnusual(check.Kind, check.Quantity))
		}
		return nil
	})
}

// NewQuantityQuestion returns the request to confirm quantity, or the zero message if reason is zero.
func NewQuantityQuestion(quantity domain.Decimal, unit string, reason i18n.Message) i18n.Message {
	if reason.IsZero() {
		return reason
	}
	return i18n.NewMessage("unusual.question", quantity.WithUnit(unit), reason)
}
