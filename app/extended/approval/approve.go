package approval

import (
	"context"
	"slices"

	"inventory-mcp/app/extended/catalog"
	"inventory-mcp/app/extended/domain"
	"inventory-mcp/app/extended/ledger"
	"inventory-mcp/app/extended/proposals"
	"inventory-mcp/app/extended/purchasing"
	"inventory-mcp/app/extended/stock"
)

// Decision is a decided proposal, with the records that its approval created.
type Decision struct {
	proposals.Summary
	// Entry and Order repeat the last of Entries and Orders, for a proposal of one line.
	Entry   *ledger.MovementResult  `json:"entry,omitempty"`
	Order   *stock.OrderSummary     `json:"order,omitempty"`
	Entries []ledger.MovementResult `json:"entries,omitempty"`
	Orders  []stock.OrderSummary    `json:"orders,omitempty"`
	Demands []catalog.DemandSummary `json:"demands,omitempty"`
	// Item is the item that was added or changed.
	Item *domain.Item `json:"item,omitempty"`
}

// ApproveProposal applies a pending proposal to the present ledger, except for the lines with
// leftOutNumbers, which start at 1. Unless force is set, it refuses to take known stock below zero.
func (s *Service) ApproveProposal(ctx context.Context, proposalID int64, force bool, leftOutNumbers ...int) (Decision, error) {
	return ledger.Write(ctx, s.ledger, func(tx ledger.WriteTx) (decision Decision, err error) {
		proposal, err := requirePending(tx, proposalID)
		if err != nil {
			return decision, err
		}
		if err := markLeftOut(proposal, leftOutNumbers); err != nil {
			return decision, err
		}
		if !slices.ContainsFunc(proposal.Lines, func(line domain.ProposalLine) bool { return !line.LeftOut }) {
			return decision, domain.NewInputError("approval.all_lines_left_out", proposalID)
		}
		if !force {
			if err := validateStock(tx, proposal); err != nil {
				return decision, err
			}
		}
		if err := decision.applyLines(tx, proposal); err != nil {
			return decision, err
		}
		if len(proposal.Lines) == 1 {
			decision.Entry, decision.Order = getLast(decision.Entries), getLast(decision.Orders)
		}
		decision.Summary, err = saveDecision(tx, proposal, domain.ProposalApproved)
		return decision, err
	})
}

// RejectProposal closes a pending proposal, and changes nothing else.
func (s *Service) RejectProposal(ctx context.Context, proposalID int64) (Decision, error) {
	return ledger.Write(ctx, s.ledger, func(tx ledger.WriteTx) (decision Decision, err error) {
		proposal, err := requirePending(tx, proposalID)
		if err == nil {
			decision.Summary, err = saveDecision(tx, proposal, domain.ProposalRejected)
		}
		return decision, err
	})
}

// RejectProposalsThrough rejects the pending proposals with an ID up to newestID, and returns their number.
func (s *Service) RejectProposalsThrough(ctx context.Context, newestID int64) (int, error) {
	return ledger.Write(ctx, s.ledger, func(tx ledger.WriteTx) (int, error) {
		pending, err := tx.ListProposals(domain.ProposalPending, newestID+1, domain.MaxPendingProposals)
		for i := 0; i < len(pending) && err == nil; i++ {
			_, err = saveDecision(tx, pending[i], domain.ProposalRejected)
		}
		return len(pending), err
	})
}

func getLast[T any](values []T) *T {
	if len(values) == 0 {
		return nil
	}
	return &values[len(values)-1]
}

func requirePending(tx ledger.WriteTx, proposalID int64) (domain.Proposal, error) {
	proposal, err := requireProposal(tx.ReadTx, proposalID)
	if err != nil {
		return proposal, err
	}
	return proposal, proposal.ValidatePending()
}

func saveDecision(tx ledger.WriteTx, proposal domain.Proposal, status domain.ProposalStatus) (proposals.Summary, error) {
	proposal.Status, proposal.DecidedAt = status, max(tx.Calendar.Now(), proposal.At)
	if err := tx.Writer.SaveDecision(proposal); err != nil {
		return proposals.Summary{}, err
	}
	return proposals.SummarizeProposal(tx.View, proposal)
}

