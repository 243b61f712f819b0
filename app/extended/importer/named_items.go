package importer

import (
	"slices"

	"inventory-mcp/app/extended/domain"
)

// matchNamedItems returns the item for each of the SKU and name pairs of a movements file, and adds the missing items.
// baseItems holds, for a pair such as "Hat - M", the existing item "Hat".
func (j *importJob) matchNamedItems(named []domain.ItemRow) (items, baseItems []*domain.Item, err error) {
	items, baseItems = j.findBaseItems(named)
	isAdded := map[*domain.Item]bool{}
	// Pairs with both keys go first, so that a pair with one can refer to an item that they add.
	for _, hasBothKeys := range []bool{true, false} {
		// Within one file, a SKU with two names is two items. So is each pair of an export.
		isEligible := func(item *domain.Item) bool {
			return !isAdded[item] || j.sheet.ExportFormat == 0 && (!hasBothKeys || j.Match != "")
		}
		for index, row := range named {
			keys := domain.GetItemKeys(row.Item)
			if items[index] != nil || hasBothKeys != (keys.SKU != "" && keys.Name != "") {
				continue
			}
			item, err := j.findNamedItem(row, isEligible)
			if item == nil && err == nil {
				item, err = j.addItem(row)
				isAdded[item] = true
			}
			if items[index] = item; domain.GetCode(err) != "" {
				j.rowErrors.Add(row.Row, err)
			} else if err != nil {
				return nil, nil, err
			}
		}
	}
	for index, item := range items {
		if row := named[index]; item != nil && !domain.IsSameUnit(row.Unit, item.Unit) {
			j.rowErrors.Add(row.Row, j.newUnitError(item, row.Unit))
		}
	}
	return items, baseItems, nil
}

func (j *importJob) newUnitError(item *domain.Item, unit string) error {
	if j.Recipes != nil {
		return domain.NewInputError("import.recipe_unit", item.Name, unit, item.Unit)
	}
	return domain.NewInputError("import.other_unit", item.Name, unit, item.Unit, choiceNoUnit).WithChoices(choiceNoUnit)
}

// findNamedItem returns the existing item for row, or nil if there is none.
func (j *importJob) findNamedItem(row domain.ItemRow, isEligible func(*domain.Item) bool) (*domain.Item, error) {
	keys := domain.GetItemKeys(row.Item)
	if item := j.catalog.findExactMatch(keys); item != nil {
		return item, nil
	}
	switch candidates := j.catalog.findCandidates(keys, isEligible); {
	case len(candidates) == 0:
		return nil, nil //nolint:nilnil // A missing item is no error.
	case len(candidates) > 1:
		return nil, newAmbiguousItemError(row.Item, candidates...)
	case j.Match == "" && j.catalog.hasUnrelatedName(candidates[0], keys, strictNameSimilarity):
		return nil, newUnrelatedNameError(row.Item, candidates[0])
	default:
		return candidates[0], nil
	}
}

// findBaseItems returns the item with the base name of each variant. If the catalog has
// no variant of that name, the base item receives the rows, and items has it too.
func (j *importJob) findBaseItems(named []domain.ItemRow) (items, baseItems []*domain.Item) {
	items, baseItems = make([]*domain.Item, len(named)), make([]*domain.Item, len(named))
	if len(j.catalog.secondKeys) == 0 || j.Recipes != nil {
		return items, baseItems
	}
	hasVariants := j.catalog.listNamesWithVariants()
	for index, row := range named {
		if baseItems[index] = j.catalog.findBySecondName(row.Row); !hasVariants[j.catalog.secondKeys[row.Row].Name] {
			items[index] = baseItems[index]
		}
	}
	if index := slices.IndexFunc(items, func(item *domain.Item) bool { return item != nil }); index >= 0 {
		j.addNote("import.variants_to_base_item", named[index].Name, items[index].Name)
	}
	return items, baseItems
}

// findVoidedItems returns the existing item, or nil, for each pair of Sheet.VoidedNamed.
func (j *importJob) findVoidedItems() []*domain.Item {
	items := make([]*domain.Item, len(j.sheet.VoidedNamed))
	for index, row := range j.sheet.VoidedNamed {
		// A cancelled row whose item is uncertain cancels nothing.
		if items[index], _ = j.findNamedItem(row, func(*domain.Item) bool { return true }); items[index] == nil {
			items[index] = j.catalog.findBySecondName(row.Row)
		}
	}
	return items
}
