package web

import (
	"context"
	"net/url"
	"strconv"

	"inventory-mcp/app/extended/domain"
	"inventory-mcp/app/extended/i18n"
	"inventory-mcp/app/extended/stock"
	"inventory-mcp/app/extended/stocktake"
)

// countItemField holds the item ID of each row of the count form.
const countItemField = "item"

func getCountField(itemID int64) domain.Field { return domain.Field(joinPathParts("count-", itemID)) }

func parseCountItemIDs(values url.Values) (itemIDs []int64) {
	for _, text := range values[countItemField] {
		if id, err := strconv.ParseInt(text, 10, 64); err == nil && len(itemIDs) < defaultPageSize {
			itemIDs = append(itemIDs, id)
		}
	}
	return itemIDs
}

func (f *submission) getLastSavedID() int64 {
	id, _ := strconv.ParseInt(f.Get("last_saved"), 10, 64)
	return id
}

// storeChangedCounts writes every valid changed row to the draft, and returns the errors of the other rows.
func (s *server) storeChangedCounts(ctx context.Context, form *submission) error {
	var changes []stocktake.Change
	for _, id := range parseCountItemIDs(form.Values) {
		if field := getCountField(id); form.isChanged(field) {
			if quantity := form.getOptionalDecimal(field); quantity != nil || form.getText(field) == "" {
				changes = append(changes, stocktake.Change{ItemID: id, Quantity: quantity, Unit: form.Get(joinPathParts("unit-", id))})
			}
		}
	}
	errorsByItemID, err := s.Services.Stocktake.UpdateDraft(ctx, form.getLastSavedID(), changes)
	for _, change := range changes {
		form.addError(getCountField(change.ItemID), errorsByItemID[change.ItemID])
	}
	form.errors = append(form.errors, err)
	return form.getError()
}

// updateCountDraft stores the form, and then opens the path in the field "next" or else searches for the field "q".
func (s *server) updateCountDraft(ctx context.Context, form *submission) (result actionResult, _ error) {
	if form.Has("next") {
		result.nextPath = parseLocalURL(form.Get("next")).String()
	} else if query := form.getText("q"); query != form.source.Query().Get("q") {
		result.nextPath = setQuery("/count", "q", query)
	}
	return result, s.storeChangedCounts(ctx, form)
}

// saveCountDraft stores the form, asks about unusual quantities, and records the whole draft.
func (s *server) saveCountDraft(ctx context.Context, form *submission) (actionResult, error) {
	if err := s.storeChangedCounts(ctx, form); err != nil {
		return actionResult{}, err
	}
	draft, err := s.Services.Stocktake.GetDraft(ctx)
	switch {
	case err != nil:
		return actionResult{}, err
	case len(draft.Lines) == 0 && draft.LastSavedID > form.getLastSavedID(): // The form was submitted twice.
		return actionResult{nextPath: "/count/result"}, nil
	case len(draft.Lines) == 0:
		return actionResult{}, domain.NewInputError("web_count.nothing_entered")
	}
	checks := make([]stock.QuantityCheck, len(draft.Lines))
	for i, line := range draft.Lines {
		checks[i] = stock.QuantityCheck{Name: getItemRef(line.ItemID), Kind: domain.KindCount, Quantity: line.Quantity}
	}
	form.page.extendDeadlines()
	if err := s.confirmUnusualQuantities(ctx, form, checks...); err != nil {
		return actionResult{}, err
	}
	lineCount, err := s.Services.Stocktake.SaveDraft(ctx)
	return actionResult{notice{Text: i18n.NewMessage("web_count.saved", lineCount)}, "/count/result"}, err
}

func (s *server) discardCountDraft(ctx context.Context, form *submission) (actionResult, error) {
	draft, err := s.Services.Stocktake.GetDraft(ctx)
	if err == nil {
		err = form.requireConfirmation(i18n.NewMessage("web_count.discard_question", len(draft.Lines)))
	}
	if err != nil {
		return actionResult{}, err
	}
	return newActionResult("web_count.discarded"), s.Services.Stocktake.DiscardDraft(ctx)
}

type countResultView struct {
	stocktake.Result
	Pagination pagination
}

func (s *server) showCountResult(page *pageRequest) (view, error) {
	result, err := s.Services.Stocktake.GetResult(page.ctx)
	if err != nil || result.ID == 0 {
		return view{RedirectPath: "/count"}, err
	}
	data := countResultView{Result: result}
	data.Differences, data.Pagination = paginateRows(page, "page", result.Differences, 2*defaultPageSize)
	return view{Template: "count_result", Title: i18n.NewMessage("web_count.result_title"), Tab: "stock", Data: data}, nil
}

func (s *server) undoCounts(ctx context.Context, form *submission) (actionResult, error) {
	undoneCount, err := form.confirmBelowZero(func(force bool) (int, error) { return s.Services.Stocktake.UndoResult(ctx, form.id, force) })
	return actionResult{notice{Text: i18n.NewMessage("web_count.undone", undoneCount)}, "/count?show=" + showCounted}, err
}
