package importer

import (
	"inventory-mcp/app/extended/domain"
	"inventory-mcp/app/extended/i18n"
	"inventory-mcp/app/extended/ledger"
)

// pendingEntry is an entry that has its ID and is not yet stored.
type pendingEntry struct {
	domain.Entry
	item *domain.Item
	// row is the row number in the file, or zero.
	row int
	// target is the entry that an undo voids.
	target *domain.Movement
}

// entryWriter stores entries in bulk, with their daily balances and their effect on orders.
type entryWriter struct {
	ledger.WriteTx
	effects                   *StockEffects
	firstEntryID, nextEntryID int64
	now                       domain.LocalDateTime
	// stockChangeIndexes maps an item's ID to its index in effects.Stock, which may be past the listed ones.
	stockChangeIndexes map[int64]int
	removedDeliveries  []domain.RemovedDelivery
	// isUndo disables the allocation of receipts and the report of absorbed rows.
	isUndo bool
	// unreportedItemIDs are the items that effects omits.
	unreportedItemIDs map[int64]bool
}

func newEntryWriter(tx ledger.WriteTx, effects *StockEffects) (*entryWriter, error) {
	nextEntryID, err := tx.Writer.GetNextEntryID()
	if err != nil {
		return nil, err
	}
	writer := &entryWriter{WriteTx: tx, effects: effects, firstEntryID: nextEntryID, nextEntryID: nextEntryID, stockChangeIndexes: map[int64]int{}}
	writer.now, err = tx.GetWriteTime()
	return writer, err
}

func (w *entryWriter) allocateEntryID() int64 {
	w.nextEntryID++
	return w.nextEntryID - 1
}

// newUndoEntry returns the entry that voids target, with the next ID.
func (w *entryWriter) newUndoEntry(item *domain.Item, target domain.Entry) pendingEntry {
	undo := pendingEntry{
		item: item, target: &target.Movement, Source: domain.SourceMovementsFile,
		ID: w.allocateEntryID(), At: max(w.now, target.At), Kind: domain.KindUndo, Quantity: target.Quantity, Reverses: target.ID,
	}
	return undo
}

// itemEntries are the pending entries of one item.
type itemEntries struct {
	entries  []*pendingEntry
	receipts []domain.Movement
}

// writeEntries stores entries, which are in ID order. It calls onProjected, if not nil, with each item's first entry.
func (w *entryWriter) writeEntries(entries []pendingEntry, onProjected func(pendingEntry, *ledger.Projection)) error {
	var groups []*itemEntries
	var voidedReceiptIDs []int64
	groupsByItem, isVoided := map[*domain.Item]*itemEntries{}, map[int64]bool{}
	for index := range entries {
		entry := &entries[index]
		entry.ItemID, entry.EnteredAt = entry.item.ID, w.now
		group := groupsByItem[entry.item]
		if group == nil {
			group = &itemEntries{}
			groups, groupsByItem[entry.item] = append(groups, group), group
		}
		group.entries = append(group.entries, entry)
		if entry.target != nil && entry.target.Kind == domain.KindReceipt {
			voidedReceiptIDs, isVoided[entry.Reverses] = append(voidedReceiptIDs, entry.Reverses), true
		}
	}
	for _, group := range groups {
		projection, err := w.projectItem(group, isVoided)
		if err != nil {
			return err
		}
		if onProjected != nil {
			onProjected(*group.entries[0], projection)
		}
	}
	err := w.Writer.AddEntries(func(yield func(domain.Entry) bool) {
		for index := range entries {
			if !yield(entries[index].Entry) {
				return
			}
		}
	})
	if err == nil {
		err = w.removeDeliveries(voidedReceiptIDs, isVoided)
	}
	for index := 0; index < len(groups) && err == nil && !w.isUndo; index++ {
		err = w.fillOrders(groups[index])
	}
	return err
}

// projectItem stores and reports the daily balances that an item has with its pending entries.
func (w *entryWriter) projectItem(group *itemEntries, isVoided map[int64]bool) (*ledger.Projection, error) {
	first, from := group.entries[0], domain.LastDate
	movements := make([]domain.Movement, len(group.entries))
	for index, entry := range group.entries {
		movements[index], from = entry.Movement, min(from, entry.At.Date())
		if entry.target != nil {
			from = min(from, entry.target.At.Date())
		} else if entry.Kind == domain.KindReceipt && !isVoided[entry.ID] {
			group.receipts = append(group.receipts, entry.Movement)
		}
	}
	if err := w.reportAbsorbedRows(group.entries, from); err != nil {
		return nil, err
	}
	projection, err := w.ProjectBalances(first.item.ID, from, movements)
	if code := domain.GetCode(err); code != "" {
		return nil, domain.NewError(code, "import.item_error", first.item.Name, err)
	} else if err != nil {
		return nil, err
	}
	if !w.unreportedItemIDs[first.item.ID] {
		w.reportStockChange(first.item, projection)
		w.reportNegativeStock(first, projection)
	}
	return projection, w.SaveProjection(projection)
}

