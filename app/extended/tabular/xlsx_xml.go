package tabular

import (
	"archive/zip"
	"bufio"
	"encoding/xml"
	"errors"
	"io"
	"regexp"
	"strconv"
	"strings"
	"unicode/utf16"
)

// partDecoder reads the tokens of one XML part of a workbook in bounded memory.
type partDecoder struct {
	decoder     *xml.Decoder
	tokenOffset int64
	// openElements are the names of the elements that enclose the current position.
	openElements []xml.Name
	textBuffer   []byte
}

// errStopped ends decodePart without a failure.
var errStopped = errors.New("the visitor stopped the iteration")

// decodePart calls visit for each start element of part that visit has not itself consumed.
// It fails on malformed XML, on a part with no element, and on a wrong checksum.
func decodePart(part *zip.File, visit func(*partDecoder, xml.StartElement) error) error {
	reader, err := part.Open()
	if err != nil {
		return err
	}
	defer reader.Close()
	d := &partDecoder{}
	input := &tokenLimitReader{reader: reader, getTokenOffset: func() int64 { return d.tokenOffset }}
	d.decoder = xml.NewDecoder(bufio.NewReaderSize(input, readBufferSize))
	for hasElement := false; ; {
		token, err := d.readToken()
		if errors.Is(err, io.EOF) && !hasElement {
			return io.ErrUnexpectedEOF
		} else if errors.Is(err, io.EOF) {
			return nil
		}
		if element, ok := token.(xml.StartElement); ok {
			hasElement, err = true, visit(d, element)
		}
		if errors.Is(err, errStopped) {
			return nil
		} else if err != nil {
			return err
		}
	}
}

// readToken returns io.EOF only outside the root element. It checks the nesting
// itself, because xml.Decoder.Token also resolves namespaces and has no depth limit.
func (d *partDecoder) readToken() (xml.Token, error) {
	const maxDepth = 100
	d.tokenOffset = d.decoder.InputOffset()
	token, err := d.decoder.RawToken()
	depth := len(d.openElements)
	switch element := token.(type) {
	case xml.StartElement:
		if depth == maxDepth {
			return nil, errors.New("XML elements are nested too deeply")
		}
		d.openElements = append(d.openElements, element.Name)
	case xml.EndElement:
		if depth == 0 || d.openElements[depth-1] != element.Name {
			return nil, errors.New("an XML end tag does not match its start tag")
		}
		d.openElements = d.openElements[:depth-1]
	case nil:
		if errors.Is(err, io.EOF) && depth > 0 {
			err = io.ErrUnexpectedEOF
		}
	}
	return token, err
}

// getParentName returns the local name of the parent of the innermost open element.
func (d *partDecoder) getParentName() string {
	if len(d.openElements) < 2 {
		return ""
	}
	return d.openElements[len(d.openElements)-2].Local
}

// readChildren calls visit for each child of the innermost open element, and consumes that element's end tag.
// It skips the part of a child that visit does not consume.
func (d *partDecoder) readChildren(visit func(xml.StartElement) error) error {
	for depth := len(d.openElements); len(d.openElements) >= depth; {
		token, err := d.readToken()
		if element, ok := token.(xml.StartElement); ok && len(d.openElements) == depth+1 {
			err = visit(element)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// readText consumes the innermost open element and returns its text. For a rich
// text element, that is the text of its <t> descendants, without phonetic guides.
func (d *partDecoder) readText() (string, error) {
	d.textBuffer = d.textBuffer[:0]
	depth := len(d.openElements)
	isRichText := d.openElements[depth-1].Local == "si" || d.openElements[depth-1].Local == "is"
	for len(d.openElements) >= depth {
		token, err := d.readToken()
		if err != nil {
			return "", err
		}
		if text, ok := token.(xml.CharData); ok && (!isRichText || d.openElements[len(d.openElements)-1].Local == "t" && d.getParentName() != "rPh") {
			if d.textBuffer = append(d.textBuffer, text...); len(d.textBuffer) > maxTokenSize {
				return "", errCellTooLong
			}
		}
	}
	return unescapeCodeUnits(string(d.textBuffer)), nil
}

var codeUnitsPattern = regexp.MustCompile(`(?:_x[0-9A-Fa-f]{4}_)+`)

// unescapeCodeUnits decodes the notation _x000D_, with which a workbook stores UTF-16 code units that XML cannot hold.
func unescapeCodeUnits(text string) string {
	if !strings.Contains(text, "_x") {
		return text
	}
	return codeUnitsPattern.ReplaceAllStringFunc(text, func(escapes string) string {
		var codeUnits []uint16
		for ; escapes != ""; escapes = escapes[len("_x0000_"):] {
			codeUnit, _ := strconv.ParseUint(escapes[2:6], 16, 16) // The pattern matched four hexadecimal digits.
			codeUnits = append(codeUnits, uint16(codeUnit))
		}
		return string(utf16.Decode(codeUnits))
	})
}

func getAttribute(element xml.StartElement, localName string) string {
	for _, attribute := range element.Attr {
		if attribute.Name.Local == localName {
			return attribute.Value
		}
	}
	return ""
}

func getBoolAttribute(element xml.StartElement, localName string) bool {
	value := getAttribute(element, localName)
	return value == "1" || value == "true"
}
