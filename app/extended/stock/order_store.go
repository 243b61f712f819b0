package stock

import "inventory-mcp/app/extended/domain"

// OrderReader reads order lines and proposals. An itemID of 0 selects all items.
type OrderReader interface {
	// ListOpenOrders returns the lines that were open at the given time, oldest first.
	ListOpenOrders(itemID int64, at domain.LocalDateTime) ([]domain.PurchaseOrder, error)
	// ListClosedOrders returns the lines that were received or cancelled by the given time, newest first.
	ListClosedOrders(itemID int64, by domain.LocalDateTime, limit int) ([]domain.PurchaseOrder, error)
	// ListSupplierOrderLines returns all lines of the order that has the line with orderID, by ID.
	ListSupplierOrderLines(orderID int64) ([]domain.PurchaseOrder, error)

	GetProposal(id int64) (proposal domain.Proposal, found bool, err error)
	// ListProposals returns the proposals with an ID below beforeID, newest first. An empty status selects all.
	ListProposals(status domain.ProposalStatus, beforeID int64, limit int) ([]domain.Proposal, error)
	// SumProposedOrders returns, by item ID, the quantity of the order lines in pending proposals made by the given time.
	SumProposedOrders(itemID int64, by domain.LocalDateTime) (map[int64]domain.Decimal, error)
}
