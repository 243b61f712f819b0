package tabular

import (
	"bytes"
	"encoding/json/jsontext"
	"errors"
	"io"
	"slices"
	"strings"

	"inventory-mcp/app/extended/domain"
)

const (
	// maxJSONDepth limits the nesting of the objects that wrap a list, and of the objects in a record.
	maxJSONDepth     = 4
	maxJSONListCount = 100
)

// jsonFile is a JSON document with the lists found in it.
type jsonFile struct {
	text  textSource
	lists []*jsonList
	// keySize is the total size in bytes of the keys of all lists.
	keySize int
}

// jsonList is an array of records, or a sequence of top-level records as in JSON Lines.
type jsonList struct {
	file  *jsonFile
	table Table
	// offset is the start of the list in the decoded text.
	offset        int64
	isArray       bool
	columnIndexes map[string]int
	recordCount   int
}

func newJSONDecoder(reader io.Reader) *jsontext.Decoder {
	input := &tokenLimitReader{reader: reader}
	decoder := jsontext.NewDecoder(input, jsontext.AllowDuplicateNames(true))
	input.getTokenOffset = decoder.InputOffset
	return decoder
}

// openJSON reads the whole text once, to validate it and to find its lists and their keys.
func openJSON(text textSource) (*File, error) {
	document, decoder := &jsonFile{text: text}, newJSONDecoder(text.newReader())
	err := document.findLists(decoder, "", 0)
	if err == nil {
		if _, err = decoder.ReadToken(); errors.Is(err, io.EOF) {
			err = nil
		} else if err == nil {
			document.lists = nil
			err = document.addList("", 0, false).readRecords(newJSONDecoder(text.newReader()), nil)
		}
	}
	if err != nil {
		return nil, document.wrapError(err)
	}
	if len(document.lists) == 0 {
		return nil, domain.NewInputError("tabular.json_no_list")
	}
	file := &File{Format: JSON, Close: func() {}}
	for _, list := range document.lists {
		file.Tables = append(file.Tables, &list.table)
	}
	return file, nil
}

// wrapError adds the line number to a syntax error.
func (f *jsonFile) wrapError(err error) error {
	if codedError, ok := errors.AsType[*domain.Error](err); ok {
		return codedError
	}
	syntaxError, ok := errors.AsType[*jsontext.SyntacticError](err)
	if !ok {
		return err
	}
	reader := f.text.newReader()
	if _, err := io.CopyN(io.Discard, reader, syntaxError.ByteOffset); err != nil {
		return err
	}
	return newDamagedError("tabular.json_syntax", reader.newlineCount+1, syntaxError.Err)
}

func (f *jsonFile) addList(name string, offset int64, isArray bool) *jsonList {
	list := &jsonList{file: f, offset: offset, isArray: isArray, columnIndexes: map[string]int{}}
	list.table = Table{Name: name, Rows: newRowIterator(list.readRows)}
	f.lists = append(f.lists, list)
	return list
}

// findLists consumes the next value, and adds each array in it as a list named by its path.
func (f *jsonFile) findLists(decoder *jsontext.Decoder, path string, depth int) error {
	kind := decoder.PeekKind()
	if kind != '[' && kind != '{' || depth > maxJSONDepth {
		return decoder.SkipValue()
	}
	if _, err := decoder.ReadToken(); err != nil {
		return err
	}
	if kind == '[' {
		if len(f.lists) == maxJSONListCount {
			return newLimitError("tabular.json_too_many_lists", maxJSONListCount)
		}
		return f.addList(path, decoder.InputOffset()-1, true).readRecords(decoder, nil)
	}
	for decoder.PeekKind() == '"' {
		key, err := decoder.ReadToken()
		if err != nil {
			return err
		}
		memberPath := strings.TrimPrefix(path+"."+key.String(), ".")
		if exceedsCellLength(memberPath) {
			return errCellTooLong
		}
		if err := f.findLists(decoder, memberPath, depth+1); err != nil {
			return err
		}
	}
	_, err := decoder.ReadToken()
	return err
}

func (l *jsonList) readRows(visit func(Row) bool) error {
	reader := l.file.text.newReader()
	_, err := io.CopyN(io.Discard, reader, l.offset)
	decoder := newJSONDecoder(reader)
	if err == nil && l.isArray {
		_, err = decoder.ReadToken()
	}
	if err == nil {
		err = l.readRecords(decoder, visit)
	}
	return l.file.wrapError(err)
}

