package importer

import (
	"cmp"
	"context"
	"slices"

	"inventory-mcp/app/extended/domain"
	"inventory-mcp/app/extended/i18n"
	"inventory-mcp/app/extended/ledger"
	"inventory-mcp/app/extended/stock"
)

// Summary describes one import in a list.
type Summary struct {
	ID       int64                 `json:"import_id"`
	FileName string                `json:"file"`
	At       domain.LocalDateTime  `json:"imported_at"`
	UndoneAt domain.LocalDateTime  `json:"undone_at,omitzero"`
	Options  []domain.ImportOption `json:"options"`
	domain.ImportTotals
}

func newSummary(record domain.Import) Summary {
	return Summary{ID: record.ID, FileName: record.FileName, At: record.At, UndoneAt: record.UndoneAt, Options: record.Options, ImportTotals: record.Totals}
}

// DescribeChanges returns text such as "3 items added, 12 movements added".
func (s Summary) DescribeChanges() i18n.Message {
	parts := slices.DeleteFunc([]i18n.Message{
		i18n.NewMessage("import.total_items_added", s.ItemsAdded), i18n.NewMessage("import.total_items_changed", s.ItemsChanged),
		i18n.NewMessage("import.total_counts", s.Counts), i18n.NewMessage("import.total_movements", s.MovementsAdded),
		i18n.NewMessage("import.total_replaced", s.RowsReplaced),
	}, func(part i18n.Message) bool { return part.Args[0] == 0 })
	if len(parts) == 0 {
		return i18n.NewMessage("import.total_none")
	}
	return i18n.Join(parts, ", ")
}

// ListImports returns all imports, newest first, including the undone ones.
func (s *Service) ListImports(ctx context.Context) ([]Summary, error) {
	return ledger.Read(ctx, s.ledger, func(tx ledger.ReadTx) ([]Summary, error) {
		records, err := tx.Journal.ListImports()
		if err != nil {
			return nil, err
		}
		return stock.MapAll(records, func(record domain.Import) (Summary, error) { return newSummary(record), nil })
	})
}

// importHistory holds the earlier imports that a file is compared with.
type importHistory struct {
	// records are the imports that are not undone, oldest first.
	records []domain.Import
	byID    map[int64]*domain.Import
	// lastImportID is the highest ID, including undone imports.
	lastImportID int64
	// firstImportedEntryID is the first ID that an import of format 2 can have assigned.
	firstImportedEntryID int64
	// copyIDs and originalIDs map a reinstated entry to its copy, and the reverse.
	copyIDs, originalIDs map[int64]int64
	// dependencies are the imports whose rows the current import matched or replaced.
	dependencies map[int64]bool
}

func loadImportHistory(journal ledger.Journal, nextEntryID int64) (*importHistory, error) {
	records, err := journal.ListImports()
	if err != nil {
		return nil, err
	}
	h := &importHistory{byID: map[int64]*domain.Import{}, firstImportedEntryID: nextEntryID, originalIDs: map[int64]int64{}, dependencies: map[int64]bool{}}
	for index, record := range slices.Backward(records) {
		h.lastImportID, h.firstImportedEntryID = record.ID, min(h.firstImportedEntryID, record.FirstEntryID)
		if record.UndoneAt == 0 {
			h.records, h.byID[record.ID] = append(h.records, record), &records[index]
		}
	}
	h.copyIDs, err = journal.GetReinstatedEntries()
	for originalID, copyID := range h.copyIDs {
		h.originalIDs[copyID] = originalID
	}
	return h, err
}

// followLinks returns the end of the chain of links that starts at id.
func followLinks(links map[int64]int64, id int64) int64 {
	for links[id] != 0 {
		id = links[id]
	}
	return id
}

// getCurrentEntryID returns the latest copy of an entry, or entryID if it was never reinstated.
func (h *importHistory) getCurrentEntryID(entryID int64) int64 {
	return followLinks(h.copyIDs, entryID)
}

// isFormat1Entry reports whether an entry from a file was imported before imports had records.
func (h *importHistory) isFormat1Entry(entryID int64) bool {
	return followLinks(h.originalIDs, entryID) < h.firstImportedEntryID
}

// findByEntry returns the import that added an entry, or nil.
func (h *importHistory) findByEntry(entryID int64) *domain.Import {
	entryID = followLinks(h.originalIDs, entryID)
	index, _ := slices.BinarySearchFunc(h.records, entryID, func(record domain.Import, id int64) int { return cmp.Compare(record.LastEntryID, id) })
	if index == len(h.records) || h.records[index].FirstEntryID > entryID {
		return nil
	}
	return &h.records[index]
}

// addEntryDependency makes the current import depend on the import that added an entry, if there is one.
func (h *importHistory) addEntryDependency(entryID int64) {
	if record := h.findByEntry(entryID); record != nil {
		h.dependencies[record.ID] = true
	}
}

// findLatest returns the newest import with the header signature that satisfies isCandidate, or nil.
func (h *importHistory) findLatest(signature string, isCandidate func(domain.Import) bool) *domain.Import {
	for _, record := range slices.Backward(h.records) {
		if record.Profile.Signature == signature && isCandidate(record) {
			return &record
		}
	}
	return nil
}

// describeImport returns text such as "import 3 (sales.csv)".
func describeImport(record *domain.Import) i18n.Message {
	if record.FileName == "" {
		return i18n.NewMessage("import.label_without_file", record.ID)
	}
	return i18n.NewMessage("import.label", record.ID, record.FileName)
}
