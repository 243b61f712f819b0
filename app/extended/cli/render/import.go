package render

import (
	"fmt"
	"slices"
	"strings"

	"inventory-mcp/app/extended/cli/terminal"
	"inventory-mcp/app/extended/domain"
	"inventory-mcp/app/extended/importer"
	"inventory-mcp/app/extended/sheetparse"
)

// ImportResult is the result of an import, with the paths of its file and its ledger.
type ImportResult struct {
	File   string `json:"file"`
	Ledger string `json:"ledger"`
	importer.FileResult
}

// ImportList is the result of "imports list".
type ImportList struct {
	Imports []importer.Summary `json:"imports"`
}

// These limits keep a long list from scrolling the rest of a report off the screen.
const (
	maxRoutineRows   = 10
	maxWarningRows   = 25
	maxUnusedHeaders = 30
)

// PrintImport prints what a file changed, and then how it was parsed.
func PrintImport(out *terminal.Writer, result ImportResult) {
	if result.HasChanges() || result.Repeated.Count+result.NotRecounted.Count+result.Unchanged > 0 {
		printImportChanges(out, result.Result)
		out.PrintBlankLine()
	}
	printParseReport(out, result.File, result.Reading)
	for _, note := range result.Notes {
		out.PrintLine("Note: %s", note)
	}
	out.PrintBlankLine()
	switch {
	case !result.HasChanges():
		out.PrintLine("Nothing is new in this file, so nothing changed.")
	case result.DryRun:
		out.PrintLine("This was a dry run, and nothing was written. Leave out --dry-run to import.")
	default:
		out.PrintLine("Saved in %s", result.Ledger)
		out.PrintLine("To take it back: inventory-mcp imports undo %d", result.ImportID)
	}
}

func printImportChanges(out *terminal.Writer, result importer.Result) {
	// A file that only adds items needs little review. One that updates them is listed in full.
	itemLimit := importer.MaxListedRows
	if result.Changed.Count+result.Unchanged == 0 && !slices.ContainsFunc(result.Added.First, func(note importer.RowNote) bool { return !note.Detail.IsZero() }) {
		itemLimit = maxRoutineRows
	}
	// The list of counts already shows the stock of an items file.
	if result.Movements+result.Replaced.Count > 0 {
		printStockChanges(out, result.Stock)
	}
	printRowList(out, "Stock counted", result.Counted, itemLimit)
	printRowList(out, "Items added", result.Added, itemLimit)
	printRowList(out, "Names changed", result.Renamed, importer.MaxListedRows)
	printRowList(out, "Items changed", result.Changed, importer.MaxListedRows)
	printRowList(out, "Rows replaced", result.Replaced, maxWarningRows)
	printRowList(out, "Rows that a count absorbs, leaving today's stock as it is", result.Absorbed, maxRoutineRows)
	if result.Unchanged > 0 {
		out.PrintLine("Items unchanged: %d", result.Unchanged)
	}
	if result.Movements > 0 {
		out.PrintLine("Movements added: %d", result.Movements)
	}
	printRowList(out, "Orders filled", result.Filled, importer.MaxListedRows)
	printRowNumbers(out, "Not counted again", result.NotRecounted,
		"The export or the last import had the same quantity, so the movements since then still hold. If this is a fresh count, add --date or --append.")
	printRowNumbers(out, "Already in the ledger", result.Repeated, "An earlier import brought these in. If they really happened again, add --append.")
	printRowList(out, "Stock below zero, kept as the file has it", result.Negative, maxWarningRows)
}

func printStockChanges(out *terminal.Writer, changes importer.StockChangeList) {
	if changes.Count == 0 {
		return
	}
	out.PrintLine("Stock changed: %d", changes.Count)
	listed := changes.First[:min(len(changes.First), maxWarningRows)]
	out.PrintTable([]string{"", ""}, mapRows(listed, func(change importer.ItemStockChange) []string {
		return []string{"  " + change.Name, out.Printer.FormatValue(change.Describe())}
	}))
	printUnlistedCount(out, changes.Count-len(listed))
}

func printParseReport(out *terminal.Writer, path string, report sheetparse.ParseReport) {
	properties := slices.DeleteFunc([]string{
		report.Format,
		textIf(report.Sheet != "", fmt.Sprintf("sheet %q", report.Sheet)),
		textIf(report.HeaderRow > 1, "headers on row "+formatInteger(report.HeaderRow)),
		textIf(report.Decimal != "", "decimal "+string(report.Decimal)),
		textIf(report.DateOrder != "", "dates as "+string(report.DateOrder)),
	}, func(property string) bool { return property == "" })
	if path == "-" {
		path = "standard input"
	}
	out.PrintLine("Read %s%s from %s (%s)", formatCount(report.Rows, "row"), textIf(report.As != "", " of "+string(report.As)), path, strings.Join(properties, ", "))
	printColumns(out, report)
	if len(report.OtherSheets) > 0 {
		out.PrintParagraph("Other sheets, which --sheet can name: ", "%s", strings.Join(report.OtherSheets, ", "))
	}
	if report.SkippedRows > 0 {
		out.PrintLine("Rows skipped: %d%s", report.SkippedRows, textIf(report.VoidedRows > 0, fmt.Sprintf(" (%d voided or cancelled)", report.VoidedRows)))
		out.PrintTable([]string{"", ""}, mapRows(report.Skipped, func(skipped sheetparse.SkippedRow) []string {
			return []string{"  row " + formatInteger(skipped.Row), out.Printer.FormatValue(skipped.Reason)}
		}))
		printUnlistedCount(out, report.SkippedRows-len(report.Skipped))
	}
	if report.UnreadableCells > 0 {
		out.PrintLine("Unreadable cells, left blank: %d", report.UnreadableCells)
		out.PrintTable([]string{"", "", "", ""}, mapRows(report.Unreadable, func(cell sheetparse.UnreadableCell) []string {
			return []string{"  row " + formatInteger(cell.Row), cell.Header, cell.Text, out.Printer.FormatValue(cell.Reason)}
		}))
		printUnlistedCount(out, report.UnreadableCells-len(report.Unreadable))
	}
	for _, note := range report.Notes {
		out.PrintLine("Note: %s", note)
	}
}

