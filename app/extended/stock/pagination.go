package stock

import (
	"bytes"
	"encoding/json/v2"
	"strconv"

	"inventory-mcp/app/extended/domain"
)

// MaxPageRows is the most rows in a page of results.
const MaxPageRows = 100

// maxPageBytes leaves room, within 40 KB, for the rest of a result.
const maxPageBytes = 36_000

var errCursor = domain.NewInputError("lookup.invalid_cursor")

// ParseCursor parses a cursor that is one number. An empty cursor gives zero.
func ParseCursor(cursor string) (int, error) {
	if cursor == "" {
		return 0, nil
	}
	number, err := strconv.Atoi(cursor)
	if err != nil || number < 0 {
		return 0, errCursor
	}
	return number, nil
}

// Paginate returns the page of all that starts at cursor, with each row made
// by buildRow, and the next page's cursor, which is empty on the last page.
func Paginate[S, T any](all []S, cursor string, buildRow func(S) (T, error)) (page []T, nextCursor string, err error) {
	return buildPage(all, cursor, MaxPageRows, buildRow)
}

// SlicePage is Paginate for finished rows, with at most limit rows in the page.
func SlicePage[T any](rows []T, cursor string, limit int) (page []T, nextCursor string, err error) {
	return buildPage(rows, cursor, min(limit, MaxPageRows), func(row T) (T, error) { return row, nil })
}

func buildPage[S, T any](all []S, cursor string, limit int, buildRow func(S) (T, error)) (page []T, nextCursor string, err error) {
	start, err := ParseCursor(cursor)
	if err != nil {
		return nil, "", err
	}
	remaining := all[min(start, len(all)):]
	page = make([]T, 0, min(len(remaining), limit))
	byteCount := 0
	for _, source := range remaining[:cap(page)] {
		row, err := buildRow(source)
		if err != nil {
			return nil, "", err
		}
		encoded, err := json.Marshal(row)
		if err != nil {
			return nil, "", err
		}
		// A tool result is sent twice: as JSON, and as that JSON inside a string.
		byteCount += 2*(len(encoded)+1) + bytes.Count(encoded, []byte(`"`)) + bytes.Count(encoded, []byte(`\`))
		if byteCount > maxPageBytes && len(page) > 0 {
			break
		}
		page = append(page, row)
	}
	if len(page) < len(remaining) {
		nextCursor = strconv.Itoa(start + len(page))
	}
	return page, nextCursor, nil
}
