package ledger

import "inventory-mcp/app/extended/domain"

// OrderJournal reads the order lines and proposals that a write depends on.
type OrderJournal interface {
	GetOrder(id int64) (order domain.PurchaseOrder, found bool, err error)
	// ListOrdersFilledBy returns the lines that any of the entries filled.
	ListOrdersFilledBy(entryIDs ...int64) ([]domain.PurchaseOrder, error)
	// ListPendingProposalIDs returns the IDs newest first.
	ListPendingProposalIDs() ([]int64, error)
}

// OrderWriter writes order lines and decisions on proposals.
type OrderWriter interface {
	// AddOrder inserts an open line and sets its ID. A SupplierOrderID of zero becomes that ID.
	AddOrder(order *domain.PurchaseOrder) error
	// SaveOrder stores the deliveries and CancelledAt of an existing line.
	SaveOrder(order *domain.PurchaseOrder) error
	// SaveDecision stores Status and DecidedAt, and each line's ItemID, OrderID and LeftOut.
	SaveDecision(proposal domain.Proposal) error
}
