// Package tabular reads CSV, XLSX, JSON and SQLite files as rows of cells, and
// writes rows as CSV, XLSX or JSON. It does not interpret the cells.
//
// Every reader streams its rows, and either reaches the end of the table or yields an error.
package tabular

import (
	"bytes"
	"errors"
	"io"
	"iter"

	"inventory-mcp/app/extended/domain"
)

// The file formats.
const (
	CSV    = "csv"
	XLSX   = "xlsx"
	JSON   = "json"
	SQLite = "sqlite"
)

// File is an open file.
type File struct {
	Format string
	// Tables are worksheets, JSON lists or SQL tables. A CSV file has one for each candidate separator.
	Tables []*Table
	Close  func()
}

// Table is a source of rows.
type Table struct {
	Name      string
	Hidden    bool
	Separator rune
	// Keys are the headers of a format that stores them apart from the rows.
	Keys []string
	// NestedKeys are the keys whose values are lists, which are read as blank cells.
	NestedKeys []string
	// Epoch1904 reports whether date serial numbers count from 1904 instead of 1900.
	Epoch1904 bool
	// Rows starts at the first row on each call, and may omit empty rows.
	// A Row is valid until the next one is yielded. An error is the last element.
	Rows iter.Seq2[Row, error]
}

// Source is the file to open.
type Source struct {
	Data io.ReaderAt
	Size int64
	// Path, if set, locates the write-ahead log and the rollback journal of a SQLite file.
	Path string
	// Encoding is the WHATWG name of a text file's encoding. The default is UTF-8.
	Encoding string
}

// sourceReader reads a Source sequentially, and fails if its data ends before its Size.
type sourceReader struct {
	section *io.SectionReader
	offset  int64
}

func (s Source) newReader() *sourceReader {
	return &sourceReader{section: io.NewSectionReader(s.Data, 0, s.Size)}
}

func (r *sourceReader) Read(buffer []byte) (int, error) {
	byteCount, err := r.section.Read(buffer)
	r.offset += int64(byteCount)
	if errors.Is(err, io.EOF) && r.offset < r.section.Size() {
		err = newDamagedError("tabular.file_changed")
	}
	return byteCount, err
}

// Open detects the format of source from its first bytes, and lists its tables.
func Open(source Source) (*File, error) {
	if source.Size > MaxSize {
		return nil, ErrTooLarge
	}
	signature, err := io.ReadAll(io.LimitReader(source.newReader(), 16))
	if err != nil {
		return nil, err
	}
	hasPrefix := func(prefix string) bool { return bytes.HasPrefix(signature, []byte(prefix)) }
	switch {
	case hasPrefix("PK\x03\x04"):
		return openWorkbook(source)
	case hasPrefix("SQLite format 3\x00"):
		return openDatabase(source)
	case hasPrefix("\xd0\xcf\x11\xe0"):
		return nil, newUnsupportedError("tabular.unsupported_xls")
	case hasPrefix("\x1f\x8b"):
		return nil, newUnsupportedError("tabular.unsupported_gzip")
	case hasPrefix("%PDF"):
		return nil, newUnsupportedError("tabular.unsupported_pdf")
	}
	return openText(source)
}

// newRowIterator adapts readRows, which calls visit until it returns false, to Table.Rows.
func newRowIterator(readRows func(visit func(Row) bool) error) iter.Seq2[Row, error] {
	return func(yield func(Row, error) bool) {
		isStopped := false
		err := readRows(func(row Row) bool {
			isStopped = !yield(row, nil)
			return !isStopped
		})
		if err != nil && !isStopped {
			yield(Row{}, err)
		}
	}
}

func newUnsupportedError(key string) error { return domain.NewError("unsupported_format", key) }

func newDamagedError(key string, args ...any) error {
	return domain.NewError("damaged_file", key, args...)
}
