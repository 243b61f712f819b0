package sheetparse

import (
	"cmp"
	"sort"
	"strconv"
	"strings"

	"inventory-mcp/app/extended/domain"
)

// movementsByID sorts a list by entry ID, and then by row number.
type movementsByID struct{ *domain.MovementList }

func (m movementsByID) Less(i, j int) bool {
	a, b := m.Get(i), m.Get(j)
	return cmp.Or(cmp.Compare(a.ID, b.ID), cmp.Compare(a.Row, b.Row)) < 0
}

// sortMovements puts the movements in entry order, which decides between those with equal timestamps.
// That is the order of their IDs if all have one, and otherwise the file's order from oldest to newest.
func (c *movementCollector) sortMovements() {
	movements := &c.sheet.Movements
	if c.indexes.id != noColumn {
		for _, row := range movements.All() {
			if row.ID == 0 {
				return
			}
		}
		sort.Sort(movementsByID{movements})
		return
	}
	if !c.isNewestFirst() {
		return
	}
	reverseRange(movements, 0, movements.Len())
	// The movements of one row keep their order, with the inflow before the outflow.
	for start, end := 0, 1; start < movements.Len(); end++ {
		if end == movements.Len() || movements.Get(end).Row != movements.Get(start).Row {
			reverseRange(movements, start, end)
			start = end
		}
	}
	c.report.addNote("sheet.newest_first")
}

func reverseRange(movements *domain.MovementList, start, end int) {
	for i, j := start, end-1; i < j; i, j = i+1, j-1 {
		movements.Swap(i, j)
	}
}

// isNewestFirst reports whether the timestamps mostly decrease. It
// compares the rows of each item first, because a file may be grouped by item.
func (c *movementCollector) isNewestFirst() bool {
	previousByItem := make([]domain.LocalDateTime, len(c.items.rows))
	var previous domain.LocalDateTime
	var byItem, overall signCounts
	for _, row := range c.sheet.Movements.All() {
		byItem.addDifference(previousByItem[row.Named], row.At)
		overall.addDifference(previous, row.At)
		previousByItem[row.Named], previous = row.At, row.At
	}
	counts := cmp.Or(byItem, overall)
	return counts.negative > 2*counts.positive
}

// addDifference counts the sign of next - previous, unless previous is zero.
func (s *signCounts) addDifference(previous, next domain.LocalDateTime) {
	if previous != 0 && next > previous {
		s.positive++
	} else if previous != 0 && next < previous {
		s.negative++
	}
}

// parseEntryIDs parses the id and reverses columns, which link an undo to its target in an export.
func (c *movementCollector) parseEntryIDs(row *domain.MovementRow) error {
	var ids [2]int64
	for i, column := range [...]int{c.indexes.id, c.indexes.reverses} {
		if text := c.getCell(column); text != "" {
			var err error
			if ids[i], err = strconv.ParseInt(strings.TrimSuffix(text, ".0"), 10, 64); err != nil || ids[i] < 1 {
				return c.wrapCellError(column, domain.NewInputError("sheet.invalid_entry_id", text))
			}
		}
	}
	if row.ID = ids[0]; (row.Kind == domain.KindUndo) != (ids[1] != 0) {
		return domain.NewInputError("sheet.undo_without_target")
	}
	if row.Kind == domain.KindUndo {
		c.reversedIDs[row.Row] = ids[1]
	}
	return nil
}

// linkUndos sets the Target of each undo to the index of the earlier row whose ID it reverses.
func (c *movementCollector) linkUndos() {
	if len(c.reversedIDs) == 0 {
		return
	}
	const notFound, alreadyUndone, notUnique = -1, -2, -3
	errorKeys := map[int]string{notFound: "sheet.undo_target_missing", alreadyUndone: "sheet.undo_target_undone", notUnique: "sheet.undo_target_repeated"}
	indexesByID := map[int64]int{}
	for _, id := range c.reversedIDs {
		indexesByID[id] = notFound
	}
	for index, row := range c.sheet.Movements.All() {
		if id := c.reversedIDs[row.Row]; id != 0 && indexesByID[id] < 0 {
			c.rowErrors.Add(int(row.Row), domain.NewInputError(errorKeys[indexesByID[id]], id))
		} else if id != 0 {
			row.Target, indexesByID[id] = int32(indexesByID[id]), alreadyUndone //nolint:gosec // A file has fewer rows than bytes.
			c.sheet.Movements.Set(index, row)
		}
		if state, isTarget := indexesByID[row.ID]; isTarget && state == notFound {
			indexesByID[row.ID] = index
		} else if isTarget {
			indexesByID[row.ID] = notUnique
		}
	}
}
