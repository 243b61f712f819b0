package web

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"slices"

	"inventory-mcp/app/extended/domain"
	"inventory-mcp/app/extended/i18n"
	"inventory-mcp/app/extended/ledger"
	"inventory-mcp/app/extended/stock"
)

// confirmedField is the form field that holds the digest of each warning that the user has accepted.
const confirmedField = "confirmed"

// confirmationError shows a form's screen again with warnings and a button that resubmits the form.
type confirmationError struct{ warnings []i18n.Message }

func (e *confirmationError) Error() string { return i18n.JoinSentences(e.warnings...).String() }

func getWarningDigest(warning i18n.Message) string {
	return fmt.Sprintf("%.8x", sha256.Sum256([]byte(warning.String())))
}

// requireConfirmation returns nil if the user has accepted every non-zero warning, and otherwise an error
// for the action to return. A warning whose text has changed since it was accepted is shown again.
func (f *submission) requireConfirmation(warnings ...i18n.Message) error {
	unconfirmed := slices.DeleteFunc(slices.Clone(warnings), func(warning i18n.Message) bool {
		return warning.IsZero() || slices.Contains(f.Values[confirmedField], getWarningDigest(warning))
	})
	if len(unconfirmed) == 0 {
		return nil
	}
	return &confirmationError{unconfirmed}
}

// confirmUnusualQuantities requires a confirmation of each quantity that is unusual for its item.
func (s *server) confirmUnusualQuantities(ctx context.Context, form *submission, checks ...stock.QuantityCheck) error {
	questions, err := s.Services.Stock.CheckQuantities(ctx, checks...)
	for i := 0; i < len(questions) && err == nil; i++ {
		if !questions[i].IsZero() {
			var product stock.Product
			product, err = s.Services.Stock.GetProduct(ctx, checks[i].Name)
			questions[i] = i18n.NewMessage("format.field_cause", formatItemName(product.Name, product.SKU), questions[i])
		}
	}
	return cmp.Or(err, form.requireConfirmation(questions...))
}

// confirmBelowZero calls write without force. If that would take stock below
// zero, it requires a confirmation and then calls write with force.
func (f *submission) confirmBelowZero[T any](write func(force bool) (T, error)) (T, error) {
	result, err := write(false)
	if coded, ok := errors.AsType[*domain.Error](err); ok && coded.Code == ledger.CodeBelowZero {
		if err = f.requireConfirmation(coded.Message); err == nil {
			return write(true)
		}
	}
	return result, err
}
