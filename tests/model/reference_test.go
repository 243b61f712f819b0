package model

import (
	"cmp"
	"maps"
	"slices"

	"inventory-mcp/app/extended/domain"
)

// referenceEntry is an entry of the reference ledger. Quantities are whole numbers in the item's current unit.
type referenceEntry struct {
	item     string
	at       domain.LocalDateTime
	sequence int
	kind     domain.Kind
	quantity int64
	// entryID is 0 where the real ledger does not report it. proposalID is set until the entry is approved.
	entryID, proposalID, importID int64
	isVoid                        bool
}

// referenceLedger is a naive ledger, which recomputes each balance from all entries and shares no logic with the real one.
type referenceLedger struct {
	// items are the names of the items that have not been merged into another.
	items   []string
	entries []referenceEntry
	// parts maps a merged item to the keys under which its two earlier histories are kept, and mergeDates to the date of the merge.
	parts      map[string][]string
	mergeDates map[string]domain.Date
}

func (r *referenceLedger) cloneLedger() *referenceLedger {
	return &referenceLedger{items: slices.Clone(r.items), entries: slices.Clone(r.entries), parts: maps.Clone(r.parts), mergeDates: maps.Clone(r.mergeDates)}
}

func (r *referenceLedger) addEntry(entry referenceEntry) {
	entry.sequence = len(r.entries)
	r.entries = append(r.entries, entry)
}

// getBalance returns the stock of item at the close of date, and whether it is known.
func (r *referenceLedger) getBalance(item string, date domain.Date) (stock int64, isKnown bool) {
	for _, part := range r.parts[item] {
		partStock, _ := r.getBalance(part, date)
		stock, isKnown = stock+partStock, true
	}
	entries := slices.DeleteFunc(slices.Clone(r.entries), func(entry referenceEntry) bool {
		return entry.item != item || entry.isVoid || entry.proposalID != 0 || entry.at.Date() > date
	})
	slices.SortFunc(entries, func(a, b referenceEntry) int { return cmp.Or(cmp.Compare(a.at, b.at), a.sequence-b.sequence) })
	for index, entry := range entries {
		isKnown = isKnown || index == 0 && (entry.kind == domain.KindReceipt || entry.kind == domain.KindAdjustment)
		switch entry.kind {
		case domain.KindCount:
			stock, isKnown = entry.quantity, true
		case domain.KindUse, domain.KindWaste:
			stock -= entry.quantity
		default:
			stock += entry.quantity
		}
	}
	if !isKnown {
		return 0, false
	}
	return stock, true
}

// scaleItem multiplies every quantity of item by factor.
func (r *referenceLedger) scaleItem(item string, factor int64) {
	for _, part := range r.parts[item] {
		r.scaleItem(part, factor)
	}
	for index := range r.entries {
		if r.entries[index].item == item {
			r.entries[index].quantity *= factor
		}
	}
}

// mergeItems keeps the histories of source and target as the two parts of target.
func (r *referenceLedger) mergeItems(source, target string, date domain.Date) {
	targetPart := target + " before " + source
	for index := range r.entries {
		if r.entries[index].item == target {
			r.entries[index].item = targetPart
		}
	}
	r.parts[targetPart], r.parts[target], r.mergeDates[target] = r.parts[target], []string{source, targetPart}, date
	r.items = slices.DeleteFunc(r.items, func(item string) bool { return item == source })
}
