package stock

import (
	"slices"
	"strings"
	"unicode"

	"github.com/hbollon/go-edlib"

	"inventory-mcp/app/extended/domain"
)

// searchEntry is a normalized name and SKU.
type searchEntry struct {
	name, sku string
	words     []string
}

func newSearchEntry(name, sku string) searchEntry {
	name = domain.NormalizeSearchText(name)
	return searchEntry{name: name, sku: domain.NormalizeSearchText(sku), words: splitWords(name)}
}

func splitWords(text string) []string {
	return strings.FieldsFunc(text, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsNumber(r) })
}

// The ranks of a match, best first.
const (
	rankExact = iota
	rankPrefix
	rankSubstring
	rankAllWords
	rankWithTypos
	rankNoMatch
)

// queryMatcher ranks entries against one normalized query.
type queryMatcher struct {
	query string
	words []string
	// typoCache holds isTypoOf for each pair of words, because a catalog repeats its words.
	typoCache map[[2]string]bool
}

func newQueryMatcher(query string) queryMatcher {
	return queryMatcher{query: query, words: splitWords(query), typoCache: map[[2]string]bool{}}
}

func (m queryMatcher) getRank(entry searchEntry) int {
	switch {
	case entry.name == m.query || entry.sku == m.query:
		return rankExact
	case strings.HasPrefix(entry.name, m.query):
		return rankPrefix
	case strings.Contains(entry.name, m.query) || strings.Contains(entry.sku, m.query):
		return rankSubstring
	case len(m.words) == 0:
		return rankNoMatch
	}
	rank := rankAllWords
	for _, queryWord := range m.words {
		if strings.Contains(entry.name, queryWord) || strings.Contains(entry.sku, queryWord) {
			continue
		}
		if !slices.ContainsFunc(entry.words, func(word string) bool { return m.isSimilar(queryWord, word) }) {
			return rankNoMatch
		}
		rank = rankWithTypos
	}
	return rank
}

func (m queryMatcher) isSimilar(queryWord, word string) bool {
	// A different number is a different product, not a typo.
	if strings.ContainsFunc(queryWord, unicode.IsNumber) || strings.ContainsFunc(word, unicode.IsNumber) {
		return false
	}
	pair := [2]string{queryWord, word}
	isTypo, isCached := m.typoCache[pair]
	if !isCached {
		isTypo = isTypoOf(queryWord, word)
		m.typoCache[pair] = isTypo
	}
	return isTypo
}

// isTypoOf allows an edit distance of 1 if queryWord has three letters or more, and of 2 from
// eight letters on. From five letters on, queryWord may also be one edit from a prefix of word.
func isTypoOf(queryWord, word string) bool {
	length, letters := len([]rune(queryWord)), []rune(word)
	maxDistance := 1 + min(length/8, 1)
	if length < 3 || len(letters) < length-maxDistance {
		return false
	}
	if len(letters) <= length+maxDistance && edlib.OSADamerauLevenshteinDistance(queryWord, word) <= maxDistance {
		return true
	}
	for end := length; length >= 5 && end <= length+1 && end < len(letters); end++ {
		if edlib.OSADamerauLevenshteinDistance(queryWord, string(letters[:end])) <= 1 {
			return true
		}
	}
	return false
}
