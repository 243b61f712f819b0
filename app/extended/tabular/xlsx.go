package tabular

import (
	"archive/zip"
	"encoding/xml"
	"errors"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"inventory-mcp/app/extended/domain"
)

// workbook holds the parts of an XLSX file that its worksheets refer to.
type workbook struct {
	// parts is indexed by normalizePartName.
	parts map[string]*zip.File
	// sharedText is the concatenation of the shared strings, and sharedOffsets has the boundaries between them.
	sharedText    strings.Builder
	sharedOffsets []int32
	// styles has the format of a number for each style index.
	styles []cellFormat
	// isUncalculated reports that the writer did not calculate the formulas, and asks for that on loading.
	isUncalculated bool
}

func openWorkbook(source Source) (*File, error) {
	archive, err := zip.NewReader(source.Data, source.Size)
	if err != nil && !errors.Is(err, zip.ErrInsecurePath) {
		return nil, wrapWorkbookError(err)
	}
	book := &workbook{parts: map[string]*zip.File{}, sharedOffsets: []int32{0}}
	// The declared sizes are reliable, because the zip reader fails on a part that exceeds its own.
	var totalSize uint64
	var mainName string
	for _, part := range archive.File {
		if totalSize += min(part.UncompressedSize64, MaxSize+1); totalSize > MaxSize {
			return nil, ErrTooLarge
		}
		name := normalizePartName(part.Name)
		if book.parts[name] = part; path.Base(name) == "workbook.xml" && mainName != "/xl/workbook.xml" {
			mainName = name
		}
	}
	if mainName == "" {
		return nil, newUnsupportedError("tabular.unsupported_zip")
	}
	tables, err := book.readTables(mainName)
	if err != nil {
		return nil, wrapWorkbookError(err)
	}
	return &File{Format: XLSX, Tables: tables, Close: func() {}}, nil
}

