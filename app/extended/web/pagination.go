package web

import "strconv"

// defaultPageSize is the number of rows on one page of a list.
const defaultPageSize = 50

// pagination describes one page of a list.
type pagination struct {
	// First and Last are the 1-based positions of the page's rows.
	First, Last, Total   int
	PreviousURL, NextURL string
}

// newPagination reads the page number from the query parameter. A number past the end selects the last page.
func (p *pageRequest) newPagination(parameter string, total, pageSize int) pagination {
	number, _ := strconv.Atoi(p.GetQuery(parameter))
	number = max(1, min(number, (total+pageSize-1)/pageSize))
	result := pagination{First: (number-1)*pageSize + 1, Last: min(number*pageSize, total), Total: total}
	if number > 1 {
		result.PreviousURL = p.BuildURL(parameter, strconv.Itoa(number-1))
	}
	if result.Last < total {
		result.NextURL = p.BuildURL(parameter, strconv.Itoa(number+1))
	}
	return result
}

// paginateRows returns the page of rows that the query parameter selects.
func paginateRows[T any](page *pageRequest, parameter string, rows []T, pageSize int) ([]T, pagination) {
	result := page.newPagination(parameter, len(rows), pageSize)
	return rows[result.First-1 : result.Last], result
}
