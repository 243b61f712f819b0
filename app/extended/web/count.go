package web

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"inventory-mcp/app/extended/domain"
	"inventory-mcp/app/extended/i18n"
	"inventory-mcp/app/extended/stock"
)

// The values of the count screen's query parameter "show".
const (
	showPending = "pending"
	showCounted = "counted"
)

func (s *server) registerCountRoutes() {
	s.handleScreen("/count", s.showCount)
	s.handleScreen("/count/result", s.showCountResult)
	s.handleIdempotentAction("/count/draft", s.updateCountDraft)
	s.handleIdempotentAction("/count/save", s.saveCountDraft)
	s.handleAction("/count/discard", s.discardCountDraft)
	s.handleAction("/count/{id}/undo", s.undoCounts)
}

type countView struct {
	Form                    form
	Rows                    []countRow
	LastSavedID             int64
	CountedCount, ItemCount int
	Filters                 []countFilter
	// PreviousPath and NextPath are empty on the first and on the last page.
	PreviousPath, NextPath string
}

type countFilter struct {
	Path       string
	Label      i18n.Message
	IsSelected bool
}

type countRow struct {
	stock.Product
	ItemID int64
	Input  *input
	// CountedAt is zero if the draft has no line for the item.
	CountedAt domain.LocalDateTime
}

// showCount lists items by name, with the quantities in the draft.
func (s *server) showCount(page *pageRequest) (view, error) {
	draft, err := s.Services.Stocktake.GetDraft(page.ctx)
	if err != nil {
		return view{}, err
	}
	lines := make(map[int64]domain.StocktakeLine, len(draft.Lines))
	for _, line := range draft.Lines {
		lines[line.ItemID] = line
	}
	data := countView{Form: page.NewForm("/count/draft"), LastSavedID: draft.LastSavedID, CountedCount: len(lines)}
	itemIDs, err := s.selectCountItems(page, lines, &data)
	if err != nil {
		return view{}, err
	}
	// Both of the form's actions show the submitted rows again, whatever the query selects by now.
	if rejected := page.Rejected; rejected != nil && rejected.values.Has(countItemField) {
		data.Form.Rejected, itemIDs = rejected, parseCountItemIDs(rejected.values)
	}
	for _, id := range itemIDs {
		row, err := s.newCountRow(page, data.Form, id, lines[id])
		if err != nil {
			return view{}, err
		}
		data.Rows = append(data.Rows, row)
	}
	for _, filter := range []string{"", showPending, showCounted} {
		label := i18n.NewMessage("web_count.show_" + cmp.Or(filter, "all"))
		data.Filters = append(data.Filters, countFilter{page.buildPath("show", filter, "start", ""), label, filter == page.GetQuery("show")})
	}
	return view{Template: "count", Title: i18n.NewMessage("web_count.title"), Tab: "stock", DraftFormID: "count", Data: data}, nil
}

// selectCountItems returns the IDs on the requested page, and sets the paths and the item count in data. A page starts
// at an index into the unfiltered list, so that counting an item under the filter showPending shifts no other page.
func (s *server) selectCountItems(page *pageRequest, lines map[int64]domain.StocktakeLine, data *countView) (itemIDs []int64, _ error) {
	items, err := s.Services.Stock.SearchItems(page.ctx, "")
	if data.ItemCount = len(items); err == nil && page.GetQuery("q") != "" {
		items, err = s.Services.Stock.SearchItems(page.ctx, page.GetQuery("q"))
	} else if page.printer.GetLanguage() != cmp.Or(page.settings.Language, i18n.LanguageEnglish) {
		items = slices.Clone(items)
		page.printer.NewCollator().Sort(itemsByName(items))
	}
	var indexes []int
	for index, item := range items {
		if _, isCounted := lines[item.ID]; page.GetQuery("show") != showPending && isCounted || page.GetQuery("show") != showCounted && !isCounted {
			indexes = append(indexes, index)
		}
	}
	startIndex, _ := strconv.Atoi(page.GetQuery("start"))
	start, _ := slices.BinarySearch(indexes, startIndex)
	end := min(start+defaultPageSize, len(indexes))
	if start > 0 {
		data.PreviousPath = page.buildPath("start", strconv.Itoa(indexes[max(0, start-defaultPageSize)]))
	}
	if end < len(indexes) {
		data.NextPath = page.buildPath("start", strconv.Itoa(indexes[end]))
	}
	for _, index := range indexes[start:end] {
		itemIDs = append(itemIDs, items[index].ID)
	}
	return itemIDs, err
}

// itemsByName implements collate.Lister.
type itemsByName []domain.Item

func (items itemsByName) Len() int               { return len(items) }
func (items itemsByName) Swap(i, j int)          { items[i], items[j] = items[j], items[i] }
func (items itemsByName) Bytes(index int) []byte { return []byte(items[index].Name) }

func (s *server) newCountRow(page *pageRequest, f form, itemID int64, line domain.StocktakeLine) (row countRow, err error) {
	row = countRow{ItemID: itemID, CountedAt: line.CountedAt}
	row.Product, err = s.Services.Stock.GetProduct(page.ctx, getItemRef(itemID))
	if _, isRemoved := domain.AsNoAnswer(err); isRemoved {
		row.Name, err = page.printer.Format("web_count.removed_item", itemID), nil
	}
	var quantity *domain.Decimal
	if line.ItemID != 0 {
		quantity = &line.Quantity
	}
	row.Input = f.NewInput(string(getCountField(itemID)), quantity).withTracking()
	// The draft has stored the valid rows of a rejected form, so a change is relative to the draft.
	row.Input.OriginalValue = page.formatInputValue(quantity)
	row.Input.Label, row.Input.Unit, row.Input.Mode, row.Input.IsRestorable = formatItemName(row.Name, row.SKU), row.Unit, "decimal", true
	return row, err
}

// formatItemName appends the SKU, if there is one, which tells apart items of the same name.
func formatItemName(name, sku string) string {
	if sku == "" || strings.EqualFold(sku, name) {
		return name
	}
	return name + " (" + sku + ")"
}

// CountDraftLines returns the number of counts that are entered but not saved.
func (p *pageRequest) CountDraftLines() (int, error) {
	draft, err := p.server.Services.Stocktake.GetDraft(p.ctx)
	return len(draft.Lines), err
}
