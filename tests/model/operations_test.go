package model

import (
	"fmt"
	"path/filepath"
	"slices"
	"strconv"

	"github.com/stretchr/testify/require"

	"inventory-mcp/app/extended/catalog"
	"inventory-mcp/app/extended/domain"
	"inventory-mcp/app/extended/importer"
	"inventory-mcp/app/extended/ledger"
	"inventory-mcp/app/extended/proposals"
	"inventory-mcp/app/extended/purchasing"
	"inventory-mcp/app/extended/sqlite"
	"inventory-mcp/tests/ledgertest"
)

// The clock stays in the afternoon and typed times in the morning, so
// the reference needs only the order of creation to sort the entries made "now".
const (
	firstHour      = 13
	lastHour       = 22
	secondsPerHour = 3600
	// uncountedItem has no initial count, so its stock is unknown at first. It is never merged.
	uncountedItem = "yeast"
)

var kinds = []domain.Kind{domain.KindReceipt, domain.KindUse, domain.KindWaste, domain.KindAdjustment, domain.KindCount, domain.KindReturn}

// An operation that is listed twice is twice as frequent.
var operations = []struct {
	name  string
	apply func(*simulation)
}{
	{"record", (*simulation).recordNow},
	{"record", (*simulation).recordNow},
	{"record backdated", (*simulation).recordBackdated},
	{"record backdated", (*simulation).recordBackdated},
	{"undo", (*simulation).undoEntry},
	{"import", (*simulation).importMovements},
	{"undo import", (*simulation).undoImport},
	{"order", (*simulation).createOrder},
	{"receive", (*simulation).receiveOrder},
	{"propose", (*simulation).proposeBatch},
	{"approve", (*simulation).approveProposal},
	{"convert", (*simulation).convertUnit},
	{"merge", (*simulation).mergeItems},
	{"backup", (*simulation).saveBackup},
	{"restore", (*simulation).restoreBackup},
	{"clock", (*simulation).changeClock},
	{"clock", (*simulation).changeClock},
	{"restart", (*simulation).restartProcess},
}

func (s *simulation) addItems() {
	for _, name := range []string{"flour", "sugar", "butter", "milk", "salt", "rye", uncountedItem} {
		var quantity *domain.Decimal
		if name != uncountedItem {
			quantity = new(toDecimal(100))
			s.reference.addEntry(referenceEntry{item: name, at: s.getNow(), kind: domain.KindCount, quantity: 100})
		}
		_, err := s.Catalog.AddItem(s.t.Context(), domain.Item{Name: name, Unit: "kg"}, quantity)
		require.NoError(s.t, err)
		s.reference.items = append(s.reference.items, name)
	}
	s.today += 3
}

func (s *simulation) getNow() domain.LocalDateTime {
	return s.today.StartOfDay() + firstHour*secondsPerHour
}

// generateEntry returns a random entry that happens now.
func (s *simulation) generateEntry() referenceEntry {
	entry := referenceEntry{item: pickRandomValue(s.random, s.reference.items), at: s.getNow(), kind: pickRandomValue(s.random, kinds), quantity: 1 + s.random.Int64N(40)}
	if entry.kind == domain.KindAdjustment && s.random.IntN(2) == 0 {
		entry.quantity = -entry.quantity
	}
	return entry
}

// generatePastEntry returns a random entry in the morning of a date after its item's last merge.
func (s *simulation) generatePastEntry() referenceEntry {
	entry := s.generateEntry()
	earliest := max(startDate, s.reference.mergeDates[entry.item]) + 1
	date := earliest + domain.Date(s.random.IntN(int(s.today-earliest)))
	entry.at = date.StartOfDay() + domain.LocalDateTime(1+s.random.IntN(3))*secondsPerHour
	return entry
}

// findEntry returns a random entry that satisfies matches, or nil.
func (s *simulation) findEntry(matches func(referenceEntry) bool) *referenceEntry {
	for _, index := range s.random.Perm(len(s.reference.entries)) {
		if entry := &s.reference.entries[index]; !entry.isVoid && matches(*entry) {
			return entry
		}
	}
	return nil
}

