package importer

import (
	"encoding/binary"
	"encoding/hex"
	"fmt"
	"hash/fnv"
	"maps"
	"slices"

	"inventory-mcp/app/extended/domain"
	"inventory-mcp/app/extended/i18n"
)

// findOption returns the value of the option with name, or "" if it was not given.
func findOption(options []domain.ImportOption, name string) string {
	if index := slices.IndexFunc(options, func(option domain.ImportOption) bool { return option.Name == name }); index >= 0 {
		return options[index].Value
	}
	return ""
}

// checkSheetType refuses to take a file for a count, unless an option says so, if its headers were last imported as movements.
func (j *importJob) checkSheetType() error {
	j.record.ListsMovements = j.sheet.Movements.Len() > 0
	if j.record.ListsMovements || len(j.sheet.Items) == 0 || j.sheet.Profile.Signature == "" ||
		findOption(j.given, "as") != "" || j.CountTime != (domain.TimeInput{}) {
		return nil
	}
	record := j.history.findLatest(j.sheet.Profile.Signature, func(domain.Import) bool { return true })
	if record == nil || !record.ListsMovements {
		return nil
	}
	choices := []domain.Choice{
		{Option: "kind", Value: "receipt", Label: i18n.NewMessage("import.choice_receipts")},
		{Option: "kind", Value: "use", Label: i18n.NewMessage("import.choice_uses")},
		{Option: "as", Value: "items", Label: i18n.NewMessage("import.choice_items")},
	}
	return domain.NewError("kind_needed", "import.headers_were_movements", describeImport(record), choices[0], choices[1], choices[2]).WithChoices(choices...)
}

// checkKindCorrection refuses a file that an earlier import read under another kind option, whose entries would otherwise stay.
func (j *importJob) checkKindCorrection() error {
	if findOption(j.given, "kind") == "" || j.sheet.Movements.Len() == 0 {
		return nil
	}
	j.record.RowsHash, j.record.FirstKind = hashRowsWithoutKind(&j.sheet), j.sheet.Movements.Get(0).Kind
	hasSameRows := func(record domain.Import) bool { return record.RowsHash == j.record.RowsHash }
	hasSameKind := func(record domain.Import) bool { return hasSameRows(record) && record.FirstKind == j.record.FirstKind }
	record := j.history.findLatest(j.sheet.Profile.Signature, hasSameRows)
	if record == nil || j.Append || j.history.findLatest(j.sheet.Profile.Signature, hasSameKind) != nil {
		return nil
	}
	return domain.NewError("imported_as_other_kind", "import.other_kind",
		describeImport(record), describeKind(record.FirstKind), record.ID, choiceAppend).WithChoices(choiceAppend)
}

// hashRowsWithoutKind returns a hash of the items, times and quantities of all rows.
func hashRowsWithoutKind(sheet *domain.Sheet) string {
	hash := fnv.New64a()
	for _, named := range sheet.Named {
		fmt.Fprintln(hash, domain.GetItemKeys(named.Item))
	}
	var buffer []byte
	for _, row := range sheet.Movements.All() {
		buffer = buffer[:0]
		for _, value := range [...]int64{int64(row.Named), int64(row.At), int64(row.Quantity)} {
			buffer = binary.AppendVarint(buffer, value)
		}
		hash.Write(binary.AppendUvarint(buffer, row.Reference))
	}
	return hex.EncodeToString(hash.Sum(nil))
}

// checkRecipeUnits refuses a recipe row with no unit that is unchanged since it was applied to its item in another unit.
// It records the unit of each row that is applied for the first time, by the row's keyed hash.
func (j *importJob) checkRecipeUnits(rows []domain.RecipeRow, getItem func(domain.RecipeRow) *domain.Item) {
	units := map[string]string{}
	for _, record := range j.history.records {
		maps.Copy(units, record.RecipeUnits)
	}
	j.record.RecipeUnits = map[string]string{}
	for _, row := range rows {
		item := getItem(row)
		if item == nil || item.Unit == "" || row.Unit != "" {
			continue
		}
		hash := hex.EncodeToString(j.recipeKey.computeMAC(fmt.Sprintln("recipe", row.Product, row.Item, row.Quantity))[:8])
		if unit, wasApplied := units[hash]; !wasApplied {
			j.record.RecipeUnits[hash] = item.Unit
		} else if !domain.IsSameUnit(unit, item.Unit) {
			j.rowErrors.Add(row.Row, domain.NewInputError("import.recipe_unit_changed", item.Name, unit, item.Unit))
		}
	}
}