// readRecords consumes the rest of the list. With a nil visit, it only collects the keys and checks the limits.
func (l *jsonList) readRecords(decoder *jsontext.Decoder, visit func(Row) bool) error {
	reader := jsonRecordReader{list: l, decoder: decoder}
	for number := 1; ; number++ {
		if kind := decoder.PeekKind(); kind == ']' || kind == 0 {
			if _, err := decoder.ReadToken(); l.isArray || !errors.Is(err, io.EOF) {
				return err
			}
			return nil
		}
		l.recordCount = max(l.recordCount, number)
		reader.builder.startRow(number, len(l.table.Keys))
		reader.builder.row.Progress = float64(number) / float64(l.recordCount)
		if err := reader.readRecord(); err != nil {
			return err
		}
		if visit != nil && !visit(reader.builder.row) {
			return nil
		}
	}
}

// resolveColumn returns the column of key, and adds one if key is new.
func (l *jsonList) resolveColumn(key []byte, isNested bool) (int, error) {
	column, found := l.columnIndexes[string(key)]
	if !found {
		column = len(l.table.Keys)
		if l.file.keySize += len(key); column == directColumnCount {
			return 0, errTooManyColumns
		} else if exceedsCellLength(string(key)) || l.file.keySize > maxRowSize {
			return 0, errCellTooLong
		}
		l.columnIndexes[string(key)], l.table.Keys = column, append(l.table.Keys, string(key))
	}
	if isNested && !slices.Contains(l.table.NestedKeys, l.table.Keys[column]) {
		l.table.NestedKeys = append(l.table.NestedKeys, l.table.Keys[column])
	}
	return column, nil
}

// jsonRecordReader converts the records of one pass over a list to rows.
type jsonRecordReader struct {
	list    *jsonList
	decoder *jsontext.Decoder
	builder rowBuilder
	// key is the dotted path of the current member within its record.
	key []byte
}

// readRecord reads an object by key, and an array or a scalar by position.
func (r *jsonRecordReader) readRecord() error {
	if kind := r.decoder.PeekKind(); kind == '{' {
		r.key = r.key[:0]
		return r.readObject(0)
	} else if kind != '[' {
		return r.readCell(0)
	}
	_, err := r.decoder.ReadToken()
	for column := 0; err == nil && r.decoder.PeekKind() != ']'; column++ {
		r.builder.extendRow(min(column+1, directColumnCount))
		err = r.readCell(column)
	}
	if err == nil {
		_, err = r.decoder.ReadToken()
	}
	return err
}

// readObject flattens nested objects, so {"supplier": {"name": "Mill"}} has the key supplier.name.
func (r *jsonRecordReader) readObject(depth int) error {
	if _, err := r.decoder.ReadToken(); err != nil {
		return err
	}
	for prefixLength := len(r.key); r.decoder.PeekKind() == '"'; {
		quotedName, err := r.decoder.ReadValue()
		if err != nil {
			return err
		}
		if r.key = r.key[:prefixLength]; bytes.IndexByte(quotedName, '\\') < 0 {
			r.key = append(r.key, quotedName[1:len(quotedName)-1]...)
		} else if r.key, err = jsontext.AppendUnquote(r.key, quotedName); err != nil {
			return err
		}
		if err := r.readMemberValue(depth); err != nil {
			return err
		}
	}
	_, err := r.decoder.ReadToken()
	return err
}

func (r *jsonRecordReader) readMemberValue(depth int) error {
	kind := r.decoder.PeekKind()
	if kind == '{' && depth < maxJSONDepth {
		r.key = append(r.key, '.')
		return r.readObject(depth + 1)
	}
	column, err := r.list.resolveColumn(r.key, kind == '[')
	if err != nil {
		return err
	}
	return r.readCell(column)
}

func (r *jsonRecordReader) readCell(column int) error {
	kind := r.decoder.PeekKind()
	if kind == '[' || kind == '{' || kind == 'n' {
		return r.decoder.SkipValue()
	}
	token, err := r.decoder.ReadToken()
	if err != nil {
		return err
	}
	var format cellFormat
	if kind == '0' {
		format.cellType = cellNumber
	}
	return r.builder.setCell(column, token.String(), format)
}
