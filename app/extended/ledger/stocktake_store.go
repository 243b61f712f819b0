package ledger

import "inventory-mcp/app/extended/domain"

// StocktakeReader reads the draft stocktake and the last saved one, within one transaction.
type StocktakeReader interface {
	// ListStocktakeLines returns the lines of the last saved stocktake if isSaved, and else those of the draft. It omits removed items.
	ListStocktakeLines(isSaved bool) ([]domain.StocktakeLine, error)
}

// StocktakeWriter writes stocktake lines, within one transaction.
type StocktakeWriter interface {
	// SaveStocktakeLine replaces the item's draft line or, if line has an EntryID, its saved line.
	SaveStocktakeLine(line domain.StocktakeLine) error
	// DeleteStocktakeLines deletes the saved or the draft line of itemID, or of all items if itemID is zero.
	DeleteStocktakeLines(isSaved bool, itemID int64) error
}
