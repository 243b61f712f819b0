package importer

import (
	"cmp"
	"maps"
	"slices"

	"inventory-mcp/app/extended/domain"
)

// importTotals queues one row for each item, day and kind that the products in totals use.
// earlierSources are the source rows whose imports may have totals on the recomputed days.
func (j *importJob) importTotals(totals productTotals, earlierSources []*sourceRow) error {
	appliedRows := listAppliedRows(totals)
	named, indexes := listIngredients(appliedRows)
	items, _, err := j.matchNamedItems(named)
	if err != nil {
		return err
	}
	getItem := func(row domain.RecipeRow) *domain.Item { return items[indexes[getIngredientKey(row)]] }
	j.checkRecipeUnits(appliedRows, getItem)
	if err := j.rowErrors.Err(); err != nil {
		return domain.NewError(domain.GetCode(err), "import.recipes_error", err)
	}
	itemTotals := map[*domain.Item]map[overlapKey]*dailyTotal{}
	for key, total := range totals.totals {
		for _, ingredient := range key.product.ingredients {
			item, used := getItem(ingredient), *total
			if quantity, fits := total.quantity.Multiply(ingredient.Quantity); fits {
				used.quantity = quantity
			} else {
				used.quantity = domain.MaxDecimal
			}
			if itemTotals[item] == nil {
				itemTotals[item] = map[overlapKey]*dailyTotal{}
			}
			if itemTotals[item][key.overlapKey] == nil {
				itemTotals[item][key.overlapKey] = &dailyTotal{}
			}
			itemTotals[item][key.overlapKey].addTotal(used)
		}
	}
	if err := j.addEarlierIngredients(itemTotals, earlierSources); err != nil {
		return err
	}
	for _, item := range slices.SortedFunc(maps.Keys(itemTotals), func(a, b *domain.Item) int { return cmp.Compare(a.ID, b.ID) }) {
		if err := j.importItemTotals(item, itemTotals[item], totals.recomputedDays); err != nil {
			return err
		}
	}
	return nil
}

// addEarlierIngredients adds to itemTotals the items of the imports of earlierSources, which may have no total now.
func (j *importJob) addEarlierIngredients(itemTotals map[*domain.Item]map[overlapKey]*dailyTotal, earlierSources []*sourceRow) error {
	origins, _ := groupRows(earlierSources, func(row *sourceRow) *domain.Import { return row.origin })
	for _, origin := range origins {
		importItems, err := j.Journal.ListImportItems(origin.ID)
		if err != nil {
			return err
		}
		for _, importItem := range importItems {
			if item := j.catalog.byID[importItem.ItemID]; item != nil && itemTotals[item] == nil {
				itemTotals[item] = map[overlapKey]*dailyTotal{}
			}
		}
	}
	return nil
}

func (j *importJob) importItemTotals(item *domain.Item, totals map[overlapKey]*dailyTotal, recomputedDays map[domain.Date]bool) error {
	var rows []*sourceRow
	for key, total := range totals {
		if err := domain.FieldQuantity.ValidateQuantity(total.quantity); err != nil {
			return domain.NewInputError("import.item_error", item.Name, err)
		}
		// The total has the mean time of its rows, which best estimates whether it precedes a count on that day.
		at := key.day.StartOfDay() + domain.LocalDateTime(total.timeSum/total.rowCount)
		rows = append(rows, &sourceRow{
			localTime: at, number: total.firstRow,
			At: key.day.StartOfDay(), Day: key.day, Kind: key.kind, Quantity: total.quantity, Flags: flagDateOnly,
		})
	}
	slices.SortFunc(rows, func(a, b *sourceRow) int { return cmp.Or(cmp.Compare(a.Day, b.Day), cmp.Compare(a.Kind, b.Kind)) })
	earlier, err := j.loadEarlierRows(item.ID, j.firstDay-1, j.lastDay+1)
	if err != nil {
		return err
	}
	// The source rows have settled the overlap with totals under the same key. Any other row is compared as usual.
	hasSameKey := func(row *sourceRow) bool { return row.origin.RecipeKeyID == j.recipeKey.id }
	_, rowGroups := groupRows(rows, getOverlapKey)
	keys, recomputed := groupRows(filterRows(earlier, func(row *sourceRow) bool {
		return hasSameKey(row) && row.replacedBy == 0 && recomputedDays[row.Day]
	}), getOverlapKey)
	for _, key := range keys {
		setState(recomputed[key], stateReplaced)
		pairRows(rowGroups[key], recomputed[key], getContentKey)
		j.matcher.addDependencies(nil, recomputed[key])
	}
	entryTimes := make([]domain.LocalDateTime, len(rows))
	for index, row := range rows {
		entryTimes[index], row.localTime = row.localTime, row.At
	}
	j.matcher.matchRows(item.Name, rows, filterRows(earlier, func(row *sourceRow) bool { return !hasSameKey(row) }))
	for index, row := range rows {
		if row.localTime = entryTimes[index]; row.Kind == domain.KindUse {
			j.trackItem(item).HasUses = true
		}
	}
	return j.queueChanges(itemChanges{item: item, added: filterByState(rows, stateUnmatched), replaced: filterByState(earlier, stateReplaced)})
}
