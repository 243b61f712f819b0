package stock

import (
	"slices"

	"inventory-mcp/app/extended/domain"
	"inventory-mcp/app/extended/forecast"
)

// The lead time is measured once minDeliveryCount of the last maxDeliveryCount closed orders qualify.
const (
	minDeliveryCount = 3
	maxDeliveryCount = 20
)

// LeadTime determines when an order of an item arrives.
type LeadTime struct {
	// Distribution is in open days, and excludes the wait for a delivery day. It is empty if the lead time is unknown.
	Distribution forecast.LeadTimes
	// DeliveryCount is the number of deliveries that Distribution was measured on. It is zero for a typed lead time.
	DeliveryCount int
	// DeliveryDays is zero if the supplier delivers on any open day.
	DeliveryDays domain.Weekdays
}

// IsKnown reports whether a lead time was typed or measured.
func (l LeadTime) IsKnown() bool { return len(l.Distribution) > 0 }

// FindDeliveryDay returns the supplier's first delivery day on or after date.
func (l LeadTime) FindDeliveryDay(date domain.Date) domain.Date {
	for l.DeliveryDays != 0 && !l.DeliveryDays.Has(date.Weekday()) {
		date++
	}
	return date
}

// findPreviousDeliveryDay returns the supplier's last delivery day on or before date.
func (l LeadTime) findPreviousDeliveryDay(date domain.Date) domain.Date {
	for l.DeliveryDays != 0 && !l.DeliveryDays.Has(date.Weekday()) {
		date--
	}
	return date
}

// GetLeadTime returns the lead time measured on the item's latest deliveries or, with too few, the typed one.
func (v *View) GetLeadTime(item domain.Item) (LeadTime, error) {
	closedOrders, err := v.ListClosedOrders(item.ID, v.Calendar.Horizon.EndOfDay(), maxDeliveryCount)
	return v.Calendar.measureLeadTime(&item, closedOrders), err
}

func (c *BusinessCalendar) measureLeadTime(item *domain.Item, closedOrders []domain.PurchaseOrder) LeadTime {
	leadTime := LeadTime{DeliveryDays: c.GetSupplier(item.Supplier).DeliveryDays}
	// A delivery shows only that the lead time ended between the delivery day before it and its own.
	var lowerBounds, upperBounds []int
	for _, order := range closedOrders {
		isSameSupplier := order.Supplier == "" || order.Supplier == item.Supplier ||
			domain.NormalizeSearchText(order.Supplier) == domain.NormalizeSearchText(item.Supplier)
		if len(order.Deliveries) == 0 || order.At < item.LeadTimeSetAt || !isSameSupplier {
			continue
		}
		orderDate, arrivalDate := order.At.Date(), findMajorityArrival(order)
		// An order that was entered on its day of arrival does not show the lead time.
		if arrivalDate <= orderDate && item.LeadTimeDays != nil && *item.LeadTimeDays > 0 {
			continue
		}
		// A receipt may be entered a day or two after its delivery day.
		if deliveryDay := leadTime.findPreviousDeliveryDay(arrivalDate); deliveryDay > orderDate {
			arrivalDate = deliveryDay
		}
		upperBound := min(c.CountOpenDays(orderDate, arrivalDate), domain.MaxLeadTimeDays)
		lowerBound := 0
		if missedDay := leadTime.findPreviousDeliveryDay(arrivalDate - 1); missedDay >= orderDate {
			lowerBound = min(c.CountOpenDays(orderDate, missedDay)+1, upperBound)
		}
		lowerBounds, upperBounds = append(lowerBounds, lowerBound), append(upperBounds, upperBound)
	}
	switch {
	case len(upperBounds) >= minDeliveryCount:
		expectedDays := slices.Min(upperBounds)
		if item.LeadTimeDays != nil {
			expectedDays = *item.LeadTimeDays
		}
		samples := make([]int, len(upperBounds))
		for index := range samples {
			samples[index] = max(lowerBounds[index], min(expectedDays, upperBounds[index]))
		}
		leadTime.Distribution, leadTime.DeliveryCount = forecast.NewEmpiricalLeadTimes(samples), len(samples)
	case item.LeadTimeDays != nil:
		leadTime.Distribution = forecast.NewFixedLeadTime(*item.LeadTimeDays)
	}
	return leadTime
}

// findMajorityArrival returns the date by which over half of the order's received quantity had arrived.
// The rest of a short delivery is allocated from the next order's receipt, whose date would be misleading.
func findMajorityArrival(order domain.PurchaseOrder) domain.Date {
	total, received := order.SumReceived(domain.MaxDateTime), domain.Decimal(0)
	for _, delivery := range order.Deliveries {
		if received += delivery.Quantity; 2*received > total {
			return delivery.At.Date()
		}
	}
	return order.Deliveries[0].At.Date()
}

// GetArrivalDate returns the first delivery day of leadTime on or after the day that is leadDays open days after orderDate.
func (c *BusinessCalendar) GetArrivalDate(orderDate domain.Date, leadDays int, leadTime LeadTime) domain.Date {
	return leadTime.FindDeliveryDay(c.AddOpenDays(orderDate, leadDays))
}

// GetDueDate returns the order's stated due date, or else its arrival with the median lead time. It is zero if neither is known.
func (c *BusinessCalendar) GetDueDate(order domain.PurchaseOrder, leadTime LeadTime) domain.Date {
	if order.Due != 0 || !leadTime.IsKnown() {
		return order.Due
	}
	return c.GetArrivalDate(order.At.Date(), leadTime.Distribution.GetMedian(), leadTime)
}

// IsOverdue reports whether dueDate is known and before today.
func (c *BusinessCalendar) IsOverdue(dueDate domain.Date) bool {
	return dueDate != 0 && dueDate < c.Today
}

// GetReviewDays returns the review period. It is at least 1 with a lead time of zero or with
// delivery days, because an order would otherwise cover no day beyond its own arrival.
func (c *BusinessCalendar) GetReviewDays(leadTime LeadTime) int {
	if leadTime.DeliveryDays != 0 || leadTime.Distribution.GetMedian() == 0 {
		return max(c.ReviewDays, 1)
	}
	return c.ReviewDays
}