func normalizePartName(name string) string {
	return path.Join("/", strings.ToLower(strings.ReplaceAll(name, `\`, "/")))
}

func wrapWorkbookError(err error) error {
	if err == nil || domain.GetCode(err) != "" {
		return err
	}
	return newDamagedError("tabular.damaged_workbook", err.Error())
}

// relationship is a reference from the workbook to one of its parts.
type relationship struct {
	// partType is the last segment of the type's URI, such as "worksheet".
	partType string
	// part is nil if the archive lacks it.
	part *zip.File
}

// readRelationships returns the relationships of the part mainName by ID.
func (w *workbook) readRelationships(mainName string) (map[string]relationship, error) {
	directory, relationships := path.Dir(mainName), map[string]relationship{}
	part := w.parts[path.Join(directory, "_rels", "workbook.xml.rels")]
	if part == nil {
		return nil, errors.New("workbook.xml.rels is missing")
	}
	err := decodePart(part, func(_ *partDecoder, element xml.StartElement) error {
		target := getAttribute(element, "Target")
		if !strings.HasPrefix(target, "/") {
			target = path.Join(directory, target)
		}
		relationships[getAttribute(element, "Id")] = relationship{path.Base(getAttribute(element, "Type")), w.parts[normalizePartName(target)]}
		return checkDefinitionCount(len(relationships))
	})
	return relationships, err
}

// checkDefinitionCount bounds the memory for relationships and number formats. Excel allows far fewer.
func checkDefinitionCount(count int) error {
	const maxDefinitionCount = 1 << 16
	if count > maxDefinitionCount {
		return fmt.Errorf("more than %d relationships or number formats", maxDefinitionCount)
	}
	return nil
}

// readTables loads the shared parts, and returns a table for each worksheet that the part mainName lists.
func (w *workbook) readTables(mainName string) ([]*Table, error) {
	relationships, err := w.readRelationships(mainName)
	if err != nil {
		return nil, err
	}
	sharedParts := map[string]*zip.File{"sharedStrings": w.parts["/xl/sharedstrings.xml"], "styles": w.parts["/xl/styles.xml"]}
	for _, target := range relationships {
		sharedParts[target.partType] = target.part
	}
	if err := w.readSharedStrings(sharedParts["sharedStrings"]); err != nil {
		return nil, err
	}
	if err := w.readStyles(sharedParts["styles"]); err != nil {
		return nil, err
	}
	var tables []*Table
	isListed, epoch1904 := map[*zip.File]bool{}, false
	err = decodePart(w.parts[mainName], func(_ *partDecoder, element xml.StartElement) error {
		switch element.Name.Local {
		case "workbookPr":
			epoch1904 = epoch1904 || getBoolAttribute(element, "date1904")
		case "calcPr":
			w.isUncalculated = getBoolAttribute(element, "fullCalcOnLoad")
		case "sheet":
			name, target := getAttribute(element, "name"), relationships[getAttribute(element, "id")]
			if target.partType != "" && target.partType != "worksheet" {
				return nil // A chart or macro sheet has no table.
			} else if target.part == nil || isListed[target.part] {
				return fmt.Errorf("sheet %.40s is missing", name)
			}
			isListed[target.part] = true
			isHidden := slices.Contains([]string{"hidden", "veryHidden"}, getAttribute(element, "state"))
			tables = append(tables, &Table{Name: name, Hidden: isHidden, Rows: newRowIterator(newWorksheet(w, target.part).readRows)})
		}
		return nil
	})
	for _, table := range tables {
		table.Epoch1904 = epoch1904
	}
	return tables, err
}

func (w *workbook) readSharedStrings(part *zip.File) error {
	if part == nil {
		return nil
	}
	return decodePart(part, func(decoder *partDecoder, element xml.StartElement) error {
		if element.Name.Local != "si" {
			return nil
		}
		text, err := decoder.readText()
		if exceedsCellLength(text) {
			return errCellTooLong
		}
		w.sharedText.WriteString(text)
		w.sharedOffsets = append(w.sharedOffsets, int32(w.sharedText.Len())) //nolint:gosec // The text is smaller than MaxSize.
		return err
	})
}

func (w *workbook) getSharedString(indexText string) (string, error) {
	index, err := strconv.Atoi(strings.TrimSpace(indexText))
	if err != nil || index < 0 || index >= len(w.sharedOffsets)-1 {
		return "", fmt.Errorf("shared string %.20s is missing", indexText)
	}
	return w.sharedText.String()[w.sharedOffsets[index]:w.sharedOffsets[index+1]], nil
}

func (w *workbook) readStyles(part *zip.File) error {
	if part == nil {
		return nil
	}
	customFormats := map[string]cellFormat{}
	return decodePart(part, func(decoder *partDecoder, element xml.StartElement) error {
		formatID := getAttribute(element, "numFmtId")
		switch decoder.getParentName() {
		case "numFmts":
			customFormats[formatID] = parseNumberFormat(getAttribute(element, "formatCode"))
		case "cellXfs":
			format, isCustom := customFormats[formatID]
			if !isCustom {
				format = getBuiltInFormat(formatID)
			}
			w.styles = append(w.styles, format)
		}
		return checkDefinitionCount(len(customFormats))
	})
}

// getNumberFormat returns the format of a numeric cell whose s attribute is styleIndexText.
func (w *workbook) getNumberFormat(styleIndexText string) cellFormat {
	if styleIndexText != "" {
		if index, err := strconv.Atoi(styleIndexText); err == nil && index >= 0 && index < len(w.styles) {
			return w.styles[index]
		}
	}
	return cellFormat{cellType: cellNumber}
}

func getBuiltInFormat(formatID string) cellFormat {
	if id, err := strconv.Atoi(formatID); err == nil && (id >= 14 && id <= 22 || id >= 27 && id <= 36 || id >= 45 && id <= 47 || id >= 50 && id <= 58) {
		return cellFormat{cellType: cellDate}
	}
	return cellFormat{cellType: cellNumber}
}

// formatLiteralPattern matches the parts of a lower-case format code that are neither date nor digit placeholders.
var formatLiteralPattern = regexp.MustCompile(`"[^"]*"|\[[^\]]*\]|[\\_*].|general|standard`)

// parseNumberFormat classifies a format code such as "d-mmm" or "00000" by its first section.
func parseNumberFormat(code string) cellFormat {
	const maxDigitCount = 50
	section, _, _ := strings.Cut(formatLiteralPattern.ReplaceAllString(strings.ToLower(code), ""), ";")
	if strings.ContainsAny(section, "ymdhs") && (strings.Contains(section, "s.0") || !strings.ContainsAny(section, "0#?")) {
		return cellFormat{cellType: cellDate}
	}
	if section, _, _ = strings.Cut(code, ";"); strings.Trim(section, "0") == "" {
		return cellFormat{cellType: cellNumber, minDigitCount: uint8(min(len(section), maxDigitCount))} //nolint:gosec // The value is at most maxDigitCount.
	}
	return cellFormat{cellType: cellNumber}
}
