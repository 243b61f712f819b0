// Package replenishment recommends orders from the projection of each item's stock, and evaluates its own policy.
package replenishment

import (
	"sync/atomic"

	"inventory-mcp/app/extended/stock"
)

// Service is safe for concurrent use.
type Service struct {
	stock         *stock.Service
	previousLines atomic.Pointer[planLineSet]
}

// NewService returns a service that reads through stockService.
func NewService(stockService *stock.Service) *Service { return &Service{stock: stockService} }
