package importer

import (
	"cmp"
	"reflect"
	"slices"

	"inventory-mcp/app/extended/catalog"
	"inventory-mcp/app/extended/domain"
	"inventory-mcp/app/extended/i18n"
)

// findUnusedItems returns the items that the import created and nothing else has used.
func (u *undoJob) findUnusedItems(importItems []domain.ImportItem) (map[int64]bool, error) {
	itemIDs := map[int64]bool{}
	for _, importItem := range importItems {
		if importItem.IsCreated {
			isUsed, err := u.Journal.IsItemUsed(importItem.ItemID)
			if err != nil {
				return nil, err
			}
			itemIDs[importItem.ItemID] = !isUsed
		}
	}
	return itemIDs, nil
}

// revertItems removes the items in isRemoved, and restores the fields of the items that the import changed.
func (u *undoJob) revertItems(importItems []domain.ImportItem, isRemoved map[int64]bool) error {
	// Removal goes first, because it may free a name that a changed item had.
	for _, importItem := range importItems {
		item, found, err := u.GetItem(importItem.ItemID)
		switch {
		case err != nil || !found || !importItem.IsCreated:
		case isRemoved[item.ID]:
			u.result.Removed.addRow(0, item.Name, i18n.Message{})
			err = u.Writer.EraseItem(item.ID)
		default:
			u.result.Kept.addRow(0, item.Name, i18n.NewMessage("import.kept_in_use"))
			err = u.Writer.TransferItemCreation(item.ID)
		}
		if err != nil {
			return err
		}
	}
	for _, importItem := range importItems {
		if importItem.Changes != nil {
			if err := u.restoreFields(importItem.ItemID, *importItem.Changes); err != nil {
				return err
			}
		}
	}
	return nil
}

// restoreFields sets each changed field that still has the imported value back to its earlier value.
func (u *undoJob) restoreFields(itemID int64, changes domain.ItemChanges) error {
	current, found, err := u.GetItem(itemID)
	if err != nil || !found || current.ID != itemID {
		return err
	}
	restored, err := u.revertFields(current, changes.Fields)
	if err != nil {
		return err
	}
	currentKeys, restoredKeys := domain.GetItemKeys(current), domain.GetItemKeys(restored)
	others, err := u.FindItemsByKey(restoredKeys.Name)
	if err != nil {
		return err
	}
	if slices.ContainsFunc(others, func(other domain.Item) bool { return other.ID != itemID && domain.GetItemKeys(other) == restoredKeys }) {
		u.result.Kept.addRow(0, current.Name, i18n.NewMessage("import.kept_name_taken", restored.Name))
		restored.Name, restored.SKU, restoredKeys = current.Name, current.SKU, currentKeys
	}
	restoredFields := listFieldChanges(current, restored)
	if len(restoredFields) == 0 {
		return nil
	}
	if index, hasStockChange := u.stockChangeIndexes[itemID]; hasStockChange && index < MaxListedRows {
		u.effects.Stock.First[index].ItemLabel = domain.NewItemLabel(restored)
	}
	u.result.Restored.addRow(0, restored.Name, describeFieldChanges(restoredFields))
	if restored.FormatField(domain.FieldLeadTimeDays) != current.FormatField(domain.FieldLeadTimeDays) {
		restored.LeadTimeSetAt = domain.LocalDateTime(changes.LeadTimeSetAt)
	}
	// catalog.SaveItem would record a new change. An undo erases the import's change instead.
	if err := u.Writer.SaveItem(&restored); err != nil {
		return err
	}
	if restored.FormatField(domain.FieldCost) != current.FormatField(domain.FieldCost) {
		if err := u.restoreCostHistory(restored); err != nil {
			return err
		}
	}
	// Neither the imported name and SKU nor the restored ones remain former keys.
	for _, keys := range [][]string{{currentKeys.Name, restoredKeys.Name}, {currentKeys.SKU, restoredKeys.SKU}} {
		for _, key := range keys {
			if keys[0] != keys[1] && !slices.Contains(changes.FormerKeys, key) {
				if err := u.Writer.DeleteFormerKey(itemID, key); err != nil {
					return err
				}
			}
		}
	}
	return nil
}

// revertFields returns current with the earlier value of each field in changes that was not edited since.
// A unit conversion is no edit: both values of a change are converted first.
func (u *undoJob) revertFields(current domain.Item, changes []domain.FieldChange) (restored domain.Item, err error) {
	restored = current
	before, after := current, current
	for _, change := range changes {
		if err := cmp.Or(before.SetField(change.Field, change.Before), after.SetField(change.Field, change.After)); err != nil {
			return restored, err
		}
	}
	factor, err := u.Journal.GetConversionFactor(current.ID, u.record.TransformationID)
	if err != nil {
		return restored, err
	}
	if numerator, denominator := factor.GetTerms(); numerator != denominator {
		before.ConvertUnit(factor)
		after.ConvertUnit(factor)
	}
	// If the import changed the unit and that cannot be reverted, the earlier quantities and prices would be in the wrong unit.
	isUnitKept := false
	if !domain.IsSameUnit(before.Unit, after.Unit) {
		err := catalog.CheckUnitChange(u.WriteTx, before, current)
		if isUnitKept = err != nil || current.Unit != after.Unit; err != nil && domain.GetCode(err) != catalog.CodeFactorRequired {
			return restored, err
		}
	}
	for _, field := range domain.ItemFields {
		dependsOnUnit := field.Name == domain.FieldUnit || field.Type == domain.TypeQuantity || field.Type == domain.TypeMoney
		switch {
		case !slices.ContainsFunc(changes, func(change domain.FieldChange) bool { return change.Field == field.Name }):
		case current.FormatField(field.Name) != after.FormatField(field.Name):
			u.result.Kept.addRow(0, current.Name, i18n.NewMessage("import.kept_edited", field.Name))
		case isUnitKept && dependsOnUnit:
			u.result.Kept.addRow(0, current.Name, i18n.NewMessage("import.kept_for_unit", field.Name, current.Unit))
		default:
			err = cmp.Or(err, restored.SetField(field.Name, before.FormatField(field.Name)))
		}
	}
	return restored, err
}

// restoreCostHistory drops the latest cost change of item, whose cost is restored, and revalues its days.
func (u *undoJob) restoreCostHistory(item domain.Item) error {
	changes, err := u.ListCostChanges(item.ID)
	if err != nil || len(changes) == 0 {
		return err
	}
	last := len(changes) - 1
	if changes[last].Cost = item.Cost; last > 0 && reflect.DeepEqual(changes[last-1].Cost, item.Cost) {
		changes = changes[:last]
	}
	if err := u.Writer.ReplaceCostChanges(item.ID, changes); err != nil {
		return err
	}
	return u.RebuildBalances(item.ID)
}
