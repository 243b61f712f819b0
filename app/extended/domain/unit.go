package domain

import (
	"strings"
	"unicode"
)

const pieceUnit = "each"

// unitSymbols maps each spelling of a common unit to its symbol.
var unitSymbols = func() map[string]string {
	symbols := map[string]string{}
	for _, spellings := range []string{
		"kg kilo kilogram kilogramme kilogramo quilo quilograma kilogramm",
		"g gr gram gramme gramo grama gramm",
		"l lt ltr litre liter litro",
		"ml millilitre milliliter mililitro",
		"lb pound libra",
		"oz ounce onza",
		pieceUnit + " ea unit pc piece u un und unid unidad unidade pza pieza peca unite stuck stk 個",
	} {
		words := strings.Fields(spellings)
		for _, word := range words {
			symbols[word], symbols[word+"s"], symbols[word+"es"] = words[0], words[0], words[0]
		}
	}
	return symbols
}()

// normalizeUnit returns the symbol of a common unit, and only the letters and digits of any other.
func normalizeUnit(text string) (key string, common bool) {
	key = strings.Join(strings.FieldsFunc(strings.ToLower(RemoveAccents(text)), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }), "")
	if symbol, common := unitSymbols[key]; common {
		return symbol, true
	}
	return key, false
}

// IsSameUnit reports whether a and b name one unit, as "KG" and "kilos" or "box" and "boxes" do.
// An empty unit matches any.
func IsSameUnit(a, b string) bool {
	if a == b || a == "" || b == "" {
		return true
	}
	a, _ = normalizeUnit(a)
	b, _ = normalizeUnit(b)
	return a == b || a+"s" == b || b+"s" == a || a+"es" == b || b+"es" == a
}

// GetMeasureSymbol returns the symbol of a unit of weight or volume, and "" for any other word.
func GetMeasureSymbol(word string) string {
	if key, common := normalizeUnit(word); common && key != pieceUnit {
		return key
	}
	return ""
}
