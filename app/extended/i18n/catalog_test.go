package i18n

import (
	"io/fs"
	"maps"
	"os"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

var verbPattern = regexp.MustCompile(`%(?:\[(\d+)\])?(.?)`)

// listArgumentIndexes returns the sorted indexes of the arguments that a translation's forms print.
func listArgumentIndexes(t *testing.T, key string, text translation) []int {
	indexes := map[int]bool{}
	for _, format := range []string{text.One, text.Other} {
		index := 0
		for _, match := range verbPattern.FindAllStringSubmatch(format, -1) {
			if match[0] == "%%" {
				continue
			}
			assert.Contains(t, []string{"v", "q"}, match[2], "verb in %s", key)
			if index++; match[1] != "" {
				index, _ = strconv.Atoi(match[1])
			}
			indexes[index] = true
		}
	}
	return slices.Sorted(maps.Keys(indexes))
}

func TestEveryMessageIsTranslatedWithTheSameArguments(t *testing.T) {
	english, err := readTranslations(LanguageEnglish)
	require.NoError(t, err)
	spanish, err := readTranslations(LanguageSpanish)
	require.NoError(t, err)
	for key, text := range english {
		if assert.NotEmpty(t, spanish[key].Other, "%s has no Spanish text", key) {
			assert.Equal(t, listArgumentIndexes(t, key, text), listArgumentIndexes(t, key, spanish[key]), key)
		}
	}
	for key := range spanish {
		assert.NotEmpty(t, english[key].Other, "%s has no English text", key)
	}
}

// A string literal of the form "subject.name" is a key. One that ends in a dot or an underscore is a prefix of computed keys.
func TestSourceAndCatalogHaveTheSameKeys(t *testing.T) {
	english, err := readTranslations(LanguageEnglish)
	require.NoError(t, err)
	subjects := map[string]bool{}
	for key := range english {
		subject, _, _ := strings.Cut(key, ".")
		subjects[subject] = true
	}
	literalPattern := regexp.MustCompile(`"([a-z_]+)\.([a-z0-9_.]*)"`)
	fileExtensions := []string{"html", "css", "js", "json", "csv", "xlsx", "db", "sql", "txt"}
	literals, source := map[string]bool{}, os.DirFS("..")
	require.NoError(t, fs.WalkDir(source, ".", func(filePath string, _ fs.DirEntry, err error) error {
		if extension := path.Ext(filePath); err != nil || extension != ".go" && extension != ".html" || strings.HasSuffix(filePath, "_test.go") {
			return err
		}
		content, err := fs.ReadFile(source, filePath)
		for _, match := range literalPattern.FindAllStringSubmatch(string(content), -1) {
			if subjects[match[1]] && !slices.Contains(fileExtensions, match[2]) {
				literals[match[1]+"."+match[2]] = true
			}
		}
		return err
	}))
	var prefixes []string
	for literal := range literals {
		if strings.HasSuffix(literal, ".") || strings.HasSuffix(literal, "_") {
			prefixes = append(prefixes, literal)
		} else {
			assert.NotEmpty(t, english[literal].Other, "the catalog lacks %s", literal)
		}
	}
	for key := range english {
		key, _, _ = strings.Cut(key, "@")
		isComputed := slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(key, prefix) })
		assert.True(t, literals[key] || isComputed, "no source file uses %s", key)
	}
}
