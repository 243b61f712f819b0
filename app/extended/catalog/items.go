package catalog

import (
	"context"
	"slices"
	"strconv"

	"inventory-mcp/app/extended/domain"
	"inventory-mcp/app/extended/ledger"
	"inventory-mcp/app/extended/stock"
)

// AddItem adds item to the catalog. quantity, unless nil, becomes its first count.
func (s *Service) AddItem(ctx context.Context, item domain.Item, quantity *domain.Decimal) (stock.Product, error) {
	return ledger.Write(ctx, s.ledger, func(w ledger.WriteTx) (stock.Product, error) {
		item.ID = 0
		if err := SaveTypedItem(w, &item, domain.Item{}); err != nil {
			return stock.Product{}, err
		}
		if quantity != nil {
			if _, err := w.RecordMovement(ledger.MovementRequest{Name: item.Ref(), Kind: domain.KindCount, Quantity: *quantity}, 0); err != nil {
				return stock.Product{}, err
			}
		}
		return w.GetProduct(item)
	})
}

// EditItemRequest changes some fields of an item.
type EditItemRequest struct {
	// Name is a name, a SKU or a Ref.
	Name string
	// Values are in the new unit, if the unit changes.
	Values []domain.FieldValue
	// Factor, unless nil, is the number of new units in one old unit. The item's quantities and history are converted.
	Factor *domain.Factor
}

// EditItem changes an item, which its former name and SKU still find. It joins the errors of all invalid values.
func (s *Service) EditItem(ctx context.Context, request EditItemRequest) (stock.Product, error) {
	return ledger.Write(ctx, s.ledger, func(w ledger.WriteTx) (stock.Product, error) {
		item, err := EditItem(w, request)
		if err != nil {
			return stock.Product{}, err
		}
		return w.GetProduct(item)
	})
}

// SetArchived archives or unarchives the item with name.
func (s *Service) SetArchived(ctx context.Context, name string, archived bool) (stock.Product, error) {
	return s.EditItem(ctx, EditItemRequest{Name: name, Values: []domain.FieldValue{{Field: domain.FieldArchived, Text: strconv.FormatBool(archived)}}})
}

// EditItem is Service.EditItem within a transaction.
func EditItem(w ledger.WriteTx, request EditItemRequest) (domain.Item, error) {
	previous, err := w.FindItem(request.Name)
	if err != nil {
		return previous, err
	}
	if request.Factor != nil {
		if previous, err = convertUnit(w, previous, request); err != nil {
			return previous, err
		}
	}
	item := previous
	if err := item.SetFields(request.Values); err != nil {
		return item, err
	}
	// Typing the stored lead time again also replaces a measured one.
	if slices.ContainsFunc(request.Values, func(value domain.FieldValue) bool { return value.Field == domain.FieldLeadTimeDays }) {
		previous.LeadTimeDays = nil
	}
	return item, SaveTypedItem(w, &item, previous)
}

// SaveTypedItem is SaveItem for values that a person typed. It also refuses a name or a SKU that
// another item has. Files may contain such items, but in typed input they are more likely a mistake.
func SaveTypedItem(w ledger.WriteTx, item *domain.Item, previous domain.Item) error {
	if err := w.ValidateItemKeys(*item, previous); err != nil {
		return err
	}
	return SaveItem(w, item, previous)
}

// SaveItem validates and stores item. previous is the stored item, or zero for a new one, which gets its ID.
// It refuses another unit for an item with history, and records a change of cost or of lead time.
func SaveItem(w ledger.WriteTx, item *domain.Item, previous domain.Item) error {
	if err := item.Validate(); err != nil {
		return err
	}
	if err := CheckUnitChange(w, *item, previous); err != nil {
		return err
	}
	hasChanged := func(field domain.Field) bool { return item.FormatField(field) != previous.FormatField(field) }
	if previous.ID != 0 && item.LeadTimeDays != nil && hasChanged(domain.FieldLeadTimeDays) {
		item.LeadTimeSetAt = w.Calendar.Now()
	}
	if err := w.Writer.SaveItem(item); err != nil {
		return err
	}
	if previous.ID == 0 {
		return w.Writer.ReplaceCostChanges(item.ID, []domain.CostChange{{At: w.Calendar.Now(), Cost: item.Cost}})
	}
	if hasChanged(domain.FieldCost) {
		return recordCostChange(w, *item)
	}
	return nil
}

// recordCostChange makes the item's cost apply from now on, so that no past figure changes.
// The first cost of an item that was added today applies to its whole history.
func recordCostChange(w ledger.WriteTx, item domain.Item) error {
	changes, err := w.ListCostChanges(item.ID)
	if err != nil {
		return err
	}
	change := domain.CostChange{Cost: item.Cost}
	if change.At, err = w.ResolveTime(item.ID, 0, domain.TimeInput{}); err != nil {
		return err
	}
	if change.NextEntryID, err = w.Writer.GetNextEntryID(); err != nil {
		return err
	}
	from := change.At.Date()
	if len(changes) == 0 || len(changes) == 1 && changes[0].Cost == nil && changes[0].At.Date() == w.Calendar.Today {
		changes, from = nil, 1
	}
	if err := w.Writer.ReplaceCostChanges(item.ID, append(changes, change)); err != nil {
		return err
	}
	projection, err := w.ProjectBalances(item.ID, from, nil)
	if err != nil {
		return err
	}
	return w.SaveProjection(projection)
}

// ListProducts returns the active items, or else the archived ones, with their stock and by name.
func (s *Service) ListProducts(ctx context.Context, archived bool) ([]stock.Product, error) {
	return ledger.Read(ctx, s.ledger, func(r ledger.ReadTx) ([]stock.Product, error) {
		items, err := r.GetAllItems()
		if err != nil {
			return nil, err
		}
		return r.ListProducts(slices.DeleteFunc(slices.Clone(items), func(item domain.Item) bool { return item.Archived != archived }))
	})
}
