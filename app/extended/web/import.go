package web

import (
	"context"
	"net/http"
	"net/url"
	"slices"

	"inventory-mcp/app/extended/domain"
	"inventory-mcp/app/extended/i18n"
	"inventory-mcp/app/extended/importer"
	"inventory-mcp/app/extended/sheetparse"
)

func (s *server) registerImportRoutes() {
	s.handleScreen("/import", s.showImport)
	s.handleScreen("/import/{id}", s.showImportPreview)
	s.handleRequest("POST /upload", s.uploadFile)
	s.handleRequest("POST /recipes", s.uploadRecipes)
	s.handleAction("/recipes/delete", s.deleteRecipes)
	s.handleAction("/imports/{id}/undo", s.undoImport)
	s.handleAction("/import/{id}/submit", s.importUpload)
	s.handleAction("/import/{id}/discard", s.discardUpload)
}

var errUploadExpired = domain.NewNoAnswer("upload_gone", "web_import.upload_expired")

type previewView struct {
	UploadID, FileName string
	ParseReport        sheetparse.ParseReport
	// Error is the reason why the file cannot be imported with the selected options.
	Error i18n.Message
	// Choices are the links that resolve Error.
	Choices    []choiceLink
	Result     importer.Result
	HasRecipes bool
	Lists      []resultList
	// Sample holds the mapped columns or, after an error, all columns.
	Sample           []sampleColumn
	UnusedHeaders    []any
	Form             form
	Options, Columns []*input
}

type resultList struct {
	Title, Hint i18n.Message
	importer.RowList
	IsOpen bool
}

type sampleColumn struct {
	Header any
	Field  domain.Field
	Cells  []string
}

// showImportPreview shows a dry run with the options in the query or, after the import, its result.
func (s *server) showImportPreview(page *pageRequest) (view, error) {
	file, found := s.uploads.findUpload(page.request.PathValue("id"))
	if !found {
		return view{}, errUploadExpired
	}
	if file.result != nil {
		data := previewView{FileName: file.name, Result: *file.result, Lists: listResultRows(*file.result)}
		return view{Template: "import_result", Title: i18n.NewMessage("web_import.imported"), Tab: "import", Data: data}, nil
	}
	page.extendDeadlines()
	options := filterImportOptions(page.query)
	imported, err := s.runImport(page.ctx, file, options, true)
	report, result := imported.Reading, imported.Result
	data := previewView{
		UploadID: file.id, FileName: file.name, ParseReport: report, Result: result, Lists: listResultRows(result),
		Form: page.NewForm("/import/", file.id, "/submit"), HasRecipes: s.Services.Importer.FindSavedRecipes() != "",
	}
	for _, column := range listSampleColumns(report) {
		if err != nil || column.Field != "" {
			data.Sample = append(data.Sample, column)
		} else {
			data.UnusedHeaders = append(data.UnusedHeaders, column.Header)
		}
	}
	data.Options, data.Columns = listOptionInputs(data.Form, options, report, err != nil), listColumnInputs(data.Form, options, report)
	if err != nil {
		data.Choices = listChoiceLinks(page, data, domain.GetChoices(err))
		var status int
		if data.Error, status = describeError(page, err); status == http.StatusInternalServerError {
			return view{}, err
		}
	}
	return view{Template: "import_preview", Title: i18n.NewMessage("web_import.check_file"), Tab: "import", Data: data}, nil
}

func (s *server) runImport(ctx context.Context, file upload, options url.Values, dryRun bool) (importer.FileResult, error) {
	request := newImportRequest(options)
	request.Path, request.FileName, request.DryRun = file.path, file.name, dryRun
	if options.Has("recipes") {
		if request.RecipesPath = s.Services.Importer.FindSavedRecipes(); request.RecipesPath == "" {
			return importer.FileResult{}, errRecipesMissing
		}
	}
	return s.Services.Importer.ImportFile(ctx, request)
}

// importUpload imports only what the preview showed. Changed options lead to a new preview.
func (s *server) importUpload(ctx context.Context, form *submission) (actionResult, error) {
	file, found := s.uploads.findUpload(form.page.request.PathValue("id"))
	if !found {
		return actionResult{}, errUploadExpired
	}
	path, options := "/import/"+file.id, filterImportOptions(form.Values)
	preview := actionResult{nextPath: setQuery(path + "?" + options.Encode())}
	switch {
	case file.result != nil || !form.Has("confirm"):
		return preview, nil
	case options.Encode() != filterImportOptions(form.source.Query()).Encode():
		preview.Text = i18n.NewMessage("web_import.options_changed")
		return preview, nil
	}
	form.page.extendDeadlines()
	imported, err := s.runImport(ctx, file, options, false)
	if err == nil {
		s.uploads.saveResult(file.id, imported.Result)
	}
	return actionResult{nextPath: path}, err
}

func (s *server) discardUpload(_ context.Context, form *submission) (actionResult, error) {
	s.uploads.removeUpload(form.page.request.PathValue("id"))
	return actionResult{notice{Text: i18n.NewMessage("web_import.discarded")}, "/import"}, nil
}

// listResultRows returns the lists that are not empty. Those that the owner should review come first, and are open if short.
func listResultRows(result importer.Result) []resultList {
	const reviewListCount, maxOpenRows = 6, 12
	stock := importer.RowList{Count: result.Stock.Count}
	for _, change := range result.Stock.First {
		stock.First = append(stock.First, importer.RowNote{Name: formatItemName(change.Name, change.SKU), Detail: change.Describe()})
	}
	lists := []resultList{
		{Title: i18n.NewMessage("web_import.stock_changes"), RowList: stock},
		{Title: i18n.NewMessage("web_import.added"), RowList: result.Added},
		{Title: i18n.NewMessage("web_import.renamed"), RowList: result.Renamed},
		{Title: i18n.NewMessage("web_import.replaced"), RowList: result.Replaced},
		{Title: i18n.NewMessage("web_import.absorbed"), Hint: i18n.NewMessage("web_import.absorbed_hint"), RowList: result.Absorbed},
		{Title: i18n.NewMessage("web_import.negative"), Hint: i18n.NewMessage("web_import.negative_hint"), RowList: result.Negative},
		{Title: i18n.NewMessage("web_import.changed"), RowList: result.Changed},
		{Title: i18n.NewMessage("web_import.counted"), RowList: result.Counted},
		{Title: i18n.NewMessage("web_import.filled"), RowList: result.Filled},
		{Title: i18n.NewMessage("web_import.not_recounted"), Hint: i18n.NewMessage("web_import.not_recounted_hint"), RowList: result.NotRecounted},
		{Title: i18n.NewMessage("web_import.repeated"), RowList: result.Repeated},
	}
	for index := range reviewListCount {
		lists[index].IsOpen = lists[index].Count <= maxOpenRows
	}
	return slices.DeleteFunc(lists, func(list resultList) bool { return list.Count == 0 })
}

func listSampleColumns(report sheetparse.ParseReport) (columns []sampleColumn) {
	for index, header := range report.Headers {
		column := sampleColumn{Header: getColumnLabel(index, header)}
		if i := slices.IndexFunc(report.Columns, func(mapped sheetparse.Column) bool { return mapped.Index == index }); i >= 0 {
			column.Field = report.Columns[i].Field
		}
		for _, row := range report.Sample {
			column.Cells = append(column.Cells, row[index])
		}
		columns = append(columns, column)
	}
	return columns
}
