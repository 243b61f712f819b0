package web

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"inventory-mcp/app/extended/domain"
	"inventory-mcp/app/extended/i18n"
	"inventory-mcp/app/extended/purchasing"
	"inventory-mcp/app/extended/replenishment"
	"inventory-mcp/app/extended/stock"
)

const (
	suppliersPerPage = 6
	// maxInlineLines is the most lines that a card shows in a list of cards. A longer one links to its own screen.
	maxInlineLines = 6
	// previewLineCount is the number of lines that such a card shows.
	previewLineCount = 3
)

func (s *server) registerOrderRoutes() {
	s.handleScreen("/order", s.showSuggestedOrder)
	s.handleAction("/order/{id}/create", s.createSupplierOrder)
	s.handleAction("/items/{id}/order", s.createItemOrder)
	s.registerDeliveryRoutes()
}

// suggestionsSection is the data of the partial "suggestions_section".
type suggestionsSection struct {
	Totals     replenishment.PlanTotals
	Cards      []supplierCard
	Pagination pagination
}

// supplierCard is the form that records the suggested order from one supplier.
type supplierCard struct {
	replenishment.SupplierOrder
	Form         form
	VisibleLines []*replenishment.PlanLine
	// IsPreview is set if the card shows only the first lines, and no form.
	IsPreview  bool
	Pagination pagination
}

// FormatAmount returns the suggested amount of line.
func (supplierCard) FormatAmount(line *replenishment.PlanLine) i18n.Message {
	return domain.NewPackAmount(line.Item, line.Packs).Format(line.Item.Unit)
}

// newSupplierCard returns the card for lines. Its form keeps its path when the plan's lines change.
func (p *pageRequest) newSupplierCard(order replenishment.SupplierOrder, lines []*replenishment.PlanLine) supplierCard {
	supplierDigest := getWarningDigest(i18n.NewValueMessage(domain.NormalizeSearchText(order.Supplier)))
	return supplierCard{SupplierOrder: order, VisibleLines: lines, Form: p.NewForm("/order/", supplierDigest, "/create")}
}

func (p *pageRequest) newSuggestionsSection(plan replenishment.Plan) suggestionsSection {
	orders, pages := paginateRows(p, "suppliers", plan.Suppliers, suppliersPerPage)
	section := suggestionsSection{Totals: plan.Totals, Pagination: pages}
	for _, order := range orders {
		card := p.newSupplierCard(order, order.Lines)
		if len(order.Lines) > maxInlineLines && card.Form.Rejected == nil {
			card.VisibleLines, card.IsPreview = order.Lines[:previewLineCount], true
		}
		section.Cards = append(section.Cards, card)
	}
	return section
}

func (s *server) showSuggestedOrder(page *pageRequest) (view, error) {
	plan, err := s.Services.Replenishment.GetPlan(page.ctx, "")
	index := slices.IndexFunc(plan.Suppliers, func(order replenishment.SupplierOrder) bool { return order.Supplier == page.GetQuery("supplier") })
	if err != nil || index < 0 {
		return view{RedirectPath: "/"}, err
	}
	lines, pages := paginateRows(page, "page", plan.Suppliers[index].Lines, domain.MaxLines)
	card := page.newSupplierCard(plan.Suppliers[index], lines)
	card.Pagination = pages
	return view{Template: "order", Title: i18n.NewMessage("web_orders.what_to_order"), Tab: "today", Data: card}, nil
}

// createSupplierOrder reads "packs-ID" and "on-order-ID" for each value of "item". Empty or zero packs omit the item.
func (s *server) createSupplierOrder(ctx context.Context, form *submission) (actionResult, error) {
	var requests []purchasing.CreateOrderRequest
	var fields []domain.Field
	for _, id := range form.Values["item"] {
		field := domain.Field("packs-" + id)
		if packs := form.getInteger(field); packs > 0 {
			request := purchasing.CreateOrderRequest{Name: domain.RefPrefix + id, Packs: packs, ExpectedOnOrder: form.getShownAmount("on-order-" + id)}
			requests, fields = append(requests, request), append(fields, field)
		}
	}
	if len(requests) == 0 {
		return actionResult{}, cmp.Or(form.getError(), error(domain.NewInputError("web_orders.nothing_ordered")))
	}
	return s.createOrders(ctx, form, requests, fields)
}

