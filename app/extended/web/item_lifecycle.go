package web

import (
	"context"

	"inventory-mcp/app/extended/catalog"
	"inventory-mcp/app/extended/domain"
	"inventory-mcp/app/extended/i18n"
	"inventory-mcp/app/extended/stock"
)

const fieldMergeTarget domain.Field = "into"

func (s *server) registerItemLifecycleRoutes() {
	s.handleScreen("/items/archived", s.showArchivedItems)
	s.handleAction("/items/{id}/archive", s.archiveItem)
	s.handleAction("/items/{id}/unarchive", s.unarchiveItem)
	s.handleAction("/items/{id}/convert", s.convertItemUnit)
	s.handleAction("/items/{id}/merge", s.mergeItems)
}

type archivedItemsView struct {
	Products   []stock.Product
	Pagination pagination
}

func (s *server) showArchivedItems(page *pageRequest) (view, error) {
	products, err := s.Services.Catalog.ListProducts(page.ctx, true)
	var data archivedItemsView
	data.Products, data.Pagination = paginateRows(page, "page", products, defaultPageSize)
	return view{Template: "archived_items", Title: i18n.NewMessage("web_item.archived_items"), Tab: "stock", Data: data}, err
}

func (s *server) archiveItem(ctx context.Context, form *submission) (actionResult, error) {
	product, err := s.Services.Catalog.SetArchived(ctx, getItemRef(form.id), true)
	result := newActionResult("web_item.archived", product.Name)
	result.Undo = &undoRequest{Path: joinPathParts("/items/", form.id, "/unarchive")}
	return result, err
}

func (s *server) unarchiveItem(ctx context.Context, form *submission) (actionResult, error) {
	product, err := s.Services.Catalog.SetArchived(ctx, getItemRef(form.id), false)
	return newActionResult("web_item.unarchived", product.Name), err
}

// convertItemUnit shows the converted stock for confirmation, because an inverted factor is an easy mistake.
func (s *server) convertItemUnit(ctx context.Context, form *submission) (actionResult, error) {
	unit, factor := form.getText(domain.FieldUnit), form.getOptionalFactor()
	for _, field := range []domain.Field{domain.FieldUnit, domain.FieldFactor} {
		if form.getText(field) == "" {
			form.addError(field, field.NewError("value.empty"))
		}
	}
	product, err := s.getDisplayedProduct(ctx, form)
	if err != nil {
		return actionResult{}, err
	}
	quantity := domain.One
	if product.Quantity != nil && *product.Quantity != 0 {
		quantity = *product.Quantity
	}
	question := i18n.NewMessage("web_item.convert_question", quantity.WithUnit(product.Unit), factor.Scale(quantity).WithUnit(unit))
	if err := form.requireConfirmation(question); err != nil {
		return actionResult{}, err
	}
	product, err = s.Services.Catalog.EditItem(ctx, catalog.EditItemRequest{
		Name: product.Ref(), Values: []domain.FieldValue{{Field: domain.FieldUnit, Text: unit}}, Factor: factor,
	})
	return newActionResult("web_item.converted", product.Name, product.Unit), err
}

// mergeItems always asks for confirmation, because a merge cannot be undone.
func (s *server) mergeItems(ctx context.Context, form *submission) (actionResult, error) {
	factor := form.getOptionalFactor()
	target, err := s.Services.Stock.GetProduct(ctx, form.getText(fieldMergeTarget))
	form.addError(fieldMergeTarget, addSuggestions(err))
	source, err := s.getDisplayedProduct(ctx, form)
	if err != nil {
		return actionResult{}, err
	}
	sourceStock := formatStock(source)
	if factor != nil && source.Quantity != nil {
		sourceStock = i18n.Join([]i18n.Message{sourceStock, factor.Scale(*source.Quantity).WithUnit(target.Unit)}, " = ")
	}
	question := i18n.NewMessage("web_item.merge_question", formatItemName(source.Name, source.SKU), sourceStock, formatItemName(target.Name, target.SKU), formatStock(target))
	if err := form.requireConfirmation(question); err != nil {
		return actionResult{}, err
	}
	merged, err := s.Services.Catalog.MergeItems(ctx, catalog.MergeRequest{From: source.Ref(), Into: target.Ref(), Factor: factor})
	return actionResult{notice{Text: i18n.NewMessage("web_item.merged", source.Name, merged.Name)}, getItemPath(target.Ref())}, err
}

// addSuggestions appends to a lookup error the names that it suggests.
func addSuggestions(err error) error {
	if lookup, ok := domain.AsNoAnswer(err); ok && len(lookup.Suggestions) > 0 {
		return domain.NewInputError("web_item.suggestions", lookup, i18n.JoinWithOr(lookup.Suggestions))
	}
	return err
}

func formatStock(product stock.Product) i18n.Message {
	if product.Quantity == nil {
		return i18n.NewMessage("web.not_counted")
	}
	return product.Quantity.WithUnit(product.Unit)
}

// getOptionalFactor returns nil if the input "factor" is empty or invalid.
func (f *submission) getOptionalFactor() *domain.Factor {
	text := f.getText(domain.FieldFactor)
	if text == "" {
		return nil
	}
	if ambiguousNumberPattern.MatchString(text) {
		text = f.getDecimal(domain.FieldFactor).String()
	}
	factor, err := domain.ParseFactor(text)
	if f.addError(domain.FieldFactor, err); err != nil {
		return nil
	}
	return &factor
}

// getDisplayedProduct returns the item of a form that has the partial "displayed_unit". It returns
// the form's errors, which include one if the item's unit has changed since the form was rendered.
func (s *server) getDisplayedProduct(ctx context.Context, form *submission) (stock.Product, error) {
	product, err := s.Services.Stock.GetProduct(ctx, getItemRef(form.id))
	if displayedUnit := form.Get("displayed_unit"); err == nil && !domain.IsSameUnit(displayedUnit, product.Unit) {
		err = domain.NewError("unit_changed", "stocktake.unit_changed", displayedUnit, product.Unit)
	}
	form.errors = append(form.errors, err)
	return product, form.getError()
}
