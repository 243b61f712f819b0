package proposals

import (
	"inventory-mcp/app/extended/domain"
	"inventory-mcp/app/extended/stock"
)

// Writer adds and withdraws proposals within one transaction, and can write nothing else.
type Writer interface {
	stock.Reader
	// GetItemMovement returns an entry of the item, without its note.
	GetItemMovement(itemID, entryID int64) (movement domain.Movement, found bool, err error)
	// GetNextEntryID returns the lowest ID that is neither used nor reserved.
	GetNextEntryID() (int64, error)

	CountPendingProposals() (proposalCount, lineCount int, err error)
	FindProposalByRequestID(client, requestID string) (proposal domain.Proposal, found bool, err error)
	// ListRetryCandidates returns the pending proposals of date whose first line has the item, kind and amount of firstLine.
	ListRetryCandidates(firstLine domain.ProposalLine, date domain.Date) ([]domain.Proposal, error)
	// AddProposal stores proposal as pending, reserves the entry IDs of its lines, and returns its ID.
	AddProposal(proposal domain.Proposal) (int64, error)
	WithdrawProposal(id int64, at domain.LocalDateTime) error
}
