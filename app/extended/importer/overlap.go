package importer

import (
	"maps"
	"slices"

	"inventory-mcp/app/extended/domain"
)

// rowMatcher compares the rows of a file with the rows of earlier imports, and sets the state of both.
type rowMatcher struct {
	signature string
	replace   bool
	// firstTime and lastTime are the range of the file's rows that have a time, on the shop's clock.
	firstTime, lastTime domain.LocalDateTime
	// dependencies receives the IDs of the imports whose rows are matched or replaced.
	dependencies map[int64]bool
	conflicts    conflictList
}

// overlapKey selects the rows of one item that can overlap.
type overlapKey struct {
	day  domain.Date
	kind domain.Kind
}

func getOverlapKey(row *sourceRow) overlapKey { return overlapKey{row.Day, row.Kind} }

func hasNoReference(row *sourceRow) bool { return row.Reference == 0 }

func hasReference(row *sourceRow) bool { return row.Reference != 0 }

func hasNoTime(row *sourceRow) bool { return !row.hasTime() }

// matchRows compares the file's rows of the item with itemName with its earlier rows.
func (m *rowMatcher) matchRows(itemName string, rows, earlier []*sourceRow) {
	if len(earlier) == 0 {
		return
	}
	keys, rowGroups := groupRows(rows, getOverlapKey)
	_, earlierGroups := groupRows(earlier, getOverlapKey)
	for _, key := range keys {
		if rows, earlier := rowGroups[key], earlierGroups[key]; len(earlier) > 0 {
			active := filterRows(earlier, func(row *sourceRow) bool { return row.replacedBy == 0 && row.state == stateUnmatched })
			m.matchByReference(itemName, rows, active)
			m.matchByContent(itemName, rows, filterByState(active, stateUnmatched))
			m.addDependencies(rows, earlier)
		}
	}
}

// matchByReference skips each known group of rows with one reference, or replaces it if its quantities changed.
func (m *rowMatcher) matchByReference(itemName string, rows, earlier []*sourceRow) {
	if !slices.ContainsFunc(rows, hasReference) {
		return
	}
	getReference := func(row *sourceRow) uint64 { return row.Reference }
	references, rowGroups := groupRows(filterRows(rows, hasReference), getReference)
	_, earlierGroups := groupRows(earlier, getReference)
	for _, reference := range references {
		group, earlierGroup := filterByState(rowGroups[reference], stateUnmatched), earlierGroups[reference]
		switch {
		case len(earlierGroup) == 0:
		case isRepeatOfImport(group, earlierGroup, getContentKey):
			pairRows(group, earlierGroup, getContentKey)
			setState(earlierGroup, stateMatched)
		case hasAppendedImports(earlierGroup):
			m.conflicts.addConflict(itemName, rowGroups[reference], earlierGroup, true)
		default:
			setState(earlierGroup, stateReplaced)
		}
	}
}

// matchByContent compares the rows of one day and kind of which either side has no reference.
func (m *rowMatcher) matchByContent(itemName string, allRows, earlier []*sourceRow) {
	rows := filterByState(allRows, stateUnmatched)
	voided := filterRows(allRows, func(row *sourceRow) bool { return row.state == stateVoided })
	if !slices.ContainsFunc(allRows, hasNoReference) {
		earlier = filterRows(earlier, hasNoReference)
	}
	if len(earlier) == 0 || len(rows)+len(voided) == 0 && !m.replace {
		return
	}
	getTime := newTimeTruncator(allRows, earlier)
	getKey := func(row *sourceRow) contentKey {
		key := getContentKey(row)
		key.time = getTime(row.localTime)
		return key
	}
	sameHeaders := filterRows(earlier, m.hasSameHeaders)
	pairRows(rows, sameHeaders, getKey)
	added, unmatched := filterByState(rows, stateUnmatched), filterByState(earlier, stateUnmatched)
	if len(added) > 0 && !slices.ContainsFunc(added, hasNoReference) {
		unmatched = filterRows(unmatched, hasNoReference)
	}
	isCancelled := func(row *sourceRow) bool {
		return m.hasSameHeaders(row) && slices.ContainsFunc(voided, func(other *sourceRow) bool { return getKey(other) == getKey(row) })
	}
	hasCancelled := slices.ContainsFunc(unmatched, isCancelled)
	if len(unmatched) == 0 || !hasCancelled && len(rows) == 0 && len(voided) > 0 {
		return
	}
	isRepeat := !hasCancelled && len(added) == 0 && isRepeatOfImport(rows, sameHeaders, getKey)
	hasTimes := !slices.ContainsFunc(allRows, hasNoTime)
	// The file may have been cut between two rows of its first or last instant, so an
	// earlier row of that instant is in its range only if the file has a substitute.
	isInFileRange := func(row *sourceRow) bool {
		time := getTime(row.localTime)
		return !hasTimes || !row.hasTime() || time > getTime(m.firstTime) && time < getTime(m.lastTime) || isCancelled(row) ||
			(time == getTime(m.firstTime) || time == getTime(m.lastTime)) &&
				slices.ContainsFunc(added, func(other *sourceRow) bool { return getTime(other.localTime) == time })
	}
	inRange := filterRows(unmatched, isInFileRange)
	switch {
	case isRepeat && (!m.replace || hasAppendedImports(earlier)):
	case m.replace && len(inRange) > 0 && hasAppendedImports(earlier):
		m.conflicts.addConflict(itemName, allRows, earlier, true)
	case m.replace:
		setState(inRange, stateReplaced)
	case hasCancelled || !hasTimes || len(inRange) > 0 && len(added) < len(rows) || !m.isContinuation(added, unmatched, getTime):
		m.conflicts.addConflict(itemName, allRows, earlier, false)
	}
}

