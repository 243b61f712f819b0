package tabular

import (
	"io"
	"unicode/utf8"

	"inventory-mcp/app/extended/domain"
)

// MaxSize is the largest file in bytes, compressed or decompressed.
const MaxSize = 512 << 20

const (
	// maxFilledColumnCount limits the columns of a table that hold a value in any row.
	maxFilledColumnCount = 1000
	// maxCellLength is in characters.
	maxCellLength = 32_767
	// maxRowSize limits the bytes of a CSV row, which the parser holds in memory.
	maxRowSize = 4 << 20
	// maxTokenSize limits the bytes of an XML or JSON token. It fits a cell whose every character is escaped.
	maxTokenSize = 1 << 20
)

const codeLimitExceeded = "file_too_large"

// ErrTooLarge is the error for a file larger than MaxSize.
var ErrTooLarge = newLimitError("tabular.file_too_large")

var (
	errTooManyColumns = newLimitError("tabular.too_many_columns")
	// errCellTooLong is for a cell whose row number is not known.
	errCellTooLong = newLimitError("tabular.cell_too_long")
)

func newLimitError(key string, args ...any) *domain.Error {
	return domain.NewError(codeLimitExceeded, key, args...)
}

func isLimitError(err error) bool { return domain.GetCode(err) == codeLimitExceeded }

func exceedsCellLength(text string) bool {
	return len(text) > maxCellLength && utf8.RuneCountInString(text) > maxCellLength
}

// tokenLimitReader stops a decoder that has buffered more than maxTokenSize bytes for one token.
type tokenLimitReader struct {
	reader io.Reader
	offset int64
	// getTokenOffset returns the offset at which the decoder's current token starts.
	getTokenOffset func() int64
}

func (r *tokenLimitReader) Read(buffer []byte) (int, error) {
	if r.offset-r.getTokenOffset() > maxTokenSize {
		return 0, errCellTooLong
	}
	byteCount, err := r.reader.Read(buffer[:min(len(buffer), readBufferSize)])
	r.offset += int64(byteCount)
	return byteCount, err
}
