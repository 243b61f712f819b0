package main

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/dustin/go-humanize"
)

// table is a Markdown table. Its first row holds the headers, and ">" before one aligns its column right.
type table [][]string

func (t *table) addRow(cells ...string) { *t = append(*t, cells) }

// printMarkdown leaves out a table that has no rows.
func (t table) printMarkdown(title string) {
	if len(t) < 2 {
		return
	}
	var headers, rules []string
	for _, header := range t[0] {
		header, valid := strings.CutPrefix(header, ">")
		headers, rules = append(headers, header), append(rules, map[bool]string{false: "---", true: "--:"}[valid])
	}
	fmt.Printf("\n### %s\n\n| %s |\n|%s|\n", title, strings.Join(headers, " | "), strings.Join(rules, "|"))
	for _, row := range t[1:] {
		fmt.Printf("| %s |\n", strings.Join(row, " | "))
	}
}

// formatNumber keeps three significant digits. Zero means not measured.
func formatNumber(value float64) string {
	switch {
	case value == 0:
		return ""
	case value >= 99.95:
		unit := math.Pow(10, math.Floor(math.Log10(value))-2)
		return humanize.Comma(int64(math.Round(math.Round(value/unit) * unit)))
	case value >= 9.995:
		return fmt.Sprintf("%.1f", value)
	case value >= 0.1:
		return fmt.Sprintf("%.2f", value)
	}
	return fmt.Sprintf("%.3f", value)
}

func toMicroseconds(d time.Duration) float64 { return d.Seconds() * 1e6 }

func toMilliseconds(d time.Duration) float64 { return d.Seconds() * 1e3 }

func getMedian[T cmp.Ordered](samples []T) (middle T) {
	if len(samples) == 0 {
		return middle
	}
	return slices.Sorted(slices.Values(samples))[len(samples)/2]
}
