package catalog

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"inventory-mcp/app/extended/domain"
	"inventory-mcp/app/extended/ledger"
)

// SupplierSummary is a supplier's terms with the number of active items that it supplies.
type SupplierSummary struct {
	domain.Supplier
	ItemCount int `json:"items"`
}

// ListSuppliers returns, by name, every supplier that has terms or that an item names.
func (s *Service) ListSuppliers(ctx context.Context) ([]SupplierSummary, error) {
	return ledger.Read(ctx, s.ledger, listSuppliers)
}

func listSuppliers(r ledger.ReadTx) ([]SupplierSummary, error) {
	suppliers, err := r.ListSuppliers()
	if err != nil {
		return nil, err
	}
	summariesByKey := map[string]SupplierSummary{}
	for _, supplier := range suppliers {
		summariesByKey[domain.NormalizeSearchText(supplier.Name)] = SupplierSummary{Supplier: supplier}
	}
	items, err := r.GetCatalog()
	for _, item := range items {
		if key := domain.NormalizeSearchText(item.Supplier); key != "" {
			summary := summariesByKey[key]
			summary.Name, summary.ItemCount = cmp.Or(summary.Name, item.Supplier), summary.ItemCount+1
			summariesByKey[key] = summary
		}
	}
	collator := r.Calendar.NewPrinter().NewCollator()
	return slices.SortedFunc(maps.Values(summariesByKey), func(a, b SupplierSummary) int { return collator.CompareString(a.Name, b.Name) }), err
}

// SupplierRequest changes the terms of a supplier. A nil field keeps its value.
type SupplierRequest struct {
	Name string
	// DeliveryDays is the empty set for a supplier that delivers on any open day.
	DeliveryDays *domain.Weekdays
	// MinOrderValue is zero for no minimum.
	MinOrderValue *domain.Decimal
}

// SaveSupplier stores a supplier's terms. The name need not belong to any item yet.
func (s *Service) SaveSupplier(ctx context.Context, request SupplierRequest) (SupplierSummary, error) {
	return ledger.Write(ctx, s.ledger, func(w ledger.WriteTx) (SupplierSummary, error) {
		summary := SupplierSummary{Name: domain.CollapseWhitespace(request.Name)}
		if summary.Name == "" {
			return summary, domain.FieldSupplier.NewError("value.empty")
		}
		summaries, err := listSuppliers(w.ReadTx)
		if err = cmp.Or(err, domain.FieldSupplier.ValidateText(summary.Name, domain.MaxNameLength)); err != nil {
			return summary, err
		}
		for _, existing := range summaries {
			if domain.NormalizeSearchText(existing.Name) == domain.NormalizeSearchText(summary.Name) {
				summary = existing
			}
		}
		summary.DeliveryDays = *cmp.Or(request.DeliveryDays, &summary.DeliveryDays)
		if value := request.MinOrderValue; value != nil {
			if err := domain.Field("min_order_value").ValidateRange(*value, 0, domain.MaxDecimal); err != nil {
				return summary, err
			}
			if summary.MinOrderValue = value; *value == 0 {
				summary.MinOrderValue = nil
			}
		}
		return summary, w.Writer.SaveSupplier(summary.Supplier)
	})
}
