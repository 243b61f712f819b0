package stock

import (
	"context"

	"inventory-mcp/app/extended/domain"
	"inventory-mcp/app/extended/i18n"
)

// GetWriteTime returns the current time for a new entry, order or proposal. It is never before that
// of an earlier one, so they keep their order when the clock goes back or the time zone changes.
func (v *View) GetWriteTime() (domain.LocalDateTime, error) {
	latest, err := v.GetLatestWriteTime(v.Calendar.Horizon.EndOfDay())
	return max(v.Calendar.Now(), latest), err
}

// ResolveTime returns the time of something of kind that happened to an item. An order has kind zero.
// No input and today's date both mean now. Another date with no time of day gives Kind.GetDefaultTime.
func (v *View) ResolveTime(itemID int64, kind domain.Kind, input domain.TimeInput) (domain.LocalDateTime, error) {
	at, today := input.In(v.Calendar.Zone), v.Calendar.Today
	switch {
	case at.Date() > today:
		return 0, domain.FieldDate.NewError("value.date_after_today", at.Date(), today)
	case input.DateOnly && at.Date() < today:
		return kind.GetDefaultTime(at.Date(), v.Calendar.Now()), nil
	case !input.DateOnly && input != domain.TimeInput{}:
		return at, nil
	}
	now, err := v.GetWriteTime()
	if err != nil {
		return 0, err
	}
	// An imported or typed entry may be dated later today.
	latest, err := v.ListMovements(itemID, v.GetJournalEnd(), 1)
	if len(latest) > 0 {
		now = max(now, latest[0].At)
	}
	return now, err
}

// GetPrinter returns the printer for the ledger's language setting.
func (s *Service) GetPrinter(ctx context.Context) (*i18n.Printer, error) {
	return QueryCached(ctx, s, CacheKey{Topic: "printer"}, func(view *View) (*i18n.Printer, error) { return view.Calendar.NewPrinter(), nil })
}
