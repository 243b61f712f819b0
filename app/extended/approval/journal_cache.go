package approval

import (
	"cmp"
	"slices"

	"inventory-mcp/app/extended/domain"
	"inventory-mcp/app/extended/ledger"
)

// maxCachedMovements bounds the memory of a cachingJournal to about 50 MB.
const maxCachedMovements = 500_000

// cachingJournal reads each entry from storage once, although every line of
// every proposal replays its item's entries. It is valid until the next write.
type cachingJournal struct {
	ledger.Journal
	byItem        map[int64]cachedMovements
	movementCount int
}

// cachedMovements are all of an item's entries from a time on, in the journal's order.
type cachedMovements struct {
	from    domain.LocalDateTime
	entries []sourcedMovement
}

type sourcedMovement struct {
	domain.Movement
	source domain.Source
}

func (j *cachingJournal) ScanItemMovements(itemID int64, from, through domain.LocalDateTime, visit func(domain.Movement, domain.Source) error) error {
	if j.byItem == nil || j.movementCount > maxCachedMovements {
		j.byItem, j.movementCount = map[int64]cachedMovements{}, 0
	}
	cached, found := j.byItem[itemID]
	if !found {
		cached.from = domain.MaxDateTime
	}
	if from < cached.from {
		var earlier []sourcedMovement
		err := j.Journal.ScanItemMovements(itemID, from, cached.from-1, func(movement domain.Movement, source domain.Source) error {
			earlier = append(earlier, sourcedMovement{movement, source})
			return nil
		})
		if err != nil {
			return err
		}
		j.movementCount += len(earlier)
		cached = cachedMovements{from: from, entries: append(earlier, cached.entries...)}
		j.byItem[itemID] = cached
	}
	start, _ := slices.BinarySearchFunc(cached.entries, from, func(entry sourcedMovement, at domain.LocalDateTime) int { return cmp.Compare(entry.At, at) })
	for i := start; i < len(cached.entries) && cached.entries[i].At <= through; i++ {
		if err := visit(cached.entries[i].Movement, cached.entries[i].source); err != nil {
			return err
		}
	}
	return nil
}