// validateStock returns an error if the review marks any line as BelowZero.
// The lines are checked together, so their entries are then appended with force.
func validateStock(tx ledger.WriteTx, proposal domain.Proposal) error {
	review, err := newReviewer(tx.ReadTx).reviewProposal(proposal)
	if message := review.DescribeBelowZero(); !message.IsZero() {
		return &domain.Error{Code: ledger.CodeBelowZero, Message: message}
	}
	return err
}

// applyLines applies the lines that are not left out, and stores the IDs of new items and order lines in them.
func (d *Decision) applyLines(tx ledger.WriteTx, proposal domain.Proposal) error {
	var orders []domain.PurchaseOrder
	var orderLines []*domain.ProposalLine
	orderedAt, err := tx.GetWriteTime()
	if err != nil {
		return err
	}
	for index := range proposal.Lines {
		line := &proposal.Lines[index]
		if line.LeftOut {
			continue
		}
		item, err := proposals.GetLineItem(tx.View, *line)
		if err != nil {
			return err
		}
		if line.Kind == domain.LineOrder {
			order := domain.PurchaseOrder{ItemID: item.ID, Supplier: item.Supplier, OrderAmount: line.OrderAmount, At: orderedAt}
			if line.Date >= tx.Calendar.Today {
				order.Due = line.Date
			}
			orders, orderLines = append(orders, order), append(orderLines, line)
		} else if err := d.applyLine(tx, line, item, proposal.Note); err != nil {
			if code := domain.GetCode(err); code != "" && len(proposal.Lines) > 1 {
				return domain.NewError(code, "approval.line_failed", index+1, err)
			}
			return err
		}
	}
	if err := d.allocateReceipts(tx, proposal); err != nil {
		return err
	}
	d.Orders, err = purchasing.AddOrderLines(tx, orders)
	for index, order := range d.Orders {
		orderLines[index].OrderID = order.ID
	}
	return err
}

// allocateReceipts fills orders with the new receipts that name none. It reads each item's open orders once.
func (d *Decision) allocateReceipts(tx ledger.WriteTx, proposal domain.Proposal) error {
	var receipts []*ledger.MovementResult
	for index, entry := range d.Entries {
		namesOrder := slices.ContainsFunc(proposal.Lines, func(line domain.ProposalLine) bool { return line.EntryID == entry.ID && line.OrderID != 0 })
		if entry.Kind == domain.KindReceipt && !namesOrder {
			receipts = append(receipts, &d.Entries[index])
		}
	}
	return tx.AllocateResults(receipts)
}

// applyLine applies any line but an order.
func (d *Decision) applyLine(tx ledger.WriteTx, line *domain.ProposalLine, item domain.Item, note string) error {
	switch line.Kind {
	case domain.LineDemand:
		demand, err := catalog.AddDemand(tx, catalog.DemandRequest{Name: item.Ref(), Quantity: line.Quantity, Date: line.Date})
		d.Demands = append(d.Demands, demand)
		return err
	case domain.LineItem:
		changed, err := line.Change.ApplyTo(item)
		if err == nil {
			err = catalog.SaveTypedItem(tx, &changed, item)
		}
		if err != nil {
			return err
		}
		item, d.Item, line.ItemID = changed, &changed, changed.ID
	}
	return d.appendEntries(tx, line, item, note)
}

// appendEntries undoes the entry that line replaces, and appends its movement, where it has either.
func (d *Decision) appendEntries(tx ledger.WriteTx, line *domain.ProposalLine, item domain.Item, note string) error {
	if line.Replaces != 0 {
		undo, err := tx.UndoEntry(line.Replaces, note, true)
		if err != nil {
			return err
		}
		if d.Entries = append(d.Entries, undo); line.Kind == domain.KindReceipt.String() && line.OrderID == 0 && len(undo.Reopened) == 1 {
			line.OrderID = undo.Reopened[0].ID
		}
	}
	movement, exists := line.GetMovement()
	if !exists {
		return nil
	}
	result, err := tx.AppendEntry(item, domain.Entry{Movement: movement, Source: domain.SourceProposal, Note: note}, movement.At.Date(), true)
	if err == nil && line.OrderID != 0 {
		result.Filled, err = tx.AllocateReceipt(item, movement, line.OrderID)
	}
	d.Entries = append(d.Entries, result)
	return err
}
