package domain

import (
	"errors"

	"inventory-mcp/app/extended/i18n"
)

// LineError is the reason why one line of a request was refused. Index starts at 0.
type LineError struct {
	Index int
	Err   *Error
}

// Localize returns the index, the cause and the names to try.
func (e LineError) Localize(printer *i18n.Printer) string {
	if len(e.Err.Suggestions) > 0 {
		return printer.Format("proposal.bad_line_with_suggestions", e.Index, e.Err, i18n.JoinWithOr(e.Err.Suggestions))
	}
	return printer.Format("proposal.bad_line", e.Index, e.Err)
}

// LineErrors lists every refused line of a request.
type LineErrors []LineError

// MapLines calls convert with each line. If any call returns an *Error, the result is
// a LineErrors with all of them. An error of another type ends the loop and is returned as it is.
func MapLines[Line, Result any](lines []Line, convert func(Line) (Result, error)) ([]Result, error) {
	results := make([]Result, len(lines))
	var lineErrors LineErrors
	for index, line := range lines {
		result, err := convert(line)
		if coded, ok := errors.AsType[*Error](err); ok {
			lineErrors = append(lineErrors, LineError{index, coded})
		} else if err != nil {
			return nil, err
		}
		results[index] = result
	}
	if lineErrors != nil {
		return nil, lineErrors
	}
	return results, nil
}

// UnwrapFirstLine returns the cause of the first refused line if err is a LineErrors, and otherwise err.
func UnwrapFirstLine(err error) error {
	if lineErrors, ok := errors.AsType[LineErrors](err); ok {
		return lineErrors[0].Err
	}
	return err
}

// Unwrap returns an *Error with the code invalid_lines, whose message lists every line.
func (e LineErrors) Unwrap() error {
	return NewError("invalid_lines", "proposal.bad_lines", len(e), i18n.Join([]LineError(e), "\n"))
}

func (e LineErrors) Error() string { return e.Unwrap().Error() }
