package proposals

import (
	"cmp"
	"context"
	"slices"

	"inventory-mcp/app/extended/domain"
	"inventory-mcp/app/extended/i18n"
	"inventory-mcp/app/extended/stock"
)

// maxWarnings bounds the size of a SubmitResult.
const maxWarnings = 20

// SubmitResult is the result of submitting or withdrawing a proposal.
type SubmitResult struct {
	ProposalID int64                 `json:"proposal_id"`
	Status     domain.ProposalStatus `json:"status"`
	// Duplicate is true if the request is a retry, and nothing was written.
	Duplicate bool `json:"duplicate,omitzero"`
	// Warnings describe the lines that may repeat a record, or may not have the effect that the client expects.
	Warnings []i18n.Message `json:"warnings,omitempty"`
}

// BatchRequest is a proposal of 1 to domain.MaxLines lines.
type BatchRequest struct {
	Lines           []LineRequest
	Note, RequestID string
}

// ProposeBatch stores one proposal with all lines. If any line is invalid, the error is a domain.LineErrors.
func (s *Service) ProposeBatch(ctx context.Context, client string, request BatchRequest) (SubmitResult, error) {
	if len(request.Lines) < 1 || len(request.Lines) > domain.MaxLines {
		return SubmitResult{}, domain.NewInputError("proposal.line_count", domain.MaxLines, len(request.Lines))
	}
	return s.submitProposal(ctx, domain.Proposal{Client: client, Note: request.Note, RequestID: request.RequestID},
		func(tx *submission) ([]domain.ProposalLine, error) {
			lines, err := domain.MapLines(request.Lines, tx.resolveLine)
			if err != nil {
				return nil, err
			}
			return lines, tx.addShortfallWarnings(lines)
		})
}

// ProposeLine stores a proposal of one line.
func (s *Service) ProposeLine(ctx context.Context, client string, line LineRequest, note, requestID string) (SubmitResult, error) {
	result, err := s.ProposeBatch(ctx, client, BatchRequest{Lines: []LineRequest{line}, Note: note, RequestID: requestID})
	return result, domain.UnwrapFirstLine(err)
}

// MovementRequest is a movement that happens now, in the item's unit.
type MovementRequest struct {
	Name                    string
	Kind                    domain.Kind
	Quantity                domain.Decimal
	Reason, Note, RequestID string
}

// ProposeMovement is ProposeLine for a MovementRequest.
func (s *Service) ProposeMovement(ctx context.Context, client string, request MovementRequest) (SubmitResult, error) {
	line := LineRequest{Name: request.Name, Kind: request.Kind.String(), Quantity: &request.Quantity, Reason: request.Reason}
	return s.ProposeLine(ctx, client, line, request.Note, request.RequestID)
}

// ProposeOrder is ProposeLine for an order without a due date.
func (s *Service) ProposeOrder(ctx context.Context, client, name string, packs int, requestID string) (SubmitResult, error) {
	return s.ProposeLine(ctx, client, LineRequest{Name: name, Kind: domain.LineOrder, Packs: &packs}, "", requestID)
}

// submission is the transaction in which one proposal is validated and stored.
type submission struct {
	*stock.View
	writer   Writer
	warnings []i18n.Message
	// replacedIDs and orderedItemIDs are the entries that earlier lines replace, and the items that they order.
	replacedIDs, orderedItemIDs []int64
	// isRetry is true if the request ID is known. The checks that approval or the passage of time can fail are then skipped.
	isRetry bool
}

func (tx *submission) addWarning(warning i18n.Message) {
	if !warning.IsZero() && len(tx.warnings) < maxWarnings {
		tx.warnings = append(tx.warnings, warning)
	}
}

