package web

import (
	"context"
	"slices"
	"strings"

	"inventory-mcp/app/extended/catalog"
	"inventory-mcp/app/extended/domain"
	"inventory-mcp/app/extended/i18n"
)

// itemEditor is the form that adds or edits an item.
type itemEditor struct {
	Form   form
	Inputs []*input
}

// newItemEditor returns an input for each of domain.ItemFields, the name first. An item without an ID is new.
func (p *pageRequest) newItemEditor(item domain.Item) itemEditor {
	editor := itemEditor{Form: p.NewForm("/items/", item.ID, "/edit")}
	if item.ID == 0 {
		editor.Form = p.NewForm("/items/new/save")
	}
	for _, field := range domain.ItemFields {
		switch {
		case field.Name == domain.FieldName:
			editor.Inputs = slices.Insert(editor.Inputs, 0, p.newItemInput(editor.Form, item, field))
		case field.Type != domain.TypeBoolean: // Archiving is a separate action.
			editor.Inputs = append(editor.Inputs, p.newItemInput(editor.Form, item, field))
		}
		if field.Name == domain.FieldUnit && item.ID == 0 {
			quantity := p.newItemInput(editor.Form, item, domain.ItemField{Name: domain.FieldQuantity, Type: domain.TypeQuantity})
			quantity.Label = i18n.NewMessage("web_item.initial_stock")
			editor.Inputs = append(editor.Inputs, quantity)
		}
	}
	return editor
}

func (p *pageRequest) newItemInput(f form, item domain.Item, field domain.ItemField) *input {
	name, value, mode := string(field.Name), item.FormatField(field.Name), ""
	var unit any
	switch field.Type {
	case domain.TypeText:
	case domain.TypeInteger:
		if mode = "numeric"; strings.HasSuffix(name, "_days") {
			unit = i18n.NewMessage("web.unit_days")
		} else if strings.HasSuffix(name, "_packs") {
			unit = i18n.NewMessage("web.unit_packs")
		}
	case domain.TypeShare:
		if share, err := domain.ParseDecimal(value); err == nil {
			value = p.formatInputNumber((share * 100).String())
		}
		mode, unit = "decimal", "%"
	case domain.TypeQuantity:
		value, mode, unit = p.formatInputNumber(value), "decimal", item.Unit
	default:
		value, mode = p.formatInputNumber(value), "decimal"
	}
	control := f.NewInput(name, value).withTracking()
	if control.Value == control.OriginalValue {
		// A rejected form shows the item's current value in each input that the user did not change.
		control.Value, control.OriginalValue = value, value
	}
	control.Mode, control.Unit = mode, unit
	if key := "web_item.hint_" + name; p.printer.HasMessage(key) {
		control.Hint = i18n.NewMessage(key)
	}
	return control
}

// getChangedItemFields returns only the fields that the user changed, so that a page left open reverts no other edit.
// It validates each value, so that the form lists all of its errors together.
func (f *submission) getChangedItemFields() (values []domain.FieldValue) {
	for _, field := range domain.ItemFields {
		if !f.isChanged(field.Name) {
			continue
		}
		text := f.getText(field.Name)
		if text != "" && field.Type != domain.TypeText && field.Type != domain.TypeInteger {
			number, isPercentage := strings.CutSuffix(text, "%")
			value, err := f.page.parseDecimal(strings.TrimSpace(number))
			if isPercentage && field.Type != domain.TypeShare {
				_, err = f.page.parseDecimal(text)
			}
			if f.addError(field.Name, err); err != nil {
				continue
			}
			if text = value.String(); field.Type == domain.TypeShare && (isPercentage || value >= domain.One) {
				f.addError(field.Name, field.Name.ValidateRange(value, domain.MinServiceLevel*100, domain.MaxServiceLevel*100))
			}
		}
		values = append(values, domain.FieldValue{Field: field.Name, Text: text})
	}
	if f.Has(string(domain.FieldName)) && f.getText(domain.FieldName) == "" {
		f.addError(domain.FieldName, domain.FieldName.NewError("value.empty"))
	}
	f.errors = append(f.errors, new(domain.Item).SetFields(values))
	return values
}

func (s *server) showNewItem(page *pageRequest) (view, error) {
	return view{Template: "new_item", Title: i18n.NewMessage("web_item.add_title"), Tab: "stock", Data: page.newItemEditor(domain.Item{})}, nil
}

func (s *server) addItem(ctx context.Context, form *submission) (actionResult, error) {
	var item domain.Item
	values, quantity := form.getChangedItemFields(), form.getOptionalQuantity(domain.FieldQuantity)
	if err := form.getError(); err != nil {
		return actionResult{}, err
	}
	if err := item.SetFields(values); err != nil {
		return actionResult{}, err
	}
	product, err := s.Services.Catalog.AddItem(ctx, item, quantity)
	return actionResult{notice{Text: i18n.NewMessage("web_item.added", product.Name)}, getItemPath(product.Ref())}, err
}

func (s *server) editItem(ctx context.Context, form *submission) (actionResult, error) {
	request := catalog.EditItemRequest{Name: getItemRef(form.id), Values: form.getChangedItemFields()}
	if _, err := s.getDisplayedProduct(ctx, form); err != nil {
		return actionResult{}, err
	}
	product, err := s.Services.Catalog.EditItem(ctx, request)
	return newActionResult("web_item.saved", product.Name), err
}
