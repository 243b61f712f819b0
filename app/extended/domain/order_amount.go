package domain

import "inventory-mcp/app/extended/i18n"

// OrderAmount is a quantity with the packs that it was expressed in. It keeps
// its pack size and pack name when the item's change.
type OrderAmount struct {
	Quantity Decimal
	// Packs counts units if PackSize is zero, and is zero if Quantity is not a whole number of packs.
	Packs    int
	PackSize Decimal
	PackName string
}

// NewPackAmount returns the amount in packs of item. An item without a pack size is counted in units.
func NewPackAmount(item Item, packs int) OrderAmount {
	amount := OrderAmount{Packs: packs, Quantity: min(Decimal(packs), MaxDecimal/item.GetPackSize()) * item.GetPackSize()}
	if item.PackSize != nil {
		amount.PackSize, amount.PackName = *item.PackSize, item.PackName
	}
	return amount
}

// NewQuantityAmount returns quantity in packs of item if it is a whole number of them, and otherwise in units.
func NewQuantityAmount(item Item, quantity Decimal) OrderAmount {
	if quantity%item.GetPackSize() != 0 {
		return OrderAmount{Quantity: quantity}
	}
	return NewPackAmount(item, int(quantity/item.GetPackSize()))
}

// GetPackName returns the name of the packs, or the item's present pack name if the amount is in units.
func (a OrderAmount) GetPackName(item Item) string {
	if a.PackSize == 0 {
		return item.PackName
	}
	return a.PackName
}

// Format returns a message such as "6 × 25 kg sack (150 kg)", or "40 kg" if there is no pack size.
func (a OrderAmount) Format(unit string) i18n.Message {
	total := a.Quantity.WithUnit(unit)
	if a.PackSize == 0 || a.PackSize == One && a.PackName == "" {
		return total
	}
	if unit == "" {
		total = i18n.NewMessage("order.total_without_unit", a.Quantity)
	}
	if a.PackName != "" {
		return i18n.NewMessage("order.named_packs", a.Packs, a.PackName, total)
	}
	return i18n.NewMessage("order.sized_packs", i18n.NewMessage("format.packs", a.Packs), a.PackSize.WithUnit(unit), total)
}

// OrderTextLine is one item of a message to a supplier.
type OrderTextLine struct {
	Item   ItemLabel
	Amount OrderAmount
}

// Localize returns the line as an element of a plain-text list.
func (l OrderTextLine) Localize(printer *i18n.Printer) string {
	name := l.Item.Name
	if l.Item.SKU != "" && l.Item.SKU != name {
		name += " (" + l.Item.SKU + ")"
	}
	return printer.Format("order.text_line", name, l.Amount.Format(l.Item.Unit))
}

// NewOrderText returns the message that the owner sends to supplier, which may be empty, for an order placed on date.
func NewOrderText(supplier string, date Date, lines []OrderTextLine) i18n.Message {
	body := i18n.NewMessage("order.text", date, i18n.Join(lines, "\n"))
	if supplier == "" {
		return body
	}
	return i18n.NewMessage("order.text_with_supplier", supplier, body)
}
