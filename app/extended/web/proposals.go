package web

import (
	"context"

	"inventory-mcp/app/extended/approval"
	"inventory-mcp/app/extended/domain"
	"inventory-mcp/app/extended/i18n"
)

const proposalsPerPage = 10

func (s *server) registerProposalRoutes() {
	s.handleScreen("/proposals/{id}", s.showProposal)
	s.handleAction("/proposals/{id}/approve", s.approveProposal)
	s.handleAction("/proposals/{id}/reject", s.rejectProposal)
	s.handleAction("/proposals/{id}/reject-all", s.rejectAllProposals)
}

// proposalsSection is the data of the partial "proposals_section".
type proposalsSection struct {
	Cards      []proposalCard
	Pagination pagination
	// RejectAll names the newest pending proposal, so that it does not reject those made after the screen was rendered.
	RejectAll form
}

// proposalCard is a proposal with its forms.
type proposalCard struct {
	approval.Review
	// IsPreview is set if the card links to the proposal's screen in place of its forms.
	IsPreview       bool
	Approve, Reject form
	// BelowZeroDigest accepts the below-zero warning that the card shows. It is empty if there is none.
	BelowZeroDigest string
	// WarningCount counts the lines that have any warning.
	WarningCount int
}

func (p *pageRequest) newProposalCard(review approval.Review) proposalCard {
	card := proposalCard{Review: review, Approve: p.NewForm("/proposals/", review.ProposalID, "/approve"), Reject: p.NewForm("/proposals/", review.ProposalID, "/reject")}
	if warning := review.DescribeBelowZero(); !warning.IsZero() {
		card.BelowZeroDigest = getWarningDigest(warning)
	}
	for _, line := range review.Lines {
		if line.BelowZero != nil || len(line.Warnings) > 0 || !line.Unusual.IsZero() {
			card.WarningCount++
		}
	}
	return card
}

func (s *server) loadProposalsSection(page *pageRequest) (proposalsSection, error) {
	pending, err := s.Services.Approval.GetPendingPage(page.ctx, page.getOffset("proposals", proposalsPerPage), proposalsPerPage)
	section := proposalsSection{
		Pagination: page.newPagination("proposals", pending.Total, proposalsPerPage), RejectAll: page.NewForm("/proposals/", pending.NewestID, "/reject-all"),
	}
	for _, review := range pending.Reviews {
		card := page.newProposalCard(review)
		card.IsPreview = len(review.Lines) > maxInlineLines
		section.Cards = append(section.Cards, card)
	}
	return section, err
}

func (s *server) showProposal(page *pageRequest) (view, error) {
	review, err := s.Services.Approval.GetReview(page.ctx, page.getPathID())
	if domain.GetCode(err) == "proposal_not_found" {
		err = errPageNotFound
	}
	return view{Template: "proposal", Title: i18n.NewMessage("web_proposals.number", review.ProposalID), Tab: "today", Data: page.newProposalCard(review)}, err
}

// approveProposal leaves out the lines whose numbers are the values of "leave-out".
func (s *server) approveProposal(ctx context.Context, form *submission) (actionResult, error) {
	var leftOutNumbers []int
	for _, number := range form.getIDs("leave-out") {
		leftOutNumbers = append(leftOutNumbers, int(number))
	}
	decision, err := form.confirmBelowZero(func(force bool) (approval.Decision, error) {
		return s.Services.Approval.ApproveProposal(ctx, form.id, force, leftOutNumbers...)
	})
	if err != nil {
		return actionResult{}, err
	}
	var result actionResult
	var sentences []i18n.Message
	if decision.Item != nil {
		sentences = append(sentences, i18n.NewMessage("web_proposals.item_saved", decision.Item.Name))
	}
	if len(decision.Entries) > 0 {
		result = newBatchResult(decision.Entries)
		sentences = append(sentences, result.Text)
	}
	if len(decision.Orders) > 0 {
		orderResult := newOrderResult(decision.Orders)
		result.CopyTitle, result.CopyText, sentences = orderResult.CopyTitle, orderResult.CopyText, append(sentences, orderResult.Text)
	}
	if len(decision.Demands) > 0 {
		sentences = append(sentences, i18n.NewMessage("web_proposals.demands_saved", len(decision.Demands)))
	}
	if len(sentences) > 1 {
		// Undo would reverse only the entries.
		result.Undo = nil
	}
	if decision.LeftOutCount > 0 {
		sentences = append(sentences, i18n.NewMessage("web_proposals.lines_left_out", decision.LeftOutCount))
	}
	result.Text = i18n.JoinSentences(sentences...)
	return result, nil
}

func (s *server) rejectProposal(ctx context.Context, form *submission) (actionResult, error) {
	_, err := s.Services.Approval.RejectProposal(ctx, form.id)
	return newActionResult("web_proposals.rejected", form.id), err
}

func (s *server) rejectAllProposals(ctx context.Context, form *submission) (actionResult, error) {
	rejectedCount, err := s.Services.Approval.RejectProposalsThrough(ctx, form.id)
	return newActionResult("web_proposals.rejected_all", rejectedCount), err
}
