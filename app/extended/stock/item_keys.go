package stock

import "inventory-mcp/app/extended/domain"

// ValidateItemKeys returns an error if another item has the new name or SKU of item. previous is the
// stored item, or zero for a new one. It accepts a shared name if both items have different SKUs.
func (v *View) ValidateItemKeys(item, previous domain.Item) error {
	keys, previousKeys := domain.GetItemKeys(item), domain.GetItemKeys(previous)
	for _, key := range []string{keys.Name, keys.SKU} {
		if key == "" || keys == previousKeys {
			continue
		}
		others, err := v.FindItemsByKey(key)
		if err != nil {
			return err
		}
		for _, other := range others {
			switch otherKeys := domain.GetItemKeys(other); {
			case other.ID == item.ID:
			case otherKeys.Name == keys.Name && other.Archived && keys.SKU == "":
				return domain.FieldName.NewError("catalog.name_archived", item.Name)
			case otherKeys.Name == keys.Name && (otherKeys.SKU == keys.SKU || otherKeys.SKU == "" || keys.SKU == ""):
				return domain.FieldName.NewError("catalog.name_in_use", item.Name)
			case otherKeys.SKU == keys.SKU && keys.SKU != "" && keys.SKU != previousKeys.SKU:
				return domain.FieldSKU.NewError("catalog.sku_in_use", item.SKU, other.Name)
			}
		}
	}
	return nil
}
