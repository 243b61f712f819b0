package importer

import (
	"cmp"
	"slices"
	"strings"

	"inventory-mcp/app/extended/domain"
	"inventory-mcp/app/extended/i18n"
	"inventory-mcp/app/extended/ledger"
)

// catalogIndex finds the item that a row of a file refers to.
type catalogIndex struct {
	matchKey MatchKey
	byID     map[int64]*domain.Item
	byKeys   map[domain.ItemKeys]*domain.Item
	// byUnpaddedSKU holds the items whose SKU has leading zeros, without them.
	bySKU, byUnpaddedSKU, byName, byFormerKey map[string][]*domain.Item
	// secondKeys holds the keys of Sheet.SecondNames, by row number.
	secondKeys map[int]domain.ItemKeys
}

func loadCatalogIndex(journal ledger.Journal, secondNames []domain.ItemRow, matchKey MatchKey) (*catalogIndex, error) {
	items, err := journal.ListItems()
	if err != nil {
		return nil, err
	}
	c := &catalogIndex{
		matchKey: matchKey, byID: map[int64]*domain.Item{}, byKeys: make(map[domain.ItemKeys]*domain.Item, len(items)), secondKeys: map[int]domain.ItemKeys{},
		bySKU: map[string][]*domain.Item{}, byUnpaddedSKU: map[string][]*domain.Item{},
		byName: map[string][]*domain.Item{}, byFormerKey: map[string][]*domain.Item{},
	}
	for _, row := range secondNames {
		c.secondKeys[row.Row] = domain.GetItemKeys(row.Item)
	}
	for index := range items {
		c.addItem(&items[index])
	}
	formerKeys, err := journal.GetFormerKeys()
	for key, itemIDs := range formerKeys {
		for _, itemID := range itemIDs {
			if item := c.byID[itemID]; item != nil {
				c.byFormerKey[key] = append(c.byFormerKey[key], item)
			}
		}
	}
	return c, err
}

func (c *catalogIndex) addItem(item *domain.Item) {
	keys := domain.GetItemKeys(*item)
	c.byID[item.ID], c.byKeys[keys] = item, item
	c.byName[keys.Name] = append(c.byName[keys.Name], item)
	if keys.SKU != "" {
		c.bySKU[keys.SKU] = append(c.bySKU[keys.SKU], item)
	}
	if unpadded := strings.TrimLeft(keys.SKU, "0"); unpadded != keys.SKU && unpadded != "" {
		c.byUnpaddedSKU[unpadded] = append(c.byUnpaddedSKU[unpadded], item)
	}
}

// hasFormerKey reports whether key was once the item's name or SKU.
func (c *catalogIndex) hasFormerKey(item *domain.Item, key string) bool {
	return slices.Contains(c.byFormerKey[key], item)
}

// findExactMatch returns the item whose current or former SKU and name are both those of keys, or nil.
func (c *catalogIndex) findExactMatch(keys domain.ItemKeys) *domain.Item {
	if item := c.byKeys[keys]; item != nil {
		return item
	}
	for _, item := range c.byFormerKey[keys.Name] {
		if domain.GetItemKeys(*item).SKU == keys.SKU || c.hasFormerKey(item, keys.SKU) {
			return item
		}
	}
	for _, item := range c.byFormerKey[keys.SKU] {
		if domain.GetItemKeys(*item).Name == keys.Name {
			return item
		}
	}
	return nil
}

// candidateRule selects those of items that satisfy accepts. A nil accepts selects all.
type candidateRule struct {
	items   []*domain.Item
	accepts func(*domain.Item) bool
}

