package sheetparse

import (
	"cmp"
	"io"
	"slices"
	"strings"

	"inventory-mcp/app/extended/cellparse"
	"inventory-mcp/app/extended/domain"
	"inventory-mcp/app/extended/sheetparse/keywords"
	"inventory-mcp/app/extended/tabular"
	"inventory-mcp/app/services"
)

// fieldProduct is the column of a recipes file that names the product sold.
const fieldProduct domain.Field = "product"

// recipeHeaders are the header classes of the columns of a recipes file.
var recipeHeaders = map[domain.Field]keywords.Class{
	fieldProduct: keywords.RecipeProduct, domain.FieldName: keywords.RecipeItem,
	domain.FieldQuantity: keywords.RecipeQuantity, domain.FieldUnit: keywords.RecipeUnit,
}

// ReadRecipes parses a file with the columns product, item and quantity, and optionally unit.
// Of options, it uses only Decimal, and Encoding if the file is not UTF-8.
func ReadRecipes(data io.ReaderAt, size int64, options Options) ([]domain.RecipeRow, error) {
	source := tabular.Source{Data: data, Size: size}
	rows, err := parseRecipes(source, options.Decimal)
	if source.Encoding = options.Encoding; source.Encoding != "" && domain.GetCode(err) == codeBadEncoding {
		rows, err = parseRecipes(source, options.Decimal)
	}
	if code := domain.GetCode(err); code != "" {
		return nil, domain.NewError(code, "sheet.recipes_error", err).WithChoices(domain.GetChoices(err)...)
	}
	return rows, err
}

func parseRecipes(source tabular.Source, separator cellparse.DecimalSeparator) ([]domain.RecipeRow, error) {
	file, err := tabular.Open(source)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	p := parser{Decimal: separator, format: file.Format}
	for _, table := range file.Tables {
		mapping := &columnMapping{parser: p, tableLayout: p.detectLayout(table), columns: map[domain.Field][]int{}}
		if mapping.err != nil && (file.Format != tabular.CSV || table == file.Tables[len(file.Tables)-1]) {
			return nil, mapping.err
		}
		for field, class := range recipeHeaders {
			if column := slices.IndexFunc(mapping.headers, class.Matches); column != noColumn {
				mapping.columns[field] = []int{column}
			}
		}
		if mapping.hasColumn(fieldProduct) && mapping.hasColumn(domain.FieldName) && mapping.hasColumn(domain.FieldQuantity) {
			mapping.detectHeaderUnits()
			var collector *recipeCollector
			_, err := scanUntilResolved(mapping, &ParseReport{}, func(s *scanner) rowCollector {
				collector = &recipeCollector{scanner: s, rowsByKeys: map[[2]string]int{}}
				return collector
			})
			return collector.rows, err
		}
	}
	return nil, domain.NewError("missing_column", "sheet.recipe_columns")
}

// recipeCollector collects the rows of a recipes file.
type recipeCollector struct {
	*scanner
	rows []domain.RecipeRow
	// rowsByKeys holds the row number of each pair of a product and an item.
	rowsByKeys map[[2]string]int
}

func (c *recipeCollector) collectRow() error {
	productColumn, itemColumn, quantityColumn := c.getColumn(fieldProduct), c.getColumn(domain.FieldName), c.getColumn(domain.FieldQuantity)
	quantity, isKnown, err := c.parseQuantity(quantityColumn)
	if err = cmp.Or(c.wrapCellError(productColumn, c.validateReadable(productColumn)), c.validateIdentifier(), c.wrapCellError(quantityColumn, err)); err != nil {
		return err
	}
	row := domain.RecipeRow{
		Row: c.row.Number, Product: c.parseText(productColumn), Item: c.parseText(itemColumn),
		Quantity: quantity.Value, Unit: cmp.Or(strings.Clone(quantity.Unit), c.parseText(c.getColumn(domain.FieldUnit))),
	}
	keys := [2]string{services.FoldName(row.Product), services.FoldName(row.Item)}
	switch {
	case row.Product == "":
		return domain.NewInputError("sheet.blank_cell", c.getLabel(productColumn))
	case row.Item == "":
		row.Quantity, row.Unit = 0, ""
	case !isKnown:
		return domain.NewInputError("sheet.blank_cell", c.getLabel(quantityColumn))
	case row.Quantity < 0:
		return c.wrapCellError(quantityColumn, domain.NewInputError("sheet.negative_number", row.Quantity))
	case c.rowsByKeys[keys] != 0:
		return domain.NewInputError("sheet.duplicate_recipe_row", row.Product, row.Item, c.rowsByKeys[keys])
	}
	c.rows, c.rowsByKeys[keys] = append(c.rows, row), row.Row
	return nil
}

func (c *recipeCollector) buildSheet() domain.Sheet { return domain.Sheet{} }
