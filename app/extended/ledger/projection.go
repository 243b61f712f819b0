package ledger

import (
	"cmp"
	"slices"

	"inventory-mcp/app/extended/domain"
)

// DatedBalance is the stock on one date.
type DatedBalance struct {
	Date  domain.Date    `json:"date"`
	Stock domain.Decimal `json:"stock"`
}

// Projection is an item's daily balances from one date on, as they are after a change to its journal.
// Every write computes one, and then stores its days.
type Projection struct {
	itemID int64
	from   domain.Date
	Days   []domain.DailyBalance
	// Before and After are the current balance without the change and with it.
	Before, After domain.Balance
	// Minimum is the lowest point to which the change takes known stock below zero, if it does.
	Minimum DatedBalance

	costChanges []domain.CostChange
	// day has the change applied, and baseline does not.
	day                     domain.DailyBalance
	baseline                domain.Balance
	dayParts, baselineParts mergedParts
	// horizon is the last date that counts toward the current balance.
	horizon domain.Date
}

// ProjectBalances replays the item's journal with added included, and sorts added. from is the
// first date that they affect, which for an undo is the date of its target.
func (r ReadTx) ProjectBalances(itemID int64, from domain.Date, added []domain.Movement) (*Projection, error) {
	projection, err := r.startProjection(itemID, from)
	if err != nil {
		return nil, err
	}
	voidedIDs := map[int64]bool{}
	for _, movement := range added {
		if movement.Kind == domain.KindUndo {
			voidedIDs[movement.Reverses] = true
		}
	}
	slices.SortFunc(added, func(a, b domain.Movement) int { return cmp.Or(cmp.Compare(a.At, b.At), cmp.Compare(a.ID, b.ID)) })
	applyAddedBefore := func(next domain.Movement) error {
		for ; len(added) > 0 && added[0].IsBefore(next); added = added[1:] {
			if err := projection.applyMovement(added[0], false, added[0].IsEffective() && !voidedIDs[added[0].ID]); err != nil {
				return err
			}
		}
		return nil
	}
	err = r.Journal.ScanItemMovements(itemID, projection.from.StartOfDay(), domain.MaxDateTime, func(stored domain.Movement, _ domain.Source) error {
		if err := applyAddedBefore(stored); err != nil {
			return err
		}
		return projection.applyMovement(stored, stored.IsEffective(), stored.IsEffective() && !voidedIDs[stored.ID])
	})
	if err == nil {
		err = applyAddedBefore(domain.Movement{At: domain.MaxDateTime})
	}
	projection.closeDay()
	return projection, err
}

func (r ReadTx) startProjection(itemID int64, from domain.Date) (*Projection, error) {
	projection := &Projection{itemID: itemID, from: from, horizon: max(r.Calendar.Horizon, from)}
	mergeDate, err := r.Journal.GetLastMergeDate(itemID)
	if err != nil {
		return nil, err
	}
	// Stored days do not keep the parts of a merged item apart, so a replay that reaches them starts at the beginning.
	if from <= mergeDate {
		projection.from, projection.dayParts, projection.baselineParts = 1, mergedParts{}, mergedParts{}
	}
	if projection.from > 1 {
		if projection.day, err = r.GetLastDailyBalance(itemID, from-1); err != nil {
			return nil, err
		}
	}
	opening := projection.day.Balance
	projection.baseline, projection.Before, projection.After = opening, opening, opening
	projection.costChanges, err = r.ListCostChanges(itemID)
	return projection, err
}

// applyMovement processes a movement that is effective without the change, with it, or in both cases.
func (p *Projection) applyMovement(movement domain.Movement, inBaseline, inResult bool) error {
	date := movement.At.Date()
	if inBaseline {
		combined, total := p.baselineParts.applyMovement(p.itemID, movement)
		p.baseline.Apply(combined)
		setTotal(&p.baseline, total)
	}
	if inResult {
		if date != p.day.Date {
			p.closeDay()
			p.day = p.day.Next(date)
		}
		combined, total := p.dayParts.applyMovement(p.itemID, movement)
		if err := p.day.Add(combined, domain.FindCost(p.costChanges, movement)); err != nil {
			return err
		}
		setTotal(&p.day.Balance, total)
	}
	if date <= p.horizon {
		p.Before, p.After = p.baseline, p.day.Balance
		isLower := !p.Before.Known || p.After.Stock < p.Before.Stock
		if isLower && p.After.Known && p.After.Stock < p.Minimum.Stock {
			p.Minimum = DatedBalance{Date: date, Stock: p.After.Stock}
		}
	}
	return nil
}

func (p *Projection) closeDay() {
	if p.day.Date >= p.from {
		p.Days = append(p.Days, p.day)
	}
}

// StockChange is the current stock without an entry and with it. Nil means unknown.
type StockChange struct {
	Before *domain.Decimal `json:"stock_before,omitempty"`
	After  *domain.Decimal `json:"stock_after,omitempty"`
}

// GetStockChange returns the projection's effect on the current stock.
func (p *Projection) GetStockChange() StockChange {
	return StockChange{Before: p.Before.Quantity(), After: p.After.Quantity()}
}

// SaveProjection stores the days of projection.
func (w WriteTx) SaveProjection(projection *Projection) error {
	return w.Writer.ReplaceDailyBalances(projection.itemID, projection.from, projection.Days)
}

// RebuildBalances recomputes and stores all of the item's days.
func (w WriteTx) RebuildBalances(itemID int64) error {
	projection, err := w.ProjectBalances(itemID, 1, nil)
	if err != nil {
		return err
	}
	return w.SaveProjection(projection)
}
