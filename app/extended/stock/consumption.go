package stock

import (
	"context"

	"inventory-mcp/app/extended/domain"
	"inventory-mcp/app/extended/forecast"
)

// Lengths of the history that statistics use, in open days without a shortage.
const (
	DefaultWindow = forecast.TextbookDayCount
	// ForecastWindow is the default of the forecast. Older days would have a negligible weight.
	ForecastWindow = 730
	MinWindow      = 2
	MaxWindow      = 3650
)

// The codes of the errors for an item that lacks an input.
const (
	CodeNotEnoughHistory = "not_enough_history"
	CodeStockUnknown     = "stock_unknown"
)

// Consumption is an item's daily use over its last days without a shortage.
type Consumption struct {
	Name        string           `json:"name"`
	SKU         string           `json:"sku,omitempty"`
	Unit        string           `json:"unit,omitempty"`
	ValidDays   int              `json:"valid_days"`
	DailyMean   domain.Statistic `json:"daily_mean"`
	DailyStdDev domain.Statistic `json:"daily_stddev"`
	// ShortageDays lie between Since and Through, and are excluded from the statistics.
	ShortageDays int         `json:"shortage_days"`
	Since        domain.Date `json:"since"`
	Through      domain.Date `json:"through"`
	UseInferred  bool        `json:"use_inferred,omitzero"`
	Today        domain.Date `json:"today,omitzero"`
}

// GetConsumption summarizes the item's use over its last dayCount days without a shortage.
func (s *Service) GetConsumption(ctx context.Context, name string, dayCount int) (Consumption, error) {
	if err := ValidateWindow(dayCount); err != nil {
		return Consumption{}, err
	}
	return QueryItem(ctx, s, name, func(view *View, item domain.Item) (Consumption, error) {
		plannedDemand, err := view.ListPlannedDemand(item.ID)
		if err != nil {
			return Consumption{}, err
		}
		var history UseHistory
		if err := view.loadUseHistory(&history, &item, plannedDemand, dayCount); err != nil {
			return Consumption{}, err
		}
		summary, isSufficient := history.SummarizeUse(dayCount)
		if !isSufficient {
			return Consumption{}, NewHistoryError(item)
		}
		return Consumption{
			Name: item.Name, SKU: item.SKU, Unit: item.Unit,
			ValidDays: summary.DayCount, DailyMean: domain.Statistic(summary.Mean), DailyStdDev: domain.Statistic(summary.StdDev),
			ShortageDays: len(history.Days) - summary.DayCount,
			Since:        history.Days[0].Date, Through: history.Days[len(history.Days)-1].Date,
			UseInferred: history.IsInferred, Today: view.Calendar.Today,
		}, nil
	})
}

// ValidateWindow returns an input error unless dayCount is from MinWindow to MaxWindow.
func ValidateWindow(dayCount int) error {
	if dayCount < MinWindow || dayCount > MaxWindow {
		return domain.NewInputError("statistics.window_out_of_range", MinWindow, MaxWindow, dayCount)
	}
	return nil
}

// NewHistoryError returns the error with CodeNotEnoughHistory for item.
func NewHistoryError(item domain.Item) *domain.Error {
	return domain.NewNoAnswer(CodeNotEnoughHistory, "statistics.not_enough_history", item.Name)
}

// NewStockUnknownError returns the error with CodeStockUnknown for item.
func NewStockUnknownError(item domain.Item) *domain.Error {
	return domain.NewNoAnswer(CodeStockUnknown, "statistics.stock_unknown", item.Name)
}
