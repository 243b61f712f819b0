package services

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"golang.org/x/text/unicode/norm"
	"pgregory.net/rapid"
)

func TestFoldNameGivesEquivalentNamesOneKey(t *testing.T) {
	for name, expected := range map[string]string{
		"  MOUSE ":            "mouse",
		"USB-C \t\r\n Cable":  "usb-c cable",
		"Straße":              "strasse",
		"STRAẞE":              "strasse",
		"Cafe\u0301\u00a0MUG": "café mug",
		"Ｍｏｕｓｅ\u3000":         "mouse",
		"ΟΔΌΣ":                "οδόσ",
		"οδός":                "οδόσ",
		"\u00a0\u2003":        "",
	} {
		assert.Equal(t, expected, FoldName(name), name)
	}
	assert.NotEqual(t, FoldName("año"), FoldName("ano"), "an accent can make another word")
}

func TestFoldFastPathAgreesWithUnicodeFolding(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		name := rapid.StringMatching(`[\x00-\x7f]*`).Draw(t, "name")
		assert.Equal(t, FoldName(name+"\u00a0"), FoldName(name))
	})
}

func TestFoldIgnoresCaseSpacingAndNormalForm(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		name := rapid.StringMatching(`[a-zà-öø-ÿßα-ωа-я0-9 -]*`).Draw(t, "name")
		variant := " " + norm.NFD.String(strings.ToUpper(strings.ReplaceAll(name, " ", "\t ")))
		assert.Equal(t, FoldName(name), FoldName(variant))
		assert.Equal(t, FoldName(name), FoldName(FoldName(name)))
	})
}
