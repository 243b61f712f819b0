package importer

import (
	"cmp"
	"maps"
	"slices"

	"inventory-mcp/app/extended/domain"
	"inventory-mcp/app/services"
)

// product is a product that the recipes list.
type product struct {
	name string
	hash uint64
	// ingredients omit the recipe rows with no item.
	ingredients []domain.RecipeRow
}

// soldProduct is one SKU and name of the file. Its hash does not depend on the recipes, so that editing them changes no row's identity.
type soldProduct struct {
	hash   uint64
	listed *product
}

// productTotalKey selects the rows of one product that are summed, by the day on the shop's clock.
type productTotalKey struct {
	product *product
	overlapKey
}

// dailyTotal is the sum of some rows of one day.
type dailyTotal struct {
	quantity domain.Decimal
	// timeSum is the sum of the seconds since midnight of the rowCount rows.
	timeSum, rowCount int64
	firstRow          int32
}

func (t *dailyTotal) addTotal(other dailyTotal) {
	t.quantity = min(t.quantity+other.quantity, domain.MaxDecimal)
	t.timeSum, t.rowCount, t.firstRow = t.timeSum+other.timeSum, t.rowCount+other.rowCount, cmp.Or(t.firstRow, other.firstRow)
}

// productTotals collects the quantities of products that an import converts into items.
type productTotals struct {
	totals map[productTotalKey]*dailyTotal
	// recomputedDays are the days whose earlier totals are replaced, because a source row was or may be replaced.
	recomputedDays map[domain.Date]bool
}

// checkRecipesGiven refuses a file without recipes if its headers were imported with them.
func (j *importJob) checkRecipesGiven() error {
	record := j.history.findLatest(j.sheet.Profile.Signature, func(record domain.Import) bool { return record.RecipeKeyID != "" })
	if record == nil || j.Recipes != nil {
		return nil
	}
	return domain.NewError("recipes_needed", "import.recipes_needed", describeImport(record), choiceRecipes).WithChoices(choiceRecipes)
}

// importProductRows matches the file's rows with earlier source rows by product, and imports the items that the new ones used.
func (j *importJob) importProductRows() error {
	products := map[string]*product{}
	for _, row := range j.Recipes {
		key := services.FoldName(row.Product)
		if products[key] == nil {
			products[key] = &product{name: row.Product, hash: j.recipeKey.hashProduct(key)}
		}
		if row.Item != "" {
			products[key].ingredients = append(products[key].ingredients, row)
		}
	}
	namedProducts, voidedProducts := j.findProducts(products, j.sheet.Named), j.findProducts(products, j.sheet.VoidedNamed)
	for index, row := range j.sheet.Named {
		if namedProducts[index].listed == nil {
			j.rowErrors.Add(row.Row, domain.NewInputError("import.unlisted_product", cmp.Or(row.Name, row.SKU)))
		}
	}
	if err := j.rowErrors.Err(); err != nil {
		return err
	}
	totals := productTotals{totals: map[productTotalKey]*dailyTotal{}, recomputedDays: map[domain.Date]bool{}}
	earlier, err := j.matchProductRows(&totals, namedProducts, voidedProducts)
	if err := cmp.Or(err, j.rowErrors.Err(), j.matcher.conflicts.getError(j.result.Repeated.Count)); err != nil {
		return err
	}
	productsByHash := map[uint64]*product{}
	for _, listed := range products {
		productsByHash[listed.hash] = listed
	}
	for _, row := range earlier {
		if date := row.localTime.Date(); totals.recomputedDays[date] && row.replacedBy == 0 && row.state != stateReplaced {
			if productsByHash[row.Recipe] == nil {
				return domain.NewError("unlisted_product", "import.unlisted_earlier_product", describeImport(row.origin), date)
			}
			j.history.dependencies[row.origin.ID] = true
			j.addProductRow(&totals, productsByHash[row.Recipe], row)
		}
	}
	return j.importTotals(totals, earlier)
}

// findProducts returns the product for each pair, by its name, its SKU or its base name. An unlisted one is the zero value.
func (j *importJob) findProducts(products map[string]*product, named []domain.ItemRow) []soldProduct {
	found := make([]soldProduct, len(named))
	for index, row := range named {
		keys := domain.GetItemKeys(row.Item)
		if listed := cmp.Or(products[keys.Name], products[keys.SKU], products[j.catalog.secondKeys[row.Row].Name]); listed != nil {
			found[index] = soldProduct{j.recipeKey.hashProduct(keys.SKU + "\n" + keys.Name), listed}
		}
	}
	return found
}

