package domain

import (
	"slices"
	"strconv"

	"inventory-mcp/app/services"
)

// Item is one record of the catalog. An empty string and nil mean unknown.
// Neither names nor SKUs need be unique, but each pair of them is.
type Item struct {
	ID              int64    `json:"-"`
	Name            string   `json:"name"`
	SKU             string   `json:"sku,omitempty"`
	Unit            string   `json:"unit,omitempty"`
	Price           *Decimal `json:"price,omitempty"`
	Cost            *Decimal `json:"cost,omitempty"`
	Supplier        string   `json:"supplier,omitempty"`
	PackName        string   `json:"pack_name,omitempty"`
	PackSize        *Decimal `json:"pack_size,omitempty"`
	LeadTimeDays    *int     `json:"lead_time_days,omitempty"`
	ServiceLevel    *Decimal `json:"service_level,omitempty"`
	UsualOrderPacks *int     `json:"usual_order_packs,omitempty"`
	Minimum         *Decimal `json:"minimum,omitempty"`
	ShelfLifeDays   *int     `json:"shelf_life_days,omitempty"`
	Archived        bool     `json:"archived,omitzero"`

	// ImportedThrough is the last date that imports of uses cover for this item, or zero.
	ImportedThrough Date `json:"-"`
	// LeadTimeSetAt is when LeadTimeDays was last typed, or zero. Earlier orders do not measure the lead time.
	LeadTimeSetAt LocalDateTime `json:"-"`
}

// The editable fields of an item.
const (
	FieldSKU             Field = "sku"
	FieldName            Field = "name"
	FieldUnit            Field = "unit"
	FieldPrice           Field = "price"
	FieldCost            Field = "cost"
	FieldSupplier        Field = "supplier"
	FieldPackName        Field = "pack_name"
	FieldPackSize        Field = "pack_size"
	FieldLeadTimeDays    Field = "lead_time_days"
	FieldServiceLevel    Field = "service_level"
	FieldUsualOrderPacks Field = "usual_order_packs"
	FieldMinimum         Field = "minimum"
	FieldShelfLifeDays   Field = "shelf_life_days"
	FieldArchived        Field = "archived"
)

// ItemFields declares the editable fields. SQL columns, file columns, flags,
// form inputs, validation and unit conversion are derived from it.
var ItemFields = []ItemField{
	newTextField(FieldSKU, func(i *Item) *string { return &i.SKU }),
	newTextField(FieldName, func(i *Item) *string { return &i.Name }),
	newTextField(FieldUnit, func(i *Item) *string { return &i.Unit }),
	newDecimalField(FieldPrice, TypeMoney, 0, MaxDecimal, func(i *Item) **Decimal { return &i.Price }),
	newDecimalField(FieldCost, TypeMoney, 0, MaxDecimal, func(i *Item) **Decimal { return &i.Cost }),
	newTextField(FieldSupplier, func(i *Item) *string { return &i.Supplier }),
	newTextField(FieldPackName, func(i *Item) *string { return &i.PackName }),
	newDecimalField(FieldPackSize, TypeQuantity, 1, MaxQuantity, func(i *Item) **Decimal { return &i.PackSize }),
	newIntegerField(FieldLeadTimeDays, 0, MaxLeadTimeDays, func(i *Item) **int { return &i.LeadTimeDays }),
	newDecimalField(FieldServiceLevel, TypeShare, MinServiceLevel, MaxServiceLevel, func(i *Item) **Decimal { return &i.ServiceLevel }),
	newIntegerField(FieldUsualOrderPacks, 1, int(MaxQuantity/One), func(i *Item) **int { return &i.UsualOrderPacks }),
	newDecimalField(FieldMinimum, TypeQuantity, 0, MaxQuantity, func(i *Item) **Decimal { return &i.Minimum }),
	newIntegerField(FieldShelfLifeDays, 1, MaxShelfLifeDays, func(i *Item) **int { return &i.ShelfLifeDays }),
	newBooleanField(FieldArchived, func(i *Item) *bool { return &i.Archived }),
}

// Bounds on an item's fields.
const (
	MaxLeadTimeDays     = 365
	MaxShelfLifeDays    = 3650
	MinServiceLevel     = One / 2
	MaxServiceLevel     = One - One/10_000
	DefaultServiceLevel = One * 95 / 100
)

// RefPrefix starts a reference such as "item:12". Shops' own codes do not look like it.
const RefPrefix = "item:"

// Ref returns the reference that identifies exactly this item wherever a name or a SKU is accepted.
func (i Item) Ref() string { return RefPrefix + strconv.FormatInt(i.ID, 10) }

// GetPackSize returns the quantity in one pack, or one unit if the item has no pack size.
func (i Item) GetPackSize() Decimal {
	if i.PackSize == nil {
		return One
	}
	return *i.PackSize
}

// ConvertPacks returns the quantity in packCount packs.
func (i Item) ConvertPacks(packCount int) (Decimal, error) {
	if packCount < 1 {
		return 0, FieldPacks.NewError("value.below_one")
	}
	if Decimal(packCount) > MaxQuantity/i.GetPackSize() {
		return 0, FieldPacks.NewError("value.packs_over_limit")
	}
	return Decimal(packCount) * i.GetPackSize(), nil
}

// ItemKeys are an item's case-folded SKU and name, which together are unique.
type ItemKeys struct{ SKU, Name string }

// GetItemKeys returns the keys of item.
func GetItemKeys(item Item) ItemKeys {
	return ItemKeys{SKU: services.FoldName(item.SKU), Name: services.FoldName(item.Name)}
}

// ItemLabel identifies an item in a result.
type ItemLabel struct {
	Name string `json:"name"`
	SKU  string `json:"sku,omitempty"`
	Unit string `json:"unit,omitempty"`
	// Ref identifies exactly this item.
	Ref string `json:"-"`
}

// NewItemLabel returns the label of item.
func NewItemLabel(item Item) ItemLabel {
	return ItemLabel{Name: item.Name, SKU: item.SKU, Unit: item.Unit, Ref: item.Ref()}
}

// CostChange is an item's cost from one position in the journal on.
// An item's first CostChange also applies to everything before it.
type CostChange struct {
	At LocalDateTime
	// NextEntryID orders the change among entries with the same At.
	NextEntryID int64
	Cost        *Decimal
}

// FindCost returns the cost that was known at movement's position in the journal, or nil. changes are in order.
func FindCost(changes []CostChange, movement Movement) *Decimal {
	for index, change := range slices.Backward(changes) {
		if index == 0 || !movement.IsBefore(Movement{At: change.At, ID: change.NextEntryID}) {
			return change.Cost
		}
	}
	return nil
}
