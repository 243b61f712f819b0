package domain

// Import is the stored record of one import.
type Import struct {
	ID       int64
	FileName string
	At       LocalDateTime
	// UndoneAt is zero unless the import was undone.
	UndoneAt LocalDateTime
	// FirstEntryID and LastEntryID are the inclusive range of the entries that the import added, which may be empty.
	FirstEntryID, LastEntryID int64
	// UsesThrough is the last date of the file's uses, or zero if it has none.
	UsesThrough Date
	ImportDetails
}

// ImportDetails is the part of an Import that no query filters on. It is stored as JSON.
type ImportDetails struct {
	// Options are the options that the user gave.
	Options []ImportOption `json:"options,omitempty"`
	Profile ImportProfile  `json:"profile"`
	// DateMeaning and PeriodLength are the remembered meaning of the file's dates.
	DateMeaning    string `json:"date_meaning,omitempty"`
	PeriodLength   int    `json:"period_length,omitzero"`
	IsAppended     bool   `json:"appended,omitzero"`
	ListsMovements bool   `json:"lists_movements,omitzero"`
	// RowsHash, which ignores kinds, and FirstKind are set if an option gave the kind of the file's rows.
	RowsHash  string `json:"rows_hash,omitempty"`
	FirstKind Kind   `json:"first_kind,omitzero"`
	// RecipeUnits maps the keyed hash of each recipe row that the import applied first to the unit that its item had.
	RecipeUnits map[string]string `json:"recipe_units,omitempty"`
	// TransformationID is the latest unit conversion or merge at the time of the import, or zero.
	TransformationID int64 `json:"transformation_id,omitzero"`
	// ExportedAt is the latest as_of time of an items export, and is otherwise zero.
	ExportedAt LocalDateTime `json:"exported_at,omitzero"`
	// RecipeKeyID identifies the key that encrypts the source rows of an import with recipes, and is otherwise empty.
	RecipeKeyID string       `json:"recipe_key_id,omitempty"`
	Totals      ImportTotals `json:"totals"`
	// OpenDaysBefore and OpenDaysAfter are zero unless the import changed the shop's open days.
	OpenDaysBefore uint8 `json:"open_days_before,omitzero"`
	OpenDaysAfter  uint8 `json:"open_days_after,omitzero"`
	// RemovedDeliveries are the deliveries of the receipts that the import replaced.
	RemovedDeliveries []RemovedDelivery `json:"removed_deliveries,omitempty"`
}

// ImportOption is the name and value of an option. Value is empty for an option that takes none.
type ImportOption struct {
	Name  string `json:"name"`
	Value string `json:"value,omitempty"`
}

// ImportTotals counts what an import changed.
type ImportTotals struct {
	ItemsAdded     int `json:"items_added"`
	ItemsChanged   int `json:"items_changed"`
	Counts         int `json:"counts"`
	MovementsAdded int `json:"movements_added"`
	RowsReplaced   int `json:"rows_replaced"`
}

// RemovedDelivery is the quantity of a replaced receipt that had filled an order.
type RemovedDelivery struct {
	ItemID   int64   `json:"item_id"`
	OrderID  int64   `json:"order_id"`
	EntryID  int64   `json:"entry_id"`
	Quantity Decimal `json:"quantity"`
}

// ImportItem is the relation between an import and an item that its file names.
type ImportItem struct {
	ItemID int64
	// IsCreated reports that the import, or an undone one before it, added the item, and HasUses that the file has a use of it.
	IsCreated, HasUses bool
	// Changes is nil unless the import changed a field of an existing item.
	Changes *ItemChanges
}

// ItemChanges holds what is needed to restore an item that an import changed.
type ItemChanges struct {
	Fields []FieldChange `json:"fields"`
	// LeadTimeSetAt is the earlier value of the item's field with that name.
	LeadTimeSetAt int64 `json:"lead_time_set_at,omitzero"`
	// FormerKeys are those of the item's new name and SKU keys that were already former keys.
	FormerKeys []string `json:"former_keys,omitempty"`
}

// FieldChange holds a field's values as Item.FormatField returns them.
type FieldChange struct {
	Field  Field  `json:"field"`
	Before string `json:"before"`
	After  string `json:"after"`
}

// RowBatch holds the identities of some rows of one import, in the importer's encoding.
type RowBatch struct {
	ID       int64
	ImportID int64
	// ItemID is zero for the source rows of an import with recipes, which name products.
	ItemID            int64
	FirstDay, LastDay Date
	Packed            []byte
	// ReplacedBy maps the index of each replaced row to the import that replaced it.
	ReplacedBy map[int]int64
}
