package web

import (
	"cmp"
	"context"
	"slices"

	"inventory-mcp/app/extended/catalog"
	"inventory-mcp/app/extended/domain"
	"inventory-mcp/app/extended/i18n"
)

const (
	fieldDeliveryDays  domain.Field = "delivery_days"
	fieldMinOrderValue domain.Field = "min_order_value"
)

func (s *server) registerSupplierRoutes() {
	s.handleScreen("/suppliers", s.showSuppliers)
	s.handleScreen("/suppliers/edit", s.showSupplier)
	s.handleAction("/suppliers/save", s.saveSupplier)
}

type suppliersView struct {
	Suppliers  []catalog.SupplierSummary
	Pagination pagination
}

func (s *server) showSuppliers(page *pageRequest) (view, error) {
	suppliers, err := s.Services.Catalog.ListSuppliers(page.ctx)
	var data suppliersView
	data.Suppliers, data.Pagination = paginateRows(page, "page", suppliers, defaultPageSize)
	return view{Template: "suppliers", Title: i18n.NewMessage("web_suppliers.title"), Tab: "stock", Data: data}, err
}

// showSupplier shows the terms of the supplier in the query parameter "name", or a form for a new one if that is empty.
func (s *server) showSupplier(page *pageRequest) (view, error) {
	suppliers, err := s.Services.Catalog.ListSuppliers(page.ctx)
	key := domain.NormalizeSearchText(page.GetQuery("name"))
	screen := view{Template: "supplier", Title: i18n.NewMessage("web_suppliers.add"), Tab: "stock", Data: catalog.SupplierSummary{}}
	if index := slices.IndexFunc(suppliers, func(supplier catalog.SupplierSummary) bool { return domain.NormalizeSearchText(supplier.Name) == key }); index >= 0 {
		screen.Title, screen.Data = suppliers[index].Name, suppliers[index]
	} else if key != "" && err == nil {
		err = errPageNotFound
	}
	return screen, err
}

// saveSupplier writes only the terms that the user changed.
func (s *server) saveSupplier(ctx context.Context, form *submission) (actionResult, error) {
	request := catalog.SupplierRequest{Name: form.getText(domain.FieldSupplier), DeliveryDays: form.getChangedWeekdays(fieldDeliveryDays)}
	if request.Name == "" {
		form.addError(domain.FieldSupplier, domain.FieldSupplier.NewError("value.empty"))
	}
	if form.isChanged(fieldMinOrderValue) {
		request.MinOrderValue = cmp.Or(form.getOptionalQuantity(fieldMinOrderValue), new(domain.Decimal))
	}
	if err := form.getError(); err != nil {
		return actionResult{}, err
	}
	supplier, err := s.Services.Catalog.SaveSupplier(ctx, request)
	return actionResult{notice{Text: i18n.NewMessage("web_item.saved", supplier.Name)}, "/suppliers"}, err
}