// matchProductRows stores the new source rows and adds them to totals. It returns the earlier source rows of the file's days.
func (j *importJob) matchProductRows(totals *productTotals, namedProducts, voidedProducts []soldProduct) ([]*sourceRow, error) {
	// The margin covers the rows of one day on the shop's clock whose files wrote another date.
	earlier, err := j.loadEarlierRows(productBatchItemID, j.firstDay-2, j.lastDay+2)
	if err != nil {
		return nil, err
	}
	_, earlierByProduct := groupRows(earlier, func(row *sourceRow) uint64 { return row.Product })
	orderedProducts, indexes := indexRows(&j.sheet, namedProducts, voidedProducts)
	returnCount := 0
	for _, sold := range orderedProducts {
		listed := sold.listed
		rows := j.spreadPeriods(filterRows(j.loadFileRows(indexes[sold]), func(row *sourceRow) bool {
			isConsumed := row.Kind == domain.KindUse || row.Kind == domain.KindWaste
			switch row.Product, row.Recipe = sold.hash, listed.hash; {
			case isConsumed || row.state == stateVoided:
			case row.Kind == domain.KindReturn:
				returnCount++
			default:
				j.rowErrors.Add(int(row.number), domain.NewInputError("import.recipe_kind", describeKind(row.Kind)))
			}
			return isConsumed
		}))
		j.matcher.matchRows(listed.name, rows, earlierByProduct[sold.hash])
		j.reportRepeatedRows(listed.name, rows)
		added, replaced := filterByState(rows, stateUnmatched), filterByState(earlierByProduct[sold.hash], stateReplaced)
		for _, row := range added {
			j.addProductRow(totals, listed, row)
		}
		// With Replace, every day of the file is recomputed, so that corrected recipes take effect.
		recomputed := replaced
		if j.Replace {
			recomputed = slices.Concat(replaced, rows)
		}
		for _, row := range recomputed {
			totals.recomputedDays[row.localTime.Date()] = true
		}
		if err := j.saveRows(productBatchItemID, added, replaced); err != nil {
			return nil, err
		}
	}
	if returnCount > 0 {
		j.addNote("import.returns_ignored", returnCount)
	}
	return earlier, nil
}

func (j *importJob) addProductRow(totals *productTotals, listed *product, row *sourceRow) {
	if !row.hasEntry() {
		return
	}
	key, time := productTotalKey{listed, overlapKey{row.localTime.Date(), row.Kind}}, row.localTime
	if !row.hasTime() {
		time = j.getDefaultTime(row.Kind, key.day)
	}
	if totals.totals[key] == nil {
		totals.totals[key] = &dailyTotal{}
	}
	totals.totals[key].addTotal(dailyTotal{quantity: row.Quantity, timeSum: int64(time - key.day.StartOfDay()), rowCount: 1, firstRow: row.number})
}

// listAppliedRows returns the recipe rows of the products in totals, in file order.
func listAppliedRows(totals productTotals) []domain.RecipeRow {
	rows := map[int]domain.RecipeRow{}
	for key := range totals.totals {
		for _, row := range key.product.ingredients {
			rows[row.Row] = row
		}
	}
	return slices.SortedFunc(maps.Values(rows), func(a, b domain.RecipeRow) int { return cmp.Compare(a.Row, b.Row) })
}

// listIngredients returns the distinct items of rows, and the index in that list of each ingredient key.
func listIngredients(rows []domain.RecipeRow) (named []domain.ItemRow, indexes map[string]int) {
	indexes = map[string]int{}
	for _, row := range rows {
		if _, isListed := indexes[getIngredientKey(row)]; !isListed {
			indexes[getIngredientKey(row)] = len(named)
			named = append(named, domain.ItemRow{Row: row.Row, Name: row.Item, Unit: row.Unit})
		}
	}
	return named, indexes
}

// getIngredientKey includes the unit, so that each unit is checked against the item's.
func getIngredientKey(row domain.RecipeRow) string { return row.Item + "\n" + row.Unit }