func (s *server) createItemOrder(ctx context.Context, form *submission) (actionResult, error) {
	request := purchasing.CreateOrderRequest{Name: getItemRef(form.id), Packs: form.getInteger(domain.FieldPacks), ExpectedOnOrder: form.getShownAmount("on-order")}
	return s.createOrders(ctx, form, []purchasing.CreateOrderRequest{request}, []domain.Field{domain.FieldPacks})
}

// createOrders records requests with the form's due date. fields holds the input of each request.
func (s *server) createOrders(ctx context.Context, form *submission, requests []purchasing.CreateOrderRequest, fields []domain.Field) (actionResult, error) {
	due := form.getDate(purchasing.FieldDue)
	if due != 0 && due < form.page.Today {
		form.addError(purchasing.FieldDue, domain.NewInputError("web_orders.due_in_past", due))
	}
	lines, err := form.submitLines(fields, func(refuseUnusual bool) ([]stock.OrderSummary, error) {
		for i := range requests {
			// The suggested amount needs no confirmation.
			requests[i].Due, requests[i].RefuseUnusual = due, refuseUnusual && form.isChanged(fields[i])
		}
		return s.Services.Purchasing.CreateOrders(ctx, requests...)
	})
	if err != nil {
		return actionResult{}, err
	}
	return newOrderResult(lines), nil
}

// newOrderResult confirms new order lines, and offers the text for each of their suppliers.
func newOrderResult(lines []stock.OrderSummary) actionResult {
	result := newActionResult("web_orders.recorded_many", len(lines))
	if len(lines) == 1 {
		result = newActionResult("web_orders.recorded_one", lines[0].Quantity.WithUnit(lines[0].Unit), lines[0].Name)
	}
	var texts []i18n.Message
	for _, order := range stock.NewSupplierOrders(lines) {
		texts = append(texts, order.Text)
	}
	result.CopyTitle, result.CopyText = i18n.NewMessage("web_orders.supplier_message"), i18n.Join(texts, "\n\n")
	return result
}

// getShownAmount returns the hidden field called name, which holds an amount that the form displayed. It is never nil.
func (f *submission) getShownAmount(name string) *domain.Decimal {
	amount, err := domain.ParseDecimal(f.Get(name))
	if err != nil {
		f.addError("", domain.NewInputError("web.form_unreadable"))
	}
	return &amount
}

// submitLines calls write with refuseUnusual set, unless the form has errors. It assigns the error of each line to its
// input in fields. If only unusual quantities were refused, it requires a confirmation and then calls write without the flag.
func (f *submission) submitLines[T any](fields []domain.Field, write func(refuseUnusual bool) (T, error)) (result T, err error) {
	if err := f.getError(); err != nil {
		return result, err
	}
	result, err = write(true)
	lineErrors, isLineErrors := errors.AsType[domain.LineErrors](err)
	if coded, isCoded := errors.AsType[*domain.Error](err); isCoded && !isLineErrors {
		lineErrors = domain.LineErrors{{Err: coded}}
	} else if !isLineErrors {
		return result, err
	}
	var questions []i18n.Message
	for _, lineError := range lineErrors {
		switch cause := lineError.Err; {
		case cause.Code == purchasing.CodeUnusual:
			questions = append(questions, cause.Message)
		case cause.Field == domain.FieldDate || cause.Field == purchasing.FieldDue:
			f.addError(cause.Field, cause)
		default:
			f.addError(fields[lineError.Index], cause)
		}
	}
	if err := cmp.Or(f.getError(), f.requireConfirmation(questions...)); err != nil {
		return result, err
	}
	result, err = write(false)
	return result, domain.UnwrapFirstLine(err)
}

// itemOrdersSection is the data of the partial "item_orders_section", on an item's screen.
type itemOrdersSection struct {
	Line       replenishment.PlanLine
	Deliveries deliveriesSection
	Form       form
}

func (s *server) loadItemOrdersSection(page *pageRequest, line replenishment.PlanLine) (section itemOrdersSection, err error) {
	section = itemOrdersSection{Line: line, Form: page.NewForm("/items/", line.Item.ID, "/order")}
	if line.OnOrder > 0 {
		section.Deliveries, err = s.loadDeliveriesSection(page, line.Item.Ref())
	}
	return section, err
}
