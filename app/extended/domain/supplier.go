package domain

// Supplier holds the terms of one supplier. Items refer to it by name, compared with NormalizeSearchText.
type Supplier struct {
	Name string `json:"name"`
	// DeliveryDays is empty if the supplier delivers on any open day.
	DeliveryDays  Weekdays `json:"delivery_days"`
	MinOrderValue *Decimal `json:"min_order_value,omitempty"`
}

// PlannedDemand is a known extra use on one date, such as a catering job.
type PlannedDemand struct {
	ID       int64   `json:"id"`
	ItemID   int64   `json:"-"`
	Date     Date    `json:"date"`
	Quantity Decimal `json:"quantity"`
}
