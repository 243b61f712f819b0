package tabular

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"regexp"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"inventory-mcp/app/extended/domain"
)

const readBufferSize = 64 << 10

// textSource is a text file with its encoding.
type textSource struct {
	source   Source
	encoding encoding.Encoding
}

var (
	// jsonPattern does not match a title such as "[Draft] stock".
	jsonPattern          = regexp.MustCompile(`^(\{\s*["'}]|\[\s*([\[\]{"]|$))`)
	commentedJSONPattern = regexp.MustCompile(`^(//|/\*|#|\x60{3}).*\s*(\{\s*"|\[\s*\{)`)
)

func openText(source Source) (*File, error) {
	text := textSource{source: source, encoding: unicode.UTF8}
	if source.Encoding != "" {
		var err error
		if text.encoding, err = htmlindex.Get(source.Encoding); err != nil {
			return nil, domain.NewInputError("tabular.unknown_encoding", source.Encoding)
		}
	}
	prefix, err := io.ReadAll(io.LimitReader(text.newReader(), readBufferSize))
	if err != nil {
		return nil, err
	}
	switch trimmed := bytes.TrimSpace(prefix); {
	case len(trimmed) == 0 && len(prefix) < readBufferSize:
		return nil, domain.NewError("empty_file", "tabular.empty_file")
	case bytes.IndexByte(prefix[:min(len(prefix), 16)], 0) >= 0:
		return nil, domain.NewError("bad_encoding", "tabular.not_text")
	case jsonPattern.Match(trimmed):
		return openJSON(text)
	case commentedJSONPattern.Match(trimmed):
		return nil, newDamagedError("tabular.json_comment")
	case bytes.HasPrefix(trimmed, []byte("<")):
		return nil, newUnsupportedError("tabular.unsupported_markup")
	}
	return openCSV(text, prefix), nil
}

// textReader decodes a textSource to UTF-8, and fails at the first invalid byte sequence.
type textReader struct {
	text textSource
	// undecoded counts down the bytes of the file that the decoder has not consumed.
	undecoded    *io.LimitedReader
	decoded      io.Reader
	newlineCount int
}

func (t textSource) newReader() *textReader {
	decoder := t.encoding.NewDecoder()
	if t.encoding == unicode.UTF8 {
		decoder = encoding.Nop.NewDecoder() // The UTF-8 decoder would replace invalid bytes before the validator sees them.
	}
	undecoded := &io.LimitedReader{R: bufio.NewReaderSize(t.source.newReader(), readBufferSize), N: t.source.Size}
	decoded := transform.NewReader(undecoded, transform.Chain(unicode.BOMOverride(decoder), encoding.UTF8Validator))
	return &textReader{text: t, undecoded: undecoded, decoded: decoded}
}

func (r *textReader) Read(buffer []byte) (int, error) {
	byteCount, err := r.decoded.Read(buffer)
	if r.text.encoding != unicode.UTF8 {
		// The other decoders replace invalid bytes with U+FFFD and continue.
		if index := bytes.Index(buffer[:byteCount], []byte("\ufffd")); index >= 0 {
			byteCount, err = index, encoding.ErrInvalidUTF8
		}
	}
	r.newlineCount += bytes.Count(buffer[:byteCount], []byte("\n"))
	if !errors.Is(err, encoding.ErrInvalidUTF8) {
		return byteCount, err
	}
	encodingName, _ := htmlindex.Name(r.text.encoding) // Every encoding from htmlindex.Get has a name.
	return byteCount, domain.NewError("bad_encoding", "tabular.invalid_encoding", r.newlineCount+1, encodingName)
}

func (r *textReader) getProgress() float64 {
	return 1 - float64(r.undecoded.N)/float64(r.text.source.Size)
}
