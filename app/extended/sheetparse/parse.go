// Package sheetparse converts the table in a user's file to a domain.Sheet. It refuses an
// ambiguous file with the options that resolve the ambiguity. It does not access the ledger.
package sheetparse

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"slices"

	"inventory-mcp/app/extended/cellparse"
	"inventory-mcp/app/extended/domain"
	"inventory-mcp/app/extended/tabular"
)

// MaxSize is the limit on a file's size in bytes, also after decompression.
const MaxSize = tabular.MaxSize

// codeBadEncoding is the code of the error for text that is not valid in its encoding.
const codeBadEncoding = "bad_encoding"

// Read parses a CSV, TSV, XLSX, JSON or SQLite file. The report is valid even if there is an error.
func Read(data io.ReaderAt, size int64, options Options) (domain.Sheet, ParseReport, error) {
	return parseSource(tabular.Source{Data: data, Size: size}, options)
}

// ReadFile parses the file or the named pipe at path.
func ReadFile(path string, options Options) (domain.Sheet, ParseReport, error) {
	file, err := os.Open(path)
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		return domain.Sheet{}, ParseReport{}, domain.NewInputError("sheet.cannot_open", path, pathErr.Err)
	} else if err != nil {
		return domain.Sheet{}, ParseReport{}, err
	}
	defer file.Close()
	switch info, err := file.Stat(); {
	case err != nil:
		return domain.Sheet{}, ParseReport{}, err
	case info.IsDir():
		return domain.Sheet{}, ParseReport{}, domain.NewInputError("sheet.is_directory", path)
	case info.Mode().IsRegular():
		return parseSource(tabular.Source{Data: file, Size: info.Size(), Path: path}, options)
	}
	return ReadStream(file, options)
}

// ReadStream copies stream to a temporary file and parses that, because parsing may take several passes.
func ReadStream(stream io.Reader, options Options) (domain.Sheet, ParseReport, error) {
	tempFile, err := os.CreateTemp("", "inventory-import-")
	if err != nil {
		return domain.Sheet{}, ParseReport{}, err
	}
	defer os.Remove(tempFile.Name())
	defer tempFile.Close()
	size, err := io.Copy(tempFile, io.LimitReader(stream, MaxSize+1))
	if err != nil {
		return domain.Sheet{}, ParseReport{}, err
	}
	return Read(tempFile, size, options)
}

// parseSource parses source in options.Encoding. If that is empty and the text is not UTF-8,
// it tries the encodings of options.Profiles, and accepts one whose profile matches the decoded headers.
func parseSource(source tabular.Source, options Options) (domain.Sheet, ParseReport, error) {
	source.Encoding = options.Encoding
	sheet, report, err := parseFile(source, options)
	if options.Encoding != "" || domain.GetCode(err) != codeBadEncoding {
		return sheet, report, err
	}
	for _, source.Encoding = range listEncodings(options.Profiles) {
		if sheet, report, err := parseFile(source, options); !errors.Is(err, errProfileMismatch) && len(report.Remembered) > 0 {
			return sheet, report, err
		}
	}
	return sheet, report, err
}

// parser holds the options and the properties of one file.
type parser struct {
	Options
	format string
	size   int64
	// sourceEncoding is the encoding in use, which may come from a profile.
	sourceEncoding string
	// profile is the element of Profiles that matches the headers, or the zero value.
	profile domain.ImportProfile
}

func parseFile(source tabular.Source, options Options) (sheet domain.Sheet, report ParseReport, err error) {
	file, err := tabular.Open(source)
	if err != nil {
		return sheet, report, err
	}
	defer file.Close()
	p := parser{Options: options, format: file.Format, size: source.Size, sourceEncoding: source.Encoding}
	if itemTable, movementTable := findBakeryTables(file); itemTable != nil && movementTable != nil && options.Sheet == "" {
		return p.parseBakery(itemTable, movementTable)
	}
	report.Format = file.Format
	layout, err := p.selectTable(file, &report)
	if err == nil {
		sheet, err = p.parseTable(layout, &report)
	}
	return sheet, report, err
}