func printColumns(out *terminal.Writer, report sheetparse.ParseReport) {
	if len(report.Columns) == 0 {
		return
	}
	out.PrintBlankLine()
	out.PrintTable([]string{"  Column", "Became"}, mapRows(report.Columns, func(column sheetparse.Column) []string {
		return []string{"  " + column.Header, string(column.Field)}
	}))
	var unused []string
	for index, header := range report.Headers {
		if header != "#"+formatInteger(index+1) && !slices.ContainsFunc(report.Columns, func(column sheetparse.Column) bool { return column.Index == index }) {
			unused = append(unused, header)
		}
	}
	if len(unused) > 0 {
		out.PrintParagraph("  Not used: ", "%s%s", strings.Join(unused[:min(len(unused), maxUnusedHeaders)], ", "),
			textIf(len(unused) > maxUnusedHeaders, " and "+formatInteger(len(unused)-maxUnusedHeaders)+" more"))
	}
}

func printRowList(out *terminal.Writer, title string, list importer.RowList, limit int) {
	if list.Count == 0 {
		return
	}
	out.PrintLine("%s: %d", title, list.Count)
	listed := list.First[:min(len(list.First), limit)]
	out.PrintTable([]string{"", "", ""}, mapRows(listed, func(note importer.RowNote) []string {
		if note.Row == 0 && list.First[len(list.First)-1].Row == 0 {
			note.Name = "  " + note.Name
		}
		return []string{textIf(note.Row > 0, "  row "+formatInteger(note.Row)), note.Name, out.Printer.FormatValue(note.Detail)}
	}))
	printUnlistedCount(out, list.Count-len(listed))
}

func printUnlistedCount(out *terminal.Writer, count int) {
	if count > 0 {
		out.PrintLine("  and %d more", count)
	}
}

// printRowNumbers prints a list as ranges of row numbers, followed by explanation.
func printRowNumbers(out *terminal.Writer, title string, list importer.RowList, explanation string) {
	if list.Count == 0 {
		return
	}
	numbers := make([]int, len(list.First))
	for index, note := range list.First {
		numbers[index] = note.Row
	}
	slices.Sort(numbers)
	out.PrintParagraph(title+": ", "%d (row%s %s%s)", list.Count, textIf(list.Count > 1, "s"), formatRanges(numbers, "-", formatInteger),
		textIf(list.Count > len(numbers), " and "+formatInteger(list.Count-len(numbers))+" more"))
	out.PrintParagraph("  ", "%s", explanation)
}

// PrintImportList prints the imports as a table.
func PrintImportList(out *terminal.Writer, list ImportList) {
	if len(list.Imports) == 0 {
		out.PrintLine("No file has been imported.")
		return
	}
	out.PrintTable([]string{"ID", "When", "File", "Changes", "Options"}, mapRows(list.Imports, func(summary importer.Summary) []string {
		var flags []string
		for _, option := range summary.Options {
			flags = append(flags, out.Printer.FormatValue(domain.Choice{Option: option.Name, Value: option.Value}))
		}
		changes := out.Printer.FormatValue(summary.DescribeChanges()) + textIf(summary.UndoneAt != 0, " (undone)")
		return []string{formatInteger(summary.ID), formatDateTime(summary.At), summary.FileName, changes, strings.Join(flags, " ")}
	}))
}

// PrintImportUndo prints what the undo of an import changed.
func PrintImportUndo(out *terminal.Writer, result importer.UndoResult) {
	out.PrintLine("Import %d (%s) is undone.", result.ImportID, result.FileName)
	printStockChanges(out, result.Stock)
	out.PrintLine("Entries voided: %d", result.EntriesVoided)
	if result.EntriesReinstated > 0 {
		out.PrintLine("Entries reinstated: %d", result.EntriesReinstated)
	}
	printRowList(out, "Items removed", result.Removed, maxRoutineRows)
	printRowList(out, "Items restored", result.Restored, maxRoutineRows)
	printRowList(out, "Left as they are", result.Kept, maxWarningRows)
	printRowList(out, "Stock below zero", result.Negative, maxWarningRows)
	for _, note := range result.Notes {
		out.PrintLine("Note: %s", note)
	}
}
