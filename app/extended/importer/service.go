// Package importer applies a file to the ledger, records each import, and undoes one.
//
// A movements file passes through four stages: its names are matched with items, its rows
// are matched with the rows of earlier imports, the new rows become entries, and their
// identities are stored for the next import. docs/import-rules.md describes the rules.
package importer

import (
	"context"
	"io"

	"inventory-mcp/app/extended/domain"
	"inventory-mcp/app/extended/i18n"
	"inventory-mcp/app/extended/ledger"
	"inventory-mcp/app/extended/sheetparse"
)

// Service imports files into one ledger. It is safe for concurrent use.
type Service struct {
	ledger *ledger.Service
	// ledgerPath is the prefix of the paths of the saved recipes and of their key.
	ledgerPath string
}

// NewService returns a service for the ledger file at ledgerPath, which ledgerService has open.
func NewService(ledgerService *ledger.Service, ledgerPath string) *Service {
	return &Service{ledger: ledgerService, ledgerPath: ledgerPath}
}

// Request is a file with its options as a person typed them, on a command line or in a form.
type Request struct {
	// Path is the file to read, unless Stream is set.
	Path   string
	Stream io.Reader
	// FileName is the name that the import's record gets.
	FileName string
	sheetparse.Flags
	// Date, Dates and Match are the text forms of Options.CountTime, Options.Dates and Options.Match.
	Date, Dates, Match string
	// RecipesPath is the recipes file to apply, or empty.
	RecipesPath             string
	Append, Replace, DryRun bool
	// ReadProgress and WriteProgress, if not nil, receive the progress of each phase.
	ReadProgress, WriteProgress func(done, total int64)
}

// FileResult is how a file was parsed, and what it changed.
type FileResult struct {
	Reading sheetparse.ParseReport `json:"reading"`
	Result
}

// ImportFile parses and imports a file in one transaction, with the options remembered for its
// headers. After an error, the result's Reading holds what was parsed by then.
func (s *Service) ImportFile(ctx context.Context, request Request) (result FileResult, err error) {
	parseOptions, options, err := request.parseOptions()
	if err != nil {
		return result, &domain.Error{Code: CodeInvalidOption, Message: i18n.NewValueMessage(err)}
	}
	if request.RecipesPath != "" {
		if options.Recipes, err = readRecipes(request.RecipesPath, parseOptions); err != nil {
			return result, err
		}
	}
	if parseOptions.Profiles, err = s.listProfiles(ctx); err != nil {
		return result, err
	}
	var sheet domain.Sheet
	if request.Stream != nil {
		sheet, result.Reading, err = sheetparse.ReadStream(request.Stream, parseOptions)
	} else {
		sheet, result.Reading, err = sheetparse.ReadFile(request.Path, parseOptions)
	}
	if err != nil {
		return result, err
	}
	if err := options.validateFor(result.Reading.As); err != nil {
		return result, err
	}
	result.Result, err = s.ImportSheet(ctx, sheet, options)
	return result, err
}

// ImportSheet imports a parsed file in one transaction. It does not modify sheet.
func (s *Service) ImportSheet(ctx context.Context, sheet domain.Sheet, options Options) (Result, error) {
	run := ledger.Write[Result]
	if options.DryRun {
		run = ledger.DryRun[Result]
	}
	return run(ctx, s.ledger, func(tx ledger.WriteTx) (Result, error) {
		job, err := newImportJob(tx, sheet, options)
		if err != nil {
			return Result{}, err
		}
		if options.Recipes != nil {
			if job.recipeKey, err = loadRecipeKey(s.ledgerPath + recipeKeySuffix); err != nil {
				return Result{}, err
			}
		}
		if err := job.applySheet(); err != nil {
			return Result{}, err
		}
		if key := job.recipeKey; key != nil && key.unsavedPath != "" && !options.DryRun {
			err = writePrivateFile(key.unsavedPath, key.secret)
		}
		return job.result, err
	})
}

// listProfiles returns the parse options of the imports that are not undone, newest first.
func (s *Service) listProfiles(ctx context.Context) ([]domain.ImportProfile, error) {
	return ledger.Read(ctx, s.ledger, func(tx ledger.ReadTx) (profiles []domain.ImportProfile, err error) {
		records, err := tx.Journal.ListImports()
		isListed := map[string]bool{}
		for _, record := range records {
			if signature := record.Profile.Signature; record.UndoneAt == 0 && !isListed[signature] {
				isListed[signature], profiles = true, append(profiles, record.Profile)
			}
		}
		return profiles, err
	})
}
