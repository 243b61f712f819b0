package proposals

import (
	"context"
	"maps"
	"slices"
	"strconv"
	"strings"

	"inventory-mcp/app/extended/domain"
	"inventory-mcp/app/extended/i18n"
	"inventory-mcp/app/extended/stock"
)

// ItemRequest adds the item with Name, or changes it if it exists.
type ItemRequest struct {
	Name string
	// Fields holds new values as text. Empty text clears a field, and domain.FieldName renames the item.
	Fields map[domain.Field]string
	// Quantity is a count of the item.
	Quantity  *domain.Decimal
	Archived  *bool
	RequestID string
}

// ProposeItem stores a proposal that adds, changes or archives one item.
func (s *Service) ProposeItem(ctx context.Context, client string, request ItemRequest) (SubmitResult, error) {
	change := domain.ItemChange{Name: domain.CollapseWhitespace(request.Name), Fields: map[domain.Field]string{}, Quantity: request.Quantity}
	maps.Copy(change.Fields, request.Fields)
	if request.Archived != nil {
		change.Fields[domain.FieldArchived] = strconv.FormatBool(*request.Archived)
	}
	for field, text := range change.Fields {
		if err := field.ValidateText(text, domain.MaxNameLength); err != nil {
			return SubmitResult{}, err
		}
	}
	if request.Quantity != nil {
		if err := domain.FieldQuantity.ValidateQuantity(*request.Quantity); err != nil {
			return SubmitResult{}, err
		}
	}
	return s.submitProposal(ctx, domain.Proposal{Client: client, RequestID: request.RequestID}, func(tx *submission) ([]domain.ProposalLine, error) {
		line, err := tx.resolveItemLine(change)
		return []domain.ProposalLine{line}, err
	})
}

func (tx *submission) resolveItemLine(change domain.ItemChange) (line domain.ProposalLine, err error) {
	item, err := tx.FindItem(change.Name)
	// Archiving or renaming an unknown name is a misspelling, not a request for a new item.
	isAddable := change.Fields[domain.FieldArchived] != "true" && change.Fields[domain.FieldName] == ""
	if notFound, ok := domain.AsNoAnswer(err); ok && notFound.Code == "product_not_found" && isAddable {
		var warning i18n.Message
		warning, err = DescribeSimilarItems(tx.View, change.Name, notFound.Suggestions)
		// The client may have meant an existing item, under a name that resembles none.
		if warning.IsZero() {
			warning = i18n.NewMessage("proposal.new_item", change.Name)
		}
		tx.addWarning(warning)
	}
	if err != nil {
		return line, err
	}
	change.BaseUnit = item.Unit
	line = domain.ProposalLine{ItemID: item.ID, Kind: domain.LineItem, Change: change}
	changed, err := change.ApplyTo(item)
	if err != nil || tx.isRetry {
		return line, err
	}
	if item.ID != 0 && change.Quantity == nil && len(ListFieldChanges(item, changed)) == 0 {
		return line, domain.NewInputError("proposal.item_unchanged", item.Name)
	}
	if item.Unit != "" && (changed.Unit == "" || !domain.IsSameUnit(item.Unit, changed.Unit)) {
		if entries, err := tx.ListMovements(item.ID, tx.GetJournalEnd(), 1); err != nil {
			return line, err
		} else if len(entries) > 0 {
			return line, domain.NewInputError("proposal.unit_with_history", item.Name, item.Unit)
		}
	}
	if err := tx.ValidateItemKeys(changed, item); err != nil {
		return line, err
	}
	warning, err := DescribeSharedName(tx.View, item, changed)
	if err != nil {
		return line, err
	}
	tx.addWarning(warning)
	line.At, err = tx.ResolveTime(item.ID, domain.KindCount, domain.TimeInput{})
	return line, err
}

// DescribeSimilarItems returns the warning for a new item whose name resembles existing ones, or zero if it does not.
// Of the suggestions from a failed lookup, it keeps those that match the whole name or are a part of it.
func DescribeSimilarItems(view *stock.View, name string, suggestions []string) (i18n.Message, error) {
	matches, err := view.SearchItems(name)
	similarNames := slices.DeleteFunc(slices.Clone(suggestions), func(suggestion string) bool {
		return len(matches) == 0 && !strings.Contains(domain.NormalizeSearchText(name), domain.NormalizeSearchText(suggestion))
	})
	if len(similarNames) == 0 {
		return i18n.Message{}, err
	}
	return i18n.NewMessage("proposal.similar_items", name, i18n.JoinWithAnd(similarNames)), err
}

// FieldChange is one field's text before and after an item proposal. Empty text means unknown.
type FieldChange struct {
	Field  domain.Field `json:"field"`
	Before string       `json:"before"`
	After  string       `json:"after"`
}

// FormatValue returns Before or After for display, with the language's decimal separator if the field is numeric.
func (c FieldChange) FormatValue(text string) i18n.Message {
	field, _ := domain.FindItemField(c.Field)
	if number, err := domain.ParseDecimal(text); err == nil && field.Type != domain.TypeText {
		return i18n.NewValueMessage(number)
	}
	return i18n.NewValueMessage(text)
}

// ListFieldChanges returns the fields that differ between two versions of an item.
func ListFieldChanges(before, after domain.Item) (changes []FieldChange) {
	for _, field := range domain.ItemFields {
		if change := (FieldChange{field.Name, before.FormatField(field.Name), after.FormatField(field.Name)}); change.Before != change.After {
			changes = append(changes, change)
		}
	}
	return changes
}
