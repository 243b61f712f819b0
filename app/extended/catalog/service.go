// Package catalog adds and changes items, and the shop's settings.
package catalog

import "inventory-mcp/app/extended/ledger"

// Service is safe for concurrent use.
type Service struct{ ledger *ledger.Service }

// NewService returns a service that runs its transactions through ledgerService.
func NewService(ledgerService *ledger.Service) *Service { return &Service{ledger: ledgerService} }
