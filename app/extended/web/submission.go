package web

import (
	"cmp"
	"errors"
	"net/url"
	"regexp"
	"strconv"
	"strings"

	"inventory-mcp/app/extended/domain"
)

// originalValuePrefix starts the name of the hidden field that holds the value with which a tracked input was rendered.
const originalValuePrefix = "original-"

// submission is a posted form. Its getters collect their errors, so that getError reports all of them together.
type submission struct {
	url.Values
	page *pageRequest
	// id is the {id} wildcard of the action's path.
	id int64
	// source is the screen from which the form was sent.
	source *url.URL
	errors []error
}

// addError records err for the input named field. A nil err is ignored.
func (f *submission) addError(field domain.Field, err error) {
	if coded, ok := errors.AsType[*domain.Error](err); ok {
		f.errors = append(f.errors, coded.WithField(field))
	} else if err != nil {
		f.errors = append(f.errors, err)
	}
}

// getError joins the recorded errors, and returns nil if there are none.
func (f *submission) getError() error { return errors.Join(f.errors...) }

// isChanged reports whether the user changed a tracked input. See input.withTracking.
func (f *submission) isChanged(field domain.Field) bool {
	return f.Has(string(field)) && f.Get(string(field)) != f.Get(originalValuePrefix+string(field))
}

func (f *submission) getText(field domain.Field) string {
	return strings.TrimSpace(f.Get(string(field)))
}

// getChangedText returns nil unless the user changed a tracked input.
func (f *submission) getChangedText(field domain.Field) *string {
	if !f.isChanged(field) {
		return nil
	}
	return new(f.getText(field))
}

// getOptionalQuantity is getOptionalDecimal for a value that must be a valid non-negative quantity.
func (f *submission) getOptionalQuantity(field domain.Field) *domain.Decimal {
	quantity := f.getOptionalDecimal(field)
	if quantity != nil {
		f.addError(field, field.ValidateQuantity(*quantity))
	}
	return quantity
}

// getOptionalDecimal returns nil if the input is empty or invalid.
func (f *submission) getOptionalDecimal(field domain.Field) *domain.Decimal {
	if f.getText(field) == "" {
		return nil
	}
	value, err := f.page.parseDecimal(f.getText(field))
	if err != nil {
		f.addError(field, err)
		return nil
	}
	return &value
}

// getDecimal records an error if the input is empty.
func (f *submission) getDecimal(field domain.Field) domain.Decimal {
	if f.getText(field) == "" {
		f.addError(field, domain.NewInputError("web.number_required"))
	}
	return *cmp.Or(f.getOptionalDecimal(field), new(domain.Decimal))
}

// getInteger returns a non-negative integer, or 0 if the input is empty.
func (f *submission) getInteger(field domain.Field) int {
	value, err := strconv.ParseUint(cmp.Or(f.getText(field), "0"), 10, 31)
	if err != nil {
		f.addError(field, domain.NewInputError("web.integer_required", f.getText(field)))
		return 0
	}
	return int(value)
}

// getTime returns the zero value, which means now, if the input is empty.
func (f *submission) getTime(field domain.Field) domain.TimeInput {
	value, err := domain.ParseTimeInput(f.getText(field))
	f.addError(field, err)
	return value
}

// getDate returns 0 if the input is empty.
func (f *submission) getDate(field domain.Field) domain.Date { return f.getTime(field).At.Date() }

// ambiguousNumberPattern matches a number whose one separator may be a decimal or a thousands separator.
var ambiguousNumberPattern = regexp.MustCompile(`^([-+]?[1-9]\d{0,2})([.,])(\d{3})$`)

// parseDecimal parses a typed number with a decimal point or comma. A number such as 1.375 is accepted only
// with the page's decimal separator, and in Spanish only if the country, on which that separator depends, is set.
func (p *pageRequest) parseDecimal(text string) (domain.Decimal, error) {
	match := ambiguousNumberPattern.FindStringSubmatch(text)
	switch {
	case match == nil:
		return domain.ParseTypedDecimal(text)
	case p.isAmbiguousNumber(text):
		return 0, domain.NewInputError("web.number_ambiguous", text, match[1]+match[3], p.formatInputNumber(match[1]+"."+match[3]))
	}
	return domain.ParseDecimal(match[1] + "." + match[3])
}

func (p *pageRequest) isAmbiguousNumber(text string) bool {
	match, separator := ambiguousNumberPattern.FindStringSubmatch(text), p.printer.FormatNumber(".")
	return match != nil && (match[2] != separator || separator == "," && p.settings.Country == "")
}

// formatInputNumber localizes digits, a number with a decimal point, in a form that parseDecimal accepts.
func (p *pageRequest) formatInputNumber(digits string) string {
	text := p.printer.FormatNumber(digits)
	if p.isAmbiguousNumber(text) {
		return text + "0"
	}
	return text
}
