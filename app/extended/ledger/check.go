package ledger

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"
	"sync"

	"inventory-mcp/app/extended/domain"
	"inventory-mcp/app/extended/i18n"
	"inventory-mcp/app/extended/stock"
)

// CodeDamaged is the code of the error for a corrupt ledger.
const CodeDamaged = "ledger_damaged"

// CheckResult is the result of CheckLedger.
type CheckResult struct {
	OK    bool `json:"ok"`
	Items int  `json:"items"`
	// Rebuilt lists the derived data that differed from the journal.
	Rebuilt []i18n.Message `json:"rebuilt"`
}

// CheckLedger recomputes all data that is derived from the journal, and rebuilds it if the stored data differs.
// A corrupt file is an error.
func (s *Service) CheckLedger(ctx context.Context) (CheckResult, error) {
	return s.CheckLedgerWithProgress(ctx, func(_, _ int64) {})
}

// CheckLedgerWithProgress is CheckLedger, and calls reportProgress, never concurrently, after each step.
func (s *Service) CheckLedgerWithProgress(ctx context.Context, reportProgress func(done, total int64)) (result CheckResult, err error) {
	err = s.store.ReadJournal(ctx, func(journal Journal) (err error) {
		result, err = compareDerivedData(journal, reportProgress)
		return err
	})
	if err != nil || result.OK {
		return result, err
	}
	return result, s.store.Write(ctx, RebuildDerivedData)
}

// VerifyIntegrity returns an error with CodeDamaged if the file of journal is corrupt.
func VerifyIntegrity(journal Journal) error {
	faults, err := journal.CheckIntegrity()
	if err == nil && len(faults) > 0 {
		return domain.NewError(CodeDamaged, "storage.integrity_faults", strings.Join(faults, "\n"))
	}
	return err
}

// derivedDataCheck accumulates the results of concurrent replays.
type derivedDataCheck struct {
	reportProgress func(done, total int64)
	itemCount      int64

	mutex        sync.Mutex
	isConsistent map[int64]bool
	useCounts    map[domain.Date]int64
}

// compareBalances compares projection with the item's stored days. Days that cannot be decoded count as different.
func (c *derivedDataCheck) compareBalances(journal Journal, projection *Projection) {
	stored, err := journal.ListDailyBalances(projection.itemID, 0, domain.LastDate)
	isEqual := err == nil && slices.Equal(stored, projection.Days)
	c.mutex.Lock()
	defer c.mutex.Unlock()
	c.isConsistent[projection.itemID] = isEqual
	for _, day := range projection.Days {
		if day.HasUse {
			c.useCounts[day.Date]++
		}
	}
	c.reportProgress(int64(len(c.isConsistent)), c.itemCount)
}

func compareDerivedData(journal Journal, reportProgress func(done, total int64)) (CheckResult, error) {
	items, partitions, err := partitionItems(journal)
	if err != nil {
		return CheckResult{}, cmp.Or(VerifyIntegrity(journal), err)
	}
	check := &derivedDataCheck{
		reportProgress: reportProgress, itemCount: int64(len(items)), isConsistent: map[int64]bool{}, useCounts: map[domain.Date]int64{},
	}
	// The error of the first task has priority.
	tasks := []func(Journal) error{VerifyIntegrity}
	for _, partition := range partitions {
		tasks = append(tasks, func(journal Journal) error {
			return partition.replayItems(journal, func(projection *Projection) error {
				check.compareBalances(journal, projection)
				return nil
			})
		})
	}
	_, err = stock.MapParallel(&stock.View{Reader: journal}, tasks, func(view *stock.View, runTask func(Journal) error) (struct{}, error) {
		return struct{}{}, runTask(view.Reader.(Journal))
	})
	if err != nil {
		return CheckResult{}, err
	}
	differences := []i18n.Message{}
	for _, item := range items {
		if !check.isConsistent[item.ID] {
			differences = append(differences, i18n.NewMessage("storage.rebuilt_balances", item.Name))
		}
	}
	if stored, err := journal.GetUseCounts(); err != nil || !maps.Equal(stored, check.useCounts) {
		differences = append(differences, i18n.NewMessage("storage.rebuilt_use_dates"))
	}
	orders, err := journal.ListInconsistentOrders()
	for _, order := range orders {
		differences = append(differences, i18n.NewMessage("storage.rebuilt_order_status", order.ID))
	}
	return CheckResult{OK: len(differences) == 0, Items: len(items), Rebuilt: differences}, err
}

// RebuildDerivedData recomputes the daily balances, the use dates and the order statuses from the journal.
func RebuildDerivedData(writer Writer) error {
	if err := writer.DeleteDailyBalances(); err != nil {
		return err
	}
	_, partitions, err := partitionItems(writer)
	if err != nil {
		return err
	}
	for _, partition := range partitions {
		err := partition.replayItems(writer, func(projection *Projection) error {
			return writer.ReplaceDailyBalances(projection.itemID, projection.from, projection.Days)
		})
		if err != nil {
			return err
		}
	}
	orders, err := writer.ListInconsistentOrders()
	for _, order := range orders {
		if err := writer.SaveOrder(&order); err != nil {
			return err
		}
	}
	return err
}