// listCandidateRules returns the rules for a row with no exact match, in order of precedence.
func (c *catalogIndex) listCandidateRules(keys domain.ItemKeys) []candidateRule {
	sameName, formerName, sameSKU := c.byName[keys.Name], c.byFormerKey[keys.Name], c.bySKU[keys.SKU]
	if keys.SKU == "" || keys.Name == "" {
		// A file's only identifying column may hold names or SKUs.
		key := cmp.Or(keys.SKU, keys.Name)
		return []candidateRule{
			{items: sameSKU},
			{items: sameName},
			{items: formerName},
			{items: c.bySKU[key]},
			{items: c.byName[key]},
			{items: c.byFormerKey[key]},
			{items: c.byUnpaddedSKU[key]},
		}
	}
	if isRoundedNumber(keys.SKU) {
		sameSKU = nil
	}
	hasEquivalentSKU := func(item *domain.Item) bool {
		sku := domain.GetItemKeys(*item).SKU
		return isDamagedSKU(keys.SKU, sku) || isDamagedSKU(sku, keys.SKU)
	}
	rules := []candidateRule{{sameName, hasEquivalentSKU}, {formerName, hasEquivalentSKU}}
	if c.matchKey == MatchName {
		isRelated := func(item *domain.Item) bool { return !c.hasUnrelatedName(item, keys, strictNameSimilarity) }
		return append(rules, candidateRule{items: sameName}, candidateRule{items: formerName}, candidateRule{sameSKU, isRelated})
	}
	// An item with another SKU is another item.
	hasNoSKU := func(item *domain.Item) bool { return item.SKU == "" }
	return append(rules, candidateRule{items: sameSKU}, candidateRule{sameName, hasNoSKU}, candidateRule{formerName, hasNoSKU})
}

// findCandidates returns the eligible items of the first rule that has any. It stops at two, which is ambiguous.
func (c *catalogIndex) findCandidates(keys domain.ItemKeys, isEligible func(*domain.Item) bool) (candidates []*domain.Item) {
	for _, rule := range c.listCandidateRules(keys) {
		for _, item := range rule.items {
			if isEligible(item) && (rule.accepts == nil || rule.accepts(item)) {
				if candidates = append(candidates, item); len(candidates) == 2 {
					break
				}
			}
		}
		if len(candidates) > 0 {
			break
		}
	}
	return candidates
}

// hasUnrelatedName reports whether the name in keys contradicts item: it is the name of
// another item, or its similarity to the item's name is below minSimilarity.
func (c *catalogIndex) hasUnrelatedName(item *domain.Item, keys domain.ItemKeys, minSimilarity float64) bool {
	itemKeys := domain.GetItemKeys(*item)
	if keys.SKU == "" || keys.SKU != itemKeys.SKU || itemKeys.Name == itemKeys.SKU ||
		slices.Contains([]string{"", keys.SKU, itemKeys.Name}, keys.Name) || c.hasFormerKey(item, keys.Name) {
		return false
	}
	return len(c.byName[keys.Name]) > 0 || getNameSimilarity(keys.Name, itemKeys.Name) < minSimilarity
}

// findBySecondName returns the only item that matches the second name of the row with rowNumber, or nil.
func (c *catalogIndex) findBySecondName(rowNumber int) *domain.Item {
	if keys, hasSecondName := c.secondKeys[rowNumber]; hasSecondName {
		if candidates := c.findCandidates(keys, func(*domain.Item) bool { return true }); len(candidates) == 1 {
			return candidates[0]
		}
	}
	return nil
}

// listNamesWithVariants returns a set that has "hat" if an item is or was named "Hat - M".
func (c *catalogIndex) listNamesWithVariants() map[string]bool {
	names := map[string]bool{}
	for _, index := range []map[string][]*domain.Item{c.byName, c.byFormerKey} {
		for name := range index {
			for end := strings.LastIndex(name, " - "); end > 0; end = strings.LastIndex(name[:end], " - ") {
				names[name[:end]] = true
			}
		}
	}
	return names
}

func newAmbiguousItemError(row domain.Item, candidates ...*domain.Item) error {
	formatItem := func(item *domain.Item) string { return strings.TrimSpace(item.SKU + " " + item.Name) }
	var names []string
	for _, item := range candidates {
		names = append(names, formatItem(item))
	}
	return domain.NewInputError("import.ambiguous_item", formatItem(&row), i18n.JoinWithOr(names))
}

func newUnrelatedNameError(row domain.Item, item *domain.Item) error {
	return domain.NewInputError("import.unrelated_name", row.SKU, item.Name, row.Name, matchChoices[0], matchChoices[1]).WithChoices(matchChoices...)
}
