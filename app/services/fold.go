package services

import (
	"strings"
	"unicode/utf8"

	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"
)

// FoldName turns a name into its lookup key. Names that differ only in
// spacing, letter case or Unicode normal form have the same key.
//
// Lower-casing is not enough: "STRASSE" must find "Straße", and an "é" typed
// as "e" plus an accent must find an "é" typed as one character.
func FoldName(name string) string {
	if strings.ContainsFunc(name, func(r rune) bool { return r >= utf8.RuneSelf }) {
		// Case folding can decompose a character, so normalize before and after it.
		name = norm.NFKC.String(cases.Fold().String(norm.NFKC.String(name)))
	} else {
		name = strings.ToLower(name) // the same result for ASCII, and faster
	}
	return strings.Join(strings.Fields(name), " ")
}
