package web

import (
	"cmp"
	"context"
	"net/url"
	"slices"
	"strconv"

	"inventory-mcp/app/extended/domain"
	"inventory-mcp/app/extended/i18n"
	"inventory-mcp/app/extended/ledger"
	"inventory-mcp/app/extended/purchasing"
	"inventory-mcp/app/extended/stock"
)

// The number of orders in a section of another screen, and on the Deliveries screen.
const (
	ordersPerSection = 4
	ordersPerPage    = 20
)

// measurePacks is the value of "measure-ID" for an amount that is typed in packs.
const measurePacks = "packs"

func (s *server) registerDeliveryRoutes() {
	s.handleScreen("/deliveries", s.showDeliveries)
	s.handleScreen("/orders/{id}", s.showOrder)
	s.handleAction("/orders/{id}/receive", s.receiveOrder)
	s.handleAction("/orders/{id}/cancel", s.cancelOrder)
	s.handleAction("/orders/{id}/reopen", s.reopenOrder)
	s.handleAction("/batch/undo", s.undoBatch)
}

// deliveriesSection is the data of the partial "delivery_cards".
type deliveriesSection struct {
	Cards      []deliveryCard
	Pagination pagination
}

// deliveryCard is an order to a supplier with its forms.
type deliveryCard struct {
	stock.SupplierOrder
	// Index is the card's position on the screen. The next card takes its anchor when the order closes.
	Index                  int
	OpenLines, ClosedLines []stock.OrderSummary
	// EarliestLine is the open line that is due first, or zero.
	EarliestLine stock.OrderSummary
	// IsPreview is set if the card links to the order's screen in place of its forms. IsDetailed is set on that screen.
	IsPreview, IsDetailed   bool
	Receive, Cancel, Reopen form
}

func (p *pageRequest) newDeliveryCard(order stock.SupplierOrder, index int) deliveryCard {
	newOrderForm := func(action string) form {
		return p.NewForm("/orders/", order.ID, action).WithAnchor("delivery-", index)
	}
	card := deliveryCard{SupplierOrder: order, Index: index, Receive: newOrderForm("/receive"), Cancel: newOrderForm("/cancel"), Reopen: newOrderForm("/reopen")}
	for _, line := range order.Lines {
		if line.Status != stock.OrderOpen {
			card.ClosedLines = append(card.ClosedLines, line)
			continue
		}
		card.OpenLines = append(card.OpenLines, line)
		if line.Due != 0 && line.Due < cmp.Or(card.EarliestLine.Due, domain.LastDate) {
			card.EarliestLine = line
		}
	}
	return card
}

// ListMeasures returns the options of "measure-ID", or nil if line was not ordered in packs.
func (deliveryCard) ListMeasures(line stock.OrderSummary) []option {
	if line.PackSize == 0 || line.PackSize == domain.One {
		return nil
	}
	unit := i18n.NewValueMessage(line.Unit)
	if line.Unit == "" {
		unit = i18n.NewMessage("web_orders.units")
	}
	return []option{{"units", unit}, {measurePacks, i18n.NewMessage("web.unit_packs")}}
}

// loadDeliveriesSection returns the first open orders with the item that has itemRef, or of all items if itemRef is empty.
func (s *server) loadDeliveriesSection(page *pageRequest, itemRef string) (deliveriesSection, error) {
	return s.loadDeliveries(page, itemRef, "deliveries", ordersPerSection)
}

func (s *server) loadDeliveries(page *pageRequest, itemRef, pageParameter string, pageSize int) (deliveriesSection, error) {
	list, err := s.Services.Stock.ListSupplierOrders(page.ctx, itemRef, page.getOffset(pageParameter, pageSize), pageSize)
	section := deliveriesSection{Pagination: page.newPagination(pageParameter, list.Total, pageSize)}
	for index, order := range list.Orders {
		card := page.newDeliveryCard(order, index)
		card.IsPreview = len(card.OpenLines) > maxInlineLines
		section.Cards = append(section.Cards, card)
	}
	return section, err
}

// getOffset returns the index of the first row of the page that a query parameter selects.
func (p *pageRequest) getOffset(parameter string, pageSize int) int {
	const maxTotal = 1 << 30
	return p.newPagination(parameter, maxTotal, pageSize).First - 1
}

func (s *server) showDeliveries(page *pageRequest) (view, error) {
	section, err := s.loadDeliveries(page, "", "page", ordersPerPage)
	return view{Template: "deliveries", Title: i18n.NewMessage("web_orders.deliveries"), Tab: "today", Data: section}, err
}

func (s *server) showOrder(page *pageRequest) (view, error) {
	order, err := s.Services.Stock.GetSupplierOrder(page.ctx, page.getPathID())
	if domain.GetCode(err) == "order_not_found" {
		err = errPageNotFound
	}
	card := page.newDeliveryCard(order, 0)
	card.IsDetailed = true
	return view{Template: "delivery", Title: i18n.NewMessage("web_orders.order_number", order.ID), Tab: "today", Data: card}, err
}