// selectTable returns the layout of the sheet, list or CSV separator whose headers match best.
func (p parser) selectTable(file *tabular.File, report *ParseReport) (*tableLayout, error) {
	tables, err := p.listCandidateTables(file)
	if err != nil {
		return nil, err
	}
	var layouts []*tableLayout
	for _, table := range tables {
		layouts = append(layouts, p.detectLayout(table))
	}
	slices.SortStableFunc(layouts, func(a, b *tableLayout) int {
		if p.format == tabular.CSV {
			return slices.Compare(b.scoreSeparator(), a.scoreSeparator())
		}
		return b.scoreTable(p.As) - a.scoreTable(p.As)
	})
	best := layouts[0]
	best.fillReport(report)
	if p.format == tabular.CSV {
		return best, best.err
	}
	for _, table := range file.Tables {
		if table != best.table {
			report.OtherSheets = append(report.OtherSheets, cellparse.TruncateText(table.Name))
		}
	}
	var choices []domain.Choice
	bestScore := best.scoreTable(p.As)
	for _, layout := range layouts {
		if bestScore >= scoreHasName && layout.scoreTable(p.As) == bestScore && len(choices) < maxListed {
			choices = append(choices, newSheetChoice(layout.table.Name))
		}
	}
	if len(choices) > 1 {
		return nil, newChoiceError("ambiguous_sheet", "sheet.several_tables", choices)
	}
	return best, best.err
}

func (p parser) listCandidateTables(file *tabular.File) ([]*tabular.Table, error) {
	if file.Format == tabular.CSV {
		return file.Tables, nil
	}
	var names []string
	var visible []*tabular.Table
	for _, table := range file.Tables {
		if p.Sheet != "" && isSameText(table.Name, p.Sheet) {
			return []*tabular.Table{table}, nil
		}
		if names = append(names, table.Name); !table.Hidden {
			visible = append(visible, table)
		}
	}
	switch {
	case len(names) == 0:
		return nil, domain.NewError("empty_file", "sheet.no_tables")
	case p.Sheet != "":
		return nil, domain.NewInputError("sheet.unknown_sheet", p.Sheet, quoteAll(names))
	case len(visible) == 0:
		return file.Tables, nil
	}
	return visible, nil
}

// parseTable parses the rows with assumed number and date formats, and parses
// them again only if the whole file shows that an assumption was wrong.
func (p parser) parseTable(layout *tableLayout, report *ParseReport) (domain.Sheet, error) {
	if p.format == tabular.JSON && len(layout.headers) == 0 {
		report.addNote("sheet.empty_list")
		return domain.Sheet{}, nil
	}
	if err := p.applyProfile(layout, report); err != nil {
		return domain.Sheet{}, err
	}
	mapping, err := p.mapColumns(layout, report)
	if err != nil {
		report.noteRemembered()
		return domain.Sheet{}, err
	}
	sheet, err := scanUntilResolved(mapping, report, func(s *scanner) rowCollector {
		if s.sheetType == TypeMovements {
			return newMovementCollector(s)
		}
		return newItemCollector(s)
	})
	report.noteRemembered()
	if err != nil {
		return domain.Sheet{}, err
	}
	sheet.ExportFormat, sheet.Profile = layout.exportFormat, mapping.buildProfile(report)
	return sheet, nil
}

// scanUntilResolved scans the table until no column was parsed in a wrong format.
func scanUntilResolved(mapping *columnMapping, report *ParseReport, newCollector func(*scanner) rowCollector) (domain.Sheet, error) {
	formats, initialReport := newColumnFormats(mapping), *report
	for {
		s := &scanner{columnMapping: mapping, formats: formats, report: report}
		sheet, err := s.scanRows(newCollector(s))
		if err != nil {
			return domain.Sheet{}, err
		}
		needsRescan, err := formats.resolveFormats(report)
		if err != nil {
			return domain.Sheet{}, err
		}
		if !needsRescan {
			return sheet, s.rowErrors.Err()
		}
		*report = initialReport
	}
}
