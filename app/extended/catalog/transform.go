package catalog

import (
	"cmp"
	"context"
	"slices"

	"inventory-mcp/app/extended/domain"
	"inventory-mcp/app/extended/ledger"
	"inventory-mcp/app/extended/stock"
)

// CodeFactorRequired is the code of the error for a change of unit that needs a conversion factor.
const CodeFactorRequired = "factor_required"

// CheckUnitChange refuses another unit for an item that has entries or orders, whose numbers would change their meaning.
func CheckUnitChange(w ledger.WriteTx, item, previous domain.Item) error {
	// Clearing the unit counts as a change, or two steps would avoid the check.
	if previous.Unit == "" || item.Unit != "" && domain.IsSameUnit(item.Unit, previous.Unit) {
		return nil
	}
	last, err := w.GetLastDailyBalance(item.ID, domain.LastDate)
	if err != nil {
		return err
	}
	orders, err := w.ListOpenOrders(item.ID, domain.MaxDateTime-1)
	if err != nil || last.Date == 0 && len(orders) == 0 {
		return err
	}
	return domain.NewError(CodeFactorRequired, "catalog.unit_change_needs_factor", previous.Name, previous.Unit, item.Unit).WithField(domain.FieldUnit)
}

// convertUnit stores item and its history in the unit that request names, and returns the converted item.
func convertUnit(w ledger.WriteTx, item domain.Item, request EditItemRequest) (domain.Item, error) {
	index := slices.IndexFunc(request.Values, func(value domain.FieldValue) bool { return value.Field == domain.FieldUnit })
	if index < 0 {
		return item, domain.FieldFactor.NewError("catalog.factor_needs_unit")
	}
	previousUnit := item.Unit
	if err := item.SetFields(request.Values[index : index+1]); err != nil {
		return item, err
	}
	// A repeated command or form must not convert twice.
	if previousUnit != "" && item.Unit != "" && domain.IsSameUnit(item.Unit, previousUnit) {
		return item, domain.FieldFactor.NewError("catalog.unit_unchanged", item.Name, previousUnit)
	}
	item.ConvertUnit(*request.Factor)
	return item, transformItem(w, item.ID, item, *request.Factor)
}

// transformItem converts the records of itemID by factor and makes them those of target, which it stores.
func transformItem(w ledger.WriteTx, itemID int64, target domain.Item, factor domain.Factor) error {
	if err := target.Validate(); err != nil {
		return err
	}
	lastDate := w.Calendar.Today
	for _, id := range []int64{itemID, target.ID} {
		last, err := w.GetLastDailyBalance(id, domain.LastDate)
		if err != nil {
			return err
		}
		lastDate = max(lastDate, last.Date)
	}
	if err := w.Writer.TransformItem(itemID, target.ID, factor, lastDate); err != nil {
		return err
	}
	if err := w.Writer.SaveItem(&target); err != nil {
		return err
	}
	return w.RebuildBalances(target.ID)
}

// MergeRequest joins two items. From and Into are names, SKUs or Refs.
type MergeRequest struct {
	From, Into string
	// Factor is the number of Into's units in one unit of From. It may be nil if the units are the same.
	Factor *domain.Factor
}

// MergeItems makes one item with both histories, which both names find. From's fields fill those that Into lacks.
func (s *Service) MergeItems(ctx context.Context, request MergeRequest) (stock.Product, error) {
	return ledger.Write(ctx, s.ledger, func(w ledger.WriteTx) (none stock.Product, _ error) {
		source, sourceErr := w.FindItem(request.From)
		target, targetErr := w.FindItem(request.Into)
		switch {
		case sourceErr != nil || targetErr != nil:
			return none, cmp.Or(sourceErr, targetErr)
		case source.ID == target.ID:
			return none, domain.NewInputError("catalog.merge_same_item", request.From, request.Into)
		case request.Factor == nil && !domain.IsSameUnit(source.Unit, target.Unit):
			return none, domain.NewError(CodeFactorRequired, "catalog.merge_needs_factor", source.Name, source.Unit, target.Name, target.Unit).WithField(domain.FieldFactor)
		}
		factor := *cmp.Or(request.Factor, &domain.Factor{})
		merged := source
		merged.ConvertUnit(factor)
		merged.MergeFields(target)
		merged.ID, merged.Archived = target.ID, source.Archived && target.Archived
		if request.Factor != nil {
			// The quantities are in the target's unit, also if that has no name.
			merged.Unit = target.Unit
		}
		merged.LeadTimeSetAt, merged.ImportedThrough = target.LeadTimeSetAt, max(source.ImportedThrough, target.ImportedThrough)
		if err := transformItem(w, source.ID, merged, factor); err != nil {
			return none, err
		}
		if target.Cost == nil && source.Cost != nil {
			if err := copyCostChanges(w, source.ID, target.ID); err != nil {
				return none, err
			}
		}
		return w.GetProduct(merged)
	})
}

func copyCostChanges(w ledger.WriteTx, sourceID, targetID int64) error {
	changes, err := w.ListCostChanges(sourceID)
	if err != nil {
		return err
	}
	if err := w.Writer.ReplaceCostChanges(targetID, changes); err != nil {
		return err
	}
	return w.RebuildBalances(targetID)
}
