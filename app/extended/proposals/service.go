// Package proposals stores and lists a model's requests, which change nothing until a person approves them.
package proposals

import (
	"context"

	"inventory-mcp/app/extended/stock"
)

// Store is the only write access that a model's requests have.
type Store interface {
	// Propose runs work in a write transaction, and commits if it succeeds.
	Propose(ctx context.Context, work func(Writer) error) error
}

// Service is safe for concurrent use.
type Service struct {
	store Store
	stock *stock.Service
}

// NewService returns a service that reads through stockService and writes to store.
func NewService(store Store, stockService *stock.Service) *Service {
	return &Service{store: store, stock: stockService}
}
