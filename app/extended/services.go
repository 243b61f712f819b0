// Package extended composes the ledger's services for the command line and the page.
// Its subpackages hold everything outside the classroom path.
package extended

import (
	"inventory-mcp/app/extended/approval"
	"inventory-mcp/app/extended/catalog"
	"inventory-mcp/app/extended/importer"
	"inventory-mcp/app/extended/ledger"
	"inventory-mcp/app/extended/proposals"
	"inventory-mcp/app/extended/purchasing"
	"inventory-mcp/app/extended/replenishment"
	"inventory-mcp/app/extended/reports"
	"inventory-mcp/app/extended/stock"
	"inventory-mcp/app/extended/stocktake"
)

// Store is the storage that all services together need.
type Store interface {
	ledger.Store
	proposals.Store
	// Path returns the path of the ledger's file.
	Path() string
}

// Services holds one instance of each service over one ledger.
type Services struct {
	Stock         *stock.Service
	Replenishment *replenishment.Service
	Reports       *reports.Service
	Proposals     *proposals.Service

	Ledger     *ledger.Service
	Catalog    *catalog.Service
	Purchasing *purchasing.Service
	Stocktake  *stocktake.Service
	Approval   *approval.Service
	Importer   *importer.Service
}

// NewServices returns the services over store.
func NewServices(store Store, clock stock.Clock) *Services {
	stockService := stock.NewService(store, clock)
	ledgerService := ledger.NewService(store, stockService)
	return &Services{
		Stock:         stockService,
		Replenishment: replenishment.NewService(stockService),
		Reports:       reports.NewService(stockService),
		Proposals:     proposals.NewService(store, stockService),

		Ledger:     ledgerService,
		Catalog:    catalog.NewService(ledgerService),
		Purchasing: purchasing.NewService(ledgerService),
		Stocktake:  stocktake.NewService(ledgerService),
		Approval:   approval.NewService(ledgerService),
		Importer:   importer.NewService(ledgerService, store.Path()),
	}
}