// reportAbsorbedRows lists the entries that precede the latest count that their item had before the import.
func (w *entryWriter) reportAbsorbedRows(entries []*pendingEntry, from domain.Date) error {
	item := entries[0].item
	balance, err := w.GetLastDailyBalance(item.ID, domain.LastDate)
	if err != nil || balance.CountedOn < from || w.isUndo {
		return err
	}
	isVoided := map[int64]bool{}
	for _, entry := range entries {
		isVoided[entry.Reverses] = true
	}
	var count domain.Movement
	err = w.Journal.ScanItemMovements(item.ID, balance.CountedOn.StartOfDay(), balance.CountedOn.EndOfDay(), func(movement domain.Movement, _ domain.Source) error {
		if movement.Kind == domain.KindCount && movement.IsEffective() && movement.ID < w.firstEntryID && !isVoided[movement.ID] {
			count = movement
		}
		return nil
	})
	detail := i18n.NewMessage("import.absorbed_by", count.Quantity.WithUnit(item.Unit), count.At.Date(), count.ID)
	for _, entry := range entries {
		if entry.At < count.At && entry.Kind != domain.KindUndo && entry.Kind != domain.KindCount {
			w.effects.Absorbed.addRow(entry.row, item.Name, detail)
		}
	}
	return err
}

func (w *entryWriter) reportStockChange(item *domain.Item, projection *ledger.Projection) {
	changes := &w.effects.Stock
	// The copies let the projection's days be freed.
	before, after := projection.Before, projection.After
	if index, isListed := w.stockChangeIndexes[item.ID]; isListed {
		if index < MaxListedRows {
			changes.First[index].After = after.Quantity()
		}
	} else if before.Known != after.Known || after.Known && before.Stock != after.Stock {
		w.stockChangeIndexes[item.ID] = changes.Count
		if changes.Count++; changes.Count <= MaxListedRows {
			changes.First = append(changes.First, ItemStockChange{domain.NewItemLabel(*item), ledger.StockChange{Before: before.Quantity(), After: after.Quantity()}})
		}
	}
}

func (w *entryWriter) reportNegativeStock(entry *pendingEntry, projection *ledger.Projection) {
	var lowest ledger.DatedBalance
	for index := range projection.Days {
		if day := &projection.Days[index]; day.Known && day.Stock < lowest.Stock {
			lowest = ledger.DatedBalance{Date: day.Date, Stock: day.Stock}
		}
	}
	switch item := entry.item; {
	case projection.After.Known && projection.After.Stock < 0:
		w.effects.Negative.addRow(entry.row, item.Name, i18n.NewMessage("import.negative_now", projection.After.Stock.WithUnit(item.Unit)))
	case lowest.Stock < 0:
		w.effects.Negative.addRow(entry.row, item.Name, i18n.NewMessage("import.negative_on", lowest.Stock.WithUnit(item.Unit), lowest.Date))
	}
}

// removeDeliveries takes voided receipts out of the orders that they filled, and records their deliveries for an undo.
func (w *entryWriter) removeDeliveries(receiptIDs []int64, isVoided map[int64]bool) error {
	if len(receiptIDs) == 0 {
		return nil
	}
	orders, err := w.Journal.ListOrdersFilledBy(receiptIDs...)
	if err != nil {
		return err
	}
	for _, order := range orders {
		for _, delivery := range order.Deliveries {
			if isVoided[delivery.EntryID] {
				w.removedDeliveries = append(w.removedDeliveries, domain.RemovedDelivery{
					ItemID: order.ItemID, OrderID: order.ID, EntryID: delivery.EntryID, Quantity: delivery.Quantity,
				})
			}
		}
	}
	return w.ReverseReceipts(receiptIDs)
}

func (w *entryWriter) fillOrders(group *itemEntries) error {
	item := group.entries[0].item
	allocations, err := w.AllocateReceipts(*item, group.receipts)
	if len(allocations) == 0 {
		return err
	}
	rowNumbers := map[int64]int{}
	for _, entry := range group.entries {
		rowNumbers[entry.ID] = entry.row
	}
	for _, allocation := range allocations {
		detail := i18n.NewMessage("import.order_filled", allocation.OrderID, allocation.Received, allocation.Ordered.WithUnit(item.Unit))
		w.effects.Filled.addRow(rowNumbers[allocation.EntryID], item.Name, detail)
	}
	return err
}
