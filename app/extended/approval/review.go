package approval

import (
	"context"
	"math"

	"inventory-mcp/app/extended/domain"
	"inventory-mcp/app/extended/i18n"
	"inventory-mcp/app/extended/ledger"
	"inventory-mcp/app/extended/proposals"
	"inventory-mcp/app/extended/stock"
)

// LineDetails is what only the owner sees of a line. The effect and the warnings are set only while it is pending.
type LineDetails struct {
	// Ref finds exactly this item. It is empty for an item that approval will add.
	Ref      string         `json:"-"`
	PackName string         `json:"pack_name,omitempty"`
	PackSize domain.Decimal `json:"-"`
	// StockChange includes the earlier lines of the batch. For an order, it is the effect of the delivery.
	ledger.StockChange
	// Unusual states why the quantity is far outside the item's history, or may be recorded already. It completes "this is".
	Unusual i18n.Message `json:"unusual,omitzero"`
	// BelowZero is the lowest stock that the line would cause. Approval then needs force.
	BelowZero *ledger.DatedBalance `json:"below_zero,omitempty"`
	// Warnings holds the remaining warnings, each a complete sentence.
	Warnings []i18n.Message `json:"warnings,omitempty"`
	// Changes are the fields that an item line would change.
	Changes []proposals.FieldChange `json:"changes,omitempty"`
	// ReplacedEntry is the entry that approval would undo.
	ReplacedEntry *domain.Movement `json:"replaced_entry,omitempty"`
}

// LineReview is a line as the owner sees it. Number starts at 1.
type LineReview struct {
	Number int `json:"line"`
	proposals.LineSummary
	LineDetails
}

// FormatAmount returns the line's quantity with its packs, or zero if it has no quantity.
func (l LineReview) FormatAmount() i18n.Message {
	if l.Quantity == nil {
		return i18n.Message{}
	}
	return domain.OrderAmount{Quantity: *l.Quantity, Packs: l.Packs, PackSize: l.PackSize, PackName: l.PackName}.Format(l.Unit)
}

// Review is a proposal as the owner sees it. The only line of a proposal is also inlined.
type Review struct {
	proposals.Summary
	LineDetails
	Client string       `json:"client"`
	Note   string       `json:"note,omitempty"`
	Lines  []LineReview `json:"lines"`
}

// DescribeBelowZero returns the message with which approval without force fails, or zero if it does not.
func (r Review) DescribeBelowZero() i18n.Message {
	var clauses []i18n.Message
	for _, line := range r.Lines {
		if minimum := line.BelowZero; minimum != nil {
			clauses = append(clauses, i18n.NewMessage("ledger.below_zero", line.Name, minimum.Stock.WithUnit(line.Unit), minimum.Date))
		}
	}
	return i18n.Join(clauses, "; ")
}

// ListReviews returns the newest limit proposals with status, or with any status if it is empty.
func (s *Service) ListReviews(ctx context.Context, status domain.ProposalStatus, limit int) ([]Review, error) {
	if err := status.Validate(); err != nil {
		return nil, err
	}
	return ledger.Read(ctx, s.ledger, func(tx ledger.ReadTx) ([]Review, error) {
		list, err := tx.ListProposals(status, math.MaxInt64, limit)
		if err != nil {
			return nil, err
		}
		return stock.MapAll(list, newReviewer(tx).reviewProposal)
	})
}

// GetReview returns one proposal. The effects are those of an approval that leaves out leftOutNumbers.
func (s *Service) GetReview(ctx context.Context, proposalID int64, leftOutNumbers ...int) (Review, error) {
	return ledger.Read(ctx, s.ledger, func(tx ledger.ReadTx) (Review, error) {
		proposal, err := requireProposal(tx, proposalID)
		if err == nil && proposal.Status == domain.ProposalPending {
			err = markLeftOut(proposal, leftOutNumbers)
		}
		if err != nil {
			return Review{}, err
		}
		return newReviewer(tx).reviewProposal(proposal)
	})
}

// PendingPage is a range of the pending proposals, newest first.
type PendingPage struct {
	Reviews []Review
	// Total and NewestID describe all pending proposals.
	Total    int
	NewestID int64
}

// GetPendingPage reviews at most limit pending proposals from offset on.
func (s *Service) GetPendingPage(ctx context.Context, offset, limit int) (PendingPage, error) {
	return ledger.Read(ctx, s.ledger, func(tx ledger.ReadTx) (page PendingPage, err error) {
		ids, err := tx.Journal.ListPendingProposalIDs()
		if err != nil || len(ids) == 0 {
			return page, err
		}
		list, err := tx.ListProposals(domain.ProposalPending, stock.SliceRange(ids, offset, limit)[0]+1, limit)
		if err != nil {
			return page, err
		}
		reviews, err := stock.MapAll(list, newReviewer(tx).reviewProposal)
		return PendingPage{Reviews: reviews, Total: len(ids), NewestID: ids[0]}, err
	})
}

func requireProposal(tx ledger.ReadTx, proposalID int64) (domain.Proposal, error) {
	proposal, found, err := tx.GetProposal(proposalID)
	if err == nil && !found {
		err = domain.NewProposalNotFoundError(proposalID)
	}
	return proposal, err
}

// markLeftOut sets LeftOut on the lines of proposal with the given numbers.
func markLeftOut(proposal domain.Proposal, lineNumbers []int) error {
	for _, number := range lineNumbers {
		if number < 1 || number > len(proposal.Lines) {
			return domain.NewInputError("approval.line_not_found", proposal.ID, number, len(proposal.Lines))
		}
		proposal.Lines[number-1].LeftOut = true
	}
	return nil
}
