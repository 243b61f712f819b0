package keywords

import (
	"regexp"
	"slices"
	"strings"

	"inventory-mcp/app/extended/domain"
)

// Candidate is a field that a header may mean.
type Candidate struct {
	Field domain.Field
	// Rank is lower for a better match.
	Rank int
	// InItems and InMovements are the types of file in which the header has this meaning.
	InItems, InMovements bool
	// requiredHeader, if set, is the normalized form of another header that the file must have.
	requiredHeader string
}

var bracketPattern = regexp.MustCompile(`[(\[（【]([^)\]）】]*)[)\]）】]`)

// MatchHeader returns the candidates for header that do not depend on the file's other headers.
func MatchHeader(header string) []Candidate { return matchHeader(header, nil) }

// MatchHeaders returns the candidates for each of a file's headers.
func MatchHeaders(headers []string) [][]Candidate {
	normalizedHeaders := map[string]bool{}
	for _, header := range headers {
		if len(header) <= maxTextLength {
			normalizedHeaders[Normalize(header)] = true
		}
	}
	candidates := make([][]Candidate, len(headers))
	for i, header := range headers {
		candidates[i] = matchHeader(header, normalizedHeaders)
	}
	return candidates
}

func matchHeader(header string, otherHeaders map[string]bool) (candidates []Candidate) {
	// A question, such as "In stock?", is the header of a boolean.
	isQuestion := strings.HasSuffix(strings.TrimSpace(header), "?")
	for _, candidate := range lookUpHeader(header) {
		switch {
		case isQuestion && !booleanField.Matches(string(candidate.Field)):
		case candidate.requiredHeader == "":
			candidates = append(candidates, candidate)
		case otherHeaders[candidate.requiredHeader]:
			candidates = slices.Insert(candidates, 0, candidate)
		}
	}
	return candidates
}

func lookUpHeader(header string) []Candidate {
	if len(header) > maxTextLength {
		return nil
	}
	table := getTable()
	if candidates := table.findCandidates(table.headers, SplitWords(header)); candidates != nil {
		return candidates
	}
	// Brackets hold a store, a unit or a currency, unless they hold an exclusion keyword.
	for _, match := range bracketPattern.FindAllStringSubmatch(header, -1) {
		if Exclusion.Matches(match[1]) || match[0][0] != '[' && Exclusion.MatchesWord(match[1]) {
			return nil
		}
	}
	words := SplitWords(bracketPattern.ReplaceAllString(header, " "))
	if last := len(words) - 1; last > 0 && table.classes[unitSuffix][words[last]] {
		words = words[:last]
	}
	if candidates := table.findCandidates(table.headers, words); candidates != nil {
		return candidates
	}
	for end := len(words) - 1; end > 0; end-- {
		if candidates := table.findCandidates(table.prefixes, words[:end]); candidates != nil {
			return candidates
		}
	}
	return nil
}

// IsSalesHeader reports whether header belongs to a file of sales.
func IsSalesHeader(header string) bool {
	return salesHeader.Matches(header) || salesWord.MatchesWord(header) && !catalogWord.MatchesWord(header)
}

func isUseHeader(header string) bool { return IsSalesHeader(header) || usageHeader.Matches(header) }

// DetectKind returns KindUse if headers describe sales or consumption, KindReceipt if they describe deliveries, and zero for both or neither.
func DetectKind(headers []string) domain.Kind {
	switch isUse, isDelivery := slices.ContainsFunc(headers, isUseHeader), slices.ContainsFunc(headers, deliveryHeader.Matches); {
	case isUse && !isDelivery:
		return domain.KindUse
	case isDelivery && !isUse:
		return domain.KindReceipt
	}
	return 0
}

// IsTransactionHeader reports whether header belongs to a file of sales or of deliveries.
func IsTransactionHeader(header string) bool {
	return isUseHeader(header) || deliveryHeader.Matches(header) || transactionHeader.Matches(header) ||
		slices.ContainsFunc(MatchHeader(header), func(candidate Candidate) bool { return candidate.Field == "reference" && candidate.Rank < WeakRank })
}

// WeakRank is the rank of a header that matches only if the cells below it fit.
const WeakRank = 9

// IsTransactionTitle reports whether a title above the header names sales or a delivery, and not stock.
func IsTransactionTitle(title string) bool {
	return transactionTitle.MatchesWord(title) && !stockTitle.MatchesWord(title)
}
