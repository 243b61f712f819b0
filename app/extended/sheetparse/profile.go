package sheetparse

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"maps"
	"slices"
	"strings"

	"inventory-mcp/app/extended/cellparse"
	"inventory-mcp/app/extended/domain"
	"inventory-mcp/app/extended/i18n"
	"inventory-mcp/app/extended/sheetparse/keywords"
)

var errProfileMismatch = errors.New("the headers do not match a profile with this encoding")

// computeSignature returns a hash of headers that ignores their case, accents and punctuation.
// It also ignores their order, unless a header is empty or repeated, so that only its position identifies it.
func computeSignature(headers []string) string {
	keys := make([]string, len(headers))
	for i, header := range headers {
		keys[i] = keywords.Normalize(header)
	}
	if slices.ContainsFunc(keys, func(key string) bool { return key != "" }) {
		for keys[len(keys)-1] == "" {
			keys = keys[:len(keys)-1]
		}
	}
	if sorted := slices.Compact(slices.Sorted(slices.Values(keys))); len(sorted) == len(keys) && !slices.Contains(keys, "") {
		keys = sorted
	}
	const signatureBytes = 16
	digest := sha256.Sum256([]byte(strings.Join(keys, "\n")))
	return hex.EncodeToString(digest[:signatureBytes])
}

func listEncodings(profiles []domain.ImportProfile) (encodings []string) {
	for _, profile := range profiles {
		if profile.Encoding != "" && !slices.Contains(encodings, profile.Encoding) {
			encodings = append(encodings, profile.Encoding)
		}
	}
	return encodings
}

// findProfile returns the first of p.Profiles with the signature of headers, or the zero value.
func (p *parser) findProfile(headers []string) domain.ImportProfile {
	if len(p.Profiles) == 0 || countNonEmpty(headers) == 0 {
		return domain.ImportProfile{}
	}
	signature := computeSignature(headers)
	for _, profile := range p.Profiles {
		if profile.Signature == signature {
			return profile
		}
	}
	return domain.ImportProfile{}
}

// applyProfile copies into p the options of the matching profile that p does not set. The number
// and date formats stay in p.profile: they apply only to a file that does not show its own.
func (p *parser) applyProfile(layout *tableLayout, report *ParseReport) error {
	p.profile = p.findProfile(layout.headers)
	addChoice := func(choice domain.Choice) { report.Remembered = append(report.Remembered, choice) }
	if p.sourceEncoding != p.Encoding {
		if p.sourceEncoding != p.profile.Encoding {
			return errProfileMismatch
		}
		addChoice(domain.Choice{Option: "encoding", Value: p.sourceEncoding, Label: i18n.NewValueMessage(p.sourceEncoding)})
	}
	if p.Kind == 0 && p.profile.Kind != 0 && p.As != TypeItems {
		p.Kind = p.profile.Kind
		addChoice(newKindChoice(p.Kind))
	}
	if p.DateOrder == "" && p.profile.DateOrder == string(cellparse.YMD) {
		p.DateOrder = cellparse.YMD
		addChoice(newEnumChoice("date-order", p.DateOrder))
	}
	applicableFields, columnMap := ListFields(p.getRequestedType()), map[domain.Field]string{}
	for _, field := range slices.Sorted(maps.Keys(p.profile.Map)) {
		header := p.profile.Map[field]
		_, isOverridden := p.Map[field]
		isReassigned := header != "" && slices.ContainsFunc(slices.Collect(maps.Values(p.Map)), func(other string) bool { return isSameText(other, header) })
		if !isOverridden && !isReassigned && slices.Contains(applicableFields, field) {
			columnMap[field] = header
			addChoice(newMapChoice(field, header))
		}
	}
	maps.Copy(columnMap, p.Map)
	kindWords := map[string]domain.Kind{}
	for _, word := range slices.Sorted(maps.Keys(p.profile.KindWords)) {
		if findKindWord(p.KindWords, word) == 0 {
			kindWords[word] = p.profile.KindWords[word]
			addChoice(newKindWordChoice(word, kindWords[word]))
		}
	}
	maps.Copy(kindWords, p.KindWords)
	p.Map, p.KindWords = columnMap, kindWords
	return nil
}

// buildProfile returns the options to store for the table's header signature.
func (m *columnMapping) buildProfile(report *ParseReport) domain.ImportProfile {
	profile := domain.ImportProfile{
		Signature:  computeSignature(m.headers),
		Map:        map[domain.Field]string{},
		KindWords:  m.KindWords,
		Encoding:   cmp.Or(m.sourceEncoding, m.profile.Encoding),
		Decimal:    cmp.Or(string(m.Decimal), string(report.Decimal), m.profile.Decimal),
		DateOrder:  cmp.Or(string(m.DateOrder), string(report.DateOrder), m.profile.DateOrder),
		Duplicates: cmp.Or(string(m.Duplicates), m.profile.Duplicates),
	}
	if m.Kind == m.indicatedKind && m.sheetType == TypeMovements {
		profile.Kind = m.Kind
	}
	for field := range m.Map {
		switch column := m.getColumn(field); {
		case column == noColumn:
			profile.Map[field] = ""
		case slices.Contains(flowFields, field) && m.isBareQuantity(column):
			// This mapping sets a kind that the header does not indicate.
		default:
			profile.Map[field] = m.getLabel(column)
		}
	}
	return profile
}