// getIDs returns the integer values of the field called name.
func (f *submission) getIDs(name string) (ids []int64) {
	for _, text := range f.Values[name] {
		id, err := strconv.ParseInt(text, 10, 64)
		if err != nil {
			f.addError("", domain.NewInputError("web.form_unreadable"))
		}
		ids = append(ids, id)
	}
	return ids
}

// receiveOrder reads "amount-ID", "measure-ID", "outstanding-ID", "cost-ID" and "expires-ID" for each value of "line".
// An empty or zero amount omits the line.
func (s *server) receiveOrder(ctx context.Context, form *submission) (actionResult, error) {
	var requests []purchasing.ReceiveOrderRequest
	var fields []domain.Field
	receivedAt := form.getTime(domain.FieldDate)
	for _, id := range form.getIDs("line") {
		getField := func(prefix string) domain.Field { return domain.Field(joinPathParts(prefix, id)) }
		amount := form.getOptionalDecimal(getField("amount-"))
		if amount == nil || *amount == 0 {
			continue
		}
		request := purchasing.ReceiveOrderRequest{
			OrderID: id, Quantity: amount, When: receivedAt, ExpectedOutstanding: form.getShownAmount(string(getField("outstanding-"))),
			UnitCost: form.getOptionalDecimal(getField("cost-")), Expires: form.getDate(getField("expires-")),
		}
		if form.getText(getField("measure-")) == measurePacks {
			request.Quantity, request.Packs = nil, new(form.getInteger(getField("amount-")))
		}
		requests, fields = append(requests, request), append(fields, getField("amount-"))
	}
	if len(requests) == 0 {
		return actionResult{}, cmp.Or(form.getError(), error(domain.NewInputError("web_orders.nothing_received")))
	}
	entries, err := form.submitLines(fields, func(refuseUnusual bool) ([]ledger.MovementResult, error) {
		for i := range requests {
			requests[i].RefuseUnusual = refuseUnusual
		}
		return s.Services.Purchasing.ReceiveOrders(ctx, requests...)
	})
	if err != nil {
		return actionResult{}, err
	}
	return newBatchResult(entries), nil
}

// newBatchResult is newMovementResult for one or more entries. Undo is offered unless one of them is itself an undo.
func newBatchResult(entries []ledger.MovementResult) actionResult {
	if len(entries) == 1 {
		return newMovementResult(entries[0])
	}
	result := actionResult{Undo: &undoRequest{Path: "/batch/undo", Values: url.Values{}}}
	sentences := []i18n.Message{i18n.NewMessage("web_orders.entries_recorded", len(entries))}
	for _, entry := range entries {
		result.Undo.Values.Add("entry", strconv.FormatInt(entry.ID, 10))
		if len(entries) <= previewLineCount || entry.AbsorbedBy != nil {
			sentences = append(sentences, newMovementResult(entry).Text)
		}
	}
	if slices.ContainsFunc(entries, func(entry ledger.MovementResult) bool { return entry.Kind == domain.KindUndo }) {
		result.Undo = nil
	}
	result.Text = i18n.Join(sentences, "\n")
	return result
}

func (s *server) undoBatch(ctx context.Context, form *submission) (actionResult, error) {
	entries, err := form.confirmBelowZero(func(force bool) ([]ledger.MovementResult, error) {
		return s.Services.Ledger.UndoEntries(ctx, form.getIDs("entry"), force)
	})
	return newActionResult("web_orders.entries_undone", len(entries)), err
}

// cancelOrder cancels the line "only" or, without one, every "line". Each has its "outstanding-ID".
func (s *server) cancelOrder(ctx context.Context, form *submission) (actionResult, error) {
	ids := form.getIDs("only")
	if len(ids) == 0 {
		ids = form.getIDs("line")
	}
	undo := &undoRequest{Path: joinPathParts("/orders/", form.id, "/reopen"), Values: url.Values{}}
	var requests []purchasing.CancelOrderRequest
	for _, id := range ids {
		requests = append(requests, purchasing.CancelOrderRequest{OrderID: id, ExpectedOutstanding: form.getShownAmount(joinPathParts("outstanding-", id))})
		undo.Values.Add("line", strconv.FormatInt(id, 10))
	}
	if err := form.getError(); err != nil {
		return actionResult{}, err
	}
	lines, err := s.Services.Purchasing.CancelOrders(ctx, requests...)
	result := newActionResult("web_orders.cancelled", describeOrderLines(lines))
	result.Undo = undo
	return result, err
}

func (s *server) reopenOrder(ctx context.Context, form *submission) (actionResult, error) {
	lines, err := s.Services.Purchasing.ReopenOrders(ctx, form.getIDs("line")...)
	return newActionResult("web_orders.reopened", describeOrderLines(lines)), err
}

// describeOrderLines returns the item's name for one line, and otherwise the number of items.
func describeOrderLines(lines []stock.OrderSummary) i18n.Message {
	if len(lines) == 1 {
		return i18n.NewValueMessage(lines[0].Name)
	}
	return i18n.NewMessage("web.item_count", len(lines))
}