func (m *rowMatcher) hasSameHeaders(row *sourceRow) bool {
	return row.batchID != 0 && row.origin.Profile.Signature == m.signature
}

// isContinuation reports whether all earlier rows come from the same headers, and have a time before that of every added row.
func (m *rowMatcher) isContinuation(added, earlier []*sourceRow, getTime timeTruncator) bool {
	firstAddedTime := domain.MaxDateTime
	for _, row := range added {
		firstAddedTime = min(firstAddedTime, getTime(row.localTime))
	}
	return !slices.ContainsFunc(earlier, func(row *sourceRow) bool {
		return !m.hasSameHeaders(row) || !row.hasTime() || getTime(row.localTime) >= firstAddedTime
	})
}

// addDependencies records the imports whose rows were matched or replaced. It also records an import that
// had replaced a row which the file may be adding again, because undoing it would reinstate a duplicate.
func (m *rowMatcher) addDependencies(rows, earlier []*sourceRow) {
	var addedReferences map[uint64]bool
	for _, row := range earlier {
		if row.state != stateUnmatched && row.batchID != 0 {
			m.dependencies[row.origin.ID] = true
		}
		if row.replacedBy == 0 {
			continue
		}
		if addedReferences == nil {
			addedReferences = map[uint64]bool{}
			for _, added := range filterByState(rows, stateUnmatched) {
				addedReferences[added.Reference] = true
			}
		}
		if addedReferences[0] || addedReferences[row.Reference] || row.Reference == 0 && len(addedReferences) > 0 {
			m.dependencies[row.replacedBy] = true
		}
	}
}

// contentKey is equal for two rows of one item, day and kind with the same values.
type contentKey struct {
	time                domain.LocalDateTime
	quantity, shortfall domain.Decimal
	period              domain.Period
}

// getContentKey returns the key without a time. It ignores a period's shares, which depend on the calendar.
func getContentKey(row *sourceRow) contentKey {
	if !row.Period.IsZero() {
		return contentKey{quantity: row.Total, period: row.Period}
	}
	return contentKey{quantity: row.Quantity, shortfall: row.Shortfall}
}

// timeTruncator rounds a time down to the precision at which two sets of rows can be compared.
type timeTruncator func(domain.LocalDateTime) domain.LocalDateTime

// newTimeTruncator drops seconds if either side comes from a file without them, such as a spreadsheet saves.
func newTimeTruncator(rows, earlier []*sourceRow) timeTruncator {
	hasNoSeconds := func(row *sourceRow) bool { return row.Flags&flagNoSeconds != 0 }
	if slices.ContainsFunc(rows, hasNoSeconds) || slices.ContainsFunc(earlier, hasNoSeconds) {
		return func(time domain.LocalDateTime) domain.LocalDateTime { return time - time%60 }
	}
	return func(time domain.LocalDateTime) domain.LocalDateTime { return time }
}

// pairRows matches rows with earlier rows of the same key, one to one. Rows with different references never match.
func pairRows(rows, earlier []*sourceRow, getKey func(*sourceRow) contentKey) {
	type pairKey struct {
		contentKey
		hasReference bool
	}
	_, candidates := groupRows(earlier, func(row *sourceRow) pairKey { return pairKey{getKey(row), hasReference(row)} })
	for _, row := range rows {
		key := pairKey{contentKey: getKey(row)}
		if len(candidates[key]) == 0 {
			key.hasReference = true
		}
		if queue := candidates[key]; len(queue) > 0 && (!key.hasReference || row.Reference == 0 || row.Reference == queue[0].Reference) {
			row.state, row.EntryID, queue[0].state, candidates[key] = stateMatched, queue[0].EntryID, stateMatched, queue[1:]
		}
	}
}

// isRepeatOfImport reports whether rows equal the earlier rows of one import, or of all imports up to one.
func isRepeatOfImport(rows, earlier []*sourceRow, getKey func(*sourceRow) contentKey) bool {
	countKeys := func(counts map[contentKey]int, rows []*sourceRow) map[contentKey]int {
		for _, row := range rows {
			counts[getKey(row)]++
		}
		return counts
	}
	expected, cumulative := countKeys(map[contentKey]int{}, rows), map[contentKey]int{}
	origins, groups := groupRows(earlier, func(row *sourceRow) *domain.Import { return row.origin })
	return slices.ContainsFunc(origins, func(origin *domain.Import) bool {
		return maps.Equal(expected, countKeys(cumulative, groups[origin])) || maps.Equal(expected, countKeys(map[contentKey]int{}, groups[origin]))
	})
}

// hasAppendedImports reports whether rows come from several imports, of which a later one was appended.
func hasAppendedImports(rows []*sourceRow) bool {
	return slices.ContainsFunc(rows, func(row *sourceRow) bool { return row.origin != rows[0].origin && row.origin.IsAppended })
}

func setState(rows []*sourceRow, state rowState) {
	for _, row := range rows {
		row.state = state
	}
}
