package approval

import (
	"math"
	"slices"

	"inventory-mcp/app/extended/domain"
	"inventory-mcp/app/extended/i18n"
	"inventory-mcp/app/extended/ledger"
	"inventory-mcp/app/extended/proposals"
)

// reviewer computes the effects and warnings of proposals on one state of the ledger.
type reviewer struct {
	ledger.ReadTx
	itemStates map[int64]*itemState
}

func newReviewer(tx ledger.ReadTx) *reviewer {
	tx.Journal = &cachingJournal{Journal: tx.Journal}
	return &reviewer{ReadTx: tx, itemStates: map[int64]*itemState{}}
}

// itemEffect accumulates the lines of one proposal for one item.
type itemEffect struct {
	movements []domain.Movement
	from      domain.Date
	// projection has all of movements applied. It is nil while there are none.
	projection *ledger.Projection
}

func (r *reviewer) reviewProposal(proposal domain.Proposal) (Review, error) {
	summary, err := proposals.SummarizeProposal(r.View, proposal)
	if err != nil {
		return Review{}, err
	}
	review := Review{Summary: summary, Client: proposal.Client, Note: proposal.Note, Lines: make([]LineReview, len(proposal.Lines))}
	effects := map[int64]*itemEffect{}
	for index, line := range proposal.Lines {
		item, err := proposals.GetLineItem(r.View, line)
		if err != nil {
			return Review{}, err
		}
		review.Lines[index] = LineReview{Number: index + 1, LineSummary: proposals.SummarizeLine(line, item)}
		details := &review.Lines[index].LineDetails
		details.PackName, details.PackSize = line.GetPackName(item), line.PackSize
		if item.ID != 0 {
			details.Ref = item.Ref()
		}
		if proposal.Status != domain.ProposalPending || line.LeftOut {
			continue
		}
		if effects[item.ID] == nil {
			effects[item.ID] = &itemEffect{from: r.Calendar.Horizon}
		}
		// A line that would exceed a limit of the ledger must not make the other proposals unreadable.
		if err := r.projectLine(details, line, effects[item.ID]); domain.GetCode(err) == domain.CodeInvalidInput {
			details.addWarning(i18n.NewMessage("approval.not_applicable", err))
		} else if err != nil {
			return Review{}, err
		}
		if err := r.addWarnings(details, proposal, line, item); err != nil {
			return Review{}, err
		}
	}
	for index, line := range proposal.Lines {
		// A later line with an earlier date can supply the stock that this one takes.
		if details := &review.Lines[index].LineDetails; details.BelowZero != nil && effects[line.ItemID].projection.Minimum.Stock >= 0 {
			details.BelowZero = nil
		}
	}
	if len(review.Lines) == 1 {
		review.LineDetails = review.Lines[0].LineDetails
	}
	return review, nil
}

// projectLine sets the stock change, BelowZero and ReplacedEntry of details, and adds the line to effect.
func (r *reviewer) projectLine(details *LineDetails, line domain.ProposalLine, effect *itemEffect) error {
	next := itemEffect{movements: slices.Clone(effect.movements), from: effect.from}
	if movement, exists := line.GetMovement(); exists {
		next.movements, next.from = append(next.movements, movement), min(next.from, movement.At.Date())
	}
	if line.Replaces != 0 {
		original, _, err := r.Journal.GetEntry(line.Replaces)
		if err != nil {
			return err
		}
		details.ReplacedEntry, next.from = &original.Movement, min(next.from, original.At.Date())
		next.movements = append(next.movements, domain.Movement{ID: math.MaxInt64, At: original.At, Kind: domain.KindUndo, Reverses: original.ID})
	}
	if line.Kind == domain.LineOrder {
		delivery := domain.Movement{ID: math.MaxInt64, At: r.Calendar.Horizon.EndOfDay(), Kind: domain.KindReceipt, Quantity: min(line.Quantity, domain.MaxQuantity)}
		next.movements = append(next.movements, delivery)
	}
	if len(next.movements) == len(effect.movements) {
		return nil
	}
	var err error
	if next.projection, err = r.ProjectBalances(line.ItemID, next.from, next.movements); err != nil {
		return err
	}
	details.StockChange = next.projection.GetStockChange()
	var previousMinimum domain.Decimal
	if effect.projection != nil {
		details.Before, previousMinimum = effect.projection.After.Quantity(), effect.projection.Minimum.Stock
	}
	if line.Kind == domain.LineOrder {
		return nil
	}
	if next.projection.Minimum.Stock < previousMinimum {
		details.BelowZero = new(next.projection.Minimum)
	}
	*effect = next
	return nil
}
