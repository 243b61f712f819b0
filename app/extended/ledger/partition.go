package ledger

import (
	"cmp"
	"slices"

	"inventory-mcp/app/extended/domain"
	"inventory-mcp/app/extended/stock"
)

// Each partition costs a scan of the whole journal, and holds its own entries in memory.
const (
	entriesPerPartition = 200_000
	maxPartitionCount   = 16
)

// PartitionReader reads the journal sequentially, which for all items is several times faster than one item at a time.
type PartitionReader interface {
	// GetLastEntryID returns the largest ID of an entry, or 0.
	GetLastEntryID() (int64, error)
	// ScanPartition visits, by ascending ID and without notes, the entries whose
	// original item's ID modulo partitionCount equals partition.
	ScanPartition(partition, partitionCount int64, visit func(domain.Entry) error) error
}

// itemPartition is the items whose ID modulo count equals index.
type itemPartition struct {
	index, count int64
	itemIDs      []int64
}

// partitionItems returns all items, and their partitions.
func partitionItems(journal Journal) ([]domain.Item, []itemPartition, error) {
	lastEntryID, err := journal.GetLastEntryID()
	if err != nil {
		return nil, nil, err
	}
	count := min(lastEntryID/entriesPerPartition+1, maxPartitionCount)
	partitions := make([]itemPartition, count)
	items, err := journal.ListItems()
	for _, item := range items {
		index := item.ID % count
		partitions[index] = itemPartition{index: index, count: count, itemIDs: append(partitions[index].itemIDs, item.ID)}
	}
	return items, slices.DeleteFunc(partitions, func(partition itemPartition) bool { return partition.count == 0 }), err
}

// replayItems calls visit with the daily balances of each item, recomputed from its first entry.
func (p itemPartition) replayItems(journal Journal, visit func(*Projection) error) error {
	preloaded := preloadedJournal{Journal: journal, movements: map[int64][]domain.Movement{}}
	err := journal.ScanPartition(p.index, p.count, func(entry domain.Entry) error {
		preloaded.movements[entry.ItemID] = append(preloaded.movements[entry.ItemID], entry.Movement)
		return nil
	})
	if err != nil {
		return err
	}
	// The calendar is empty, since the real one depends on derived data.
	transaction := ReadTx{View: &stock.View{Reader: journal, Calendar: &stock.BusinessCalendar{}}, Journal: preloaded}
	for _, itemID := range p.itemIDs {
		projection, err := transaction.ProjectBalances(itemID, 1, nil)
		if err == nil {
			err = visit(projection)
		}
		if err != nil {
			return err
		}
		delete(preloaded.movements, itemID)
	}
	return nil
}

// preloadedJournal serves the movements of one partition from memory.
type preloadedJournal struct {
	Journal
	movements map[int64][]domain.Movement
}

// ScanItemMovements supports only a replay of the item's whole journal: it ignores the range, and reports no source.
func (j preloadedJournal) ScanItemMovements(itemID int64, from, through domain.LocalDateTime, visit func(domain.Movement, domain.Source) error) error {
	// The entries of a merged item can be in any partition.
	if mergedIDs, err := j.ListMergedItemIDs(itemID); err != nil || len(mergedIDs) > 0 {
		return cmp.Or(err, j.Journal.ScanItemMovements(itemID, from, through, visit))
	}
	movements := j.movements[itemID]
	slices.SortFunc(movements, func(a, b domain.Movement) int { return cmp.Or(cmp.Compare(a.At, b.At), cmp.Compare(a.ID, b.ID)) })
	for _, movement := range movements {
		if err := visit(movement, 0); err != nil {
			return err
		}
	}
	return nil
}