func (s *Service) submitProposal(
	ctx context.Context, proposal domain.Proposal, resolveLines func(*submission) ([]domain.ProposalLine, error),
) (result SubmitResult, err error) {
	err = cmp.Or(domain.Field("request_id").ValidateText(proposal.RequestID, domain.MaxNameLength), domain.FieldNote.ValidateText(proposal.Note, domain.MaxNoteLength))
	if err != nil {
		return result, err
	}
	err = s.store.Propose(ctx, func(writer Writer) error {
		view, err := s.stock.NewView(writer)
		if err != nil {
			return err
		}
		original, found, err := writer.FindProposalByRequestID(proposal.Client, proposal.RequestID)
		if err != nil {
			return err
		}
		tx := &submission{View: view, writer: writer, isRetry: found}
		if proposal.Lines, err = resolveLines(tx); err != nil {
			return err
		}
		if proposal.At, err = view.GetWriteTime(); err != nil {
			return err
		}
		if proposal.RequestID == "" {
			original, found, err = tx.findPendingDuplicate(proposal)
		}
		switch {
		case err != nil:
		case !found:
			result, err = tx.addProposal(proposal)
		case original.HasSameArguments(proposal):
			result = SubmitResult{ProposalID: original.ID, Status: original.Status, Duplicate: true}
		default:
			err = domain.NewNoAnswer("request_id_conflict", "proposal.request_id_conflict", original.ID)
		}
		return err
	})
	return result, err
}

// findPendingDuplicate returns the pending proposal of the same day that has the same arguments and no request ID.
func (tx *submission) findPendingDuplicate(proposal domain.Proposal) (domain.Proposal, bool, error) {
	candidates, err := tx.writer.ListRetryCandidates(proposal.Lines[0], proposal.At.Date())
	index := slices.IndexFunc(candidates, func(candidate domain.Proposal) bool {
		return candidate.RequestID == "" && candidate.HasSameArguments(proposal)
	})
	if index < 0 {
		return domain.Proposal{}, false, err
	}
	return candidates[index], true, err
}

func (tx *submission) addProposal(proposal domain.Proposal) (SubmitResult, error) {
	proposalCount, lineCount, err := tx.writer.CountPendingProposals()
	switch {
	case err != nil:
		return SubmitResult{}, err
	case proposalCount >= domain.MaxPendingProposals:
		return SubmitResult{}, domain.NewError("too_many_pending", "proposal.too_many_pending")
	case lineCount+len(proposal.Lines) > domain.MaxPendingLines:
		return SubmitResult{}, domain.NewError("too_many_pending", "proposal.too_many_pending_lines")
	}
	entryID, err := tx.writer.GetNextEntryID()
	if err != nil {
		return SubmitResult{}, err
	}
	for i, line := range proposal.Lines {
		if _, exists := line.GetMovement(); exists {
			proposal.Lines[i].EntryID = entryID
			entryID++
		}
	}
	id, err := tx.writer.AddProposal(proposal)
	return SubmitResult{ProposalID: id, Status: domain.ProposalPending, Warnings: tx.warnings}, err
}

// WithdrawProposal closes a pending proposal that client submitted. Repeating the call is not an error.
func (s *Service) WithdrawProposal(ctx context.Context, client string, proposalID int64) (result SubmitResult, err error) {
	err = s.store.Propose(ctx, func(writer Writer) error {
		proposal, found, err := writer.GetProposal(proposalID)
		result = SubmitResult{ProposalID: proposalID, Status: domain.ProposalWithdrawn, Duplicate: proposal.Status == domain.ProposalWithdrawn}
		switch {
		case err != nil:
			return err
		case !found:
			return domain.NewProposalNotFoundError(proposalID)
		case proposal.Client != client:
			return domain.NewError("not_own_proposal", "proposal.not_own", proposalID)
		case result.Duplicate:
			return nil
		case proposal.Status != domain.ProposalPending:
			return proposal.ValidatePending()
		}
		view, err := s.stock.NewView(writer)
		if err != nil {
			return err
		}
		return writer.WithdrawProposal(proposalID, max(view.Calendar.Now(), proposal.At))
	})
	return result, err
}
