package web

import (
	"cmp"
	"context"

	"inventory-mcp/app/extended/domain"
	"inventory-mcp/app/extended/i18n"
	"inventory-mcp/app/extended/ledger"
	"inventory-mcp/app/extended/stock"
)

func (s *server) registerMovementRoutes() {
	s.handleAction("/items/{id}/record", s.recordMovement)
	s.handleAction("/entries/{id}/undo", s.undoEntry)
}

// optionDecrease is a negative adjustment that is typed without a sign, because a phone's decimal keypad has no minus key.
const optionDecrease = "decrease"

func listMovementOptions() (options []option) {
	for _, name := range []string{"use", "receipt", "waste", "return", "count", "adjustment", optionDecrease} {
		options = append(options, option{name, i18n.NewMessage("web_movements.option_" + name)})
	}
	return options
}

func listWasteReasonOptions() []option {
	options := []option{{"", i18n.NewMessage("web_movements.no_reason")}}
	for _, reason := range domain.WasteReasons {
		options = append(options, option{reason, i18n.NewMessage("web.waste_reason." + reason)})
	}
	return options
}

// getMovementRequest ignores the inputs that the form hides for the selected kind.
func (f *submission) getMovementRequest() ledger.MovementRequest {
	request := ledger.MovementRequest{
		Name: getItemRef(f.id), Quantity: f.getDecimal(domain.FieldQuantity), When: f.getTime(domain.FieldDate), Note: f.getText(domain.FieldNote),
	}
	var err error
	if f.getText(domain.FieldKind) == optionDecrease {
		request.Kind, request.Quantity = domain.KindAdjustment, -request.Quantity.Abs()
	} else if request.Kind, err = domain.ParseKind(f.getText(domain.FieldKind)); request.Kind != domain.KindAdjustment {
		f.addError(domain.FieldKind, err)
		f.addError(domain.FieldQuantity, domain.FieldQuantity.ValidateQuantity(request.Quantity))
	}
	f.addError(domain.FieldNote, domain.FieldNote.ValidateText(request.Note, domain.MaxNoteLength))
	if date := request.When.At.Date(); date > f.page.Today {
		f.addError(domain.FieldDate, domain.FieldDate.NewError("value.date_after_today", date, f.page.Today))
	}
	switch request.Kind {
	case domain.KindUse:
		request.Shortfall = *cmp.Or(f.getOptionalQuantity(domain.FieldShortfall), new(domain.Decimal))
	case domain.KindReceipt:
		request.UnitCost, request.Expires = f.getOptionalQuantity(domain.FieldUnitCost), f.getDate(domain.FieldExpires)
	case domain.KindCount:
		request.Expires = f.getDate(domain.FieldExpires)
	case domain.KindWaste:
		request.Reason = f.getText(domain.FieldReason)
	default:
	}
	return request
}

func (s *server) recordMovement(ctx context.Context, form *submission) (actionResult, error) {
	request := form.getMovementRequest()
	if _, err := s.getDisplayedProduct(ctx, form); err != nil {
		return actionResult{}, err
	}
	if err := s.confirmUnusualQuantities(ctx, form, stock.QuantityCheck{Name: request.Name, Kind: request.Kind, Quantity: request.Quantity}); err != nil {
		return actionResult{}, err
	}
	entry, err := form.confirmBelowZero(func(force bool) (ledger.MovementResult, error) {
		request.Force = force
		return s.Services.Ledger.RecordMovement(ctx, request)
	})
	return newMovementResult(entry), err
}

func (s *server) undoEntry(ctx context.Context, form *submission) (actionResult, error) {
	entry, err := form.confirmBelowZero(func(force bool) (ledger.MovementResult, error) {
		return s.Services.Ledger.UndoEntry(ctx, form.id, "", force)
	})
	return newMovementResult(entry), err
}

// newMovementResult describes the effect of an entry, and offers to undo it.
func newMovementResult(entry ledger.MovementResult) (result actionResult) {
	quantity := entry.Quantity.WithUnit(entry.Unit)
	sentences := []i18n.Message{i18n.NewMessage("web_movements.undone", quantity, formatItemName(entry.Name, entry.SKU))}
	if entry.Kind != domain.KindUndo {
		sentences[0] = i18n.NewMessage("web_movements.recorded", getKindLabel(entry.Kind), quantity, formatItemName(entry.Name, entry.SKU))
		result.Undo = &undoRequest{Path: joinPathParts("/entries/", entry.ID, "/undo")}
	}
	if entry.After != nil {
		sentences = append(sentences, i18n.NewMessage("web_movements.stock_now", entry.After.WithUnit(entry.Unit)))
	} else {
		sentences = append(sentences, i18n.NewMessage("web_movements.stock_unknown"))
	}
	sentences = append(sentences, entry.Notes...)
	for _, order := range entry.Filled {
		if order.Outstanding > 0 {
			sentences = append(sentences, i18n.NewMessage("web_movements.order_outstanding", order.ID, order.Outstanding.WithUnit(order.Unit)))
		} else {
			sentences = append(sentences, i18n.NewMessage("web_movements.order_complete", order.ID))
		}
	}
	for _, order := range entry.Reopened {
		sentences = append(sentences, i18n.NewMessage("web_movements.order_reopened", order.ID))
	}
	result.Text = i18n.JoinSentences(sentences...)
	return result
}
