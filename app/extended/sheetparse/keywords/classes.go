package keywords

import (
	"slices"
	"strings"

	"inventory-mcp/app/extended/domain"
)

// Class is a named set of phrases. The keyword files describe each one.
type Class string

// The classes of headers and of words in headers.
const (
	Exclusion      Class = "exclusion"
	StockHint      Class = "stock-hint"
	NameHint       Class = "name-hint"
	Money          Class = "money"
	Net            Class = "net"
	BareCost       Class = "bare-cost"
	CostOfGoods    Class = "cost-of-goods"
	OtherDate      Class = "other-date"
	AllOptions     Class = "all-options"
	OrderStatus    Class = "order-status"
	RecipeProduct  Class = "recipe-product"
	RecipeItem     Class = "recipe-item"
	RecipeQuantity Class = "recipe-quantity"
	RecipeUnit     Class = "recipe-unit"

	stopWord          Class = "stop-word"
	unitSuffix        Class = "unit-suffix"
	booleanField      Class = "boolean-field"
	salesHeader       Class = "sales-header"
	salesWord         Class = "sales-word"
	usageHeader       Class = "usage-header"
	catalogWord       Class = "catalog-word"
	deliveryHeader    Class = "delivery-header"
	transactionHeader Class = "transaction-header"
	transactionTitle  Class = "transaction-title"
	stockTitle        Class = "stock-title"
)

// The classes of cell values. The name of each kind of movement is a class too.
const (
	MissingValue   Class = "missing-value"
	MissingCode    Class = "missing-code"
	DefaultOption  Class = "default-option"
	Days           Class = "days"
	True           Class = "true"
	False          Class = "false"
	Void           Class = "voided"
	Refunded       Class = "refunded"
	PartlyRefunded Class = "partly-refunded"

	totalWord      Class = "total"
	totalQualifier Class = "total-qualifier"
)

// Matches reports whether the whole of text is a phrase of the class.
func (c Class) Matches(text string) bool {
	return len(text) <= maxTextLength && getTable().classes[c][Normalize(text)]
}

// MatchesWord reports whether any word of text is in the class.
func (c Class) MatchesWord(text string) bool {
	return len(text) <= maxTextLength && slices.ContainsFunc(SplitWords(text), func(word string) bool { return getTable().classes[c][word] })
}

// KindMatch is the meaning of a value of the kind column.
type KindMatch struct {
	// Kind is zero for an unknown value, and for a void.
	Kind domain.Kind
	// Sign is 1 or -1 for an adjustment whose name gives its direction, such as "transfer out".
	Sign   domain.Decimal
	IsVoid bool
}

var kindClasses = []struct {
	class       Class
	match       KindMatch
	isSalesOnly bool
}{
	{class: "receipt", match: KindMatch{Kind: domain.KindReceipt}},
	{class: "use", match: KindMatch{Kind: domain.KindUse}},
	{class: "waste", match: KindMatch{Kind: domain.KindWaste}},
	{class: "return", match: KindMatch{Kind: domain.KindReturn}},
	{class: "adjustment", match: KindMatch{Kind: domain.KindAdjustment}},
	{class: "adjustment-up", match: KindMatch{Kind: domain.KindAdjustment, Sign: 1}},
	{class: "adjustment-down", match: KindMatch{Kind: domain.KindAdjustment, Sign: -1}},
	{class: "count", match: KindMatch{Kind: domain.KindCount}},
	{class: "undo", match: KindMatch{Kind: domain.KindUndo}},
	{class: Void, match: KindMatch{IsVoid: true}},
	{class: "use-in-sales", match: KindMatch{Kind: domain.KindUse}, isSalesOnly: true},
	{class: "return-in-sales", match: KindMatch{Kind: domain.KindReturn}, isSalesOnly: true},
}

// MatchKind returns the meaning of word in the kind column. isSales adds the words that are unambiguous only in a file of sales.
func MatchKind(word string, isSales bool) KindMatch {
	if len(word) > maxTextLength {
		return KindMatch{}
	}
	table := getTable()
	for _, key := range table.listKeys(SplitWords(word), 1) {
		for _, entry := range kindClasses {
			if table.classes[entry.class][key] && (isSales || !entry.isSalesOnly) {
				return entry.match
			}
		}
	}
	return KindMatch{}
}

// MatchWasteReason returns the element of domain.WasteReasons that text means, or "".
func MatchWasteReason(text string) string {
	for _, reason := range domain.WasteReasons {
		if Normalize(text) == Normalize(reason) || Class("reason-"+reason).Matches(text) {
			return reason
		}
	}
	return ""
}

// MatchTotalLabel reports whether text may be the label of a total, as "Total drinks" may,
// and whether it certainly is, as "Grand total" and "Total: 289 rows" are.
func MatchTotalLabel(text string) (isPossible, isCertain bool) {
	if len(text) > maxTextLength {
		return false, false
	}
	classes := getTable().classes
	label, _, _ := strings.Cut(text, ":")
	words := SplitWords(label)
	if len(words) == 0 || !classes[totalWord][words[0]] && !classes[totalWord][words[len(words)-1]] {
		return false, false
	}
	return true, !slices.ContainsFunc(words, func(word string) bool {
		return !classes[totalWord][word] && !classes[totalQualifier][word] && !classes[stopWord][word]
	})
}
