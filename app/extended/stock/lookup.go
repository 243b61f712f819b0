package stock

import (
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"inventory-mcp/app/extended/domain"
	"inventory-mcp/app/extended/i18n"
	"inventory-mcp/app/services"
)

const maxSuggestions = 5

// MaxCandidates is the most names that an error lists.
const MaxCandidates = 20

// FindItem returns the one item with a name, a SKU or a Ref. An active item takes precedence over archived
// ones. If there is none, or more than one, the error has names to try.
func (v *View) FindItem(name string) (domain.Item, error) {
	if err := domain.FieldName.ValidateText(name, domain.MaxNameLength); err != nil {
		return domain.Item{}, err
	}
	key := services.FoldName(name)
	if key == "" {
		return domain.Item{}, domain.NewInputError("lookup.empty_name")
	}
	items, err := v.FindItemsByKey(key)
	if activeItems := slices.DeleteFunc(slices.Clone(items), func(item domain.Item) bool { return item.Archived }); len(activeItems) > 0 {
		items = activeItems
	}
	switch {
	case err != nil:
		return domain.Item{}, err
	case len(items) == 1:
		return items[0], nil
	case len(items) > 1:
		return domain.Item{}, v.newAmbiguousNameError(name, items)
	}
	if number, isRef := strings.CutPrefix(key, domain.RefPrefix); isRef {
		id, _ := strconv.ParseInt(number, 10, 64) // No item has the ID zero.
		if item, found, err := v.GetItem(id); found || err != nil {
			return item, err
		}
	}
	return domain.Item{}, v.newNotFoundError(name)
}

// RequireItem returns the item that another record refers to.
func (v *View) RequireItem(id int64) (domain.Item, error) {
	item, found, err := v.GetItem(id)
	if err == nil && !found {
		err = domain.NewNoAnswer("product_not_found", "lookup.product_not_found", domain.Item{ID: id}.Ref())
	}
	return item, err
}

// GetIdentifier returns the most readable text for which FindItem returns item.
func (v *View) GetIdentifier(item domain.Item) (string, error) {
	for _, identifier := range []string{item.SKU, item.Name} {
		if identifier == "" {
			continue
		}
		if items, err := v.FindItemsByKey(services.FoldName(identifier)); err != nil || len(items) == 1 {
			return identifier, err
		}
	}
	return item.Ref(), nil
}

func (v *View) newAmbiguousNameError(name string, items []domain.Item) error {
	noAnswer := &domain.Error{Code: "ambiguous_product", NoAnswer: true}
	var identifiers []string
	for _, item := range items[:min(len(items), MaxCandidates)] {
		identifier, err := v.GetIdentifier(item)
		if err != nil {
			return err
		}
		identifiers = append(identifiers, strconv.Quote(identifier))
		noAnswer.Candidates = append(noAnswer.Candidates, domain.Candidate{Name: item.Name, SKU: item.SKU})
	}
	noAnswer.Message = i18n.NewMessage("lookup.ambiguous_product",
		len(items), domain.CollapseWhitespace(name), strings.Join(identifiers, ", "))
	return noAnswer
}

func (v *View) newNotFoundError(name string) error {
	matches, err := v.SearchItems(name)
	if err == nil && len(matches) == 0 {
		matches, err = v.searchByLongestWords(name)
	}
	if err != nil {
		return err
	}
	noAnswer := domain.NewNoAnswer("product_not_found", "lookup.product_not_found", strings.TrimSpace(name))
	noAnswer.Suggestions = []string{}
	for _, item := range matches[:min(len(matches), maxSuggestions)] {
		noAnswer.Suggestions = append(noAnswer.Suggestions, item.Name)
	}
	noAnswer.Suggestions = slices.Compact(noAnswer.Suggestions)
	return noAnswer
}

// searchByLongestWords matches a name with an extra word, such as "bread flour" for "Flour".
func (v *View) searchByLongestWords(name string) ([]domain.Item, error) {
	const minLetters, maxWords = 4, 3
	words := slices.DeleteFunc(splitWords(name), func(word string) bool { return utf8.RuneCountInString(word) < minLetters })
	slices.SortStableFunc(words, func(a, b string) int { return len(b) - len(a) })
	for _, word := range words[:min(len(words), maxWords)] {
		if matches, err := v.SearchItems(word); err != nil || len(matches) > 0 {
			return matches, err
		}
	}
	return nil, nil
}
