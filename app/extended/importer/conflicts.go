package importer

import (
	"slices"

	"inventory-mcp/app/extended/domain"
	"inventory-mcp/app/extended/i18n"
)

// conflictList collects the overlaps that the importer cannot resolve.
type conflictList struct {
	count    int
	examples []i18n.Message
	// appendedImports are the imports in the overlaps that cannot be replaced, because several were appended.
	appendedImports []*domain.Import
}

// addConflict records that the file's rows of one item, day and kind conflict with earlier.
func (l *conflictList) addConflict(itemName string, rows, earlier []*sourceRow, isAppended bool) {
	const maxExamples = 5
	origins, _ := groupRows(earlier, func(row *sourceRow) *domain.Import { return row.origin })
	for _, origin := range origins {
		if isAppended && origin.ID != 0 && !slices.Contains(l.appendedImports, origin) {
			l.appendedImports = append(l.appendedImports, origin)
		}
	}
	if l.count++; l.count <= maxExamples {
		l.examples = append(l.examples, i18n.NewMessage("import.overlap_example",
			rows[0].number, itemName, rows[0].Day, describeKind(rows[0].Kind),
			sumQuantities(rows), sumQuantities(earlier), describeImports(origins)))
	}
}

func describeKind(kind domain.Kind) i18n.Message {
	return i18n.NewMessage("import.kind_" + kind.String())
}

func sumQuantities(rows []*sourceRow) (total domain.Decimal) {
	for _, row := range rows {
		if row.state != stateVoided {
			total += row.Quantity
		}
	}
	return total
}

func describeImports(records []*domain.Import) i18n.Message {
	var labels []i18n.Message
	for _, record := range records {
		if record.ID != 0 {
			labels = append(labels, describeImport(record))
		}
	}
	return i18n.JoinWithAnd(labels)
}

// getError returns the refusal, or nil if there is no conflict. repeatedCount is the number of rows that the ledger has.
func (l *conflictList) getError(repeatedCount int) error {
	if l.count == 0 {
		return nil
	}
	examples := slices.Clone(l.examples)
	if unlistedCount := l.count - len(examples); unlistedCount > 0 {
		examples = append(examples, i18n.NewMessage("import.overlap_more", unlistedCount))
	}
	if len(l.appendedImports) > 0 {
		return domain.NewError("overlaps_appended_imports", "import.overlap_appended", describeImports(l.appendedImports), i18n.Join(examples, "\n"))
	}
	advice := i18n.NewMessage("import.overlap_advice", choiceReplace, choiceAppend)
	if repeatedCount > 0 {
		advice = i18n.JoinSentences(advice, i18n.NewMessage("import.overlap_append_warning", repeatedCount))
	}
	return domain.NewError("overlaps_earlier_import", "import.overlap", i18n.Join(examples, "\n"), advice).WithChoices(choiceReplace, choiceAppend)
}
