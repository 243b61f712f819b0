package cli

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/spf13/cobra"

	"inventory-mcp/app/extended/catalog"
	"inventory-mcp/app/extended/domain"
	"inventory-mcp/app/extended/importer"
	"inventory-mcp/app/extended/sheetparse"
	"inventory-mcp/data"
)

const (
	// bakeryFriday is 2026-04-03, the last date in the sample bakery's files.
	bakeryFriday   domain.Date = 20546
	sampleFlourSKU             = "H25"
)

// addDemoFlag adds --demo, which runs a read-only command on the sample bakery.
func (p *program) addDemoFlag(cmd *cobra.Command) *cobra.Command {
	cmd.Flags().BoolVar(&p.demo, "demo", false, "use the sample bakery in place of your ledger")
	return cmd
}

// openBakery loads the sample bakery into a temporary ledger, which Close removes.
func (p *program) openBakery(ctx context.Context) (*openLedger, error) {
	s, err := openTemporaryLedger(ctx, cmp.Or(p.today, bakeryFriday))
	if err != nil {
		return nil, err
	}
	for _, content := range [][]byte{data.BakeryItems, data.BakeryMovements} {
		sheet, _, err := sheetparse.Read(bytes.NewReader(content), int64(len(content)), sheetparse.Options{})
		if err == nil {
			_, err = s.Importer.ImportSheet(ctx, sheet, importer.Options{})
		}
		if err != nil {
			return nil, errors.Join(err, s.Close())
		}
	}
	if err := addEnglishNames(ctx, s.Catalog); err != nil {
		return nil, errors.Join(err, s.Close())
	}
	return s, nil
}

// addEnglishNames renames each sample item to its English names and back, so that they find it as former names.
func addEnglishNames(ctx context.Context, service *catalog.Service) error {
	products, err := service.ListProducts(ctx, false)
	if err != nil {
		return err
	}
	for _, product := range products {
		for _, name := range slices.Concat(data.BakeryEnglishNames[product.SKU], []string{product.Name}) {
			request := catalog.EditItemRequest{Name: product.SKU, Values: []domain.FieldValue{{Field: domain.FieldName, Text: name}}}
			if _, err := service.EditItem(ctx, request); err != nil {
				return err
			}
		}
	}
	return nil
}