func (s *simulation) recordEntry(entry referenceEntry, when domain.TimeInput) {
	result, err := s.Ledger.RecordMovement(s.t.Context(),
		ledger.MovementRequest{Name: entry.item, Kind: entry.kind, Quantity: toDecimal(entry.quantity), When: when, Force: true})
	require.NoError(s.t, err)
	entry.entryID = result.ID
	s.reference.addEntry(entry)
}

func (s *simulation) recordNow() { s.recordEntry(s.generateEntry(), domain.TimeInput{}) }

func (s *simulation) recordBackdated() {
	entry := s.generatePastEntry()
	when := domain.TimeInput{At: entry.at}
	if s.random.IntN(2) == 0 {
		when = domain.TimeInput{At: entry.at.Date().StartOfDay(), DateOnly: true}
		const noon = 12 * secondsPerHour
		entry.at = when.At + map[domain.Kind]domain.LocalDateTime{
			domain.KindUse: noon, domain.KindWaste: noon, domain.KindReturn: noon, domain.KindCount: 2*noon - 1,
		}[entry.kind]
	}
	s.recordEntry(entry, when)
}

func (s *simulation) undoEntry() {
	if entry := s.findEntry(func(entry referenceEntry) bool { return entry.entryID != 0 }); entry != nil {
		_, err := s.Ledger.UndoEntry(s.t.Context(), entry.entryID, "", true)
		require.NoError(s.t, err)
		entry.isVoid = true
	}
}

func (s *simulation) importMovements() {
	entries, lines := make([]referenceEntry, 1+s.random.IntN(8)), []string{}
	for index := range entries {
		entry := s.generatePastEntry()
		entries[index], lines = entry, append(lines, fmt.Sprintf("%s,%s,%s,%d", entry.at, entry.item, entry.kind, entry.quantity))
	}
	result, err := s.Importer.ImportSheet(s.t.Context(), ledgertest.NewMovementsSheet(lines...), importer.Options{Append: true})
	require.NoError(s.t, err)
	for _, entry := range entries {
		entry.importID = result.ImportID
		s.reference.addEntry(entry)
	}
}

func (s *simulation) undoImport() {
	imported := s.findEntry(func(entry referenceEntry) bool { return entry.importID != 0 })
	if imported == nil {
		return
	}
	_, err := s.Importer.UndoImport(s.t.Context(), imported.importID)
	require.NoError(s.t, err)
	for index, entry := range s.reference.entries {
		if entry.importID == imported.importID {
			s.reference.entries[index].isVoid = true
		}
	}
}

func (s *simulation) createOrder() {
	_, err := s.Purchasing.CreateOrders(s.t.Context(), purchasing.CreateOrderRequest{Name: pickRandomValue(s.random, s.reference.items), Packs: 1 + s.random.IntN(60)})
	require.NoError(s.t, err)
}

func (s *simulation) receiveOrder() {
	orders, err := s.Purchasing.ListOrders(s.t.Context(), 0)
	require.NoError(s.t, err)
	if len(orders) == 0 {
		return
	}
	order := pickRandomValue(s.random, orders)
	result, err := s.Purchasing.ReceiveOrder(s.t.Context(), purchasing.ReceiveOrderRequest{OrderID: order.ID})
	require.NoError(s.t, err)
	s.reference.addEntry(referenceEntry{
		item: order.Name, at: s.getNow(), kind: domain.KindReceipt, quantity: int64(order.Outstanding / domain.One), entryID: result.ID,
	})
}

