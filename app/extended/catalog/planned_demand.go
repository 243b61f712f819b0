package catalog

import (
	"cmp"
	"context"
	"slices"

	"inventory-mcp/app/extended/domain"
	"inventory-mcp/app/extended/ledger"
	"inventory-mcp/app/extended/stock"
)

// DemandRequest plans an extra use, such as a catering job.
type DemandRequest struct {
	// Name is a name, a SKU or a Ref.
	Name     string
	Quantity domain.Decimal
	// Date may be past, which removes a known extra from the history that the forecast learns from.
	Date domain.Date
}

// DemandSummary is planned demand with its item.
type DemandSummary struct {
	domain.PlannedDemand
	domain.ItemLabel
}

// AddDemand stores planned demand.
func (s *Service) AddDemand(ctx context.Context, request DemandRequest) (DemandSummary, error) {
	return ledger.Write(ctx, s.ledger, func(w ledger.WriteTx) (DemandSummary, error) { return AddDemand(w, request) })
}

// AddDemand is Service.AddDemand within a transaction.
func AddDemand(w ledger.WriteTx, request DemandRequest) (summary DemandSummary, _ error) {
	if request.Quantity <= 0 {
		return summary, domain.FieldQuantity.NewError("value.not_positive")
	}
	item, err := w.FindItem(request.Name)
	if err = cmp.Or(err, domain.FieldQuantity.ValidateQuantity(request.Quantity), domain.FieldDate.WrapError(request.Date.Validate())); err != nil {
		return summary, err
	}
	summary = DemandSummary{domain.PlannedDemand{ItemID: item.ID, Date: request.Date, Quantity: request.Quantity}, domain.NewItemLabel(item)}
	err = w.Writer.AddPlannedDemand(&summary.PlannedDemand)
	return summary, err
}

// ListDemand returns planned demand by date: from today on, or all of it if includePast is true.
func (s *Service) ListDemand(ctx context.Context, includePast bool) ([]DemandSummary, error) {
	return ledger.Read(ctx, s.ledger, func(r ledger.ReadTx) ([]DemandSummary, error) {
		demands, err := r.ListPlannedDemand(0)
		if err != nil {
			return nil, err
		}
		demands = slices.DeleteFunc(demands, func(demand domain.PlannedDemand) bool { return !includePast && demand.Date < r.Calendar.Today })
		return stock.MapAll(demands, func(demand domain.PlannedDemand) (DemandSummary, error) { return summarizeDemand(r, demand) })
	})
}

// RemoveDemand deletes the planned demand with demandID, and returns it.
func (s *Service) RemoveDemand(ctx context.Context, demandID int64) (DemandSummary, error) {
	return ledger.Write(ctx, s.ledger, func(w ledger.WriteTx) (DemandSummary, error) {
		demands, err := w.ListPlannedDemand(0)
		if err != nil {
			return DemandSummary{}, err
		}
		index := slices.IndexFunc(demands, func(demand domain.PlannedDemand) bool { return demand.ID == demandID })
		if index < 0 {
			return DemandSummary{}, domain.NewError("demand_not_found", "catalog.demand_not_found", demandID)
		}
		if err := w.Writer.DeletePlannedDemand(demands[index]); err != nil {
			return DemandSummary{}, err
		}
		return summarizeDemand(w.ReadTx, demands[index])
	})
}

func summarizeDemand(r ledger.ReadTx, demand domain.PlannedDemand) (DemandSummary, error) {
	item, err := r.RequireItem(demand.ItemID)
	return DemandSummary{demand, domain.NewItemLabel(item)}, err
}
