package web

import (
	"context"
	"slices"

	"inventory-mcp/app/extended/domain"
	"inventory-mcp/app/extended/i18n"
	"inventory-mcp/app/extended/importer"
)

const importsPageSize = 20

type importView struct {
	IsLedgerEmpty, HasRecipes bool
	Imports                   []importer.Summary
	Pagination                pagination
}

func (s *server) showImport(page *pageRequest) (view, error) {
	_, itemCount, err := s.Services.Stock.ListNames(page.ctx, "", 1)
	if err != nil {
		return view{}, err
	}
	imports, err := s.Services.Importer.ListImports(page.ctx)
	data := importView{IsLedgerEmpty: itemCount == 0, HasRecipes: s.Services.Importer.FindSavedRecipes() != ""}
	data.Imports, data.Pagination = paginateRows(page, "page", imports, importsPageSize)
	return view{Template: "import", Title: i18n.NewMessage("web_import.title"), Tab: "import", Data: data}, err
}

// undoImport asks for confirmation, because no action restores an undone import without its file.
func (s *server) undoImport(ctx context.Context, form *submission) (actionResult, error) {
	imports, err := s.Services.Importer.ListImports(ctx)
	if err != nil {
		return actionResult{}, err
	}
	if index := slices.IndexFunc(imports, func(summary importer.Summary) bool { return summary.ID == form.id && summary.UndoneAt == 0 }); index >= 0 {
		if err := form.requireConfirmation(i18n.NewMessage("web_import.undo_warning", imports[index].FileName, imports[index].DescribeChanges())); err != nil {
			return actionResult{}, err
		}
	}
	form.page.extendDeadlines()
	result, err := s.Services.Importer.UndoImport(ctx, form.id)
	sentences := []i18n.Message{i18n.NewMessage("web_import.undone", result.FileName)}
	if result.Removed.Count > 0 {
		sentences = append(sentences, i18n.NewMessage("web_import.undo_removed", result.Removed.Count))
	}
	if result.Kept.Count > 0 {
		sentences = append(sentences, i18n.NewMessage("web_import.undo_kept", describeRowNotes(result.Kept)))
	}
	if result.Negative.Count > 0 {
		sentences = append(sentences, i18n.NewMessage("web_import.undo_negative", describeRowNotes(result.Negative)))
	}
	return actionResult{notice{Text: i18n.JoinSentences(append(sentences, result.Notes...)...)}, "/import"}, err
}

// describeRowNotes returns the first few notes of list as one phrase.
func describeRowNotes(list importer.RowList) i18n.Message {
	const maxNotes = 5
	var parts []i18n.Message
	for _, note := range list.First[:min(len(list.First), maxNotes)] {
		parts = append(parts, i18n.NewMessage("web_import.named_detail", note.Name, note.Detail))
	}
	if list.Count > maxNotes {
		parts = append(parts, i18n.NewMessage("web_import.more", list.Count-maxNotes))
	}
	return i18n.JoinWithAnd(parts)
}

// uploadRecipes saves a recipes file beside the ledger. From a preview, it returns there with the recipes applied.
func (s *server) uploadRecipes(page *pageRequest) {
	part, err := openFilePart(page, importer.MaxRecipesSize)
	if err == nil {
		err = s.Services.Importer.SaveRecipes(part)
	}
	if err != nil {
		page.writer.Header().Set("Connection", "close")
		s.serveRejectedForm(page, nil, err)
	} else if source := page.getSourceURL(); source.Path == "/import" {
		page.redirectTo("/import#recipes")
	} else {
		page.redirectTo(setQuery(source.String(), "recipes", "yes"))
	}
}

func (s *server) deleteRecipes(context.Context, *submission) (actionResult, error) {
	return newActionResult("web_import.recipes_deleted"), s.Services.Importer.DeleteSavedRecipes()
}

var errRecipesMissing = domain.NewInputError("web_import.recipes_missing")
