package domain

// StocktakeLine is the counted quantity of one item in a count of many items.
type StocktakeLine struct {
	ItemID    int64
	Quantity  Decimal
	CountedAt LocalDateTime
	// EntryID is the count in the journal, or zero while the line is a draft.
	EntryID int64
	// BookQuantity is the stock that the count replaced. It is nil in a draft, and if the stock was unknown.
	BookQuantity *Decimal
}