func (s *simulation) proposeBatch() {
	entries := make([]referenceEntry, 1+s.random.IntN(4))
	request := proposals.BatchRequest{RequestID: strconv.Itoa(len(s.reference.entries))}
	for index := range entries {
		entry := s.generateEntry()
		if entry.kind == domain.KindAdjustment { // A proposal has no adjustments.
			entry.kind, entry.quantity = domain.KindCount, s.random.Int64N(40)
		}
		entries[index] = entry
		request.Lines = append(request.Lines, proposals.LineRequest{Name: entry.item, Kind: entry.kind.String(), Quantity: new(toDecimal(entry.quantity))})
	}
	result, err := s.Proposals.ProposeBatch(s.t.Context(), "desk", request)
	require.NoError(s.t, err)
	for _, entry := range entries {
		entry.proposalID = result.ProposalID
		s.reference.addEntry(entry)
	}
}

func isPending(entry referenceEntry) bool { return entry.proposalID != 0 }

// approveProposal leaves out a random selection of the lines after the first.
func (s *simulation) approveProposal() {
	pending := s.findEntry(isPending)
	if pending == nil {
		return
	}
	proposalID, lineNumber := pending.proposalID, 0
	var leftOutNumbers []int
	for index := range s.reference.entries {
		if entry := &s.reference.entries[index]; entry.proposalID == proposalID {
			entry.proposalID = 0
			if lineNumber++; lineNumber > 1 && s.random.IntN(3) == 0 {
				entry.isVoid, leftOutNumbers = true, append(leftOutNumbers, lineNumber)
			}
		}
	}
	_, err := s.Approval.ApproveProposal(s.t.Context(), proposalID, true, leftOutNumbers...)
	require.NoError(s.t, err)
}

func (s *simulation) convertUnit() {
	name, unit := pickRandomValue(s.random, s.reference.items), "unit "+strconv.Itoa(s.random.Int())[:8]
	_, err := s.Catalog.EditItem(s.t.Context(), catalog.EditItemRequest{
		Name: name, Values: []domain.FieldValue{{Field: domain.FieldUnit, Text: unit}}, Factor: new(domain.NewFactor(2, 1)),
	})
	require.NoError(s.t, err)
	s.reference.scaleItem(name, 2)
}

// mergeItems first approves the pending proposals and then advances the date, so that later entries are dated after the merge.
func (s *simulation) mergeItems() {
	source, target := pickRandomValue(s.random, s.reference.items), pickRandomValue(s.random, s.reference.items)
	if source == target || slices.Contains([]string{source, target}, uncountedItem) || len(s.reference.items) <= 3 {
		return
	}
	for s.findEntry(isPending) != nil {
		s.approveProposal()
	}
	request := catalog.MergeRequest{From: source, Into: target, Factor: new(domain.NewFactor(3, 1))}
	_, err := s.Catalog.MergeItems(s.t.Context(), request)
	require.NoError(s.t, err)
	s.reference.scaleItem(source, 3)
	s.reference.mergeItems(source, target, s.today)
	s.today += 2
}

func (s *simulation) saveBackup() {
	backup := savedBackup{path: filepath.Join(s.t.TempDir(), "backup.db"), reference: s.reference.cloneLedger()}
	require.NoError(s.t, s.store.Backup(s.t.Context(), backup.path))
	s.backups = append(s.backups, backup)
}

// restoreBackup leaves the store open, as a running server does.
func (s *simulation) restoreBackup() {
	if len(s.backups) == 0 {
		return
	}
	backup := pickRandomValue(s.random, s.backups[max(0, len(s.backups)-2):])
	result, err := sqlite.Restore(s.t.Context(), s.path, backup.path, s.getTime())
	require.NoError(s.t, err)
	s.backups, s.reference = append(s.backups, savedBackup{path: result.Backup, reference: s.reference}), backup.reference.cloneLedger()
}

// changeClock moves the clock forward or back within the afternoon, and sometimes to the next day.
func (s *simulation) changeClock() {
	s.hour = firstHour + s.random.IntN(lastHour-firstHour)
	s.today += domain.Date(s.random.IntN(2))
}

func (s *simulation) restartProcess() {
	require.NoError(s.t, s.store.Close())
	s.openStore()
}
