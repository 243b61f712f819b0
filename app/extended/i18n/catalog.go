package i18n

import (
	"embed"
	"encoding/json/jsontext"
	"encoding/json/v2"
	"fmt"
	"io/fs"
	"path"
	"strings"
	"sync"

	"golang.org/x/text/feature/plural"
	"golang.org/x/text/language"
	"golang.org/x/text/message/catalog"
)

//go:embed locales
var localeFiles embed.FS

// messageCatalog holds the compiled messages of one language.
type messageCatalog struct {
	builder *catalog.Builder
	keys    map[string]bool
}

var catalogs = map[Language]func() messageCatalog{
	LanguageEnglish: sync.OnceValue(func() messageCatalog { return mustCompileCatalog(LanguageEnglish) }),
	LanguageSpanish: sync.OnceValue(func() messageCatalog { return mustCompileCatalog(LanguageSpanish) }),
}

// translation is the text of one key. One is empty unless the text has plural forms.
type translation struct {
	One   string `json:"one"`
	Other string `json:"other"`
}

func (t *translation) UnmarshalJSONFrom(decoder *jsontext.Decoder) error {
	if decoder.PeekKind() == '"' {
		return json.UnmarshalDecode(decoder, &t.Other)
	}
	type pluralForms translation
	return json.UnmarshalDecode(decoder, (*pluralForms)(t), json.RejectUnknownMembers(true))
}

// readTranslations returns every translation of lang by its full key.
func readTranslations(lang Language) (map[string]translation, error) {
	paths, err := fs.Glob(localeFiles, "locales/"+string(lang)+"/*.json")
	if err != nil {
		return nil, err
	}
	translations := map[string]translation{}
	for _, filePath := range paths {
		var byName map[string]translation
		content, err := localeFiles.ReadFile(filePath)
		if err == nil {
			err = json.Unmarshal(content, &byName)
		}
		if err != nil {
			return nil, fmt.Errorf("%s: %w", filePath, err)
		}
		subject := strings.TrimSuffix(path.Base(filePath), ".json")
		for name, text := range byName {
			translations[subject+"."+name] = text
		}
	}
	return translations, nil
}

// mustCompileCatalog panics on a malformed embedded file, which the package's tests detect.
func mustCompileCatalog(lang Language) messageCatalog {
	translations, err := readTranslations(lang)
	if err != nil {
		panic(err)
	}
	compiled, tag := messageCatalog{catalog.NewBuilder(), make(map[string]bool, len(translations))}, language.Make(string(lang))
	for key, text := range translations {
		message := catalog.String(text.Other)
		if text.One != "" {
			message = plural.Selectf(1, "", plural.One, text.One, plural.Other, text.Other)
		}
		if err := compiled.builder.Set(tag, key, message); err != nil {
			panic(fmt.Errorf("%s: %w", key, err))
		}
		compiled.keys[key] = true
	}
	return compiled
}
