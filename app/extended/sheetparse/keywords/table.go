// Package keywords matches headers and cell values against the synonyms in words.txt,
// which is general, and vendors.txt, which has the columns of shop software.
package keywords

import (
	_ "embed"
	"slices"
	"strconv"
	"strings"
	"sync"
	"unicode"

	"inventory-mcp/app/extended/domain"
	"inventory-mcp/app/services"
)

var (
	//go:embed words.txt
	generalKeywords string
	//go:embed vendors.txt
	vendorKeywords string
)

// maxTextLength is the length in bytes above which a text matches nothing.
const maxTextLength = 200

// keywordTable holds the parsed keyword files.
type keywordTable struct {
	headers map[string][]Candidate
	// prefixes are the headers that the name of a store follows.
	prefixes map[string][]Candidate
	classes  map[Class]map[string]bool
}

var getTable = sync.OnceValue(func() *keywordTable {
	table := &keywordTable{headers: map[string][]Candidate{}, prefixes: map[string][]Candidate{}, classes: map[Class]map[string]bool{}}
	for line := range strings.Lines(generalKeywords + vendorKeywords) {
		if head, phrases, found := strings.Cut(line, ":"); found && line[0] != '#' {
			attributes := strings.Fields(head)
			for phrase := range strings.SplitSeq(phrases, ",") {
				table.addPhrase(attributes, strings.TrimSpace(phrase))
			}
		}
	}
	return table
})

// addPhrase adds one phrase of a line. attributes are the words before the line's colon.
func (t *keywordTable) addPhrase(attributes []string, phrase string) {
	keys := t.listKeys(SplitWords(phrase), 2)
	if class := Class(attributes[0]); len(attributes) == 1 {
		if t.classes[class] == nil {
			t.classes[class] = map[string]bool{}
		}
		for _, key := range keys {
			t.classes[class][key] = true
		}
		return
	}
	rank, _ := strconv.Atoi(attributes[1])
	candidate := Candidate{Field: domain.Field(attributes[0]), Rank: rank}
	if index := slices.Index(attributes, "beside"); index >= 0 {
		attributes, candidate.requiredHeader = attributes[:index], Normalize(strings.Join(attributes[index+1:], " "))
	}
	candidate.InItems, candidate.InMovements = !slices.Contains(attributes, "movements"), !slices.Contains(attributes, "items")
	target := t.headers
	if strings.HasSuffix(phrase, "*") {
		target = t.prefixes
	}
	for _, key := range keys {
		if !slices.Contains(target[key], candidate) {
			target[key] = append(target[key], candidate)
		}
	}
}

// listKeys returns the lookup keys of words: joined, joined without stop words if at
// least minWordCount remain, and sorted.
func (t *keywordTable) listKeys(words []string, minWordCount int) []string {
	keys := []string{strings.Join(words, "")}
	significant := slices.DeleteFunc(slices.Clone(words), func(word string) bool { return t.classes[stopWord][word] })
	if len(significant) >= minWordCount && len(significant) < len(words) {
		keys = append(keys, strings.Join(significant, ""))
	}
	if len(significant) > 1 {
		slices.Sort(significant)
		keys = append(keys, strings.Join(significant, " "))
	}
	return keys
}

func (t *keywordTable) findCandidates(index map[string][]Candidate, words []string) []Candidate {
	for _, key := range t.listKeys(words, 1) {
		if candidates := index[key]; candidates != nil {
			return candidates
		}
	}
	return nil
}

// SplitWords splits text at punctuation and at camelCase boundaries, and removes case and accents.
func SplitWords(text string) []string {
	var spaced strings.Builder
	previous := ' '
	for _, r := range text {
		if unicode.IsUpper(r) && unicode.IsLower(previous) {
			spaced.WriteByte(' ')
		}
		spaced.WriteRune(r)
		previous = r
	}
	return strings.FieldsFunc(domain.RemoveAccents(services.FoldName(spaced.String())), func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r)
	})
}

// Normalize returns the words of text without separators, so that two spellings of a header are equal.
func Normalize(text string) string { return strings.Join(SplitWords(text), "") }
