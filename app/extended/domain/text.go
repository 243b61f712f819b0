package domain

import (
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"inventory-mcp/app/services"
)

// RemoveAccents removes combining marks. It serves search and header matching, never item identity.
func RemoveAccents(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.Is(unicode.Mn, r) {
			return -1
		}
		return r
	}, norm.NFD.String(text))
}

// CollapseWhitespace trims text, and replaces each run of white space and control characters with one space.
func CollapseWhitespace(text string) string {
	return strings.Join(strings.FieldsFunc(text, func(r rune) bool {
		return unicode.IsSpace(r) || unicode.IsControl(r)
	}), " ")
}

// NormalizeSearchText returns text case-folded and without accents.
func NormalizeSearchText(text string) string { return RemoveAccents(services.FoldName(text)) }
