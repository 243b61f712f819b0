package importer

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"inventory-mcp/app/extended/domain"
	"inventory-mcp/app/extended/i18n"
	"inventory-mcp/app/extended/ledger"
)

// importJob is the state of one import within its transaction.
type importJob struct {
	*entryWriter
	Options
	movementState
	sheet   domain.Sheet
	record  domain.Import
	result  Result
	history *importHistory
	catalog *catalogIndex
	// items holds the import's relation to each item that the file names.
	items     map[int64]*domain.ImportItem
	rowErrors domain.RowErrors
	// recipeKey is nil unless the import has recipes.
	recipeKey *recipeKey
}

func newImportJob(tx ledger.WriteTx, sheet domain.Sheet, options Options) (job *importJob, err error) {
	job = &importJob{Options: options, sheet: sheet, result: Result{DryRun: options.DryRun}, items: map[int64]*domain.ImportItem{}}
	if job.entryWriter, err = newEntryWriter(tx, &job.result.StockEffects); err != nil {
		return nil, err
	}
	if job.history, err = loadImportHistory(tx.Journal, job.nextEntryID); err != nil {
		return nil, err
	}
	job.record = domain.Import{FileName: domain.CollapseWhitespace(strings.ToValidUTF8(options.FileName, "?")), At: job.now, FirstEntryID: job.nextEntryID}
	job.record.Options, job.record.Profile, job.record.IsAppended = options.given, sheet.Profile, options.Append
	for _, row := range sheet.Items {
		if row.AsOf != nil {
			job.record.ExportedAt = max(job.record.ExportedAt, row.AsOf.At)
		}
	}
	if job.record.TransformationID, err = tx.Journal.GetLatestTransformationID(); err != nil {
		return nil, err
	}
	job.catalog, err = loadCatalogIndex(tx.Journal, sheet.SecondNames, options.Match)
	return job, err
}

func (j *importJob) applySheet() error {
	if j.recipeKey != nil {
		j.record.RecipeKeyID = j.recipeKey.id
	}
	if err := cmp.Or(j.checkSheetType(), j.checkKindCorrection()); err != nil {
		return err
	}
	// The first call assigns the ID that row batches refer to.
	if err := j.Writer.SaveImport(&j.record); err != nil {
		return err
	}
	if err := j.importItems(); err != nil {
		return err
	}
	if err := j.importMovements(); err != nil {
		return err
	}
	if !j.DryRun {
		j.result.ImportID = j.record.ID
	}
	return j.saveRecord()
}

func (j *importJob) saveRecord() error {
	j.record.LastEntryID, j.record.Totals, j.record.RemovedDeliveries = j.nextEntryID-1, j.result.getTotals(), j.removedDeliveries
	if err := j.Writer.SaveImport(&j.record); err != nil {
		return err
	}
	for _, itemID := range slices.Sorted(maps.Keys(j.items)) {
		if err := j.Writer.AddImportItem(j.record.ID, *j.items[itemID]); err != nil {
			return err
		}
	}
	for earlierID := range j.history.dependencies {
		if err := j.Writer.AddImportDependency(j.record.ID, earlierID); err != nil {
			return err
		}
	}
	if j.record.UsesThrough == 0 {
		return nil
	}
	return j.Writer.UpdateImportedThrough()
}

// trackItem returns the import's relation to item, and creates it on the first call.
func (j *importJob) trackItem(item *domain.Item) *domain.ImportItem {
	if j.items[item.ID] == nil {
		j.items[item.ID] = &domain.ImportItem{ItemID: item.ID}
	}
	return j.items[item.ID]
}

func (j *importJob) addNote(key string, args ...any) {
	j.result.Notes = append(j.result.Notes, i18n.NewMessage(key, args...))
}
